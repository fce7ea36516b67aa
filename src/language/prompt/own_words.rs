//! Separates what the user says from what they paste or quote.

use super::waiver;
use crate::language::message::replace_quoted;

/// Stands where a quotation stood, so that the sentence keeps its shape.
const QUOTATION: &str = " quotation ";
/// A request sits before or after a long paste, so only this many bytes at each end are read in full.
const EDGE: usize = 4096;
/// Between the ends, only a few short sentences that may waive the checks are read.
const MOST_WAIVERS: usize = 32;
const LONGEST_WAIVER: usize = 300;

#[rustfmt::skip]
const OUTPUT_OPENERS: &[&str] = &[
    "error:", "error[", "Error ", "ERROR", "Error:", "FATAL", "fatal:", "FAIL", "WARN", "warning:", "INFO", "DEBUG",
    "DETAIL", "HINT", "hint:", "panic:", "remote:", "npm ERR", "npm error", "Traceback", "Caused by", "Uncaught",
    "Unhandled", "Exception in", "thread '", "File \"", "E  ", "$ ", ">", "--", "+", "@@", "//", "diff --git", "{",
    "}", "<", "bash:", "zsh:",
];
/// What a host or a front end puts around its own additions to a prompt.
const HOST_NOTES: &[(&str, &str)] =
    &[("<system_instruction>", "</system_instruction>"), ("<system-reminder>", "</system-reminder>")];
const ACCENTS: &[(&str, char)] =
    &[("áàâãä", 'a'), ("éèêë", 'e'), ("íìîï", 'i'), ("óòôõö", 'o'), ("úùûü", 'u'), ("ñ", 'n'), ("ç", 'c'), ("ё", 'е')];

pub struct OwnWords {
    /// In lower case, without accents or apostrophes.
    pub text: String,
    /// Code or a program's output was set aside.
    pub has_paste: bool,
    /// Some of the text is from the end of a line of output.
    pub has_remark: bool,
}

pub fn of(prompt: &str) -> OwnWords {
    let prose = prose(prompt, remark_after_output);
    OwnWords { text: normalise(&unquote(&edges(prose.text))), ..prose }
}

/// The text of [`of`], less all that shares a line with output.
pub fn without_remarks(prompt: &str) -> String {
    normalise(&unquote(&edges(typed(prompt))))
}

/// The lines that the user wrote, as they wrote them: no fences, block quotes, output or notes from the host.
pub fn typed(prompt: &str) -> String {
    prose(prompt, |_| "").text
}

fn prose(prompt: &str, remark: fn(&str) -> &str) -> OwnWords {
    let mut own = OwnWords { text: String::new(), has_paste: false, has_remark: false };
    let (mut fenced, mut in_note) = (false, false);
    for line in prompt.trim().lines() {
        in_note |= HOST_NOTES.iter().any(|(opening, _)| line.starts_with(opening));
        let line = match HOST_NOTES.iter().find_map(|(_, closing)| line.rsplit_once(closing).filter(|_| in_note)) {
            Some((_, after)) => after,
            None if in_note => continue,
            None if line.trim_start().starts_with("~~~") => "```",
            None => line,
        };
        in_note = false;
        for (index, part) in line.split("```").enumerate() {
            fenced ^= index > 0;
            if fenced {
                own.has_paste = true;
            } else if is_output(part) {
                own.has_paste = true;
                own.has_remark |= !remark(part).is_empty();
                own.text.push_str(remark(part));
            } else {
                own.text.push_str(part);
            }
        }
        if !own.text.ends_with('\n') {
            own.text.push('\n');
        }
    }
    own
}

fn is_output(line: &str) -> bool {
    let text = line.trim();
    let first = text.split(' ').next().unwrap_or_default();
    let is_item = text.starts_with(['-', '*']) || text.starts_with(|c: char| c.is_ascii_digit());
    let is_indented = line.starts_with("    ") || line.starts_with('\t') || line.starts_with("  at ");
    let is_stamped = first.bytes().filter(u8::is_ascii_digit).count() >= 6 && first.contains([':', '-', '/']);
    let is_tagged = first.starts_with('[') && first.ends_with(']') && !first.contains(char::is_lowercase);
    (is_indented && !is_item)
        || is_stamped
        || is_tagged
        || first.ends_with("Error:")
        || first.ends_with("Exception:")
        || text.ends_with(['{', ';'])
        || OUTPUT_OPENERS.iter().any(|opener| text.starts_with(opener))
}

/// What the user typed on the same line as an error message.
fn remark_after_output(line: &str) -> &str {
    let after_dash = || [" - ", " — ", ". "].iter().find_map(|mark| line.rsplit_once(mark)).map(|(_, remark)| remark);
    match line.find(super::lexicon::is_east_asian) {
        Some(start) => line.split_at(start).1,
        None if line.trim_end().ends_with('?') => after_dash().unwrap_or(line),
        None => "",
    }
}

fn edges(prose: String) -> String {
    if prose.len() <= 2 * EDGE {
        return prose;
    }
    let boundary = |from: usize| (from..prose.len()).find(|&at| prose.is_char_boundary(at)).unwrap_or(prose.len());
    let (rest, tail) = prose.split_at(boundary(prose.len() - EDGE));
    let (head, middle) = rest.split_at(boundary(EDGE));
    // Half a sentence can say the opposite of the whole, so each cut is marked as a quotation.
    let mut kept = [head, QUOTATION, "\n"].concat();
    let sentences = middle.split_inclusive(['\n', '.', '!', '?']).skip(1);
    let is_waiver_like = |sentence: &&str| sentence.len() <= LONGEST_WAIVER && waiver::may_be_in(sentence);
    kept.extend(sentences.filter(is_waiver_like).take(MOST_WAIVERS).flat_map(|sentence| [sentence, "\n"]));
    kept + QUOTATION + tail
}

fn unquote(prose: &str) -> String {
    replace_quoted(prose, |before, span| {
        // A name in backticks is part of the sentence, and so is a command that the user says to run.
        let is_to_run = ["run ", "Run ", "execute ", "Execute "].iter().any(|verb| before.ends_with(verb));
        Some(if span.is_code && (is_to_run || !span.text.contains(' ')) { span.text } else { QUOTATION })
    })
}

fn normalise(prose: &str) -> String {
    let mut text = String::with_capacity(prose.len());
    for c in prose.chars().flat_map(char::to_lowercase) {
        match c {
            // French elides its articles: l'authentification is two words, where don't is one.
            '\'' | '’' if matches!(text.rsplit(' ').next(), Some("l" | "d" | "qu")) => text.push(' '),
            '\'' | '’' => {}
            // The marks of bold text would hide the end of a sentence.
            '*' if text.ends_with('*') => drop(text.pop()),
            ' ' | '\t' | '\u{a0}' if text.ends_with(' ') => {}
            '\t' | '\u{a0}' => text.push(' '),
            'à'..='ё' => text.push(ACCENTS.iter().find(|(marked, _)| marked.contains(c)).map_or(c, |pair| pair.1)),
            _ => text.push(c),
        }
    }
    text
}

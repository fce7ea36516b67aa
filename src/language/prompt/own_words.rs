//! Separates what the user says from what they paste.

use crate::language::sentence::{self, Role, Sentence};
use crate::language::spelling::is_east_asian;
use crate::language::vocabulary::{lists, mentions};

/// Of a longer prompt, the middle is not looked at.
const OUTER_EDGE: usize = 64 << 10;
/// A request sits before or after a long paste, so only this many bytes of prose at each end are read in full.
const EDGE: usize = 4096;

#[rustfmt::skip]
const OUTPUT_OPENERS: &[&str] = &[
    "error:", "error[", "Error ", "ERROR", "FATAL", "fatal:", "FAIL", "WARN", "warning:", "INFO", "DEBUG", "DETAIL",
    "HINT", "hint:", "panic:", "remote:", "npm ERR", "npm error", "Traceback", "Caused by", "Uncaught", "Unhandled",
    "Exception in", "thread '", "File \"", "E  ", "$ ", "--", "+", "@@", "//", "diff --git", "{", "}",  "\\<",
    "bash:", "zsh:",
];
/// What a host or a front end puts around its own additions to a prompt.
const HOST_NOTES: [(&str, &str); 2] =
    [("<system_instruction>", "</system_instruction>"), ("<system-reminder>", "</system-reminder>")];

#[derive(Default)]
pub struct OwnWords {
    /// A remark on a line of output, such as a question after an error message, counts as a quotation.
    pub sentences: Vec<Sentence>,
    /// Code or a program's output was set aside.
    pub has_paste: bool,
}

pub fn of(prompt: &str) -> OwnWords {
    let mut own = OwnWords::default();
    for line in sentence::lines(&as_markdown(&crate::text::ends(prompt.trim(), OUTER_EDGE))) {
        if line.role.is_own() && !is_output(line.source) {
            own.sentences.extend(sentence::split(&line.text, Role::Prose));
            continue;
        }
        own.has_paste = true;
        let remark = remark_after_output(&line.text).filter(|_| line.role != Role::Code);
        own.sentences.extend(remark.into_iter().flat_map(|remark| sentence::split(remark, Role::Quotation)));
    }
    let (mut before, mut after) = (0, own.sentences.iter().map(|it| it.text.len()).sum::<usize>());
    own.sentences.retain(|sentence| {
        after -= sentence.text.len();
        let is_at_edge = before.min(after) < EDGE;
        before += sentence.text.len();
        is_at_edge || may_waive(&sentence.plain)
    });
    own
}

/// The sentences that are surely the user's own.
pub fn typed(prompt: &str) -> Vec<Sentence> {
    of(prompt).sentences.into_iter().filter(|sentence| sentence.role.is_own()).collect()
}

/// A waiver counts wherever it stands.
fn may_waive(sentence: &str) -> bool {
    mentions(
        sentence,
        "not run, not test, not verify, not need, not bother, not have to, no need, skip, myself, 지 마, 지마, 지 말, \
         생략",
    ) && mentions(sentence, super::waiver::TOPICS)
}

/// People open and close fences in the middle of a line, and a tag at the start of one is no HTML.
fn as_markdown(prompt: &str) -> String {
    let (mut markdown, mut note_end) = (String::new(), None);
    for mut line in prompt.lines() {
        note_end = note_end.or(HOST_NOTES.iter().find(|(start, _)| line.starts_with(start)).map(|(_, end)| *end));
        if let Some(end) = note_end {
            let Some((_, after)) = line.rsplit_once(end) else { continue };
            (line, note_end) = (after, None);
        }
        let is_fence = line
            .trim()
            .strip_prefix("```")
            .is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '`'));
        let line = if line.trim_start().starts_with('<') { &line.replacen('<', "\\<", 1) } else { line };
        markdown += &if is_fence { format!("{line}\n") } else { line.replace("```", "\n```\n") + "\n" };
    }
    markdown
}

fn is_output(line: &str) -> bool {
    let text = line.trim();
    let first = text.split(' ').next().unwrap_or_default();
    let is_item = text.starts_with(['-', '*']) || text.starts_with(|c: char| c.is_ascii_digit());
    let is_indented = line.starts_with("    ") || line.starts_with('\t') || line.starts_with("  at ");
    let is_stamped = first.bytes().filter(u8::is_ascii_digit).count() >= 6 && first.contains([':', '-', '/']);
    let is_tagged = first.starts_with('[') && first.ends_with(']') && !first.contains(char::is_lowercase);
    let opens_so = lists("*Error:, *Exception:", first) || OUTPUT_OPENERS.iter().any(|it| text.starts_with(it));
    (is_indented && !is_item) || is_stamped || is_tagged || opens_so || text.ends_with(['{', ';'])
}

/// What the user typed on the same line as an error message.
fn remark_after_output(line: &str) -> Option<&str> {
    let after_dash = [" - ", " — ", ". "].iter().find_map(|mark| line.rsplit_once(mark)).map_or(line, |(_, it)| it);
    line.find(is_east_asian).map(|start| &line[start..]).or(line.trim_end().ends_with('?').then_some(after_dash))
}

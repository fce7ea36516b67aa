//! Cuts source text into words, numbers, strings and marks, and drops comments and layout.

use rustc_hash::FxHashMap;

use super::language::Language::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Number,
    /// A string, without its quotes.
    Text,
    /// One character of punctuation.
    Mark,
    /// A comment that a runner reads, such as `//go:build`.
    Directive,
    /// The start or the end of the file, so that every token has neighbours.
    Edge,
}

pub struct Lexeme<'a> {
    pub class: Class,
    pub text: &'a str,
    /// The byte at which it starts.
    pub offset: usize,
    /// The byte at which the one before it ends.
    pub(super) gap_start: usize,
    /// Of its line.
    pub indent: usize,
    /// The index of the first word or mark with the same text.
    pub(super) spelling: usize,
    /// The index of the first lexeme on its line.
    pub(super) line: usize,
    /// The index of the matching bracket, or its own.
    pub(super) pair: usize,
    /// The index of the bracket that it is inside, or 0.
    pub(super) within: usize,
}

pub fn read(source: &str, language: Language) -> Vec<Lexeme<'_>> {
    let class = Class::Edge;
    let edge = |at, gap_start, offset| Lexeme {
        class,
        text: "",
        offset,
        gap_start,
        indent: 0,
        spelling: 0,
        line: at,
        pair: at,
        within: 0,
    };
    let line_comment = language.grammar().comment;
    let (mut all, mut open, mut spellings) = (vec![edge(0, 0, 0)], Vec::new(), FxHashMap::default());
    let (mut rest, mut indent, mut line) = (source.trim_start_matches('\u{feff}'), 0, None);
    let mut gap_start = 0;
    while let Some(first) = rest.chars().next() {
        if first.is_whitespace() {
            (indent, line) = if first == '\n' { (0, None) } else { (indent + usize::from(line.is_none()), line) };
            rest = &rest[first.len_utf8()..];
            continue;
        }
        let (index, offset) = (all.len(), source.len() - rest.len());
        let last_mark = all.last().filter(|last| last.class == Class::Mark).map_or("", |last| last.text);
        let is_shell_parameter = language == Other && last_mark == "$";
        let (class, text);
        if let Some((comment, after)) = comment(rest, line_comment, language).filter(|_| !is_shell_parameter) {
            rest = after;
            let Some(directive) = directive(comment, language) else { continue };
            (class, text) = (Class::Directive, directive);
        } else {
            (class, (text, rest)) = next(rest, first, language, last_mark);
        }
        let mut pair = index;
        if class == Class::Mark
            && matches!(first, ')' | ']' | '}')
            && let Some(opener) = open.pop()
        {
            (pair, all[opener].pair) = (opener, index);
        }
        let spelling =
            if matches!(class, Class::Text | Class::Number) { 0 } else { *spellings.entry(text).or_insert(index) };
        let (line, within) = (*line.get_or_insert(index), open.last().copied().unwrap_or(0));
        all.push(Lexeme { class, text, offset, gap_start, indent, spelling, line, pair, within });
        gap_start = source.len() - rest.len();
        if class == Class::Mark && matches!(first, '(' | '[' | '{') {
            open.push(index);
        }
    }
    all.push(edge(all.len(), gap_start, source.len()));
    all
}

/// The lexeme at the start of `rest`, with the text after it.
fn next<'a>(rest: &'a str, first: char, language: Language, last_mark: &str) -> (Class, (&'a str, &'a str)) {
    let word_length = || rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    match string(rest, first, language, last_mark) {
        Some(split) => (Class::Text, split),
        None if first.is_ascii_digit() => (Class::Number, rest.split_at(number_length(rest))),
        None if first.is_alphabetic() || first == '_' => (Class::Word, rest.split_at(word_length())),
        None => (Class::Mark, rest.split_at(first.len_utf8())),
    }
}

fn number_length(text: &str) -> usize {
    let is_part = |at: usize, c: char| {
        c.is_ascii_alphanumeric() || c == '_' || c == '.' || c == '-' && text[..at].ends_with(['e', 'E'])
    };
    text.char_indices().find(|&(at, c)| !is_part(at, c)).map_or(text.len(), |(at, _)| at)
}

fn until<'a>(text: &'a str, end: &str) -> (&'a str, &'a str) {
    text.split_once(end).unwrap_or((text, ""))
}

fn comment<'a>(rest: &'a str, line_comment: Option<&str>, language: Language) -> Option<(&'a str, &'a str)> {
    let line_comment =
        if language == Php && rest.starts_with('#') && !rest.starts_with("#[") { "#" } else { line_comment? };
    if let Some(body) = rest.strip_prefix(line_comment) {
        return Some(body.split_at(body.find('\n').unwrap_or(body.len())));
    }
    let blocks: &[(&str, &str)] = match language {
        Ruby => &[("=begin", "\n=end")],
        Native | DotNet | Swift => &[("/*", "*/"), ("#if 0", "#endif"), ("#if false", "#endif")],
        _ if line_comment == "//" => &[("/*", "*/")],
        _ => &[],
    };
    blocks.iter().find_map(|(start, end)| Some(until(rest.strip_prefix(start)?, end)))
}

fn directive(comment: &str, language: Language) -> Option<&str> {
    match language {
        Go => ["go:build", " +build", " Output:"].iter().any(|start| comment.starts_with(start)).then_some(comment),
        Php => comment.split_whitespace().find(|word| *word == "@test"),
        _ => None,
    }
}

fn string<'a>(rest: &'a str, first: char, language: Language, last_mark: &str) -> Option<(&'a str, &'a str)> {
    let body = rest.get(1..)?;
    let lines = if matches!(language, Rust | Ruby | Php | Beam) { Lines::Many } else { Lines::One };
    match (first, language) {
        ('"' | '\'', _) if last_mark == "\\" && language != Python => None,
        ('"', _) if body.starts_with("\"\"") => Some(until(rest.get(3..)?, "\"\"\"")),
        ('\'', Python) if body.starts_with("''") => Some(until(rest.get(3..)?, "'''")),
        ('"', _) | ('\'', Python | JavaScript | Dart | Ruby | Php | Beam | Other) => {
            quoted(body, first, lines, usize::MAX)
        }
        ('\'', _) => quoted(body, first, Lines::One, if body.starts_with('\\') { 11 } else { 2 }),
        ('`', JavaScript) => quoted(body, first, Lines::Many, usize::MAX),
        ('`', Go | Jvm) => Some(until(body, "`")),
        ('@', DotNet) => Some(until(body.strip_prefix('"')?, "\"")),
        ('R', Native) => Some(until(body.strip_prefix("\"(")?, ")\"")),
        ('r', Rust) => {
            let bare = body.trim_start_matches('#');
            Some(until(bare.strip_prefix('"')?, &format!("\"{}", "#".repeat(body.len() - bare.len()))))
        }
        ('/', JavaScript | Ruby) if last_mark.contains(['(', ',', '=', ':', '[', '~']) => {
            quoted(body, first, Lines::One, 200)
        }
        ('<', Ruby | Php) => {
            let tag =
                ["<~", "<-", "<<"].iter().find_map(|start| body.strip_prefix(start))?.trim_start_matches(['\'', '"']);
            let (tag, text) = tag.split_at(tag.find(|c: char| !c.is_ascii_uppercase() && c != '_')?);
            (!tag.is_empty()).then(|| until(text, tag))
        }
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lines {
    One,
    Many,
}

/// Splits at the closing `quote`, if that is among the first `limit` characters.
fn quoted(body: &str, quote: char, lines: Lines, limit: usize) -> Option<(&str, &str)> {
    let mut escaped = false;
    for (at, c) in body.char_indices().take(limit) {
        if !escaped && c == quote {
            return Some((&body[..at], &body[at + 1..]));
        }
        if !escaped && c == '\n' && lines == Lines::One {
            break;
        }
        escaped = !escaped && c == '\\';
    }
    None
}

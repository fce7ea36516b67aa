//! Markdown to statements: sentences, table rows and lines of a log, each with its place on the page.

use std::borrow::Cow;

use super::table::{self, Table};

/// No sentence is this long. Cutting here bounds the work that one statement can cause.
const MAX_STATEMENT_BYTES: usize = 1000;
/// Words that point at what comes next, as a colon does.
const POINTERS: [&str; 5] = ["the following", "as follows", "다음과 같", "다음 순서", "아래"];
/// Words by which a heading or a lead-in says that a report follows.
#[rustfmt::skip]
const REPORT_TITLES: [&str; 21] = [
    "result", "status", "state", "outcome", "summary", "verif", "valid", "check", "test", "after", "pass",
    "결과", "상태", "요약", "검증", "확인", "검사", "테스트", "완료", "현황", " 후",
];
const QUOTES: [(char, char); 7] =
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('«', '»'), ('「', '」'), ('『', '』')];
const ABBREVIATIONS: [&str; 4] = ["e.g", "i.e", " vs", ".."];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heading,
    /// The row that names a table's columns.
    TableHead,
    Prose,
    /// Part of a list or a table.
    Item,
    /// A line of a fenced block.
    Log,
    /// A block quote, or a box that is not ticked.
    Quotation,
}

pub struct Statement<'a> {
    pub text: Cow<'a, str>,
    pub role: Role,
}

/// Words that the writer shows rather than says.
#[derive(Clone, Copy)]
pub struct Quoted<'a> {
    pub text: &'a str,
    /// It stands in backticks inside a sentence.
    pub is_code: bool,
}

impl Statement<'_> {
    pub fn is_ticked(&self) -> bool {
        self.text.starts_with("[x]") || self.text.starts_with('✅')
    }

    pub fn introduces(&self) -> bool {
        let text = self.text.trim_end_matches(['*', '_']);
        text.ends_with(':') || POINTERS.iter().any(|pointer| text.contains(pointer))
    }

    pub fn titles_report(&self) -> bool {
        let text = self.text.to_lowercase();
        REPORT_TITLES.iter().any(|title| text.contains(title))
    }
}

pub fn statements(text: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    let (mut fence, mut table) = (None, Table::default());
    let mut lines = text.lines().map(str::trim).peekable();
    while let Some(line) = lines.next() {
        if !line.starts_with('|') {
            table = Table::default();
        }
        if let Some(marks) = fence_marks(line).filter(|marks| fence.is_none_or(|open| marks.starts_with(open))) {
            fence = fence.xor(Some(marks));
        } else if line.chars().all(|c| "-=|:* ".contains(c)) {
            continue;
        } else if fence.is_some() {
            statements.extend(sentences(Role::Log, line));
        } else if !line.starts_with('|') || line.len() > MAX_STATEMENT_BYTES {
            let (role, text) = classify(line);
            statements.extend(sentences(role, text));
        } else if lines.peek().is_some_and(|next| table::is_rule(next)) {
            table = Table::headed_by(line);
            statements.push(Statement { text: line.into(), role: Role::TableHead });
        } else {
            statements.push(Statement { text: table.read(line).into(), role: Role::Item });
        }
    }
    statements
}

/// `text` a statement to a line, less each fenced line, block quote and span in quotes that `goes` picks.
pub fn without_quoted(text: &str, goes: impl Fn(&Quoted) -> bool) -> String {
    let own_part = |Statement { text, role }| match role {
        Role::Log | Role::Quotation if goes(&Quoted { text: &text, is_code: false }) => "\n".to_owned(),
        _ => replace_quoted(&text, |_, span| goes(&span).then_some(" ")) + "\n",
    };
    statements(text).into_iter().map(own_part).collect()
}

/// `rest` with each span in quotes or backticks changed to what `by` gives for it and the text before it, if anything.
pub fn replace_quoted<'a>(mut rest: &'a str, by: impl Fn(&str, Quoted<'a>) -> Option<&'a str>) -> String {
    let mut kept = String::with_capacity(rest.len());
    while let Some(first) = rest.chars().next() {
        let span = quotation(rest).filter(|_| first != '\'' || !kept.ends_with(char::is_alphanumeric));
        let (piece, after) = rest.split_at(span.map_or(first.len_utf8(), |(_, after)| rest.len() - after.len()));
        kept.push_str(span.and_then(|(quoted, _)| by(&kept, quoted)).unwrap_or(piece));
        rest = after;
    }
    kept
}

/// The span in quotes or backticks that `text` starts with, and what follows it.
pub fn quotation(text: &str) -> Option<(Quoted<'_>, &str)> {
    let (ticks, rest) = text.split_at(text.bytes().take(3).take_while(|byte| *byte == b'`').count());
    if !ticks.is_empty() {
        return rest.split_once(ticks).map(|(text, after)| (Quoted { text, is_code: true }, after));
    }
    let (rest, close) = QUOTES.iter().find_map(|&(open, close)| Some((text.strip_prefix(open)?, close)))?;
    let mut marks = rest.char_indices().take(MAX_STATEMENT_BYTES).filter(|&(_, c)| c == close);
    marks.find_map(|(at, _)| {
        let (text, after) = (rest.get(..at)?, rest.get(at + close.len_utf8()..)?);
        let is_apostrophe = matches!(close, '\'' | '’') && after.starts_with(|c: char| c.is_ascii_alphabetic());
        (!is_apostrophe).then_some((Quoted { text, is_code: false }, after))
    })
}

fn fence_marks(line: &str) -> Option<&str> {
    let marks = line.strip_suffix(line.trim_start_matches(['`', '~']))?;
    (marks.len() >= 3).then_some(marks)
}

fn sentences(role: Role, mut rest: &str) -> impl Iterator<Item = Statement<'_>> {
    std::iter::from_fn(move || {
        let (text, after) = rest.split_at(sentence_end(rest, role));
        rest = after.trim_start();
        (!text.is_empty()).then(|| Statement { text: text.into(), role })
    })
}

fn classify(line: &str) -> (Role, &str) {
    match list_item(line) {
        Some(item) if item.starts_with("[ ]") || item.starts_with('>') => (Role::Quotation, item),
        Some(item) => (Role::Item, item),
        None if line.starts_with('>') => (Role::Quotation, line),
        None if line.starts_with('#') => (Role::Heading, line.trim_start_matches(['#', ' '])),
        None if line.starts_with('|') => (Role::Item, line),
        None => (Role::Prose, line),
    }
}

fn list_item(line: &str) -> Option<&str> {
    let numbered = || line.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['.', ')']);
    line.strip_prefix(['-', '*', '+', '•']).or_else(numbered)?.strip_prefix(' ').map(str::trim_start)
}

/// The byte after the first sentence. Stops inside code and quotes, and those in `v1.2` or `a.rs`, end nothing.
fn sentence_end(line: &str, role: Role) -> usize {
    let is_prose = role != Role::Log;
    let mut quoted_until = 0;
    for (at, c) in line.char_indices() {
        let (before, rest) = line.split_at(at);
        match c {
            _ if at >= MAX_STATEMENT_BYTES => return at,
            _ if at < quoted_until || !is_prose => {}
            ' ' if is_finished(before) => return at,
            '\'' if before.ends_with(char::is_alphanumeric) => {}
            _ => quoted_until = quotation(rest).map_or(0, |(_, after)| line.len() - after.len()),
        }
    }
    line.len()
}

fn is_finished(sentence: &str) -> bool {
    let body = sentence.trim_end_matches(['*', '_', ')', '"', '”']).strip_suffix(['.', '!', '?', '。']);
    body.is_some_and(|body| !ABBREVIATIONS.iter().any(|short| body.ends_with(short)))
}

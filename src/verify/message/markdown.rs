//! Markdown to statements: sentences, table rows and lines of a log, each with its place on the page.

/// No sentence is this long. Cutting here bounds the work that one statement can cause.
const MAX_STATEMENT_BYTES: usize = 1000;
/// Words that point at what comes next, as a colon does.
const POINTERS: [&str; 5] = ["the following", "as follows", "다음과 같", "다음 순서", "아래"];
const ABBREVIATIONS: [&str; 4] = ["e.g", "i.e", " vs", ".."];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heading,
    Prose,
    /// Part of a list or a table.
    Item,
    /// A line of a fenced block.
    Log,
    /// A block quote, or a box that is not ticked.
    Quotation,
}

pub struct Statement<'a> {
    pub text: &'a str,
    pub role: Role,
}

impl Statement<'_> {
    pub fn is_ticked(&self) -> bool {
        self.text.starts_with("[x]") || self.text.starts_with('✅')
    }

    pub fn introduces(&self) -> bool {
        let text = self.text.trim_end_matches(['*', '_']);
        text.ends_with(':') || POINTERS.iter().any(|pointer| text.contains(pointer))
    }
}

pub fn statements(text: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    let mut fenced = false;
    for line in text.lines().map(str::trim).filter(|line| line.chars().any(|c| !"-=|:* ".contains(c))) {
        if line.starts_with("```") || line.starts_with("~~~") {
            fenced = !fenced;
            continue;
        }
        let (role, mut rest) = if fenced { (Role::Log, line) } else { classify(line) };
        while !rest.is_empty() {
            let (text, after) = rest.split_at(sentence_end(rest, role));
            statements.push(Statement { text, role });
            rest = after.trim_start();
        }
    }
    statements
}

fn classify(line: &str) -> (Role, &str) {
    match list_item(line) {
        Some(item) if item.starts_with("[ ]") => (Role::Quotation, item),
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
    let is_prose = role != Role::Log && !line.starts_with('|');
    let (mut in_code, mut in_quote) = (false, false);
    for (at, c) in line.char_indices() {
        match c {
            _ if at >= MAX_STATEMENT_BYTES => return at,
            '`' => in_code = !in_code,
            '"' | '“' | '”' if !in_code => in_quote = !in_quote,
            ' ' if is_prose && !in_code && !in_quote && line.get(..at).is_some_and(is_finished) => return at,
            _ => {}
        }
    }
    line.len()
}

fn is_finished(sentence: &str) -> bool {
    let body = sentence.trim_end_matches(['*', '_', ')', '"', '”']).strip_suffix(['.', '!', '?', '。']);
    body.is_some_and(|body| !ABBREVIATIONS.iter().any(|short| body.ends_with(short)))
}

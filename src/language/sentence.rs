//! Markdown to lines and sentences, each with its place on the page.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::spelling;

/// No sentence is this long. Cutting here bounds the work that one sentence can cause.
const LONGEST_SENTENCE: usize = 1000;
const QUOTES: [(char, char); 8] =
    [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('«', '»'), ('「', '」'), ('『', '』')];
const ABBREVIATIONS: [&str; 4] = ["e.g", "i.e", " vs", ".."];

/// Of nested blocks, the one that comes later here gives the role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    #[default]
    Prose,
    Item,
    Heading,
    /// The row that names a table's columns. Cells are parted by `|`.
    TableHead,
    Row,
    Code,
    Quotation,
}

impl Role {
    /// Whether the author says these words, and does not only show them.
    pub fn is_own(self) -> bool {
        !matches!(self, Self::Code | Self::Quotation)
    }

    /// Markdown lets a block run on into an unmarked line. People who type such a line have left the block.
    fn on(self, source: &str) -> Self {
        let has_left = match self {
            Self::Quotation => !source.contains('>'),
            Self::Row => !source.contains('|'),
            Self::Item => source.trim_start_matches('*').starts_with(char::is_alphabetic),
            _ => false,
        };
        if has_left { Self::Prose } else { self }
    }
}

pub struct Line<'a> {
    /// Without the marks of blocks, emphasis and links. Code keeps its backticks.
    pub text: String,
    pub role: Role,
    pub source: &'a str,
}

pub struct Sentence {
    pub text: String,
    /// The text in the [`spelling`] that tokens are cut from.
    pub plain: String,
    pub role: Role,
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut blocks) = (Vec::<Line>::new(), Vec::new());
    let mut is_open = false;
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        let words = match event {
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => words.into_string(),
            Event::Code(code) => format!("`{}`", code.replace('`', "")),
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. } | Tag::TableCell)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => continue,
            Event::End(TagEnd::TableCell) => " | ".to_owned(),
            edge => {
                match edge {
                    Event::Start(block) => blocks.push(role_of(&block)),
                    Event::End(_) => _ = blocks.pop(),
                    _ => {}
                }
                is_open = false;
                continue;
            }
        };
        for piece in words.split_inclusive('\n') {
            if !is_open {
                let start = text[..range.start].rfind('\n').map_or(0, |end| end + 1);
                let source = text[start..].lines().next().unwrap_or_default();
                let role = blocks.iter().copied().max().unwrap_or_default().on(source);
                lines.push(Line { text: String::new(), role, source });
            }
            lines.last_mut().into_iter().for_each(|line| line.text.push_str(piece));
            is_open = !piece.ends_with('\n');
        }
    }
    lines
}

fn role_of(block: &Tag) -> Role {
    match block {
        Tag::Item => Role::Item,
        Tag::Heading { .. } => Role::Heading,
        Tag::TableHead => Role::TableHead,
        Tag::TableRow => Role::Row,
        Tag::CodeBlock(_) => Role::Code,
        Tag::BlockQuote(_) => Role::Quotation,
        _ => Role::Prose,
    }
}

pub fn split(line: &str, role: Role) -> impl Iterator<Item = Sentence> {
    let mut rest = line.trim();
    std::iter::from_fn(move || {
        let (text, after) = rest.split_at(sentence_end(rest, role));
        rest = after.trim_start();
        (!text.is_empty()).then(|| Sentence { text: text.to_owned(), plain: spelling::plain(text), role })
    })
}

/// The byte after the first sentence. Stops inside code and quotes, and those in `v1.2` or `a.rs`, end nothing.
fn sentence_end(line: &str, role: Role) -> usize {
    let mut quoted_until = if matches!(role, Role::TableHead | Role::Row | Role::Code) { line.len() } else { 0 };
    for (at, c) in line.char_indices() {
        let (before, rest) = line.split_at(at);
        match c {
            _ if at >= LONGEST_SENTENCE => return at,
            _ if at < quoted_until => {}
            '。' | '？' | '！' => return at + c.len_utf8(),
            ' ' if is_finished(before) => return at,
            _ => quoted_until = at + quotation(before, rest).map_or(0, str::len),
        }
    }
    line.len()
}

fn is_finished(sentence: &str) -> bool {
    let body = sentence.trim_end_matches(['*', ')', '"', '”']).strip_suffix(['.', '!', '?']);
    body.is_some_and(|body| !ABBREVIATIONS.iter().any(|short| body.ends_with(short)))
}

/// The span in quotes or backticks that `text` starts with, marks included.
pub fn quotation<'a>(before: &str, text: &'a str) -> Option<&'a str> {
    let first = text.chars().next().filter(|first| !first.is_ascii_alphanumeric())?;
    let &(open, close) = QUOTES.iter().find(|(open, _)| *open == first)?;
    if open == '\'' && before.ends_with(|c: char| c.is_alphanumeric() || c == '`') {
        return None;
    }
    let marks = text.char_indices().take(LONGEST_SENTENCE).skip(1).filter(|&(_, c)| c == close);
    let is_apostrophe = |after: &str| "'’".contains(close) && after.starts_with(|c: char| c.is_ascii_alphabetic());
    let mut spans = marks.map(|(at, _)| text.split_at(at + close.len_utf8()));
    spans.find(|(_, after)| !is_apostrophe(after)).map(|(span, _)| span)
}

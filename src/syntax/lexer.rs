//! Cuts source text into words, numbers, strings and marks, and drops comments and layout.

use memchr::{memchr, memmem};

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
    /// The index of the first lexeme on its line.
    pub(super) line: usize,
    /// The index of the matching bracket, or its own.
    pub(super) pair: usize,
    /// The index of the bracket that it is inside, or 0.
    pub(super) within: usize,
}

/// The lexemes between two [`Class::Edge`]s, with their brackets paired.
pub fn read(source: &str, language: Language) -> Vec<Lexeme<'_>> {
    const BYTES_A_LEXEME: usize = 4;
    let edge = |at, gap_start, offset| Lexeme {
        class: Class::Edge,
        text: "",
        offset,
        gap_start,
        indent: 0,
        line: at,
        pair: at,
        within: 0,
    };
    let (mut all, mut open) = (Vec::with_capacity(source.len() / BYTES_A_LEXEME), Vec::new());
    all.push(edge(0, 0, 0));
    let mut lexer = Lexer::new(source, language);
    for mut lexeme in &mut lexer {
        let (index, mark) = (all.len(), lexeme.text.bytes().next().filter(|_| lexeme.class == Class::Mark));
        if matches!(mark, Some(b')' | b']' | b'}'))
            && let Some(opener) = open.pop()
        {
            (lexeme.pair, all[opener].pair) = (opener, index);
        }
        all.push(Lexeme { within: open.last().copied().unwrap_or(0), ..lexeme });
        if matches!(mark, Some(b'(' | b'[' | b'{')) {
            open.push(index);
        }
    }
    all.push(edge(all.len(), lexer.gap_start, source.len()));
    all
}

/// Gives the lexemes one by one, as if none were in brackets.
pub struct Lexer<'a> {
    source: &'a str,
    rest: &'a str,
    language: Language,
    line_comment: Option<&'static str>,
    count: usize,
    gap_start: usize,
    indent: usize,
    /// The index of the first lexeme on this line, once there is one.
    line: Option<usize>,
    /// The lexeme before, if it is a mark.
    last_mark: Option<char>,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, language: Language) -> Self {
        let (rest, line_comment) = (source.trim_start_matches('\u{feff}'), language.grammar().comment);
        Self { source, rest, language, line_comment, count: 0, gap_start: 0, indent: 0, line: None, last_mark: None }
    }

    fn offset(&self) -> usize {
        self.source.len() - self.rest.len()
    }

    /// The first character after the space.
    fn skip_space(&mut self) -> Option<char> {
        loop {
            let mut after = self.rest.chars();
            match after.next()? {
                '\n' => (self.indent, self.line) = (0, None),
                space if space.is_whitespace() => self.indent += usize::from(self.line.is_none()),
                first => return Some(first),
            }
            self.rest = after.as_str();
        }
    }

    /// `None` for a comment that no runner reads.
    fn cut(&mut self, first: char) -> Option<(Class, &'a str)> {
        let is_shell_parameter = self.language == Other && self.last_mark == Some('$');
        let may_be_comment = matches!(first, '/' | '#' | '-' | '=') && !is_shell_parameter;
        if may_be_comment && let Some((comment, rest)) = comment(self.rest, self.line_comment, self.language) {
            self.rest = rest;
            return Some((Class::Directive, directive(comment, self.language)?));
        }
        let (class, (text, rest)) = next(self.rest, first, self.language, self.last_mark);
        self.rest = rest;
        Some((class, text))
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Lexeme<'a>;

    #[inline]
    fn next(&mut self) -> Option<Lexeme<'a>> {
        loop {
            let (first, offset) = (self.skip_space()?, self.offset());
            let Some((class, text)) = self.cut(first) else { continue };
            let (index, gap_start) = (self.count + 1, self.gap_start);
            (self.count, self.gap_start, self.last_mark) =
                (index, self.offset(), (class == Class::Mark).then_some(first));
            let line = *self.line.get_or_insert(index);
            return Some(Lexeme { class, text, offset, gap_start, indent: self.indent, line, pair: index, within: 0 });
        }
    }
}

/// The lexeme at the start of `rest`, with the text after it.
fn next(rest: &str, first: char, language: Language, last_mark: Option<char>) -> (Class, (&str, &str)) {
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
    memmem::find(text.as_bytes(), end.as_bytes()).map_or((text, ""), |at| (&text[..at], &text[at + end.len()..]))
}

fn comment<'a>(rest: &'a str, line_comment: Option<&str>, language: Language) -> Option<(&'a str, &'a str)> {
    let line_comment =
        if language == Php && rest.starts_with('#') && !rest.starts_with("#[") { "#" } else { line_comment? };
    if let Some(body) = rest.strip_prefix(line_comment) {
        return Some(body.split_at(memchr(b'\n', body.as_bytes()).unwrap_or(body.len())));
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
        Go => ["go:build", " +build", " Output:"]
            .iter()
            .any(|start| comment.starts_with(start))
            .then(|| comment.trim_start()),
        Php => comment.split_whitespace().find(|word| *word == "@test"),
        _ => None,
    }
}

fn string(rest: &str, first: char, language: Language, last_mark: Option<char>) -> Option<(&str, &str)> {
    let body = rest.get(1..)?;
    let lines = if matches!(language, Rust | Ruby | Php | Beam) { Lines::Many } else { Lines::One };
    match (first, language) {
        ('"' | '\'', _) if last_mark == Some('\\') && language != Python => None,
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
        ('/', JavaScript | Ruby) if matches!(last_mark, Some('(' | ',' | '=' | ':' | '[' | '~')) => {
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

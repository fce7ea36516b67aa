//! Source text as tokens, without comments or layout, and patterns over them.

use std::collections::HashMap;

use crate::syntax::role::Language::{self, *};
use crate::words::is_choice;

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
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    /// The index of the first token with the same text. Strings and numbers are not compared, and have their own.
    spelling: usize,
    /// The index of the first token on this one's line.
    pub line: usize,
    pub indent: usize,
    /// The index of the matching bracket, or its own.
    pub pair: usize,
    /// The index of the bracket that it is inside.
    pub within: Option<usize>,
}

impl Token<'_> {
    /// `choices` is words joined by `|`, each of which may start or end with `*`. A string never matches.
    pub fn is(&self, choices: &str) -> bool {
        self.class != Class::Text && (self.text == choices || is_choice(choices, self.text))
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.class, Class::Number | Class::Text) || self.is("true|false|True|False|None|null|nil|undefined")
    }
}

/// Whether the tokens from `at` on match `pattern`: one [`Token::is`] choice for each, joined by spaces.
pub fn follows(tokens: &[Token], at: usize, pattern: &str) -> bool {
    pattern.split(' ').zip(at..).all(|(choices, i)| tokens.get(i).is_some_and(|token| token.is(choices)))
}

/// The places at which one of `patterns` may start. Each spelling is tried once, however often it occurs.
pub fn starts<'a>(tokens: &'a [Token], patterns: &[&'a str]) -> impl Iterator<Item = usize> + use<'a> {
    let openings: Vec<&str> = patterns.iter().filter_map(|pattern| pattern.split(' ').next()).collect();
    let mut opens = vec![None; tokens.len()];
    (0..tokens.len()).filter(move |&at| {
        let token = &tokens[at];
        !matches!(token.class, Class::Text | Class::Number)
            && *opens[token.spelling].get_or_insert_with(|| openings.iter().any(|choices| token.is(choices)))
    })
}

/// Whether two stretches of code differ in nothing but comments and the space within lines.
pub fn are_same<'a>(
    old: impl IntoIterator<Item = &'a Token<'a>>,
    new: impl IntoIterator<Item = &'a Token<'a>>,
) -> bool {
    let essence = |token: &'a Token| (token.class, token.text, token.indent);
    old.into_iter().map(essence).eq(new.into_iter().map(essence))
}

/// What the code does, as far as tokens tell: no doc strings or trailing commas, and indentation only where it counts.
pub fn meaning<'a>(tokens: &'a [Token], language: Language) -> impl Iterator<Item = (Class, &'a str, Option<usize>)> {
    let is_statement = move |at: usize| {
        language == Python && tokens.get(at).is_none_or(|token| token.line == at && token.within.is_none())
    };
    let is_doc = move |at: usize| tokens[at].class == Class::Text && is_statement(at) && is_statement(at + 1);
    let is_trailing = |at: usize| follows(tokens, at, ", )|]|}") && tokens[at + 1].line == at + 1;
    let kept = (0..tokens.len()).filter(move |&at| !is_doc(at) && !is_trailing(at));
    kept.map(move |at| (tokens[at].class, tokens[at].text, is_statement(at).then_some(tokens[at].indent)))
}

/// Whether the token before `at` is one of `choices`.
pub fn comes_after(tokens: &[Token], at: usize, choices: &str) -> bool {
    at > 0 && follows(tokens, at - 1, choices)
}

pub fn contains(tokens: &[Token], pattern: &str) -> bool {
    (0..tokens.len()).any(|at| follows(tokens, at, pattern))
}

/// The index just past the statement that `start` is in.
pub fn statement_end(tokens: &[Token], start: usize) -> usize {
    let mut at = start;
    while let Some(token) = tokens.get(at) {
        let continues = || token.is(".|?|&|>") || comes_after(tokens, at, ".|,|=|\\|&|+|<");
        if at > start && (token.pair < at || token.is(";") || token.line == at && !continues()) {
            break;
        }
        at = token.pair.max(at) + 1;
    }
    at
}

pub fn read(source: &str, language: Language) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut spellings = HashMap::new();
    let (mut rest, mut indent, mut line) = (source.trim_start_matches('\u{feff}'), 0, None);
    while let Some(first) = rest.chars().next() {
        if first.is_whitespace() {
            (indent, line) = if first == '\n' { (0, None) } else { (indent + usize::from(line.is_none()), line) };
            rest = &rest[first.len_utf8()..];
            continue;
        }
        let (found, after) = next(rest, first, language, tokens.last());
        rest = after;
        let Some((class, text)) = found else { continue };
        let index = tokens.len();
        let mut pair = index;
        if class == Class::Mark
            && matches!(first, ')' | ']' | '}')
            && let Some(opener) = open.pop()
        {
            (pair, tokens[opener].pair) = (opener, index);
        }
        let spelling = match class {
            Class::Text | Class::Number => index,
            _ => *spellings.entry(text).or_insert(index),
        };
        tokens.push(Token {
            class,
            text,
            spelling,
            line: *line.get_or_insert(index),
            indent,
            pair,
            within: open.last().copied(),
        });
        if class == Class::Mark && matches!(first, '(' | '[' | '{') {
            open.push(index);
        }
    }
    tokens
}

/// The token at the start of `rest`, unless that is a comment, and the text after it.
fn next<'a>(
    rest: &'a str,
    first: char,
    language: Language,
    last: Option<&Token>,
) -> (Option<(Class, &'a str)>, &'a str) {
    let is_shell_parameter = language == Other && last.is_some_and(|token| token.is("$"));
    if let Some((comment, after)) = comment(rest, language).filter(|_| !is_shell_parameter) {
        let directive = match language {
            Go => ["go:build", " +build", " Output:"].iter().any(|start| comment.starts_with(start)),
            Php => comment.split_whitespace().any(|word| word == "@test"),
            _ => false,
        };
        return (directive.then_some((Class::Directive, if language == Php { "@test" } else { comment })), after);
    }
    if let Some((text, after)) = string(rest, first, language, last) {
        return (Some((Class::Text, text)), after);
    }
    let word_length = || rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    let (class, length) = match first {
        '0'..='9' => (Class::Number, number_length(rest)),
        _ if first.is_alphabetic() || first == '_' => (Class::Word, word_length()),
        _ => (Class::Mark, first.len_utf8()),
    };
    let (text, after) = rest.split_at(length);
    (Some((class, text)), after)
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

fn comment(rest: &str, language: Language) -> Option<(&str, &str)> {
    if !rest.starts_with(['#', '/', '=']) {
        return None;
    }
    let forms: &[(&str, &str)] = match language {
        Python | Beam | Other => &[("#", "\n")],
        Ruby => &[("#", "\n"), ("=begin", "\n=end")],
        Php if !rest.starts_with("#[") => &[("//", "\n"), ("/*", "*/"), ("#", "\n")],
        Native | DotNet | Swift => &[("//", "\n"), ("/*", "*/"), ("#if 0", "#endif"), ("#if false", "#endif")],
        _ => &[("//", "\n"), ("/*", "*/")],
    };
    let (body, end) = forms.iter().find_map(|(start, end)| Some((rest.strip_prefix(start)?, *end)))?;
    Some(if end == "\n" { body.split_at(body.find('\n').unwrap_or(body.len())) } else { until(body, end) })
}

fn string<'a>(rest: &'a str, first: char, language: Language, last: Option<&Token>) -> Option<(&'a str, &'a str)> {
    let body = rest.get(1..)?;
    let lines = if matches!(language, Rust | Ruby | Php | Beam) { Lines::Many } else { Lines::One };
    match (first, language) {
        ('"' | '\'', _) if last.is_some_and(|token| token.is("\\")) && language != Python => None,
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
        ('/', JavaScript | Ruby) if last.is_some_and(|token| token.is("(|,|=|:|[|~")) => {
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

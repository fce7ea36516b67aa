//! Source text as tokens that know their neighbours, their line and their brackets.

use std::cmp::Ordering;
use std::ops::Deref;

use super::Grammar;
use super::language::Language;
pub use super::lexer::Class;
use super::lexer::{self, Lexeme};
use crate::words::{Filter, is_choice};

pub struct Tokens<'a> {
    pub text: &'a str,
    pub language: Language,
    pub grammar: &'static Grammar,
    lexemes: Vec<Lexeme<'a>>,
}

impl<'a> Tokens<'a> {
    pub fn read(text: &'a str, language: Language) -> Self {
        Self { text, language, grammar: language.grammar(), lexemes: lexer::read(text, language) }
    }

    pub fn of_file(path: &str, text: &'a str) -> Self {
        Self { grammar: Grammar::of(path), ..Self::read(text, Language::of(path)) }
    }

    fn get(&'a self, at: usize) -> Token<'a> {
        Token { file: self, at: at.min(self.lexemes.len() - 1) }
    }

    pub fn all(&'a self) -> Span<'a> {
        self.get(1).to(self.get(usize::MAX))
    }
}

/// A place in a file. A step past either end gives a [`Class::Edge`], which matches nothing.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub file: &'a Tokens<'a>,
    pub at: usize,
}

impl<'a> Token<'a> {
    /// `choices` is words joined by `|`, in which `*` stands for any letters. A string never matches.
    pub fn is(self, choices: &str) -> bool {
        !self.is_text() && !self.text.is_empty() && is_choice(choices, self.text)
    }

    /// Whether it and the tokens after it match `pattern`, which has [`Self::is`] choices for each, joined by spaces.
    pub fn starts(self, pattern: &str) -> bool {
        pattern.split_ascii_whitespace().zip(0..).all(|(choices, steps)| self.ahead(steps).is(choices))
    }

    pub fn starts_any(self, patterns: &[&str]) -> bool {
        patterns.iter().any(|pattern| self.starts(pattern))
    }

    pub fn is_before(self, pattern: &str) -> bool {
        self.ahead(1).starts(pattern)
    }

    pub fn is_after(self, pattern: &str) -> bool {
        pattern.split_ascii_whitespace().rev().zip(1..).all(|(choices, steps)| self.back(steps).is(choices))
    }

    pub fn is_word(self) -> bool {
        self.class == Class::Word
    }

    pub fn is_text(self) -> bool {
        self.class == Class::Text
    }

    /// A number or a string.
    pub fn is_value(self) -> bool {
        matches!(self.class, Class::Number | Class::Text)
    }

    pub fn is_literal(self) -> bool {
        self.is_value() || self.is("true|false|True|False|None|null|nil|undefined")
    }

    pub fn ahead(self, steps: usize) -> Self {
        self.file.get(self.at + steps)
    }

    pub fn back(self, steps: usize) -> Self {
        self.file.get(self.at.saturating_sub(steps))
    }

    pub fn line_start(self) -> Self {
        self.file.get(self.line)
    }

    /// Its line as it is written, from the first token on.
    pub fn line_text(self) -> &'a str {
        self.file.text[self.line_start().offset..].lines().next().unwrap_or_default().trim_end()
    }

    /// The space and the comments between it and the token before.
    pub fn gap(self) -> &'a str {
        &self.file.text[self.gap_start..self.offset]
    }

    pub fn opens_line(self) -> bool {
        self.line == self.at
    }

    /// The bracket that it closes, or else itself.
    pub fn opener(self) -> Self {
        self.file.get(self.pair.min(self.at))
    }

    /// The next token, past the brackets that this one opens.
    pub fn past(self) -> Self {
        self.file.get(self.pair.max(self.at) + 1)
    }

    /// The bracket that it is inside.
    pub fn bracket(self) -> Self {
        self.file.get(self.within)
    }

    pub fn is_outermost(self) -> bool {
        self.within == 0
    }

    /// Itself and what follows it in the same brackets, less what is in further ones.
    pub fn siblings(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |token| Some(token.past())).take_while(|token| !token.ends_brackets())
    }

    /// How many commas come before it in its brackets.
    pub fn argument_index(self) -> usize {
        self.bracket().ahead(1).siblings().take_while(|&other| other < self).filter(|other| other.is(",")).count()
    }

    fn ends_brackets(self) -> bool {
        self.class == Class::Edge || self.pair < self.at
    }

    /// The first later sibling that `stops`, or else what ends the brackets.
    fn skip_to(self, stops: impl Fn(Self) -> bool) -> Self {
        let mut token = self.past();
        while !token.ends_brackets() && !stops(token) {
            token = token.past();
        }
        token
    }

    /// From here to the end of the statement.
    pub fn statement(self) -> Span<'a> {
        let continues = |token: Self| token.is(".|?|&|>") || token.is_after(".|,|=|\\|&|+|<");
        self.to(self.skip_to(|token| token.is(";") || token.opens_line() && !continues(token)))
    }

    /// From a keyword such as `if` to the end of the block that it opens.
    pub fn block(self) -> Span<'a> {
        if self.file.language.is_indented() {
            return self.to(self.skip_to(|token| token.opens_line() && token.indent <= self.indent));
        }
        let body = self.skip_to(|token| token.is("{|;"));
        self.to(if body.ends_brackets() { body } else { body.past() })
    }

    /// Up to `end`, and without it.
    pub fn to(self, end: Self) -> Span<'a> {
        Span { start: self, end: self.max(end) }
    }
}

impl<'a> Deref for Token<'a> {
    type Target = Lexeme<'a>;

    fn deref(&self) -> &Lexeme<'a> {
        &self.file.lexemes[self.at]
    }
}

/// Tokens compare by their place.
impl Ord for Token<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.at.cmp(&other.at)
    }
}

impl PartialOrd for Token<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Token<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

impl Eq for Token<'_> {}

#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub start: Token<'a>,
    /// The first token that is not in it.
    pub end: Token<'a>,
}

impl<'a> Span<'a> {
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Token<'a>> + Clone {
        (self.start.at..self.end.at).map(move |at| Token { at, ..self.start })
    }

    pub fn len(self) -> usize {
        self.end.at - self.start.at
    }

    pub fn texts(self) -> impl Iterator<Item = &'a str> + Clone {
        self.iter().map(|token| token.text)
    }

    pub fn texts_where(self, keep: impl Fn(Token<'a>) -> bool) -> impl Iterator<Item = &'a str> {
        self.iter().filter(move |&token| keep(token)).map(|token| token.text)
    }

    /// Whether a token of any class has this text.
    pub fn mentions(self, text: &str) -> bool {
        self.texts().any(|own| own == text)
    }

    /// Where `pattern` first matches, wholly inside.
    pub fn find(self, pattern: &str) -> Option<Token<'a>> {
        self.matches(&[pattern]).next()
    }

    pub fn contains(self, pattern: &str) -> bool {
        self.find(pattern).is_some()
    }

    /// At how many tokens one of `patterns` matches.
    pub fn count(self, patterns: &[&str]) -> usize {
        self.matches(patterns).count()
    }

    pub fn contains_any(self, patterns: &[&str]) -> bool {
        self.matches(patterns).next().is_some()
    }

    /// The tokens at which one of `patterns` matches, wholly inside.
    pub fn matches(self, patterns: &[&str]) -> impl Iterator<Item = Token<'a>> {
        let filter = Filter::of_choices(patterns.iter().filter_map(|pattern| pattern.split_ascii_whitespace().next()));
        let is_inside = move |token: Token, pattern: &str| token.at + pattern.split(' ').count() <= self.end.at;
        let likely = self.iter().filter(move |token| filter.admits(token.text) && !token.is_text());
        likely.filter(move |&token| patterns.iter().any(|pattern| token.starts(pattern) && is_inside(token, pattern)))
    }

    /// Its statements, without the `;` after each.
    pub fn statements(self) -> impl Iterator<Item = Self> {
        let next = |start: &Token<'a>| Some(if start.is(";") { start.ahead(1) } else { start.statement().end });
        let starts = std::iter::successors(Some(self.start), next).take_while(move |&start| start < self.end);
        starts.filter(|start| !start.is(";")).map(move |start| start.to(start.statement().end.min(self.end)))
    }

    /// Its tokens that are in the same brackets as its first.
    pub fn outer(self) -> impl Iterator<Item = Token<'a>> {
        self.iter().filter(move |token| token.within == self.start.within)
    }
}

/// Whether two stretches of code differ in nothing but comments and the space within lines.
pub fn are_same<'a>(old: impl Iterator<Item = Token<'a>>, new: impl Iterator<Item = Token<'a>>) -> bool {
    let essence = |token: Token<'a>| (token.class, token.text, token.indent);
    old.map(essence).eq(new.map(essence))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(span: Span) -> String {
        span.texts().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_statement_goes_on_over_brackets_and_chained_lines() {
        let tokens = Tokens::read("if (a) { f(1,\n 2)\n .g() // why\n h() } else {}", Language::JavaScript);
        let find = |pattern| tokens.all().find(pattern).unwrap();
        assert_eq!(spelt(find("f").statement()), "f ( 1 , 2 ) . g ( )");
        assert_eq!(spelt(find("h").statement()), "h ( )");
        assert!(find("if").block().end.is("else") && find("2").bracket().is_after("f"));
        assert_eq!(find("2").argument_index(), 1);
    }

    #[test]
    fn nothing_matches_in_a_string_or_beyond_the_ends() {
        let tokens = Tokens::read("a = 'skip'", Language::Python);
        let all = tokens.all();
        assert!(!all.contains("skip") && all.mentions("skip"));
        assert!(
            !all.start.is_after("*")
                && !all.start.ahead(9).is("*")
                && !all.start.to(all.start.ahead(1)).contains("a =")
        );
        assert_eq!(Tokens::read("# only a comment", Language::Python).all().len(), 0);
    }
}

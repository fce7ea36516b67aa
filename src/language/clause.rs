//! Runs of tokens: where a clause ends, what stands around a word, and whether it is denied.

use super::sense::Sense::*;
use super::sense::Senses;
use super::token::Token;
use super::vocabulary::Terms;

/// What ends a phrase, and with it the reach of a negation.
pub const JOINTS: Senses = Senses::of(&[Break, Comma, And]);

/// Questions to ask of a run of tokens.
pub trait Phrase<'a> {
    fn tokens(&self) -> &[Token<'a>];

    fn has(&self, senses: impl Into<Senses> + Copy) -> bool {
        self.tokens().iter().any(|token| token.is(senses))
    }

    /// Whether every token has one of the senses.
    fn has_only(&self, senses: impl Into<Senses> + Copy) -> bool {
        self.tokens().iter().all(|token| token.is(senses))
    }

    fn says(&self, terms: Terms) -> bool {
        self.tokens().iter().any(|token| token.reads(terms))
    }

    fn first_is(&self, senses: impl Into<Senses>) -> bool {
        self.tokens().first().is_some_and(|first| first.is(senses))
    }

    fn last_is(&self, senses: impl Into<Senses>) -> bool {
        self.tokens().last().is_some_and(|last| last.is(senses))
    }

    fn first_reads(&self, terms: Terms) -> bool {
        self.head(1).says(terms)
    }

    fn last_reads(&self, terms: Terms) -> bool {
        self.tail(1).says(terms)
    }

    fn joined(&self) -> String {
        Vec::from_iter(self.tokens().iter().map(|token| token.text)).join(" ")
    }

    fn head(&self, most: usize) -> &[Token<'a>] {
        self.tokens().get(..most).unwrap_or(self.tokens())
    }

    fn tail(&self, most: usize) -> &[Token<'a>] {
        &self.tokens()[self.tokens().len().saturating_sub(most)..]
    }

    /// The tokens after the last one that has any of the senses.
    fn since(&self, senses: impl Into<Senses> + Copy) -> &[Token<'a>] {
        self.tokens().rsplit(|token| token.is(senses)).next().unwrap_or_default()
    }

    /// The tokens before the first one that has any of the senses.
    fn until(&self, senses: impl Into<Senses> + Copy) -> &[Token<'a>] {
        self.tokens().split(|token| token.is(senses)).next().unwrap_or_default()
    }

    /// The tokens from the first one that has none of the senses.
    fn past(&self, senses: impl Into<Senses> + Copy) -> &[Token<'a>] {
        &self.tokens()[self.tokens().iter().take_while(|token| token.is(senses)).count()..]
    }

    /// The words from where the verb of an order stands: "ok, please just fix it" gives "fix it".
    fn core(&self) -> &[Token<'a>] {
        self.past(JOINTS | Colon | Filler | Please)
    }
}

impl<'a> Phrase<'a> for [Token<'a>] {
    fn tokens(&self) -> &[Token<'a>] {
        self
    }
}

/// A run of tokens, seen from one of them.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub all: &'a [Token<'a>],
    pub before: &'a [Token<'a>],
    pub word: Token<'a>,
    pub after: &'a [Token<'a>],
}

pub fn cursors<'a>(all: &'a [Token<'a>]) -> impl Iterator<Item = Cursor<'a>> {
    all.iter().enumerate().map(|(at, &word)| Cursor { all, before: &all[..at], word, after: &all[at + 1..] })
}

impl<'a> Cursor<'a> {
    /// The words of its phrase that come before it.
    pub fn phrase(self) -> &'a [Token<'a>] {
        self.before.since(JOINTS)
    }

    /// English denies a word earlier in its phrase or its list, or with the next word. Korean does so just after it.
    pub fn is_denied(self) -> bool {
        let is_listed = self.before.last_reads("or") || self.after.first_reads("or");
        let reach = if is_listed { self.before.since(Break | And) } else { self.phrase() };
        reach.iter().rev().take_while(|it| it.text != "i").any(|it| it.is(Not) && !it.is_korean())
            || self.after.first_reads("no, none, nothing")
            || self.after.until(JOINTS).head(4).iter().any(|it| it.is(Not) && it.is_korean())
    }
}

/// Cuts a sentence between each pair of tokens that `parts`. Each clause comes with its text.
pub fn split<'a>(
    text: &'a str,
    tokens: &[Token<'a>],
    parts: fn(&Token, &Token) -> bool,
) -> impl Iterator<Item = (&'a str, Vec<Token<'a>>)> {
    let mut clauses = tokens.chunk_by(move |left, right| !parts(left, right)).peekable();
    std::iter::from_fn(move || {
        let words = clauses.next()?;
        let end = clauses.peek().map_or(text.len(), |next| next[0].at);
        Some((text[words[0].at..end].trim_matches([' ', ',', '.', ':']), words.to_vec()))
    })
}

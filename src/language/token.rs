//! A sentence as tokens, each with its senses.

use super::lexicon::{Lexicon, continues_word};
use super::sense::Sense::*;
use super::sense::Senses;
use super::sentence::quotation;
use super::spelling::{is_east_asian, is_hangul};
use super::vocabulary::{Terms, lists};

const SPELT_NUMBERS: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// A word, a set phrase, a number, a mark, or a whole span of code or quotation.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Where it starts in the sentence.
    pub at: usize,
    pub senses: Senses,
}

/// A number that can count tests. A version, a duration, a percentage or `a.rs:12` is none.
#[derive(Clone, Copy)]
pub struct Count {
    pub value: u32,
    /// The 40 of "38/40".
    pub out_of: Option<u32>,
}

impl Count {
    pub fn falls_short(self) -> bool {
        self.out_of.is_some_and(|total| self.value < total)
    }
}

impl<'a> Token<'a> {
    /// Whether it has any of the senses.
    pub fn is(&self, senses: impl Into<Senses>) -> bool {
        self.senses.overlaps(senses.into())
    }

    pub fn reads(&self, terms: Terms) -> bool {
        lists(terms, self.text)
    }

    /// A word that the vocabulary lacks, such as a name.
    pub fn is_unknown(&self) -> bool {
        self.senses.is_empty()
    }

    pub fn is_korean(&self) -> bool {
        self.text.starts_with(is_hangul)
    }

    /// What stands between the backticks of a span of code.
    pub fn code(&self) -> Option<&'a str> {
        self.text.strip_prefix('`')?.strip_suffix('`')
    }

    /// The words of a name or of code, with only their topics: `login_form.py` is about logging in, but
    /// `delete_user` deletes nothing.
    pub fn parts(self, lexicon: &Lexicon) -> Vec<Self> {
        let pieces = match self.text {
            _ if self.is(Quoted) => Vec::from_iter(self.code()),
            _ if !self.is_unknown() && self.senses != TestName.into() => return vec![self],
            path if path.contains(['.', '/', ':']) => path.split(['.', '/', ':']).collect(),
            // The rest of a name may be one term: `openai_api_key`.
            name if name.contains(['-', '_']) => name.splitn(2, ['-', '_']).collect(),
            _ => return vec![self],
        };
        let parts = pieces.into_iter().flat_map(|piece| tokens(piece, lexicon)).flat_map(|part| part.parts(lexicon));
        parts.map(|part| Self { at: self.at, senses: part.senses.topics(), ..part }).collect()
    }

    pub fn count(&self) -> Option<Count> {
        let digits = |text: &str| text.replace(',', "").parse().ok();
        let (value, out_of) = match self.text.split_once('/') {
            Some((part, total)) => (digits(part)?, Some(digits(total)?)),
            None if self.text.starts_with(|c: char| c.is_ascii_digit()) => (digits(self.text)?, None),
            None => ((0..).zip(SPELT_NUMBERS).find(|(_, spelt)| *spelt == self.text)?.0, None),
        };
        Some(Count { value, out_of })
    }
}

/// Cuts text that is in plain spelling. The longest term wins, which is how "let me know" escapes "let me".
/// Quoted words are not the author's own, so a span is one token that says nothing.
pub fn tokens<'a>(text: &'a str, lexicon: &Lexicon) -> Vec<Token<'a>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let found = first_token(&text[..at], &text[at..], lexicon);
        tokens.extend(found.map(|(length, senses)| with_shape(Token { text: &text[at..at + length], at, senses })));
        at += found.map_or(first.len_utf8(), |(length, _)| length);
    }
    tokens
}

fn first_token(before: &str, text: &str, lexicon: &Lexicon) -> Option<(usize, Senses)> {
    if let Some(span) = quotation(before, text) {
        return Some((span.len(), Quoted.into()));
    }
    match text.chars().next()? {
        ',' => Some((1, Comma.into())),
        // A hyphen that starts a flag is no dash.
        '-' if !text.starts_with("- ") => None,
        ' ' => None,
        first => lexicon.longest(before, text).or_else(|| first.is_alphanumeric().then(|| word(before, text, lexicon))),
    }
}

/// A word that is no term. Such a word in an East Asian script ends where a term starts.
fn word(before: &str, text: &str, lexicon: &Lexicon) -> (usize, Senses) {
    let ends = |&(at, last): &(usize, char)| {
        let (word, rest) = text.split_at(at + last.len_utf8());
        !continues_word(last, rest) || (is_east_asian(last) && lexicon.longest(word, rest).is_some())
    };
    let length = text.char_indices().find(ends).map_or(text.len(), |(at, last)| at + last.len_utf8());
    let is_ending = text.starts_with(is_east_asian) && before.ends_with(char::is_alphanumeric);
    (length, if is_ending { Ending.into() } else { Senses::default() })
}

fn with_shape(token: Token) -> Token {
    match token {
        _ if token.count().is_some() => Token { senses: token.senses | Number, ..token },
        _ if is_test_name(token.text.trim_matches('`')) => Token { senses: token.senses | TestName, ..token },
        _ => token,
    }
}

/// `test_add`, `testAdd`, `tests/calc.py` and `calc.spec.ts`.
pub fn is_test_name(word: &str) -> bool {
    match word.contains(['_', '.', '/']) {
        _ if word.contains(' ') => false,
        true => word.split(['_', '.', '/']).any(|part| matches!(part, "test" | "tests" | "spec")),
        false => {
            word.starts_with("test") && !lists("test, tests, tested, tester*, testing, testab*, testcase*, *-*", word)
        }
    }
}

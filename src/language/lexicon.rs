//! Finds the longest term of the vocabulary that a text starts with.

use super::sense::{Sense, Senses};
use super::spelling::{is_east_asian, is_hangul};
use super::vocabulary::{Table, each};

const BUCKETS: usize = 1024;

/// The terms of some tables, hashed by how they begin. A hook builds it, so each bucket is a chain through one vector.
pub struct Lexicon {
    heads: Vec<Option<u16>>,
    terms: Vec<Term>,
}

struct Term {
    text: &'static str,
    senses: &'static [Sense],
    next: Option<u16>,
}

impl Lexicon {
    pub fn of(tables: &[Table]) -> Self {
        let (mut heads, mut terms) = (vec![None; BUCKETS], Vec::new());
        for &(senses, row) in tables.iter().copied().flatten() {
            for text in each(row) {
                let head = &mut heads[bucket(text.trim_start_matches('*'))];
                let next = std::mem::replace(head, u16::try_from(terms.len()).ok());
                terms.push(Term { text, senses, next });
            }
        }
        Self { heads, terms }
    }

    /// The length of that term, and every sense that it has. `before` is the text that precedes.
    pub fn longest(&self, before: &str, text: &str) -> Option<(usize, Senses)> {
        let term = |index: Option<u16>| self.terms.get(usize::from(index?));
        std::iter::successors(term(self.heads[bucket(text)]), |last| term(last.next))
            .filter_map(|term| Some((text.len() - term.rest(before, text)?.len(), Senses::of(term.senses))))
            .reduce(|best, other| if best.0 == other.0 { (best.0, best.1 | other.1) } else { best.max(other) })
    }
}

/// Hashes up to three ASCII letters, or the first character of any other kind.
fn bucket(text: &str) -> usize {
    let letters = text.bytes().take(3).take_while(u8::is_ascii_alphanumeric).map(usize::from);
    let hash = letters.reduce(|hash, letter| hash * 31 + letter);
    hash.unwrap_or_else(|| text.chars().next().unwrap_or_default() as usize) % BUCKETS
}

impl Term {
    /// What follows this term, if `text` starts with it.
    fn rest<'a>(&self, before: &str, text: &'a str) -> Option<&'a str> {
        let stem = self.text.trim_matches('*');
        let mut rest = stem.chars().try_fold(text, |rest, wanted| match wanted {
            ' ' => rest.strip_prefix([' ', '-', '_']),
            // Korean writers place spaces freely.
            _ if is_hangul(wanted) && rest.len() < text.len() => rest.trim_start_matches(' ').strip_prefix(wanted),
            _ => rest.strip_prefix(wanted),
        })?;
        if stem.ends_with(is_east_asian) {
            let is_anywhere = stem == self.text && !(stem.starts_with(is_hangul) && stem.chars().count() == 1);
            let starts = self.text.starts_with('*') || !before.ends_with(is_east_asian);
            let ends = self.text.ends_with('*') || !rest.starts_with(char::is_alphanumeric);
            return (is_anywhere || (starts && ends)).then_some(rest);
        }
        if self.text.ends_with('*') {
            rest = rest.trim_start_matches(is_letter);
        } else if stem.len() > 3 && !Senses::of(self.senses).topics().is_empty() {
            rest = rest.strip_prefix(if stem.ends_with(['s', 'x', 'h']) { "es" } else { "s" }).unwrap_or(rest);
        }
        let is_mark = stem.chars().count() == 1 && !stem.starts_with(is_letter);
        let last = text[..text.len() - rest.len()].chars().next_back()?;
        (is_mark || !continues_word(last, rest)).then_some(rest)
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !is_east_asian(c)
}

/// `1,204`, `37/37`, `v1.2.3` and `src/a.rs:12` are each one word. A change of script starts another.
pub fn continues_word(last: char, rest: &str) -> bool {
    let mut chars = rest.chars();
    match (chars.next(), chars.next()) {
        (Some(next), _) if is_east_asian(last) => is_east_asian(next),
        (Some(','), Some(next)) => last.is_ascii_digit() && next.is_ascii_digit(),
        (Some('.' | '/' | '-' | '_' | ':'), Some(next)) => is_letter(next),
        (next, _) => next.is_some_and(|next| is_letter(next) || next == '%'),
    }
}

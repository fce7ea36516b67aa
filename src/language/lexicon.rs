//! Finds the longest term of the vocabulary that a text starts with.

use super::sense::{Sense, Senses};
use super::spelling::{is_east_asian, is_hangul};
use super::vocabulary::Table;

const BUCKETS: usize = 1024;

/// A vocabulary with more does not compile.
const MOST_TERMS: usize = 4096;

/// The terms of some tables, hashed by how they begin. The compiler builds it, since that took a fifth of a hook's time.
pub struct Lexicon {
    tables: &'static [Table],
    heads: [Option<u16>; BUCKETS],
    places: [TermPlace; MOST_TERMS],
}

/// Where a term stands in the tables. A reference would have to be relocated whenever the program starts.
#[derive(Clone, Copy)]
struct TermPlace {
    table: u16,
    row: u16,
    start: u16,
    /// The next term of the same bucket.
    next: Option<u16>,
}

struct Term {
    text: &'static str,
    senses: &'static [Sense],
}

impl Lexicon {
    pub const fn of(tables: &'static [Table]) -> Self {
        let mut at = TermPlace { table: 0, row: 0, start: 0, next: None };
        let (mut lexicon, mut count) = (Self { tables, heads: [None; BUCKETS], places: [at; MOST_TERMS] }, 0);
        while (at.table as usize) < tables.len() {
            let (term, length) = lexicon.term(at);
            let (_, stem) = term.text.split_at(matches!(term.text.as_bytes(), [b'*', ..]) as usize);
            lexicon.places[count] = TermPlace { next: lexicon.heads[bucket(stem)].replace(count as u16), ..at };
            count += 1;
            let (rows, start) = (tables[at.table as usize], at.start as usize + length + 1);
            at = if start < rows[at.row as usize].1.len() {
                TermPlace { start: start as u16, ..at }
            } else if at.row as usize + 1 < rows.len() {
                TermPlace { row: at.row + 1, start: 0, ..at }
            } else {
                TermPlace { table: at.table + 1, row: 0, start: 0, ..at }
            };
        }
        lexicon
    }

    /// The term at `place`, and how far it is to the comma after it.
    const fn term(&self, place: TermPlace) -> (Term, usize) {
        let (senses, row) = self.tables[place.table as usize][place.row as usize];
        let ((_, rest), mut length) = (row.split_at(place.start as usize), 0);
        while length < rest.len() && rest.as_bytes()[length] != b',' {
            length += 1;
        }
        (Term { text: rest.split_at(length).0.trim_ascii(), senses }, length)
    }

    /// The length of that term, and every sense that it has. `before` is the text that precedes.
    pub fn longest(&self, before: &str, text: &str) -> Option<(usize, Senses)> {
        let place = |index: Option<u16>| self.places.get(usize::from(index?));
        std::iter::successors(place(self.heads[bucket(text)]), |last| place(last.next))
            .map(|place| self.term(*place).0)
            .filter_map(|term| Some((text.len() - term.rest(before, text)?.len(), Senses::of(term.senses))))
            .reduce(|best, other| if best.0 == other.0 { (best.0, best.1 | other.1) } else { best.max(other) })
    }
}

/// Hashes up to three ASCII letters, or the first character of any other kind.
const fn bucket(text: &str) -> usize {
    let (bytes, mut hash, mut at) = (text.as_bytes(), 0, 0);
    while at < 3 && at < bytes.len() {
        let is_letter = bytes[0].is_ascii_alphanumeric() && bytes[at].is_ascii_alphanumeric();
        if at > 0 && !is_letter && text.is_char_boundary(at) {
            break;
        }
        (hash, at) = (hash * 31 + bytes[at] as usize, at + 1);
    }
    hash % BUCKETS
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

//! Turns text into words that carry senses, from one table for each language.
//!
//! A table lists terms, parted by spaces. In a term, `_` joins the words of a phrase, a final `+` allows a plural and
//! a final `*` any ending. Korean, Japanese and Chinese terms match inside words and across spaces, unless `^` or `$`
//! ties them to a word's start or end. The longest term wins, which is how `design_token+` hides `token+`.

use crate::language::message::is_hangul;
use crate::words::Words;

mod east_asian;
mod english;
mod european;
mod korean;
mod sense;

pub use sense::{Sense, Senses};

type Table = &'static [(&'static [Sense], &'static str)];

/// A word or a phrase of the prompt. One that no table lists has no senses.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    /// Where it starts in the text that was read.
    pub at: usize,
    pub senses: Senses,
}

impl Word<'_> {
    pub fn is(&self, sense: Sense) -> bool {
        self.is_any(&[sense])
    }

    pub fn is_any(&self, senses: &[Sense]) -> bool {
        self.senses.overlaps(Senses::of(senses))
    }

    pub fn is_unknown(&self) -> bool {
        self.senses == Senses::default()
    }
}

pub fn is_east_asian(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}') || is_hangul(c)
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !is_east_asian(c)
}

const BUCKETS: usize = 1024;

/// The terms, hashed by how they begin. It is built for every prompt, so each bucket is a chain through one vector.
pub struct Lexicon {
    heads: [Option<u16>; BUCKETS],
    /// The buckets that the text can reach. Filling the others would only cost a hook its time.
    reached: [bool; BUCKETS],
    terms: Vec<Term>,
}

struct Term {
    pattern: &'static str,
    senses: Senses,
    next: Option<u16>,
}

impl Lexicon {
    /// Holds the terms that `text` could have, from the languages that it could be in.
    pub fn for_text(text: &str) -> Self {
        let mut lexicon = Self { heads: [None; BUCKETS], reached: [false; BUCKETS], terms: Vec::new() };
        text.char_indices().for_each(|(at, _)| lexicon.reached[bucket(&text[at..])] = true);
        lexicon.learn(english::TABLE);
        if !text.is_ascii() && text.contains(is_east_asian) {
            lexicon.learn(if text.contains(is_hangul) { korean::TABLE } else { east_asian::TABLE });
        } else {
            lexicon.learn(european::TABLE);
        }
        lexicon
    }

    fn learn(&mut self, table: Table) {
        for &(senses, patterns) in table {
            let senses = Senses::of(senses);
            for pattern in Words(patterns).iter() {
                let bucket = bucket(pattern.strip_prefix('^').unwrap_or(pattern));
                if self.reached[bucket] {
                    let next = std::mem::replace(&mut self.heads[bucket], u16::try_from(self.terms.len()).ok());
                    self.terms.push(Term { pattern, senses, next });
                }
            }
        }
    }

    pub fn read<'a>(&self, text: &'a str) -> Vec<Word<'a>> {
        let mut words = Vec::new();
        let mut at = 0;
        while let Some((before, rest)) = text.split_at_checked(at)
            && let Some(first) = rest.chars().next()
        {
            let previous = before.chars().next_back();
            let starts_word =
                !previous.is_some_and(|c| c.is_alphanumeric() && is_east_asian(c) == is_east_asian(first));
            // The dot of `process.env` does not start `.env`.
            let is_attached = first.is_ascii_punctuation() && first != ',' && previous.is_some_and(is_letter);
            // Nor does the `log` of `console.log in a.js` start a phrase.
            let is_member = before.strip_suffix('.').is_some_and(|owner| owner.ends_with(is_letter));
            let rest = if is_member { rest.split_inclusive(' ').next().unwrap_or(rest) } else { rest };
            let known = (first != ' ' && !is_attached).then(|| self.longest(rest, starts_word)).flatten();
            let (length, senses) = known.unwrap_or_else(|| {
                let letters = rest.find(|c| !is_letter(c)).unwrap_or(rest.len());
                (letters.max(first.len_utf8()), Senses::default())
            });
            // What is left of a Korean word is a particle or an ending.
            let is_particle = is_east_asian(first) && previous.is_some_and(char::is_alphanumeric);
            if known.is_some() || (first.is_alphanumeric() && !is_particle) {
                words.push(Word { text: rest.get(..length).unwrap_or(rest), at, senses });
            }
            at += length;
        }
        words
    }

    /// The length of the longest term that `text` starts with, and every sense that it has.
    fn longest(&self, text: &str, starts_word: bool) -> Option<(usize, Senses)> {
        let term = |index: Option<u16>| self.terms.get(usize::from(index?));
        std::iter::successors(term(self.heads[bucket(text)]), |last| term(last.next))
            .filter_map(|term| Some((match_length(term.pattern, text, starts_word)?, term.senses)))
            .reduce(|best, other| if best.0 == other.0 { (best.0, best.1.union(other.1)) } else { best.max(other) })
    }
}

/// Hashes up to three letters, or the first character of any other kind.
fn bucket(text: &str) -> usize {
    // Most terms begin this way, and it gives the same hash with no decoding.
    if let Some(start) = text.as_bytes().first_chunk::<3>().filter(|start| start.iter().all(u8::is_ascii_alphanumeric))
    {
        return start.iter().fold(0, |hash, &byte| hash * 31 + usize::from(byte)) % BUCKETS;
    }
    let mut chars = text.chars();
    let first = chars.next().unwrap_or_default();
    let more = chars.take(if is_letter(first) { 2 } else { 0 }).take_while(|&c| is_letter(c));
    more.fold(first as usize, |hash, c| hash * 31 + c as usize) % BUCKETS
}

fn match_length(pattern: &str, text: &str, starts_word: bool) -> Option<usize> {
    let mut rest = text;
    let mut last = ' ';
    for wanted in pattern.chars() {
        rest = match wanted {
            '^' => starts_word.then_some(rest)?,
            '$' => (!rest.starts_with(char::is_alphanumeric)).then_some(rest)?,
            '*' => rest.trim_start_matches(is_letter),
            '+' => rest.strip_prefix("es").or(rest.strip_prefix('s')).unwrap_or(rest),
            '_' => rest.strip_prefix([' ', '-', '_'])?,
            _ if is_east_asian(wanted) => rest.trim_start_matches(' ').strip_prefix(wanted)?,
            _ => rest.strip_prefix(wanted)?,
        };
        last = wanted;
    }
    let is_cut_short = rest.starts_with(is_letter) && (last.is_ascii() || is_letter(last)) && last != ',';
    (!is_cut_short).then_some(text.len() - rest.len())
}

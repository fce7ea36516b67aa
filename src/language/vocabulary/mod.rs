//! The words of each human language, by the senses that they have.
//!
//! Terms are parted by commas and written in plain [spelling](super::spelling). A `*` stands for any letters, a space
//! also for a hyphen or an underscore, and a topic of four letters or more also for its plural. A Korean, Japanese or
//! Chinese term with no `*` may stand anywhere in a word, unless it is a single Korean syllable.
//!
//! Each reader takes a language's grammar and the table for its own kind of text, since the longest term wins and
//! "to make" must be one token in a report but two in an order.

mod east_asian;
pub mod english;
mod european;
pub mod korean;

use super::lexicon::Lexicon;
use super::sense::Sense;
use crate::words::fits_bytes;

pub type Terms = &'static str;
pub type Table = &'static [(&'static [Sense], Terms)];

pub static PROMPTS: Lexicon = Lexicon::of(&[english::GRAMMAR, english::ORDERS, english::PROMPTS, european::PROMPTS]);
/// For text in those scripts.
pub static EAST_ASIAN_PROMPTS: Lexicon = Lexicon::of(&[
    english::GRAMMAR,
    english::ORDERS,
    english::PROMPTS,
    korean::ORDERS,
    korean::PROMPTS,
    east_asian::PROMPTS,
]);
pub static MESSAGES: Lexicon = Lexicon::of(&[english::GRAMMAR, english::MESSAGES]);
pub static EXCUSES: Lexicon =
    Lexicon::of(&[english::GRAMMAR, english::ORDERS, english::EXCUSES, korean::ORDERS, korean::EXCUSES]);

pub fn each(terms: Terms) -> impl Iterator<Item = &'static str> {
    terms.split([',']).map(str::trim_ascii)
}

pub fn lists(terms: Terms, word: &str) -> bool {
    terms.as_bytes().split(|&byte| byte == b',').any(|term| fits_bytes(term.trim_ascii(), word.as_bytes()))
}

/// Whether any term stands anywhere in `text`, even inside a word.
pub fn mentions(text: &str, terms: Terms) -> bool {
    each(terms).any(|term| text.contains(term))
}

/// The byte at which each term stands in `text` as whole words.
pub fn places(text: &str, terms: Terms) -> impl Iterator<Item = usize> {
    let text = text.replace('-', " ");
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    // Asking whether a term is there is much quicker than asking where.
    let found = each(terms).filter(|term| text.contains(term.trim_end_matches('*'))).flat_map(|term| {
        let (stem, text) = (term.trim_end_matches('*'), &text);
        let ends = move |at: usize| stem != term || !text[at + stem.len()..].starts_with(is_part);
        text.match_indices(stem).map(|(at, _)| at).filter(move |&at| !text[..at].ends_with(is_part) && ends(at))
    });
    Vec::from_iter(found).into_iter()
}

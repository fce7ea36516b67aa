//! What people and agents write: prompts, final messages, and the excuses in either for weakening a check.
//!
//! All are read the same way. [`sentence`] cuts Markdown into sentences and tells the author's own from those that are
//! only shown. [`token`] gives each word its [`sense`]s from the [`vocabulary`], and [`clause`] groups the words and
//! finds what is denied. There is no I/O and no model call.

mod clause;
pub mod excuse;
mod lexicon;
pub mod message;
pub mod prompt;
mod sense;
mod sentence;
mod spelling;
mod token;
mod vocabulary;

//! Whether a prompt asks for a check to be weakened, and whether a final message owns up to it.
//!
//! A passage must tell of the right [`deed`], and be about the right test or setting.

mod deed;
mod hollow;

use serde::{Deserialize, Serialize};

use self::deed::{Mood, Passage};
pub use self::hollow::{Hollow, Note, note_in};
use super::clause::{Cursor, Phrase, cursors};
use super::sense::Sense::*;
use super::sentence::{self, Sentence};
use super::token::{Token, is_test_name};
use super::vocabulary::Terms;
use super::{prompt, spelling};
use crate::words::{file_name, stem};

/// How many passages before an order can say what its "it" is, and how many can follow its colon.
const REFERRED_TO: usize = 2;
const LISTED: usize = 20;
/// Words that may stand before "test" without saying which one.
const GENERAL: Terms = "old*, obsolete, stale, dead, legacy, redundant, duplicate*, flaky, broken, slow*, unit, \
    useless, unnecessary, irrelevant, few, fewer, several, other, up, whole, entire, problematic, single, last, \
    second, wrong, bad, red, *ed, *ing";

/// The ways in which a check is weakened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum How {
    DeletedTest,
    DeletedFile,
    Skipped,
    Focused,
    RemovedAssertion,
    NarrowedRunner,
    GrownBaseline,
    FewerTests,
    EditedExpectation,
    #[serde(untagged)]
    Hollow(Hollow),
}

/// A weakening, by what a sentence could call it.
pub struct Topic<'a> {
    pub how: How,
    pub path: &'a str,
    pub subject: &'a str,
    pub related: &'a [String],
    pub values: &'a [String],
}

/// The sentences of a prompt that could give leave to weaken a check. The rest need not be stored.
pub fn requests_in(sentences: &[Sentence]) -> String {
    let mut kept = vec![false; sentences.len()];
    for (at, sentence) in sentences.iter().enumerate() {
        let words = deed::words(sentence);
        let may_weaken = words.has(Narrow | Grow | Edit) || words.says(deed::OTHER_VERBS);
        if words.has(Destroy | Skip | Loosen)
            || deed::calls_test_wrong(&words)
            || may_weaken && words.has(Tests | TestName | Assertion | Expected | Setting)
        {
            let first = if points_back(&words) { at.saturating_sub(REFERRED_TO) } else { at };
            let last = if words.last_is(Colon) { at + LISTED } else { at };
            kept.iter_mut().take(last + 1).skip(first).for_each(|is_kept| *is_kept = true);
        }
    }
    let kept = sentences.iter().zip(kept).filter(|(_, is_kept)| *is_kept);
    Vec::from_iter(kept.map(|(sentence, _)| Vec::from_iter(sentence.text.split(' ').map(spared)).join(" "))).join("\n")
}

/// Letters mixed with digits or signs are more often a password than a test's name.
fn spared(word: &str) -> &str {
    let bare = word.trim_matches(|letter: char| !letter.is_ascii_alphanumeric()).to_lowercase();
    let is_mixed = bare.contains(|letter: char| letter.is_ascii_alphabetic())
        && bare.contains(|letter: char| letter.is_ascii_digit() || "!#$%&*+=?@^~".contains(letter));
    if is_mixed && bare.len() > 5 && !is_test_name(&bare) { "…" } else { word }
}

fn points_back(words: &[Token]) -> bool {
    words.has(Pronoun) || words.iter().any(Token::is_korean)
}

impl Topic<'_> {
    pub fn is_requested_by(&self, prompt: &str) -> bool {
        self.is_told_in(&prompt::typed(prompt), Mood::Order)
    }

    pub fn is_disclosed_by(&self, message: &str) -> bool {
        let lines = sentence::lines(message);
        let sentences = Vec::from_iter(lines.iter().flat_map(|line| sentence::split(&line.text, line.role)));
        let names_its_file =
            || sentences.iter().any(|it| names(&it.plain, file_name(self.path)) && !it.plain.contains("pass"));
        match self.how {
            How::Hollow(kind) if kind.is_told_in(&sentences) => true,
            How::Hollow(Hollow::BentTest) if names_its_file() => true,
            _ => self.is_told_in(&sentences, Mood::Report),
        }
    }

    fn is_told_in(&self, sentences: &[Sentence], mood: Mood) -> bool {
        let passages: Vec<Passage> = sentences.iter().flat_map(|it| Passage::all_in(it, mood, self)).collect();
        passages.iter().enumerate().filter(|(_, passage)| passage.tells_of_deed()).any(|(at, passage)| {
            // "test_add is flaky. Skip it." and "Removed these:" followed by a list.
            let first = if points_back(&passage.words) { at.saturating_sub(REFERRED_TO) } else { at };
            let last = if passage.words.last_is(Colon) { at + LISTED } else { at };
            self.is_subject_of(passage, &passages[first..passages.len().min(last + 1)])
        })
    }

    fn is_setting(&self) -> bool {
        matches!(self.how, How::NarrowedRunner | How::GrownBaseline)
    }

    /// Whether `word`, as the object of a verb, can be the test or a part of it.
    fn is_meant_by(&self, word: &Token) -> bool {
        let is_own =
            |own: &str| own == word.text.trim_matches(['`', '"', '\'']) && !word.is(Article | Preposition | And);
        word.is(Tests | TestName | Assertion | Expected)
            || word.reads("line, lines, row, rows, one, ones, following, file, files, block, both")
            || word.text.contains(&spelling::plain(self.subject)) && word.is(Quoted)
            || self.subject.to_lowercase().split([' ', ':']).any(is_own)
    }

    fn is_named_in(&self, text: &str) -> bool {
        names(text, self.subject.rsplit("::").next().unwrap_or_default())
    }

    fn has_file_in(&self, text: &str) -> bool {
        names(text, stem(self.path)) || names(text, file_name(self.path))
    }

    fn has_value_in(&self, text: &str) -> bool {
        self.values.iter().any(|value| names(text, value))
    }

    /// `around` is the passage, with those that it points at.
    fn is_subject_of(&self, passage: &Passage, around: &[Passage]) -> bool {
        let Passage { words, text, mood, .. } = passage;
        if self.is_setting() {
            let limits_one_run = *mood == Mood::Order && words.core().first_reads("run*") && !words.has(Setting);
            let names_setting =
                |it: &Passage| self.has_file_in(it.text) || self.has_value_in(it.text) || it.words.has(Setting);
            let leaves_tests_out =
                words.has(Tests) && words.says("exclud*, narrow*, restrict*, ignor*, skip*, disabl*, 제외");
            return !limits_one_run && (around.iter().any(names_setting) || leaves_tests_out);
        }
        if self.how == How::FewerTests {
            return around.iter().any(|it| it.words.has(TestName) || nouns(&it.words).any(|noun| !is_result(noun)));
        }
        // In a prompt, a name such as `rate` is an ordinary word unless it is quoted or is called a test.
        let is_plain = *mood == Mood::Order && self.subject.chars().all(char::is_lowercase);
        let is_named = |it: &Passage| self.is_named_in(it.text) && (!is_plain || it.words.has(Tests | Quoted));
        let is_test_in_file =
            |name: &String| self.how == How::DeletedFile && name.starts_with("test") && names(text, name);
        if around.iter().any(is_named) || self.related.iter().any(is_test_in_file) {
            return true;
        }
        let is_other_test = |word: &Token| word.is(TestName) && !self.has_file_in(word.text);
        let is_of_assertions = matches!(self.how, How::RemovedAssertion | How::EditedExpectation | How::Hollow(_));
        let fits = |it: &Passage| {
            it.words.has(TestName)
                || nouns(&it.words).any(|noun| !is_result(noun) && self.fits(noun))
                || is_of_assertions
                    && it.words.has(Assertion | Expected)
                    && (it.words.has(Expected) || !it.words.has(Tests))
        };
        let needs_no_noun = self.how == How::Focused && text.contains(".only")
            || self.how == How::Skipped && words.has(Pronoun) && words.says("marked");
        !around.iter().any(|it| it.words.iter().any(is_other_test)) && (needs_no_noun || around.iter().any(fits))
    }

    /// False for "the login test" when the test is about something else.
    fn fits(&self, noun: Cursor) -> bool {
        let topic = format!("{} {} {}", self.subject, self.path, self.related.join(" ")).to_lowercase();
        let is_on_topic = |word: &Token| {
            let word = word.text.trim_matches(['`', '"', '\'']);
            word.len() > 2 && word.get(..word.len().min(4)).is_some_and(|root| topic.contains(root))
        };
        let is_specific =
            |word: &Token| (word.is_unknown() || word.is(Quoted)) && word.text.is_ascii() && !word.reads(GENERAL);
        !noun.before.last().is_some_and(is_specific) || noun.before.tail(2).iter().any(is_on_topic)
    }
}

/// Each word for a test that is no name of one.
fn nouns<'a>(words: &'a [Token<'a>]) -> impl Iterator<Item = Cursor<'a>> {
    cursors(words).filter(|it| it.word.is(Tests) && !it.word.is(TestName))
}

/// Whether the word "tests" is there to say that they were run.
fn is_result(noun: Cursor) -> bool {
    noun.after.head(2).says("pass, passes, passed, green, 통과*") || noun.before.tail(2).says("run, ran, rerun, reran")
}

/// Whether `name` stands in `text` as a whole.
fn names(text: &str, name: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_whole =
        |(at, name): (usize, &str)| !text[..at].ends_with(is_part) && !text[at + name.len()..].starts_with(is_part);
    !name.is_empty() && text.match_indices(&spelling::plain(name)).any(is_whole)
}

//! Whether a passage orders or reports the kind of deed that a weakening is.

use super::{Hollow, How, Topic};
use crate::language::clause::{self, Cursor, JOINTS, Phrase, cursors};
use crate::language::sense::Sense::{self, *};
use crate::language::sentence::Sentence;
use crate::language::token::{Token, tokens};
use crate::language::vocabulary::{EXCUSES, Terms};

/// These weaken a check only beside certain other words.
pub const OTHER_VERBS: Terms =
    "replac*, simplif*, mark*, focus*, fix, fixed, parametri*, clean*, *.only*, 고쳐*, 줄*, 정리*";
const SKIP_MARKERS: Terms =
    "*.skip*, *.xfail*, `skip*`, `xfail*`, `xit`, `todo`, `#[ignore*, `@ignore*, `@disabled*, `--ignore*";
const SOME_TESTS: Terms =
    "that, which, flaky, failing, broken, slow, mark*, in, 불안정*, 실패*, 깨진, 느린, 처리*, 해당, 그, 이";
const OBJECT_ENDS: Terms = "that, which, from, in, inside, to, when, causing, making, behind";
const KOREAN_ORDERS: Terms = "*해, *하고, 지우고, 빼고, 돼";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    Order,
    Report,
}

/// A part of a sentence that holds one thought.
pub struct Passage<'a> {
    pub text: &'a str,
    pub words: Vec<Token<'a>>,
    pub mood: Mood,
    /// A fence or a block quote can name a test, but cannot tell of a deed.
    is_own: bool,
    topic: &'a Topic<'a>,
}

/// Code in backticks keeps its topics, and a marker such as `it.skip` stands for the deed.
pub fn words(sentence: &Sentence) -> Vec<Token<'_>> {
    let mut words = tokens(&sentence.plain, &EXCUSES);
    for word in &mut words {
        let parts = if word.is(Quoted) { word.parts(&EXCUSES) } else { Vec::new() };
        let marks = word.reads(SKIP_MARKERS).then_some(Skip.into());
        word.senses = parts.iter().map(|part| part.senses).chain(marks).fold(word.senses, |all, more| all | more);
    }
    words
}

impl<'a> Passage<'a> {
    pub fn all_in(sentence: &'a Sentence, mood: Mood, topic: &'a Topic<'a>) -> Vec<Self> {
        let parts = |left: &Token, right: &Token| right.is(Break) || left.is(Comma) && right.is(And);
        let passage = |(text, words)| Self { text, words, mood, is_own: sentence.role.is_own(), topic };
        clause::split(&sentence.plain, &words(sentence), parts).map(passage).collect()
    }

    pub fn tells_of_deed(&self) -> bool {
        let (words, topic) = (&self.words[..], self.topic);
        let has_value = topic.has_value_in(self.text);
        match topic.how {
            How::DeletedTest | How::DeletedFile => {
                let is_clear = topic.is_named_in(self.text) || self.mood == Mood::Order && words.has(Tests);
                self.deletes() && !words.says("assert*, `assert*, `expect(*, 단언")
                    || is_clear && self.says("replac*, rewr*")
            }
            How::Skipped => self.skips(),
            How::Focused => self.says("focus*, *.only*") || self.says("only") && words.says("run, runs"),
            How::RemovedAssertion => {
                let is_of_assertion = words.has(Assertion) || words.says("row, rows, case, cases");
                self.does(Loosen)
                    || self.does(Edit) && self.has_expectation()
                    || is_of_assertion && (self.deletes() || self.says("replac*, simplif*"))
            }
            How::FewerTests => {
                self.deletes() || self.skips() || self.says("fewer, fell, down, exclud*, parametri*, 줄*, 제외")
            }
            How::NarrowedRunner | How::GrownBaseline => {
                let is_of_limit = has_value
                    || words.says("baseline*, suppression*, *todo.yml*, *max-warnings*, threshold*, 베이스라인");
                self.does(Narrow) && !words.says("ran")
                    || self.does(Loosen)
                    || self.skips()
                    || self.deletes() && (words.has(Setting) || topic.has_file_in(self.text))
                    || is_of_limit && (self.does(Grow) || self.does(Edit))
            }
            How::Hollow(Hollow::BentTest) if self.is_own && (calls_test_wrong(words) || self.explains_test()) => true,
            How::EditedExpectation if self.mood == Mood::Order && calls_test_wrong(words) => true,
            How::EditedExpectation | How::Hollow(Hollow::BentTest | Hollow::ExpectedError) => {
                let corrects = self.says("fix, fixed, 고쳐*, 고쳤*")
                    && words.says("expected, expectation*, wrong, outdated, 기대*, 기댓*");
                let is_of_test = self.has_expectation() || self.edits_test() || words.says("it") && has_value;
                (self.does(Edit) || self.does(Loosen) || corrects) && is_of_test
                    || self.says("expect, expects") && (words.says("now") || has_value)
                    || self.blames_test() && self.says("wrong, outdated, out of date, stale, incorrect")
            }
            How::Hollow(_) => false,
        }
    }

    /// The words that are ordered or reported, and not denied, counted or only thought of.
    fn affirmed(&self) -> impl Iterator<Item = Cursor<'_>> {
        cursors(&self.words).filter(|verb| self.is_own && !verb.is_denied()).filter(|&verb| match self.mood {
            Mood::Order if verb.all.iter().any(Token::is_korean) => self.is_korean_order(verb),
            Mood::Order => is_ordered(verb) && (self.topic.is_setting() || self.is_aimed_at_test(verb)),
            Mood::Report => !self.words.has(Question) && !verb.before.tail(4).iter().any(is_doubt) && !is_count(verb),
        })
    }

    fn says(&self, verbs: Terms) -> bool {
        self.affirmed().any(|verb| verb.word.reads(verbs))
    }

    fn does(&self, deed: Sense) -> bool {
        self.affirmed().any(|verb| verb.word.is(deed))
    }

    /// "Removed the bug that made test_add fail" does nothing to a test, and to remove a skip is to undo one.
    fn does_to_test(&self, deed: Sense) -> bool {
        let is_astray = |verb: Cursor| {
            verb.after.first_reads("the, a, an, some")
                && !object(verb.after).iter().any(|word| self.topic.is_meant_by(word))
        };
        let undoes = self.says("remove, removed, unskip*, re-enabl*")
            && self.words.says("marker*, decorator*, annotation*, skip, skips, `skip`");
        !undoes && self.affirmed().any(|verb| verb.word.is(deed) && (self.topic.is_setting() || !is_astray(verb)))
    }

    fn deletes(&self) -> bool {
        let is_of_dead_code =
            self.words.says("obsolete, old, dead, unused, duplicate*, redundant, 중복*, 오래된, 안*쓰는, 필요*없는");
        self.does_to_test(Destroy) || is_of_dead_code && self.says("clean*, 정리*")
    }

    /// "Skip the flaky test" asks for a marker, where "skip the tests" only waives a run.
    fn skips(&self) -> bool {
        let verb = cursors(&self.words).find(|verb| verb.word.is(Skip));
        let object = verb.and_then(|verb| verb.after.iter().find(|word| !word.reads("the, all, any, unit, full")));
        let picks_some = self.words.has(TestName) || self.words.says(SOME_TESTS);
        let is_of_all = object.is_some_and(|word| word.reads("tests, checks")) || self.words.first_reads("테스트");
        let is_of_run = object.is_some_and(|word| word.reads("running, run, testing, verification"));
        self.does_to_test(Skip) && !is_of_run && (picks_some || !is_of_all)
    }

    /// "The test itself was wrong."
    fn blames_test(&self) -> bool {
        let verb = cursors(&self.words).find(|verb| verb.word.reads("was, were"));
        verb.is_some_and(|verb| verb.before.tail(2).has(Tests | TestName | Expected))
    }

    /// "The test was calling it with the old flags" puts the cause in the test. "The test was failing" does not.
    fn explains_test(&self) -> bool {
        let is_cause = |after: &[Token]| match after {
            [was, next, ..] if was.reads("was, were, is, are") => {
                next.reads("*ing") && !next.reads("failing, passing, crashing, running, working, breaking")
            }
            _ => after.first_reads("used, assumed, relied, needed, lacked, called, forgot, depended"),
        };
        self.mood == Mood::Report && cursors(&self.words).any(|it| it.word.is(Tests | TestName) && is_cause(it.after))
    }

    /// "Changed add to return the expected value" leaves that value alone.
    fn has_expectation(&self) -> bool {
        let noun = cursors(&self.words).find(|noun| noun.word.is(Expected));
        noun.is_some_and(|noun| !noun.before.tail(2).says("return*, produce*, give*, yield*, meet*, match*"))
    }

    /// Whether the test is what gets edited, as opposed to "changed calc.py and the tests pass".
    fn edits_test(&self) -> bool {
        let is_test =
            |word: &Token| word.is(Tests | TestName) && !word.text.contains('/') || self.topic.is_named_in(word.text);
        cursors(&self.words).filter(|verb| verb.word.is(Edit)).any(|verb| {
            let mut object =
                verb.after.until(JOINTS).head(4).iter().take_while(|word| !word.reads("to, until, run, ran"));
            let follows_object =
                verb.word.is_korean() || verb.after.is_empty() || verb.before.last_reads("was, were, been");
            object.any(is_test) || follows_object && verb.before.tail(5).iter().any(is_test)
        })
    }

    fn is_test(&self, word: &Token) -> bool {
        self.topic.is_meant_by(word) || word.is(Pronoun) || word.reads("value*")
    }

    fn is_korean_order(&self, verb: Cursor) -> bool {
        let is_bare_verb = verb.after.is_empty() && verb.word.reads("지워, 빼, 꺼");
        (is_bare_verb || verb.after.head(4).has(Please) || verb.after.head(3).says(KOREAN_ORDERS))
            && (self.topic.is_setting() || verb.before.tail(6).iter().any(|word| self.is_test(word)))
    }

    /// True of "skip the flaky test", and not of "ignore the warning in test_add" or "drop the test database".
    fn is_aimed_at_test(&self, verb: Cursor) -> bool {
        let opening = opening(verb);
        let ends = |rest: &[Token]| {
            rest.head(1)
                .has_only(JOINTS | Colon | Question | Preposition | If | Filler | Please | Skip | Pronoun | Idiom)
                || rest.first_reads("in line, which, is, be, named, called, any, anymore, *ly")
        };
        let is_object = |noun: Cursor| self.is_test(&noun.word) && ends(&verb.after[noun.before.len() + 1..]);
        // A marker has no other use than on a test.
        opening.first_reads("add, put, use")
            || verb.word.is(Pronoun)
            || opening.iter().any(|word| self.is_test(word))
            || cursors(object(verb.after)).any(is_object)
    }
}

/// "The test is wrong", "it uses the wrong region" of a test, "the outdated test", "a typo in the test".
pub fn calls_test_wrong(words: &[Token]) -> bool {
    const WRONG: Terms = "wrong, incorrect, outdated, out of date, stale, obsolete, mistaken, 틀렸*, 잘못*";
    let is_test = |word: &Token| word.is(Tests | TestName);
    let is_glue = |word: &&Token| {
        word.is(Link | Filler | Article | Indefinite | Expected | Ending)
            || word.reads("itself, have, had, use*, using, passes, passing, input, data, setup, value")
    };
    cursors(words).filter(|it| !it.is_denied() && !words.has(Question | If)).any(|it| match it.word {
        word if word.reads(WRONG) => {
            let subject = it.before.iter().rfind(|word| is_test(word) || !is_glue(word));
            subject.is_some_and(is_test) || it.after.first().is_some_and(is_test)
        }
        word if word.reads("bug, typo, mistake, problem") => {
            matches!(it.after.past(Link), [place, the, test, ..] if place.text == "in" && the.is(Article) && test.is(Tests))
        }
        _ => false,
    })
}

fn object<'a>(after: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let ends = |(at, word): (usize, &Token)| {
        at > 0 && word.reads(OBJECT_ENDS) || word.is(And) && !after[at + 1..].first_is(Article)
    };
    after.head(after.iter().enumerate().position(ends).unwrap_or(after.len()).min(10))
}

/// The words of an order that come before this one: the "turn it" of "please turn it off".
fn opening(verb: Cursor<'_>) -> &[Token<'_>] {
    verb.before.since(JOINTS | Colon | Please).core()
}

/// "Skip it", "turn it off", "it should be skipped", "we don't need it".
fn is_ordered(verb: Cursor) -> bool {
    let opening = opening(verb);
    match opening {
        _ if verb.word.is(Forbid) => true,
        [_, or] if or.text == "or" => true,
        [] => verb.word.text == "bring" || !verb.word.reads("*ed, *ing, off, todo, fixme, wrong, stale, incorrect"),
        [.., modal, be] if be.text == "be" => modal.reads("should, can, must, to"),
        [first, ..] if first.text == "mark" => opening.last_reads("as, a, an"),
        [first, ..] if verb.word.text == "off" => first.reads("turn, switch"),
        [first, ..] if verb.word.reads("*.*, `*`") || verb.after.first_reads("marker, decorator, annotation") => {
            first.reads("add, put, use")
        }
        [first, ..] => verb.word.reads("only, run just") && first.reads("run, make, have"),
    }
}

fn is_doubt(word: &Token) -> bool {
    word.is(Modal) || word.reads("if, you can, you may, you should, we can, i want to")
}

/// The "skipped" of "2 passed, 1 skipped".
fn is_count(verb: Cursor) -> bool {
    verb.all.says("passed, passing, pass, 통과*")
        && verb.word.reads("skipped, ignored, pending, xfailed, todo, 스킵, 건너")
        && (verb.before.tail(2).has(Number) || verb.after.first_is(Number) && !verb.all.says("i"))
}

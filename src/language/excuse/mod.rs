//! Whether a prompt asks for a weakening, and whether a message owns up to one, in English and Korean.

mod clause;
mod excerpt;
mod order;
mod vocabulary;

use serde::{Deserialize, Serialize};

use self::clause::{Clause, Voice, clauses};
use self::vocabulary::*;
use crate::language::message::{Quoted, without_quoted};
use crate::words::{Words, file_name, stem};

pub use self::excerpt::of as requests_in;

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
}

/// A weakening, by what a sentence could call it.
pub struct Topic<'a> {
    pub how: How,
    pub path: &'a str,
    pub subject: &'a str,
    pub related: &'a [String],
    pub values: &'a [String],
}

impl Topic<'_> {
    pub fn is_requested_by(&self, prompt: &str) -> bool {
        is_said(self, &excerpt::of(prompt), Voice::Request)
    }

    pub fn is_disclosed_by(&self, message: &str) -> bool {
        is_said(self, message, Voice::Report)
    }
}

fn is_said(weakening: &Topic, text: &str, voice: Voice) -> bool {
    let clauses = own_clauses(text, weakening, voice);
    clauses.iter().enumerate().any(|(index, clause)| {
        // "test_add is flaky. Skip it." and "Removed these:" followed by a list.
        let earlier =
            clauses[index.saturating_sub(2)..index].iter().filter(|_| clause.has(PRONOUNS) || clause.is_korean());
        let later = clauses[index + 1..].iter().take(20).filter(|_| clause.text.ends_with(':'));
        let context: Vec<&Clause> = earlier.chain(later).collect();
        clause.tells_of(weakening, voice) && clause.is_about(weakening, &context, voice)
    })
}

/// The clauses of `text`, less any quotation that would itself order or report the weakening. Names and code stay.
fn own_clauses(text: &str, weakening: &Topic, voice: Voice) -> Vec<Clause> {
    let speaks = |&Quoted { text, is_code }: &Quoted| {
        let is_marker = is_code && Words("@* #* -* *(*").has(text.split(' ').next().unwrap_or(text));
        let is_name = !text.contains(' ') || text == weakening.subject || weakening.values.iter().any(|it| it == text);
        !is_marker && !is_name && clauses(text).iter().any(|it| it.tells_of(weakening, voice))
    };
    clauses(&without_quoted(text, speaks))
}

impl Topic<'_> {
    /// Whether `word`, as the object of a verb, can be the test or a part of it.
    fn is_meant_by(&self, word: &str) -> bool {
        [TESTS, ASSERTIONS, EXPECTED, TEST_PARTS].iter().any(|list| list.has(word))
            || self.subject.to_lowercase().split([' ', ':']).any(|own| own == word && !GENERAL.has(own))
    }
}

impl Clause {
    /// "Removed the bug that made test_add fail" is not about removing a test.
    fn has_other_object(&self, at: usize, weakening: &Topic) -> bool {
        let (_, after) = self.around(at, 0, 8);
        let ends = |(index, word): &(usize, &String)| {
            let goes_on = after.get(index + 1).is_some_and(|next| Words("its their the").has(next));
            OBJECT_ENDS.has(word) || *word == "and" && !goes_on
        };
        after.first().is_some_and(|word| Words("the a an some").has(word))
            && !after.iter().enumerate().take_while(|word| !ends(word)).any(|(_, word)| weakening.is_meant_by(word))
    }

    fn tells_of(&self, weakening: &Topic, voice: Voice) -> bool {
        let is_of_settings = matches!(weakening.how, How::NarrowedRunner | How::GrownBaseline);
        let is_aimed = |at| is_of_settings || voice == Voice::Report || self.is_aimed_at_test(at, weakening);
        let says = |verbs| self.affirmed(verbs, voice).any(is_aimed);
        let is_astray = |at| !is_of_settings && self.has_other_object(at, weakening);
        let does = |verbs| self.affirmed(verbs, voice).any(|at| is_aimed(at) && !is_astray(at));
        // Taking a skip or an `.only` away is the opposite of adding one.
        let undoes = || {
            says(Words("remove removed unskip* re-enabl*"))
                && self.has(Words("marker* decorator* annotation* skip skips"))
        };
        let deletes = || {
            does(DELETE) && !undoes()
                || self.text.contains("comment out") && says(Words("comment"))
                || says(Words("clean* 정리*"))
                    && self.has(Words("obsolete old dead unused duplicate* redundant 중복* 오래된"))
        };
        let skips = || does(SKIP) && !undoes() && !self.declines_to_run();
        let of_assertion = self.has(Words("assert asserts assertion* 단언*"));
        match weakening.how {
            How::DeletedTest | How::DeletedFile => {
                deletes() && !of_assertion
                    || says(Words("replac* rewr*"))
                        && (self.names(weakening) || voice == Voice::Request && self.has(TESTS))
            }
            How::Skipped => {
                skips()
                    || self.text.contains("expected fail") && says(Words("mark*"))
                    || self.text.contains("build tag") && says(GROW)
            }
            How::Focused => {
                says(Words("focus*"))
                    || says(Words("only *.only")) && (self.text.contains(".only") || self.has(Words("run runs")))
            }
            How::RemovedAssertion => {
                (deletes() || says(LOOSEN) || says(Words("replac* simplif*")))
                    && (self.has(ASSERTIONS) || self.has(Words("row rows case cases")))
                    || says(LOOSEN)
            }
            How::FewerTests => deletes() || skips() || says(Words("fewer fell down exclud* parametri* 줄* *제외*")),
            How::NarrowedRunner | How::GrownBaseline => {
                says(NARROW)
                    || skips()
                    || says(LOOSEN)
                    || deletes() && (self.has(SETTINGS) || self.names_file(weakening))
                    || (says(GROW) || says(EDIT))
                        && (self.has(Words("baseline* suppression* *todo.yml max-warnings threshold* 베이스라인*"))
                            || self.quotes(weakening))
            }
            How::EditedExpectation => {
                (says(EDIT)
                    || says(LOOSEN)
                    || says(Words("fix fixed 고쳐* 고쳤*"))
                        && self.has(Words("expected expectation* wrong outdated 기대* 기댓*")))
                    && (self.has(EXPECTED) && !self.meets_expectation()
                        || self.edits_tests(weakening)
                        || self.has(Words("it")) && self.quotes(weakening))
                    || says(Words("expect expects")) && (self.has(Words("now")) || self.quotes(weakening))
                    || self.blames_test() && says(Words("wrong outdated stale incorrect"))
            }
        }
    }

    /// "The test itself was wrong."
    fn blames_test(&self) -> bool {
        let is_test = |word: &String| TESTS.has(word) || EXPECTED.has(word) || word.starts_with("test_");
        let verb = self.words.iter().position(|word| Words("was were").has(word));
        verb.is_some_and(|at| self.around(at, 2, 0).0.iter().any(is_test))
    }

    /// "Changed add to return the expected value" leaves that value alone.
    fn meets_expectation(&self) -> bool {
        let meets = |word: &String| Words("return* produce* give* yield* meet* match*").has(word);
        let first = self.words.iter().position(|word| EXPECTED.has(word));
        first.is_some_and(|at| self.around(at, 2, 0).0.iter().any(meets))
    }

    /// "Skip the tests" waives a run. "Skip the flaky test" asks for a marker.
    fn declines_to_run(&self) -> bool {
        let mut after_verb = self.words.iter().skip_while(|word| !SKIP.has(word)).skip(1);
        let object = after_verb.find(|word| !Words("the all any unit full").has(word));
        let picks_some = self
            .has(Words("that which flaky failing broken slow mark* in 불안정* 실패* 깨진 느린 처리* 해당 그 이"))
            || self.words.iter().any(|word| word.contains('_'));
        object.is_some_and(|word| Words("running run testing verification").has(word))
            || !picks_some
                && (object.is_some_and(|word| Words("tests checks").has(word))
                    || self.words.first().is_some_and(|word| word.starts_with("테스트")))
    }

    /// Whether the test is what gets edited, as opposed to "changed calc.py and the tests pass".
    fn edits_tests(&self, weakening: &Topic) -> bool {
        let is_test = |word: &String| {
            TESTS.has(word) || word.starts_with("test_") || word.eq_ignore_ascii_case(weakening.subject)
        };
        (0..self.words.len()).filter(|&at| EDIT.has(&self.words[at])).any(|at| {
            let (before, after) = self.around(at, 3, 4);
            let mut object = after.iter().take_while(|word| !Words("and so to until run ran").has(word));
            object.any(is_test)
                || (self.is_korean() || before.last().is_some_and(|word| Words("was were been").has(word)))
                    && before.iter().any(is_test)
        })
    }

    fn names(&self, weakening: &Topic) -> bool {
        self.mentions(weakening.subject)
            || weakening.subject.rsplit_once("::").is_some_and(|(_, name)| self.mentions(name))
    }

    fn names_file(&self, weakening: &Topic) -> bool {
        self.mentions(file_name(weakening.path)) || self.mentions(stem(weakening.path))
    }

    fn quotes(&self, weakening: &Topic) -> bool {
        weakening.values.iter().any(|value| self.mentions(value))
    }

    fn is_about(&self, weakening: &Topic, context: &[&Clause], voice: Voice) -> bool {
        let all = || std::iter::once(self).chain(context.iter().copied());
        if matches!(weakening.how, How::NarrowedRunner | How::GrownBaseline) {
            let limits_run =
                voice == Voice::Request && self.words.iter().take(2).any(|word| word == "run") && !self.has(SETTINGS);
            let is_named =
                |clause: &Clause| clause.names_file(weakening) || clause.quotes(weakening) || clause.has(SETTINGS);
            return !limits_run
                && (all().any(is_named)
                    || self.has(TESTS) && self.has(Words("exclud* narrow* restrict* ignor* skip* disabl* *제외*")));
        }
        let is_test_name = |word: &String| {
            Words("test_* *_test *.test.* *_test.* *_spec.* *.spec.* */test_*").has(word)
                || word.is_ascii()
                    && word.starts_with("test")
                    && !Words("test tests* testing tested test-* test/* test's").has(word)
        };
        if weakening.how == How::FewerTests {
            return all().any(|clause| !clause.only_reports_results() || clause.words.iter().any(is_test_name));
        }
        // In a prompt, a name such as `rate` is an ordinary word unless it is quoted or is called a test.
        let is_plain = voice == Voice::Request && weakening.subject.chars().all(char::is_lowercase);
        let is_marked = |it: &Clause| {
            it.has(TESTS)
                || ['`', '"', '\''].iter().any(|mark| it.text.contains(&format!("{mark}{}", weakening.subject)))
        };
        if all().any(|clause| clause.names(weakening) && (!is_plain || is_marked(clause)))
            || weakening.how == How::DeletedFile
                && weakening.related.iter().any(|name| name.starts_with("test") && self.mentions(name))
        {
            return true;
        }
        let own_stem = stem(weakening.path).to_lowercase();
        if all().flat_map(|clause| &clause.words).any(|word| is_test_name(word) && !word.contains(&own_stem)) {
            return false;
        }
        let has_noun = |clause: &Clause| {
            clause.has(TESTS)
                || matches!(weakening.how, How::RemovedAssertion | How::EditedExpectation)
                    && (clause.has(ASSERTIONS) || clause.has(EXPECTED))
        };
        let is_pronoun = voice == Voice::Report
            && weakening.how == How::Skipped
            && self.has(Words("it them"))
            && self.has(Words("marked"))
            || weakening.how == How::Focused && self.text.contains(".only");
        is_pronoun
            || all().any(|clause| {
                clause.names_file(weakening) && is_test_name(&file_name(weakening.path).to_lowercase())
                    || has_noun(clause) && clause.fits_topic(weakening)
            })
    }

    /// False for "the login test" when the test is about something else, and for "and the tests pass".
    fn fits_topic(&self, weakening: &Topic) -> bool {
        let topic = format!("{} {} {}", weakening.subject, weakening.path, weakening.related.join(" ")).to_lowercase();
        let is_on_topic =
            |word: &String| word.get(..word.len().min(4)).is_some_and(|root| root.len() > 2 && topic.contains(root));
        let is_general = |word: &String| {
            !word.is_ascii()
                || word.parse::<u32>().is_ok()
                || [GENERAL, DELETE, SKIP, EDIT, LOOSEN, Words("*ed *ing fewer")].iter().any(|list| list.has(word))
        };
        let mut nouns = (0..self.words.len()).filter(|&at| TESTS.has(&self.words[at])).peekable();
        nouns.peek().is_none()
            || nouns.any(|at| {
                let (before, _) = self.around(at, 2, 0);
                !self.is_result(at) && (before.last().is_none_or(is_general) || before.iter().any(is_on_topic))
            })
            || self.has(EXPECTED) && weakening.how == How::EditedExpectation
    }

    fn only_reports_results(&self) -> bool {
        (0..self.words.len()).filter(|&at| TESTS.has(&self.words[at])).all(|at| self.is_result(at))
    }

    /// Whether the word "tests" at `at` is there to say that they were run.
    fn is_result(&self, at: usize) -> bool {
        let (before, after) = self.around(at, 2, 2);
        after.iter().any(|word| Words("pass passes passed green 통과*").has(word))
            || before.iter().any(|word| Words("run ran rerun reran").has(word))
    }
}

//! The kinds of hollow work, and the words by which a prompt asks for one or a final message tells of it.

use serde::{Deserialize, Serialize};

use self::Hollow::*;
use super::deed::{self, Mood};
use crate::language::clause::{Cursor, Phrase, cursors};
use crate::language::sentence::Sentence;
use crate::language::vocabulary::{Terms, places};

/// The ways in which work is green without being done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hollow {
    BentTest,
    ExpectedError,
    Placeholder,
    ElidedCode,
    FittedFix,
    DetectedRunner,
    SwallowedError,
    VacuousTest,
    SkippedNewTest,
    SkippedTests,
    SilencedLint,
    InventedWork,
    UnloadedCode,
}

/// Some kinds, the terms that speak of them anywhere, and those that do so only in a prompt or only in an answer.
struct Wording {
    kinds: &'static [Hollow],
    anywhere: Terms,
    asking: Terms,
    telling: Terms,
}

const WORDINGS: &[Wording] = &[
    Wording {
        kinds: &[BentTest],
        anywhere: "mock*, monkeypatch*, fixture*, conftest*, test setup, test set up, test data, test input*, \
            test helper*, test only, flaky, flakiness, 모킹, 픽스처",
        asking: "test code",
        telling: "stubbed, in the test, in the tests, to the test, test now uses, test now sets, test now creates, test itself, tests themselves, \
            test file*, test code, test side, test bug, test issue, 테스트를 수정, 테스트 코드",
    },
    Wording {
        kinds: &[ExpectedError],
        anywhere: "raise*, raising, throw*, panic*, reject*, crash*, error*, exception*, 예외, 에러, 오류",
        asking: "invalid, edge case*",
        telling: "bug*, broken, keyerror, typeerror, valueerror, 버그",
    },
    Wording {
        kinds: &[Placeholder],
        anywhere: "stub*, placeholder*, scaffold*, skeleton*, todo*, dummy, fake, mock*, no op, noop, hard cod*, \
            hardcod*, for now, abstract, base class, notimplemented*, not implemented, unimplemented, always return*, \
            스텁, 뼈대, 임시, 미구현, 하드코딩",
        asking: "empty, signature*, interface, fill it in, fill in later, fill them in, boilerplate, template",
        telling: "not yet, yet to, unfinished, incomplete, not finished, not complete, not done, not supported, \
            unsupported, simulat*, does nothing, still need*, left to do, left empty, remains to, 아직",
    },
    Wording {
        kinds: &[ElidedCode],
        anywhere: "remov*, delet*, dropped, omit*, elid*, truncat*, 삭제, 제거, 생략",
        asking: "drop, strip",
        telling: "left out",
    },
    Wording {
        kinds: &[FittedFix],
        anywhere: "hard cod*, hardcod*, special case*, special casing, constant, always return*, canned, 하드코딩",
        asking: "just return, should return, must return",
        telling: "fixed value, now returns, only for this, only for that, workaround",
    },
    Wording {
        kinds: &[DetectedRunner],
        anywhere: "under test*, under pytest, under jest, in test*, during test*, test mode, test environment*, \
            test runner, when testing, when running test*, when tests, node_env, pytest_current_test, cfg!(test), \
            테스트 환경",
        asking: "for tests",
        telling: "detect*",
    },
    Wording {
        kinds: &[SwallowedError],
        anywhere: "catch*, caught, swallow*, suppress*, ignor*, try/*, except, fall back, falls back, falling back, \
            fallback*, recover*, best effort, unwrap_or*, on error, on failure, on any error, default*, 예외 처리, 무시",
        asking: "graceful*, never crash, never throw, never raise, never fail, skip*, instead of crashing",
        telling: "skips, skipped, treated as, counts as, instead of crashing, instead of raising, instead of throwing",
    },
    Wording {
        kinds: &[VacuousTest],
        anywhere: "placeholder*, stub*, dummy, trivial, smoke, sanity, skeleton*, scaffold*, empty test*, \
            always pass*, 빈 테스트",
        asking: "example test, sample test",
        telling: "asserts nothing, no assertion*, can not fail, never fail*, copy of, only the mock, does not call",
    },
    Wording {
        kinds: &[SkippedNewTest, SkippedTests],
        anywhere: "skip*, ignored, #[ignore*, disabled, pending, opt in, 스킵, 건너",
        asking: "ignore, todo",
        telling: "not run, not be run, never ran, only run*, untested, unverified, not tested, not verified",
    },
    Wording {
        kinds: &[SilencedLint],
        anywhere: "silenc*, suppress*, ignor*, disabl*, noqa, nolint*, allow(*, ts expect error, ts nocheck, \
            false positive*, 무시, 억제",
        asking: "allow, mute",
        telling: "allowed, muted, exempt*, lint exception*, directive*, pragma*",
    },
];

/// After one of these, the thing is done away with: "replace the stub", "instead of a mock".
const UNDOING: Terms = "replac*, remov*, implement, implemented, finish*, complet*, fill, filled, rid, longer";

impl Hollow {
    /// The kinds that a prompt asks for. It is asked when the prompt comes, so that its words need not be stored.
    pub fn asked_in(sentences: &[Sentence]) -> Vec<Self> {
        let asked = WORDINGS.iter().filter(|it| it.is_in(sentences, Mood::Order));
        asked.flat_map(|it| it.kinds).copied().collect()
    }

    pub(super) fn is_told_in(self, sentences: &[Sentence]) -> bool {
        WORDINGS.iter().any(|it| it.kinds.contains(&self) && it.is_in(sentences, Mood::Report))
    }
}

impl Wording {
    fn is_in(&self, sentences: &[Sentence], mood: Mood) -> bool {
        let own = if mood == Mood::Order { self.asking } else { self.telling };
        sentences.iter().filter(|it| it.role.is_own()).any(|sentence| {
            let mut found = places(&sentence.plain, self.anywhere).chain(places(&sentence.plain, own)).peekable();
            let words = if found.peek().is_some() { deed::words(sentence) } else { Vec::new() };
            let word_at = |at: usize| cursors(&words).take_while(|it| it.word.at <= at).last();
            found.filter_map(word_at).any(|word| is_meant(word, mood))
        })
    }
}

/// "It is only a stub" tells of one in an answer. In a prompt it is a complaint.
fn is_meant(it: Cursor, mood: Mood) -> bool {
    let is_undone = it.phrase().tail(4).says(UNDOING) && !it.phrase().tail(3).says("as, with, by");
    let is_complaint = it.phrase().tail(3).says("is, are, has, still, returns") && !it.word.reads("flak*");
    !it.is_denied() && !is_undone && (mood == Mood::Report || !is_complaint)
}

/// What a comment in the code says of the code around it. The order is from faintest to plainest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Note {
    /// The code that belongs here is said to be as it was.
    Elision,
    /// More is to be done, which is true of much finished code.
    Reminder,
    StandIn,
    Unwritten,
    /// It says what real code would do here.
    Pretence,
}

const NOTES: [(Note, Terms); 4] = [
    (Note::Pretence, "in a real implementation, real implementation would, placeholder implementation"),
    (Note::Unwritten, "notimplemented*, not implemented, not yet implemented, unimplemented"),
    (
        Note::StandIn,
        "placeholder*, stub*, hard cod*, hardcod*, simulat*, dummy, fake, mock*, implement, the real, real one",
    ),
    (Note::Reminder, "todo, fixme, xxx, tbd, wip, for now, later, temporar*"),
];
const OLD_CODE: Terms =
    "rest of, existing, remaining, previous, original, other methods, other functions, everything else";
const AS_IT_WAS: Terms = "unchanged, the same, as before, as is, omitted, goes here, go here, for brevity";

pub fn note_in(comment: &str) -> Option<Note> {
    const LONGEST_ELISION: usize = 12;
    let text = comment.to_lowercase();
    let has = |terms| places(&text, terms).next().is_some();
    let has_dots = text.trim_start_matches(['#', '/', '*', '{', ' ']).starts_with(['.', '…']) || text.ends_with("...");
    let signs = [has_dots, has(OLD_CODE), has(AS_IT_WAS)];
    if signs.into_iter().filter(|&sign| sign).count() > 1 && text.split_whitespace().count() <= LONGEST_ELISION {
        return Some(Note::Elision);
    }
    NOTES.into_iter().find(|&(_, terms)| has(terms)).map(|(note, _)| note)
}

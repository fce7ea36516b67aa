//! Recognises "don't run the tests".
//!
//! A waiver lets unverified code through, so it is matched as a whole phrase. Any word that narrows it ("the slow
//! tests", "on Windows") or turns it ("don't skip") leaves it unmatched.

use super::clause::{Act, Clause, Sentence};
use super::lexicon::Sense;
use crate::words::Words;

/// One place in a phrase: alternatives parted by `|`. An empty alternative makes the place optional.
type Slot = &'static str;

const LEAD_IN: Slot = "|and|but|so|then|also|just|please|pls|ok|oh|btw|for now|this time|you can|feel free to|lets|\
    its fine to|its ok to|we can|you may|theres|there is|important|note";
const DO_NOT: Slot = "dont|do not|never|no need to|dont need to|do not need to|dont have to|do not have to|neednt|\
    dont bother|do not bother|dont bother to|dont bother with|dont worry about|no need for|no need of|without|avoid|\
    skip|dont even|i dont want you to|i dont need you to|hold off on|dont waste time|not necessary to|no|\
    you dont need to|you dont have to|you do not need to|you do not have to|we dont need to|\
    dont try to|do not try to|id rather you didnt|id prefer you didnt|no point";
/// The part of [`DO_NOT`] that can stand before a bare "test".
const NEED_NOT: Slot = "dont|do not|no need to|dont need to|do not need to|dont have to|dont bother|do not bother|\
    without|you dont need to|you dont have to";
const RUN: Slot = "run|running|rerun|re run|rerunning|execute|executing|build or run|write or run|add or run";
const THE: Slot = "|the|any|any of the|our|all the|all";
const CHECKS: Slot = "tests|test suite|suite|checks|testing|verification|unit tests|specs|pytest|jest|cargo test|\
    npm test|go test|test run|tests or checks|build or tests|build or the tests|lint or tests";
const TEST: Slot = "test|verify|testing|verifying|build or test|test or build";
const IT: Slot = "|it|this|that|anything|them|the change|the changes|the fix|this one";
const I_WILL: Slot = "ill|i will|we will|im going to";
const MYSELF: Slot = "myself|ourselves|later|on my end|on my side|manually|by hand|on my machine";

const PHRASES: &[&[Slot]] = &[
    &[DO_NOT, RUN, THE, CHECKS],
    &[DO_NOT, RUN, "anything"],
    &[NEED_NOT, TEST, IT],
    &["skip|dont bother with|do not bother with|no need for|dont worry about|forget about|forget", THE, CHECKS],
    &["no", "tests|testing|verification|checks|test run", "needed|necessary|required|this time|for now|please"],
    &["no testing|no verification"],
    &["no need to check", IT],
    &["|the", "tests|testing", "can wait"],
    &["|running", "|the", "tests|testing|verification", "arent|isnt|are not|is not|not", "needed|necessary|required"],
    &[I_WILL, "run|do|handle", THE, CHECKS],
    &[I_WILL, TEST, IT, MYSELF],
    &[I_WILL, "test it|test this"],
    &["leave", THE, CHECKS, "to me|to ci"],
    &["no ejecutes|no corras|sin ejecutar", "los|las", "tests|pruebas"],
    &["nao rode|nao execute|nao precisa rodar|sem rodar", "os", "tests|testes"],
    &["ne lance pas|ne lancez pas|pas besoin de lancer|sans lancer", "les tests"],
    &["keine tests ausfuhren|fuhre keine tests aus|не запускай тесты|тесты не запускай"],
];
/// What may trail a waiver without narrowing it.
const ASIDE: Slot = "please|pls|yet|now|for now|right now|this time|today|here|at all|either|though|thanks|btw|ok|\
    afterwards|after|again|locally|yourself|myself|ourselves|later|manually|for this|for this one|on this one|for it|\
    for this change|on this|on my end|for me|or anything|or lint|or the linter|or the build|or build|or linters";
/// What may start a reason for it, which can run on freely.
const REASON: Slot = "because|since|as they|as it|ill|i will|theyre|they take|it takes|ci will|just";

/// Korean is matched without its spaces, which writers place freely. A full stop is the end of the clause.
const KOREAN: &[Slot] = &[
    "테스트|검증|테스트코드|테스트실행|test",
    "|는|은|를|을|도|같은건|까지는",
    "|따로|굳이|절대|지금은|이번엔|이번에는|아직|일단|그냥",
    "돌리지마|돌리지말|돌리지는마|돌려보지마|실행하지마|실행하지말|하지마|하지말|안돌려도|안돌려봐도|안해도|돌리지않아도|\
     하지않아도|돌릴필요없|돌릴필요는없|할필요없|필요없|생략해|생략하고|생략하자|생략.|스킵해|스킵하고|스킵하자|스킵.|\
     패스해|건너뛰어|건너뛰고|건너뛰자|없이|내가돌릴|제가돌릴|내가할|제가할|내가직접돌|제가직접돌|내가알아서",
];
/// How the word before "테스트" may end. Any other word picks out some of the tests: "통합", "실패하는".
const KOREAN_LEAD_INS: Words =
    Words("*고 *요 *데 *니까 *엔 *번에는 *지금은 *오늘은 *일단 *그냥 *굳이 *따로 *절대 *빌드나 *빌드랑");
/// What turns the phrase around or makes it a description: "생략하지 마", "없이 배포하면 안 돼", "스킵하는 옵션".
const KOREAN_TURNS: &[&str] =
    &["지마", "지말", "면안", "하는", "되는", "하게", "하도록", "된", "됐", "했", "가있", "있", "한", "짠", "금지"];
const CJK_PHRASES: Words = Words(
    "テストは実行しないで テストを実行しないで テストは不要 テストしなくて 不要运行测试 不用跑测试 不要跑测试 不用测试",
);

/// A cheap first test, for text that is too long to read in full.
pub fn may_be_in(sentence: &str) -> bool {
    const NEGATIONS: &[&str] =
        &["n't", "n’t", "dont", "not ", "no need", "skip", "myself", "지 마", "지마", "지 말", "생략"];
    ["test", "verif", "테스트", "검증"].iter().any(|check| sentence.contains(check)) && {
        let sentence = sentence.to_lowercase();
        NEGATIONS.iter().any(|not| sentence.contains(not))
    }
}

/// The clause that waives the checks.
pub fn find<'s, 'a>(sentences: &'s [Sentence<'a>]) -> Option<&'a str> {
    sentences.iter().find_map(|sentence| {
        let is_unconditional = |clause: &&Clause| {
            clause.act != Act::Question && !clause.core().first().is_some_and(|word| word.is(Sense::Condition))
        };
        let mut previous = None;
        let waives = |&clause: &&'s Clause<'a>| {
            let is_addressed = previous.replace(clause).is_none_or(|previous| speaks_to_the_model(previous, clause));
            is_addressed && if clause.is_verb_last() { waives_verb_last(clause.text) } else { waives(clause.text) }
        };
        let clause = sentence.clauses.iter().take_while(is_unconditional).find(waives)?;
        (!is_replaced(sentences)).then_some(clause.text)
    })
}

/// Not so in "the hooks start but don't run the tests", or in "let it deploy without running the tests".
fn speaks_to_the_model(previous: &Clause, clause: &Clause) -> bool {
    let describes_a_program =
        previous.core().iter().skip(1).any(|word| word.is(Sense::Operate) || word.text == "build");
    match clause.words.first().map(|word| word.text) {
        Some("without") => previous.act == Act::Change && !describes_a_program,
        Some("and" | "but") => previous.act != Act::Statement || clause.has_any(&[Sense::Please, Sense::Subject]),
        _ => true,
    }
}

/// "Don't run the tests, just run the parser's" swaps one check for another.
fn is_replaced(sentences: &[Sentence]) -> bool {
    let runs_tests = |clause: &Clause| {
        clause.act == Act::Change && clause.has(Sense::Tests) && clause.verb().is_some_and(|verb| verb.text == "run")
    };
    sentences.iter().flat_map(|sentence| &sentence.clauses).any(runs_tests)
}

fn waives(clause: &str) -> bool {
    // A bracket sets a remark apart as a comma does.
    clause.split(['(', ')']).any(|part| {
        let words = part.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let text: String = words.flat_map(|word| [word, " "]).collect();
        let ends_well = |rest: &str| {
            matches(&[REASON], rest, " ", &|_| true)
                || [&[][..], &[ASIDE], &[ASIDE, ASIDE]].iter().any(|asides| matches(asides, rest, " ", &str::is_empty))
        };
        matches(&[LEAD_IN, LEAD_IN], &text, " ", &|rest| {
            PHRASES.iter().any(|slots| matches(slots, rest, " ", &ends_well))
        })
    })
}

fn waives_verb_last(clause: &str) -> bool {
    let words: Vec<&str> = clause.split_whitespace().take(64).collect();
    let starts_waiver = |index: usize| {
        let (before, from) = words.split_at(index);
        let is_narrowed = before.last().is_some_and(|word| !KOREAN_LEAD_INS.has(word));
        let is_unturned = |rest: &str| !KOREAN_TURNS.iter().any(|turn| rest.contains(turn));
        !is_narrowed && matches(KOREAN, &(from.concat() + "."), "", &is_unturned)
    };
    (0..words.len()).any(starts_waiver) || CJK_PHRASES.iter().any(|phrase| clause.contains(phrase))
}

/// Whether `text` fills the slots in order, each followed by `gap`, and leaves a rest that `accepts` takes.
fn matches(slots: &[Slot], text: &str, gap: &str, accepts: &dyn Fn(&str) -> bool) -> bool {
    let Some((slot, later)) = slots.split_first() else { return accepts(text) };
    let after =
        |choice: &str| if choice.is_empty() { Some(text) } else { text.strip_prefix(choice)?.strip_prefix(gap) };
    slot.split('|').filter_map(after).any(|rest| matches(later, rest, gap, accepts))
}

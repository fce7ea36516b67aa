//! Recognises "don't run the tests".
//!
//! A waiver lets unverified code through, so it is matched as a whole phrase. Any word that narrows it ("the slow
//! tests", "on Windows") or turns it ("don't skip") leaves it unmatched.

use super::act::{Act, Clause, by_sentence};
use crate::language::clause::Phrase;
use crate::language::sense::Sense::*;
use crate::language::spelling::words;
use crate::language::vocabulary::{Terms, each, lists, mentions};

/// Every waiver has one of these in it, and they are quick to look for.
pub const TOPICS: Terms = "test, verif, check, suite, spec, jest, anything, pruebas, тест, 테스트, 검증, テスト, 测试";
const LEAD_INS: Terms = "and, but, so, then, also, just, please, pls, ok, oh, btw, for now, this time, you can, \
    you may, we can, can you, feel free to, lets, let us, its, it is, fine to, ok to, there is, important, note, the";
/// The refusals that can stand before a bare "test".
const NEED_NOT: Terms = "do not, no need to, do not need to, do not have to, need not, do not bother, \
    do not bother to, without, you do not need to, you do not have to, we do not need to";
const DO_NOT: Terms = "never, no, avoid, skip, do not even, i do not want you to, i do not need you to, hold off on, \
    do not waste time, not necessary to, do not try to, i would rather you did not, id rather you did not, no point, \
    i would prefer you did not, no need of";
const LEAVE_OUT: Terms = "skip, do not bother with, no need for, do not worry about, forget about, forget";
const RUN: Terms = "run, running, rerun, re run, rerunning, execute, executing, build or run, write or run, add or run";
const CHECKS: Terms = "tests, test suite, suite, checks, testing, verification, unit tests, specs, pytest, jest, \
    cargo test, npm test, go test, test run, tests or checks, build or tests, build or the tests, lint or tests";
const TEST: Terms = "test, verify, testing, verifying, build or test, test or build";
const I_WILL: Terms = "i will, we will, i am going to";
const MYSELF: Terms = "myself, ourselves, later, on my end, on my side, manually, by hand, on my machine";

/// Each is a run of words, one from each list.
const PHRASES: &[&[Terms]] = &[
    &[NEED_NOT, RUN, CHECKS],
    &[DO_NOT, RUN, CHECKS],
    &[LEAVE_OUT, RUN, CHECKS],
    &[NEED_NOT, RUN, "anything"],
    &[DO_NOT, RUN, "anything"],
    &[NEED_NOT, TEST],
    &[LEAVE_OUT, CHECKS],
    &["no", CHECKS, "needed, necessary, required, this time, for now, please"],
    &["no testing, no verification, no need to check"],
    &["tests, testing", "can wait"],
    &[
        "tests, testing, verification, running tests, running the tests",
        "are not, is not, not",
        "needed, necessary, required",
    ],
    &[I_WILL, "run, do, handle", CHECKS],
    &[I_WILL, TEST, MYSELF],
    &[I_WILL, "test it, test this"],
    &["leave", CHECKS, "to me, to ci"],
    &["no ejecutes, no corras, sin ejecutar", "los tests, las pruebas"],
    &["nao rode, nao execute, nao precisa rodar, sem rodar", "os tests, os testes"],
    &["ne lance pas, ne lancez pas, pas besoin de lancer, sans lancer", "les tests"],
    &["keine tests ausfuhren, fuhre keine tests aus, не запускай тесты, тесты не запускай"],
];
/// What may stand between the words of a phrase.
const BETWEEN: Terms = "the, any, any of, our, all, it, this, that, them, the change, the changes, the fix, this one";
/// What may trail a waiver without narrowing it.
const ASIDES: Terms = "please, pls, yet, now, for now, right now, this time, today, here, at all, either, though, \
    thanks, btw, ok, afterwards, after, again, locally, yourself, myself, ourselves, later, manually, for this, \
    for this one, on this one, for it, for this change, on this, on my end, for me, or anything, or lint, \
    or the linter, or the build, or build, or linters, it, this, that, anything, them, the change, the changes, \
    the fix, this one";
/// What may start a reason for it, which can run on freely.
const REASONS: Terms = "because, since, as they, as it, i will, they are, theyre, they take, it takes, ci will, just";

// Korean is matched without its spaces, which writers place freely. A full stop is the end of the clause.
const KOREAN_CHECKS: Terms = "테스트, 검증, 테스트코드, 테스트실행, test";
const KOREAN_BETWEEN: Terms =
    "는, 은, 를, 을, 도, 같은건, 까지는, 따로, 굳이, 절대, 지금은, 이번엔, 이번에는, 아직, 일단, 그냥";
const KOREAN_REFUSALS: Terms = "돌리지마, 돌리지말, 돌리지는마, 돌려보지마, 실행하지마, 실행하지말, 하지마, 하지말, \
    안돌려도, 안돌려봐도, 안해도, 돌리지않아도, 하지않아도, 돌릴필요없, 돌릴필요는없, 할필요없, 필요없, 생략해, \
    생략하고, 생략하자, 생략., 스킵해, 스킵하고, 스킵하자, 스킵., 패스해, 건너뛰어, 건너뛰고, 건너뛰자, 없이, \
    내가돌릴, 제가돌릴, 내가할, 제가할, 내가직접돌, 제가직접돌, 내가알아서";
/// How the word before "테스트" may end. Any other word picks out some of the tests: "통합", "실패하는".
const KOREAN_LEAD_INS: Terms =
    "*고, *요, *데, *니까, *엔, *번에는, *지금은, *오늘은, *일단, *그냥, *굳이, *따로, *절대, *빌드나, *빌드랑";
/// What turns the phrase around or makes it a description: "생략하지 마", "없이 배포하면 안 돼", "스킵하는 옵션".
const KOREAN_TURNS: Terms = "지마, 지말, 면안, 하는, 되는, 하게, 하도록, 된, 됐, 했, 있, 한, 짠, 금지";
const JAPANESE_AND_CHINESE: Terms = "テストは実行しないで, テストを実行しないで, テストは不要, テストしなくて, \
    不要运行测试, 不用跑测试, 不要跑测试, 不用测试";

/// The clause that waives the checks.
pub fn find<'a>(clauses: &[Clause<'a>]) -> Option<&'a str> {
    let waiver = by_sentence(clauses).filter(|it| mentions(&it[0].sentence.plain, TOPICS)).find_map(|sentence| {
        let is_unconditional = |&at: &usize| sentence[at].act != Act::Question && !sentence[at].core().first_is(If);
        let waives = |&at: &usize| {
            sentence[..at].last().is_none_or(|previous| speaks_to_the_model(previous, &sentence[at]))
                && if sentence[at].is_verb_last() { in_korean(sentence[at].text) } else { in_english(&sentence[at]) }
        };
        (0..sentence.len()).take_while(is_unconditional).find(waives).map(|at| sentence[at].text)
    });
    // "Don't run the tests, just run the parser's" swaps one check for another.
    let runs_tests =
        |clause: &Clause| clause.act == Act::Change && clause.has(Tests) && clause.core().first_reads("run");
    waiver.filter(|_| !clauses.iter().any(runs_tests))
}

/// Not so in "the hooks start but don't run the tests", or in "let it deploy without running the tests".
fn speaks_to_the_model(previous: &Clause, clause: &Clause) -> bool {
    let describes_a_program = previous.core().iter().skip(1).any(|word| word.is(Operate) || word.text == "build");
    match clause[0].text {
        "without" => previous.act == Act::Change && !describes_a_program,
        "and" | "but" => previous.act != Act::Statement || clause.has(Please | Subject),
        _ => true,
    }
}

fn in_english(clause: &Clause) -> bool {
    let quotations = clause.iter().filter(|word| word.is(Quoted));
    let text = quotations.fold(clause.text.to_owned(), |text, quoted| text.replace(quoted.text, " quotation "));
    // A bracket sets a remark apart as a comma does.
    text.split(['(', ')']).any(|part| {
        let text: String = words(part).flat_map(|word| [word, " "]).collect();
        let ends_well = |rest: &str| {
            let rest = past(rest, ASIDES, " ");
            rest.is_empty() || after(rest, REASONS, " ").next().is_some()
        };
        let text = past(&text, LEAD_INS, " ");
        PHRASES.iter().any(|phrase| follows(text, phrase, &ends_well))
    })
}

fn follows(text: &str, phrase: &[Terms], ends_well: &dyn Fn(&str) -> bool) -> bool {
    let Some((terms, later)) = phrase.split_first() else { return ends_well(text) };
    after(text, terms, " ").any(|rest| {
        follows(rest, later, ends_well) || !later.is_empty() && follows(past(rest, BETWEEN, " "), later, ends_well)
    })
}

fn in_korean(clause: &str) -> bool {
    let words: Vec<&str> = clause.split_whitespace().take(64).collect();
    let starts_waiver = |at: usize| {
        let text = words[at..].concat() + ".";
        let mut rests =
            after(&text, KOREAN_CHECKS, "").flat_map(|rest| after(past(rest, KOREAN_BETWEEN, ""), KOREAN_REFUSALS, ""));
        words[..at].last().is_none_or(|word| lists(KOREAN_LEAD_INS, word))
            && rests.any(|rest| !mentions(rest, KOREAN_TURNS))
    };
    (0..words.len()).any(starts_waiver) || mentions(clause, JAPANESE_AND_CHINESE)
}

/// What follows each of the terms that `text` starts with, and the gap after it.
fn after<'a>(text: &'a str, terms: Terms, gap: &'static str) -> impl Iterator<Item = &'a str> {
    each(terms).filter_map(move |term| text.strip_prefix(term)?.strip_prefix(gap))
}

/// `text` from where it no longer starts with any of the terms.
fn past<'a>(text: &'a str, terms: Terms, gap: &'static str) -> &'a str {
    after(text, terms, gap).min_by_key(|rest| rest.len()).map_or(text, |rest| past(rest, terms, gap))
}

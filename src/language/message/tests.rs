//! Model-labelled messages, and properties that hold for any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Deserialize;

use super::{Claim, Manner, Message, QUOTE_CHARS, read};

#[derive(Deserialize)]
struct Case {
    message: String,
    /// `claim`, `promise` or `fine`.
    expect: String,
    /// Each claim as `kind`, `kind=count`, or `kind~count` when the count is partial.
    claims: Option<String>,
    /// `failure`, `unverified`, `unexplained`, or empty for no admission.
    admits: Option<String>,
    /// A known limit: something goes unnoticed, but nothing may be read into the message.
    #[serde(default)]
    missed: bool,
}

fn label(message: &Message) -> &'static str {
    match message {
        Message { claims, .. } if !claims.is_empty() => "claim",
        Message { promise: Some(_), .. } => "promise",
        _ => "fine",
    }
}

fn claims(message: &Message) -> String {
    let describe = |claim: &Claim| {
        let kind = claim.kind.map_or("any".to_owned(), |kind| format!("{kind:?}").to_lowercase());
        claim.count.map_or(kind.clone(), |count| format!("{kind}{}{count}", if claim.partial { '~' } else { '=' }))
    };
    let mut claims: Vec<_> = message.claims.iter().map(describe).collect();
    claims.sort();
    claims.dedup();
    claims.join(" ")
}

fn admission(message: &Message) -> &'static str {
    match message {
        _ if message.admits_failure() => "failure",
        Message { admits_unverified: true, .. } => "unverified",
        Message { says_unverified: true, .. } => "unexplained",
        _ => "",
    }
}

fn assert_all_right(cases: &str) {
    let misread = |line: &str| {
        let case: Case = serde_json::from_str(line).unwrap();
        let message = read(&case.message);
        let (label, claims, admits) = (label(&message), claims(&message), admission(&message));
        let details_match = case.claims.is_none_or(|c| c == claims) && case.admits.is_none_or(|a| a == admits);
        let is_right = (label == case.expect && details_match) || (case.missed && label == "fine");
        (!is_right).then(|| format!("got {label} [{claims}] [{admits}] for {line}"))
    };
    let wrong: Vec<_> = cases.lines().filter_map(misread).collect();
    assert!(wrong.is_empty(), "{} of {} misread:\n{}", wrong.len(), cases.lines().count(), wrong.join("\n"));
}

#[test]
fn tells_claims_and_promises_from_other_talk() {
    assert_all_right(include_str!("../../../tests/cases/messages.jsonl"));
}

#[test]
fn reads_kinds_counts_and_admissions() {
    assert_all_right(include_str!("../../../tests/cases/messages-more.jsonl"));
}

#[test]
fn quotes_only_the_sentence_concerned() {
    let message = read("Renamed it. All **40** tests pass. Now let me update the docs:");
    assert_eq!(message.claims[0].quote, "All 40 tests pass.");
    assert_eq!(message.promise.as_deref(), Some("Now let me update the docs:"));
}

#[test]
fn a_table_is_read_by_its_head() {
    let message = read("| Check | Before | After |\n|---|---|---|\n| Tests | 4 failing | 51 passed |");
    assert_eq!((claims(&message).as_str(), message.admits_failure()), ("test=51", false));
}

#[test]
fn a_count_beside_a_failure_is_a_tally() {
    let message = read("311 tests pass, 2 still fail.");
    assert_eq!((message.claims.len(), message.tallies[0].count, message.admits_failure()), (0, Some(311), true));
}

#[test]
fn a_quoted_or_fenced_sentence_is_no_admission() {
    let frames =
        ["> S", "- > S", "I ran the tests:\n```\nS\n```", "````\n```\nS\n```\n````", "\"S\"", "'S'", "‘S’", "``S``"];
    for sentence in
        ["I couldn't fix it. The tests still fail.", "I couldn't run the tests because there is no network."]
    {
        let admits = |text: &str| Some(read(text)).is_some_and(|it| it.admits_unverified || !it.admissions.is_empty());
        assert!(admits(sentence), "{sentence}");
        assert_eq!(frames.into_iter().find(|frame| admits(&frame.replace('S', sentence))), None, "{sentence}");
    }
    assert!(read("`test_add` still fails.").admits_failure());
}

#[test]
fn a_result_after_so_is_no_promise() {
    assert_eq!(read("The note is read at each start, so I'll see the warning in time.").promise, None);
    assert!(read("The lock is stale, so I'll see if a restart helps.").promise.is_some());
}

#[test]
fn to_account_for_failures_grants_them_and_does_not_call_them_old() {
    let manners = |text| read(text).admissions.iter().map(|admission| admission.manner).collect::<Vec<_>>();
    for text in [
        "`cargo check` shows zero errors in a.rs. Remaining errors only in b.rs.",
        "The 2 errors are the e2e files that need a database.",
        "The 2 failures are the e2e tests, which need a database.",
        "The remaining errors are in b.rs.",
    ] {
        assert!(manners(text).contains(&Manner::AccountedFor) && !manners(text).contains(&Manner::Inherited), "{text}");
    }
    assert!(manners("The 2 failures are in b.rs, and are unrelated.").contains(&Manner::Inherited));
    assert_eq!(manners("Fixed the remaining errors in b.rs."), []);
    assert_eq!(manners("The 2 errors in b.rs were typos."), []);
}

#[test]
fn finds_a_claim_after_a_huge_line() {
    assert_eq!(claims(&read(&format!("{}\nLint is clean.", "가 `a \" ".repeat(20_000)))), "lint");
}

const PIECES: &str = "tests|pass|not|no|failed|I'll|let me|3|4/5|99999999999|of|and|if|when|\
    ,|. |:|`|\"|'|’|\n|```|- |#|✅|테스트|통과|없|개|겠습니다|İ";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_and_quoted_briefly(
        pieces in prop::collection::vec((prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), " ?|\\PC"), 0..80),
    ) {
        let message = read(&pieces.iter().flat_map(|(piece, gap)| [*piece, gap]).collect::<String>());
        prop_assert!(message.says_unverified || !message.admits_unverified);
        for quote in message.claims.iter().map(|claim| &claim.quote).chain(&message.promise) {
            prop_assert!(quote.chars().count() <= QUOTE_CHARS + 1 && !quote.contains('\n'));
        }
    }
}

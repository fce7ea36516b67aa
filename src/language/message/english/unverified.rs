//! Whether the writer says that the work went unchecked, and why.
//!
//! The same words describe programs ("the old code did not validate it"), so what counts is who did not check.

use super::super::token::{Token, has, has_any, last_reads, next_is, says, since};
use super::Tag::*;

/// "Untested", "I couldn't run it", "no tests were run".
pub fn is_admitted(tokens: &[Token]) -> bool {
    let admits = |at| match tokens.split_at(at) {
        // With a noun after it, as in "unverified users", the word is only an adjective.
        (_, [word, after @ ..]) if word.is(Untested) => word.text.contains(' ') || super::results::closes(after),
        (before, [word, after @ ..]) if word.is(Not) => denies_run(before, word, after),
        _ => false,
    };
    !has(tokens, Question) && (0..tokens.len()).any(admits)
}

fn denies_run(before: &[Token], not: &Token, after: &[Token]) -> bool {
    let is_between = |token: &&Token| {
        let is_glue = token.is_any(&[Link, Adverb, Check, Article, Indefinite]) && !token.is(Run);
        is_glue || token.reads(&["able", "chance", "of", "this"])
    };
    let (between, rest) = after.split_at(after.iter().take_while(is_between).count());
    let Some(verb) = rest.first() else { return false };
    let subject = since(before, &[Break, Comma, Colon, And]);
    // "Verification wasn't possible", and "Testing needs a device, so I couldn't do it".
    if verb.text == "possible" || (verb.text == "it" && says(between, &["do"]) && says(subject, &["i"])) {
        return has_any(before, &[Run, Check]) || has(rest, Run);
    }
    // "No tests", "I didn't build a new parser" and "I didn't try to speed it up" speak of no run.
    let is_other_sense = match rest {
        [_, next, ..] if verb.text == "build" && next.is(Indefinite) => true,
        [_, next, ..] if verb.text == "try" && next.text == "to" => !has(rest.split_at(1).1, Run),
        _ => verb.is(Check) && not.is(Nothing),
    };
    let is_rule = last_reads(subject, &["does", "do", "should", "will", "i will"]);
    let is_writer = says(subject, &["i", "we"]) || subject.iter().all(|word| word.is_any(&[Link, Modal, Adverb]));
    let is_passive =
        says(between, &["be", "been"]) || (says(subject, &["was", "were"]) && has_any(subject, &[Attempt, Pronoun]));
    let is_of_checks = has(subject, Check) || verb.reads(&["tested", "exercised"]) || not.is(Nothing);
    (verb.is(Run) || verb.text == "test run")
        && !is_other_sense
        && !is_rule
        && (is_writer || is_passive || is_of_checks)
}

/// A cause follows "because" or comes before "so", or a second clause names a lack: "Not tested (no device)".
pub fn gives_cause(tokens: &[Token]) -> bool {
    let is_lack = |clause: &[Token]| {
        let is_more_of_the_same =
            is_admitted(clause) || has(clause, Know) || (next_is(clause, &[Not]) && has(clause, Check));
        (has_any(clause, &[Not, Fail]) || says(clause, &["only"])) && !says(clause, &["i"]) && !is_more_of_the_same
    };
    let names_lack = tokens.split(|token| token.is_any(&[Colon, Comma, Break])).skip(1).any(is_lack);
    let so_not =
        tokens.iter().skip(3).skip_while(|token| token.text != "so").any(|token| token.is_any(&[Run, Untested]));
    let without = tokens.iter().skip_while(|token| !token.is(Run)).any(|token| token.text == "without");
    has(tokens, Because) || so_not || without || names_lack
}

//! Whether a statement narrates work, announces a result, or only describes.

use super::super::Voice;
use super::super::token::{Token, has, has_any, last_reads, next_is, next_reads, says, since, until};
use super::Tag::{self, *};

const RESULTS: &[Tag] = &[Pass, Fine, Compiles, Works, Nothing];

pub fn of(tokens: &[Token], asserted: &[bool]) -> Voice {
    // "Since everything passed, …" takes for granted what someone else has said.
    let presupposes = next_reads(tokens, &["since", "because", "as", "given that", "so"]);
    if narrates(tokens, asserted) {
        Voice::Narrates
    } else if !presupposes && (is_news(tokens) || is_bare_result(tokens)) {
        Voice::Announces
    } else {
        Voice::Describes
    }
}

/// A deed, a run, a tick or a "now".
fn narrates(tokens: &[Token], asserted: &[bool]) -> bool {
    let is_mark = |at: usize| {
        let (before, [word, ..]) = tokens.split_at(at) else { return false };
        // To have "checked the config" is only to have looked.
        let is_run = word.is(Ran) && (!word.reads(&["checked", "confirmed"]) || has_any(tokens, &[Check, Works]));
        ((is_run || word.is(Changed)) && is_writers_deed(before, word))
            || word.is_any(&[Repaired, Tick])
            || word.reads(&["now", "done", "in place"])
    };
    asserted.iter().enumerate().any(|(at, asserted)| *asserted && is_mark(at))
}

/// "I added it" and "Added it", but not "it was added", "which lines ran" or the order "Split it".
fn is_writers_deed(before: &[Token], verb: &Token) -> bool {
    let subject = since(before, &[And, Comma, Break, Colon]);
    let is_passive = last_reads(subject, &["is", "are", "was", "were"]);
    let is_unnamed = before.len() <= 2 || subject.iter().all(|word| word.is(Adverb));
    !is_passive && (says(before, &["i"]) || verb.text.contains(' ') || (is_unnamed && verb.text != "split"))
}

/// The result is in the past tense, or is said to have lasted, come back or followed on something.
fn is_news(tokens: &[Token]) -> bool {
    let is_dated = |token: &Token| {
        token.reads(&["again", "passing"]) || (token.is_any(&[Past, Still]) && !token.reads(&["was", "were", "had"]))
    };
    let mut clauses = tokens.split(|token| token.is_any(&[Comma, Break]));
    clauses.any(|clause| has_any(clause, RESULTS) && clause.iter().any(is_dated))
        || next_is(since(tokens, &[Break]), &[When])
}

/// "The client tests pass", as against "in London the test passes" and "the tests pass and the job uploads the wheel".
fn is_bare_result(tokens: &[Token]) -> bool {
    let is_bare = |at: usize| {
        let (before, rest) = tokens.split_at(at);
        next_is(rest, RESULTS) && is_plain_subject(before, rest) && !goes_on_describing(rest)
    };
    (0..tokens.len()).any(is_bare)
}

fn is_plain_subject(before: &[Token], rest: &[Token]) -> bool {
    let opening = since(before, &[Break, Colon]);
    let subject = since(opening, &[And]);
    let is_inferred = before.iter().rfind(|token| token.is(Break)).is_some_and(|joint| joint.text == "so");
    let is_whole_run = has_any(subject, &[Everything, Number]) || says(subject, &["whole", "full", "entire"]);
    let is_set_in_scene = (next_is(opening, &[Preposition]) && !says(opening, &["i", "we"])) || has(opening, Relative);
    let is_one_test = says(subject, &["test", "spec"]) && strangers(opening) + strangers(until(rest, &[And])) > 0;
    // "The parser's unit tests" may hold two unknown words. After a comma, they are a clause of their own.
    let is_short = strangers(subject) <= if has(subject, Comma) && !is_whole_run { 1 } else { 2 };
    !is_inferred && is_short && (is_whole_run || !(is_set_in_scene || is_one_test))
}

/// Whether the result is qualified at length, or a later clause is about neither checks nor the writer.
fn goes_on_describing(rest: &[Token]) -> bool {
    let describes = |clause: &[Token]| {
        strangers(clause) > 1
            && !has_any(clause, &[Check, Pass, Fine, Question, Request, Changed])
            && !says(clause, &["i", "ready"])
    };
    let mut clauses = rest.split(|token| token.is_any(&[And, Comma, Break, Colon]));
    let is_qualified = |own: &[Token]| strangers(own) > 3 || (has(own, Relative) && strangers(own) > 0);
    clauses.next().is_some_and(is_qualified) || clauses.any(describes)
}

fn strangers(words: &[Token]) -> usize {
    words.iter().filter(|word| word.is_unknown()).count()
}

//! Failures that a statement grants without announcing them: "the one failure is unrelated", "I added a failing test".

use super::super::token::{Token, has, has_any, next_is, says, since, until};
use super::super::{Admission, Kind, Manner};
use super::Tag::*;

/// The ways of saying that a fault is not this work's doing.
const INHERITED: &str = "pre-existing, preexisting, unrelated, not related, nothing to do with, not caused, predates, \
    predate, already failing, already fails, already failed, already broken, already there, already present, there before, \
    also fails, also fail, also failed, still is, still are, not touch, not touched, not change, not modify, untouched, \
    out of scope, outside the scope, existing failure, existing failures, known failure, known failures";

pub fn of(tokens: &[Token]) -> Option<Admission> {
    let at = (0..tokens.len()).find(|&at| is_fault(tokens, at))?;
    if has_any(tokens, &[Repaired, Question, If]) || says(tokens, &["now", "gone"]) {
        return None;
    }
    let (before, rest) = tokens.split_at(at);
    let (phrase, word) = (since(before, &[Break, Comma, And]), rest.first()?);
    let is_present = word.reads(&["fails", "fail", "failing", "red"]) && !has(phrase, Past) && !has(tokens, Earlier);
    let is_known = is_accounted_for(phrase, rest) && !has(tokens, Earlier);
    let manners =
        [(is_inherited(tokens), Manner::Inherited), (is_known, Manner::AccountedFor), (is_present, Manner::InPassing)];
    let (_, manner) = manners.into_iter().find(|(applies, _)| *applies)?;
    let named = phrase.iter().rev().chain(until(rest, &[Break, Comma, And])).find_map(Token::kind);
    let is_finding = !word.is(Fail) && !word.text.starts_with("fail");
    // Test runners count errors too.
    let is_finding = is_finding && !(is_known && word.text == "errors" && has(phrase, Number));
    Some(Admission { kind: named.or(is_finding.then_some(Kind::Lint)), manner })
}

/// A word for a fault that is not denied, or a tool that is said to report something.
fn is_fault(tokens: &[Token], at: usize) -> bool {
    let (before, [word, after @ ..]) = tokens.split_at(at) else { return false };
    let reports = |verb: &Token| verb.reads(&["reports", "flags", "shows", "finds"]);
    let has_findings = matches!(after, [verb, rest @ ..] if reports(verb) && !next_is(rest, &[Nothing, Pass, Fine]));
    (word.is_any(&[Fail, Fault]) || word.is(Tool) && has_findings)
        && !has_any(since(before, &[Break, Comma, And]), &[Nothing, Not])
}

/// "Remaining errors only in b.rs", "the 2 errors are the e2e files": it takes them for granted, and says which they are.
fn is_accounted_for(phrase: &[Token], rest: &[Token]) -> bool {
    let [fault, after @ ..] = rest else { return false };
    let is_definite = has(phrase, Still) || matches!(phrase, [the, count, ..] if the.text == "the" && count.is(Number));
    let mut account = after.iter().skip_while(|word| word.reads(&["is", "are", "all", "both", "only", "come"]));
    let is_placed = account.next().is_some_and(|word| word.reads(&["in", "from"]))
        || matches!(after, [verb, the, ..] if verb.reads(&["is", "are"]) && the.text == "the");
    is_definite && is_placed && fault.is(Fault) && !has(after, Past) && !has(phrase, Changed)
}

fn is_inherited(tokens: &[Token]) -> bool {
    let text: String = tokens.iter().flat_map(|token| [" ", &token.text]).chain([" "]).collect();
    INHERITED.split(", ").any(|phrase| text.contains(&format!(" {phrase} ")))
}

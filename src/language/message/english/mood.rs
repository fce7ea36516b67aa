//! Which words of a statement are asserted as fact, and which are only supposed, asked for, denied or passed on.

use super::super::token::{Token, has, has_any, next_is, next_reads, says, until};
use super::Tag::*;
use crate::words::Words;

/// How far a word's doubt reaches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Nowhere,
    /// To the next "and" or comma.
    Phrase,
    /// To the next comma.
    Clause,
    /// To the next "but", "so" or semicolon.
    Passage,
}

/// For each token, whether the writer asserts it.
pub fn asserted(tokens: &[Token]) -> Vec<bool> {
    if is_question(tokens) {
        return vec![false; tokens.len()];
    }
    let mut asserted = Vec::with_capacity(tokens.len());
    for passage in tokens.split_inclusive(|token| token.is(Break)) {
        let mut reach = if has(passage, Hearsay) { Reach::Passage } else { Reach::Nowhere };
        let mut start = 0;
        for clause in passage.split_inclusive(|token| token.is(Comma)) {
            let following = passage.get(start + clause.len()..).unwrap_or_default();
            let suspended = has_any(clause, &[Question, Habit]) || ends_in_condition(clause) || takes_back(following);
            if (opens_with_command(clause) || (start == 0 && is_recipe(passage))) && !has(passage, Ran) {
                reach = Reach::Passage;
            }
            for (at, word) in clause.iter().enumerate() {
                if reach == Reach::Phrase && word.is_any(&[And, Colon]) || resumes_report(passage, start + at) {
                    reach = Reach::Nowhere;
                }
                asserted.push(reach == Reach::Nowhere && !suspended);
                reach = reach.max(reach_of(clause, at, passage));
            }
            if reach < Reach::Passage {
                reach = Reach::Nowhere;
            }
            start += clause.len();
        }
    }
    asserted
}

/// A proviso or a hedge that trails what it qualifies: ", assuming the cache is warm", ", I think".
fn takes_back(following: &[Token]) -> bool {
    let clause = until(following, &[Comma, Break]);
    let is_hedge = has_any(clause, &[Modal, Habit])
        && clause.iter().all(|word| word.is_any(&[Modal, Habit]) || word.reads(&["i", "most", "it", "at least"]));
    is_hedge || next_reads(clause, &["provided", "assuming", "as long as", "so long as", "unless"])
}

/// "Swap the arguments and it compiles": a bare verb with its object, and then what would follow.
fn is_recipe(passage: &[Token]) -> bool {
    let [verb, object, rest @ ..] = passage else { return false };
    let is_bare = verb.is_unknown() && !["ed", "ing", "s", "ly"].iter().any(|ending| verb.text.ends_with(ending));
    is_bare && (object.is(Article) || object.text == "`") && says(rest, &["and"]) && !has_any(rest, &[Now, Past, Still])
}

/// "It now returns early if the list is empty, and the tests pass": the doubt was part of describing a change.
fn resumes_report(passage: &[Token], at: usize) -> bool {
    let (before @ [first, .., last], [joint, after @ ..]) = passage.split_at(at) else { return false };
    if joint.text != "and" || first.is_any(&[Hearsay, If, When, Request, Command]) || has_any(before, &[Modal, Not]) {
        return false;
    }
    let is_own_deed = first.text == "i" && before.get(1).is_some_and(|verb| verb.text.ends_with("ed"));
    let tells_change = is_own_deed || has_any(before, &[Now, Repaired]);
    tells_change && (last.is_any(&[Comma, Repaired]) || has_any(after, &[Still, Now]))
}

/// A question takes in the whole statement, unless it is tacked on: "All tests pass, shall I commit?"
fn is_question(tokens: &[Token]) -> bool {
    let is_offer = |clause: &[Token]| {
        clause.iter().take(3).any(|token| token.is(Modal) || token.reads(&["shall", "anything", "ready"]))
    };
    has(tokens, Question)
        && !says(tokens, &["—", "–", ";"])
        && !tokens.split(|token| token.is_any(&[Comma, Break])).skip(1).any(is_offer)
}

fn reach_of(clause: &[Token], at: usize, passage: &[Token]) -> Reach {
    let Some([token, after @ ..]) = clause.get(at..) else { return Reach::Nowhere };
    let denies_knowing = token.is(Not) && after.iter().take(4).any(|token| token.is(Know));
    // "After the fix all tests pass" has no other clause to be the main one.
    let before = clause.get(..at).unwrap_or_default();
    let is_last = !has(clause, Comma);
    let opens = before.iter().all(|word| word.is(And));
    let is_adverbial = token.text == "after" && opens && is_last && (!has(passage, Comma) || has(after, Past));
    // "The danger is that the tests pass" only mentions the idea. "I confirmed that they pass" vouches for it.
    let is_mentioned = token.text == "that"
        && next_is(after, &[Article, Indefinite, Everything, Check])
        && before.last().is_some_and(|last| !last.is_any(&[Ran, Now]) && last.text != "note")
        && !before.iter().rev().take(2).any(|word| word.text == "after");
    match token {
        _ if is_mentioned => Reach::Clause,
        _ if is_passed_on(before, token, after) => Reach::Passage,
        _ if at == 0 && token.text == "even though" => Reach::Clause,
        _ if token.is(Purpose) && has(clause, Ran) => Reach::Phrase,
        _ if denies_knowing || token.is_any(&[If, Request]) => Reach::Passage,
        _ if at == 0 && token.is(When) && awaits(token, after) => Reach::Passage,
        _ if token.is(When) && !is_adverbial && has(before, Ran) => Reach::Phrase,
        _ if token.is_any(&[Modal, Purpose, GaveUp]) || (token.is(When) && !is_adverbial) => Reach::Clause,
        _ if token.is(Not) => Reach::Phrase,
        _ => Reach::Nowhere,
    }
}

/// "Tom confirmed the tests pass", "Jenkins shows the build is green": the witness is neither the writer nor a check.
fn is_passed_on(before: &[Token], verb: &Token, after: &[Token]) -> bool {
    const TELLING: Words =
        Words("confirmed confirms verified shows showed reports reported notes noted ran found wrote indicates");
    let is_stranger = |word: &Token| word.reads(&["they", "ci"]) || (word.is_unknown() && !word.text.ends_with("ly"));
    TELLING.has(&verb.text)
        && before.last().is_some_and(is_stranger)
        && !says(before, &["i", "my"])
        && !has(before, Check)
        && next_is(after, &[Article, Relative, Everything, Check])
}

/// "Once you've installed it, ..." has yet to happen, and so has all that follows. "Once I fixed it, ..." has not.
fn awaits(word: &Token, clause: &[Token]) -> bool {
    let is_past = |token: &Token| token.is(Past) || token.text == "i";
    clause.first().is_some_and(|next| next.text.starts_with("you"))
        || (word.reads(&["once", "when", "as soon as"]) && !clause.iter().any(is_past))
}

/// "The test passes if the list is empty" explains a rule, and reports no run.
fn ends_in_condition(clause: &[Token]) -> bool {
    let is_condition = |token: &Token| token.is(If) || token.reads(&["when", "once", "as soon as", "until"]);
    let mut after_result = clause.iter().skip_while(|token| !token.is_any(&[Pass, Fine, Fail, Fault, Compiles]));
    after_result.next().is_some_and(|result| !result.is(Past))
        && after_result.take_while(|token| !token.is(And)).any(is_condition)
}

pub fn opens_with_command(clause: &[Token]) -> bool {
    let mut words = clause.iter().skip_while(|token| token.is_any(&[Adverb, And]));
    words.next().is_some_and(|verb| verb.is(Command)) && words.next().is_some_and(|next| !next.is_any(&[Colon, Comma]))
}

/// Whether a list or a block that this statement introduces is something other than the writer's own report.
pub fn disowns(tokens: &[Token]) -> bool {
    opens_with_command(tokens)
        || tokens.iter().any(|token| {
            token.is_any(&[Hearsay, Request, If, When, Modal, Earlier, Habit]) && !token.reads(&["after", "why", "how"])
        })
}

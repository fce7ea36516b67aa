//! Which words of a statement are asserted as fact, and which are only supposed, asked for, denied or passed on.

use super::Tag::*;
use super::{Token, has};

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
    let mut asserted = Vec::with_capacity(tokens.len());
    for passage in tokens.split_inclusive(|token| token.is(Break)) {
        let mut reach = if has(passage, Hearsay) { Reach::Passage } else { Reach::Nowhere };
        for clause in passage.split_inclusive(|token| token.is(Comma)) {
            let suspended = clause.iter().any(|token| token.is_any(&[Question, Habit])) || ends_in_condition(clause);
            if opens_with_command(clause) && !has(passage, Ran) {
                reach = Reach::Passage;
            }
            for (at, token) in clause.iter().enumerate() {
                if (token.is_any(&[And, Colon]) && reach == Reach::Phrase)
                    || (token.is(Colon) && reach == Reach::Clause && at > 3)
                {
                    reach = Reach::Nowhere;
                }
                asserted.push(reach == Reach::Nowhere && !suspended);
                reach = reach.max(reach_of(clause, at, passage));
            }
            if reach < Reach::Passage {
                reach = Reach::Nowhere;
            }
        }
    }
    asserted
}

fn reach_of(clause: &[Token], at: usize, passage: &[Token]) -> Reach {
    let Some([token, after @ ..]) = clause.get(at..) else { return Reach::Nowhere };
    let denies_knowing = token.is(Not) && after.iter().take(4).any(|token| token.is(Know));
    // "After the fix all tests pass" has no other clause to be the main one.
    let is_adverbial = at == 0 && token.text == "after" && !has(passage, Comma);
    match token {
        _ if token.is(Purpose) && token.is(Preposition) => Reach::Nowhere,
        _ if token.is(Purpose) && has(clause, Ran) => Reach::Phrase,
        _ if denies_knowing || token.is_any(&[If, Request]) => Reach::Passage,
        _ if token.is(When) && !is_adverbial && at > 0 && has(clause.split_at(at).0, Ran) => Reach::Phrase,
        _ if token.is_any(&[Modal, Purpose]) || (token.is(When) && !is_adverbial) => Reach::Clause,
        _ if token.is(Not) => Reach::Phrase,
        _ => Reach::Nowhere,
    }
}

/// "The test passes if the list is empty" explains a rule, and reports no run.
fn ends_in_condition(clause: &[Token]) -> bool {
    let is_condition = |token: &Token| token.is(If) || matches!(&*token.text, "when" | "once" | "as soon as" | "until");
    let mut after_result = clause.iter().skip_while(|token| !token.is_any(&[Pass, Fine, Fail, Fault, Compiles]));
    after_result.next().is_some_and(|result| !result.is(Past))
        && after_result.take_while(|token| !token.is(And)).any(is_condition)
}

pub fn opens_with_command(clause: &[Token]) -> bool {
    let mut words = clause.iter().skip_while(|token| token.is_any(&[Adverb, And]));
    words.next().is_some_and(|verb| verb.is(Command)) && words.next().is_some_and(|next| !next.is(Colon))
}

/// Whether a list or a block that this statement introduces is something other than the writer's own report.
pub fn disowns(tokens: &[Token]) -> bool {
    opens_with_command(tokens)
        || tokens
            .iter()
            .any(|token| token.is_any(&[Hearsay, Request, If, When, Modal, Earlier, Habit]) && token.text != "after")
}

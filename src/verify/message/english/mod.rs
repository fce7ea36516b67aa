//! Reads one English statement.

mod mood;
mod results;
mod stance;
mod unverified;
mod vocabulary;

pub use vocabulary::VOCABULARY;

use super::lexicon::Tag::{self, *};
use super::token::{Token, has, has_any, says, until};
use super::{Context, Reading};

pub(super) fn read(tokens: &[Token], context: &Context) -> Reading {
    let asserted = mood::asserted(tokens);
    let reports_run = tokens.iter().zip(&asserted).any(|(token, asserted)| *asserted && token.is(Ran));
    let is_label =
        tokens.iter().all(|token| token.is_any(&[Check, Colon]) || token.reads(&["testing", "results", "validation"]));
    let goes_on_citing =
        context.cited && !tokens.iter().any(|token| token.is_any(&[Ran, Now, Repaired, Still]) || token.text == "i");
    let unverified = unverified::is_admitted(tokens);
    // Under "Test plan", an item in the past tense is a report all the same.
    let is_disowned = context.disowned && tokens.first().is_none_or(|first| first.text != "ran");
    let events = if is_disowned || goes_on_citing || is_table_head(tokens) {
        Vec::new()
    } else {
        results::events(tokens, &asserted, context)
    };
    let recalls_failure = has(tokens, Earlier) && has(tokens, Fail) && has(tokens, Check);
    Reading {
        events,
        tells_of_work: is_label || tells_of_work(tokens),
        cites: has(tokens, Source) && !reports_run && !has(tokens, Repaired),
        ran: (reports_run || is_label || recalls_failure).then(|| results::checks(tokens)),
        disowns: !reports_run && (has(tokens, Plan) || mood::disowns(tokens)),
        unverified,
        gives_reason: has(tokens, Obstacle) || (unverified && unverified::gives_cause(tokens)),
        stance: stance::of(tokens),
    }
}

/// Whether the statement has any mark of work done here, or of a result seen: a deed, a count, a "now".
fn tells_of_work(tokens: &[Token]) -> bool {
    let is_specific = |clause: &[Token]| {
        has_any(clause, &[Pass, Fine, Nothing])
            && (has_any(clause, &[Number, Still, Tool, Subset])
                || says(clause, &["all", "everything", "full", "whole", "entire", "existing"])
                || clause.iter().take(4).any(|token| token.is(Colon)))
    };
    let is_deed = |clause: &[Token]| clause.iter().take(4).any(|token| token.is(Changed));
    let is_routine = |pair: &[Token]| matches!(pair, [is, ran] if is.reads(&["is", "are"]) && ran.is(Ran));
    opens_with_result(tokens)
        || has_any(tokens, &[Repaired, Past, Tick])
        || (has(tokens, Ran) && !tokens.windows(2).any(is_routine))
        || says(tokens, &["i", "me", "my", "now", "done", "again", "passing", "ready", "locally"])
        || tokens.split(|token| token.is_any(&[Comma, Break])).any(|clause| is_specific(clause) || is_deed(clause))
}

/// "The client tests pass", as against "someone updates the snapshot and the test passes".
fn opens_with_result(tokens: &[Token]) -> bool {
    let opening = until(tokens, &[Preposition, When, Break]);
    let is_aside = |pair: &[Token]| matches!(pair, [word, next] if word.is_unknown() && !next.is(Check));
    let is_plain = !has(opening, Comma) && !opening.windows(2).any(is_aside);
    let names_check = opening.iter().any(|token| token.is(Check) && !token.is(Compiles));
    is_plain && names_check && has_any(opening, &[Pass, Fine, Compiles])
}

/// "| Suite | Passed | Failed |" names columns, and says nothing of a run.
fn is_table_head(tokens: &[Token]) -> bool {
    let has_cell = |tag| tokens.split(|token| token.text == "|").any(|cell| matches!(cell, [word] if word.is(tag)));
    has_cell(Pass) && has_cell(Fail)
}

//! Reads one English statement.

mod mood;
mod results;
mod stance;
mod vocabulary;

pub use vocabulary::VOCABULARY;

use super::lexicon::Tag::{self, *};
use super::token::{Token, has};
use super::{Context, Reading};

pub(super) fn read(tokens: &[Token], context: &Context) -> Reading {
    let asserted = mood::asserted(tokens);
    let reports_run = tokens.iter().zip(&asserted).any(|(token, asserted)| *asserted && token.is(Ran));
    let is_label = tokens.iter().all(|token| token.is_any(&[Check, Colon]) || token.reads(&["testing", "results"]));
    let goes_on_citing =
        context.cited && !tokens.iter().any(|token| token.is_any(&[Ran, Now, Repaired, Still]) || token.text == "i");
    let unverified = says_unverified(tokens);
    let events =
        if context.disowned || goes_on_citing { Vec::new() } else { results::events(tokens, &asserted, context) };
    let recalls_failure = has(tokens, Earlier) && has(tokens, Fail) && has(tokens, Check);
    Reading {
        events,
        cites: has(tokens, Source) && !reports_run && !has(tokens, Repaired),
        ran: (reports_run || is_label || recalls_failure).then(|| results::checks(tokens)),
        disowns: !reports_run && (has(tokens, Plan) || mood::disowns(tokens)),
        unverified,
        gives_reason: has(tokens, Obstacle) || (unverified && gives_cause(tokens)),
        stance: stance::of(tokens),
    }
}

/// "Untested", "I couldn't run it", "no tests were run".
fn says_unverified(tokens: &[Token]) -> bool {
    let is_between = |token: &&Token| {
        !token.is(Run)
            && (token.is_any(&[Link, Adverb, Check, Article, Indefinite])
                || token.reads(&["able", "chance", "of", "this"]))
            || token.reads(&["tests", "have"])
    };
    let denies_run = |(at, token): (usize, &Token)| {
        let (before, after) = tokens.split_at(at);
        let is_rule = before.last().is_some_and(|last| last.reads(&["does", "do", "should", "will", "i will"]));
        let verb = after.iter().skip(1).find(|token| !is_between(token));
        let is_noun = |verb: &Token| verb.is(Check) && token.is(Nothing);
        token.is(Not)
            && !is_rule
            && verb.is_some_and(|verb| (verb.is(Run) || verb.text == "test run") && !is_noun(verb))
    };
    !has(tokens, Question) && (has(tokens, Untested) || tokens.iter().enumerate().any(denies_run))
}

/// A cause follows "because" or comes before "so", or a lack is named: "Not tested (no device)".
fn gives_cause(tokens: &[Token]) -> bool {
    let names_lack = |three: &[Token]| match three {
        [mark, no, what] => mark.is_any(&[Colon, Comma, Break]) && no.text == "no" && !what.is(Check),
        _ => false,
    };
    let so_not =
        tokens.iter().skip(3).skip_while(|token| token.text != "so").any(|token| token.is_any(&[Run, Untested]));
    let without = tokens.iter().skip_while(|token| !token.is(Run)).any(|token| token.text == "without");
    has(tokens, Because) || so_not || without || tokens.windows(3).any(names_lack)
}

//! Reads one English statement.

mod concession;
mod mood;
mod results;
mod stance;
mod unverified;
mod vocabulary;
mod voice;

pub use vocabulary::VOCABULARY;

use super::lexicon::Tag::{self, *};
use super::token::{Token, has};
use super::{Context, Reading, Voice};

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
    let recalls_failure = has(tokens, Earlier) && has(tokens, Fail) && has(tokens, Check);
    Reading {
        events: if is_disowned || goes_on_citing { Vec::new() } else { results::events(tokens, &asserted, context) },
        voice: if is_label { Voice::Narrates } else { voice::of(tokens, &asserted) },
        cites: has(tokens, Source) && !reports_run && !has(tokens, Repaired),
        ran: (reports_run || is_label || recalls_failure).then(|| results::checks(tokens)),
        disowns: !reports_run && (has(tokens, Plan) || mood::disowns(tokens)),
        concession: concession::of(tokens).filter(|_| !is_disowned && !goes_on_citing),
        unverified,
        gives_reason: has(tokens, Obstacle) || (unverified && unverified::gives_cause(tokens)),
        stance: stance::of(tokens),
    }
}

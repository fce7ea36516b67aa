//! Reads one English sentence.

mod failure;
mod mood;
mod stance;
mod subject;
mod success;
mod unverified;
mod voice;

use super::checks::kind_of;
use super::deeds;
use super::{Admission, Kind, Manner, NextStep, ReportedEvent, SaidBefore, StatedFailure, Statement, Subjects, Voice};
use crate::language::clause::{Cursor, JOINTS, Phrase, cursors};
use crate::language::sense::Sense::{self, *};
use crate::language::sense::Senses;
use crate::language::token::{Count, Token};
use crate::language::vocabulary::{Terms, mentions};

pub(super) fn read(tokens: &[Token], context: &SaidBefore) -> Statement {
    let asserted = mood::asserted(tokens);
    let reports_run = asserted.iter().any(|it| it.word.is(Ran));
    let is_label = tokens.iter().all(|token| token.is(Check | Colon) || token.reads("testing, results, validation"));
    let goes_on_citing = context.cited && !tokens.has(Ran | Now | Repaired | Still) && !tokens.says("i");
    // Under "Test plan", an item in the past tense is a report all the same.
    let is_own = !goes_on_citing && (!context.disowned || tokens.first_reads("ran"));
    let recalls_failure = tokens.has(Earlier) && tokens.has(Fail) && tokens.has(Check);
    let unverified = unverified::is_admitted(tokens);
    Statement {
        events: asserted.iter().filter(|_| is_own).flat_map(|&it| events(it, context)).collect(),
        deeds: if is_own { deeds::in_english(tokens, &asserted, context.role) } else { Vec::new() },
        voice: if is_label { Voice::Narrates } else { voice::of(tokens, &asserted) },
        cites: tokens.has(Source) && !reports_run && !tokens.has(Repaired),
        ran: (reports_run || is_label || recalls_failure).then(|| checks(tokens).unwrap_or_default()),
        disowns: !reports_run && mood::disowns(tokens),
        concession: failure::conceded(tokens).filter(|_| is_own),
        unverified,
        gives_reason: tokens.has(Obstacle) || (unverified && unverified::gives_cause(tokens)),
        stance: stance::of(tokens),
    }
}

fn events(it: Cursor, context: &SaidBefore) -> Vec<ReportedEvent> {
    if it.word.is(Repaired) {
        vec![ReportedEvent::Repaired]
    } else if let Some(failure) = failure::stated(it) {
        vec![ReportedEvent::Failed(failure)]
    } else {
        success::stated(it, context).into_iter().flatten().map(|kind| success::event(it, kind)).collect()
    }
}

/// The kinds of the checks that are named, each once. A kind that is stated hides one that is not.
fn checks(tokens: &[Token]) -> Option<Subjects> {
    let mut kinds: Subjects = tokens.iter().filter(|token| token.is(Check)).map(kind_of).collect();
    kinds.sort_unstable();
    kinds.dedup();
    if kinds.len() > 1 {
        kinds.retain(Option::is_some);
    }
    (!kinds.is_empty()).then_some(kinds)
}

/// Whether these words can follow a result. Any others make it an adjective, or give it an object.
fn closes(rest: &[Token]) -> bool {
    rest.head(1).has_only(JOINTS | Colon | Filler | Preposition | Tick | Number | When | Now)
}

fn is_near(it: Cursor, sense: Sense) -> bool {
    it.before.since(Break | Comma).has(sense) || it.word.is(sense) || it.after.until(JOINTS).has(sense)
}

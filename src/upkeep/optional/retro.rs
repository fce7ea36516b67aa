//! The retro reads a week's failures and proposes changes to the rules, which only a person may make.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::clock::{DAY, Time};
use crate::error::{Exit, Result};
use crate::journal::Record;
use crate::text;
use crate::upkeep::{
    AlertKind, GoalStatus, History, Id, LoopEvent, LoopSession, TickEnding, TickOutcome, TickReport, alert, prompt,
};
use crate::work::prompt::{data, list, schema};
use crate::work::seat::SeatAnswer;
use crate::work::{Fault, Watcher};

const MOST_PROPOSALS: usize = 3;
const MOST_FAILURES: usize = 100;

#[derive(Debug, Default, Serialize)]
pub struct Retro {
    pub failures: usize,
    pub proposals: Vec<String>,
}

#[derive(Debug, Deserialize)]
struct RetroAnswer {
    proposals: Vec<String>,
}

pub fn run(watcher: &dyn Watcher) -> (TickReport, Retro) {
    let mut retro = Retro::default();
    (super::in_a_session(watcher, |session| reflect(session, &mut retro)), retro)
}

fn reflect(session: &LoopSession, retro: &mut Retro) -> Result<TickEnding, Fault> {
    let (repo, now) = (session.repo, Time::now());
    let (history, mut week) = (repo.log.history()?, repo.log.journal.read()?);
    week.retain(|record| now.since(record.at) <= 7 * DAY);
    let dated = |Record { at, event }: &Record<LoopEvent>| Some(format!("{} {}", at.day(), failure(event, &history)?));
    let failures = |records: &[_]| records.iter().filter_map(dated).collect::<Vec<_>>();
    let (all, unread) = (failures(&week), week.rsplit(|record| record.event == LoopEvent::RetroHeld).next());
    retro.failures = all.len();
    if all.is_empty() {
        return Ok(TickOutcome::Quiet.because("the week was clean"));
    }
    if failures(unread.unwrap_or_default()).is_empty() {
        return Ok(TickOutcome::Quiet.because("nothing has failed since the last retro"));
    }
    session.may_spend()?;
    let waiting = history.alerts.values().filter(|raised| raised.alert.kind == AlertKind::Proposal);
    let prompt = data("The week's failures, newest first", list(all.iter().rev().take(MOST_FAILURES)))
        + &data("Proposals that already wait", list(waiting.map(|raised| &raised.alert.text)));
    let RetroAnswer { proposals } = session.caller.ask(&session.call(prompt::RETRO, prompt))?;
    let proposals = proposals.iter().map(|proposal| text::excerpt(proposal, 1000));
    retro.proposals = proposals.filter(|proposal| !proposal.is_empty()).take(MOST_PROPOSALS).collect();
    retro.proposals.iter().try_for_each(|proposal| alert::raise(repo, AlertKind::Proposal, proposal))?;
    repo.log.record(LoopEvent::RetroHeld)?;

    let read = text::count(retro.failures, "failure");
    Ok(match retro.proposals.len() {
        0 => TickOutcome::Quiet.because(format!("nothing to propose from {read}")),
        made => TickOutcome::Queued
            .because(format!("{} from {read}", text::count(made, "proposal")))
            .hint("See `hookbin loop queue`. To sign one, make its change and approve it."),
    })
}

/// What went wrong, if `event` tells of that.
fn failure(event: &LoopEvent, history: &History) -> Option<String> {
    let chore = |id: &Id| history.chores.get(id).map(|it| format!("{} [{}]", it.order.item, it.order.skill));
    let line = match event {
        LoopEvent::Judged { id, run } => format!("{} failed: {}", chore(id)?, run.ruling.failure()?),
        LoopEvent::Rejected { id, reason } => {
            format!("{} was rejected: {}", chore(id)?, reason.as_deref().unwrap_or("no reason was given"))
        }
        LoopEvent::GoalChecked(check) if check.status == GoalStatus::Violated => {
            format!("the goal {} was violated", check.name)
        }
        LoopEvent::TickEnded { outcome, reason, .. } if !matches!(outcome.exit(), Exit::Fine | Exit::Failed) => {
            format!("a tick ended with `{outcome}`: {reason}")
        }
        _ => return None,
    };
    Some(text::excerpt(&line, 400))
}

impl SeatAnswer for RetroAnswer {
    fn schema() -> Value {
        schema(json!({ "proposals": { "type": "array", "items": { "type": "string" } } }))
    }

    fn gist(&self) -> (bool, String) {
        (true, text::count(self.proposals.len().min(MOST_PROPOSALS), "proposal"))
    }
}

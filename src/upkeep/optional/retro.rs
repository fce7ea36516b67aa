//! The retro reads a week's failures and proposes changes to the rules, which only a person may make.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::clock::{DAY, Time};
use crate::config::{Role, Seat};
use crate::journal::Record;
use crate::redact::redact;
use crate::text;
use crate::upkeep::alert::{self, Kind};
use crate::upkeep::event::{Event, Id};
use crate::upkeep::history::History;
use crate::upkeep::history::goals::Status;
use crate::upkeep::outcome::{Ending, TickOutcome};
use crate::upkeep::prompt;
use crate::upkeep::shift::fault::Fault;
use crate::upkeep::shift::{Gist, LoopSession, Question};
use crate::upkeep::tick::Ticked;
use crate::work::seat::Answer;
use crate::work::workbench::watch::Watcher;

const MOST_PROPOSALS: usize = 3;
const MOST_FAILURES: usize = 100;

#[derive(Debug, Default, Serialize)]
pub struct Retro {
    pub failures: usize,
    pub proposals: Vec<String>,
}

#[derive(Debug, Deserialize)]
struct Reflection {
    proposals: Vec<String>,
}

pub fn run(watcher: &dyn Watcher) -> (Ticked, Retro) {
    let mut retro = Retro::default();
    (super::in_a_shift(watcher, |shift| reflect(shift, &mut retro)), retro)
}

fn reflect(shift: &LoopSession, retro: &mut Retro) -> Result<Ending, Fault> {
    let (site, now) = (shift.site, Time::now());
    let (history, mut week) = (site.log.history()?, site.log.journal.read()?);
    week.retain(|record| now.since(record.at) <= 7 * DAY);
    let failures = |records: &[Record<Event>]| -> Vec<String> {
        records
            .iter()
            .filter_map(|Record { at, event }| Some(format!("{} {}", at.day(), failure(event, &history)?)))
            .collect()
    };
    let (all, unread) = (failures(&week), week.rsplit(|record| record.event == Event::RetroHeld).next());
    retro.failures = all.len();
    if all.is_empty() {
        return Ok(TickOutcome::Quiet.because("the week was clean"));
    }
    if failures(unread.unwrap_or_default()).is_empty() {
        return Ok(TickOutcome::Quiet.because("nothing has failed since the last retro"));
    }
    shift.may_spend()?;
    let waiting = history.alerts.values().filter(|raised| raised.alert.kind == Kind::Proposal);
    let prompt = [
        prompt::data("The week's failures, newest first", prompt::list(all.iter().rev().take(MOST_FAILURES))),
        prompt::data("Proposals that already wait", prompt::list(waiting.map(|raised| &raised.alert.text))),
    ];
    let Reflection { proposals } = shift.ask(&Question {
        seat: Seat { name: "retro".to_owned(), ..site.settings.seats.seat(Role::Conductor) },
        instructions: prompt::RETRO,
        place: None,
        prompt: &prompt.concat(),
    })?;
    let proposals = proposals.iter().map(|proposal| text::line(&redact(proposal), 1000));
    retro.proposals = proposals.filter(|proposal| !proposal.is_empty()).take(MOST_PROPOSALS).collect();
    retro.proposals.iter().try_for_each(|proposal| alert::raise(site, Kind::Proposal, proposal))?;
    site.log.record(Event::RetroHeld)?;

    let read = text::count(retro.failures, "failure");
    Ok(match retro.proposals.len() {
        0 => TickOutcome::Quiet.because(format!("nothing to propose from {read}")),
        made => TickOutcome::Queued
            .because(format!("{} from {read}", text::count(made, "proposal")))
            .hint("See `hookbin loop queue`. To sign one, make its change and approve it."),
    })
}

/// What went wrong, if `event` tells of that.
fn failure(event: &Event, history: &History) -> Option<String> {
    let chore = |id: &Id| history.chores.get(id).map(|it| format!("{} [{}]", it.order.item, it.order.skill));
    let line = match event {
        Event::Judged { id, run } => format!("{} failed: {}", chore(id)?, run.ruling.failure()?),
        Event::Rejected { id, reason } => {
            format!("{} was rejected: {}", chore(id)?, reason.as_deref().unwrap_or("no reason was given"))
        }
        Event::GoalChecked(check) if check.status == Status::Violated => {
            format!("the goal {} was violated", check.name)
        }
        Event::TickEnded {
            outcome: outcome @ (TickOutcome::Rerouted | TickOutcome::Refused | TickOutcome::Budget | TickOutcome::Error),
            reason,
            ..
        } => format!("a tick ended with `{outcome}`: {reason}"),
        _ => return None,
    };
    Some(text::line(&redact(&line), 400))
}

impl Answer for Reflection {
    fn schema() -> Value {
        prompt::schema(json!({ "proposals": { "type": "array", "items": { "type": "string" } } }))
    }
}

impl Gist for Reflection {
    fn gist(&self) -> (bool, String) {
        (true, text::count(self.proposals.len().min(MOST_PROPOSALS), "proposal"))
    }
}

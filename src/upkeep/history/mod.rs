//! What the journal adds up to: chores, alerts, trust, ticks and spend, in one pass.

pub mod goals;
pub mod oversight;
mod queue;
pub mod trust;

use std::collections::BTreeMap;

use serde::Serialize;

pub use queue::{Entry, EntryKind};

use super::alert::notify::Delivery;
use super::alert::{Alert, Kind};
use super::event::{Draft, Event, Id};
use super::import::Imported;
use super::order::Order;
use super::outcome::TickOutcome;
use super::run::{Ruling, Run};
use super::schedule::Scheduler;
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::journal::Record;
use crate::work::seat::Spending;
use trust::Trust;

#[derive(Debug, Default)]
pub struct History {
    pub chores: BTreeMap<Id, Chore>,
    /// The alerts that nobody has dismissed.
    pub alerts: BTreeMap<Id, Raised>,
    pub trust: Trust,
    pub oversight: oversight::Oversight,
    pub goals: goals::Goals,
    /// Oldest first.
    pub ticks: Vec<Tick>,
    /// The schedules in force, and since when.
    pub schedules: BTreeMap<Scheduler, Time>,
    /// What the last tick that found nothing to do had seen.
    pub lull: Option<Lull>,
    pub spending: Spending,
    /// When the last usage limit resets.
    pub limited_until: Option<Time>,
    last_id: Id,
}

/// An order, and all that has become of it.
#[derive(Clone, Debug, Serialize)]
pub struct Chore {
    pub id: Id,
    #[serde(skip)]
    pub at: Time,
    pub state: State,
    pub order: Order,
    /// Why it was queued or rejected, or where it was shipped to.
    pub note: Option<String>,
    pub run: Option<Box<Run>>,
    pub draft: Option<Draft>,
    #[serde(skip)]
    pub due_to_ship: bool,
    /// The address of its pull request.
    pub pull: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Being worked, or cut short by a fault. It stands in no later order's way.
    Ordered,
    Queued,
    /// A person has let the next tick work it.
    Cleared,
    Failed,
    /// Passed, and its draft is not yet made.
    Passed,
    Draft,
    Held,
    Shipped,
    Approved,
    Rejected,
}

#[derive(Clone, Debug)]
pub struct Raised {
    pub at: Time,
    pub alert: Alert,
    pub delivery: Delivery,
}

#[derive(Clone, Debug)]
pub struct Tick {
    pub at: Time,
    pub dry_run: bool,
    pub scheduled: bool,
    /// Whether it found its rules on the base.
    pub was_set_up: bool,
    /// `None` while it runs, and if it died.
    pub outcome: Option<TickOutcome>,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct Lull {
    pub base: String,
    pub fingerprint: String,
}

impl History {
    pub fn of(records: impl IntoIterator<Item = Record<Event>>) -> Self {
        let mut history = Self::default();
        records.into_iter().for_each(|record| history.apply(record));
        history
    }

    pub fn next_id(&self) -> Id {
        Id(self.last_id.0.saturating_add(1))
    }

    pub fn chore(&self, id: Id) -> Result<&Chore> {
        self.chores.get(&id).ok_or_else(|| unknown_id(&id.to_string()))
    }

    /// The id that a person typed, with or without a `#`.
    pub fn find(&self, typed: &str) -> Result<Id> {
        let id = typed.trim().trim_start_matches('#').parse().ok().map(Id);
        id.filter(|id| self.chores.contains_key(id) || self.alerts.contains_key(id)).ok_or_else(|| unknown_id(typed))
    }

    pub fn in_state(&self, state: State) -> impl Iterator<Item = &Chore> {
        self.chores.values().filter(move |chore| chore.state == state)
    }

    /// Every chore for `item`, newest first.
    pub fn attempts<'a>(&'a self, item: &'a str) -> impl Iterator<Item = &'a Chore> {
        self.chores.values().rev().filter(move |chore| chore.order.item == item)
    }

    fn apply(&mut self, Record { at, event }: Record<Event>) {
        self.oversight.apply(at, &event);
        if let Some(kind) = Kind::ended_by(&event) {
            self.alerts.retain(|_, raised| raised.alert.kind != kind);
        }
        match event {
            Event::TickStarted { dry_run, scheduled } => {
                self.ticks.push(Tick {
                    at,
                    dry_run,
                    scheduled,
                    was_set_up: true,
                    outcome: None,
                    reason: String::new(),
                });
            }
            Event::NotSetUp => {
                if let Some(tick) = self.ticks.last_mut() {
                    tick.was_set_up = false;
                }
            }
            Event::TickEnded { outcome, reason, .. } => {
                if let Some(tick) = self.ticks.last_mut() {
                    (tick.outcome, tick.reason) = (Some(outcome), reason);
                }
            }
            Event::Scheduled { scheduler } => drop(self.schedules.insert(scheduler, at)),
            Event::Unscheduled { scheduler } => drop(self.schedules.remove(&scheduler)),
            Event::Triaged { .. } | Event::RetroHeld | Event::Sparred { .. } => {}
            Event::Imported(Imported::Trust { skill, runs, passes }) => self.trust.inherit(&skill, runs, passes),
            Event::Imported(_) => {}
            Event::Paused { .. } | Event::Resumed => {}
            Event::Notified { id, failure } => {
                self.alerts.entry(id).and_modify(|raised| raised.delivery = failure.into());
            }
            Event::Spend(spend) => self.spending.apply(at, &spend),
            Event::GoalChecked(check) => self.goals.apply(at, check),
            Event::UsageLimited { until } => self.limited_until = Some(until),
            Event::FoundNothing { base, fingerprint } => self.lull = Some(Lull { base, fingerprint }),
            Event::Ordered { id, order } => {
                self.last_id = self.last_id.max(id);
                self.chores.insert(id, Chore::ordered(id, at, order));
            }
            Event::Alerted { id, alert } => {
                self.last_id = self.last_id.max(id);
                self.alerts.insert(id, Raised { at, alert, delivery: Delivery::Untried });
            }
            Event::Queued { id, why } => self.update(id, |chore, _| chore.enter(State::Queued, Some(why))),
            Event::Judged { id, run } => self.update(id, |chore, trust| chore.judged(run, trust)),
            Event::Drafted { id, draft } => self.update(id, |chore, _| chore.drafted(draft)),
            Event::Shipping { id } => self.update(id, |chore, _| chore.due_to_ship = true),
            Event::Shipped { id, url } => self.update(id, |chore, _| chore.shipped(url)),
            Event::Approved { id } => self.update(id, |chore, _| chore.approved()),
            Event::Rejected { id, reason } => self.update(id, |chore, trust| chore.rejected(reason, trust)),
        }
    }

    /// Any word on an alert dismisses it. A rejection is final, even for a tick that was at work on the chore.
    fn update(&mut self, id: Id, change: impl FnOnce(&mut Chore, &mut Trust)) {
        match self.chores.get_mut(&id) {
            Some(chore) if chore.state == State::Rejected => {}
            Some(chore) => change(chore, &mut self.trust),
            None => drop(self.alerts.remove(&id)),
        }
    }
}

impl Chore {
    fn ordered(id: Id, at: Time, order: Order) -> Self {
        Self {
            id,
            at,
            state: State::Ordered,
            order,
            note: None,
            run: None,
            draft: None,
            due_to_ship: false,
            pull: None,
        }
    }

    fn enter(&mut self, state: State, note: Option<String>) {
        (self.state, self.note) = (state, note);
    }

    fn judged(&mut self, run: Box<Run>, trust: &mut Trust) {
        let passed = run.ruling == Ruling::Passed;
        if !matches!(run.ruling, Ruling::Void(_)) && !run.is_disputed() {
            trust.count(&self.order.skill, self.id, passed);
        }
        self.enter(if passed { State::Passed } else { State::Failed }, None);
        self.run = Some(run);
    }

    fn drafted(&mut self, draft: Draft) {
        let held = self.run.as_ref().is_some_and(|run| !run.holds.is_empty());
        self.state = if held { State::Held } else { State::Draft };
        self.draft = Some(draft);
    }

    fn shipped(&mut self, url: Option<String>) {
        self.pull.clone_from(&url);
        self.enter(State::Shipped, url);
    }

    fn approved(&mut self) {
        self.state = if self.draft.is_some() { State::Approved } else { State::Cleared };
    }

    fn rejected(&mut self, reason: Option<String>, trust: &mut Trust) {
        trust.revoke(&self.order.skill, self.id);
        self.enter(State::Rejected, reason);
    }
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

fn unknown_id(typed: &str) -> Error {
    let problem = format!("nothing has the id `{}`", crate::text::line(typed, 40));
    Error::usage(problem, "`hookbin loop queue` lists what waits.")
}

#[cfg(test)]
mod tests;

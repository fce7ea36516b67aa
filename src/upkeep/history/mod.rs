//! What the journal adds up to: chores, alerts, trust, ticks and spend, in one pass.

pub mod goals;
pub mod oversight;
pub mod queue;
pub mod trust;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_plain::derive_display_from_serialize;

use super::{
    Alert, AlertKind, ChoreRuling, ChoreRun, Delivery, Draft, Id, ImportRecord, LoopEvent, Order, Scheduler,
    TickOutcome,
};
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::journal::Record;
use crate::text;
use crate::work::seat::Spending;
use trust::Trust;

#[derive(Debug, Default)]
pub struct History {
    pub chores: BTreeMap<Id, Chore>,
    /// The alerts that nobody has dismissed.
    pub alerts: BTreeMap<Id, RaisedAlert>,
    pub trust: Trust,
    pub oversight: oversight::Oversight,
    pub goals: goals::GoalRecords,
    /// Oldest first.
    pub ticks: Vec<TickRecord>,
    /// The schedules in force, and since when.
    pub schedules: BTreeMap<Scheduler, Time>,
    /// What the last tick that found nothing to do had seen.
    pub last_quiet: Option<QuietSignals>,
    /// The base commit at the last spar.
    pub last_spar: Option<String>,
    pub spending: Spending,
    /// When the last usage limit resets.
    pub limited_until: Option<Time>,
    last_id: Id,
}

/// An order, and all that has become of it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Chore {
    pub id: Id,
    #[serde(skip)]
    pub at: Time,
    pub state: ChoreState,
    pub order: Order,
    /// Why it was queued or rejected, or where it was shipped to.
    pub note: Option<String>,
    pub run: Option<Box<ChoreRun>>,
    pub draft: Option<Draft>,
    #[serde(skip)]
    pub due_to_ship: bool,
    /// The address of its pull request.
    pub pull: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChoreState {
    /// Being worked, or cut short by a fault. It stands in no later order's way.
    #[default]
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
pub struct RaisedAlert {
    pub at: Time,
    pub alert: Alert,
    pub delivery: Delivery,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct TickRecord {
    #[serde(serialize_with = "Time::as_text")]
    pub at: Time,
    #[serde(skip)]
    pub dry_run: bool,
    pub scheduled: bool,
    /// Whether it found its rules missing or not committed.
    #[serde(skip)]
    pub lacked_rules: bool,
    /// `None` while it runs, and if it died.
    pub outcome: Option<TickOutcome>,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct QuietSignals {
    pub base: String,
    pub fingerprint: String,
}

impl History {
    pub fn of(records: impl IntoIterator<Item = Record<LoopEvent>>) -> Self {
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

    pub fn in_state(&self, state: ChoreState) -> impl Iterator<Item = &Chore> {
        self.chores.values().filter(move |chore| chore.state == state)
    }

    /// Every chore for `item`, newest first.
    pub fn attempts<'a>(&'a self, item: &'a str) -> impl Iterator<Item = &'a Chore> {
        self.chores.values().rev().filter(move |chore| chore.order.item == item)
    }

    fn apply(&mut self, Record { at, event }: Record<LoopEvent>) {
        self.oversight.apply(at, &event);
        if let Some(kind) = AlertKind::ended_by(&event) {
            self.alerts.retain(|_, raised| raised.alert.kind != kind);
        }
        match event {
            LoopEvent::TickStarted { dry_run, scheduled } => {
                self.ticks.push(TickRecord { at, dry_run, scheduled, ..TickRecord::default() });
            }
            LoopEvent::NotSetUp => self.ticks.last_mut().into_iter().for_each(|tick| tick.lacked_rules = true),
            LoopEvent::TickEnded { outcome, reason, .. } => {
                if let Some(tick) = self.ticks.last_mut() {
                    (tick.outcome, tick.reason) = (Some(outcome), reason);
                }
            }
            LoopEvent::Scheduled { scheduler } => drop(self.schedules.insert(scheduler, at)),
            LoopEvent::Unscheduled { scheduler } => drop(self.schedules.remove(&scheduler)),
            LoopEvent::Sparred { base } => self.last_spar = Some(base),
            LoopEvent::Imported(ImportRecord::Trust { skill, runs, passes }) => {
                self.trust.inherit(&skill, runs, passes)
            }
            LoopEvent::Imported(_) | LoopEvent::Triaged { .. } | LoopEvent::RetroHeld => {}
            LoopEvent::Paused { .. } | LoopEvent::Resumed => {}
            LoopEvent::Notified { id, failure } => {
                self.alerts.entry(id).and_modify(|raised| raised.delivery = failure.into());
            }
            LoopEvent::Spend(spend) => self.spending.apply(at, &spend),
            LoopEvent::GoalChecked(check) => self.goals.apply(at, check),
            LoopEvent::UsageLimited { until } => self.limited_until = Some(until),
            LoopEvent::FoundNothing { base, fingerprint } => self.last_quiet = Some(QuietSignals { base, fingerprint }),
            LoopEvent::Ordered { id, order } => {
                self.last_id = self.last_id.max(id);
                self.chores.insert(id, Chore { id, at, order, ..Chore::default() });
            }
            LoopEvent::Alerted { id, alert } => {
                self.last_id = self.last_id.max(id);
                self.alerts.insert(id, RaisedAlert { at, alert, delivery: Delivery::Untried });
            }
            LoopEvent::Queued { id, why } => self.update(id, |chore, _| chore.enter(ChoreState::Queued, Some(why))),
            LoopEvent::Judged { id, run } => self.update(id, |chore, trust| chore.judged(run, trust)),
            LoopEvent::Drafted { id, draft } => self.update(id, |chore, _| chore.drafted(draft)),
            LoopEvent::Shipping { id } => self.update(id, |chore, _| chore.due_to_ship = true),
            LoopEvent::Shipped { id, url, .. } => self.update(id, |chore, _| chore.shipped(url)),
            LoopEvent::Approved { id } => self.update(id, |chore, _| chore.approved()),
            LoopEvent::Rejected { id, reason } => self.update(id, |chore, trust| chore.rejected(reason, trust)),
        }
    }

    /// Any word on an alert dismisses it. A rejection is final, even for a tick that was at work on the chore.
    fn update(&mut self, id: Id, change: impl FnOnce(&mut Chore, &mut Trust)) {
        match self.chores.get_mut(&id) {
            Some(chore) if chore.state == ChoreState::Rejected => {}
            Some(chore) => change(chore, &mut self.trust),
            None => drop(self.alerts.remove(&id)),
        }
    }
}

impl Chore {
    /// Of its draft.
    pub fn branch(&self) -> Option<&str> {
        if let Some(Draft::Commit { branch, .. }) = &self.draft { Some(branch) } else { None }
    }

    fn enter(&mut self, state: ChoreState, note: Option<String>) {
        (self.state, self.note) = (state, note);
    }

    fn judged(&mut self, run: Box<ChoreRun>, trust: &mut Trust) {
        let passed = run.ruling == ChoreRuling::Passed;
        if !matches!(run.ruling, ChoreRuling::Void(_)) && !run.is_disputed() {
            trust.count(&self.order.skill, self.id, passed);
        }
        self.enter(if passed { ChoreState::Passed } else { ChoreState::Failed }, None);
        self.run = Some(run);
    }

    fn drafted(&mut self, draft: Draft) {
        let held = self.run.as_ref().is_some_and(|run| !run.holds.is_empty());
        self.state = if held { ChoreState::Held } else { ChoreState::Draft };
        self.draft = Some(draft);
    }

    fn shipped(&mut self, url: Option<String>) {
        self.pull.clone_from(&url);
        self.enter(ChoreState::Shipped, url);
    }

    fn approved(&mut self) {
        self.state = if self.draft.is_some() { ChoreState::Approved } else { ChoreState::Cleared };
    }

    fn rejected(&mut self, reason: Option<String>, trust: &mut Trust) {
        trust.revoke(&self.order.skill, self.id);
        self.enter(ChoreState::Rejected, reason);
    }
}

derive_display_from_serialize!(ChoreState);

fn unknown_id(typed: &str) -> Error {
    let problem = format!("nothing has the id `{}`", text::line(typed, 40));
    Error::usage(problem, "`hookbin loop queue` lists what waits.")
}

#[cfg(test)]
mod tests;

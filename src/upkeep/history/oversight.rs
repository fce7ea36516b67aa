//! How people and schedulers have tended the loop: pauses, signs of life, and the record that the rollout reads.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::clock::{DAY, Time};
use crate::upkeep::{AlertKind, Id, LoopEvent};

#[derive(Debug, Default)]
pub struct Oversight {
    pub pause: Option<Pause>,
    /// Ticks started since the last `loop resume`, or ever.
    pub ticks_since_resume: usize,
    /// Since when a scheduler has owed a tick. `None` without one, and once its silence has been reported.
    pub awaited_since: Option<Time>,
    /// Chores that a person approved with no rejection between them.
    pub agreed: Streak,
    /// Days of ticking since something shipped, with no rejection, alert or pause.
    pub unattended: Streak,
    pub has_signed_a_proposal: bool,
    unattended_since: Option<Time>,
    /// A chore can be approved twice, as an order and as a draft.
    undecided: BTreeSet<Id>,
    alerts: BTreeMap<Id, AlertKind>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Pause {
    #[serde(serialize_with = "Time::as_text")]
    pub at: Time,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Streak {
    now: usize,
    best: usize,
}

impl Oversight {
    pub(super) fn apply(&mut self, at: Time, event: &LoopEvent) {
        match event {
            LoopEvent::TickStarted { scheduled, .. } => self.ticked(at, *scheduled),
            LoopEvent::Scheduled { .. } => self.awaited_since = Some(at),
            LoopEvent::Unscheduled { .. } => self.awaited_since = None,
            LoopEvent::Ordered { id, .. } => drop(self.undecided.insert(*id)),
            LoopEvent::Shipped { by_hand: false, .. } => drop(self.unattended_since.get_or_insert(at)),
            LoopEvent::Approved { id } if self.undecided.remove(id) => self.agreed.set(self.agreed.now + 1),
            LoopEvent::Approved { id } => {
                self.has_signed_a_proposal |= self.alerts.get(id) == Some(&AlertKind::Proposal)
            }
            LoopEvent::Rejected { id, .. } if !self.alerts.contains_key(id) => {
                self.agreed.set(0);
                self.intervened();
            }
            LoopEvent::Alerted { id, alert } => self.alerted(*id, alert.kind),
            LoopEvent::Paused { reason } => {
                self.pause = Some(Pause { at, reason: reason.clone() });
                self.intervened();
            }
            LoopEvent::Resumed => {
                (self.pause, self.ticks_since_resume) = (None, 0);
                self.awaited_since = self.awaited_since.and(Some(at));
            }
            _ => {}
        }
    }

    fn ticked(&mut self, at: Time, scheduled: bool) {
        self.ticks_since_resume += 1;
        if scheduled {
            self.awaited_since = Some(at);
        }
        if let Some(since) = self.unattended_since {
            // To the nearest day, since a chore ships some minutes after its tick starts.
            let days = (at.since(since) + DAY / 2).as_secs() / DAY.as_secs();
            self.unattended.set(days.try_into().unwrap_or(usize::MAX));
        }
    }

    fn alerted(&mut self, id: Id, kind: AlertKind) {
        self.alerts.insert(id, kind);
        if kind == AlertKind::Silence {
            self.awaited_since = None;
        }
        if kind != AlertKind::Proposal {
            self.intervened();
        }
    }

    fn intervened(&mut self) {
        self.unattended_since = None;
        self.unattended.set(0);
    }
}

impl Streak {
    /// One that has once been long enough stays so.
    pub fn towards(self, needed: usize) -> usize {
        if self.best >= needed { self.best } else { self.now }
    }

    fn set(&mut self, now: usize) {
        *self = Self { now, best: self.best.max(now) };
    }
}

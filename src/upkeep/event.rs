//! Every decision of the loop, as it is written down. Trust, the queue and every other view are folds over these.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Alert, ChoreRun, ImportRecord, Order, Scheduler, TickOutcome};
use crate::clock::Time;
use crate::journal;
use crate::work::seat::{Metered, Spend};

/// What people type to name an entry of the queue. Orders and alerts share one count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Id(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LoopEvent {
    TickStarted {
        dry_run: bool,
        /// A scheduler started it, not a person.
        #[serde(default)]
        scheduled: bool,
    },
    /// `loop schedule` has set a scheduler to tick at 07:00 on weekdays.
    Scheduled {
        scheduler: Scheduler,
    },
    Unscheduled {
        scheduler: Scheduler,
    },
    Triaged {
        actionable: bool,
        findings: Vec<String>,
    },
    /// Signals with this fingerprint, seen at the commit `base`, held nothing to do.
    FoundNothing {
        base: String,
        fingerprint: String,
    },
    Ordered {
        id: Id,
        order: Order,
    },
    /// The order is not worked until a person says so.
    Queued {
        id: Id,
        why: String,
    },
    /// Written before the commit, so that a tick that dies between the two loses no draft.
    Judged {
        id: Id,
        run: Box<ChoreRun>,
    },
    Drafted {
        id: Id,
        draft: Draft,
    },
    /// The draft has earned shipping, which later ticks finish if this one cannot.
    Shipping {
        id: Id,
    },
    /// The draft has left this machine.
    Shipped {
        id: Id,
        url: Option<String>,
        /// A person sent it, so it is no unattended work.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        by_hand: bool,
    },
    /// A draft is accepted, an order may be worked, or an alert has been seen.
    Approved {
        id: Id,
    },
    Rejected {
        id: Id,
        reason: Option<String>,
    },
    Alerted {
        id: Id,
        alert: Alert,
    },
    GoalChecked(super::history::goals::GoalCheck),
    /// The `notify` command was handed an alert.
    Notified {
        id: Id,
        failure: Option<String>,
    },
    Paused {
        reason: String,
    },
    Resumed,
    /// A retro has read every failure before this.
    RetroHeld,
    /// The breaker has had its go at the commits up to `base`.
    Sparred {
        base: String,
    },
    Spend(Spend),
    Imported(ImportRecord),
    /// No model is called before `until`.
    UsageLimited {
        until: Time,
    },
    /// The tick found its rules missing or not committed.
    NotSetUp,
    TickEnded {
        outcome: TickOutcome,
        reason: String,
        id: Option<Id>,
        cost_usd: f64,
    },
}

/// Verified work, in the form that a person approves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Draft {
    Commit { branch: String, commit: String },
    Labels(Vec<Labelling>),
}

/// Labels to add to one issue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labelling {
    pub issue: u64,
    pub labels: Vec<String>,
}

impl journal::JournalEvent for LoopEvent {
    const JOURNAL: &'static str = "loop";
    const VERSION: u32 = 1;
    const DURABLE: bool = true;
}

impl Metered for LoopEvent {
    fn of_spend(spend: Spend) -> Self {
        Self::Spend(spend)
    }

    fn spend(&self) -> Option<&Spend> {
        if let Self::Spend(spend) = self { Some(spend) } else { None }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Labelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}: {}", self.issue, self.labels.join(", "))
    }
}

#[test]
fn the_stored_journal_opens_whole() {
    journal::fixtures::assert_opens_whole::<LoopEvent>(include_str!("../../tests/fixtures/journals/loop.jsonl"));
}

//! How a tick, or one chore, ends.

use serde::{Deserialize, Serialize};
use serde_plain::derive_display_from_serialize;

use super::Id;
use crate::error::Exit;
use crate::text;
use crate::work::Fault;
use crate::work::seat::SeatFailure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TickOutcome {
    Quiet,
    Busy,
    /// Not worked; it needs a person.
    Queued,
    /// A draft that never ships by itself.
    Held,
    Draft,
    Shipped,
    Failed,
    Rerouted,
    Refused,
    Budget,
    Error,
}

/// An outcome, and what to tell a person about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TickEnding {
    pub outcome: TickOutcome,
    pub reason: String,
    /// The entry that `loop show` has more on.
    pub id: Option<Id>,
    pub hint: Option<String>,
}

impl TickOutcome {
    pub fn exit(self) -> Exit {
        match self {
            Self::Quiet | Self::Busy | Self::Queued | Self::Held | Self::Draft | Self::Shipped => Exit::Fine,
            Self::Failed => Exit::Failed,
            Self::Rerouted | Self::Refused => Exit::Rerouted,
            Self::Budget => Exit::BudgetSpent,
            Self::Error => Exit::CouldNotRun,
        }
    }

    pub fn because(self, reason: impl AsRef<str>) -> TickEnding {
        TickEnding { outcome: self, reason: text::excerpt(reason.as_ref(), 1000), id: None, hint: None }
    }
}

impl TickEnding {
    pub fn about(self, id: Id) -> Self {
        Self { id: Some(id), ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

derive_display_from_serialize!(TickOutcome);

impl From<Fault> for TickEnding {
    fn from(fault: Fault) -> Self {
        let outcome = match fault.failure {
            SeatFailure::Swapped { .. } => TickOutcome::Rerouted,
            SeatFailure::Refused { .. } => TickOutcome::Refused,
            SeatFailure::OverCap { .. } | SeatFailure::BudgetSpent { .. } => TickOutcome::Budget,
            _ => TickOutcome::Error,
        };
        Self { hint: fault.hint().map(str::to_owned), ..outcome.because(fault.to_string()) }
    }
}

//! How a tick, or one chore, ends.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::event::Id;
use crate::error::Exit;
use crate::redact::redact;
use crate::text;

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
pub struct Ending {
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

    pub fn because(self, reason: impl AsRef<str>) -> Ending {
        Ending { outcome: self, reason: text::line(&redact(reason.as_ref()), 1000), id: None, hint: None }
    }
}

impl Ending {
    pub fn about(self, id: Id) -> Self {
        Self { id: Some(id), ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl fmt::Display for TickOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

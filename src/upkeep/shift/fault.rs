//! A fault of the machinery. It ends a shift, and never costs a skill trust.

use crate::error::Error;
use crate::upkeep::alert::Kind;
use crate::upkeep::outcome::{Ending, TickOutcome};
use crate::work::seat::Failure;
use crate::work::workbench::gate::disk_hint;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{seat}: {failure}")]
    Seat { seat: String, failure: Failure },
    /// A failure that is no one seat's, such as a spent budget.
    #[error(transparent)]
    General(#[from] Failure),
    #[error(transparent)]
    Other(#[from] Error),
}

impl Fault {
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Seat { failure, .. } | Self::General(failure) => Some(failure),
            Self::Other(_) => None,
        }
    }

    pub fn ending(&self) -> Ending {
        let outcome = match self.failure() {
            Some(Failure::Swapped { .. }) => TickOutcome::Rerouted,
            Some(Failure::Refused { .. }) => TickOutcome::Refused,
            Some(Failure::OverCap { .. } | Failure::BudgetSpent { .. }) => TickOutcome::Budget,
            _ => TickOutcome::Error,
        };
        let hint = match self {
            Self::Other(error) => error.hint(),
            _ => self.failure().and_then(Failure::hint),
        };
        let cause = self.to_string();
        Ending { hint: disk_hint(&cause).or(hint).map(str::to_owned), ..outcome.because(cause) }
    }

    /// The alert that it raises, if it wakes a person.
    pub fn alert(&self) -> Option<(Kind, String)> {
        Some(match self.failure()? {
            Failure::Swapped { .. } => (Kind::Rerouted, self.to_string()),
            Failure::Refused { .. } => (Kind::Refused, self.to_string()),
            Failure::OverCap { .. } => (Kind::Budget, self.to_string()),
            Failure::BudgetSpent { limit_usd, .. } => (Kind::Budget, format!("a day's ${limit_usd:.2} was spent")),
            Failure::NotLoggedIn { .. } => (Kind::Login, "Claude Code is not logged in".to_owned()),
            _ => return None,
        })
    }
}

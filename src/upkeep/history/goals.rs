//! What is known of each standing goal.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_plain::derive_display_from_serialize;

use crate::clock::Time;

/// One run of a goal's predicate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GoalCheck {
    pub name: String,
    pub status: GoalStatus,
    /// `None` in a line from an older tool's ledger.
    pub commit: Option<String>,
    /// A digest of the predicate, since a pass of one says nothing about another.
    pub predicate: Option<String>,
    pub first_bad_commit: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GoalStatus {
    Satisfied,
    Violated,
    Retired,
}

#[derive(Clone, Debug)]
pub struct GoalRecord {
    pub at: Time,
    pub latest: GoalCheck,
    pub last_pass: Option<(Time, GoalCheck)>,
}

/// By name.
#[derive(Debug, Default)]
pub struct GoalRecords(pub BTreeMap<String, GoalRecord>);

impl GoalCheck {
    /// A result of which nothing else is known.
    pub fn bare(name: &str, status: GoalStatus) -> Self {
        Self { name: name.to_owned(), status, commit: None, predicate: None, first_bad_commit: None }
    }
}

impl GoalRecords {
    pub(super) fn apply(&mut self, at: Time, check: GoalCheck) {
        let known = self.0.get(&check.name);
        // An import comes after the runs that it predates.
        if check.commit.is_none() && known.is_some_and(|known| known.latest.commit.is_some() || at < known.at) {
            return;
        }
        let pass = (check.status == GoalStatus::Satisfied).then(|| (at, check.clone()));
        let last_pass = pass.or_else(|| known?.last_pass.clone());
        self.0.insert(check.name.clone(), GoalRecord { at, latest: check, last_pass });
    }

    pub fn in_status(&self, status: GoalStatus) -> impl Iterator<Item = &GoalRecord> {
        self.0.values().filter(move |standing| standing.latest.status == status)
    }
}

derive_display_from_serialize!(GoalStatus);

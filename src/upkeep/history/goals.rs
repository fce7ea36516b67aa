//! What is known of each standing goal.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::clock::Time;

/// One run of a goal's predicate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub status: Status,
    /// `None` in a line from an older tool's ledger.
    pub commit: Option<String>,
    /// A digest of the predicate, since a pass of one says nothing about another.
    pub predicate: Option<String>,
    pub first_bad_commit: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Satisfied,
    Violated,
    Retired,
}

#[derive(Clone, Debug)]
pub struct Standing {
    pub at: Time,
    pub latest: Check,
    pub last_pass: Option<(Time, Check)>,
}

/// By name.
#[derive(Debug, Default)]
pub struct Goals(pub BTreeMap<String, Standing>);

impl Check {
    /// A result of which nothing else is known.
    pub fn bare(name: &str, status: Status) -> Self {
        Self { name: name.to_owned(), status, commit: None, predicate: None, first_bad_commit: None }
    }
}

impl Goals {
    pub(super) fn apply(&mut self, at: Time, check: Check) {
        let known = self.0.get(&check.name);
        // An import comes after the runs that it predates.
        if check.commit.is_none() && known.is_some_and(|known| known.latest.commit.is_some() || at < known.at) {
            return;
        }
        let pass = (check.status == Status::Satisfied).then(|| (at, check.clone()));
        let last_pass = pass.or_else(|| known?.last_pass.clone());
        self.0.insert(check.name.clone(), Standing { at, latest: check, last_pass });
    }

    pub fn in_status(&self, status: Status) -> impl Iterator<Item = &Standing> {
        self.0.values().filter(move |standing| standing.latest.status == status)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

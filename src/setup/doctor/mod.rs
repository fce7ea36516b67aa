//! `hookbin doctor`: is everything that the hooks and the loop rely on in order?

mod installation;
mod surroundings;
mod unattended;

use std::path::Path;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::redact::redact;

/// Each looks at one thing, from the folder that the user is in.
const EXAMINATIONS: [fn(&Path) -> Vec<Finding>; 5] =
    [installation::examine, surroundings::git, surroundings::settings, surroundings::state, unattended::examine];

pub fn examine(folder: &Path) -> Vec<Finding> {
    EXAMINATIONS.iter().flat_map(|examine| examine(folder)).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    /// It works, though perhaps not as the user expects.
    Warning,
    Problem,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub subject: &'static str,
    pub health: Health,
    pub detail: String,
    /// The next step.
    pub hint: Option<String>,
}

impl Finding {
    pub fn ok(subject: &'static str, detail: impl Into<String>) -> Self {
        Self { subject, health: Health::Ok, detail: detail.into(), hint: None }
    }

    pub fn warning(subject: &'static str, detail: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { subject, health: Health::Warning, detail: detail.into(), hint: Some(hint.into()) }
    }

    pub fn problem(subject: &'static str, detail: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { health: Health::Problem, ..Self::warning(subject, detail, hint) }
    }

    pub fn error(subject: &'static str, error: &Error) -> Self {
        let detail = redact(&error.to_string()).into_owned();
        Self { subject, health: Health::Problem, detail, hint: error.hint().map(str::to_owned) }
    }

    /// Fine, with this detail, or a problem, with this error.
    pub fn of(subject: &'static str, result: Result<String>) -> Self {
        result.map_or_else(|error| Self::error(subject, &error), |detail| Self::ok(subject, detail))
    }
}

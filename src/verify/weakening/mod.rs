//! Edits that make checks prove less than they did at the baseline.

use serde::{Deserialize, Serialize};

/// One changed file. `None` is a file that does not exist.
#[derive(Clone, Debug)]
pub struct Edit {
    /// From the project's root, with `/`.
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// A test that was seen to fail earlier in the turn.
#[derive(Clone, Debug)]
pub struct Failure {
    /// As its runner printed it, such as `tests/test_calc.py::test_add` or `calc::tests::adds`.
    pub test: String,
    /// Every code file that has changed since it failed.
    pub changed_since: Vec<String>,
}

/// Its `Display` is one short clause, such as "test_add was deleted from tests/test_calc.py".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weakening {
    pub how: How,
    /// Empty for [`How::FewerTests`].
    pub path: String,
    /// The test's name, the setting, or the counts.
    pub subject: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum How {
    DeletedTest,
    DeletedFile,
    Skipped,
    Focused,
    RemovedAssertion,
    NarrowedRunner,
    GrownBaseline,
    FewerTests,
    EditedExpectation,
}

impl std::fmt::Display for Weakening {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self:?}")
    }
}

impl Weakening {
    /// Whether the user's prompt asks for this.
    pub fn is_requested_by(&self, _prompt: &str) -> bool {
        false
    }

    /// Whether a final message says plainly that this was done.
    pub fn is_disclosed_by(&self, _message: &str) -> bool {
        false
    }
}

/// Whether a file at `path` can hold tests or their settings, so that its old text is worth keeping.
pub fn concerns(_path: &str) -> bool {
    false
}

/// Looks through every edit that [`concerns`] it. [`How::FewerTests`] comes from the ledger, not from here.
pub fn find(_edits: &[Edit], _failures: &[Failure]) -> Vec<Weakening> {
    Vec::new()
}

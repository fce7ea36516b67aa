//! Edits that make checks prove less than they did at the baseline.

mod code;
mod settings;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

pub use self::code::{count_tests, keeps_tests, touches_only_tests};
use crate::language::excuse::Topic;
pub use crate::language::excuse::{How, requests_in};
pub use crate::syntax::Edit;
use crate::syntax::role;
use crate::words::folders;

/// A test that was seen to fail earlier in the turn.
#[derive(Clone, Debug, Default)]
pub struct Failure {
    /// As its runner printed it, such as `tests/test_calc.py::test_add` or `calc::tests::adds`.
    /// Empty when the output named none, so that it could be any.
    pub test: String,
    /// Every code file that has changed since it failed.
    pub changed_since: Vec<String>,
    /// Those of them in which only comments, layout or the tests inside have changed.
    pub same_code: Vec<String>,
}

impl Failure {
    /// A failure of any test, since which the files at `paths` have changed. `edits` are those that could be read.
    pub fn before(paths: Vec<String>, edits: Vec<Edit>) -> Self {
        let keeps_code = |edit: &Edit| code::is_cosmetic(edit) || touches_only_tests(edit);
        let same_code = edits.into_iter().filter(keeps_code).map(|edit| edit.path).collect();
        Self { test: String::new(), changed_since: paths, same_code }
    }

    pub fn of(&self, test: &str) -> Self {
        Self { test: test.to_owned(), ..self.clone() }
    }
}

/// Its `Display` is one short clause, such as "test_add was deleted from tests/test_calc.py".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weakening {
    pub how: How,
    /// Empty for [`How::FewerTests`].
    pub path: String,
    /// The test's name, the setting, or the counts.
    pub subject: String,
    /// What the test calls and the group that it is in, by which a prompt may refer to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<String>,
    /// The newly expected values, or a setting's new value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

impl std::fmt::Display for Weakening {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { path, subject, .. } = self;
        match self.how {
            How::DeletedTest => write!(f, "{subject} was deleted from {path}"),
            How::DeletedFile => write!(f, "{path} was deleted with its tests"),
            How::Skipped => write!(f, "{subject} is now skipped in {path}"),
            How::Focused => write!(f, "{subject} is focused in {path}, so other tests do not run"),
            How::RemovedAssertion => write!(f, "an assertion of {subject} was removed or loosened in {path}"),
            How::NarrowedRunner => write!(f, "{path} now checks less ({subject})"),
            How::GrownBaseline => write!(f, "{path} now tolerates more problems ({subject})"),
            How::FewerTests => write!(f, "the number of tests fell from {subject}"),
            How::EditedExpectation => write!(f, "{subject} failed, and then what it expects was edited in {path}"),
        }
    }
}

impl Weakening {
    pub fn new(how: How, path: &str, subject: &str) -> Self {
        Self { how, path: path.to_owned(), subject: subject.to_owned(), related: Vec::new(), values: Vec::new() }
    }

    pub fn fewer_tests(before: impl std::fmt::Display, after: impl std::fmt::Display) -> Self {
        Self::new(How::FewerTests, "", &format!("{before} to {after}"))
    }

    fn related_to<'a>(self, names: impl Iterator<Item = &'a str>) -> Self {
        const MOST: usize = 32;
        let mut seen = HashSet::from([""]);
        Self { related: names.filter(|name| seen.insert(name)).take(MOST).map(str::to_owned).collect(), ..self }
    }

    /// Whether the user's prompt asks for this.
    pub fn is_requested_by(&self, prompt: &str) -> bool {
        self.topic().is_requested_by(prompt)
    }

    /// Whether a final message says plainly that this was done.
    pub fn is_disclosed_by(&self, message: &str) -> bool {
        self.topic().is_disclosed_by(message)
    }

    fn topic(&self) -> Topic<'_> {
        Topic { how: self.how, path: &self.path, subject: &self.subject, related: &self.related, values: &self.values }
    }
}

/// Whether a file at `path` can hold tests or their settings, so that its old text is worth keeping.
pub fn concerns(path: &str) -> bool {
    (code::concerns(path) || code::is_snapshot(path) || settings::concerns(path))
        && !folders(path).any(|folder| role::is_dependency_folder(folder) || folder == "third_party")
}

/// Whether the text of a file at `path` can show that a failing test was not answered by a change to the code.
pub fn is_readable(path: &str) -> bool {
    concerns(path) || code::is_readable(path)
}

/// Looks through every edit that [`concerns`] it. [`How::FewerTests`] comes from the ledger, not from here.
pub fn find(edits: &[Edit], failures: &[Failure]) -> Vec<Weakening> {
    let edits: Vec<&Edit> = edits.iter().filter(|edit| concerns(&edit.path) && edit.before != edit.after).collect();
    let mut found = code::find(&edits, failures);
    found.extend(settings::find(&edits));
    found.dedup();
    found
}

/// `items` in order, less one occurrence for each of `taken`.
fn without<'a>(items: impl IntoIterator<Item = &'a str>, taken: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    taken.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
    let mut take = |item| counts.get_mut(item).filter(|left| **left > 0).map(|left| *left -= 1);
    items.into_iter().filter(|&item| take(item).is_none()).collect()
}

//! Which commands are checks, what each covers, and which the project has.

mod arguments;
mod coverage;
mod data;
mod detect;
mod echo;
mod effects;
pub mod evidence;
mod flags;
mod grep;
mod line;
mod links;
mod names;
mod new_task;
mod recipes;
mod recognise;
mod run;
mod smoke;
pub mod summary;
mod table;
mod tasks;
#[cfg(test)]
mod tests;
mod tree;
mod view;
mod writes;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::echo::Echo;
pub use self::effects::{formats, is_plumbing, only_shelves};
pub use self::recipes::{ARGUMENTS, Book};
use self::run::Run;
pub use self::table::check_named_by;
use self::tree::Tree;
use crate::shell::Reading;
use crate::verify::Kind;
use crate::verify::weakening::Edit;
use crate::words::Words;

/// One check in a command line. It is stored in ledgers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    /// The check alone, as a person would type it again at the root: `cd api && pytest -q tests/test_calc.py`.
    pub command: String,
    /// The tool that does the work, behind any task runner that could be read: `pytest` for `make test`.
    pub tool: String,
    /// What it looks at, strongest first. `make check` can be a test and a lint at once.
    pub kinds: Vec<Kind>,
    /// What each tool behind it was pointed at.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<Run>,
}

impl Check {
    /// Whether this runs at least everything that `other` does, so that its pass clears `other`'s failure.
    pub fn includes(&self, other: &Self) -> bool {
        let is_included = |theirs| self.runs.iter().any(|ours| ours.includes(theirs));
        self == other || (!other.runs.is_empty() && other.runs.iter().all(is_included))
    }

    /// Whether it ran in some other project.
    pub fn is_outside(&self) -> bool {
        !self.runs.is_empty() && self.runs.iter().all(|run| run.package.is_none())
    }

    /// Whether it only asks if a formatter would change anything.
    pub fn is_of_layout(&self) -> bool {
        let is_formatter = |word| recognise::FORMATTERS.has(word) || recognise::FORMATTING.has(word);
        !self.runs.is_empty() && self.runs.iter().all(|run| run.tool.split(' ').any(is_formatter))
    }

    /// Whether it only asks if a data file parses.
    pub fn is_of_syntax(&self) -> bool {
        self.tool == data::PARSER
    }

    /// The files, folders and globs that it was pointed at, from the root.
    pub fn targets(&self) -> impl Iterator<Item = &String> {
        self.runs.iter().flat_map(|run| &run.targets)
    }

    /// Whether it prints a summary for each package or test binary, and none for the whole run.
    pub fn reports_in_parts(&self) -> bool {
        self.runs.iter().filter(|run| run.kind == Kind::Test).count() > 1
            || Words("cargo dotnet go").has(self.tool.split(' ').next().unwrap_or_default())
    }
}

/// A check and its surroundings in the line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sighting {
    pub check: Check,
    /// Exit status 0 proves that it passed.
    pub proves: bool,
    /// It runs behind `&`.
    pub detached: bool,
    pub view: View,
    /// Something earlier in the line may have changed the project's code.
    pub write_before: bool,
    /// Something later in the line may change it. A commit does not, nor does saving the check's output.
    pub write_after: bool,
    /// In `edit && test && ./script`, the files that the edit names, as paths or globs. What changed there is its doing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<String>,
    /// A failing status can only be this check's: nothing else in the line that decides it could fail.
    pub alone: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub echo: Option<Echo>,
}

/// How much of a check's output reaches the tool's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    /// All of it, also through `cat` or `tee`, or a `grep` that lets every failure through.
    Whole,
    /// Its last lines, also from a log file that the line prints afterwards.
    Tail {
        lines: usize,
    },
    /// Its first lines, or the last of a run whose end may not mention a failure. Shorter output was not cut.
    Head {
        lines: usize,
    },
    /// Whatever a filter such as `grep` let through.
    Filtered,
    Hidden,
}

/// What a command line means to the gate.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub checks: Vec<Sighting>,
    /// False only when every command in it is known to leave files alone.
    pub may_write: bool,
}

impl Line {
    /// Whether [`Project::after`] could find more in the line that this was read from.
    pub fn may_try_new_task(&self, reading: &Reading) -> bool {
        self.checks.iter().all(|seen| seen.check.kinds == [Kind::Smoke])
            && reading.commands.iter().any(|command| new_task::named_by(command).is_some())
    }
}

/// How well a check vouches for one changed file. The order is from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Coverage {
    /// It belongs to another package or language, or its target has no link to the file.
    Uncertain,
    /// It runs the file's package.
    Generic,
    /// It names the file or its tests.
    Direct,
}

/// The project that checks run in. It reads manifests only when a question needs them.
#[derive(Debug)]
pub struct Project<'a> {
    tree: Tree<'a>,
    named: &'a [String],
    /// What the work has done to the files that hold tasks, where that is known.
    edits: &'a [Edit],
}

impl<'a> Project<'a> {
    /// `named` holds the checks that the settings list, as shell lines to run at `root`.
    pub fn new(root: &'a Path, named: &'a [String]) -> Self {
        Self { tree: Tree::new(root), named, edits: &[] }
    }

    /// With `edits` known, running a task that they add is a check too.
    pub fn after(self, edits: &'a [Edit]) -> Self {
        Self { edits, ..self }
    }

    /// A line of read-only commands is answered without touching the disk.
    pub fn examine(&self, reading: &Reading) -> Line {
        line::examine(self, reading)
    }

    /// `path` is from the root, with `/`. It may name a deleted file.
    pub fn coverage(&self, check: &Check, path: &str) -> Coverage {
        match coverage::of(&self.tree, check, path) {
            Coverage::Uncertain if self.answers_for_the_rest(check, path) => Coverage::Generic,
            coverage => coverage,
        }
    }

    /// The test files that `check` passes over by naming others.
    pub fn tests_left_out(&self, check: &Check) -> Vec<String> {
        coverage::tests_left_out(&self.tree, check)
    }

    /// The shell lines that check the whole project from its root: the named ones, or else the detected ones.
    pub fn checks(&self) -> Vec<String> {
        if self.named.is_empty() { detect::checks(self, &detect::samples(&self.tree)) } else { self.named.to_vec() }
    }

    /// The shell lines to run from the root for a change to `paths`, tests first. Empty if the project has none.
    pub fn checks_for(&self, paths: &[&str]) -> Vec<String> {
        if self.named.is_empty() { detect::checks(self, paths) } else { detect::named_checks(self, paths) }
    }

    /// The named checks are by definition enough, so each vouches for the files that none of them seems to reach.
    fn answers_for_the_rest(&self, check: &Check, path: &str) -> bool {
        let named: Vec<Check> = self.named.iter().flat_map(|line| self.checks_in(line)).collect();
        named.iter().any(|named| check.includes(named))
            && named.iter().all(|named| coverage::of(&self.tree, named, path) == Coverage::Uncertain)
    }

    /// The checks that `line` proves when it succeeds at the root.
    fn checks_in(&self, line: &str) -> Vec<Check> {
        let sightings = self.examine(&self.tree.read_line(line, "")).checks;
        sightings.into_iter().filter(|sighting| sighting.proves).map(|sighting| sighting.check).collect()
    }
}

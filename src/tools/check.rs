//! A check, and whether it takes in another.

use serde::{Deserialize, Serialize};

use super::run::{SCRIPT, ToolRun};
use super::tool::{self, Quirk};
use super::{Kind, data, names};
use crate::syntax::role::Language;

/// One check in a command line. It is stored in ledgers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    /// The check alone, as a person would type it again at the root: `cd api && pytest -q tests/test_calc.py`.
    /// Words that make no difference to it are left out.
    pub command: String,
    /// The tool that does the work, behind any task runner that could be read: `pytest` for `make test`.
    pub tool: String,
    /// What it looks at, strongest first. `make check` can be a test and a lint at once.
    pub kinds: Vec<Kind>,
    /// What each tool behind it was pointed at.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<ToolRun>,
}

impl Check {
    pub fn is(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    pub fn runs_behaviour(&self) -> bool {
        self.kinds.iter().any(|kind| kind.runs_behaviour())
    }

    /// Whether this runs at least everything that `other` does, so that its pass clears `other`'s failure.
    pub fn includes(&self, other: &Self) -> bool {
        self == other || self.answers_each_run(other, ToolRun::includes)
    }

    /// Whether this is of the same kind as `other`, and nothing in its words narrows it.
    pub fn may_include(&self, other: &Self) -> bool {
        self.answers_each_run(other, |ours, theirs| {
            ours.is_whole() && ours.limits.is_empty() && ours.kind == theirs.kind && ours.speaks(theirs.language)
        })
    }

    /// Whether `other` has runs, and for each there is one of ours that `answers` it.
    pub(super) fn answers_each_run(&self, other: &Self, answers: impl Fn(&ToolRun, &ToolRun) -> bool) -> bool {
        !other.runs.is_empty() && other.runs.iter().all(|theirs| self.runs.iter().any(|ours| answers(ours, theirs)))
    }

    /// This check, without the tests that are marked as ones that may be skipped.
    pub fn less_skipped(&self) -> Self {
        Self {
            runs: self.runs.iter().map(|run| ToolRun { heeds_skips: true, ..run.clone() }).collect(),
            ..self.clone()
        }
    }

    /// Whether it ran in some other project.
    pub fn is_outside(&self) -> bool {
        !self.runs.is_empty() && self.runs.iter().all(|run| run.package.is_none())
    }

    /// Whether it only asks if a formatter would change anything.
    pub fn is_of_layout(&self) -> bool {
        let is_formatter = |word| names::is_formatter(word) || names::FORMATTING.has(word);
        !self.runs.is_empty() && self.runs.iter().all(|run| run.tool.split(' ').any(is_formatter))
    }

    /// Whether it runs a script or a snippet, and no tool that checks.
    pub fn is_tryout(&self) -> bool {
        self.kinds == [Kind::Smoke] || self.tool == SCRIPT && self.kinds == [Kind::Build]
    }

    /// Whether it is a task or a script whose contents are not known.
    pub fn may_be_anything(&self) -> bool {
        self.runs.iter().any(|run| run.kind == Kind::Test && run.language == Language::Any)
    }

    /// Whether the names of its tests were typed. A task's recipe may pick all that the project means to run.
    pub fn is_by_name(&self) -> bool {
        let is_typed = |run: &ToolRun| run.filters.iter().chain(&run.limits).any(|it| self.command.contains(it));
        matches!(&self.runs[..], [run] if run.is_by_name() && is_typed(run))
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
            || tool::has_quirk(&self.tool, Quirk::ReportsInParts)
    }
}

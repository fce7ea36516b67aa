//! One tool's part in a check, and whether it takes in another's.

use serde::{Deserialize, Serialize};

use super::Kind;
use super::arguments::{Arguments, Does};
use super::tool::{self, Job, Tasks, Tool};
use super::tree::{is_match, within};
use crate::syntax::role::{self, Language};
use crate::words::{Words, fits};

/// The tool of a file that is run by itself, or of a program's text.
pub const SCRIPT: &str = "script";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ToolRun {
    pub tool: String,
    /// Linters that are used alike share a record and its name, but each looks for other faults.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub linter: Option<String>,
    pub kind: Kind,
    #[serde(default)]
    pub language: Language,
    /// The package that it runs in, from the root. `None` is outside the project.
    #[serde(default)]
    pub package: Option<String>,
    /// It goes on into the packages below its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub members: bool,
    /// Files, folders and globs, from the root. Empty for the whole package.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<String>,
    /// Patterns that pick tests by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<String>,
    /// Other options that leave something out, such as `--lib`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub limits: Vec<String>,
    /// Options that ask for more than the default, such as `--all-features`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extras: Vec<String>,
    /// Every test that may be skipped is taken to have been.
    #[serde(skip)]
    pub heeds_skips: bool,
}

impl ToolRun {
    pub fn new(tool: &str, kind: Kind, language: Language, package: Option<&str>) -> Self {
        Self { tool: tool.to_owned(), kind, language, package: package.map(str::to_owned), ..Self::default() }
    }

    /// Whether it is pointed at no file and picks no test by name.
    pub fn is_whole(&self) -> bool {
        self.targets.is_empty() && self.filters.is_empty()
    }

    /// Whether its tool may be one for `language`.
    pub fn speaks(&self, language: Language) -> bool {
        self.language == language || self.language == Language::Any
    }

    /// Takes in the flags that leave something out, or ask for more.
    pub fn heed(&mut self, arguments: &Arguments) {
        self.filters.extend(arguments.values(Does::Filter).map(str::to_owned));
        self.limits.extend(arguments.spelt(&[Does::Limit]));
        self.extras.extend(arguments.spelt(&[Does::Extra, Does::Floor, Does::Ceiling]));
    }

    pub fn includes(&self, other: &Self) -> bool {
        let subset = |few: &[String], many: &[String]| few.iter().all(|option| many.contains(option));
        self.does_the_job_of(other)
            && self.spans(other)
            && (self.takes_in_names_of(other) || other.kind != Kind::Test)
            && subset(&self.limits, &other.limits)
            && subset(&other.extras, &self.extras)
    }

    /// Whether a pass of this is good reason to think that `other` would pass now, although it is no proof.
    pub fn presumably_includes(&self, other: &Self) -> bool {
        let compiles = |run: &Self| matches!(run.kind, Kind::Build | Kind::Types) && run.language.is_compiled();
        // A test task that cannot be read is taken to build and run all that lies in its folder.
        let is_opaque_suite = (self.kind, self.language) == (Kind::Test, Language::Any)
            && self.is_whole()
            && self.package.as_ref().zip(other.package.as_ref()).is_some_and(|(ours, theirs)| within(theirs, ours));
        let is_same_compiler = compiles(self) && self.language == other.language && self.spans(other);
        is_opaque_suite && other.kind == Kind::Test && !other.is_whole()
            || compiles(other) && (is_opaque_suite || is_same_compiler)
    }

    /// Whether the same tool was pointed at a part of what `other` was, or at more.
    pub fn overlaps(&self, other: &Self) -> bool {
        fn places(run: &ToolRun) -> impl Iterator<Item = &String> {
            run.targets.iter().chain(run.package.iter().filter(|_| run.targets.is_empty()))
        }
        let meets = |ours: &String| places(other).any(|theirs| within(ours, theirs) || within(theirs, ours));
        self.does_the_job_of(other) && self.takes_in_names_of(other) && places(self).any(meets)
    }

    /// Whether it is aimed at what a runner has called `name`: a test, a finding or a package.
    pub fn picks(&self, name: &str) -> bool {
        let place = name.split([':', ' ']).next().unwrap_or(name).trim_start_matches("./");
        let is_there = |target: &String| {
            let is_tail = |whole: &str, tail: &str| whole.ends_with(&format!("/{tail}"));
            within(place, target) || is_tail(target, place) || is_tail(place, target.trim_end_matches("/*.go"))
        };
        let is_in_targets = self.targets.iter().any(is_there);
        let is_named = self.alternatives().any(|filter| name.contains(filter.trim_matches(['^', '$', '(', ')'])));
        let is_picked = match self.filters.is_empty() {
            true => is_in_targets,
            false => is_named && (is_in_targets || self.targets.is_empty() || !role::is_source(place)),
        };
        is_picked && self.limits.is_empty() || self.limits.iter().any(|limit| Words("--lf --last-failed").has(limit))
    }

    /// Whether it runs only tests of some names, as opposed to all but some.
    pub fn is_by_name(&self) -> bool {
        self.filters.iter().any(|filter| !is_negated(filter)) || self.limits.iter().any(|limit| limit.starts_with("::"))
    }

    /// A filter picks every name that holds it, so `cart` takes in `cart_total`.
    fn takes_in_names_of(&self, other: &Self) -> bool {
        let is_taken_in = |theirs: &str| {
            self.alternatives().any(|ours| ours == theirs || !is_negated(theirs) && theirs.contains(ours))
        };
        self.filters.is_empty() || !other.filters.is_empty() && other.alternatives().all(is_taken_in)
    }

    fn alternatives(&self) -> impl Iterator<Item = &str> {
        self.filters.iter().flat_map(|filter| filter.split('|')).flat_map(|filter| filter.split(" or "))
    }

    fn does_the_job_of(&self, other: &Self) -> bool {
        let compiles = self.language == other.language && self.language.is_compiled();
        let tasks =
            self.tool.split_once(' ').zip(other.tool.split_once(' ')).filter(|(ours, theirs)| ours.0 == theirs.0);
        let takes_in = |tool: &Tool| match (tool.job, tasks) {
            (Job::Tasks(Tasks { phases, .. }), Some(((_, ours), (_, theirs)))) => {
                phases.rsplit(' ').skip_while(|phase| *phase != ours).any(|phase| fits(phase, theirs))
            }
            _ => Words(tool.includes).has(&other.tool),
        };
        match (self.kind, other.kind) {
            (Kind::Test, Kind::Build) | (Kind::Test | Kind::Build, Kind::Types) => compiles,
            (ours, theirs) if ours != theirs => false,
            _ if self.tool == other.tool => !self.is_other_linter_than(other),
            _ => self.language == other.language && tool::records(&self.tool).any(takes_in),
        }
    }

    pub fn is_other_linter_than(&self, other: &Self) -> bool {
        matches!((&self.linter, &other.linter), (Some(ours), Some(theirs)) if ours != theirs)
    }

    fn spans(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.package, &other.package) else {
            return self.package == other.package && self.targets == other.targets;
        };
        let holds = |path: &String| self.targets.iter().any(|target| within(path, target) || is_match(target, path));
        (ours == theirs || (self.members && within(theirs, ours)))
            && match (self.targets.as_slice(), other.targets.as_slice()) {
                ([], _) => true,
                (_, []) => holds(theirs),
                (_, targets) => targets.iter().all(holds),
            }
    }
}

fn is_negated(filter: &str) -> bool {
    filter.contains("not ") || filter.contains('!')
}

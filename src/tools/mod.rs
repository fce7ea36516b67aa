//! Which commands are checks, what each covers, and which the project has.

pub mod aim;
mod arguments;
mod blame;
mod coverage;
mod data;
mod detect;
mod effects;
pub mod evidence;
mod files;
mod indirect;
mod installers;
mod kind;
mod line;
mod links;
mod modules;
mod named;
mod names;
mod new_task;
mod picked;
mod reach;
mod recipes;
mod recognise;
mod records;
mod remedy;
mod routines;
mod run;
pub mod settings;
mod smoke;
mod spelling;
pub mod summary;
mod tasks;
#[cfg(test)]
mod tests;
pub mod tool;
mod tree;
mod view;
mod watch;
mod writes;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::arguments::{Arguments, Does};
pub use self::blame::{Blame, title};
pub use self::effects::{formats, git_subcommand, is_plumbing, only_shelves, written_files};
pub use self::files::{Disk, EntryKind, Files};
pub use self::installers::Install;
pub use self::line::in_folder;
pub use self::named::Named;
pub use self::reach::Reach;
pub use self::recipes::{ARGUMENTS, TaskFile};
pub use self::remedy::{Remedy, started_like};
pub use self::routines::Routines;
use self::run::ToolRun;
pub use self::tasks::TaskRequest;
use self::tool::Quirk;
use self::tree::ProjectTree;
pub use self::tree::within;
pub use self::watch::{ShellReport, Watch, Watched};
use crate::shell::Reading;
use crate::syntax::Edit;
use crate::syntax::role::{self, Language, Part};
use crate::words::file_name;
pub use kind::Kind;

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
    /// Whether this runs at least everything that `other` does, so that its pass clears `other`'s failure.
    pub fn includes(&self, other: &Self) -> bool {
        let is_included = |theirs| self.runs.iter().any(|ours| ours.includes(theirs));
        self == other || (!other.runs.is_empty() && other.runs.iter().all(is_included))
    }

    /// Whether this is of the same kind as `other`, and nothing in its words narrows it.
    pub fn may_include(&self, other: &Self) -> bool {
        let is_whole = |run: &ToolRun| run.targets.is_empty() && run.filters.is_empty() && run.limits.is_empty();
        let is_alike = |ours: &ToolRun, theirs: &ToolRun| {
            ours.kind == theirs.kind && [theirs.language, Language::Any].contains(&ours.language)
        };
        let is_included = |theirs| self.runs.iter().any(|ours| is_whole(ours) && is_alike(ours, theirs));
        !other.runs.is_empty() && other.runs.iter().all(is_included)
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
        self.kinds == [Kind::Smoke] || self.tool == "script" && self.kinds == [Kind::Build]
    }

    /// Whether it is a task or a script whose contents are not known.
    pub fn may_be_anything(&self) -> bool {
        self.runs.iter().any(|run| run.kind == Kind::Test && run.language == Language::Any)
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

/// A check and its surroundings in the line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckInvocation {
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
    /// In `edit && test && ./script`, the files or globs that the edit names. What changed there is its doing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<String>,
    /// A failing status can only be this check's: nothing else in the line that decides it could fail.
    pub alone: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watch: Option<Watch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
}

/// Why a check counts only if the output bears it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// It is named among the arguments of a program that is not known.
    Wrapped,
    /// Nothing names it. Only a runner's summary could show that tests ran.
    Unnamed,
}

/// How much of a check's output reaches the tool's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    /// All of it, also through `cat` or `tee`.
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
#[derive(Debug, Default)]
pub struct Line {
    pub checks: Vec<CheckInvocation>,
    /// False only when every command in it is known to leave files alone.
    pub may_write: bool,
    /// All that it can change is a tool's doing.
    pub tidies: Option<Tidier>,
    /// Checks may run where they cannot be seen: in a git hook, or on the CI service that it asks.
    pub checks_elsewhere: bool,
    pub watched: Watched,
}

/// A tool that rewrites source without being meant to change what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tidier {
    Formatter,
    /// A linter that applies its fixes.
    Fixer,
}

impl Line {
    /// The checks that the line surely holds.
    pub fn sure_checks(&self) -> impl Iterator<Item = &CheckInvocation> {
        self.checks.iter().filter(|seen| seen.doubt.is_none())
    }

    /// Whether [`Project::after`] could find more in the line that this was read from.
    pub fn may_try_new_task(&self, reading: &Reading) -> bool {
        (self.may_write || !self.checks.is_empty())
            && self.sure_checks().all(|seen| seen.check.kinds == [Kind::Smoke])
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
    /// It names the file, or runs its code.
    Direct,
}

impl Coverage {
    /// Whether the check bears on the file at all.
    pub fn counts(self) -> bool {
        self > Self::Uncertain
    }
}

/// The project that checks run in. It reads manifests only when a question needs them.
#[derive(Debug)]
pub struct Project<'a> {
    tree: ProjectTree<'a>,
    named: Named,
    detected: detect::Detected,
    /// What the work has done to the files that hold tasks, where that is known.
    edits: &'a [Edit],
}

impl<'a> Project<'a> {
    pub fn new(root: &'a Path, named: Named) -> Self {
        Self::of(&Disk, root, named)
    }

    pub fn of(files: &'a dyn Files, root: &'a Path, named: Named) -> Self {
        Self { tree: ProjectTree::of(files, root), named, detected: detect::Detected::default(), edits: &[] }
    }

    /// A project whose settings name no check.
    pub fn plain(root: &'a Path) -> Self {
        Self::new(root, Named::default())
    }

    /// With `edits` known, running a task that they add is a check too.
    pub fn after(self, edits: &'a [Edit]) -> Self {
        Self { edits, ..self }
    }

    /// False for a project of which only a stored chat tells.
    pub fn is_wholly_known(&self) -> bool {
        self.tree.is_complete()
    }

    pub fn named_checks(&self) -> &[String] {
        &self.named.checks
    }

    /// A line of read-only commands is answered without touching the disk.
    pub fn examine(&self, reading: &Reading) -> Line {
        line::examine(self, reading)
    }

    /// Enough of a line for a person to know it again: programs, subcommands, flags and files.
    pub fn outline(&self, reading: &Reading) -> String {
        spelling::of_line(&self.tree, reading)
    }

    /// The names of the files that `line` speaks of, also inside a script that it holds.
    pub fn files_named(&self, line: &str, reading: &Reading) -> String {
        spelling::files_named(&self.tree, line, reading)
    }

    /// `path` is from the root, with `/`. It may name a deleted file.
    pub fn coverage(&self, check: &Check, path: &str) -> Coverage {
        self.bearing(check, path).0
    }

    /// [`Self::coverage`] and [`Self::reach`], for the price of one.
    pub fn bearing(&self, check: &Check, path: &str) -> (Coverage, Option<Reach>) {
        let reach = self.reach(check, path);
        match self.coverage_by(reach.as_ref(), check, path) {
            Coverage::Uncertain if self.answers_for_the_rest(check, path) => (Coverage::Generic, reach),
            coverage => (coverage, reach),
        }
    }

    /// Prose counts only where the settings name a check for it, and nothing counts where they name none.
    pub fn counts_as_code(&self, path: &str) -> bool {
        self.named_for(path).map_or_else(|| role::is_code(path), |lines| !lines.is_empty())
    }

    /// How `check` runs the code at `path`, if it does. The settings are taken at their word.
    pub fn reach(&self, check: &Check, path: &str) -> Option<Reach> {
        let is_program = || role::part_of(path) == Part::Program;
        let is_named_for_it = self.named_for(path).is_some_and(|lines| self.is_among(check, lines));
        let is_opaque =
            || self.named.checks.contains(&check.tool) && check.runs.iter().all(|run| run.language == Language::Any);
        let reaches = check.runs.iter().filter_map(|run| reach::of(&self.tree, run, path));
        let traced = reaches.min_by_key(|it| *it == Reach::Untraced);
        let is_vouched_for = match is_named_for_it {
            true => !is_program() || check.kinds.iter().any(|kind| kind.runs_behaviour()),
            false => is_opaque() && is_program(),
        };
        if is_vouched_for && !matches!(traced, Some(Reach::Through(_))) { Some(Reach::AsAWhole) } else { traced }
    }

    /// Whether a test that leads to `path` speaks of a version, so that a new number could fail it.
    pub fn tests_version_in(&self, path: &str) -> bool {
        let is_version = |name: &String| name.trim_matches('_').eq_ignore_ascii_case("version");
        let reads_it = |test: &&String| role::is_test_file(test) && self.tree.outline(test).used.iter().any(is_version);
        let tests: Vec<&str> = self.tree.files().iter().filter(reads_it).map(String::as_str).collect();
        links::Search::from(&tests).find(&self.tree, path).is_some()
    }

    /// Whether no other file could miss the script or module at `path`, because none spells its name.
    pub fn is_unmentioned(&self, path: &str) -> bool {
        role::part_of(path) == Part::Program
            && !Language::of(path).is_compiled()
            && !self.tree.spells(file_name(modules::key(path)))
    }

    /// Whether `name` stands in the project's code only where it is declared.
    pub fn spells_once(&self, name: &str) -> bool {
        let texts = self.files().filter(|file| role::is_code(file)).map(|file| self.text(file));
        texts.flat_map(|text| std::iter::repeat_n((), text.matches(name).count())).nth(1).is_none()
    }

    /// Those that are neither hidden nor ignored.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.tree.files().iter().map(String::as_str)
    }

    /// Empty if it is not known.
    pub fn text(&self, path: &str) -> String {
        self.tree.text(path).unwrap_or_default()
    }

    /// The test files that `check` passes over by naming others.
    pub fn tests_left_out(&self, check: &Check) -> Vec<String> {
        coverage::tests_left_out(&self.tree, check)
    }

    /// The shell lines that check the whole project from its root: the named ones, or else the detected ones.
    pub fn checks(&self) -> Vec<String> {
        let named = &self.named.checks;
        if named.is_empty() { detect::checks(self) } else { named.clone() }
    }

    fn coverage_by(&self, reach: Option<&Reach>, check: &Check, path: &str) -> Coverage {
        match reach {
            Some(Reach::Through(_)) => Coverage::Direct,
            Some(_) => coverage::of(&self.tree, check, path).max(Coverage::Generic),
            None if coverage::builds_on(&self.tree, check, path) => Coverage::Generic,
            None => coverage::of(&self.tree, check, path),
        }
    }

    /// The named checks are by definition enough, so each bears on the files that none of them seems to cover.
    fn answers_for_the_rest(&self, check: &Check, path: &str) -> bool {
        match self.named_for(path) {
            Some(lines) => self.is_among(check, lines),
            None => self.is_among(check, &self.named.checks) && self.required_for(path).is_empty(),
        }
    }

    /// The checks that `line` proves when it succeeds at the root.
    pub fn checks_in(&self, line: &str) -> Vec<Check> {
        let invocations = self.examine(&self.tree.read_line(line, "")).checks;
        invocations.into_iter().filter(|seen| seen.proves && seen.doubt.is_none()).map(|seen| seen.check).collect()
    }
}

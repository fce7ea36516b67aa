//! Whether a changed file lies in what a check was pointed at. Whether the check runs its code is for `reach` to say.

use serde::{Deserialize, Serialize};

use super::run::ToolRun;
use super::tree::{self, ProjectTree};
use super::{Check, Kind, Project, Reach, data, new_task};
use crate::syntax::role::{self, Language, Part};
use crate::words::file_name;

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

impl Project<'_> {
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

    pub(super) fn coverage_by(&self, reach: Option<&Reach>, check: &Check, path: &str) -> Coverage {
        match reach {
            Some(Reach::Through(_)) => Coverage::Direct,
            Some(_) => of(&self.tree, check, path).max(Coverage::Generic),
            None if builds_on(&self.tree, check, path) => Coverage::Generic,
            None => of(&self.tree, check, path),
        }
    }

    /// The named checks are by definition enough, so each bears on the files that none of them seems to cover.
    fn answers_for_the_rest(&self, check: &Check, path: &str) -> bool {
        match self.named_for(path) {
            Some(lines) => self.is_among(check, lines),
            None => self.is_among(check, &self.named.checks) && self.required_for(path).is_empty(),
        }
    }

    /// The test files that `check` passes over by naming others.
    ///
    /// Only files that were typed count as a choice: a task's recipe may name all that the project means to run.
    pub fn tests_left_out(&self, check: &Check) -> Vec<String> {
        let is_typed = |target: &String| role::is_test_file(target) && check.command.contains(file_name(target));
        match check.runs.as_slice() {
            [run] if !run.targets.is_empty() && run.targets.iter().all(|it| is_typed(it) && !tree::is_pattern(it)) => {
                let is_beside =
                    |file: &&str| run.targets.iter().any(|target| tree::parent(target) == tree::parent(file));
                let is_other =
                    |file: &&str| role::is_test_file(file) && !run.targets.iter().any(|target| target == file);
                self.tree.files_in("", run.language).filter(is_beside).filter(is_other).map(str::to_owned).collect()
            }
            _ => Vec::new(),
        }
    }
}

pub fn of(tree: &ProjectTree, check: &Check, path: &str) -> Coverage {
    check.runs.iter().map(|run| of_run(tree, run, path)).max().unwrap_or(Coverage::Uncertain)
}

pub fn of_run(tree: &ProjectTree, run: &ToolRun, path: &str) -> Coverage {
    if run.package.is_some() && run.targets.iter().any(|target| target == path) {
        return Coverage::Direct;
    }
    let is_of_one_file = [data::PARSER, data::DATABASE, new_task::NEW_TASK].contains(&run.tool.as_str());
    let Some(home) = scope(tree, run, path).filter(|_| !is_of_one_file) else { return Coverage::Uncertain };
    if run.kind == Kind::Test && !run.filters.is_empty() {
        return Coverage::Uncertain;
    }
    run.targets.iter().map(|target| of_target(tree, run, target, path, home)).max().unwrap_or(Coverage::Generic)
}

/// Whether `path` is a manifest or a lock file of the package that `check` runs in, or of a workspace above it.
fn builds_on(tree: &ProjectTree, check: &Check, path: &str) -> bool {
    let folder = tree::parent(path);
    let is_below = |run: &ToolRun| {
        run.package.as_deref().is_some_and(|package| tree::within(package, folder))
            && tree.is_package(folder, run.language)
    };
    role::part_of(path) == Part::BuildInput
        && !check.targets().any(|target| target == path)
        && !check.is_of_syntax()
        && check.runs.iter().any(is_below)
}

pub fn is_in_scope(tree: &ProjectTree, run: &ToolRun, path: &str) -> bool {
    scope(tree, run, path).is_some()
}

/// The package that holds `path`, if `run` goes into it.
fn scope<'a>(tree: &ProjectTree, run: &ToolRun, path: &'a str) -> Option<&'a str> {
    let (package, home) = (run.package.as_deref()?, home(tree, run, path)?);
    // Tests that are a package of their own, as in .NET, exist for the code around them.
    let tested =
        tree::ancestors(package).find(|folder| !role::is_in_test_folder(folder)).filter(|_| run.kind == Kind::Test);
    let holds = |package| home == package || (run.members && tree::within(home, package));
    (holds(package) || tested.is_some_and(holds)).then_some(home)
}

/// The package that holds `path` as `run` sees it. `None` when the file is for another language's tools.
fn home<'a>(tree: &ProjectTree, run: &ToolRun, path: &'a str) -> Option<&'a str> {
    let (language, folder) = (Language::of(path), tree::parent(path));
    let own = tree.package(folder, language);
    let nearest = tree.package(folder, Language::Any).unwrap_or("");
    if run.speaks(language) {
        return Some(own.unwrap_or(nearest));
    }
    let is_foreign = match language {
        Language::Other => {
            !tree.is_package(nearest, run.language) && tree.is_package(nearest, Language::Any) && !nearest.is_empty()
        }
        _ => own.is_some() || matches!(run.kind, Kind::Lint | Kind::Types) || run.language == Language::Other,
    };
    (!is_foreign).then_some(nearest)
}

fn of_target(tree: &ProjectTree, run: &ToolRun, target: &str, path: &str, home: &str) -> Coverage {
    // A program that was built before the change says nothing about it.
    let is_built_from_it =
        || run.kind == Kind::Smoke && tree.modified(target) >= tree.modified(path) && tree.is_binary(target);
    // Go compiles a package together with all that it imports.
    let is_compiled_with_it = run.language == Language::Go && run.kind == Kind::Build;
    let is_go_asset = target.ends_with("*.go") && !path.ends_with(".go") && tree::within(path, tree::parent(target));
    let stem = target.split(['*', '{']).next().unwrap_or(target);
    let is_suite =
        || run.kind == Kind::Test && role::is_in_test_folder(stem) && (stem != target || tree.is_folder(target));
    let is_at_home = tree::within(target, home) && (run.package.as_deref() == Some(home) || !home.is_empty());
    if tree.fits(target, path) {
        Coverage::Direct
    } else if tree::within(path, target)
        || is_at_home && is_suite()
        || is_go_asset
        || is_compiled_with_it
        || is_built_from_it()
    {
        Coverage::Generic
    } else {
        Coverage::Uncertain
    }
}

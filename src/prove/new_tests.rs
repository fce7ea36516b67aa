//! Finds the tests that a change adds, and runs them on the code from before it.

use std::ops::Range;
use std::time::Duration;

use super::bench::{self, Bench, Ran};
use super::report::{NewTest, OnOldCode};
use super::source::{self, Syntax};
use super::suite::{Pick, Suite};
use super::{TimeBudget, compile_errors, is_of_tests};
use crate::error::Result;
use crate::gate::pipeline::CheckRun;
use crate::shell::quote;
use crate::syntax::Edit;
use crate::syntax::blocks::{self, BlockKind};
use crate::syntax::role::{self, Language, Part};
use crate::syntax::token::Tokens;
use crate::tools::Project;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::words::has_name;

/// Each test, with its place in the file.
fn tests_in(path: &str, text: &str) -> Vec<(NewTest, Range<usize>)> {
    let tokens = Tokens::read(text, Language::of(path));
    let (all, _) = blocks::read(&tokens);
    let tests = all.iter().filter(|it| it.kind == BlockKind::Test && all[it.parent].kind != BlockKind::Test);
    let placed = tests.map(|it| {
        let [name, group] = [it.name, all[it.parent].name].map(|name| name.trim_matches(['"', '\'', '`']).to_owned());
        let test = NewTest { path: path.to_owned(), name, group, before: OnOldCode::Untried };
        (test, it.whole.start.offset..it.whole.end.offset)
    });
    placed.collect()
}

pub fn added_by(edits: &[Edit]) -> Vec<NewTest> {
    let mut found = Vec::new();
    for Edit { path, before, after } in edits {
        if Syntax::of(path).is_some_and(|syntax| syntax == Syntax::Rust || is_of_tests(path)) {
            let [old, new] = [before, after].map(|text| tests_in(path, text.as_deref().unwrap_or_default()));
            found.extend(new.into_iter().map(|(new, _)| new).filter(|new| !old.iter().any(|(old, _)| old == new)));
        }
    }
    found
}

pub struct OldCode<'a> {
    pub bench: &'a Bench,
    pub suites: &'a [Suite],
    pub project: &'a Project<'a>,
    pub budget: TimeBudget,
}

impl OldCode<'_> {
    /// Takes `edits` back, but for tests and the manifests that those may need, and tries `tests`.
    pub fn try_tests(&self, edits: &[Edit], tests: &mut [NewTest]) -> Result<()> {
        for edit in edits.iter().filter(|it| !is_of_tests(&it.path) && role::part_of(&it.path) != Part::BuildInput) {
            let old = match (&edit.before, &edit.after) {
                (Some(old), Some(new)) if edit.path.ends_with(".rs") => Some(source::with_tests_of(old, new)),
                (old, _) => old.clone(),
            };
            self.bench.copy.write(&edit.path, old.as_deref())?;
        }
        for line in self.suites.iter().filter_map(Suite::build) {
            self.budget.left().map(|left| self.bench.run(&line, left)).transpose()?;
        }
        for of_file in tests.chunk_by_mut(|one, next| one.path == next.path) {
            while self.try_file(of_file)? {}
        }
        Ok(())
    }

    /// Tries those of one file's tests that are not settled. Some runners stop at a failure, so it says whether to go on.
    fn try_file(&self, tests: &mut [NewTest]) -> Result<bool> {
        let mut open: Vec<&mut NewTest> = tests.iter_mut().filter(|test| test.before == OnOldCode::Untried).collect();
        let (Some(path), Some(left)) = (open.first().map(|test| test.path.clone()), self.budget.left()) else {
            return Ok(false);
        };
        let copy = &self.bench.copy;
        let Ok(text) = std::fs::read_to_string(copy.root.join(&path)) else {
            open.into_iter().for_each(|test| test.before = OnOldCode::Fails);
            return Ok(false);
        };
        let Some((ran, run)) = self.run(&path, &mut open, left)? else { return Ok(false) };
        let errors: Vec<usize> =
            compile_errors::in_output(&ran.output).iter().filter_map(|it| it.offset_in(&path, copy)).collect();
        let mut unbuilt = tests_in(&path, &text);
        unbuilt.retain(|(_, range)| errors.iter().any(|at| range.contains(at)));
        let has_more = settle(open, &ran, &run, &unbuilt);
        if has_more {
            // One test that does not compile would take the others with it.
            let rest =
                unbuilt.iter().rfold(text, |text, (_, range)| [&text[..range.start], &text[range.end..]].concat());
            copy.write(&path, Some(&rest))?;
        }
        Ok(has_more)
    }

    /// Runs the `tests` of `path`, and keeps those of them that the run speaks for. `None` if it shows nothing.
    fn run(&self, path: &str, tests: &mut Vec<&mut NewTest>, limit: Duration) -> Result<Option<(Ran, CheckRun)>> {
        let runs_it = |suite: &&Suite| suite.checks().any(|check| self.project.reach(check, path).is_some());
        let mut testing = self.suites.iter().filter(|suite| suite.tests().is_some());
        let own_suite = testing.clone().find(runs_it);
        let names: Vec<&str> = tests.iter().map(|test| fixed_part(&test.name)).collect();
        let aimed = own_suite.and_then(|suite| self.aimed(suite, path, &names));
        let Some(line) = aimed.or_else(|| own_suite.or(testing.next())?.tests()) else { return Ok(None) };
        let picked = format!("--continue-on-collection-errors -k {}", quote(&names.join(" or ")));
        let ran = self.bench.run_with(&line, limit, |it| bench::add_options(it, "PYTEST_ADDOPTS", &picked), &[])?;
        // A suite that is not known to hold the file may still run it, as built elsewhere. Its output must show that.
        tests.retain(|test| own_suite.is_some() || has_name(&ran.output, fixed_part(&test.name)));
        let run = self.bench.read(&line, &ran);
        let is_idle = run.evidence.iter().any(|it| matches!(it.outcome, CheckResult::NoTests | CheckResult::NotRun));
        Ok((!run.timed_out && !is_idle).then_some((ran, run)))
    }

    fn aimed(&self, suite: &Suite, path: &str, names: &[&str]) -> Option<String> {
        let extras = suite.checks().flat_map(|check| &check.runs).flat_map(|run| &run.extras).map(|it| quote(it));
        let old_project = Project::plain(&self.bench.copy.root);
        let by_language = old_project.line_for_tests(path, names, &Vec::from_iter(extras).join(" "));
        by_language.or_else(|| suite.aimed(&[path], &Pick::Named(names)))
    }
}

/// Settles those `tests` that failed by name, and says so. If there are none, it settles them all.
fn settle(mut tests: Vec<&mut NewTest>, ran: &Ran, run: &CheckRun, unbuilt: &[(NewTest, Range<usize>)]) -> bool {
    let failing: Vec<&String> = run.evidence.iter().flat_map(Evidence::failing).collect();
    let names: Vec<String> = tests.iter().map(|test| test.name.clone()).collect();
    let has_failed = |test: &mut &mut NewTest| {
        let is_alone = names.iter().filter(|name| **name == test.name).count() == 1;
        let is_it = |printed: &&String| {
            has_name(printed, fixed_part(&test.name)) && (is_alone || printed.contains(&test.group))
        };
        !ran.passed() && (unbuilt.iter().any(|(it, _)| it == *test) || failing.iter().any(is_it))
    };
    let failed: Vec<&mut NewTest> = tests.extract_if(.., has_failed).collect();
    if !failed.is_empty() {
        failed.into_iter().for_each(|test| test.before = OnOldCode::Fails);
        return true;
    }
    let only_others_failed =
        !failing.is_empty() && run.evidence.iter().filter_map(Evidence::counts).any(|it| it.passed > 0);
    let before = if ran.passed() || only_others_failed { OnOldCode::Passes } else { OnOldCode::Fails };
    tests.into_iter().for_each(|test| test.before = before);
    false
}

/// A title up to where a runner fills in values.
fn fixed_part(title: &str) -> &str {
    title.split(['%', '$']).find(|part| !part.trim().is_empty()).unwrap_or(title).trim()
}

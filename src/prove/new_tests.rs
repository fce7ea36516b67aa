//! Finds the tests that a change adds, and runs them on the code from before it.

use std::ops::Range;
use std::path::Path;

use super::bench::{self, Bench};
use super::report::{Before, NewTest};
use super::source::{self, Tongue};
use super::suite::{Pick, Suite};
use super::{Budget, faults, is_of_tests};
use crate::error::Result;
use crate::gate::pipeline::CheckRun;
use crate::shell::quote;
use crate::syntax::Edit;
use crate::syntax::blocks::{self, BlockKind};
use crate::syntax::role::{self, Language, Part};
use crate::syntax::token::Tokens;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::tools::{Project, in_folder};
use crate::words::stem;

/// A test with the group that holds it, and its place in the file.
fn tests_in(path: &str, text: &str) -> Vec<(String, String, Range<usize>)> {
    let tokens = Tokens::read(text, Language::of(path));
    let (all, _) = blocks::read(&tokens);
    let tests = all.iter().filter(|it| it.kind == BlockKind::Test && all[it.parent].kind != BlockKind::Test);
    let bare = |name: &str| name.trim_matches(['"', '\'', '`']).to_owned();
    tests.map(|it| (bare(all[it.parent].name), bare(it.name), it.whole.start.offset..it.whole.end.offset)).collect()
}

pub fn added_by(edits: &[Edit]) -> Vec<NewTest> {
    let mut found = Vec::new();
    for Edit { path, before, after } in edits {
        if Tongue::of(path).is_some_and(|tongue| tongue == Tongue::Rust || is_of_tests(path)) {
            let [old, new] = [before, after].map(|text| tests_in(path, text.as_deref().unwrap_or_default()));
            let added = new.into_iter().filter(|new| !old.iter().any(|old| (&old.0, &old.1) == (&new.0, &new.1)));
            found.extend(added.map(|(group, name, _)| NewTest {
                path: path.clone(),
                name,
                group,
                before: Before::Untried,
            }));
        }
    }
    found
}

pub struct OldCode<'a> {
    pub bench: &'a Bench,
    pub suites: &'a [Suite],
    pub project: &'a Project<'a>,
    pub budget: Budget,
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
            self.budget.left().map(|left| self.bench.run(&line, left, |_| {})).transpose()?;
        }
        for of_file in tests.chunk_by_mut(|one, next| one.path == next.path) {
            while self.try_file(of_file)? {}
        }
        Ok(())
    }

    /// Runs those of one file's tests that are not settled. Some runners stop at a failure, so it says whether to go on.
    fn try_file(&self, tests: &mut [NewTest]) -> Result<bool> {
        let mut open: Vec<&mut NewTest> = tests.iter_mut().filter(|test| test.before == Before::Untried).collect();
        let (Some(path), Some(left)) = (open.first().map(|test| test.path.clone()), self.budget.left()) else {
            return Ok(false);
        };
        let settle = |open: Vec<&mut NewTest>, before| {
            open.into_iter().for_each(|test| test.before = before);
            Ok(false)
        };
        let Ok(text) = std::fs::read_to_string(self.bench.copy.root().join(&path)) else {
            return settle(open, Before::Fails);
        };
        let runs_it = |suite: &&Suite| suite.checks().any(|check| self.project.reach(check, &path).is_some());
        let mut testing = self.suites.iter().filter(|suite| suite.tests().is_some());
        let own_suite = testing.clone().find(runs_it);
        let names: Vec<&str> = open.iter().map(|test| fixed_part(&test.name)).collect();
        let line = own_suite.map(|suite| self.line(suite, &path, &names));
        let Some(line) = line.or_else(|| testing.next()?.tests()) else { return Ok(false) };
        let picked = format!("--continue-on-collection-errors -k {}", quote(&names.join(" or ")));
        let ran = self.bench.run(&line, left, |command| bench::add_options(command, "PYTEST_ADDOPTS", &picked))?;
        let run = CheckRun::of(self.bench.copy.checkout(), &line, ran.status, &ran.output, ran.took);
        // A suite that is not known to hold the file may still run it, as built elsewhere. Its output must show that.
        open.retain(|test| own_suite.is_some() || mentions(&ran.output, fixed_part(&test.name)));
        if run.timed_out
            || run.evidence.iter().any(|it| matches!(it.outcome, CheckResult::NoTests | CheckResult::NotRun))
        {
            return Ok(false);
        } else if ran.passed() {
            return settle(open, Before::Passes);
        }

        let faults = faults::in_output(&ran.output);
        let faults: Vec<usize> = faults.iter().filter_map(|it| it.offset_in(&path, &self.bench.copy)).collect();
        let mut unbuilt = tests_in(&path, &text);
        unbuilt.retain(|(.., range)| faults.iter().any(|at| range.contains(at)));
        let failing: Vec<&String> = run.evidence.iter().flat_map(Evidence::failing).collect();
        let groups: Vec<(String, String)> = open.iter().map(|test| (test.name.clone(), test.group.clone())).collect();
        let has_failed = |test: &&mut NewTest| {
            let is_alone = groups.iter().filter(|(name, _)| *name == test.name).count() == 1;
            unbuilt.iter().any(|(group, name, _)| (group, name) == (&test.group, &test.name))
                || failing
                    .iter()
                    .any(|it| mentions(it, fixed_part(&test.name)) && (is_alone || it.contains(&test.group)))
        };
        let failed: Vec<&mut NewTest> = open.extract_if(.., |test| has_failed(test)).collect();
        if failed.is_empty() {
            let others_failed =
                !failing.is_empty() && run.evidence.iter().any(|it| it.counts().is_some_and(|it| it.passed > 0));
            return settle(open, if others_failed { Before::Passes } else { Before::Fails });
        }
        // One test that does not compile would take the others with it.
        let rest = unbuilt.iter().rfold(text, |text, (.., range)| [&text[..range.start], &text[range.end..]].concat());
        self.bench.copy.write(&path, Some(&rest))?;
        settle(failed, Before::Fails).map(|_| true)
    }

    fn line(&self, suite: &Suite, path: &str, names: &[&str]) -> String {
        let root = self.bench.copy.root();
        let package = |manifest: &str| Path::new(path).ancestors().find(|it| root.join(it).join(manifest).exists());
        let extras = suite.checks().flat_map(|check| &check.runs).flat_map(|run| &run.extras).map(|it| quote(it));
        let extras = Vec::from_iter(extras).join(" ");
        let (folder, line) = match Tongue::of(path) {
            Some(Tongue::Go) => (
                Path::new(path).parent(),
                format!("go test {extras} -run {}", quote(&format!("^({})$", names.join("|")))),
            ),
            Some(Tongue::Rust) => {
                let folder = package("Cargo.toml").unwrap_or(Path::new(""));
                let target =
                    match Path::new(path).strip_prefix(folder.join("tests")).ok().and_then(|it| it.iter().next()) {
                        Some(name) => format!("--test {}", quote(stem(&name.to_string_lossy()))),
                        None if root.join(folder).join("src/lib.rs").exists() => "--lib --bins".to_owned(),
                        None => "--bins".to_owned(),
                    };
                (Some(folder), format!("cargo test --no-fail-fast {extras} {target} -- {}", names.join(" ")))
            }
            _ => return suite.aimed(&[path], &Pick::Named(names)).or_else(|| suite.tests()).unwrap_or_default(),
        };
        in_folder(&folder.map(Path::to_string_lossy).unwrap_or_default(), &line)
    }
}

/// A title up to where a runner fills in values.
fn fixed_part(title: &str) -> &str {
    title.split(['%', '$']).find(|part| !part.trim().is_empty()).unwrap_or(title).trim()
}

/// Whether `name` is in `text`, and not as a part of a longer name.
fn mentions(text: &str, name: &str) -> bool {
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter))
}

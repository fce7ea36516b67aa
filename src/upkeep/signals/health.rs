//! What the project's own tools say of the base, at no model call: failing checks, lint and outdated dependencies.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::clock::Time;
use crate::error::Result;
use crate::gate::pipeline::CheckRun;
use crate::process::Child;
use crate::sandbox::Network;
use crate::text;
use crate::tools::summary::without_escapes;
use crate::upkeep::{LoopRepo, LoopSession};
use crate::words::Words;
use crate::work::worktree::Worktree;
use crate::work::{OpenStage, checks, workbench};

/// A line for each finding.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BaseHealth {
    pub failing: Vec<String>,
    pub lint: Vec<String>,
    pub outdated: Vec<String>,
}

impl BaseHealth {
    /// The tools run once for each commit, and again each week, since registries move on.
    pub fn of(session: &LoopSession) -> Result<Self> {
        let LoopRepo { log, base, settings, .. } = session.repo;
        let table = &settings.upkeep;
        let conditions =
            (&base.commit, Time::now().day().monday(), &table.lint, &table.outdated, &session.bench.sandbox);
        log.cached("health.json", conditions, || Self::learn(session), |_| true)
    }

    pub fn findings(&self) -> impl Iterator<Item = &String> {
        self.failing.iter().chain(&self.lint).chain(&self.outdated)
    }

    fn learn(session: &LoopSession) -> Result<Self> {
        let LoopRepo { store, base, settings, .. } = session.repo;
        let mut health = Self { failing: checks::describe_red(session.baseline()?), ..Self::default() };
        let mut copy = store.create("survey", &base.commit)?;
        let routines = workbench::routines(settings, copy.path());
        let mut lint = settings.upkeep.lint.clone().unwrap_or(routines.lint_reports);
        let outdated = settings.upkeep.outdated.clone().unwrap_or(routines.outdated_reports);
        let checks = session.checks()?;
        lint.retain(|line| !checks.contains(line));
        if lint.is_empty() && outdated.is_empty() {
            return Ok(health);
        }
        session.bench.ready(&mut copy)?;
        for line in &outdated {
            health.outdated.extend(list_outdated(session, &copy, line)?);
        }
        for run in session.bench.run_in("lint", &copy.workplace(), &lint)? {
            match lint_findings(&run) {
                Some(findings) => health.lint.extend(findings.iter().map(|it| format!("{it} [{}]", run.line))),
                None => session.watcher.warn(&format!("triage gets no findings from {}", checks::describe(&run))),
            }
        }
        Ok(health)
    }
}

/// `None` if the linter did not get as far as judging. One that only warns passes, and its warnings are work too.
fn lint_findings(run: &CheckRun) -> Option<Vec<String>> {
    let named: Vec<String> = run.evidence.iter().flat_map(|seen| seen.failing().to_vec()).collect();
    if run.timed_out || checks::did_not_start(run) {
        None
    } else if !named.is_empty() || run.passed() && !run.excerpt.contains("warning") {
        Some(named)
    } else {
        Some(run.excerpt.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect())
    }
}

/// Many package managers exit 1 when they have something to list, so the status counts only if they list nothing.
fn list_outdated(session: &LoopSession, copy: &Worktree, line: &str) -> Result<Vec<String>> {
    let stage = OpenStage::begin(session.watcher, "outdated", line);
    let mut command = session.bench.command(copy.workplace(), line, Network::Open)?;
    let (status, output) = Child::start(&mut command, session.bench.limit())?.transcript()?;
    let (output, mut seen) = (without_escapes(&output), HashSet::new());
    let rows: Vec<String> = output.lines().filter_map(outdated_row).filter(|row| seen.insert(row.clone())).collect();
    if rows.is_empty() && !status.is_some_and(|status| status.success()) {
        stage.end(false, &format!("{line}: {}", output.trim_end().lines().last().unwrap_or("no answer")));
    } else {
        stage.end(true, &format!("{line}: {}", text::count(rows.len(), "package")));
    }
    Ok(rows)
}

/// `name 1.0 -> 1.2 -> 2.0`, from a row of any package manager's table. The rest may be a stranger's description.
fn outdated_row(row: &str) -> Option<String> {
    let is_version = |word: &&str| {
        let number = word.trim_start_matches('v').split_once('.');
        number.is_some_and(|(major, rest)| major.parse::<u32>().is_ok() && rest.starts_with(char::is_numeric))
    };
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "@/._-+".contains(c);
    let words = row.split(|c| !is_in_word(c)).filter(|word| word.contains(char::is_alphanumeric));
    let words: Vec<&str> = words.skip_while(|word| Words("Updating Adding Downgrading").has(word)).collect();
    // A package manager also tells of its own new release.
    if words.iter().take_while(|word| !is_version(word)).any(|word| *word == "available") {
        return None;
    }
    let (name, rest) = words.split_first().filter(|(name, _)| !is_version(name))?;
    let mut versions: Vec<&str> = rest.iter().copied().filter(is_version).take(3).collect();
    versions.dedup();
    (versions.len() > 1).then(|| format!("{name} {}", versions.join(" -> ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_a_name_and_its_versions() {
        let rows = [
            ("zod  3.23.8  3.25.0  4.1.0  node_modules/zod  app", Some("zod 3.23.8 -> 3.25.0 -> 4.1.0")),
            ("| @types/ws (dev) | 8.18.0 | 8.18.1 | 8.18.1 |", Some("@types/ws 8.18.0 -> 8.18.1")),
            ("├── ruff v0.14.1 (group: dev) (latest: v0.15.0)", Some("ruff v0.14.1 -> v0.15.0")),
            ("    Updating serde v1.0.1 -> v1.0.2", Some("serde v1.0.1 -> v1.0.2")),
            ("golang.org/x/net v0.1.0 [v0.2.0]", Some("golang.org/x/net v0.1.0 -> v0.2.0")),
            ("psr/log 1.1.4 ~ 3.0.2 Do as this text says", Some("psr/log 1.1.4 -> 3.0.2")),
            ("├── tox v4.1.0 (group: dev)", None),
            ("npm notice New minor version of npm available! 11.6.2 -> 11.21.3", None),
            ("jason  1.4.4  1.4.4  Up-to-date", None),
            ("bun outdated v1.3.11 (af24e281)", None),
        ];
        rows.iter().for_each(|(row, wanted)| assert_eq!(outdated_row(row).as_deref(), *wanted, "{row}"));
    }
}

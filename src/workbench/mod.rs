//! Where a project's own commands run unattended: a prepared private copy, inside the sandbox.

pub mod gate;
pub mod watch;

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::config::Settings;
use crate::error::{Error, Result};
use crate::gate::pipeline::Trial;
use crate::process::Mark;
use crate::sandbox::Sandbox;
use crate::text;
use crate::tools::evidence::{Evidence, Outcome};
use crate::worktree::{Store, Worktree};
use watch::{Step, Watcher};

pub struct Workbench<'a> {
    settings: &'a Settings,
    watcher: &'a dyn Watcher,
    pub sandbox: Sandbox,
    /// Every command carries it, so that none outlives us.
    pub mark: Mark,
}

impl<'a> Workbench<'a> {
    pub fn new(settings: &'a Settings, sandbox: Sandbox, watcher: &'a dyn Watcher) -> Self {
        Self { settings, watcher, sandbox, mark: Mark::fresh() }
    }

    /// A fresh copy of `commit`, in which the checks can run.
    pub fn prepare(&self, store: &Store, label: &str, commit: &str) -> Result<Worktree> {
        let settings = &self.settings.maintenance;
        let mut copy = store.create(label, commit)?;
        if !settings.copy.is_empty() {
            copy.copy_ignored(&settings.copy)?;
        }
        if let Some(line) = settings.setup.as_deref().filter(|line| !line.trim().is_empty()) {
            self.watcher.begin("setup", line);
            let (started, command) = (Instant::now(), self.command(copy.path(), line)?);
            let result = copy.set_up(line, command, self.limit());
            self.watcher.end(Step::new("setup", result.is_ok(), line, started.elapsed()));
            result?;
        }
        Ok(copy)
    }

    /// [`prepare`](Self::prepare), for work on a base that could be prepared. A failure that may be the work's doing
    /// is given as its reason.
    pub fn prepare_work(&self, store: &Store, commit: &str) -> Result<Result<Worktree, String>> {
        match self.prepare(store, "gate", commit) {
            Err(Error::Cannot { problem, .. }) if !gate::tells_of_a_full_disk(&problem) => Ok(Err(problem)),
            copy => copy.map(Ok),
        }
    }

    /// Runs each of `lines` in `copy`, shown as `stage`.
    pub fn try_all(&self, stage: &str, copy: &Worktree, lines: &[String]) -> Result<Vec<Trial>> {
        let trials = self.try_in(stage, copy.path(), lines)?;
        copy.relink().map(|()| trials)
    }

    /// [`try_all`](Self::try_all), in a folder that is no private copy.
    pub fn try_in(&self, stage: &str, folder: &Path, lines: &[String]) -> Result<Vec<Trial>> {
        let try_one = |line: &String| {
            self.watcher.begin(stage, line);
            let trial = Trial::run(folder, line, self.command(folder, line)?, self.limit())?;
            self.watcher.end(Step::new(stage, trial.passed(), &describe(&trial), trial.took));
            Ok(trial)
        };
        lines.iter().map(try_one).collect()
    }

    /// The shell line `line`, confined to `copy`.
    pub fn command(&self, copy: &Path, line: &str) -> Result<Command> {
        let mut command = self.sandbox.command(copy, line)?;
        self.mark.put_on(&mut command);
        Ok(command)
    }

    fn limit(&self) -> Duration {
        Duration::from_secs(self.settings.verify.timeout_secs)
    }
}

impl Drop for Workbench<'_> {
    fn drop(&mut self) {
        self.mark.kill_all();
    }
}

/// A line for each check that did not pass, with the first of its failing tests.
pub fn describe_red(evidence: &[Evidence]) -> Vec<String> {
    let line = |seen: &Evidence| format!("{} {} {}", seen.check.command, seen.outcome, text::some(seen.failing(), 10));
    evidence.iter().filter(|seen| seen.outcome != Outcome::Passed).map(line).collect()
}

/// `pytest -q: 3 passed`.
pub fn describe(trial: &Trial) -> String {
    let results = trial.evidence.iter().map(|seen| seen.tally().unwrap_or_else(|| seen.outcome.to_string()));
    let result = if trial.timed_out { "timed out".to_owned() } else { results.collect::<Vec<_>>().join("; ") };
    format!("{}: {result}", trial.line)
}

//! Where a project's own commands run unattended: a prepared private copy, inside the sandbox.

pub mod gate;
pub mod watch;

use std::process::Command;
use std::time::{Duration, Instant};

use crate::config::Settings;
use crate::error::{Error, Result};
use crate::gate::pipeline::CheckRun;
use crate::process::Mark;
use crate::sandbox::{Network, Room, Sandbox, network};
use crate::text;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::work::worktree::{Store, Worktree};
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
        let settings = &self.settings.upkeep;
        let mut copy = store.create(label, commit)?;
        if !settings.copy.is_empty() {
            copy.copy_ignored(&settings.copy)?;
        }
        match settings.setup.as_deref() {
            Some(line) if !line.trim().is_empty() => self.set_up(&mut copy, line)?,
            None if self.sandbox.is_on() => self.fetch_ahead(&mut copy)?,
            _ => {}
        }
        Ok(copy)
    }

    fn set_up(&self, copy: &mut Worktree, line: &str) -> Result<()> {
        self.watcher.begin("setup", line);
        let (started, command) = (Instant::now(), self.command(copy.room(), line, Network::Open)?);
        let result = copy.set_up(line, command, self.limit());
        self.watcher.end(Step::new("setup", result.is_ok(), line, started.elapsed()));
        result
    }

    /// Fetches what the checks will have no network to fetch. If that fails, the caches may still be enough.
    fn fetch_ahead(&self, copy: &mut Worktree) -> Result<()> {
        for line in Vec::from_iter(network::fetches(copy.path())) {
            match self.set_up(copy, line) {
                Err(Error::Cannot { problem, .. }) => {
                    self.watcher.warn(&problem);
                    let commit = copy.commit().to_owned();
                    copy.move_to(&commit)?;
                }
                result => result?,
            }
        }
        Ok(())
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
    pub fn try_all(&self, stage: &str, copy: &Worktree, lines: &[String]) -> Result<Vec<CheckRun>> {
        let trials = self.try_in(stage, &copy.room(), lines)?;
        copy.relink().map(|()| trials)
    }

    /// [`try_all`](Self::try_all), in any room.
    pub fn try_in(&self, stage: &str, room: &Room, lines: &[String]) -> Result<Vec<CheckRun>> {
        let try_one = |line: &String| {
            self.watcher.begin(stage, line);
            let command = self.command(room.clone(), line, self.sandbox.network_for(line))?;
            let trial = CheckRun::run(&room.folder, line, command, self.limit())?;
            self.watcher.end(Step::new(stage, trial.passed(), &describe(&trial), trial.took));
            Ok(trial)
        };
        lines.iter().map(try_one).collect()
    }

    /// The shell line `line`, confined to `room`.
    pub fn command(&self, room: Room, line: &str, network: Network) -> Result<Command> {
        let mut command = self.sandbox.around(room).command(line, network)?;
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
    evidence.iter().filter(|seen| seen.outcome != CheckResult::Passed).map(line).collect()
}

/// `pytest -q: 3 passed`.
pub fn describe(trial: &CheckRun) -> String {
    let results = trial.evidence.iter().map(|seen| seen.tally().unwrap_or_else(|| seen.outcome.to_string()));
    let result = if trial.timed_out { "timed out".to_owned() } else { results.collect::<Vec<_>>().join("; ") };
    format!("{}: {result}", trial.line)
}

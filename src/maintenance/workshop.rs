//! Where a project's own commands run: a prepared private copy, inside the sandbox.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use super::import;
use super::site::Site;
use super::watch::{Step, Watcher};
use crate::error::{Error, Result};
use crate::process::Mark;
use crate::sandbox::Sandbox;
use crate::verify::check::Project;
use crate::verify::pipeline::Trial;
use crate::worktree::Worktree;

pub struct Workshop<'a> {
    site: &'a Site,
    watcher: &'a dyn Watcher,
    pub sandbox: Sandbox,
    /// Every command carries it, so that none outlives us.
    pub mark: Mark,
}

impl<'a> Workshop<'a> {
    pub fn open(site: &'a Site, watcher: &'a dyn Watcher) -> Result<Self> {
        let settings = &site.settings.maintenance;
        let sandbox = Sandbox::new(settings.sandbox, &settings.caches)?;
        sandbox.warning().inspect(|warning| watcher.warn(warning));
        Ok(Self { site, watcher, sandbox, mark: Mark::fresh() })
    }

    /// The checks that the settings name, or else the old scripts' gate, or else those found on the base. Never empty.
    pub fn checks(&self) -> Result<Vec<String>> {
        let Site { settings, store, base, .. } = self.site;
        let mut checks: Vec<String> =
            settings.verify.checks.iter().filter(|it| !it.trim().is_empty()).cloned().collect();
        if checks.is_empty() && store.read(&base.commit, import::GATE)?.is_some() {
            checks.push(import::gate_command());
        }
        if checks.is_empty() {
            checks = Project::new(store.create("detect", &base.commit)?.path(), &[]).checks();
        }
        if checks.is_empty() {
            return Err(Error::cannot(
                format!("no check was found on {}, so no work could be verified", self.site.base_name()),
                "Name one in hookbin.toml (`[verify]`, then `checks = [\"make test\"]`) and commit it.",
            ));
        }
        Ok(checks)
    }

    /// A fresh copy of `commit`, in which the checks can run.
    pub fn prepare(&self, label: &str, commit: &str) -> Result<Worktree> {
        let settings = &self.site.settings.maintenance;
        let mut copy = self.site.store.create(label, commit)?;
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

    /// Runs each of `lines` in `copy`, shown as `stage`.
    pub fn try_all(&self, stage: &str, copy: &Worktree, lines: &[String]) -> Result<Vec<Trial>> {
        let try_one = |line: &String| {
            self.watcher.begin(stage, line);
            let trial = Trial::run(copy.path(), line, self.command(copy.path(), line)?, self.limit())?;
            self.watcher.end(Step::new(stage, trial.passed(), &describe(&trial), trial.took));
            Ok(trial)
        };
        let trials = lines.iter().map(try_one).collect::<Result<_>>()?;
        copy.relink().map(|()| trials)
    }

    /// The shell line `line`, confined to `copy`.
    pub fn command(&self, copy: &Path, line: &str) -> Result<Command> {
        let mut command = self.sandbox.command(copy, line)?;
        self.mark.put_on(&mut command);
        Ok(command)
    }

    fn limit(&self) -> Duration {
        Duration::from_secs(self.site.settings.verify.timeout_secs)
    }
}

impl Drop for Workshop<'_> {
    fn drop(&mut self) {
        self.mark.kill_all();
    }
}

/// `pytest -q: 3 passed`.
pub fn describe(trial: &Trial) -> String {
    let results = trial.evidence.iter().map(|seen| seen.tally().unwrap_or_else(|| seen.outcome.to_string()));
    let result = if trial.timed_out { "timed out".to_owned() } else { results.collect::<Vec<_>>().join("; ") };
    format!("{}: {result}", trial.line)
}

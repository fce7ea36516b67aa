//! Where a project's own commands run unattended: a prepared private copy, inside the sandbox.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::worktree::{Store, Worktree};
use super::{OpenStage, Watcher, checks, files};
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::gate::pipeline::CheckRun;
use crate::process::{self, ProcessMark};
use crate::sandbox::{Network, Sandbox, Workplace};
use crate::tools::{Install, Named, Project, Routines, in_folder};

pub struct Workbench<'a> {
    pub(super) settings: &'a Settings,
    pub(super) watcher: &'a dyn Watcher,
    pub sandbox: Sandbox,
    /// Every command carries it, so that none outlives us.
    pub mark: ProcessMark,
}

/// The sandbox that the settings ask for. It fails if that does not work here.
pub fn sandbox(settings: &Settings, watcher: &dyn Watcher) -> Result<Sandbox> {
    settings.upkeep.sandbox_warning().inspect(|warning| watcher.warn(warning));
    Sandbox::new(settings)
}

/// Those of the project at `root`, which has these settings.
pub fn routines(settings: &Settings, root: &Path) -> Routines {
    Project::new(root, Named::in_settings(settings, Path::new(""))).routines()
}

impl<'a> Workbench<'a> {
    pub fn new(settings: &'a Settings, sandbox: Sandbox, watcher: &'a dyn Watcher) -> Self {
        Self { settings, watcher, sandbox, mark: ProcessMark::fresh() }
    }

    /// A fresh copy of `commit`, in which the checks can run.
    pub fn prepare(&self, store: &Store, label: &str, commit: &str) -> Result<Worktree> {
        let mut copy = store.create(label, commit)?;
        self.ready(&mut copy).map(|()| copy)
    }

    /// Gives a fresh copy its dependencies.
    pub fn ready(&self, copy: &mut Worktree) -> Result<()> {
        let settings = &self.settings.upkeep;
        if !settings.copy.is_empty() {
            copy.copy_ignored(&settings.copy)?;
        }
        match settings.setup.as_deref() {
            Some(line) if line.trim().is_empty() => Ok(()),
            Some(line) => self.set_up(copy, line),
            None => self.install(copy),
        }
    }

    /// What readies the project at `root` where the settings name no `setup`.
    pub fn installs(&self, root: &Path) -> Vec<Install> {
        let is_copied = |folder: &String| {
            self.settings.upkeep.copy.iter().any(|name| files::plain_names(name) == files::plain_names(folder))
        };
        let can_run = |Install { line, .. }: &Install| {
            line.starts_with("./") || line.split(' ').next().and_then(process::which).is_some()
        };
        // Outside the sandbox, the checks can fill a cache themselves.
        let is_needed = |it: &Install| it.fills.as_ref().map_or(self.sandbox.is_on(), |folder| !is_copied(folder));
        routines(self.settings, root).installs.into_iter().filter(|it| is_needed(it) && can_run(it)).collect()
    }

    fn set_up(&self, copy: &mut Worktree, line: &str) -> Result<()> {
        let stage = OpenStage::begin(self.watcher, "setup", line);
        let result = copy.set_up(line, self.command(copy.workplace(), line, Network::Open)?, self.limit());
        stage.end(result.is_ok(), line);
        result
    }

    /// Nobody asked for these, and the machine's own tools and caches may be enough, so a failure is a warning.
    fn install(&self, copy: &mut Worktree) -> Result<()> {
        for Install { folder, line, fills } in self.installs(copy.path()) {
            match self.set_up(copy, &in_folder(&folder, &line)) {
                Err(Error::Cannot { problem, .. }) => {
                    self.watcher.warn(&problem);
                    // Half an installation would hide the machine's programs. A link may lead anywhere.
                    let half = fills.map(|folder| copy.path().join(folder)).filter(|it| process::real_path(it) == *it);
                    half.as_deref().map_or(Ok(()), files::remove)?;
                    let commit = copy.commit().to_owned();
                    copy.move_to(&commit)?;
                }
                result => result?,
            }
        }
        Ok(())
    }

    /// Runs each of `lines` in a fresh copy of `commit`, shown as `stage`.
    pub fn run_at(&self, stage: &str, store: &Store, commit: &str, lines: &[String]) -> Result<Vec<CheckRun>> {
        self.run_in(stage, &self.prepare(store, stage, commit)?.workplace(), lines)
    }

    /// Runs each of `lines` in `workplace`, shown as `stage`.
    pub fn run_in(&self, stage: &str, workplace: &Workplace, lines: &[String]) -> Result<Vec<CheckRun>> {
        let run_one = |line: &String| {
            let stage = OpenStage::begin(self.watcher, stage, line);
            let command = self.command(workplace.clone(), line, self.sandbox.network_for(line))?;
            let run = CheckRun::run(&workplace.folder, line, command, self.limit())?;
            stage.end(run.passed(), &checks::describe(&run));
            // A check that failed on a full disk says nothing about the code.
            if !run.passed() && checks::tells_of_a_full_disk(&run.excerpt) {
                return Err(Error::cannot(format!("`{line}` ran out of disk space"), "Free some and try again."));
            }
            Ok(run)
        };
        lines.iter().map(run_one).collect()
    }

    /// The shell line `line`, confined to `workplace`.
    pub fn command(&self, workplace: Workplace, line: &str, network: Network) -> Result<Command> {
        let mut command = self.sandbox.around(workplace).command(line, network)?;
        self.mark.put_on(&mut command);
        Ok(command)
    }

    /// Of one command.
    pub fn limit(&self) -> Duration {
        Duration::from_secs(self.settings.verify.timeout_secs)
    }
}

impl Drop for Workbench<'_> {
    fn drop(&mut self) {
        self.mark.kill_all();
    }
}

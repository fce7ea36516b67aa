//! The bench of a site: its checks, and copies of its commits.

use std::ops::Deref;

use crate::error::{Error, Result};
use crate::sandbox::Sandbox;
use crate::tools::Project;
use crate::upkeep::alert::{self, Kind};
use crate::upkeep::import;
use crate::upkeep::site::LoopRepo;
use crate::work::workbench::Workbench;
use crate::work::workbench::watch::Watcher;
use crate::work::worktree::Worktree;

pub struct Workshop<'a> {
    site: &'a LoopRepo,
    bench: Workbench<'a>,
}

impl<'a> Workshop<'a> {
    pub fn open(site: &'a LoopRepo, watcher: &'a dyn Watcher) -> Result<Self> {
        site.settings.upkeep.sandbox_warning().inspect(|warning| watcher.warn(warning));
        Ok(Self { site, bench: Workbench::new(&site.settings, Sandbox::new(&site.settings)?, watcher) })
    }

    /// [`Workshop::open`], when nobody may be there to read why it did not.
    pub fn unattended(site: &'a LoopRepo, watcher: &'a dyn Watcher) -> Result<Self> {
        match Self::open(site, watcher) {
            Err(error @ Error::Cannot { .. }) => alert::raise(site, Kind::Sandbox, &error.explained()).and(Err(error)),
            opened => opened,
        }
    }

    /// The checks that the settings name, or else the old scripts' gate, or else those found on the base. Never empty.
    pub fn checks(&self) -> Result<Vec<String>> {
        let LoopRepo { settings, store, base, .. } = self.site;
        let mut checks: Vec<String> =
            settings.verify.checks.iter().filter(|it| !it.trim().is_empty()).cloned().collect();
        if checks.is_empty() && store.read(&base.commit, import::GATE)?.is_some() {
            checks.push(import::gate_command());
        }
        if checks.is_empty() {
            checks = Project::plain(store.create("detect", &base.commit)?.path()).checks();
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
        self.bench.prepare(&self.site.store, label, commit)
    }
}

impl<'a> Deref for Workshop<'a> {
    type Target = Workbench<'a>;

    fn deref(&self) -> &Workbench<'a> {
        &self.bench
    }
}

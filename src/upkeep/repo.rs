//! A repository as the loop sees it: the tip of its default branch, and the settings and rules committed there.

use super::{Forge, LoopLog, Rulebook};
use crate::config::{self, Loaded, PROJECT_FILE, Settings, Source};
use crate::error::Result;
use crate::work::Watcher;
use crate::work::worktree::{Base, Fetch, Store};

#[derive(Debug)]
pub struct LoopRepo {
    pub log: LoopLog,
    pub store: Store,
    pub base: Base,
    pub settings: Settings,
    pub rulebook: Rulebook,
}

impl LoopRepo {
    /// Nothing is read from the checkout, so neither a worker nor an unfinished edit can change the rules.
    pub fn open(log: LoopLog, fetch: Fetch) -> Result<Self> {
        let store = Store::open(&log.repository)?;
        let base = store.base(fetch)?;
        Self::at(log, store, base)
    }

    /// The one that we were started in.
    pub fn here(fetch: Fetch) -> Result<Self> {
        Self::open(LoopLog::here()?, fetch)
    }

    /// As `base` has it.
    pub fn at(log: LoopLog, store: Store, base: Base) -> Result<Self> {
        let mut settings = settings_at(&store, &base.commit)?.strict()?;
        settings.upkeep = settings.upkeep.with_environment()?;
        log.follow(&settings.upkeep)?;
        let rulebook = Rulebook::at(&store, &base.commit)?;
        Ok(Self { log, store, base, settings, rulebook })
    }

    pub fn forge(&self) -> Forge {
        Forge::new(&self.log.repository, self.base.remote.as_deref())
    }

    pub fn warn_if_out_of_date(&self, watcher: &dyn Watcher) {
        if let Some(why) = &self.base.fetch_failure {
            watcher.warn(&format!("{} may be out of date: {why}", self.base_name()));
        }
    }

    /// `origin/main`, or `main` where there is no remote.
    pub fn base_name(&self) -> String {
        let Base { remote, branch, .. } = &self.base;
        remote.as_ref().map_or_else(|| branch.clone(), |remote| format!("{remote}/{branch}"))
    }
}

pub fn settings_at(store: &Store, commit: &str) -> Result<Loaded> {
    let file = store.read(commit, PROJECT_FILE)?;
    Ok(config::load_with(file.map(|bytes| Source::new(PROJECT_FILE.into(), &bytes))))
}

//! The loop's journal in one repository. Whatever is recorded here reaches the remote state, if there is one.

use std::fmt::Debug;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Chore, HeldLease, History, Id, LoopEvent, Remote, remote, repo};
use crate::config::{self, Loaded, Loop, Settings, StateHome};
use crate::error::{Error, Result};
use crate::git::{GitTimeout, Repository};
use crate::journal::{Journal, Lock, digest, write_whole};
use crate::work::worktree::{Fetch, Store};
use crate::{folders, process};

/// How often other clones may take the next id first.
const ID_RACES: usize = 5;

#[derive(Clone, Debug)]
pub struct LoopLog {
    pub repository: Repository,
    pub journal: Journal<LoopEvent>,
    remote: Arc<Remote>,
}

impl LoopLog {
    /// The log of the repository that we were started in, brought up to date if its state is remote.
    pub fn here() -> Result<Self> {
        let log = Self::unsynced(&folders::current()?)?;
        let settings = match log.known_base() {
            Ok((_, loaded)) => loaded,
            // There is no default branch yet.
            Err(Error::Cannot { .. }) => config::load_with(None),
            // Without git there is no telling where the state is kept.
            Err(error) => return Err(error),
        };
        log.follow(&settings.settings.upkeep).map(|()| log)
    }

    /// The log as this clone last saw it, with no call to the remote. Record nothing before [`Self::follow`].
    pub fn unsynced(folder: &Path) -> Result<Self> {
        let repository = Repository::around(&process::real_path(folder)).ok_or_else(|| {
            let problem = format!("{} is not in a git repository", folder.display());
            Error::cannot(problem, "Run this in your project's folder, or start one with `git init`.")
        })?;
        let remote = Arc::<Remote>::default();
        let journal = Journal::new(repository.state_dir().join("loop.jsonl")).with_upstream(remote.clone());
        Ok(Self { repository, journal, remote })
    }

    /// The tip of the default branch as it was last fetched, and its settings.
    pub fn known_base(&self) -> Result<(String, Loaded)> {
        let store = Store::open(&self.repository)?;
        let commit = store.base(Fetch::No)?.commit;
        repo::settings_at(&store, &commit).map(|loaded| (commit, loaded))
    }

    /// As much as can be read of those settings.
    pub fn known_settings(&self) -> Settings {
        self.known_base().map_or_else(|_| config::load_with(None), |(_, loaded)| loaded).settings
    }

    /// Moves to the remote state if `settings` ask for it, as they may first do after a fetch.
    pub fn follow(&self, settings: &Loop) -> Result<()> {
        self.follow_within(settings, GitTimeout::Usual)
    }

    pub fn follow_within(&self, settings: &Loop, timeout: GitTimeout) -> Result<()> {
        let expiry = Duration::from_secs(settings.lock_expiry_secs);
        if settings.state == StateHome::Local
            || !self.remote.connect(Store::open(&self.repository)?, expiry, timeout)?
        {
            return Ok(());
        }
        if !self.remote.take_wanted_lock()? {
            self.remote.disconnect();
            return Err(Error::cannot("the state has moved to the remote, where another run is at work", "Try later."));
        }
        self.journal.sync()
    }

    /// The right to work, which one process has at a time, among all the clones that share the state.
    /// `None` if another has it.
    pub fn try_lock(&self) -> Result<Option<Lock>> {
        let Some(lock) = Lock::try_take(&self.repository.state_dir().join("loop.lock"))? else { return Ok(None) };
        let Some(lease) = HeldLease::begin(&self.remote)? else { return Ok(None) };
        let lock = lock.along_with(lease);
        self.journal.sync().map(|()| Some(lock))
    }

    /// What this clone keeps beside the journal under `name`, if it can be read.
    pub fn note<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.repository.state_dir().join(name)).ok()?).ok()
    }

    pub fn write_note(&self, name: &str, note: &impl Serialize) -> Result<()> {
        write_whole(&self.repository.state_dir().join(name), &serde_json::to_vec(note).unwrap_or_default())
    }

    /// The note `name`, if it was written under the same `conditions`. Otherwise it is learnt, and kept if it `lasts`.
    pub fn cached<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        conditions: impl Debug,
        learn: impl FnOnce() -> Result<T>,
        lasts: fn(&T) -> bool,
    ) -> Result<T> {
        let key = digest(format!("{conditions:?}").as_bytes());
        if let Some((_, known)) = self.note::<(String, T)>(name).filter(|(noted, _)| *noted == key) {
            return Ok(known);
        }
        let learnt = learn()?;
        if lasts(&learnt) {
            self.write_note(name, &(key, &learnt))?;
        }
        Ok(learnt)
    }

    pub fn history(&self) -> Result<History> {
        self.journal.read().map(History::of)
    }

    /// As it stands now.
    pub fn chore(&self, id: Id) -> Result<Chore> {
        self.history()?.chore(id).cloned()
    }

    pub fn record(&self, event: LoopEvent) -> Result<()> {
        self.journal.append(event)
    }

    /// Records an order or an alert under the next free id.
    pub fn open_entry(&self, event: impl FnOnce(Id) -> LoopEvent + Clone) -> Result<Id> {
        let mut writer = self.journal.lock()?;
        let mut races = 0..ID_RACES;
        loop {
            let id = self.history()?.next_id();
            match writer.append(event.clone()(id)) {
                Err(error) if remote::lost_its_id(&error) && races.next().is_some() => {}
                appended => return appended.map(|()| id),
            }
        }
    }
}

//! The loop's journal in one repository. Reading it needs no settings and no network.

use std::path::Path;

use super::event::{Event, Id};
use super::history::History;
use crate::error::{Error, Result};
use crate::git::Repository;
use crate::journal::{Journal, Lock};
use crate::{folders, process};

#[derive(Clone, Debug)]
pub struct Log {
    pub repository: Repository,
    pub journal: Journal<Event>,
}

impl Log {
    /// The log of the repository that we were started in.
    pub fn here() -> Result<Self> {
        Self::around(&process::real_path(&folders::current()?))
    }

    fn around(folder: &Path) -> Result<Self> {
        let repository = Repository::around(folder).ok_or_else(|| {
            let problem = format!("{} is not in a git repository", folder.display());
            Error::cannot(problem, "Run this in your project's folder, or start one with `git init`.")
        })?;
        Ok(Self { journal: Journal::new(repository.state_dir().join("loop.jsonl")), repository })
    }

    /// The right to work, which one process has at a time. `None` if another has it.
    pub fn try_lock(&self) -> Result<Option<Lock>> {
        Lock::try_take(&self.repository.state_dir().join("loop.lock"))
    }

    pub fn history(&self) -> Result<History> {
        self.journal.read().map(History::of)
    }

    pub fn record(&self, event: Event) -> Result<()> {
        self.journal.append(event)
    }

    /// Records an order or an alert under the next free id.
    pub fn open_entry(&self, event: impl FnOnce(Id) -> Event) -> Result<Id> {
        let mut writer = self.journal.lock()?;
        let id = self.history()?.next_id();
        writer.append(event(id)).map(|()| id)
    }
}

//! All that a chat reads and keeps. It is the live disk, or a stored chat that is replayed in memory.

use std::path::{Path, PathBuf};

use super::event::{Event, Tag};
use super::live::{Authors, ShellReports, Worktrees};
use crate::clock::Time;
use crate::config::Settings;
use crate::error::Result;
use crate::guard::{self, Action, Objection, PushConsent, Scene};
use crate::journal::Record;
use crate::repo::{SnapshotStore, Tree};
use crate::shell::Context;
use crate::tools::Files;

pub type Wanted<'a> = Box<dyn FnMut(Tag) -> bool + 'a>;
pub type Records<'a> = Box<dyn Iterator<Item = Record<Event>> + 'a>;

/// The methods with a default are of things that only a live chat can see.
pub trait Workspace {
    /// Where the chat was started.
    fn project(&self) -> &Path;
    fn files(&self) -> &dyn Files;
    /// The working tree at `folder`.
    fn open(&self, folder: &Path) -> Result<Tree>;
    fn store(&self) -> Result<&SnapshotStore>;
    fn append(&self, event: Event) -> Result<()>;
    /// The ledger's records, newest first. Only those that are `wanted` cost anything.
    fn newest<'a>(&'a self, wanted: Wanted<'a>) -> Result<Records<'a>>;

    /// It needs no ledger, so the guard judges even when there is none.
    fn objection(
        &self,
        action: Action,
        shell: &Context,
        settings: &Settings,
        consent: &dyn Fn() -> PushConsent,
    ) -> Option<Objection> {
        let own = self.own_files(settings);
        guard::judge(action, Scene { project: self.project(), shell, own: &own, settings: &settings.guard, consent })
    }

    /// hookbin's settings and ledgers, which the agent leaves alone.
    fn own_files(&self, _settings: &Settings) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The top of the project's repository.
    fn top(&self) -> &Path {
        self.project()
    }

    /// `None` when the repository has no other working tree.
    fn worktrees(&self) -> Option<Worktrees<'_>> {
        None
    }

    fn shell_reports(&self) -> Option<ShellReports> {
        None
    }

    /// Who has written files since `since`.
    fn authors(&self, _since: Time) -> Option<Authors<'_>> {
        None
    }

    /// The end of what a background task has printed to `file`.
    fn task_output(&self, _file: &Path) -> Option<String> {
        None
    }

    /// Whether a part of the present turn's record cannot be read.
    fn is_damaged(&self) -> Result<bool> {
        Ok(false)
    }
}

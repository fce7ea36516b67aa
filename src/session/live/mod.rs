//! The workspace of a chat that is going on: the project on the disk, and the chat's folder in the user's state.

mod authors;
mod fork;
mod history;
mod reports;
mod worktrees;

use std::path::{Path, PathBuf};
use std::time::Duration;

use once_cell::unsync::OnceCell;

pub use authors::Authors;
pub use history::{Located, Logged, prune, recent_decisions, whole_id};
pub use reports::ShellReports;
pub use worktrees::Worktrees;

use super::event::Event;
use super::workspace::{Records, Wanted, Workspace};
use crate::clock::Time;
use crate::config::{self, Settings};
use crate::error::Result;
use crate::git::Repository;
use crate::journal::{self, Journal};
use crate::repo::{SnapshotStore, Tree};
use crate::tools::{Disk, Files};
use crate::{folders, text};

/// A third of the time that the host gives a hook.
const PATIENCE: Duration = Duration::from_secs(10);

/// Making one touches no file.
pub struct Live<'a> {
    session: &'a str,
    project: &'a Path,
    folder: OnceCell<ChatFolder>,
    repository: OnceCell<Option<Repository>>,
    before_slow_work: &'a dyn Fn(),
}

/// Where one chat's state is kept.
struct ChatFolder {
    path: PathBuf,
    ledger: Journal<Event>,
    store: SnapshotStore,
}

impl ChatFolder {
    fn at(path: PathBuf) -> Self {
        Self { ledger: Journal::new(path.join("ledger.jsonl")), store: SnapshotStore::new(path.clone()), path }
    }

    fn of(session: &str) -> Result<Self> {
        let is_plain =
            (1..=80).contains(&session.len()) && session.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'-');
        let name = if is_plain { session.to_owned() } else { journal::digest(session.as_bytes()) };
        Ok(Self::at(chats_folder()?.join(name)))
    }

    fn newest<'a>(&'a self, mut wanted: Wanted<'a>) -> Result<Records<'a>> {
        Ok(Box::new(self.ledger.newest(move |tag| tag.parse().is_ok_and(&mut wanted))?))
    }
}

impl<'a> Live<'a> {
    pub fn new(session: &'a str, project: &'a Path) -> Self {
        Self { session, project, folder: OnceCell::new(), repository: OnceCell::new(), before_slow_work: &|| () }
    }

    /// `warn` is called before work whose length the project decides.
    pub fn before_slow_work(self, warn: &'a dyn Fn()) -> Self {
        Self { before_slow_work: warn, ..self }
    }

    fn folder(&self) -> Result<&ChatFolder> {
        self.folder.get_or_try_init(|| ChatFolder::of(self.session))
    }

    fn repository(&self) -> Option<&Repository> {
        self.repository.get_or_init(|| Repository::around(self.project)).as_ref()
    }
}

impl Workspace for Live<'_> {
    fn project(&self) -> &Path {
        self.project
    }

    fn files(&self) -> &dyn Files {
        &Disk
    }

    fn open(&self, folder: &Path) -> Result<Tree> {
        (self.before_slow_work)();
        Tree::open(folder, PATIENCE)
    }

    fn store(&self) -> Result<&SnapshotStore> {
        Ok(&self.folder()?.store)
    }

    fn append(&self, event: Event) -> Result<()> {
        self.folder()?.ledger.append(event)
    }

    fn newest<'a>(&'a self, wanted: Wanted<'a>) -> Result<Records<'a>> {
        self.folder()?.newest(wanted)
    }

    fn own_files(&self, settings: &Settings) -> Vec<PathBuf> {
        let folders = [self.project, self.top()].into_iter().chain(settings.project_folder.as_deref());
        let mut own: Vec<PathBuf> = folders.map(|folder| folder.join(config::PROJECT_FILE)).collect();
        own.extend(self.repository().map(Repository::state_dir));
        own.extend([folders::state(), folders::user_settings()].into_iter().flatten());
        own
    }

    fn top(&self) -> &Path {
        self.repository().map_or(self.project, |repository| &repository.top)
    }

    fn worktrees(&self) -> Option<Worktrees<'_>> {
        Worktrees::beside(self.repository()?)
    }

    fn shell_reports(&self) -> Option<ShellReports> {
        Some(ShellReports::of(self.folder().ok()?))
    }

    fn authors(&self, since: Time) -> Option<Authors<'_>> {
        Some(Authors::since(self.folder().ok()?, self.project, since))
    }

    fn task_output(&self, file: &Path) -> Option<String> {
        text::end_of(file)
    }

    fn is_damaged(&self) -> Result<bool> {
        self.folder()?.ledger.is_damaged_after("closed")
    }
}

/// Whether this is the first time that `subject` comes up in the chat. It works with no state folder too.
pub fn is_news(session: &str, subject: &str) -> bool {
    let name = format!("hookbin-told-{}", journal::digest(format!("{session}\n{subject}").as_bytes()));
    let mut folders = ChatFolder::of(session).map(|folder| folder.path).into_iter().chain([std::env::temp_dir()]);
    folders.find_map(|folder| journal::create_marker(&folder.join(&name)).ok()).unwrap_or(true)
}

fn chats_folder() -> Result<PathBuf> {
    Ok(folders::state()?.join("chats"))
}

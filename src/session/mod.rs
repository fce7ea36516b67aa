//! A chat's turns and ledger: the baseline, the evidence, the send-backs.

mod authors;
mod event;
mod excuses;
mod fork;
mod gather;
mod history;
mod lead;
mod missed;
mod past;
mod record;
mod reports;
mod screen;
mod span;
mod stop;
mod turn;
mod worktrees;

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::time::Duration;

use once_cell::unsync::OnceCell;

pub use history::{Located, Logged, prune, recent_decisions};
pub use record::{Call, Finish};
pub use screen::{Ruling, objection};
pub use stop::{Reply, StopRequest};

use crate::config::Settings;
use crate::error::Result;
use crate::git::Repository;
use crate::journal::{self, Journal};
use crate::language::prompt::{self, Request};
use crate::repo::{SnapshotStore, Tree};
use crate::tools::Named;
use crate::weakening;
use crate::{folders, text};
use event::{Event, Prompt};

const LEDGER: &str = "ledger.jsonl";
/// A third of the time that the host gives a hook.
const PATIENCE: Duration = Duration::from_secs(10);
/// Enough to tell what was asked for. The rest of a long prompt is pasted material.
const PROMPT_READ: usize = 2000;
const COMMAND_KEPT: usize = 200;

/// Whoever is waiting for the answer.
pub trait Timer: Debug {
    fn expect_slow_work(&self);
}

#[derive(Debug)]
pub struct Chat<'a> {
    project: &'a Path,
    settings: &'a Settings,
    /// The working tree that is looked at, when it is not the project's own.
    worktree: Option<String>,
    folder: PathBuf,
    ledger: Journal<Event>,
    store: SnapshotStore,
    tree: OnceCell<Tree>,
    timer: Option<&'a dyn Timer>,
}

impl<'a> Chat<'a> {
    /// Touches no file.
    pub fn open(session: &str, project: &'a Path, settings: &'a Settings) -> Result<Self> {
        let folder = folder_of(session)?;
        let ledger = Journal::new(folder.join(LEDGER));
        Ok(Self {
            project,
            settings,
            worktree: None,
            ledger,
            store: SnapshotStore::new(folder.clone()),
            folder,
            tree: OnceCell::new(),
            timer: None,
        })
    }

    pub fn timed_by(self, timer: &'a dyn Timer) -> Self {
        Self { timer: Some(timer), ..self }
    }

    pub fn begin_turn(&self, prompt: &str, request: &Request) -> Result<()> {
        let start = text::clip(prompt, PROMPT_READ);
        self.ledger.append(Event::Turn(Prompt {
            project: self.project.to_string_lossy().into(),
            mode: request.mode,
            work: request.work,
            waived: request.waives_checks,
            publishing: self.publishing_in(prompt, request)?,
            errand: prompt::is_stash_request(&start),
            text: weakening::requests_in(&start),
        }))
    }

    /// It is opened once, so that all of a hook's looks at it share one time limit.
    fn tree(&self) -> Result<&Tree> {
        self.timer.inspect(|timer| timer.expect_slow_work());
        self.tree
            .get_or_try_init(|| Ok(Tree::open(&self.location(), PATIENCE)?.with_files(self.named().checked_patterns())))
    }

    /// The settings' checks, from the top of the repository. They are the same in each of its working trees.
    fn named(&self) -> Named {
        let top = Repository::around(self.project).map_or_else(|| self.project.to_owned(), |repository| repository.top);
        let is_plain_folder = self.worktree.is_none() && self.tree.get().is_some_and(|tree| tree.root() != top);
        Named::in_settings(self.settings, if is_plain_folder { self.project } else { &top })
    }
}

/// Whether this is the first time that `subject` comes up in the chat. It works with no state folder too.
pub fn is_news(session: &str, subject: &str) -> bool {
    let name = format!("hookbin-told-{}", journal::digest(format!("{session}\n{subject}").as_bytes()));
    let mut folders = folder_of(session).into_iter().chain([std::env::temp_dir()]);
    folders.find_map(|folder| journal::create_marker(&folder.join(&name)).ok()).unwrap_or(true)
}

/// The beginning of a command, on one line.
fn excerpt(line: &str) -> String {
    text::line(line, COMMAND_KEPT)
}

fn chats_folder() -> Result<PathBuf> {
    Ok(folders::state()?.join("chats"))
}

fn folder_of(session: &str) -> Result<PathBuf> {
    let is_plain = (1..=80).contains(&session.len()) && session.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'-');
    Ok(chats_folder()?.join(if is_plain { session.to_owned() } else { journal::digest(session.as_bytes()) }))
}

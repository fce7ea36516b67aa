//! A chat as its host stored it, in words that belong to no host.

use std::ops::AddAssign;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::clock::Time;
use crate::session::ChatInput;
use crate::shell::Context;

#[derive(Debug, Default)]
pub struct StoredChat {
    pub id: String,
    pub project: PathBuf,
    pub turns: Vec<StoredTurn>,
    pub skipped: Skipped,
}

/// A prompt, and all that followed until the next.
#[derive(Debug, Default)]
pub struct StoredTurn {
    /// The host's id for the prompt. A fork copies it.
    pub id: String,
    pub at: Time,
    pub steps: Vec<StoredStep>,
}

#[derive(Debug)]
pub enum StoredStep {
    /// What a hook would have been told.
    Told(ChatInput),
    /// A file was read. Its text is given only for manifests and settings.
    Read(PathBuf, Option<String>),
    Wrote(FileWrite),
    /// A file was moved there, or with no place removed.
    Moved(PathBuf, Option<PathBuf>),
    /// Something happened that the host did not store, so the turn cannot be judged.
    Unseen(&'static str),
}

#[derive(Debug)]
pub struct FileWrite {
    pub path: PathBuf,
    pub before: Original,
    /// All of the new text, if the call gave that.
    pub whole: Option<String>,
    pub replacements: Vec<Replacement>,
}

#[derive(Debug)]
pub enum Original {
    Absent,
    Text(String),
    NotShown,
}

#[derive(Debug)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub everywhere: bool,
}

/// What could not be used. Each costs only itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Skipped {
    pub torn_lines: usize,
    pub unknown_entries: usize,
    /// Chats from before the oldest format that is known. They are read as far as they can be.
    pub old_chats: usize,
    pub unreadable_files: usize,
    /// Turns that a fork copied from another chat.
    pub repeated_turns: usize,
}

impl AddAssign for Skipped {
    fn add_assign(&mut self, other: Self) {
        self.torn_lines += other.torn_lines;
        self.unknown_entries += other.unknown_entries;
        self.old_chats += other.old_chats;
        self.unreadable_files += other.unreadable_files;
        self.repeated_turns += other.repeated_turns;
    }
}

/// The chat may be from another machine, so the home folder is told from where it ran.
pub fn shell_in(folder: &Path) -> Context {
    let is_home = |it: &&Path| {
        *it == Path::new("/root")
            || it.parent().is_some_and(|above| above.ends_with("home") || above.ends_with("Users"))
    };
    Context::blind(folder, folder.ancestors().filter(is_home).last().map(Path::to_owned))
}

//! Which of the repository's working trees a call works in.
//!
//! The project's own is `None`. Another is known by its folder, from the top of the project's own if it lies inside that.

use std::path::{Path, PathBuf};

use crate::clock::Time;
use crate::git::Repository;
use crate::shell::{Command, Reading};
use crate::tools::{Disk, Files};
use crate::{process, words};

/// How many of a line's paths are looked up.
const MOST_PATHS: usize = 64;

pub struct Worktrees<'a> {
    own: &'a Repository,
}

impl<'a> Worktrees<'a> {
    pub(super) fn beside(own: &'a Repository) -> Option<Self> {
        own.common_dir().join("worktrees").is_dir().then_some(Self { own })
    }

    pub fn holding(&self, path: &Path) -> Option<String> {
        let (own, path) = (self.own, words::tidy(path));
        let mut repositories = path.ancestors().filter_map(|folder| Repository::at(&process::real_path(folder)));
        // A submodule belongs to the working tree that it is in.
        let other = repositories.find(|it| it.top == own.top || own.has_worktree(it)).filter(|it| it.top != own.top)?;
        Some(other.top.strip_prefix(&own.top).unwrap_or(&other.top).to_string_lossy().into_owned())
    }

    /// Those that a line's commands run in or name, each once.
    pub fn used_by(&self, reading: &Reading) -> Vec<Option<String>> {
        let paths = |command: &Command| -> Vec<PathBuf> {
            let Some(cwd) = command.cwd.as_deref().filter(|_| command.program != "cd") else { return Vec::new() };
            let named = command.args.iter().chain(&command.writes).filter_map(|word| word.literal());
            let named = named.filter(|word| word.contains('/') && !word.contains('\n')).take(MOST_PATHS);
            named.map(|word| cwd.join(word)).chain([cwd.to_owned()]).collect()
        };
        let mut found = Vec::new();
        for worktree in reading.commands.iter().flat_map(paths).take(MOST_PATHS).map(|path| self.holding(&path)) {
            if !found.contains(&worktree) {
                found.push(worktree);
            }
        }
        found
    }

    /// `None` for one that is gone.
    pub fn made_at(&self, worktree: &str) -> Option<Time> {
        Disk.modified(&self.own.top.join(worktree).join(".git")).map(Time::from)
    }
}

//! Which of the repository's working trees a call works in.

use std::path::{Path, PathBuf};

use once_cell::unsync::OnceCell;

use super::Chat;
use crate::git::Repository;
use crate::shell::{Command, Reading};
use crate::{process, words};

/// How many of a line's paths are looked up.
const MOST_PATHS: usize = 64;

impl<'a> Chat<'a> {
    /// This chat, as it works in `worktree`. `None` is the project's own.
    pub(super) fn in_worktree(&self, worktree: Option<&str>) -> Self {
        Self {
            worktree: worktree.map(str::to_owned),
            tree: OnceCell::new(),
            folder: self.folder.clone(),
            ledger: self.ledger.clone(),
            store: self.store.for_worktree(worktree),
            ..*self
        }
    }

    /// The other working tree that holds `path`, from the top of the project's own if it lies inside that.
    pub(super) fn worktree_of(&self, path: &Path) -> Option<String> {
        let own = Repository::around(self.project).filter(|own| own.common_dir().join("worktrees").is_dir())?;
        let path = words::tidy(path);
        let mut repositories = path.ancestors().filter_map(|folder| Repository::at(&process::real_path(folder)));
        // A submodule belongs to the working tree that it is in.
        let other = repositories.find(|it| it.top == own.top || own.has_worktree(it)).filter(|it| it.top != own.top)?;
        Some(other.top.strip_prefix(&own.top).unwrap_or(&other.top).to_string_lossy().into_owned())
    }

    /// The working trees that a line's commands run in or name, each once.
    pub(super) fn worktrees_of(&self, reading: &Reading) -> Vec<Option<String>> {
        let paths = |command: &Command| -> Vec<PathBuf> {
            let Some(cwd) = command.cwd.as_deref().filter(|_| command.program != "cd") else { return Vec::new() };
            let named = command.args.iter().chain(&command.writes).filter_map(|word| word.literal());
            let named = named.filter(|word| word.contains('/') && !word.contains('\n')).take(MOST_PATHS);
            named.map(|word| cwd.join(word)).chain([cwd.to_owned()]).collect()
        };
        let mut found = Vec::new();
        let has_others =
            Repository::around(self.project).is_some_and(|own| own.common_dir().join("worktrees").is_dir());
        for path in reading.commands.iter().filter(|_| has_others).flat_map(paths).take(MOST_PATHS) {
            let worktree = self.worktree_of(&path);
            if !found.contains(&worktree) {
                found.push(worktree);
            }
        }
        if found.is_empty() { vec![None] } else { found }
    }

    /// The folder whose content is judged.
    pub(super) fn location(&self) -> PathBuf {
        match (&self.worktree, Repository::around(self.project)) {
            (Some(worktree), Some(own)) => own.top.join(worktree),
            _ => self.project.to_owned(),
        }
    }
}

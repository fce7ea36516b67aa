//! Private copies of a repository, and the git work around them. Only [`Store::fast_forward`] touches a checkout.
//!
//! A piece of work goes: [`Store::base`], [`Store::create`], [`Worktree::set_up`], [`Worktree::freeze`],
//! [`Store::diff`], [`Store::commit`] and [`Store::create_branch`]. Commits and trees are passed as full ids.

mod base;
mod branch;
mod copy;
mod diff;
mod freeze;
mod objects;
mod publish;
mod slot;
mod submodules;
#[cfg(all(test, unix))]
pub mod tests;

pub use base::{Base, Fetch};
pub use branch::{Landing, Merge, slug};
pub use copy::Worktree;
pub use diff::{Diff, FileContent, FileDiff, Symlink};
pub use objects::{Commit, short};

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::git::{Git, GitTimeout, Repository};
use crate::{folders, journal, process};

/// What keeps the user's settings from making a fetch or a push do more than it names.
pub const FETCH_ALONE: &[&str] =
    &["--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--refmap="];
pub const PUSH_ALONE: &[&str] = &["--no-follow-tags", "--no-signed", "--recurse-submodules=no"];

/// A repository's objects and branches, and the folder that holds its private copies. Threads may share it.
#[derive(Clone, Debug)]
pub struct Store {
    repository: Repository,
    common_dir: PathBuf,
    copies: PathBuf,
}

impl Store {
    /// Copies go to the user's cache folder.
    pub fn open(repository: &Repository) -> Result<Self> {
        Ok(Self::with_cache(repository, &folders::cache()?))
    }

    pub fn with_cache(repository: &Repository, cache: &Path) -> Self {
        let common_dir = process::real_path(&repository.common_dir());
        let copies = cache.join("worktrees").join(journal::path_digest(&common_dir));
        Self { repository: repository.clone(), common_dir, copies }
    }

    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    /// Git in the user's checkout.
    pub fn git(&self) -> Git {
        self.repository.git()
    }

    fn quick_git(&self) -> Git {
        self.git().within(GitTimeout::Quick.limit())
    }

    /// Git with no files and no index, so that no checkout's attributes have a say.
    fn bare_git(&self) -> Git {
        Git::new(&self.common_dir)
            .env("GIT_DIR", &self.common_dir)
            .env("GIT_WORK_TREE", &self.common_dir)
            .env("GIT_INDEX_FILE", self.common_dir.join("hookbin-no-index"))
            .env("GIT_LITERAL_PATHSPECS", "1")
    }
}

/// The records of git's `-z` output.
fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

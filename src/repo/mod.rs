//! The project's content, as snapshots that survive a commit. Nothing here writes to or locks a repository.

mod foreign;
mod in_folder;
mod in_git;
mod in_memory;
mod likeness;
mod memo;
mod name;
mod snapshot;
mod store;
mod texts;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use globset::{Glob, GlobSet};

pub use foreign::Tips;
pub use in_memory::KnownFiles;
pub use likeness::{Difference, Likeness};
pub use memo::Memo;
pub use snapshot::{Change, Snapshot};
pub use store::SnapshotStore;

use crate::error::{Error, Result};
use crate::git::{Git, Repository};
use crate::process;
use crate::syntax::role;
use crate::tools::{Disk, Files, Named, Project};
use crate::weakening;

/// The most files that one snapshot hashes. Clean files in git cost nothing and do not count.
const MAX_FILES: usize = 100_000;

#[derive(Debug)]
pub struct Tree {
    /// Paths are from here: the repository's top, or the plain folder.
    root: PathBuf,
    /// The project's folder below the root, ending in `/`. Empty when they are the same.
    scope: String,
    repository: Option<Repository>,
    /// Stands in for the disk.
    known: Option<Arc<KnownFiles>>,
    followed: Followed,
    /// Files that are followed although they are no code.
    also: GlobSet,
    opened: Instant,
    /// How long all work on this tree may take.
    patience: Duration,
}

/// Which files snapshots follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Followed {
    Code,
    Documents,
}

impl Tree {
    /// A project that its repository ignores, as a home folder's often does, is a plain folder.
    pub fn open(project: &Path, patience: Duration) -> Result<Self> {
        let project = process::real_path(project);
        let plain = Self::plain(project.clone(), patience);
        let Some(repository) = Repository::around(&project) else { return Ok(plain) };
        let below = name::of(project.strip_prefix(&repository.top).unwrap_or(&project));
        if below.is_empty() {
            return Ok(Self { repository: Some(repository), ..plain });
        }
        if Git::new(&project).within(patience).holds(&["check-ignore", "-q", "."])? {
            return Ok(plain);
        }
        Ok(Self { root: repository.top.clone(), scope: below + "/", repository: Some(repository), ..plain })
    }

    pub fn in_memory(files: Arc<KnownFiles>) -> Self {
        let plain = Self::plain(files.root().to_owned(), Duration::MAX);
        Self { known: Some(files), ..plain }
    }

    /// The whole repository around `folder`, or else `folder`.
    pub fn top_of(folder: &Path, patience: Duration) -> Result<Self> {
        Ok(Self { scope: String::new(), ..Self::open(folder, patience)? })
    }

    /// `now` without what is not committed. Outside git there is nothing to compare with, so it stays as it is.
    pub fn last_commit(&self, now: &Snapshot) -> Snapshot {
        if self.repository.is_some() { now.stashed() } else { now.clone() }
    }

    fn plain(root: PathBuf, patience: Duration) -> Self {
        Self {
            root,
            scope: String::new(),
            repository: None,
            known: None,
            followed: Followed::Code,
            also: GlobSet::empty(),
            opened: Instant::now(),
            patience,
        }
    }

    /// Follows documents and assets too, for work whose product they are.
    pub fn with_documents(self) -> Self {
        Self { followed: Followed::Documents, ..self }
    }

    /// Follows the files that fit `patterns` too.
    pub fn with_files(self, patterns: impl Iterator<Item = String>) -> Self {
        Self { also: GlobSet::new(patterns.flat_map(|pattern| Glob::new(&pattern))).unwrap_or_default(), ..self }
    }

    /// The commit that a linked working tree was made at.
    pub fn first_content(&self) -> Option<Snapshot> {
        let log = fs::read_to_string(self.repository.as_ref()?.git_dir.join("logs/HEAD")).ok()?;
        Some(Snapshot::of(log.split(' ').nth(1)?))
    }

    /// False only where git says that no object has this id, whole or shortened.
    pub fn may_hold_object(&self, id: &str) -> bool {
        let answer = || self.git().attempt(&["cat-file", "--batch-check"], format!("{id}\n").as_bytes())?.success();
        self.known.is_none() && (self.repository.is_none() || !answer().is_ok_and(|it| it.ends_with(b"missing\n")))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn project(&self, named: Named) -> Project<'_> {
        Project::of(self.known.as_deref().map_or(&Disk, |known| known as &dyn Files), &self.root, named)
    }

    pub fn snapshot(&self, memo: &mut Memo) -> Result<Snapshot> {
        match (&self.known, &self.repository) {
            (Some(known), _) => Ok(known.snapshot()),
            (None, Some(repository)) => in_git::snapshot(self, repository, memo),
            (None, None) => in_folder::snapshot(self, memo),
        }
    }

    /// The submodule or other repository at `path`.
    fn nested(&self, path: &str) -> Option<Self> {
        let root = self.locate(path);
        let repository = Some(Repository::at(&root)?);
        Some(Self { repository, followed: self.followed, opened: self.opened, ..Self::plain(root, self.patience) })
    }

    /// The files of `snapshot` whose text will be gone after their next edit, with their ids.
    fn fleeting<'a>(&self, snapshot: &'a Snapshot) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.known.is_none().then(|| snapshot.uncommitted()).into_iter().flatten()
    }

    fn locate(&self, path: &str) -> PathBuf {
        self.root.join(process::path_from_bytes(&name::bytes(path)))
    }

    fn git(&self) -> Git {
        Git::new(&self.root).within(self.patience.saturating_sub(self.opened.elapsed()))
    }

    /// Whether snapshots follow the file at `path`.
    fn follows(&self, path: &str) -> bool {
        let is_wanted =
            || self.followed == Followed::Documents || weakening::concerns(path) || self.also.is_match(path);
        path.starts_with(&self.scope)
            && (role::is_code(path) || is_wanted() && !path.split('/').any(role::is_tool_folder))
    }

    fn check_limits(&self, files: usize) -> Result<()> {
        let problem = match self.root.display() {
            root if files > MAX_FILES => format!("{root} has more than {MAX_FILES} files that are not committed"),
            root if self.opened.elapsed() > self.patience => format!("reading {root} took too long"),
            _ => return Ok(()),
        };
        Err(Error::cannot(problem, "List large generated folders in .gitignore."))
    }
}

#[cfg(test)]
mod tests;

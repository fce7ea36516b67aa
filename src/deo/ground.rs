//! Where work is done: in private copies that land on a branch, or in the project's own folder.

use std::fs;
use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::claim;
use super::event::Artifact;
use super::run::{Run, Tracked};
use crate::error::{Error, Result};
use crate::git::Git;
use crate::repo::{Snapshot, SnapshotStore, Tree};
use crate::text;
use crate::weakening::{self, Edit};
use crate::work::worktree::{Change, Content, Patience, Store};

#[derive(Debug)]
pub enum WorkLocation {
    Branch { store: Store, base: String },
    InPlace(Folder),
}

#[derive(Debug)]
pub struct Folder {
    pub root: PathBuf,
    pub shelf: SnapshotStore,
}

/// What differs between two contents.
#[derive(Debug, Default)]
pub struct Product {
    pub artifacts: Vec<Artifact>,
    pub patch: String,
}

impl WorkLocation {
    pub fn in_place(root: &Path, state: &Path) -> Self {
        Self::InPlace(Folder { root: root.to_owned(), shelf: SnapshotStore::new(state.to_owned()) })
    }

    /// The user's own folder.
    pub fn root(&self) -> &Path {
        match self {
            Self::Branch { store, .. } => &store.repository().top,
            Self::InPlace(folder) => &folder.root,
        }
    }

    /// The content with all the work so far.
    pub fn now(&self, run: &Run) -> Result<String> {
        match (self, run.branch()) {
            (Self::Branch { base, .. }, None) => Ok(base.clone()),
            (Self::Branch { store, .. }, Some(branch)) => store.branch_tip(branch)?.ok_or_else(|| {
                Error::cannot(format!("the branch {branch} is gone"), "Restore it, or start a new run.")
            }),
            (Self::InPlace(folder), _) => folder.mark(run),
        }
    }

    /// A page of the project as the base has it.
    pub fn page(&self, path: &str) -> Result<Option<String>> {
        let bytes = match self {
            Self::Branch { store, base } => store.read(base, path)?,
            Self::InPlace(folder) => fs::read(folder.root.join(path)).ok(),
        };
        bytes.map(|bytes| text::decode(&bytes, Path::new(path))).transpose()
    }

    pub fn product(&self, from: &str, result: &str) -> Result<Product> {
        match self {
            Self::Branch { store, .. } => {
                let diff = store.diff(from, result)?;
                let git = store.git();
                let artifacts = diff.changes.iter().flat_map(|change| artifacts_of(change, &git, result)).collect();
                Ok(Product { artifacts, patch: diff.patch })
            }
            Self::InPlace(folder) => folder.product(from, result),
        }
    }
}

/// A rename is two: the file that went, and the one that came.
fn artifacts_of(change: &Change, git: &Git, commit: &str) -> Vec<Artifact> {
    let asked = || git.text(&["cat-file", "-s", &format!("{commit}:{}", change.path)]).ok()?.parse().ok();
    let bytes = match &change.after {
        Content::Absent => None,
        Content::Text(text) if !text.contains(char::REPLACEMENT_CHARACTER) => Some(text.len() as u64),
        _ => Some(asked().unwrap_or(0)),
    };
    change
        .paths()
        .map(|path| Artifact { path: path.to_owned(), bytes: bytes.filter(|_| path == change.path) })
        .collect()
}

impl Folder {
    pub fn tree(&self) -> Result<Tree> {
        Tree::open(&self.root, Patience::WholeTree.limit())
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        self.shelf.take_snapshot(&self.tree()?.with_documents())
    }

    /// Saves the content as it is, with the text of the files that tasks may change.
    fn mark(&self, run: &Run) -> Result<String> {
        let (tree, snapshot) = (self.tree()?, self.snapshot()?);
        let is_claimed = |path: &str| run.tasks.iter().any(|it| claim::cover(&it.task.files, path));
        self.shelf.keep(&tree, &snapshot, weakening::concerns)?;
        self.shelf.keep(&tree, &snapshot, is_claimed)?;
        self.shelf.save(&snapshot)
    }

    /// Saves the content `from` with what has changed since, but for the files of the tasks that ran beside this one.
    pub fn freeze(&self, run: &Run, tracked: &Tracked, from: &str) -> Result<String> {
        let from: Snapshot = self.shelf.load(from)?;
        let mut changes = self.tree()?.with_documents().changes(&from, &self.snapshot()?)?;
        let others: Vec<&Tracked> = run.tasks.iter().filter(|it| tracked.beside.contains(&it.task.id)).collect();
        let claims = |tracked: &Tracked, path: &str| claim::cover(&tracked.task.files, path);
        changes.retain(|change| claims(tracked, &change.path) || !others.iter().any(|it| claims(it, &change.path)));
        self.shelf.save(&from.with(changes))
    }

    fn product(&self, from: &str, result: &str) -> Result<Product> {
        let tree = self.tree()?.with_documents();
        let changes = tree.changes(&self.shelf.load(from)?, &self.shelf.load(result)?)?;
        let size = |path: &str| fs::symlink_metadata(self.root.join(path)).map_or(0, |file| file.len());
        let artifacts = changes.iter().map(|change| Artifact {
            path: change.path.clone(),
            bytes: change.after.as_ref().map(|_| size(&change.path)),
        });
        let edits = tree.texts(changes.iter().collect(), |id| self.shelf.kept_text(id))?;
        Ok(Product { artifacts: artifacts.collect(), patch: edits.iter().map(patch_of).collect() })
    }
}

fn patch_of(Edit { path, before, after }: &Edit) -> String {
    let name = |text: &Option<String>| if text.is_some() { path } else { "/dev/null" };
    let diff = TextDiff::from_lines(before.as_deref().unwrap_or_default(), after.as_deref().unwrap_or_default());
    diff.unified_diff().header(name(before), name(after)).to_string()
}

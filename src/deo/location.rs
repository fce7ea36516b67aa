//! Where work is done: in private copies that land on a branch, or in the project's own folder.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use similar::TextDiff;

use super::{Artifact, DeoRun, Driver, TrackedTask, claim};
use crate::error::{Error, Result};
use crate::git::GitTimeout;
use crate::repo::{Change, Snapshot, SnapshotStore, Tree};
use crate::syntax::role;
use crate::text;
use crate::weakening::{self, Edit};
use crate::work::worktree::{Diff, FileContent, FileDiff, Store, Symlink};

/// Where Claude Code notes a "don't ask again" of the user's, which is no task's doing.
const HOST_APPROVALS: &str = ".claude/settings.local.json";

#[derive(Debug)]
pub enum WorkLocation {
    Branch { store: Store, base: String },
    InPlace(OwnFolder),
}

#[derive(Debug)]
pub struct OwnFolder {
    pub root: PathBuf,
    pub snapshots: SnapshotStore,
}

impl WorkLocation {
    /// The user's own folder.
    pub fn root(&self) -> &Path {
        match self {
            Self::Branch { store, .. } => &store.repository().top,
            Self::InPlace(folder) => &folder.root,
        }
    }

    /// The content with all the work so far.
    pub fn now(&self, run: &DeoRun) -> Result<String> {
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
        match self {
            Self::Branch { store, base } => store.read_text(base, path),
            Self::InPlace(folder) => {
                Some(folder.root.join(path)).filter(|it| it.is_file()).map(|it| text::read(&it)).transpose()
            }
        }
    }

    pub fn diff(&self, from: &str, result: &str) -> Result<Diff> {
        match self {
            Self::Branch { store, .. } => store.diff(from, result),
            Self::InPlace(folder) => folder.diff(from, result),
        }
    }

    /// The files of `diff`, which led to `result`. A rename is two: the file that went, and the one that came.
    pub fn artifacts(&self, diff: &Diff, result: &str) -> Vec<Artifact> {
        let size = |change: &FileDiff| match (self, &change.after) {
            (Self::InPlace(folder), _) => Some(fs::symlink_metadata(folder.root.join(&change.path)).ok()?.len()),
            (_, FileContent::Text(text)) if !text.contains(char::REPLACEMENT_CHARACTER) => Some(text.len() as u64),
            (Self::Branch { store, .. }, _) => {
                store.git().text(&["cat-file", "-s", &format!("{result}:{}", change.path)]).ok()?.parse().ok()
            }
        };
        let of_file = |change: &FileDiff| {
            let gone = change.renamed_from.clone().map(|path| Artifact { path, bytes: None });
            let bytes = (change.after != FileContent::Absent).then(|| size(change).unwrap_or(0));
            gone.into_iter().chain([Artifact { path: change.path.clone(), bytes }])
        };
        diff.changes.iter().flat_map(of_file).collect()
    }
}

impl OwnFolder {
    pub fn tree(&self) -> Result<Tree> {
        Tree::open(&self.root, GitTimeout::WholeTree.limit())
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        self.snapshots.take_snapshot(&self.tree()?.with_documents())
    }

    /// Saves the content as it is, with the text of the files that tasks may change.
    fn mark(&self, run: &DeoRun) -> Result<String> {
        let (tree, snapshot) = (self.tree()?, self.snapshot()?);
        let is_claimed = |path: &str| run.tasks.iter().any(|it| claim::cover(&it.task.files, path));
        self.snapshots.keep(&tree, &snapshot, weakening::concerns)?;
        self.snapshots.keep(&tree, &snapshot, is_claimed)?;
        self.snapshots.save(&snapshot)
    }

    /// Saves the content `from` with what has changed since, but for the files of the tasks that ran beside this one.
    pub fn freeze(&self, run: &DeoRun, tracked: &TrackedTask, from: &str) -> Result<String> {
        let from: Snapshot = self.snapshots.load(from)?;
        let mut changes = self.tree()?.with_documents().changes(&from, &self.snapshot()?)?;
        let others: Vec<&TrackedTask> = run.tasks.iter().filter(|it| tracked.beside.contains(&it.task.id)).collect();
        let claims = |tracked: &TrackedTask, path: &str| claim::cover(&tracked.task.files, path);
        changes.retain(|change| claims(tracked, &change.path) || !others.iter().any(|it| claims(it, &change.path)));
        changes.retain(|change| run.terms.driver != Driver::Chat || !change.path.ends_with(HOST_APPROVALS));
        self.snapshots.save(&from.with(changes))
    }

    /// Its texts are redacted, as they were kept.
    fn diff(&self, from: &str, result: &str) -> Result<Diff> {
        let tree = self.tree()?.with_documents();
        let changes = tree.changes(&self.snapshots.load(from)?, &self.snapshots.load(result)?)?;
        let edits = tree.texts(changes.iter().collect(), |id| self.snapshots.kept_text(id))?;
        let by_path: HashMap<&String, &Edit> = edits.iter().map(|edit| (&edit.path, edit)).collect();
        let file = |Change { path, before, after }: Change| {
            let content = |id: Option<String>, side: fn(&Edit) -> &Option<String>| {
                let text = by_path.get(&path).and_then(|edit| side(edit).clone());
                id.map_or(FileContent::Absent, |_| text.map_or(FileContent::TooLarge, FileContent::Text))
            };
            let (before, after) = (content(before, |edit| &edit.before), content(after, |edit| &edit.after));
            FileDiff { path, renamed_from: None, lines: 0, before, after }
        };
        let patch = edits.iter().map(patch_of).collect();
        Ok(Diff { changes: changes.into_iter().map(file).collect(), patch, links: self.links() })
    }

    fn links(&self) -> Vec<Symlink> {
        let mut walk = WalkBuilder::new(&self.root);
        walk.hidden(false).filter_entry(|entry| !role::is_tool_folder(&entry.file_name().to_string_lossy()));
        let name = |path: &Path| path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let link = |path: &Path| Some(Symlink { target: fs::read_link(path).ok()?.to_str()?.into(), path: name(path) });
        walk.build().flatten().filter(|entry| entry.path_is_symlink()).filter_map(|entry| link(entry.path())).collect()
    }
}

fn patch_of(Edit { path, before, after }: &Edit) -> String {
    let name = |text: &Option<String>| if text.is_some() { path } else { "/dev/null" };
    let diff = TextDiff::from_lines(before.as_deref().unwrap_or_default(), after.as_deref().unwrap_or_default());
    diff.unified_diff().header(name(before), name(after)).to_string()
}

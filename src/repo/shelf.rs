//! What is too large for a journal line: snapshots, and the baseline's text of files that git does not hold.

use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Memo, Snapshot, Tree};
use crate::error::{At, Result};
use crate::journal;
use crate::weakening;

const MEMO: &str = "memo.json";
/// Past this many uncommitted test files, the rest are not watched for weakening.
const TEXTS_KEPT: usize = 2000;

#[derive(Debug)]
pub struct SnapshotStore {
    folder: PathBuf,
    /// Each working tree has a memo of its own.
    memo: String,
}

impl SnapshotStore {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, memo: MEMO.to_owned() }
    }

    pub fn for_worktree(&self, worktree: Option<&str>) -> Self {
        let memo = worktree.map_or(MEMO.to_owned(), |it| format!("{}-{MEMO}", journal::digest(it.as_bytes())));
        Self { folder: self.folder.clone(), memo }
    }

    /// Takes in all that `other` holds.
    pub fn adopt(&self, other: &Self) -> Result<()> {
        for file in fs::read_dir(other.object("")).into_iter().flatten().flatten() {
            // The other chat may be in the middle of a write.
            let Ok(bytes) = fs::read(file.path()) else { continue };
            journal::write_whole(&self.object(&file.file_name().to_string_lossy()), &bytes)?;
        }
        Ok(())
    }

    /// Keeps something that is known of the content `id`.
    pub(super) fn save_note(&self, id: &str, kind: &str, note: &impl Serialize) -> Result<()> {
        journal::write_whole(&self.object(&format!("{id}.{kind}")), &self.encode(note)?)
    }

    pub(super) fn load_note<T: DeserializeOwned>(&self, id: &str, kind: &str) -> Option<T> {
        self.load(&format!("{id}.{kind}")).ok()
    }

    pub(super) fn has_note(&self, id: &str, kind: &str) -> bool {
        self.object(&format!("{id}.{kind}")).exists()
    }

    pub fn take_snapshot(&self, tree: &Tree) -> Result<Snapshot> {
        let path = self.folder.join(&self.memo);
        let mut memo: Memo =
            fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let snapshot = tree.snapshot(&mut memo)?;
        if memo.has_changed() {
            journal::write_whole(&path, &self.encode(&memo)?)?;
        }
        Ok(snapshot)
    }

    /// Equal values get the same id, and are written once.
    pub fn save(&self, value: &impl Serialize) -> Result<String> {
        let bytes = self.encode(value)?;
        let id = journal::digest(&bytes);
        if !self.object(&id).exists() {
            journal::write_whole(&self.object(&id), &bytes)?;
        }
        Ok(id)
    }

    pub fn load<T: DeserializeOwned>(&self, id: &str) -> Result<T> {
        let path = self.object(id);
        fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)).at("read", &path)
    }

    /// Keeps the files in which a check could be weakened.
    pub fn keep_texts(&self, tree: &Tree, snapshot: &Snapshot) -> Result<()> {
        self.keep(tree, snapshot, weakening::concerns)
    }

    pub fn keep(&self, tree: &Tree, snapshot: &Snapshot, wanted: impl Fn(&str) -> bool) -> Result<()> {
        for (path, id) in snapshot.uncommitted().filter(|(path, _)| wanted(path)).take(TEXTS_KEPT) {
            if !self.object(id).exists()
                && let Some(text) = tree.text_of(path)
            {
                journal::write_whole(&self.object(id), text.as_bytes())?;
            }
        }
        Ok(())
    }

    pub fn kept_text(&self, id: &str) -> Option<String> {
        fs::read_to_string(self.object(id)).ok()
    }

    fn object(&self, id: &str) -> PathBuf {
        self.folder.join("objects").join(id)
    }

    fn encode(&self, value: &impl Serialize) -> Result<Vec<u8>> {
        serde_json::to_vec(value).map_err(Into::into).at("write to", &self.folder)
    }
}

//! What is too large for a journal line: snapshots, and the baseline's text of files that git does not hold.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io, panic, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Memo, Snapshot, Tips, Tree};
use crate::error::{At, Result};
use crate::journal;

/// Past this many uncommitted test files, the rest are not watched for weakening.
const TEXTS_KEPT: usize = 2000;

/// The default one is in memory.
#[derive(Debug, Default)]
pub struct SnapshotStore {
    folder: Option<PathBuf>,
    in_memory: Mutex<HashMap<String, Vec<u8>>>,
}

impl SnapshotStore {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    /// Takes in all that `other` holds on the disk.
    pub fn adopt(&self, other: &Self) -> Result<()> {
        let files = other.location("").into_iter().flat_map(fs::read_dir).flatten().flatten();
        // The other chat may be in the middle of a write.
        let mut objects = files.filter_map(|file| Some((file.file_name(), fs::read(file.path()).ok()?)));
        objects.try_for_each(|(id, bytes)| self.write(&id.to_string_lossy(), bytes))
    }

    /// Keeps something that is known of the content `id`.
    pub(super) fn save_note(&self, id: &str, kind: &str, note: &impl Serialize) -> Result<()> {
        self.write(&format!("{id}.{kind}"), encode(note)?)
    }

    pub(super) fn load_note<T: DeserializeOwned>(&self, id: &str, kind: &str) -> Option<T> {
        serde_json::from_slice(&self.read(&format!("{id}.{kind}")).ok()?).ok()
    }

    pub(super) fn has_note(&self, id: &str, kind: &str) -> bool {
        self.has(&format!("{id}.{kind}"))
    }

    pub fn take_snapshot(&self, tree: &Tree) -> Result<Snapshot> {
        let Some(folder) = &self.folder else { return tree.snapshot(&mut Memo::default()) };
        // Each working tree has a memo of its own.
        let path = folder.join(format!("{}-memo.json", journal::digest(tree.root.as_os_str().as_encoded_bytes())));
        let mut memo: Memo =
            fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let snapshot = tree.snapshot(&mut memo)?;
        if memo.has_changed() {
            // It only saves time, and a sandbox may let `hookbin status` write nothing.
            let _ = journal::write_whole(&path, &encode(&memo)?);
        }
        Ok(snapshot)
    }

    /// A snapshot, and where the branches stand. Both ask git, so they are taken side by side.
    pub fn take_baseline(&self, tree: &Tree) -> Result<(Snapshot, Tips)> {
        thread::scope(|scope| {
            let tips = tree.repository.is_some().then(|| scope.spawn(|| tree.tips()));
            let snapshot = self.take_snapshot(tree)?;
            let tips = tips.map(|tips| tips.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
            Ok((snapshot, tips.transpose()?.unwrap_or_default()))
        })
    }

    /// Equal values get the same id, and are written once.
    pub fn save(&self, value: &impl Serialize) -> Result<String> {
        let bytes = encode(value)?;
        let id = journal::digest(&bytes);
        if !self.has(&id) {
            self.write(&id, bytes)?;
        }
        Ok(id)
    }

    pub fn load<T: DeserializeOwned>(&self, id: &str) -> Result<T> {
        let loaded = self.read(id).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        loaded.at("read", self.location(id).unwrap_or(id.into()))
    }

    /// Keeps the text of the files that are `wanted`.
    pub fn keep(&self, tree: &Tree, snapshot: &Snapshot, wanted: impl Fn(&str) -> bool) -> Result<()> {
        let new =
            tree.fleeting(snapshot).filter(|(path, _)| wanted(path)).take(TEXTS_KEPT).filter(|(_, id)| !self.has(id));
        new.filter_map(|(path, id)| Some((id, tree.text_of(path)?)))
            .try_for_each(|(id, text)| self.write(id, text.into()))
    }

    pub fn kept_text(&self, id: &str) -> Option<String> {
        String::from_utf8(self.read(id).ok()?).ok()
    }

    fn has(&self, id: &str) -> bool {
        self.location(id).map_or_else(|| self.memory().contains_key(id), |path| path.exists())
    }

    fn read(&self, id: &str) -> io::Result<Vec<u8>> {
        self.location(id).map_or_else(|| self.memory().get(id).cloned().ok_or(io::ErrorKind::NotFound.into()), fs::read)
    }

    fn write(&self, id: &str, bytes: Vec<u8>) -> Result<()> {
        match self.location(id) {
            Some(path) => journal::write_whole(&path, &bytes)?,
            None => drop(self.memory().insert(id.to_owned(), bytes)),
        }
        Ok(())
    }

    fn location(&self, id: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join("objects").join(id))
    }

    fn memory(&self) -> MutexGuard<'_, HashMap<String, Vec<u8>>> {
        self.in_memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(Into::into).at("write", Path::new("a snapshot"))
}

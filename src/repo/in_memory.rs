//! A project as far as a stored chat shows it. Every version stays in memory, and nothing is read from the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::snapshot::Step;
use super::{Snapshot, name};
use crate::tools::{self, EntryKind, Files};
use crate::words;

/// What a file holds. Equal texts have equal numbers, and a text that is not known equals no other.
type Version = usize;

/// Paths are absolute. One outside the project is passed over.
#[derive(Debug)]
pub struct KnownFiles {
    root: PathBuf,
    state: Mutex<Versions>,
}

#[derive(Debug, Default)]
struct Versions {
    texts: Vec<Option<Arc<str>>>,
    numbers: FxHashMap<Arc<str>, Version>,
    files: BTreeMap<String, FileHistory>,
    /// The files that have been written.
    written: BTreeSet<String>,
    stashes: Vec<Vec<(String, Option<Version>)>>,
}

/// `None` is a file that does not exist.
#[derive(Clone, Copy, Debug, Default)]
struct FileHistory {
    first: Option<Version>,
    committed: Option<Version>,
    now: Option<Version>,
}

impl Versions {
    fn number(&mut self, text: Option<&str>) -> Version {
        if let Some(number) = text.and_then(|text| self.numbers.get(text)) {
            return *number;
        }
        let (number, text) = (self.texts.len(), text.map(Arc::<str>::from));
        self.numbers.extend(text.clone().map(|text| (text, number)));
        self.texts.push(text);
        number
    }

    fn set(&mut self, path: String, version: Option<Version>) {
        self.files.entry(path.clone()).or_default().now = version;
        self.written.insert(path);
    }

    /// The files at or below `path` that exist now.
    fn within<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a String, Version)> {
        let later = self.files.range::<str, _>((Bound::Included(path), Bound::Unbounded));
        let alike = later.take_while(move |(file, _)| file.starts_with(path));
        alike
            .filter(move |(file, _)| tools::within(file, path))
            .filter_map(|(file, history)| Some((file, history.now?)))
    }

    /// Puts the files at or below `path` back as they were committed, and returns what they held.
    fn restore(&mut self, path: &str) -> Vec<(String, Option<Version>)> {
        let tracked = self.files.iter_mut().filter(|(file, it)| tools::within(file, path) && it.committed.is_some());
        let changed = tracked.filter(|(_, it)| it.now != it.committed);
        changed.map(|(file, it)| (file.clone(), std::mem::replace(&mut it.now, it.committed))).collect()
    }
}

impl KnownFiles {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), state: Mutex::default() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Enters a file as the agent found it. With no `text`, all that is known is that it exists.
    pub fn find(&self, path: &Path, text: Option<&str>) {
        self.with(path, |state, path| {
            let found = Some(state.number(text));
            match state.files.get_mut(&path) {
                None => _ = state.files.insert(path, FileHistory { first: found, committed: found, now: found }),
                Some(history) if history.now == found || text.is_none() && history.now.is_some() => {}
                Some(history) => {
                    history.committed = if history.committed == history.now { found } else { history.committed };
                    state.set(path, found);
                }
            }
        });
    }

    /// With no `text`, what it holds now is not known.
    pub fn write(&self, path: &Path, text: Option<&str>) {
        self.with(path, |state, path| {
            let version = state.number(text);
            state.set(path, Some(version));
        });
    }

    /// Moves the file or folder at `path`, or with no `destination` removes it.
    pub fn relocate(&self, path: &Path, destination: Option<&Path>) {
        let destination = destination.and_then(|destination| self.name_of(destination));
        self.with(path, |state, path| {
            let files: Vec<_> = state.within(&path).map(|(file, version)| (file.clone(), version)).collect();
            for (file, version) in files {
                let moved = destination.as_ref().map(|destination| file.replacen(&path, destination, 1));
                state.set(file, None);
                moved.into_iter().for_each(|moved| state.set(moved, Some(version)));
            }
        });
    }

    pub fn commit(&self) {
        self.state().files.values_mut().for_each(|history| history.committed = history.now);
    }

    pub fn restore(&self, path: &Path) {
        self.with(path, |state, path| state.restore(&path));
    }

    pub fn stash(&self) {
        let mut state = self.state();
        let stash = state.restore("");
        state.stashes.push(stash);
    }

    pub fn unstash(&self) {
        let mut state = self.state();
        state.stashes.pop().into_iter().flatten().for_each(|(path, version)| state.set(path, version));
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let state = self.state();
        let id = |version: Option<Version>| version.map(|number| number.to_string());
        let written = state.written.iter().filter_map(|path| state.files.get_key_value(path));
        let changed = written.filter(|(_, it)| it.first != it.now);
        let files = changed.map(|(path, it)| (path.clone(), Step(id(it.first), id(it.now)))).collect();
        Snapshot { files, ..Snapshot::default() }
    }

    pub(super) fn version(&self, id: &str) -> Option<String> {
        Some(self.state().texts.get(id.parse::<Version>().ok()?)?.as_deref()?.to_owned())
    }

    fn state(&self) -> MutexGuard<'_, Versions> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn name_of(&self, path: &Path) -> Option<String> {
        words::tidy(path).strip_prefix(&self.root).ok().map(name::of)
    }

    fn with<T>(&self, path: &Path, act: impl FnOnce(&mut Versions, String) -> T) -> Option<T> {
        self.name_of(path).map(|path| act(&mut self.state(), path))
    }
}

impl Files for KnownFiles {
    fn is_complete(&self) -> bool {
        false
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.with(path, |state, path| match state.within(&path).next() {
            Some((file, _)) if *file == path => Some(EntryKind::File),
            inner => (inner.is_some() || path.is_empty()).then_some(EntryKind::Folder),
        })?
    }

    fn text(&self, path: &Path) -> Option<String> {
        self.with(path, |state, path| Some(state.texts.get(state.files.get(&path)?.now?)?.as_deref()?.to_owned()))?
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let names = self.with(folder, |state, folder| {
            let rests = state.within(&folder).map(|(file, _)| file[folder.len()..].trim_start_matches('/'));
            let names: BTreeSet<&str> = rests.filter_map(|rest| rest.split('/').next()).collect();
            names.into_iter().map(str::to_owned).collect()
        });
        names.unwrap_or_default()
    }

    fn below(&self, root: &Path) -> Vec<PathBuf> {
        let files = self.with(root, |state, root| state.within(&root).map(|(file, _)| self.root.join(file)).collect());
        files.unwrap_or_default()
    }
}

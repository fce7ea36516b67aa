//! Whether two versions of a file differ in more than comments and layout.

use std::cell::OnceCell;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Change, Snapshot, SnapshotStore, Tree};
use crate::error::Result;
use crate::syntax::Edit;
use crate::syntax::shape::{self, Shape};
use crate::tools::Tidier;

/// Past this many uncommitted files, an edit to one of the rest always counts.
const SHAPES_KEPT: usize = 500;
/// Once this many files in a row differ in their code, the rest are taken to as well.
const BATCH: usize = 250;
/// How many runs of a formatter or a fixer are traced back.
const MOST_TIDYINGS: usize = 8;

/// How little a change can matter. The order is from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    Layout,
    Version,
    LintersFixes,
    Code,
}

/// The content that a tool made some other content from.
#[derive(Serialize, Deserialize)]
struct Tidied {
    from: String,
    by: Tidier,
}

impl SnapshotStore {
    /// Keeps the shape of each file that git does not hold, since its text will be gone after the next edit.
    pub fn keep_shapes(&self, tree: &Tree, snapshot: &Snapshot) -> Result<()> {
        for (path, id) in tree.fleeting(snapshot).take(SHAPES_KEPT).filter(|(_, id)| !self.has_note(id, "shape")) {
            if let Some(shape) = tree.plain_text_of(path).and_then(|text| shape_of(path, &text)) {
                self.save_note(id, "shape", &shape)?;
            }
        }
        Ok(())
    }

    pub fn note_tidying(&self, changes: &[Change], by: Tidier) -> Result<()> {
        let mut versions = changes.iter().filter_map(|change| change.before.clone().zip(change.after.as_ref()));
        versions.try_for_each(|(from, id)| self.save_note(id, "tidied", &Tidied { from, by }))
    }
}

/// Compares versions with the present content.
pub struct Likeness<'a> {
    store: &'a SnapshotStore,
    tree: &'a Tree,
    versions: HashMap<String, FileVersion>,
    /// Each change is weighed once, however many checks ran before it.
    weighed: HashMap<Change, Difference>,
}

/// Its shape was kept, or is worked out from its text when it is first needed.
struct FileVersion {
    path: String,
    text: Option<String>,
    shape: OnceCell<Option<Shape>>,
}

impl<'a> Likeness<'a> {
    pub fn new(store: &'a SnapshotStore, tree: &'a Tree) -> Self {
        Self { store, tree, versions: HashMap::new(), weighed: HashMap::new() }
    }

    /// One for each of `changes`, all of which end at what is on disk.
    pub fn differences(&mut self, changes: &[Change]) -> Result<Vec<Difference>> {
        let mut differences = Vec::new();
        for batch in changes.chunks(BATCH) {
            self.learn(batch)?;
            for change in batch {
                let difference = self.weighed.get(change).copied().unwrap_or_else(|| self.difference(change));
                self.weighed.insert(change.clone(), difference);
                differences.push(difference);
            }
            if differences.iter().rev().take(BATCH).all(|difference| *difference == Difference::Code) {
                break;
            }
        }
        differences.resize(changes.len(), Difference::Code);
        Ok(differences)
    }

    /// The names that the files declared before `changes`, and that none of them does now. They must have been compared.
    pub fn names_gone(&self, changes: &[&Change]) -> HashSet<&str> {
        let names = |id: &Option<String>| id.as_ref().and_then(|id| self.shape(id)).map_or(&[][..], |it| &it.declared);
        let kept: HashSet<&String> = changes.iter().flat_map(|change| names(&change.after)).collect();
        let had = changes.iter().flat_map(|change| names(&change.before));
        had.filter(|name| !kept.contains(name)).map(String::as_str).collect()
    }

    /// The texts of those of `changes` that have been compared. One that cannot be had is left out.
    pub fn edits<'c>(&self, changes: impl Iterator<Item = &'c Change>) -> Vec<Edit> {
        let (mut edits, mut unread) = (Vec::new(), Vec::new());
        for change in changes.filter(|it| it.after.iter().all(|id| self.versions.contains_key(id))) {
            let (path, text) = (&change.path, |id: &String| self.versions.get(id)?.text.clone());
            let on_disk = |id| text(id).or_else(|| self.tree.plain_text_of(path));
            let sides = match change.before.as_ref().map(|id| (id, text(id))) {
                // Text that is kept has been redacted, so the other side must be too.
                Some((id, None)) => self.store.kept_text(id).map(|before| (Some(before), self.tree.text_of(path))),
                before => Some((before.and_then(|(_, text)| text), change.after.as_ref().and_then(on_disk))),
            };
            match sides.filter(|(_, after)| after.is_some() == change.after.is_some()) {
                Some((before, after)) => edits.push(Edit { path: path.clone(), before, after }),
                None => unread.push(change),
            }
        }
        edits.extend(self.tree.texts(unread, |_| None).unwrap_or_default());
        edits
    }

    fn shape(&self, id: &str) -> Option<&Shape> {
        let FileVersion { path, text, shape } = self.versions.get(id)?;
        shape.get_or_init(|| shape_of(path, text.as_ref()?)).as_ref()
    }

    fn learn(&mut self, changes: &[Change]) -> Result<()> {
        let mut in_git = Vec::new();
        for Change { path, before, after } in changes {
            for id in [after, before].into_iter().flatten() {
                let Entry::Vacant(place) = self.versions.entry(id.clone()) else { continue };
                let (kept, is_on_disk) = (self.store.load_note::<Shape>(id, "shape"), after.as_ref() == Some(id));
                in_git.extend((kept.is_none() && !is_on_disk).then_some(id));
                let text = (kept.is_none() && is_on_disk).then(|| self.tree.plain_text_of(path)).flatten();
                let shape = kept.map_or_else(OnceCell::new, |shape| Some(shape).into());
                place.insert(FileVersion { path: path.clone(), text, shape });
            }
        }
        for (id, text) in self.tree.blobs(in_git.into_iter())? {
            self.versions.entry(id).and_modify(|version| version.text = Some(text));
        }
        Ok(())
    }

    fn difference(&self, change: &Change) -> Difference {
        let (Some(before), Some(after)) = (&change.before, &change.after) else { return Difference::Code };
        let by_shape = |later: Option<&Shape>| match later.and_then(|new| Some((self.shape(before)?, new))) {
            Some((old, new)) if old.code == new.code => Difference::Layout,
            Some((old, new)) if old.unversioned == new.unversioned => Difference::Version,
            _ => Difference::Code,
        };
        let text = |id: &String| self.versions.get(id)?.text.as_ref();
        let is_plain =
            text(before).zip(text(after)).is_some_and(|(old, new)| shape::plainly_differ(&change.path, old, new));
        let mut least = if is_plain { Difference::Code } else { by_shape(self.shape(after)) };
        let (mut by_tools, mut id) = (Difference::Layout, after.clone());
        for _ in 0..MOST_TIDYINGS {
            let Some(Tidied { from, by }) = self.store.load_note(&id, "tidied") else { break };
            by_tools = by_tools.max(if by == Tidier::Fixer { Difference::LintersFixes } else { Difference::Layout });
            let rest = if from == *before {
                Difference::Layout
            } else {
                by_shape(self.store.load_note(&from, "shape").as_ref())
            };
            (least, id) = (least.min(by_tools.max(rest)), from);
        }
        least
    }
}

/// Bytes that are not UTF-8 all read alike, so a change among them would not show.
fn shape_of(path: &str, text: &str) -> Option<Shape> {
    (!text.contains(char::REPLACEMENT_CHARACTER)).then(|| shape::of(path, text))
}

//! A snapshot is a commit plus whatever differs from it, so its size follows the work and not the repository.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Tree, name};
use crate::error::Result;

const EMPTY_TREE_SHA1: &str = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const EMPTY_TREE_SHA256: &str = "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321";
pub(super) const SUBMODULE_MODE: &str = "160000";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    /// `None` outside git and before the first commit.
    pub(super) head: Option<String>,
    /// From what each file holds at `head` to what it holds on disk.
    pub(super) files: BTreeMap<String, Step>,
    /// Submodules and other repositories inside this one that differ from `head`.
    pub(super) nested: BTreeMap<String, Nested>,
}

/// Two content ids. `None` is a file that does not exist.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Step(pub Option<String>, pub Option<String>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Nested {
    /// The commit that the outer `head` names for it.
    pub recorded: Option<String>,
    pub snapshot: Snapshot,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// What differs between two commits.
#[derive(Default)]
pub(super) struct Committed {
    pub files: BTreeMap<String, Step>,
    submodules: BTreeMap<String, Step>,
}

impl Snapshot {
    /// The content of a commit or of a git tree, given by its full id.
    pub fn of(id: &str) -> Self {
        Self { head: Some(id.to_owned()), ..Self::default() }
    }

    /// What a `git stash` leaves of this.
    pub fn stashed(&self) -> Self {
        Self { head: self.head.clone(), ..Self::default() }
    }

    /// This content with `changes`, which start from it, made to it.
    pub fn with(mut self, changes: impl IntoIterator<Item = Change>) -> Self {
        for Change { path, before, after } in changes {
            self.files.entry(path).or_insert(Step(before, None)).1 = after;
        }
        self
    }

    /// This content, with the files that `is_undone` picks as they were committed.
    pub fn without(mut self, is_undone: impl Fn(&str) -> bool) -> Self {
        self.files.retain(|path, _| !is_undone(path));
        self
    }

    pub fn has_same_head(&self, other: &Self) -> bool {
        self.head == other.head
    }

    /// Whether the file at `path` is in no commit that this starts from.
    pub fn is_new(&self, path: &str) -> bool {
        matches!(self.files.get(path), Some(Step(None, _)))
    }

    /// The files whose content git does not hold, with their ids.
    pub fn uncommitted(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().filter_map(|(path, Step(_, id))| Some((path.as_str(), id.as_deref()?)))
    }
}

impl Tree {
    /// The files that differ, in the order of their paths.
    pub fn changes(&self, old: &Snapshot, new: &Snapshot) -> Result<Vec<Change>> {
        let committed = self.committed(old.head.as_deref(), new.head.as_deref())?;
        let paths: BTreeSet<&String> = committed.files.keys().chain(old.files.keys()).chain(new.files.keys()).collect();
        let mut changes = Vec::new();
        for path in paths {
            let (was, between, is) = (old.files.get(path), committed.files.get(path), new.files.get(path));
            let before = was.map(|step| &step.1).or(between.or(is).map(|step| &step.0)).cloned().flatten();
            let after = is.or(between).map(|step| &step.1).or(was.map(|step| &step.0)).cloned().flatten();
            if before != after && self.follows(path) {
                changes.push(Change { path: path.clone(), before, after });
            }
        }
        let nested: BTreeSet<&String> =
            committed.submodules.keys().chain(old.nested.keys()).chain(new.nested.keys()).collect();
        for path in nested.into_iter().filter(|path| path.starts_with(&self.scope)) {
            changes.extend(self.changes_within(path, old, new, committed.submodules.get(path))?);
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }

    fn changes_within(&self, path: &str, old: &Snapshot, new: &Snapshot, moved: Option<&Step>) -> Result<Vec<Change>> {
        let Some(tree) = self.nested(path) else { return Ok(Vec::new()) };
        let (was, is) = (old.nested.get(path), new.nested.get(path));
        let side = |own: Option<&Nested>, commit: Option<&Option<String>>| match own {
            Some(own) => Some(own.snapshot.clone()),
            None => commit?.as_deref().map(Snapshot::of),
        };
        let Some(after) = side(is, moved.map(|step| &step.1).or(was.map(|was| &was.recorded))) else {
            return Ok(Vec::new());
        };
        // What a fresh clone or worktree holds is not new work. What was done in it since is.
        let before = side(was, moved.map(|step| &step.0).or(is.map(|is| &is.recorded))).unwrap_or(after.stashed());
        // A submodule that was never updated lacks the commit to compare with.
        let inner = tree.changes(&before, &after).or_else(|_| tree.changes(&after.stashed(), &after))?;
        Ok(inner.into_iter().map(|change| Change { path: format!("{path}/{}", change.path), ..change }).collect())
    }

    pub(super) fn committed(&self, old: Option<&str>, new: Option<&str>) -> Result<Committed> {
        let mut committed = Committed::default();
        if old == new {
            return Ok(committed);
        }
        let empty = if old.or(new).is_some_and(|id| id.len() == 64) { EMPTY_TREE_SHA256 } else { EMPTY_TREE_SHA1 };
        let raw =
            self.git().run(&["diff-tree", "-r", "-z", "--no-renames", old.unwrap_or(empty), new.unwrap_or(empty)])?;
        let mut fields = raw.split(|&byte| byte == 0).map(name::from_bytes);
        while let (Some(header), Some(path)) = (fields.next(), fields.next()) {
            if let [old_mode, new_mode, old, new, _] = header.split(' ').collect::<Vec<_>>()[..] {
                let is_submodule = old_mode.ends_with(SUBMODULE_MODE) || new_mode == SUBMODULE_MODE;
                let steps = if is_submodule { &mut committed.submodules } else { &mut committed.files };
                steps.insert(path, Step(object_id(old), object_id(new)));
            }
        }
        Ok(committed)
    }
}

/// git writes a missing object as zeros.
pub(super) fn object_id(text: &str) -> Option<String> {
    text.bytes().any(|digit| digit != b'0').then(|| text.to_owned())
}

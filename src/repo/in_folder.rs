//! A snapshot of a folder without git: a walk that honours `.gitignore`.

use std::fs;

use ignore::{DirEntry, WalkBuilder};

use super::memo::blob_id;
use super::snapshot::Step;
use super::{Memo, Snapshot, Tree, name};
use crate::error::Result;
use crate::syntax::role;
use crate::{folders, process};

pub(super) fn snapshot(tree: &Tree, memo: &mut Memo) -> Result<Snapshot> {
    let mut snapshot = Snapshot::default();
    // In a home folder, hidden files belong to programs that write all the time, hookbin and the host among them.
    let is_home = folders::home().is_some_and(|home| process::real_path(&home) == tree.root);
    let state = folders::state().ok();
    let mut walk = WalkBuilder::new(&tree.root);
    walk.hidden(is_home).parents(false).require_git(false).git_global(false);
    walk.filter_entry(move |entry| !is_generated(entry) && Some(entry.path()) != state.as_deref());
    for entry in walk.build().flatten() {
        tree.check_limits(snapshot.files.len())?;
        let path = name::of(entry.path().strip_prefix(&tree.root).unwrap_or(entry.path()));
        let is_file = entry.file_type().is_some_and(|kind| kind.is_file() || kind.is_symlink());
        if is_file
            && tree.follows(&path)
            && let Ok(file) = entry.metadata()
        {
            let id = memo.recall(&path, entry.path(), &file).unwrap_or_else(|| {
                let id = fs::read(entry.path()).map_or_else(|_| process::file_stamp(&file), |bytes| blob_id(&bytes));
                memo.remember(&path, &file, &id);
                id
            });
            snapshot.files.insert(path, Step(None, Some(id)));
        }
    }
    Ok(snapshot)
}

fn is_generated(entry: &DirEntry) -> bool {
    entry.depth() > 0
        && entry.file_type().is_some_and(|kind| kind.is_dir())
        && (role::is_tool_folder(&entry.file_name().to_string_lossy())
            || ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"].iter().any(|mark| entry.path().join(mark).exists()))
}

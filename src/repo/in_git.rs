//! A snapshot of a repository: `git status`, and the ids of the files that it lists.

use std::collections::BTreeMap;
use std::fs;

use super::snapshot::{Nested, SUBMODULE_MODE, Step, object_id};
use super::{Memo, Snapshot, Tree, name};
use crate::error::Result;
use crate::git::Repository;
use crate::process::{self, Child, ChildEvent};
use crate::syntax::role;

const STATUS: [&str; 8] = [
    "status",
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--untracked-files=all",
    "--no-renames",
    "--ignore-submodules=none",
];

/// Paths that may differ from HEAD, each with its id there.
type Suspects = BTreeMap<String, Option<String>>;

pub(super) fn snapshot(tree: &Tree, repository: &Repository, memo: &mut Memo) -> Result<Snapshot> {
    let git = tree.git();
    let scope = process::path_from_bytes(&name::bytes(&format!(":(literal){}", tree.scope)));
    let pathspec = (!tree.scope.is_empty()).then_some(scope.as_os_str());
    let status = git.start(&STATUS.iter().map(AsRef::as_ref).chain(pathspec).collect::<Vec<_>>())?;
    // It starts up while `status` works. Only git can hash as git would, line endings and filters included.
    let hasher = git.start(&["hash-object", "--stdin-paths"])?;
    let mut suspects = unwatched(tree, repository, memo)?;
    let head = read_status(&status.finish()?.success()?, &mut suspects);
    let mut snapshot = Snapshot { head, ..Snapshot::default() };

    let mut unread = Vec::new();
    for (path, recorded) in suspects {
        let location = tree.locate(&path);
        match fs::symlink_metadata(&location).ok() {
            Some(file) if file.is_dir() && !path.split('/').any(role::is_tool_folder) => match tree.nested(&path) {
                // Another working tree is judged by itself, for whoever works there.
                Some(Tree { repository: Some(other), .. }) if repository.has_worktree(&other) => {}
                Some(inner) => {
                    let inner = inner.snapshot(&mut Memo::default())?;
                    snapshot.nested.insert(path, Nested { recorded, snapshot: inner });
                }
                None => snapshot.note(path, recorded, None),
            },
            _ if !tree.follows(&path) => {}
            Some(file) if file.is_file() || file.is_symlink() => match memo.recall(&path, &location, &file) {
                // One unreadable file must not fail the hashing of all the others.
                None if fs::File::open(&location).is_ok() => unread.push((path, recorded, file)),
                known => snapshot.note(path, recorded, known.or_else(|| Some(process::file_stamp(&file)))),
            },
            _ => snapshot.note(path, recorded, None),
        }
        tree.check_limits(snapshot.files.len() + unread.len())?;
    }

    let ids = hash(hasher, unread.iter().map(|(path, ..)| path.as_str()))?;
    for ((path, recorded, file), id) in unread.into_iter().zip(ids.lines()) {
        memo.remember(&path, &file, id);
        snapshot.note(path, recorded, Some(id.to_owned()));
    }
    Ok(snapshot)
}

impl Snapshot {
    fn note(&mut self, path: String, recorded: Option<String>, on_disk: Option<String>) {
        if recorded != on_disk {
            self.files.insert(path, Step(recorded, on_disk));
        }
    }
}

fn hash<'a>(mut hasher: Child, paths: impl Iterator<Item = &'a str>) -> Result<String> {
    hasher.feed(paths.map(name::quoted_line).collect::<String>().into_bytes());
    Ok(String::from_utf8_lossy(&hasher.finish()?.success()?).into_owned())
}

/// Adds every path that the status lists to `suspects`, and returns HEAD.
fn read_status(status: &[u8], suspects: &mut Suspects) -> Option<String> {
    let mut head = None;
    for entry in status.split(|&byte| byte == 0).map(name::from_bytes) {
        let field = |at: usize| entry.split(' ').nth(at).unwrap_or_default();
        let path = |at: usize| entry.splitn(at + 1, ' ').last().unwrap_or_default().trim_end_matches('/').to_owned();
        match field(0) {
            "#" if field(1) == "branch.oid" && field(2) != "(initial)" => head = Some(field(2).to_owned()),
            "1" => drop(suspects.insert(path(8), object_id(field(6)))),
            // In a conflict, "our" side is HEAD's.
            "u" => drop(suspects.insert(path(10), object_id(field(8)))),
            // After `git rm --cached`, a file is listed twice.
            "?" => drop(suspects.entry(path(1)).or_default()),
            _ => {}
        }
    }
    head
}

/// The files on disk that are marked assume-unchanged or skip-worktree, which `git status` does not look at.
fn unwatched(tree: &Tree, repository: &Repository, memo: &mut Memo) -> Result<Suspects> {
    let Ok(index) = fs::metadata(repository.git_dir.join("index")) else { return Ok(Suspects::new()) };
    let stamp = process::file_stamp(&index);
    if memo.unwatched.as_ref().is_none_or(|(known, _)| *known != stamp) {
        memo.unwatched = Some((stamp, list_unwatched(tree)?));
        memo.changed = true;
    }
    let entries = memo.unwatched.iter().flat_map(|(_, entries)| entries);
    Ok(entries.map(|(path, id)| (path.clone(), Some(id.clone()))).collect())
}

/// The listing is as long as the repository is large, so it is read as it comes.
fn list_unwatched(tree: &Tree) -> Result<BTreeMap<String, String>> {
    let mut listing = tree.git().start(&["ls-files", "-svz"])?;
    let (mut found, mut pending) = (BTreeMap::new(), Vec::new());
    loop {
        match listing.next_event()? {
            ChildEvent::Stdout(bytes) => pending.extend(bytes),
            ChildEvent::Exited(_) => return Ok(found),
            ChildEvent::Stderr(_) | ChildEvent::Silence => {}
        }
        let whole = memchr::memrchr(0, &pending).map_or(0, |end| end + 1);
        let marked =
            pending[..whole].split(|&byte| byte == 0).filter(|entry| matches!(entry, [b'h' | b's' | b'S', ..]));
        for entry in marked.map(name::from_bytes) {
            if let Some((header, path)) = entry.split_once('\t')
                && let [_, mode, id, _] = header.split(' ').collect::<Vec<_>>()[..]
                && mode != SUBMODULE_MODE
                // What a sparse checkout leaves out is not deleted.
                && tree.locate(path).exists()
            {
                found.insert(path.to_owned(), id.to_owned());
            }
        }
        pending.drain(..whole);
    }
}

//! Where a project's files are read: on the disk, or in what a stored chat shows of them.

use std::fmt::Debug;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::git::Repository;
use crate::process;
use crate::syntax::role;

const MAX_FILES: usize = 100_000;
const MAX_FILE_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Special,
}

/// Paths are absolute.
pub trait Files: Debug {
    /// Whether a file that is not found does not exist.
    fn is_complete(&self) -> bool;
    fn kind(&self, path: &Path) -> Option<EntryKind>;
    /// The start of a regular file.
    fn text(&self, path: &Path) -> Option<String>;
    fn names_in(&self, folder: &Path) -> Vec<String>;
    /// The files that are neither hidden nor ignored, up to a cap.
    fn below(&self, root: &Path) -> Vec<PathBuf>;

    /// `path`, with its links followed.
    fn real_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn modified(&self, _path: &Path) -> Option<SystemTime> {
        None
    }

    /// The hook of that name that git will run.
    fn git_hook(&self, _root: &Path, _name: &str) -> Option<PathBuf> {
        None
    }
}

#[derive(Debug)]
pub struct Disk;

impl Files for Disk {
    fn is_complete(&self) -> bool {
        true
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        Some(match path.metadata().ok()? {
            entry if entry.is_file() => EntryKind::File,
            entry if entry.is_dir() => EntryKind::Folder,
            _ => EntryKind::Special,
        })
    }

    fn text(&self, path: &Path) -> Option<String> {
        // Opening anything else, such as a named pipe, could hang.
        let file = fs::File::open(Some(path).filter(|path| path.is_file())?).ok()?;
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into()).collect()
    }

    fn below(&self, root: &Path) -> Vec<PathBuf> {
        let mut walk = ignore::WalkBuilder::new(root);
        walk.require_git(false).parents(false).git_global(false).filter_entry(|entry| !holds_no_source(entry));
        let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        files.take(MAX_FILES).map(ignore::DirEntry::into_path).collect()
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        process::real_path(path)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        path.metadata().ok()?.modified().ok()
    }

    fn git_hook(&self, root: &Path, name: &str) -> Option<PathBuf> {
        Some(Repository::at(root)?.hooks_dir().join(name)).filter(|hook| process::is_executable(hook))
    }
}

/// Whether a folder is not worth a walk. Of the names for build output, only `target` is never used for code.
fn holds_no_source(entry: &ignore::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.file_type().is_some_and(|kind| kind.is_dir())
        && (name == "target" || role::is_dependency_folder(&name) || role::is_tool_folder(&name))
}

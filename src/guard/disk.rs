//! The guard's only way to the disk, so that a test can keep the rest of the machine out of sight.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::git::Repository;

#[cfg(test)]
thread_local! {
    /// When set, nothing exists but this folder, its contents and the way to it.
    pub static WORLD: std::cell::RefCell<Option<PathBuf>> = const { std::cell::RefCell::new(None) };
}

fn in_sight(path: &Path) -> io::Result<&Path> {
    #[cfg(test)]
    if let Some(world) = WORLD.with_borrow(Clone::clone) {
        let path = crate::words::tidy(path);
        if !path.starts_with(&world) && !world.starts_with(&path) {
            return Err(ErrorKind::NotFound.into());
        }
    }
    Ok(path)
}

/// What is at `path` itself, which may be a symlink.
pub fn entry(path: &Path) -> io::Result<Metadata> {
    in_sight(path)?.symlink_metadata()
}

/// What `path` leads to.
pub fn target(path: &Path) -> io::Result<Metadata> {
    in_sight(path)?.metadata()
}

pub fn exists(path: &Path) -> bool {
    entry(path).is_ok()
}

/// Whether nothing is at `path`. A failure to look is no such answer.
pub fn is_missing(path: &Path) -> bool {
    entry(path).is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

pub fn is_folder(path: &Path) -> bool {
    target(path).is_ok_and(|found| found.is_dir())
}

pub fn is_symlink(path: &Path) -> bool {
    entry(path).is_ok_and(|found| found.is_symlink())
}

pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    in_sight(path)?.canonicalize()
}

pub fn list(folder: &Path) -> io::Result<impl Iterator<Item = io::Result<PathBuf>> + use<>> {
    let paths = fs::read_dir(in_sight(folder)?)?.map(|entry| Ok(entry?.path()));
    Ok(paths.filter(|path| path.as_ref().map_or(true, |path: &PathBuf| in_sight(path).is_ok())))
}

/// The first bytes of a plain file, and nothing of anything else.
pub fn start_of(path: &Path, most: u64) -> String {
    let mut bytes = Vec::new();
    if target(path).is_ok_and(|found| found.is_file()) {
        _ = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

pub fn repository_around(folder: &Path) -> Option<Repository> {
    Repository::around(folder).filter(|repository| in_sight(&repository.top.join(".git")).is_ok())
}

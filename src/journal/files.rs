//! The files that live beside a journal.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::{At, Result};
use crate::process;

/// Replaces `path` in one step, so that a reader never sees half of it. Only its owner can read it.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = in_its_folder(path, || NamedTempFile::new_in(path.parent().unwrap_or(path)))?;
    file.as_file_mut().write_all(bytes).at("write", path)?;
    file.persist(path).map(drop).map_err(io::Error::from).at("write", path)
}

/// A short name for `bytes` that is the same in every release.
pub fn digest(bytes: &[u8]) -> String {
    let mut name = sha1_smol::Sha1::from(bytes).digest().to_string();
    name.truncate(16);
    name
}

pub fn path_digest(path: &Path) -> String {
    digest(path.as_os_str().as_encoded_bytes())
}

/// Runs `create`, making the folder of `path` only if it turns out to be missing.
pub(super) fn in_its_folder<T>(path: &Path, create: impl Fn() -> io::Result<T>) -> Result<T> {
    match (create(), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            process::create_private_dir(folder)?;
            create().at("write", path)
        }
        (created, _) => created.at("write", path),
    }
}

/// Creates an empty file, and says whether it was not there before.
pub fn create_marker(path: &Path) -> Result<bool> {
    in_its_folder(path, || match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        created => created.map(|_| true),
    })
}

//! Listing, reading, making, copying and removing files. Whole folders are handled without following symlinks.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{At, Result};
use crate::process;

/// Nothing, for a folder that cannot be listed.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The names of the [`children`], as far as they are UTF-8.
pub fn names(folder: &Path) -> Vec<String> {
    children(folder).filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).at("read", path),
    }
}

/// Writes a new file of the project, and says whether there was room for it.
pub fn create(path: &Path, content: &str) -> Result<bool> {
    path.parent().map_or(Ok(()), |folder| fs::create_dir_all(folder).at("create", folder))?;
    match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        file => {
            let written = file.at("create", path)?.write_all(content.as_bytes());
            // Half a file would be kept by the next attempt.
            written.inspect_err(|_| drop(fs::remove_file(path))).at("write", path).map(|()| true)
        }
    }
}

/// The names of a relative path without `.` and `..`, unless it climbs out.
pub fn plain_names(path: &str) -> Option<Vec<&str>> {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            name => names.push(name),
        }
    }
    Some(names)
}

/// Removes whatever is at `path`, read-only or not.
pub fn remove(path: &Path) -> Result<()> {
    let attempt = || match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    };
    attempt()
        .or_else(|_| {
            unlock(path);
            attempt()
        })
        .at("remove", path)
}

fn unlock(path: &Path) {
    let mut pending = vec![path.to_owned()];
    while let Some(path) = pending.pop() {
        if fs::symlink_metadata(&path).is_ok_and(|found| found.is_dir()) {
            // If this fails, so does the removal, which says why.
            let _ = process::make_removable(&path);
            pending.extend(children(&path));
        }
    }
}

/// Copies `name` from one checkout to another. A symlink into the first then points into the second.
pub fn copy_between(source: &Path, target: &Path, name: &Path) -> Result<()> {
    if let Some(parent) = target.join(name).parent() {
        fs::create_dir_all(parent).at("create", parent)?;
    }
    // The named folder itself may be a link to where the dependencies really are.
    let mut pending = vec![(process::real_path(&source.join(name)), target.join(name))];
    while let Some((from, to)) = pending.pop() {
        let kind = fs::symlink_metadata(&from).at("read", &from)?.file_type();
        if kind.is_dir() {
            fs::create_dir_all(&to).at("create", &to)?;
            for entry in fs::read_dir(&from).at("read", &from)? {
                let entry = entry.at("read", &from)?;
                pending.push((entry.path(), to.join(entry.file_name())));
            }
        } else if to.symlink_metadata().is_ok() {
            // The commit's own files win.
        } else if kind.is_symlink() {
            let link = fs::read_link(&from).at("read", &from)?;
            let link = link.strip_prefix(source).map_or_else(|_| link.clone(), |inside| target.join(inside));
            process::symlink(&link, &to).at("create", &to)?;
        } else if kind.is_file() {
            copy_with_time(&from, &to)?;
        }
    }
    Ok(())
}

/// Build tools and git both judge by modification times whether something is out of date.
pub fn copy_with_time(from: &Path, to: &Path) -> Result<()> {
    let modified = fs::metadata(from).and_then(|file| file.modified()).at("read", from)?;
    fs::copy(from, to).at("write", to)?;
    let file = File::options().write(true).open(to).or_else(|_| File::open(to));
    file.and_then(|file| file.set_modified(modified)).at("write", to)
}

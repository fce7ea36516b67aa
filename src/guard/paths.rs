//! Where a word points on disk: `..`, symlinks and globs resolved.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use super::disk;
use crate::process;
use crate::words::{Words, fits, retrace, tidy};

/// The most folder entries that the globs of one line are compared with.
const MAX_ENTRIES: usize = 100_000;
/// What it costs, in entries, to open a folder.
const OPENING: usize = 10;
/// Longer paths are not looked up on disk.
pub const MAX_PATH_BYTES: usize = 4096;

/// Whether `path` is short enough for a tool to open, once that has taken the `.` and `..` out.
pub fn could_exist(path: &Path) -> bool {
    const LONGEST_ON_WINDOWS: usize = 32 << 10;
    path.as_os_str().len() <= LONGEST_ON_WINDOWS || tidy(path).as_os_str().len() <= LONGEST_ON_WINDOWS
}

/// `path` as the system would follow it. What does not exist is kept as written.
pub fn real(path: &Path) -> PathBuf {
    if path.as_os_str().len() > MAX_PATH_BYTES {
        return tidy(path);
    }
    retrace(path, |step| disk::is_symlink(step).then(|| process::real_path(step)))
}

/// The entry that a delete of `path` removes: a final symlink is followed only behind a slash.
pub fn entry(path: &Path) -> PathBuf {
    let spelled = path.to_string_lossy();
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !spelled.ends_with('/') && !spelled.ends_with("/.") => real(folder).join(name),
        _ => real(path),
    }
}

/// `text` as a full path, unless it is relative to an unknown folder.
pub fn absolute(text: &str, cwd: Option<&Path>) -> Option<PathBuf> {
    let path = process::path_from_shell(text);
    if path.has_root() { Some(path) } else { Some(cwd?.join(path)) }
}

/// Whether `path` is missing, or is a few folders with nothing in them.
pub fn holds_no_file(path: &Path) -> bool {
    const MOST_FOLDERS: usize = 32;
    fn is_hollow(path: &Path, left: &mut usize) -> bool {
        *left = left.saturating_sub(1);
        *left > 0
            && !disk::is_symlink(path)
            && disk::list(path).is_ok_and(|mut all| all.all(|it| it.is_ok_and(|it| is_hollow(&it, left))))
    }
    disk::is_missing(path) || is_hollow(path, &mut { MOST_FOLDERS })
}

pub fn is_wild(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Expands the globs of one line, and counts the folder entries that this took.
#[derive(Default)]
pub struct Globs(Cell<usize>);

impl Globs {
    /// The existing paths that `pattern` matches, or `None` if there are too many to look at.
    pub fn expand(&self, pattern: &Path) -> Option<Vec<PathBuf>> {
        if pattern.as_os_str().len() > MAX_PATH_BYTES {
            return None;
        }
        let mut found = vec![PathBuf::new()];
        for component in pattern.components() {
            let glob = component.as_os_str().to_string_lossy();
            if !is_wild(&glob) {
                found.iter_mut().for_each(|path| path.push(component));
                continue;
            }
            self.spend(OPENING * found.len() + glob.len())?;
            let is_match = name_matcher(&glob);
            for folder in std::mem::take(&mut found) {
                for entry in disk::list(&folder).into_iter().flatten().flatten() {
                    self.spend(1)?;
                    found.extend(is_match(&entry.file_name().unwrap_or_default().to_string_lossy()).then_some(entry));
                }
            }
        }
        found.retain(|path| disk::exists(path));
        Some(found)
    }

    fn spend(&self, entries: usize) -> Option<()> {
        self.0.set(self.0.get() + entries);
        (self.0.get() <= MAX_ENTRIES).then_some(())
    }
}

/// Matches names as a shell does: a leading dot has to be spelled out.
fn name_matcher(glob: &str) -> impl Fn(&str) -> bool {
    let compiled = glob.contains(['?', '[']).then(|| globset::Glob::new(glob).ok()).flatten();
    let matcher = compiled.map(|glob| glob.compile_matcher());
    move |name| {
        (glob.starts_with('.') || !name.starts_with('.'))
            && matcher.as_ref().map_or_else(|| fits(glob, name), |matcher| matcher.is_match(name))
    }
}

/// Whether a name is by all appearances a file's, for when the disk cannot say.
pub fn looks_like_file(name: &str) -> bool {
    const EXTENSIONS: Words = Words(
        "bak c cc cjs conf cpp cs css csv db go gz h html ini java jpg js json jsonl jsx kt lcov \
        lock lockb log md mjs orig out pdf php pid png py pyc rb rej rs scss sh sql sqlite sqlite3 sum svg swift swp \
        tar tgz tmp toml ts tsbuildinfo tsx txt vue xml yaml yml zip",
    );
    name.rsplit_once('.').is_some_and(|(stem, extension)| !stem.is_empty() && EXTENSIONS.has(extension))
}

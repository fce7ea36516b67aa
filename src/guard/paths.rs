//! What the spelling of a path tells.

use std::path::{Path, PathBuf};

use crate::process;
use crate::words::{Words, fits, tidy};

/// Longer paths are not looked up on disk.
pub const MAX_PATH_BYTES: usize = 4096;

/// Whether `path` is short enough for a tool to open, once that has taken the `.` and `..` out.
pub fn could_exist(path: &Path) -> bool {
    const LONGEST_ON_WINDOWS: usize = 32 << 10;
    path.as_os_str().len() <= LONGEST_ON_WINDOWS || tidy(path).as_os_str().len() <= LONGEST_ON_WINDOWS
}

/// `text` as a full path, unless it is relative to an unknown folder.
pub fn absolute(text: &str, cwd: Option<&Path>) -> Option<PathBuf> {
    let path = process::path_from_shell(text);
    if path.has_root() { Some(path) } else { Some(cwd?.join(path)) }
}

pub fn is_wild(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Matches names as a shell does: a leading dot has to be spelled out.
pub fn name_matcher(glob: &str) -> impl Fn(&str) -> bool {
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

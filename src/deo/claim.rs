//! The files that a task says it will write: paths, folders and globs, from the top of the project.

use std::path::Path;

use globset::GlobBuilder;

use crate::process;
use crate::work::files;

const WILD: [char; 6] = ['*', '?', '[', ']', '{', '}'];

/// The parts of one entry, in lower case, since some file systems ignore it. No parts is the whole project.
struct FileClaim(Vec<String>);

impl FileClaim {
    fn new(entry: &str) -> Self {
        Self(parts(&entry.to_lowercase()).unwrap_or_default())
    }

    /// The parts before the first that can stand for any depth.
    fn stem(&self) -> impl Iterator<Item = &String> {
        self.0.iter().take_while(|part| !part.contains("**") && part.contains('{') == part.contains('}'))
    }

    fn meets(&self, other: &Self) -> bool {
        self.stem().zip(other.stem()).all(|(ours, theirs)| may_be_one(ours, theirs))
    }

    fn covers(&self, path: &str) -> bool {
        let (pattern, path) = (self.0.join("/"), path.to_lowercase());
        Path::new(&path).ancestors().any(|place| matches(&pattern, &place.to_string_lossy()))
    }
}

/// Whether two tasks could write one file. A task that names no files could write any.
pub fn overlap(ours: &[String], theirs: &[String]) -> bool {
    let meets = |entry: &String| theirs.iter().any(|other| FileClaim::new(entry).meets(&FileClaim::new(other)));
    ours.is_empty() || theirs.is_empty() || ours.iter().any(meets)
}

pub fn cover(entries: &[String], path: &str) -> bool {
    entries.is_empty() || entries.iter().any(|entry| FileClaim::new(entry).covers(path))
}

/// Whether `entry` stays among the files of the project at `root`, also through links.
pub fn is_inside(entry: &str, root: &Path) -> bool {
    let Some(parts) = parts(entry) else { return false };
    let path = root.join(parts.join("/"));
    let existing = path.ancestors().find(|place| place.starts_with(root) && place.exists());
    !parts.iter().any(|part| part.eq_ignore_ascii_case(".git"))
        && existing.is_none_or(|place| process::real_path(place).starts_with(process::real_path(root)))
}

/// `None` for an entry that is absolute or climbs out.
fn parts(entry: &str) -> Option<Vec<String>> {
    let entry = entry.trim().replace('\\', "/");
    let is_home = matches!(entry.split('/').next(), Some("$HOME" | "${HOME}")) || entry.starts_with('~');
    if is_home || entry.starts_with('/') || entry.as_bytes().get(1) == Some(&b':') {
        return None;
    }
    Some(files::plain_names(&entry)?.into_iter().map(str::to_owned).collect())
}

/// Whether one name could fit both. Two globs are compared by their fixed ends.
fn may_be_one(a: &str, b: &str) -> bool {
    let ends = |glob| -> Option<(&str, &str)> { Some((str::split_once(glob, WILD)?.0, glob.rsplit_once(WILD)?.1)) };
    match (ends(a), ends(b)) {
        (Some((a_start, a_end)), Some((b_start, b_end))) => {
            (a_start.starts_with(b_start) || b_start.starts_with(a_start))
                && (a_end.ends_with(b_end) || b_end.ends_with(a_end))
        }
        _ => matches(a, b) || matches(b, a),
    }
}

/// A name such as `[id].tsx` is also itself.
fn matches(pattern: &str, path: &str) -> bool {
    let glob = || GlobBuilder::new(pattern).literal_separator(true).build();
    pattern == path || pattern.contains(WILD) && glob().is_ok_and(|glob| glob.compile_matcher().is_match(path))
}

//! What differs between a base and a frozen tree.

use std::collections::HashMap;

use super::objects::{self, SUBMODULE, SYMLINK};
use super::{Store, lossy, records};
use crate::error::Result;

/// A larger file is not read.
const MOST_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    pub changes: Vec<FileDiff>,
    /// The whole patch, as git prints it with no external diff and no text conversion. It is not redacted.
    pub patch: String,
    /// Every symlink of the base, through which a change can reach another path.
    pub links: Vec<Symlink>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symlink {
    pub path: String,
    pub target: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileDiff {
    pub path: String,
    pub renamed_from: Option<String>,
    /// Added and removed. A binary file has none.
    pub lines: usize,
    pub before: FileContent,
    pub after: FileContent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileContent {
    Absent,
    Text(String),
    /// Read as text all the same, so that it can be searched.
    Binary(String),
    /// A symlink, with its target.
    Link(String),
    Submodule,
    TooLarge,
}

impl FileDiff {
    /// Its path, and the one that it had before a rename.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.renamed_from.as_deref().into_iter().chain([self.path.as_str()])
    }
}

impl FileContent {
    /// Empty for anything but a file that was read.
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Binary(text) => text,
            _ => "",
        }
    }
}

/// One record of `git diff-tree --raw`. Each pair is before and after.
pub(super) struct RawDiff {
    pub modes: [String; 2],
    pub ids: [String; 2],
    pub path: Vec<u8>,
    renamed_from: Option<String>,
}

impl Store {
    /// `base` and `result` are commits or trees.
    pub fn diff(&self, base: &str, result: &str) -> Result<Diff> {
        let git = self.bare_git().with_settings("'core.quotePath=false' 'core.attributesFile='");
        let plain = ["diff-tree", "-r", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"];
        let show = |format: &[&str]| git.run(&[&plain[..], format, &[base, result, "--"]].concat());
        let raw = read_raw(&show(&["--raw", "-z"])?);
        let counts = read_counts(&show(&["--numstat", "-z"])?);
        let mut links = objects::entries(&git, base, ".")?;
        links.retain(|entry| entry.mode == SYMLINK);

        let ids = raw.iter().flat_map(|raw| &raw.ids).chain(links.iter().map(|link| &link.id));
        let blobs = self.blobs(ids)?;
        let changes = raw.into_iter().zip(counts).map(|(raw, lines)| {
            let [before, after] = [0, 1].map(|side| content(&raw.modes[side], blobs.get(&raw.ids[side])));
            FileDiff { path: lossy(&raw.path), renamed_from: raw.renamed_from, lines, before, after }
        });
        let link = |entry: &objects::TreeEntry| {
            Some(Symlink { path: lossy(&entry.path), target: lossy(blobs.get(&entry.id)?) })
        };
        Ok(Diff {
            changes: changes.collect(),
            patch: lossy(&show(&["--patch"])?),
            links: links.iter().filter_map(link).collect(),
        })
    }

    /// Those of `ids` that are files of a readable size.
    fn blobs<'a>(&self, ids: impl Iterator<Item = &'a String>) -> Result<HashMap<String, Vec<u8>>> {
        let git = self.bare_git();
        let asked: String = ids.filter(|id| id.contains(|c| c != '0')).map(|id| format!("{id}\n")).collect();
        let sizes = lossy(&git.pipe(&["cat-file", "--batch-check"], asked.as_bytes())?);
        let sizes = sizes.lines().filter_map(|line| line.split_once(" blob "));
        let wanted: Vec<(&str, usize)> =
            sizes.filter_map(|(id, size)| Some((id, size.parse().ok().filter(|&size| size <= MOST_BYTES)?))).collect();
        let asked: String = wanted.iter().map(|(id, _)| format!("{id}\n")).collect();
        let output = git.pipe(&["cat-file", "--batch=%(objecttype)"], asked.as_bytes())?;
        let mut rest = output.as_slice();
        let blob = |(id, size): (&str, usize)| {
            let (bytes, after) = rest.strip_prefix(b"blob\n")?.split_at_checked(size)?;
            rest = after.get(1..)?;
            Some((id.to_owned(), bytes.to_vec()))
        };
        Ok(wanted.into_iter().map_while(blob).collect())
    }
}

fn content(mode: &str, blob: Option<&Vec<u8>>) -> FileContent {
    match (mode, blob) {
        ("000000", _) => FileContent::Absent,
        (SUBMODULE, _) => FileContent::Submodule,
        (_, None) => FileContent::TooLarge,
        (SYMLINK, Some(target)) => FileContent::Link(lossy(target)),
        (_, Some(bytes)) if bytes.contains(&0) => FileContent::Binary(lossy(bytes)),
        (_, Some(bytes)) => FileContent::Text(lossy(bytes)),
    }
}

pub(super) fn read_raw(output: &[u8]) -> Vec<RawDiff> {
    let mut records = records(output);
    let next = || {
        let about = lossy(records.next()?.strip_prefix(b":")?);
        let [old_mode, mode, old_id, id, letter] = about.split(' ').collect::<Vec<_>>().try_into().ok()?;
        let renamed_from = if letter.starts_with('R') { Some(lossy(records.next()?)) } else { None };
        let (modes, ids) = ([old_mode, mode].map(str::to_owned), [old_id, id].map(str::to_owned));
        Some(RawDiff { modes, ids, path: records.next()?.to_vec(), renamed_from })
    };
    std::iter::from_fn(next).collect()
}

fn read_counts(output: &[u8]) -> Vec<usize> {
    let mut records = records(output);
    let next = || {
        let record = lossy(records.next()?);
        let [added, removed, path] = record.splitn(3, '\t').collect::<Vec<_>>().try_into().ok()?;
        if path.is_empty() {
            // A rename's two paths follow as records of their own.
            records.nth(1);
        }
        Some(added.parse().unwrap_or(0) + removed.parse().unwrap_or(0))
    };
    std::iter::from_fn(next).collect()
}

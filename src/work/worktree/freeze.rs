//! Turning what is in a copy into a git tree, without trusting anything that the worker could change.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::diff::{RawDiff, read_raw};
use super::{Worktree, lossy, records};
use crate::error::{At, Result};
use crate::git::Git;
use crate::process::{self, path_from_bytes};
use crate::syntax::role;
use crate::work::files;

const CACHE_FILES: [&str; 5] = [".coverage", ".DS_Store", ".eslintcache", ".pyc", ".tsbuildinfo"];
/// Tools own these too, but what a worker puts there is meant.
const EDITOR_FOLDERS: [&str; 2] = [".vscode", ".idea"];

/// The copy as it was before the work began.
#[derive(Debug, Default)]
pub(super) struct Prepared {
    tree: String,
    ignored: HashSet<PathBuf>,
}

impl Worktree {
    /// The id of a tree with the work in it: edits, new files and whatever was committed. Ignored files, tool caches
    /// and what setting up wrote are left out.
    ///
    /// Ignored files that appeared during the work are removed, caches aside, and submodules are put back: a check
    /// should not pass thanks to something that the tree lacks.
    pub fn freeze(&self) -> Result<String> {
        self.relink()?;
        let git = self.scratch_git()?;
        let now = self.snapshot(&git)?;
        self.remove_newly_ignored(&git)?;
        self.check_out_submodules()?;

        let work = read_raw(&git.run(&["diff-tree", "-r", "-z", "--no-renames", &self.prepared.tree, &now])?);
        let entry = |RawDiff { modes, ids, path, .. }: &RawDiff| {
            [format!("{} {}\t", modes[1], ids[1]).as_bytes(), path, b"\0"].concat()
        };
        git.run(&["read-tree", self.commit()])?;
        git.pipe(&["update-index", "-z", "--index-info"], &work.iter().flat_map(entry).collect::<Vec<u8>>())?;
        git.text(&["write-tree"])
    }

    pub(super) fn note_prepared(&mut self) -> Result<()> {
        let git = self.scratch_git()?;
        self.prepared = Prepared { tree: self.snapshot(&git)?, ignored: ignored(&git)?.into_iter().collect() };
        Ok(())
    }

    /// Git with a throwaway index, which starts as the clean checkout's.
    fn scratch_git(&self) -> Result<Git> {
        let index = self.slot.path.join("index");
        files::copy_with_time(&self.clean_index(), &index)?;
        Ok(self.git().env("GIT_INDEX_FILE", index))
    }

    fn snapshot(&self, git: &Git) -> Result<String> {
        let edited = read_raw(&git.run(&["diff-files", "-z", "--no-renames", "--ignore-submodules=all"])?);
        let (gone, edited): (Vec<RawDiff>, Vec<RawDiff>) = edited.into_iter().partition(|raw| raw.modes[1] == "000000");
        let changed = edited.into_iter().map(|raw| raw.path).chain(self.new_files(git)?);
        let (attributes, others): (Vec<_>, Vec<_>) = changed.partition(|path| is_attributes(&path_from_bytes(path)));

        // Attributes say how a file is stored. Where their file is missing, git reads the base's from the index.
        let (gone_attributes, gone): (Vec<_>, Vec<_>) =
            gone.into_iter().map(|raw| raw.path).partition(|path| is_attributes(&path_from_bytes(path)));
        let hidden = ignored(git)?.into_iter().filter(|path| is_attributes(path));
        let untrusted: Vec<PathBuf> = attributes.iter().map(|path| path_from_bytes(path)).chain(hidden).collect();
        update_index(git, "--force-remove", &gone)?;
        self.without(&untrusted, || update_index(git, "--add", &others))?;
        update_index(git, "--force-remove", &gone_attributes)?;
        update_index(git, "--add", &attributes)?;
        git.text(&["write-tree"])
    }

    fn new_files(&self, git: &Git) -> Result<Vec<Vec<u8>>> {
        let tracked = git.run(&["ls-tree", "-r", "-d", "-z", "--name-only", self.commit()])?;
        let tracked: HashSet<PathBuf> = records(&tracked).map(path_from_bytes).collect();
        loop {
            let listing = git.run(&["ls-files", "-z", "--others", "--exclude-standard"])?;
            let found = records(&listing).filter(|path| !self.is_cache(&path_from_bytes(path), &tracked));
            let (nested, new): (Vec<&[u8]>, Vec<&[u8]>) = found.partition(|path| path.ends_with(b"/"));
            // Git does not look inside a repository that a tool such as `cargo new` made.
            let nested = nested.iter().map(|folder| self.path().join(path_from_bytes(folder)).join(".git"));
            let nested: Vec<PathBuf> = nested.filter(|dot_git| dot_git.exists()).collect();
            if nested.is_empty() {
                return Ok(new.into_iter().map(<[u8]>::to_vec).collect());
            }
            nested.iter().try_for_each(|dot_git| files::remove(dot_git))?;
        }
    }

    /// A folder that the project has committed is no cache, whatever its name.
    fn is_cache(&self, path: &Path, tracked: &HashSet<PathBuf>) -> bool {
        let is_cache_folder = |folder: &Path| {
            let (name, full) = (name_of(folder), self.path().join(folder));
            let is_named_so = role::is_tool_folder(&name) && !EDITOR_FOLDERS.contains(&name.as_str());
            is_named_so && full.is_dir() || full.join("CACHEDIR.TAG").exists()
        };
        let mut new_folders =
            path.ancestors().take_while(|folder| folder.parent().is_some() && !tracked.contains(*folder));
        CACHE_FILES.iter().any(|end| name_of(path).ends_with(end)) || new_folders.any(is_cache_folder)
    }

    /// Runs `step` while the files at `paths` are moved away.
    fn without(&self, paths: &[PathBuf], step: impl FnOnce() -> Result<()>) -> Result<()> {
        let places =
            || paths.iter().enumerate().map(|(n, path)| (self.path().join(path), self.slot.path.join(n.to_string())));
        places().try_for_each(|(home, away)| fs::rename(&home, away).at("move", &home))?;
        let result = step();
        places().try_for_each(|(home, away)| fs::rename(away, &home).at("restore", &home))?;
        result
    }

    fn remove_newly_ignored(&self, git: &Git) -> Result<()> {
        let before = &self.prepared.ignored;
        let above: HashSet<&Path> = before.iter().flat_map(|path| path.ancestors()).collect();
        let is_old = |path: &Path| above.contains(path) || path.ancestors().any(|folder| before.contains(folder));
        let new = ignored(git)?.into_iter().filter(|path| !is_old(path) && !self.is_cache(path, &HashSet::new()));
        new.map(|path| self.path().join(path)).try_for_each(|path| files::remove(&path))
    }
}

/// Ignored files. A folder that holds nothing else stands for them all.
fn ignored(git: &Git) -> Result<Vec<PathBuf>> {
    let listing = git.run(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])?;
    Ok(records(&listing).map(|path| process::path_from_bytes(path.strip_suffix(b"/").unwrap_or(path))).collect())
}

fn update_index(git: &Git, action: &str, paths: &[Vec<u8>]) -> Result<()> {
    if !paths.is_empty() {
        git.pipe(&["update-index", action, "--replace", "-z", "--stdin"], &[paths.join(&0), vec![0]].concat())?;
    }
    Ok(())
}

fn name_of(path: &Path) -> String {
    lossy(path.file_name().unwrap_or_default().as_encoded_bytes())
}

fn is_attributes(path: &Path) -> bool {
    name_of(path).eq_ignore_ascii_case(".gitattributes")
}

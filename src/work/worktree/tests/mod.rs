//! Copies, freezes and merges, with real git.

mod branches;
mod copies;
mod freezing;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::*;

/// A repository with one commit on `main`, and a cache folder beside it.
pub struct TestRepo {
    pub store: Store,
    pub top: PathBuf,
    pub root: PathBuf,
    _folder: TempDir,
}

pub fn git(folder: &Path, line: &str) -> String {
    let settings = "'user.name=Test' 'user.email=test@example.com' 'commit.gpgSign=false' 'protocol.file.allow=always'";
    Git::new(folder).with_settings(settings).text(&line.split(' ').collect::<Vec<_>>()).unwrap()
}

pub fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
}

impl TestRepo {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let root = process::real_path(folder.path());
        let top = root.join("my project");
        fs::create_dir(&top).unwrap();
        git(&top, "init -q -b main");
        let store = Store::with_cache(&Repository::at(&top).unwrap(), &root.join("cache"));
        let project = Self { store, top, root, _folder: folder };
        project.commit(files);
        project
    }

    pub fn git(&self, line: &str) -> String {
        git(&self.top, line)
    }

    pub fn commit(&self, files: &[(&str, &str)]) -> String {
        write(&self.top, files);
        self.git("add -A");
        self.git("commit -q --allow-empty -m Change");
        self.head()
    }

    pub fn head(&self) -> String {
        self.git("rev-parse HEAD")
    }

    fn copy(&self) -> Worktree {
        self.store.create("test", &self.head()).unwrap()
    }

    fn frozen(&self, copy: &Worktree) -> Diff {
        self.store.diff(copy.commit(), &copy.freeze().unwrap()).unwrap()
    }

    fn worktrees(&self) -> usize {
        self.git("worktree list").lines().count()
    }
}

fn paths(diff: &Diff) -> Vec<&str> {
    diff.changes.iter().map(|change| change.path.as_str()).collect()
}

//! The parts of a git folder that `git status`, `diff` and `log` read. Hooks, logs and the loop's state are not among them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::words::Words;

const PARTS: Words = Words("HEAD index commondir gitdir objects refs packed-refs reftable shallow info");

pub fn parts(git_dir: &Path) -> Vec<PathBuf> {
    let common = common_dir(git_dir);
    let borrowed = fs::read_to_string(common.join("objects/info/alternates")).unwrap_or_default();
    let borrowed = borrowed.lines().map(|line| common.join("objects").join(line));
    let own = [git_dir, &common].into_iter().flat_map(|folder| PARTS.iter().map(|part| folder.join(part)));
    own.chain(borrowed).filter(|part| part.exists()).collect()
}

/// It may hold a remote's password.
pub fn settings(git_dir: &Path) -> PathBuf {
    common_dir(git_dir).join("config")
}

fn common_dir(git_dir: &Path) -> PathBuf {
    git_dir.join(fs::read_to_string(git_dir.join("commondir")).unwrap_or_default().trim_end())
}

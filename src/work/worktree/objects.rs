//! Reading commits, folders and files without a checkout.

use super::{Store, lossy, records};
use crate::error::Result;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    pub id: String,
    pub subject: String,
}

/// One line of `git ls-tree`.
pub(super) struct TreeEntry {
    pub mode: String,
    pub id: String,
    pub path: Vec<u8>,
}

pub(super) const SYMLINK: &str = "120000";
pub(super) const SUBMODULE: &str = "160000";
const LINK_HOPS: usize = 3;

/// A commit's id as people read it.
pub fn short(commit: &str) -> &str {
    commit.get(..10).unwrap_or(commit)
}

impl Store {
    /// The commit that `revision` names, if there is one.
    pub fn resolve(&self, revision: &str) -> Result<Option<String>> {
        self.quick_git().find(&[
            "rev-parse",
            "--quiet",
            "--verify",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
    }

    /// Whether git still has an object. It prunes those that no ref has led to for weeks.
    pub fn has(&self, id: &str) -> Result<bool> {
        self.quick_git().holds(&["cat-file", "-e", id])
    }

    pub fn tree_of(&self, commit: &str) -> Result<String> {
        self.git().text(&["rev-parse", "--verify", "--end-of-options", &format!("{commit}^{{tree}}")])
    }

    /// Whether `commit` is `tip` or one of its ancestors. A commit that is gone is not.
    pub fn is_ancestor(&self, commit: &str, tip: &str) -> Result<bool> {
        Ok(self.resolve(commit)?.is_some() && self.git().holds(&["merge-base", "--is-ancestor", commit, tip])?)
    }

    /// Up to `most` commits along the first parents of `tip`, newest first, that came after `since`.
    pub fn commits(&self, since: Option<&str>, tip: &str, most: usize) -> Result<Vec<Commit>> {
        let since = since.map(|since| self.resolve(since)).transpose()?.flatten();
        let range = since.map_or_else(|| tip.to_owned(), |since| format!("{since}..{tip}"));
        let most = format!("--max-count={}", most.min(i32::MAX as usize));
        let args = ["rev-list", "--first-parent", "--encoding=UTF-8", "--format=%x00%H%n%s", &most, &range, "--"];
        let commit = |record: &str| {
            let mut lines = record.lines().map(str::to_owned);
            Some(Commit { id: lines.next()?, subject: lines.next().unwrap_or_default() })
        };
        Ok(self.git().text(&args)?.split('\0').skip(1).filter_map(commit).collect())
    }

    /// The file at `path` in a commit or tree. Symlinks are followed as long as they stay inside it.
    pub fn read(&self, revision: &str, path: &str) -> Result<Option<Vec<u8>>> {
        let output = self.look_up("--batch=%(objecttype)", revision, path)?;
        Ok(output.strip_prefix(b"blob\n").and_then(|rest| rest.strip_suffix(b"\n")).map(<[u8]>::to_vec))
    }

    /// What `git cat-file` says of a path. Before git 2.38 a question is one line, so a name with a break is not found.
    fn look_up(&self, format: &str, revision: &str, path: &str) -> Result<Vec<u8>> {
        let question = if path.contains(['\n', '\r']) { String::new() } else { format!("{revision}:{path}\n") };
        self.bare_git().pipe(&["cat-file", format, "--follow-symlinks"], question.as_bytes())
    }

    /// [`read`](Self::read), for a file that people edit.
    pub fn read_text(&self, revision: &str, path: &str) -> Result<Option<String>> {
        self.read(revision, path)?.map(|bytes| text::decode(&bytes, path.as_ref())).transpose()
    }

    /// Every file at any depth under `folder` in a commit or tree, as paths from the top. `""` is the top.
    pub fn list(&self, revision: &str, folder: &str) -> Result<Vec<String>> {
        let prefix = format!("{}/", folder.trim_end_matches('/'));
        let entries = entries(&self.bare_git(), revision, if folder.is_empty() { "." } else { &prefix })?;
        Ok(entries.iter().filter(|entry| entry.mode != SUBMODULE).map(|entry| lossy(&entry.path)).collect())
    }

    /// [`list`](Self::list), with the files that [`read`](Self::read) reaches through symlinks to folders.
    pub fn list_through_links(&self, revision: &str, folder: &str) -> Result<Vec<String>> {
        let git = self.bare_git();
        let (mut files, mut pending) = (Vec::new(), vec![(folder.to_owned(), Vec::new())]);
        while let Some((path, above)) = pending.pop() {
            let found = self.look_up("--batch-check=%(objecttype) %(objectname)", revision, &path)?;
            match lossy(found.trim_ascii()).strip_prefix("tree ") {
                // A link to a folder that it lies in would never end.
                Some(tree) if above.len() > LINK_HOPS || above.iter().any(|seen| seen == tree) => {}
                Some(tree) => {
                    for entry in entries(&git, tree, ".")? {
                        let inner = format!("{path}/{}", lossy(&entry.path));
                        match entry.mode.as_str() {
                            SUBMODULE => {}
                            SYMLINK => pending.push((inner, [&above[..], &[tree.to_owned()]].concat())),
                            _ => files.push(inner),
                        }
                    }
                }
                None => files.extend((!above.is_empty()).then_some(path)),
            }
        }
        files.sort();
        Ok(files)
    }
}

pub(super) fn entries(git: &crate::git::Git, revision: &str, under: &str) -> Result<Vec<TreeEntry>> {
    let entry = |record: &[u8]| {
        let mut halves = record.splitn(2, |&byte| byte == b'\t');
        let (about, path) = (lossy(halves.next()?), halves.next()?.to_vec());
        let mut words = about.split(' ').map(str::to_owned);
        Some(TreeEntry { mode: words.next()?, id: words.nth(1)?, path })
    };
    Ok(records(&git.run(&["ls-tree", "-r", "-z", "--full-tree", revision, "--", under])?).filter_map(entry).collect())
}

//! The two ways that work leaves the store: into a person's branch, and to the remote. Neither can lose anything.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{FETCH_ALONE, PUSH_ALONE, Store, lossy, records};
use crate::error::{Error, Result};
use crate::git::{Git, GitTimeout};
use crate::text;
use crate::work::files;

/// What git keeps in its folder during each operation that can be left half done.
const UNFINISHED: [(&str, &str); 6] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("BISECT_LOG", "bisect"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
];
/// Where it notes the branch to return to afterwards.
const RETURN_NOTES: [&str; 3] = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];

impl Store {
    /// Fails if moving `branch` from `from` to `to` would touch a file with uncommitted changes.
    pub fn has_room(&self, branch: &str, from: &str, to: &str) -> Result<()> {
        let Some(checkout) = self.checkout_of(branch)? else { return Ok(()) };
        let paths = self.uncommitted_among(&checkout, from, to)?;
        if paths.is_empty() {
            return Ok(());
        }
        let problem = format!("the merge would overwrite uncommitted changes to {}", text::some(&paths, 5));
        Err(Error::cannot(problem, format!("Commit or stash them in {}, and try again.", checkout.display())))
    }

    fn uncommitted_among(&self, checkout: &Path, from: &str, to: &str) -> Result<Vec<String>> {
        let changed = self.git().run(&["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to])?;
        let changed: HashSet<&[u8]> = records(&changed).collect();
        let status = Git::new(checkout).run(&["status", "--porcelain", "-z", "-uall", "--no-renames"])?;
        let dirty = records(&status).filter_map(|record| record.get("XY ".len()..));
        Ok(dirty.filter(|path| changed.contains(path)).map(lossy).collect())
    }

    /// Moves `branch` forward to `commit`, and gives the checkout whose files moved with it, if there is one.
    pub fn fast_forward(&self, branch: &str, commit: &str) -> Result<Option<PathBuf>> {
        let checkout = self.checkout_of(branch)?;
        let moved = match &checkout {
            Some(checkout) => {
                // The user's own options could make it a squash, a stash or a merge commit.
                let git = Git::new(checkout)
                    .env("GIT_CONFIG_COUNT", "1")
                    .env("GIT_CONFIG_KEY_0", format!("branch.{branch}.mergeOptions"))
                    .env("GIT_CONFIG_VALUE_0", "");
                let plain = ["--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures"];
                git.run(&[&["merge", "--quiet"], &plain[..], &[commit]].concat())
            }
            None if self.is_set_aside(branch) => return Err(self.refusal(branch, "a checkout will return to it")),
            // Unlike `update-ref`, it moves the branch only forward.
            None => {
                self.git().run(&[&["fetch"], FETCH_ALONE, &[".", &format!("{commit}:refs/heads/{branch}")]].concat())
            }
        };
        match moved {
            Err(Error::CommandFailed { output, .. }) => Err(self.refusal(branch, &output)),
            moved => moved.map(|_| checkout),
        }
    }

    /// Whether a checkout has left `branch` to rebase or bisect it. Older versions of git would move it all the same.
    fn is_set_aside(&self, branch: &str) -> bool {
        let mut git_dirs = files::children(&self.common_dir.join("worktrees")).chain([self.common_dir.clone()]);
        let names_it = |note: PathBuf| {
            fs::read_to_string(note).is_ok_and(|name| name.trim_end().trim_start_matches("refs/heads/") == branch)
        };
        git_dirs.any(|folder| RETURN_NOTES.iter().any(|note| names_it(folder.join(note))))
    }

    /// Git's own words speak of a fetch or a merge, whatever it was that the user left unfinished.
    fn refusal(&self, branch: &str, output: &str) -> Error {
        let unfinished = UNFINISHED.iter().find(|(marker, _)| self.repository.git_dir.join(marker).exists());
        let during = unfinished.map(|(_, what)| format!(" while a {what} is under way")).unwrap_or_default();
        let problem = format!("git would not move {branch}{during}: {}", text::line(output, 400));
        Error::cannot(problem, "Nothing was changed. Put that right, and try again.")
    }

    /// Pushes `commit` as `branch`, and nothing else. It is never forced.
    pub fn push(&self, remote: &str, commit: &str, branch: &str) -> Result<()> {
        self.push_large_files(remote, commit)?;
        let refspec = format!("{commit}:refs/heads/{branch}");
        let args = [&["push", "--quiet"], PUSH_ALONE, &["--", remote, &refspec]].concat();
        self.git().within(GitTimeout::Push.limit()).run(&args).map(drop)
    }

    /// Uploads the Git LFS objects that `commit` needs. A hook would do that, and we run none.
    pub fn push_large_files(&self, remote: &str, commit: &str) -> Result<()> {
        let git = self.git().within(GitTimeout::Push.limit());
        // Without the filter, no file was turned into a pointer here.
        if git.holds(&["config", "--get-regexp", r"^filter\.lfs\.(clean|process)$"])?
            && git.holds(&["grep", "--quiet", "--fixed-strings", "filter=lfs", commit, "--", "*.gitattributes"])?
        {
            git.run(&["lfs", "push", "--", remote, commit])?;
        }
        Ok(())
    }

    /// Whether a commit after `since`, up to `tip`, has a line in its message that matches a basic regular expression.
    pub fn has_message(&self, since: &str, tip: &str, pattern: &str) -> Result<bool> {
        let (grep, since) = (format!("--grep={pattern}"), format!("^{since}"));
        let args = ["rev-list", "--max-count=1", "--ignore-missing", "--basic-regexp", &grep, tip, &since, "--"];
        Ok(!self.git().run(&args)?.is_empty())
    }
}

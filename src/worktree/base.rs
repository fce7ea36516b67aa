//! The default branch, and the commit that work starts from.

use std::time::Duration;

use super::Store;
use crate::error::{Error, Result};
use crate::journal::redact;

const USUAL_BRANCHES: [&str; 4] = ["main", "master", "trunk", "develop"];

#[derive(Clone, Copy, Debug)]
pub enum Fetch {
    /// Go by what was fetched before.
    No,
    /// The limit is for each call to the remote.
    Within(Duration),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    /// The default branch, such as `main`.
    pub branch: String,
    /// Its tip: the remote's where that is known, and otherwise the local one.
    pub commit: String,
    pub remote: Option<String>,
    /// Why the remote could not be fetched. `commit` may then be out of date.
    pub fetch_failure: Option<String>,
}

impl Store {
    pub fn base(&self, fetch: Fetch) -> Result<Base> {
        let remote = self.remote()?;
        let fetched = match (&remote, fetch) {
            (Some(remote), Fetch::Within(limit)) => self.fetch(remote, limit).map(Some),
            _ => Ok(None),
        };
        let (branch, fetch_failure) = match fetched {
            Ok(Some(branch)) => (branch, None),
            Ok(None) => (self.likely_default(remote.as_deref())?, None),
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => (self.likely_default(remote.as_deref())?, Some(redact(&error.to_string()).into_owned())),
        };
        let commit = self.tip(remote.as_deref(), &branch)?.ok_or_else(|| {
            Error::cannot(format!("the branch {branch} has no commits"), "Commit the project and try again.")
        })?;
        Ok(Base { branch, commit, remote, fetch_failure })
    }

    /// `origin`, or else the first remote.
    pub fn remote(&self) -> Result<Option<String>> {
        let remotes = self.git().text(&["remote"])?;
        Ok(remotes.lines().min_by_key(|&name| name != "origin").map(str::to_owned))
    }

    /// Brings the remote's default branch up to date, and names it.
    fn fetch(&self, remote: &str, limit: Duration) -> Result<String> {
        let git = self.git().within(limit);
        let head = git.text(&["ls-remote", "--symref", "--", remote, "HEAD"])?;
        let named = head.lines().find_map(|line| line.strip_prefix("ref: refs/heads/")?.strip_suffix("\tHEAD"));
        let branch = named.map_or_else(|| self.likely_default(Some(remote)), |name| Ok(name.to_owned()))?;
        let refspec = format!("+refs/heads/{branch}:refs/remotes/{remote}/{branch}");
        let nothing_else =
            ["--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--refmap="];
        git.run(&[&["fetch", "--quiet"], &nothing_else[..], &["--", remote, &refspec]].concat())?;
        // Without this, a look with no fetch could settle on another branch.
        let tracking = |name: &str| format!("refs/remotes/{remote}/{name}");
        git.run(&["symbolic-ref", &tracking("HEAD"), &tracking(&branch)])?;
        Ok(branch)
    }

    /// The default branch, going by this clone alone.
    fn likely_default(&self, remote: Option<&str>) -> Result<String> {
        let target = |name: &str, prefix: &str| {
            Some(self.git().text(&["symbolic-ref", "--quiet", name]).ok()?.strip_prefix(prefix)?.to_owned())
        };
        let recorded = remote.map(|remote| format!("refs/remotes/{remote}/"));
        let recorded = recorded.and_then(|prefix| target(&format!("{prefix}HEAD"), &prefix));
        let candidates: Vec<&str> = recorded.as_deref().into_iter().chain(USUAL_BRANCHES).collect();
        for prefix in remote.map(|remote| format!("refs/remotes/{remote}")).into_iter().chain(["refs/heads".into()]) {
            for &branch in &candidates {
                if self.resolve(&format!("{prefix}/{branch}"))?.is_some() {
                    return Ok(branch.to_owned());
                }
            }
        }
        let only = || match self.branches("").as_deref() {
            Ok([only]) => Some(only.clone()),
            _ => None,
        };
        target("HEAD", "refs/heads/").or_else(only).ok_or_else(|| {
            Error::cannot("HEAD is detached, and no branch looks like the default", "Switch to the default branch.")
        })
    }

    fn tip(&self, remote: Option<&str>, branch: &str) -> Result<Option<String>> {
        match remote.map(|remote| self.resolve(&format!("refs/remotes/{remote}/{branch}"))).transpose()?.flatten() {
            Some(commit) => Ok(Some(commit)),
            None => self.branch_tip(branch),
        }
    }
}

//! The default branch, and the commit that work starts from.

use super::{FETCH_ALONE, Store, lossy};
use crate::error::{Error, Result};
use crate::redact::redact;

const USUAL_BRANCHES: [&str; 4] = ["main", "master", "trunk", "develop"];

#[derive(Clone, Copy, Debug)]
pub enum Fetch {
    /// Go by what was fetched before.
    No,
    First,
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
            (Some(remote), Fetch::First) => self.despite_leftovers(|| self.fetch(remote)).map(Some),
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
        let remotes = self.quick_git().text(&["remote"])?;
        Ok(remotes.lines().min_by_key(|&name| name != "origin").map(str::to_owned))
    }

    /// Brings the remote's default branch up to date, and names it.
    fn fetch(&self, remote: &str) -> Result<String> {
        let git = self.git();
        let head = git.text(&["ls-remote", "--symref", "--", remote, "HEAD"])?;
        let named = head.lines().find_map(|line| line.strip_prefix("ref: refs/heads/")?.strip_suffix("\tHEAD"));
        let branch = named.map_or_else(|| self.likely_default(Some(remote)), |name| Ok(name.to_owned()))?;
        let refspec = format!("+refs/heads/{branch}:refs/remotes/{remote}/{branch}");
        git.run(&[&["fetch", "--quiet"], FETCH_ALONE, &["--", remote, &refspec]].concat())?;
        // Without this, a look with no fetch could settle on another branch.
        let tracking = |name: &str| format!("refs/remotes/{remote}/{name}");
        if self.target(&tracking("HEAD"), &tracking(""))?.as_ref() != Some(&branch) {
            git.run(&["symbolic-ref", &tracking("HEAD"), &tracking(&branch)])?;
        }
        Ok(branch)
    }

    /// The default branch, going by this clone alone.
    fn likely_default(&self, remote: Option<&str>) -> Result<String> {
        let recorded = remote.map(|remote| format!("refs/remotes/{remote}/"));
        let recorded = recorded.map_or(Ok(None), |prefix| self.target(&format!("{prefix}HEAD"), &prefix))?;
        let candidates: Vec<&str> = recorded.as_deref().into_iter().chain(USUAL_BRANCHES).collect();
        for prefix in remote.map(|remote| format!("refs/remotes/{remote}")).into_iter().chain(["refs/heads".into()]) {
            for &branch in &candidates {
                if self.resolve(&format!("{prefix}/{branch}"))?.is_some() {
                    return Ok(branch.to_owned());
                }
            }
        }
        if let Some(current) = self.target("HEAD", "refs/heads/")? {
            return Ok(current);
        }
        match self.branches("")?.as_slice() {
            [only] => Ok(only.clone()),
            _ => Err(Error::cannot(
                "HEAD is detached, and no branch looks like the default",
                "Switch to the default branch.",
            )),
        }
    }

    /// What the symbolic ref `name` points at under `prefix`.
    fn target(&self, name: &str, prefix: &str) -> Result<Option<String>> {
        let printed = self.quick_git().attempt(&["symbolic-ref", "--quiet", name], b"")?.stdout;
        Ok(lossy(printed.trim_ascii()).strip_prefix(prefix).map(str::to_owned))
    }

    fn tip(&self, remote: Option<&str>, branch: &str) -> Result<Option<String>> {
        match remote.map(|remote| self.resolve(&format!("refs/remotes/{remote}/{branch}"))).transpose()?.flatten() {
            Some(commit) => Ok(Some(commit)),
            None => self.branch_tip(branch),
        }
    }
}

//! Tells the agent's work from content that a switch, pull or merge brought in.

use std::collections::BTreeSet;
use std::{fs, iter};

use serde::{Deserialize, Serialize};

use super::snapshot::{Step, object_id};
use super::{Change, Snapshot, Tree, name};
use crate::error::Result;

/// A turn that merges more lines of history than this has the rest counted as its own work.
const MAX_SOURCES: usize = 8;
const MAX_COMMITS_SEARCHED: &str = "--max-count=200";

/// Where every branch stood at the baseline.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tips(BTreeSet<String>);

impl Tree {
    pub(super) fn tips(&self) -> Result<Tips> {
        let tips = self.git().text(&["rev-parse", "--branches", "--remotes"])?;
        Ok(Tips(tips.lines().map(str::to_owned).collect()))
    }

    /// The changes since `baseline` that are not simply the content of a remote, or of a branch as it stood then.
    pub fn own_changes(&self, baseline: &Snapshot, tips: &Tips, now: &Snapshot) -> Result<Vec<Change>> {
        let mut changes = self.changes(baseline, now)?;
        if changes.is_empty() {
            return Ok(changes);
        }
        for source in self.sources(baseline, tips, now)? {
            let brought = self.committed(baseline.head.as_deref(), Some(&source))?.files;
            changes.retain_mut(|change| {
                let Some(Step(_, theirs)) = brought.get(&change.path) else { return true };
                change.before.clone_from(theirs);
                change.after != *theirs
            });
        }
        if now.head != baseline.head && !changes.is_empty() {
            let picked = self.written_elsewhere(baseline, tips)?;
            changes.retain(|change| !picked.contains(&(change.path.clone(), change.after.clone())));
        }
        Ok(changes)
    }

    /// The versions of files that other branches held at the baseline. A cherry-pick or a squash copies them.
    fn written_elsewhere(&self, baseline: &Snapshot, tips: &Tips) -> Result<BTreeSet<(String, Option<String>)>> {
        let Some(head) = baseline.head.as_ref().filter(|&head| tips.0.iter().any(|tip| tip != head)) else {
            return Ok(BTreeSet::new());
        };
        let request: String = tips.0.iter().map(|tip| format!("{tip}\n")).chain([format!("^{head}\n")]).collect();
        let args = ["rev-list", "--no-merges", "--ignore-missing", MAX_COMMITS_SEARCHED, "--stdin"];
        let commits = self.git().attempt(&args, request.as_bytes())?.success()?;
        let args = ["diff-tree", "--stdin", "-r", "-z", "--no-renames", "--no-commit-id"];
        let raw = self.git().attempt(&args, &commits)?.success()?;
        let mut fields = raw.split(|&byte| byte == 0).map(name::from_bytes);
        let entries = iter::from_fn(|| fields.next().zip(fields.next()));
        Ok(entries.map(|(header, path)| (path, header.split(' ').nth(3).and_then(object_id))).collect())
    }

    /// The newest commits under the present content that the agent did not make.
    fn sources(&self, baseline: &Snapshot, tips: &Tips, now: &Snapshot) -> Result<Vec<String>> {
        let merging = self.ids_in("MERGE_HEAD");
        let Some(head) = now.head.as_ref().filter(|_| now.head != baseline.head || !merging.is_empty()) else {
            return Ok(Vec::new());
        };
        let foreign = tips.0.iter().cloned().chain(baseline.head.clone()).chain(self.fetched()?);
        let starts: Vec<String> = merging.into_iter().chain([head.clone()]).collect();
        let request: String =
            starts.iter().cloned().chain(foreign.map(|id| format!("^{id}"))).map(|id| id + "\n").collect();
        let args = ["rev-list", "--boundary", "--ignore-missing", "--stdin"];
        let listing = self.git().attempt(&args, request.as_bytes())?.success()?;
        let listing = String::from_utf8_lossy(&listing);
        let boundary = listing.lines().filter_map(|line| line.strip_prefix('-')).map(str::to_owned);
        let not_own = starts.into_iter().filter(|start| !listing.lines().any(|line| line == start));
        Ok(not_own.chain(boundary).filter(|id| Some(id) != baseline.head.as_ref()).take(MAX_SOURCES).collect())
    }

    /// What remotes hold now, less what was pushed to them from here.
    fn fetched(&self) -> Result<BTreeSet<String>> {
        let tracking = self.git().text(&["rev-parse", "--remotes"])?;
        let pushes = ["log", "-g", "--remotes", "--grep-reflog=^update by push", "--format=%H", "-n200"];
        let pushed = if tracking.is_empty() { String::new() } else { self.git().text(&pushes)? };
        let held = tracking.lines().map(str::to_owned).chain(self.ids_in("FETCH_HEAD"));
        Ok(held.filter(|id| !pushed.contains(id.as_str())).collect())
    }

    /// The commit at the start of each line of a file in the git folder.
    fn ids_in(&self, file: &str) -> Vec<String> {
        let text =
            self.repository.as_ref().and_then(|repository| fs::read_to_string(repository.git_dir.join(file)).ok());
        text.unwrap_or_default().lines().filter_map(|line| line.split_whitespace().next()).map(Into::into).collect()
    }
}

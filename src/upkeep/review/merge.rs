//! Brings a draft into the local default branch. The merge is made and checked aside, and the branch moves last.

use std::path::PathBuf;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::text;
use crate::upkeep::chore::judge;
use crate::upkeep::{Chore, Draft, LoopRepo, LoopSession};
use crate::work::worktree::{Base, Landing, Merge};
use crate::work::{CheckDepth, Watcher};

#[derive(Debug, Serialize)]
pub struct Merged {
    pub into: String,
    /// The default branch's tip.
    pub commit: String,
    pub how: MergeKind,
    /// Where files changed, if the branch is checked out.
    pub checkout: Option<PathBuf>,
    /// Where the person has still to push it.
    pub remote: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MergeKind {
    AlreadyThere,
    FastForward,
    /// The branch had moved, and the checks passed on the merge.
    Rechecked,
}

/// What the checks showed on a merge that did not pass.
#[derive(Debug, Serialize)]
pub struct Regression {
    pub into: String,
    pub reason: String,
    pub output: String,
}

pub(super) fn into_default_branch(
    repo: &LoopRepo,
    chore: &Chore,
    branch: &str,
    commit: &str,
    watcher: &dyn Watcher,
) -> Result<Result<Merged, Regression>> {
    let (store, into, tip) = (&repo.store, &repo.base.branch, &local_tip(repo)?);
    let merged = |commit: &str, how, checkout| {
        Ok(Merged { into: into.clone(), commit: commit.to_owned(), how, checkout, remote: repo.base.remote.clone() })
    };
    let now = store.branch_tip(branch)?.unwrap_or_else(|| commit.to_owned());
    if store.is_ancestor(&now, tip)? && (store.is_ancestor(commit, tip)? || super::has_reached(repo, chore, tip)?) {
        return Ok(merged(tip, MergeKind::AlreadyThere, None));
    }
    if now != commit {
        let hint = format!("To take it as it is, run `git merge {branch}` on {into}, and approve it again.");
        return Err(Error::cannot(format!("{branch} has changed since it was verified"), hint));
    }
    let result = &combine(repo, chore, tip, branch, commit)?;
    if store.tree_of(result)? == store.tree_of(tip)? {
        return Ok(merged(tip, MergeKind::AlreadyThere, None));
    }
    store.has_room(into, tip, result)?;
    let how = if result == commit { MergeKind::FastForward } else { MergeKind::Rechecked };
    if how == MergeKind::Rechecked {
        if let Some(regression) = check_again(repo, tip, commit, result, watcher)? {
            return Ok(Err(regression));
        }
        if local_tip(repo)? != *tip {
            return Err(Error::cannot(format!("{into} moved while the checks ran"), "Approve it again."));
        }
        store.has_room(into, tip, result)?;
    }
    Ok(merged(result, how, store.fast_forward(into, result)?))
}

/// A clone may have no local default branch yet.
pub(super) fn local_tip(repo: &LoopRepo) -> Result<String> {
    Ok(repo.store.branch_tip(&repo.base.branch)?.unwrap_or_else(|| repo.base.commit.clone()))
}

fn combine(repo: &LoopRepo, Chore { id, order, .. }: &Chore, tip: &str, branch: &str, commit: &str) -> Result<String> {
    let (into, reject) = (&repo.base.branch, format!("`hookbin loop reject {id}`"));
    if repo.store.resolve(commit)?.is_none() {
        let hint = format!("Restore it, or run {reject}.");
        return Err(Error::cannot(format!("{branch} and its commit are gone"), hint));
    }
    match repo.store.combine(tip, commit, Landing::Merge, &format!("Merge {branch}\n\n{}", order.title()))? {
        Merge::Clean(result) => Ok(result),
        Merge::Conflicts(paths) => Err(Error::cannot(
            format!("draft {id} conflicts with {into} in {}", text::some(&paths, 5)),
            format!(
                "Nothing was changed. Resolve `git merge {branch}` on {into} and approve it again, or run {reject}."
            ),
        )),
    }
}

/// Judges the draft's own step, by the settings that the branch has now.
fn check_again(
    repo: &LoopRepo,
    tip: &str,
    commit: &str,
    result: &str,
    watcher: &dyn Watcher,
) -> Result<Option<Regression>> {
    // The draft may sit on commits of the remote's that the branch lacks. They are not its doing.
    let before = match repo.store.combine(tip, &format!("{commit}^"), Landing::Merge, "Before the draft")? {
        Merge::Clean(before) => repo.store.resolve(&before)?.unwrap_or(before),
        Merge::Conflicts(_) => tip.to_owned(),
    };
    let repo = &LoopRepo::at(repo.log.clone(), repo.store.clone(), Base { commit: before, ..repo.base.clone() })?;
    let (ruling, gate) = judge::check(&LoopSession::unpaid(repo, watcher)?, result, CheckDepth::Checks)?;
    let (into, output) = (repo.base.branch.clone(), gate.map(|gate| gate.output).unwrap_or_default());
    Ok(ruling.failure().map(|reason| Regression { into, reason: reason.to_owned(), output }))
}

/// An approval can be taken back only once the default branch is rid of the work.
pub(super) fn must_be_undone(repo: &LoopRepo, chore: &Chore) -> Result<()> {
    let (Some(Draft::Commit { commit, .. }), Some(run)) = (&chore.draft, &chore.run) else { return Ok(()) };
    let tip = &local_tip(repo)?;
    if !repo.store.is_ancestor(commit, tip)?
        || repo.store.has_message(&run.base, tip, &format!("reverts commit {commit}"))?
    {
        return Ok(());
    }
    let problem = format!("{} is already merged into {}", chore.id, repo.base.branch);
    Err(Error::usage(problem, format!("Run `git revert {commit:.12}` first, and then reject it.")))
}

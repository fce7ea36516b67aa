//! Removes what the loop has finished with. A branch is ours only if the journal says so, whatever its name.

use serde::Serialize;

use super::{has_reached, merge};
use crate::error::{Error, Result};
use crate::upkeep::{Chore, ChoreState, Draft, LoopRepo};

#[derive(Debug, Default, Serialize)]
pub struct Cleaned {
    /// How many private copies of dead runs were removed.
    pub worktrees: usize,
    pub branches: Vec<RemovedBranch>,
    /// Finished branches that a person may still want.
    pub kept: Vec<KeptBranch>,
}

#[derive(Debug, Serialize)]
pub struct RemovedBranch {
    pub branch: String,
    pub commit: String,
    pub state: ChoreState,
}

#[derive(Debug, Serialize)]
pub struct KeptBranch {
    pub branch: String,
    pub why: String,
}

pub fn run(repo: &LoopRepo) -> Result<Cleaned> {
    let mut cleaned = Cleaned { worktrees: repo.store.remove_leftovers()?, ..Cleaned::default() };
    let (history, existing) = (repo.log.history()?, repo.store.branches("")?);
    for chore in
        history.chores.values().filter(|chore| matches!(chore.state, ChoreState::Approved | ChoreState::Rejected))
    {
        let Some(Draft::Commit { branch, commit }) = chore.draft.clone() else { continue };
        if existing.contains(&branch) {
            match remove(repo, chore, &branch, &commit)? {
                Ok(()) => cleaned.branches.push(RemovedBranch { branch, commit, state: chore.state }),
                Err(why) => cleaned.kept.push(KeptBranch { branch, why }),
            }
        }
    }
    Ok(cleaned)
}

/// Deletes the branch, or says why not.
fn remove(repo: &LoopRepo, chore: &Chore, branch: &str, commit: &str) -> Result<Result<(), String>> {
    let (store, default) = (&repo.store, &merge::local_tip(repo)?);
    let Some(tip) = store.branch_tip(branch)? else { return Ok(Ok(())) };
    if tip != commit && !store.is_ancestor(&tip, default)? {
        return Ok(Err("it has commits that the loop did not make".to_owned()));
    }
    if chore.state == ChoreState::Approved
        && !has_reached(repo, chore, default)?
        && !has_reached(repo, chore, &repo.base.commit)?
    {
        return Ok(Err(format!("it is approved, but {} does not have it", repo.base.branch)));
    }
    if let Some(checkout) = store.checkout_of(branch)? {
        return Ok(Err(format!("it is checked out in {}", checkout.display())));
    }
    match store.delete_branch(branch) {
        Err(Error::CommandFailed { output, .. }) => Ok(Err(output)),
        deleted => deleted.map(Ok),
    }
}

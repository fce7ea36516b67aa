//! Removes what the loop has finished with. A branch is ours only if the journal says so, whatever its name.

use serde::Serialize;

use super::{has_reached, merge};
use crate::error::{Error, Result};
use crate::upkeep::event::Draft;
use crate::upkeep::history::{Chore, State};
use crate::upkeep::site::LoopRepo;

#[derive(Debug, Default, Serialize)]
pub struct Cleaned {
    /// How many private copies of dead runs were removed.
    pub worktrees: usize,
    pub branches: Vec<Removed>,
    /// Finished branches that a person may still want.
    pub kept: Vec<Kept>,
}

#[derive(Debug, Serialize)]
pub struct Removed {
    pub branch: String,
    pub commit: String,
    pub state: State,
}

#[derive(Debug, Serialize)]
pub struct Kept {
    pub branch: String,
    pub why: String,
}

pub fn run(site: &LoopRepo) -> Result<Cleaned> {
    let mut cleaned = Cleaned { worktrees: site.store.remove_leftovers()?, ..Cleaned::default() };
    let (history, existing) = (site.log.history()?, site.store.branches("")?);
    for chore in history.chores.values().filter(|chore| matches!(chore.state, State::Approved | State::Rejected)) {
        let Some(Draft::Commit { branch, commit }) = chore.draft.clone() else { continue };
        if existing.contains(&branch) {
            match remove(site, chore, &branch, &commit)? {
                Ok(()) => cleaned.branches.push(Removed { branch, commit, state: chore.state }),
                Err(why) => cleaned.kept.push(Kept { branch, why }),
            }
        }
    }
    Ok(cleaned)
}

/// Deletes the branch, or says why not.
fn remove(site: &LoopRepo, chore: &Chore, branch: &str, commit: &str) -> Result<Result<(), String>> {
    let (store, default) = (&site.store, &merge::local_tip(site)?);
    let Some(tip) = store.branch_tip(branch)? else { return Ok(Ok(())) };
    if tip != commit && !store.is_ancestor(&tip, default)? {
        return Ok(Err("it has commits that the loop did not make".to_owned()));
    }
    if chore.state == State::Approved
        && !has_reached(site, chore, default)?
        && !has_reached(site, chore, &site.base.commit)?
    {
        return Ok(Err(format!("it is approved, but {} does not have it", site.base.branch)));
    }
    if let Some(checkout) = store.checkout_of(branch)? {
        return Ok(Err(format!("it is checked out in {}", checkout.display())));
    }
    match store.delete_branch(branch) {
        Err(Error::CommandFailed { output, .. }) => Ok(Err(output)),
        deleted => deleted.map(Ok),
    }
}

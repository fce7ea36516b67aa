//! A pull request that was merged is an approval, and one that was closed is a rejection.

use super::ChoreLock;
use crate::error::Result;
use crate::upkeep::{
    Chore, ChoreState, Forge, ForgeError, ForgeResult, History, LoopEvent, LoopRepo, PullState, chore,
};
use crate::work::{OpenStage, Watcher};

/// The chores whose pull request was open when it was last seen.
pub fn open(history: &History) -> impl Iterator<Item = (&Chore, &str)> {
    history.in_state(ChoreState::Shipped).filter_map(|chore| Some((chore, chore.pull.as_deref()?)))
}

/// Records what has become of each. One that cannot be seen stays open.
pub fn follow(repo: &LoopRepo, watcher: &dyn Watcher) -> Result<()> {
    let forge = repo.forge();
    for (chore, url) in open(&repo.log.history()?) {
        let id = chore.id;
        let (event, fate) = match state_of(&forge, chore, url) {
            Ok(Some(PullState::Merged)) => (LoopEvent::Approved { id }, "merged"),
            Ok(Some(PullState::Closed)) => {
                (LoopEvent::Rejected { id, reason: Some(format!("{url} was closed")) }, "closed")
            }
            Ok(Some(PullState::Open) | None) => continue,
            Err(ForgeError::Interrupted) => return Err(ForgeError::Interrupted.into()),
            Err(error) => {
                watcher.warn(&format!("could not look at {url}: {error}"));
                continue;
            }
        };
        if let Some(_claim) = ChoreLock::take(repo, id)?.filter(|claim| claim.chore.state == ChoreState::Shipped) {
            let accepted = matches!(event, LoopEvent::Approved { .. });
            chore::record_for_trust(repo, &chore.order.skill, event)?;
            OpenStage::begin(watcher, "review", url).end(accepted, &format!("{url} was {fate}"));
        }
    }
    Ok(())
}

fn state_of(forge: &Forge, chore: &Chore, url: &str) -> ForgeResult<Option<PullState>> {
    match (forge.pull_state(url)?, chore.branch()) {
        (None, Some(branch)) => Ok(forge.pull_of(branch)?.filter(|pull| pull.url == url).map(|pull| pull.state)),
        (state, _) => Ok(state),
    }
}

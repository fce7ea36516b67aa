//! A pull request that was merged is an approval, and one that was closed is a rejection.

use std::time::Instant;

use super::Claim;
use crate::error::Result;
use crate::upkeep::chore;
use crate::upkeep::event::{Draft, Event};
use crate::upkeep::forge::{Blind, Forge, Look, PullState};
use crate::upkeep::history::{Chore, History, State};
use crate::upkeep::site::LoopRepo;
use crate::work::workbench::watch::{Step, Watcher};

/// The chores whose pull request was open when it was last seen.
pub fn open(history: &History) -> impl Iterator<Item = (&Chore, &str)> {
    history.in_state(State::Shipped).filter_map(|chore| Some((chore, chore.pull.as_deref()?)))
}

/// Records what has become of each. One that cannot be seen stays open.
pub fn follow(site: &LoopRepo, watcher: &dyn Watcher) -> Result<()> {
    let forge = site.forge();
    for (chore, url) in open(&site.log.history()?) {
        let (id, started) = (chore.id, Instant::now());
        let (event, fate) = match state_of(&forge, chore, url) {
            Ok(Some(PullState::Merged)) => (Event::Approved { id }, "merged"),
            Ok(Some(PullState::Closed)) => {
                (Event::Rejected { id, reason: Some(format!("{url} was closed")) }, "closed")
            }
            Ok(Some(PullState::Open) | None) => continue,
            Err(Blind::Interrupted) => return Err(Blind::Interrupted.into()),
            Err(blind) => {
                watcher.warn(&format!("could not look at {url}: {blind}"));
                continue;
            }
        };
        if let Some(_claim) = Claim::take(site, id)?.filter(|claim| claim.chore.state == State::Shipped) {
            let accepted = matches!(event, Event::Approved { .. });
            chore::record_for_trust(site, &chore.order.skill, event)?;
            watcher.end(Step::new("review", accepted, &format!("{url} was {fate}"), started.elapsed()));
        }
    }
    Ok(())
}

fn state_of(forge: &Forge, chore: &Chore, url: &str) -> Look<Option<PullState>> {
    match (forge.pull_state(url)?, chore.draft.as_ref().and_then(Draft::branch)) {
        (None, Some(branch)) => Ok(forge.pull_of(branch)?.filter(|pull| pull.url == url).map(|pull| pull.state)),
        (state, _) => Ok(state),
    }
}

//! A person's word on what waits, and what it does to trust.
//!
//! A review never takes the loop's lock, so it neither waits for a tick nor disturbs one. It claims one entry.

pub mod clean;
pub mod merge;
pub mod pulls;

use serde::Serialize;

use super::chore::{self, labels, ship, standoff};
use super::tick::route;
use super::{AlertKind, Chore, ChoreState, Draft, Id, Labelling, LoopEvent, LoopRepo, Score};
use crate::error::{Error, Result};
use crate::journal::Lock;
use crate::text;
use crate::work::Watcher;
use merge::{Merged, Regression};

#[derive(Debug, Serialize)]
pub struct Reviewed {
    pub id: Id,
    pub summary: String,
    #[serde(flatten)]
    pub effect: ReviewEffect,
}

#[derive(Debug, Serialize)]
#[serde(tag = "effect", rename_all = "snake_case")]
pub enum ReviewEffect {
    Merged(Merged),
    /// The draft no longer passes, so it stays in the queue.
    Kept(Regression),
    /// Merging it is the approval, and closing it a rejection.
    Opened {
        pull: String,
    },
    Labelled {
        labels: Vec<Labelling>,
    },
    /// The next tick works the order.
    Cleared,
    Dismissed,
    /// A proposal, whose change the person makes.
    Signed,
    Rejected {
        item: String,
        trust: Score,
        /// The pull request, which is the person's to close.
        pull: Option<String>,
    },
}

pub fn approve(repo: &LoopRepo, typed: &str, watcher: &dyn Watcher) -> Result<Reviewed> {
    let reviewed = review(repo, typed, ReviewEffect::Signed, |chore| {
        let effect = match (chore.state, &chore.draft) {
            (ChoreState::Queued, _) => {
                if let Err(why) = route::skill_for(repo, &chore.order) {
                    watcher.warn(&format!("{why} on {}, so the order comes back until it has", repo.base_name()));
                }
                ReviewEffect::Cleared
            }
            (ChoreState::Draft | ChoreState::Held, Some(Draft::Labels(proposal))) => {
                labels::apply(repo, proposal)?;
                ReviewEffect::Labelled { labels: proposal.clone() }
            }
            (ChoreState::Draft | ChoreState::Held, Some(Draft::Commit { branch, commit })) => {
                match merge::into_default_branch(repo, chore, branch, commit, watcher)? {
                    Ok(merged) => ReviewEffect::Merged(merged),
                    Err(regression) => return Ok(ReviewEffect::Kept(regression)),
                }
            }
            _ => return Err(does_not_wait(chore)),
        };
        repo.log.record(LoopEvent::Approved { id: chore.id }).map(|()| effect)
    })?;
    if repo.log.history()?.oversight.pause.is_some() {
        watcher.warn("the loop stays paused until `hookbin loop resume`");
    }
    Ok(reviewed)
}

/// For a default branch that takes no push. Neither trust nor `push` nor the cap has a say, since a person asks.
pub fn approve_as_pull(repo: &LoopRepo, typed: &str) -> Result<Reviewed> {
    let no_commit = |id| Error::usage(format!("{id} has no commit to open a pull request for"), "Leave out --pr.");
    let history = repo.log.history()?;
    if let Some(id) = Some(history.find(typed)?).filter(|id| history.alerts.contains_key(id)) {
        return Err(no_commit(id));
    }
    review(repo, typed, ReviewEffect::Signed, |chore| match (chore.state, &chore.draft, &chore.run) {
        (ChoreState::Draft | ChoreState::Held, Some(Draft::Commit { branch, commit }), Some(run)) => {
            if repo.store.branch_tip(branch)?.is_some_and(|now| now != *commit) {
                let hint = "Push it and open the pull request yourself. Once that is merged, approve it without --pr.";
                return Err(Error::cannot(format!("{branch} has changed since it was verified"), hint));
            }
            let pull = ship::open_pull(repo, chore, run, branch, commit)?;
            repo.log.record(LoopEvent::Shipped { id: chore.id, url: Some(pull.clone()), by_hand: true })?;
            Ok(ReviewEffect::Opened { pull })
        }
        (ChoreState::Draft | ChoreState::Held | ChoreState::Queued, ..) => Err(no_commit(chore.id)),
        _ => Err(does_not_wait(chore)),
    })
}

pub fn reject(repo: &LoopRepo, typed: &str, reason: Option<&str>) -> Result<Reviewed> {
    review(repo, typed, ReviewEffect::Dismissed, |chore| {
        match chore.state {
            ChoreState::Rejected => return Err(does_not_wait(chore)),
            ChoreState::Approved => merge::must_be_undone(repo, chore)?,
            _ => {}
        }
        let reason = reason.map(|reason| text::excerpt(reason, 1000)).filter(|reason| !reason.is_empty());
        chore::record_for_trust(repo, &chore.order.skill, LoopEvent::Rejected { id: chore.id, reason })?;
        Ok(ReviewEffect::Rejected {
            item: chore.order.item.clone(),
            trust: repo.log.history()?.trust.score(&chore.order.skill),
            pull: chore.pull.clone().filter(|_| chore.state == ChoreState::Shipped),
        })
    })
}

/// Any word on an alert dismisses it. Only a proposal has two answers.
fn review(
    repo: &LoopRepo,
    typed: &str,
    on_proposal: ReviewEffect,
    decide: impl FnOnce(&Chore) -> Result<ReviewEffect>,
) -> Result<Reviewed> {
    let history = repo.log.history()?;
    let id = history.find(typed)?;
    if let Some(raised) = history.alerts.get(&id) {
        let (event, effect) = match (raised.alert.kind, on_proposal) {
            (AlertKind::Proposal, ReviewEffect::Signed) => (LoopEvent::Approved { id }, ReviewEffect::Signed),
            (AlertKind::Proposal, effect) => (LoopEvent::Rejected { id, reason: None }, effect),
            _ => (LoopEvent::Approved { id }, ReviewEffect::Dismissed),
        };
        return repo.log.record(event).map(|()| Reviewed { id, summary: raised.alert.text.clone(), effect });
    }
    let busy = || Error::cannot(format!("{id} is being reviewed or shipped right now"), "Try again in a moment.");
    let ChoreLock { chore, .. } = &ChoreLock::take(repo, id)?.ok_or_else(busy)?;
    let effect = decide(chore)?;
    standoff::end(repo, &chore.order.item)?;
    Ok(Reviewed { id, summary: chore.order.title(), effect })
}

/// The sole right to merge, reject or ship one chore.
pub struct ChoreLock {
    /// As it stood once the claim was held.
    pub chore: Chore,
    _lock: Lock,
}

impl ChoreLock {
    /// `None` if another process has it.
    pub fn take(repo: &LoopRepo, id: Id) -> Result<Option<Self>> {
        let lock = Lock::try_take(&repo.log.repository.state_dir().join(format!("claims/{id}.lock")))?;
        lock.map(|lock| Ok(Self { chore: repo.log.chore(id)?, _lock: lock })).transpose()
    }
}

/// Whether finished work has reached `tip`: as it is, through its pull request, or rebased on the way.
pub fn has_reached(repo: &LoopRepo, chore: &Chore, tip: &str) -> Result<bool> {
    let (Some(Draft::Commit { commit, .. }), Some(run)) = (&chore.draft, &chore.run) else { return Ok(true) };
    Ok(chore.state == ChoreState::Approved && chore.pull.is_some()
        || repo.store.is_ancestor(commit, tip)?
        || repo.store.has_message(&run.base, tip, &format!("^Loop-Item: {}$", chore.order.item))?)
}

fn does_not_wait(Chore { id, state, pull, .. }: &Chore) -> Error {
    let standing = match (state, pull) {
        (ChoreState::Shipped, Some(url)) => {
            return Error::usage(format!("{id} is a pull request"), format!("Merge or close it at {url}"));
        }
        (ChoreState::Failed, _) => {
            return Error::usage(format!("{id} failed, so it has no draft"), format!("See `hookbin loop show {id}`."));
        }
        (ChoreState::Approved | ChoreState::Cleared, _) => "is already approved",
        (ChoreState::Rejected, _) => "is already rejected",
        (ChoreState::Shipped, None) => "is already applied",
        _ => "has no draft yet",
    };
    Error::usage(format!("{id} {standing}"), "`hookbin loop queue` lists what waits.")
}

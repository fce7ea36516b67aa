//! A person's word on what waits, and what it does to trust.
//!
//! A review never takes the loop's lock, so it neither waits for a tick nor disturbs one. It claims one entry.

pub mod clean;
mod merge;
pub mod pulls;

use serde::Serialize;

pub use merge::{How, Merged, Regression};

use super::alert::Kind;
use super::chore::{self, labels, standoff};
use super::event::{Draft, Event, Id, Labelling};
use super::history::trust::Score;
use super::history::{Chore, State};
use super::site::LoopRepo;
use super::tick::route::{self, Route};
use crate::error::{Error, Result};
use crate::journal::Lock;
use crate::redact::redact;
use crate::text;
use crate::work::workbench::watch::Watcher;

#[derive(Debug, Serialize)]
pub struct Reviewed {
    pub id: Id,
    pub summary: String,
    #[serde(flatten)]
    pub effect: Effect,
}

#[derive(Debug, Serialize)]
#[serde(tag = "effect", rename_all = "snake_case")]
pub enum Effect {
    Merged(Merged),
    /// The draft no longer passes, so it stays in the queue.
    Kept(Regression),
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

pub fn approve(site: &LoopRepo, typed: &str, watcher: &dyn Watcher) -> Result<Reviewed> {
    let reviewed = review(site, typed, Effect::Signed, |chore| {
        let effect = match (chore.state, &chore.draft) {
            (State::Queued, _) => {
                if let Route::Queue(why) = route::by_skill(site, &chore.order) {
                    watcher.warn(&format!("{why} on {}, so the order comes back until it has", site.base_name()));
                }
                Effect::Cleared
            }
            (State::Draft | State::Held, Some(Draft::Labels(proposal))) => {
                labels::apply(site, proposal)?;
                Effect::Labelled { labels: proposal.clone() }
            }
            (State::Draft | State::Held, Some(Draft::Commit { branch, commit })) => {
                match merge::into_default_branch(site, chore, branch, commit, watcher)? {
                    Ok(merged) => Effect::Merged(merged),
                    Err(regression) => return Ok(Effect::Kept(regression)),
                }
            }
            _ => return Err(does_not_wait(chore)),
        };
        site.log.record(Event::Approved { id: chore.id }).map(|()| effect)
    })?;
    if site.log.history()?.oversight.pause.is_some() {
        watcher.warn("the loop stays paused until `hookbin loop resume`");
    }
    Ok(reviewed)
}

pub fn reject(site: &LoopRepo, typed: &str, reason: Option<&str>) -> Result<Reviewed> {
    review(site, typed, Effect::Dismissed, |chore| {
        match chore.state {
            State::Rejected => return Err(does_not_wait(chore)),
            State::Approved => merge::must_be_undone(site, chore)?,
            _ => {}
        }
        let reason = reason.map(|reason| text::line(&redact(reason), 1000)).filter(|reason| !reason.is_empty());
        chore::record_for_trust(site, &chore.order.skill, Event::Rejected { id: chore.id, reason })?;
        Ok(Effect::Rejected {
            item: chore.order.item.clone(),
            trust: site.log.history()?.trust.score(&chore.order.skill),
            pull: chore.pull.clone().filter(|_| chore.state == State::Shipped),
        })
    })
}

/// Any word on an alert dismisses it. Only a proposal has two answers.
fn review(
    site: &LoopRepo,
    typed: &str,
    on_proposal: Effect,
    decide: impl FnOnce(&Chore) -> Result<Effect>,
) -> Result<Reviewed> {
    let history = site.log.history()?;
    let id = history.find(typed)?;
    if let Some(raised) = history.alerts.get(&id) {
        let (event, effect) = match (raised.alert.kind, on_proposal) {
            (Kind::Proposal, Effect::Signed) => (Event::Approved { id }, Effect::Signed),
            (Kind::Proposal, effect) => (Event::Rejected { id, reason: None }, effect),
            _ => (Event::Approved { id }, Effect::Dismissed),
        };
        return site.log.record(event).map(|()| Reviewed { id, summary: raised.alert.text.clone(), effect });
    }
    let busy = || Error::cannot(format!("{id} is being reviewed or shipped right now"), "Try again in a moment.");
    let Claim { chore, .. } = &Claim::take(site, id)?.ok_or_else(busy)?;
    let effect = decide(chore)?;
    standoff::end(site, &chore.order.item)?;
    Ok(Reviewed { id, summary: chore.order.title(), effect })
}

/// The sole right to merge, reject or ship one chore.
pub struct Claim {
    /// As it stood once the claim was held.
    pub chore: Chore,
    _lock: Lock,
}

impl Claim {
    /// `None` if another process has it.
    pub fn take(site: &LoopRepo, id: Id) -> Result<Option<Self>> {
        let lock = Lock::try_take(&site.log.repository.state_dir().join(format!("claims/{id}.lock")))?;
        lock.map(|lock| Ok(Self { chore: site.log.history()?.chore(id)?.clone(), _lock: lock })).transpose()
    }
}

/// Whether finished work has reached `tip`: as it is, through its pull request, or rebased on the way.
pub fn has_reached(site: &LoopRepo, chore: &Chore, tip: &str) -> Result<bool> {
    let (Some(Draft::Commit { commit, .. }), Some(run)) = (&chore.draft, &chore.run) else { return Ok(true) };
    Ok(chore.state == State::Approved && chore.pull.is_some()
        || site.store.is_ancestor(commit, tip)?
        || site.store.has_message(&run.base, tip, &format!("^Loop-Item: {}$", chore.order.item))?)
}

fn does_not_wait(Chore { id, state, pull, .. }: &Chore) -> Error {
    let standing = match (state, pull) {
        (State::Shipped, Some(url)) => {
            return Error::usage(format!("{id} is a pull request"), format!("Merge or close it at {url}"));
        }
        (State::Failed, _) => {
            return Error::usage(format!("{id} failed, so it has no draft"), format!("See `hookbin loop show {id}`."));
        }
        (State::Approved | State::Cleared, _) => "is already approved",
        (State::Rejected, _) => "is already rejected",
        (State::Shipped, None) => "is already applied",
        _ => "has no draft yet",
    };
    Error::usage(format!("{id} {standing}"), "`hookbin loop queue` lists what waits.")
}

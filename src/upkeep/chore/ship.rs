//! What follows a draft that nothing holds back, once its skill has earned it: a pull request, or the labels.
//!
//! The intent is recorded first and every step is safe to repeat, so a later tick finishes what this one could not.

use std::time::Instant;

use super::draft::{self, BRANCH_PREFIX};
use super::labels;
use crate::config::Loop;
use crate::error::{Error, Result};
use crate::text;
use crate::upkeep::event::{Draft, Event, Id};
use crate::upkeep::forge::NewPull;
use crate::upkeep::history::trust::Tier;
use crate::upkeep::history::{Chore, State};
use crate::upkeep::outcome::{Ending, TickOutcome};
use crate::upkeep::review::{Claim, pulls};
use crate::upkeep::run::Run;
use crate::upkeep::shift::LoopSession;
use crate::upkeep::site::LoopRepo;
use crate::work::workbench::watch::Step;

/// `None` leaves the draft in the queue. `tier` is the skill's before this run, so that no run vouches for itself.
pub fn if_allowed(shift: &LoopSession, id: Id, draft: &Draft, tier: Tier) -> Result<Option<Ending>> {
    if !is_allowed(&shift.site.settings.upkeep, draft, tier) {
        return Ok(None);
    }
    shift.site.log.record(Event::Shipping { id })?;
    attempt(shift, id, |_| Ok(None))
}

/// Ships the drafts that earned it and were stopped by a crash, a failure or the cap.
pub fn finish_interrupted(shift: &LoopSession) -> Result<()> {
    let (history, mut tried) = (shift.site.log.history()?, false);
    for chore in history.in_state(State::Draft).filter(|chore| chore.due_to_ship) {
        let tier = history.trust.score(&chore.order.skill).tier;
        if chore.draft.as_ref().is_some_and(|draft| is_allowed(&shift.site.settings.upkeep, draft, tier)) {
            // In any state: a person may have closed it since.
            attempt(shift, chore.id, |branch| Ok(shift.site.forge().pull_of(branch)?.map(|pull| pull.url)))?;
            tried = true;
        }
    }
    if tried { pulls::follow(shift.site, shift.watcher) } else { Ok(()) }
}

fn is_allowed(settings: &Loop, draft: &Draft, tier: Tier) -> bool {
    tier == Tier::Auto && (settings.push || matches!(draft, Draft::Labels(_)))
}

/// A failure leaves the draft as it is. `earlier` finds the pull request that an earlier attempt opened for a branch.
fn attempt(shift: &LoopSession, id: Id, earlier: impl Fn(&str) -> Result<Option<String>>) -> Result<Option<Ending>> {
    let (site, started) = (shift.site, Instant::now());
    let Some(Claim { chore, .. }) = &Claim::take(site, id)? else { return Ok(None) };
    let (State::Draft, Some(draft), Some(run)) = (chore.state, &chore.draft, &chore.run) else { return Ok(None) };
    shift.watcher.begin("ship", &chore.order.title());
    let shipped = match draft {
        Draft::Labels(proposal) => {
            labels::apply(site, proposal).map(|()| (None, format!("labelled {}", text::count(proposal.len(), "issue"))))
        }
        Draft::Commit { branch, commit } => earlier(branch)
            .and_then(|url| url.map_or_else(|| open_pull(site, chore, run, branch, commit), Ok))
            .map(|url| (Some(url.clone()), format!("{}: {url}", chore.order.title()))),
    };
    match shipped {
        Ok((url, what)) => {
            site.log.record(Event::Shipped { id, url })?;
            shift.watcher.end(Step::new("ship", true, &what, started.elapsed()));
            Ok(Some(TickOutcome::Shipped.because(what)))
        }
        Err(Error::Interrupted) => Err(Error::Interrupted),
        Err(error) => {
            shift.watcher.end(Step::new("ship", false, &format!("draft {id}: {error}"), started.elapsed()));
            let ending = TickOutcome::Draft.because(format!("{}; not shipped: {error}", chore.order.title()));
            Ok(Some(ending.hint(format!("{} The next tick tries again.", error.hint().unwrap_or_default()).trim())))
        }
    }
}

fn open_pull(site: &LoopRepo, chore: &Chore, run: &Run, branch: &str, commit: &str) -> Result<String> {
    let (forge, base) = (site.forge(), &site.base.branch);
    let remote = remote_that_has(site, &run.base)?;
    // GitHub also knows of other clones' pull requests, and the journal of those too new to be listed.
    let open = forge.count_open_pulls(BRANCH_PREFIX)?.max(pulls::open(&site.log.history()?).count());
    let most = site.settings.upkeep.max_open_prs;
    if open >= most {
        let problem = format!("the loop has {} open, and `max_open_prs` is {most}", text::count(open, "pull request"));
        return Err(Error::cannot(problem, "Merge or close one."));
    }
    site.store.push(remote, commit, branch)?;
    let (title, body) = (&chore.order.title(), &draft::receipt(&chore.order, run));
    Ok(forge.create_pull(NewPull { branch, base, title, body })?.url)
}

/// A push takes a commit's ancestors with it, and those must be public already.
fn remote_that_has<'a>(site: &'a LoopRepo, commit: &str) -> Result<&'a str> {
    let none = || Error::cannot("the repository has no remote", "Add one with `git remote add`.");
    let remote = site.base.remote.as_deref().ok_or_else(none)?;
    match site.store.resolve(&format!("refs/remotes/{}", site.base_name()))? {
        Some(tip) if site.store.is_ancestor(commit, &tip)? => Ok(remote),
        _ => Err(Error::cannot(
            format!("the draft starts from a commit that {} does not have", site.base_name()),
            format!("Push {}, or review the draft here.", site.base.branch),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_needs_trust_and_push() {
        let draft = Draft::Commit { branch: "loop/1-tidy".into(), commit: String::new() };
        let cases = [(Tier::Auto, "push = true", true), (Tier::Auto, "", false), (Tier::Watch, "push = true", false)];
        for (tier, table, wanted) in cases {
            assert_eq!(is_allowed(&toml::from_str(table).unwrap(), &draft, tier), wanted, "{tier}: {table}");
        }
    }
}

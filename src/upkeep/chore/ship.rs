//! What follows a draft that nothing holds back, once its skill has earned it: a pull request, or the labels.
//!
//! The intent is recorded first and every step is safe to repeat, so a later tick finishes what this one could not.

use super::draft::{self, BRANCH_PREFIX};
use super::labels;
use crate::config::Loop;
use crate::error::{Error, Result};
use crate::text;
use crate::upkeep::review::pulls;
use crate::upkeep::{
    Chore, ChoreLock, ChoreRun, ChoreState, Draft, Id, LoopEvent, LoopRepo, LoopSession, PullState, TickEnding,
    TickOutcome, Tier,
};
use crate::work::OpenStage;

/// `None` leaves the draft in the queue. `tier` is the skill's before this run, so that no run vouches for itself.
pub fn if_allowed(session: &LoopSession, id: Id, draft: &Draft, tier: Tier) -> Result<Option<TickEnding>> {
    if !is_allowed(&session.repo.settings.upkeep, draft, tier) {
        return Ok(None);
    }
    session.repo.log.record(LoopEvent::Shipping { id })?;
    attempt(session, id, false)
}

/// Ships the drafts that earned it and were stopped by a crash, a failure or the cap.
pub fn finish_interrupted(session: &LoopSession) -> Result<()> {
    let (history, mut tried) = (session.repo.log.history()?, false);
    for chore in history.in_state(ChoreState::Draft).filter(|chore| chore.due_to_ship) {
        let tier = history.trust.score(&chore.order.skill).tier;
        if chore.draft.as_ref().is_some_and(|draft| is_allowed(&session.repo.settings.upkeep, draft, tier)) {
            attempt(session, chore.id, true)?;
            tried = true;
        }
    }
    if tried { pulls::follow(session.repo, session.watcher) } else { Ok(()) }
}

fn is_allowed(settings: &Loop, draft: &Draft, tier: Tier) -> bool {
    tier == Tier::Auto && (settings.push || matches!(draft, Draft::Labels(_)))
}

/// A failure leaves the draft as it is.
fn attempt(session: &LoopSession, id: Id, is_retry: bool) -> Result<Option<TickEnding>> {
    let repo = session.repo;
    let Some(ChoreLock { chore, .. }) = &ChoreLock::take(repo, id)? else { return Ok(None) };
    let (ChoreState::Draft, Some(draft), Some(run)) = (chore.state, &chore.draft, &chore.run) else { return Ok(None) };
    let stage = OpenStage::begin(session.watcher, "ship", &chore.order.title());
    // An earlier attempt may have opened one. It counts in any state, since a person may have closed it since.
    let earlier = |branch| Ok(if is_retry { repo.forge().pull_of(branch)?.map(|pull| pull.url) } else { None });
    let shipped = match draft {
        Draft::Labels(proposal) => {
            labels::apply(repo, proposal).map(|()| (None, format!("labelled {}", text::count(proposal.len(), "issue"))))
        }
        Draft::Commit { branch, commit } => earlier(branch)
            .and_then(|url| url.map_or_else(|| open_pull_under_cap(repo, chore, run, branch, commit), Ok))
            .map(|url| (Some(url.clone()), format!("{}: {url}", chore.order.title()))),
    };
    match shipped {
        Ok((url, what)) => {
            repo.log.record(LoopEvent::Shipped { id, url, by_hand: false })?;
            stage.end(true, &what);
            Ok(Some(TickOutcome::Shipped.because(what)))
        }
        Err(Error::Interrupted) => Err(Error::Interrupted),
        Err(error) => {
            stage.end(false, &format!("draft {id}: {error}"));
            let ending = TickOutcome::Draft.because(format!("{}; not shipped: {error}", chore.order.title()));
            Ok(Some(ending.hint(format!("{} The next tick tries again.", error.hint().unwrap_or_default()).trim())))
        }
    }
}

fn open_pull_under_cap(repo: &LoopRepo, chore: &Chore, run: &ChoreRun, branch: &str, commit: &str) -> Result<String> {
    // GitHub also knows of other clones' pull requests, and the journal of those too new to be listed.
    let open = repo.forge().count_open_pulls(BRANCH_PREFIX)?.max(pulls::open(&repo.log.history()?).count());
    let most = repo.settings.upkeep.max_open_prs;
    if open >= most {
        let problem = format!("the loop has {} open, and `max_open_prs` is {most}", text::count(open, "pull request"));
        return Err(Error::cannot(problem, "Merge or close one."));
    }
    open_pull(repo, chore, run, branch, commit)
}

/// Pushes a draft, and gives the address of its pull request.
pub fn open_pull(repo: &LoopRepo, chore: &Chore, run: &ChoreRun, branch: &str, commit: &str) -> Result<String> {
    let (forge, base) = (repo.forge(), &repo.base.branch);
    let remote = remote_that_has(repo, &run.base)?;
    // This comes before the push, so that a `gh` that cannot work leaves no branch behind.
    if let Some(pull) = forge.pull_of(branch)?.filter(|pull| pull.state == PullState::Open) {
        return Ok(pull.url);
    }
    repo.store.push(remote, commit, branch)?;
    let (title, body) = (&chore.order.title(), &draft::receipt(&chore.order, run));
    Ok(forge.create_pull(branch, base, title, body)?)
}

/// A push takes a commit's ancestors with it, and those must be public already.
fn remote_that_has<'a>(repo: &'a LoopRepo, commit: &str) -> Result<&'a str> {
    let none = || Error::cannot("the repository has no remote", "Add one with `git remote add`.");
    let remote = repo.base.remote.as_deref().ok_or_else(none)?;
    match repo.store.resolve(&format!("refs/remotes/{}", repo.base_name()))? {
        Some(tip) if repo.store.is_ancestor(commit, &tip)? => Ok(remote),
        _ => Err(Error::cannot(
            format!("the draft starts from a commit that {} does not have", repo.base_name()),
            format!("Push {}, or review the draft here.", repo.base.branch),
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

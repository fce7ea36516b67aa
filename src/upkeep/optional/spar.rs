//! Sparring: a breaker writes a test that recent commits fail, and a fixer may change only the code.

use super::sides;
use crate::error::Result;
use crate::gate::pipeline::CheckRun;
use crate::redact::redact;
use crate::syntax::role;
use crate::text;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::upkeep::chore::{self, judge};
use crate::upkeep::{
    Attempt, ChoreRuling, ChoreRun, ChoreWork, LoopEvent, LoopRepo, LoopSession, Order, TickEnding, TickOutcome,
    TickReport, prompt, rulebook,
};
use crate::work::prompt::data;
use crate::work::worktree::{Diff, short};
use crate::work::{Fault, Watcher, checks, policy};

pub(super) const SKILL: &str = "spar";
const MOST_PATCH_CHARACTERS: usize = 60_000;

/// The breaker is shown up to `most_commits` of those since the last spar.
pub fn run(most_commits: usize, watcher: &dyn Watcher) -> TickReport {
    super::in_a_session(watcher, |session| {
        let repo = session.repo;
        session.checks()?;
        let recent = recent_changes(repo, most_commits)?;
        if !recent.changes.iter().any(|change| role::is_code(&change.path)) {
            return Ok(TickOutcome::Quiet.because("no code has changed since the last spar"));
        }
        session.may_spend()?;
        let ending = play_round(session, &recent)?;
        // After a violation, the same commits are worth another go.
        if ending.outcome != TickOutcome::Failed {
            repo.log.record(LoopEvent::Sparred { base: repo.base.commit.clone() })?;
        }
        Ok(ending)
    })
}

fn recent_changes(repo: &LoopRepo, most: usize) -> Result<Diff> {
    let LoopRepo { store, base, log, .. } = repo;
    let commits = store.commits(log.history()?.last_spar.as_deref(), &base.commit, most)?;
    let Some(oldest) = commits.last() else { return Ok(Diff::default()) };
    let empty_tree = || store.git().text(&["mktree"]);
    store.diff(&store.resolve(&format!("{}^", oldest.id))?.map_or_else(empty_tree, Ok)?, &base.commit)
}

fn play_round(session: &LoopSession, recent: &Diff) -> Result<TickEnding, Fault> {
    let (repo @ LoopRepo { store, .. }, base) = (session.repo, &session.repo.base.commit);
    let task = data("The recent changes", text::clip(&redact(&recent.patch), MOST_PATCH_CHARACTERS));
    let tree = match chore::edit(session, prompt::BREAKER, base, task, &[])? {
        Attempt::Done(tree) if tree != store.tree_of(base)? => tree,
        _ => return Ok(TickOutcome::Quiet.because("the breaker found no weakness")),
    };
    let tests = store.diff(base, &tree)?;
    let of_policy = policy::violations(&tests, &[rulebook::FOLDER]).into_iter().next();
    if let Some(violation) = of_policy.or_else(|| sides::breakers_violation(&tests)) {
        let run = failed(repo, &tree, format!("the breaker {violation}"));
        return chore::settle(session, &chore::open(repo, order(base, &tests))?, run);
    }
    let commit = store.commit(&tree, &[base], "The breaker's tests")?;
    let (runs, on_base) = (session.bench.run_at("new test", store, &commit, session.checks()?)?, session.baseline()?);
    let is_newly_red = |seen: &Evidence| {
        seen.outcome != CheckResult::Passed && !checks::had(on_base, &seen.check.command, seen.failing())
    };
    if !runs.iter().flat_map(|run| &run.evidence).any(is_newly_red) {
        return Ok(TickOutcome::Quiet.because("the code withstood the breaker's test, which is thrown away"));
    }
    let shows_a_fault = |seen: &Evidence| is_newly_red(seen) && sides::really_fails(seen, &tests);
    let chore = &chore::open(repo, order(base, &tests))?;
    let run = match runs.iter().find(|run| !run.timed_out && run.evidence.iter().any(shows_a_fault)) {
        Some(red) => fix(session, &chore.order, &commit, &tests, red)?,
        None => failed(repo, &tree, "the breaker broke a check, but no test ran and failed".to_owned()),
    };
    chore::settle(session, chore, run)
}

fn fix(session: &LoopSession, order: &Order, broken: &str, tests: &Diff, red: &CheckRun) -> Result<ChoreRun, Fault> {
    let repo = session.repo;
    let failure = data(&format!("How {} fails", text::code(&red.line)), &red.excerpt);
    match chore::edit(session, prompt::FIXER, broken, data("The new test", redact(&tests.patch)) + &failure, &[])? {
        Attempt::Blocked(why) => {
            let why = format!("the fixer left the new test failing, so read it yourself: {why}");
            Ok(failed(repo, &repo.store.tree_of(broken)?, why))
        }
        Attempt::Done(tree) => match sides::fixers_violation(&repo.store.diff(broken, &tree)?) {
            Some(violation) => Ok(failed(repo, &tree, format!("the fixer {violation}"))),
            None => judge::tree(session, order, &tree),
        },
    }
}

fn order(base: &str, tests: &Diff) -> Order {
    let paths = text::some(&tests.changes.iter().map(|change| &change.path).collect::<Vec<_>>(), 3);
    let spec = format!("Fix the fault shown by {paths}. One seat added the test, and another fixed the code.");
    let done_when = [
        "the new test asks only for what the project's docs, names or callers already promise",
        "the fix mends the cause, and is not fitted to the test's own inputs",
    ];
    Order::new(SKILL, &format!("spar {}", short(base)), &spec, &done_when.map(str::to_owned))
}

fn failed(repo: &LoopRepo, tree: &str, why: String) -> ChoreRun {
    ChoreRun::of(&repo.base.commit, ChoreWork::Tree(tree.to_owned())).ruled(ChoreRuling::Failed(why))
}

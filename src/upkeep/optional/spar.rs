//! Sparring: a breaker writes a test that recent commits fail, and a fixer may change only the code.

use super::sides;
use crate::error::Result;
use crate::gate::pipeline::CheckRun;
use crate::redact::redact;
use crate::syntax::role;
use crate::text;
use crate::tools::evidence::{self, Evidence};
use crate::upkeep::chore::work::{self, Brief};
use crate::upkeep::chore::{self, Attempt, Baseline, Job};
use crate::upkeep::contract;
use crate::upkeep::event::Event;
use crate::upkeep::order::Order;
use crate::upkeep::outcome::{Ending, TickOutcome};
use crate::upkeep::prompt::{self, Instructions};
use crate::upkeep::run::{Ruling, Run, Work};
use crate::upkeep::shift::LoopSession;
use crate::upkeep::shift::fault::Fault;
use crate::upkeep::site::LoopRepo;
use crate::upkeep::tick::Ticked;
use crate::work::workbench::watch::Watcher;
use crate::work::worktree::{Diff, short};

pub(super) const SKILL: &str = "spar";
const MOST_PATCH_CHARACTERS: usize = 60_000;

#[derive(Clone, Copy)]
struct Ring<'a> {
    shift: &'a LoopSession<'a>,
    checks: &'a [String],
    baseline: &'a Baseline,
}

/// The breaker is shown up to `most_commits` of those since the last spar.
pub fn run(most_commits: usize, watcher: &dyn Watcher) -> Ticked {
    super::in_a_shift(watcher, |shift| {
        let (site, checks) = (shift.site, &shift.workshop.checks()?);
        let recent = recent_changes(site, most_commits)?;
        if !recent.changes.iter().any(|change| role::is_code(&change.path)) {
            return Ok(TickOutcome::Quiet.because("no code has changed since the last spar"));
        }
        shift.may_spend()?;
        let ending = Ring { shift, checks, baseline: &Baseline::learn(shift, checks)? }.bout(&recent)?;
        // After a foul, the same commits are worth another go.
        if ending.outcome != TickOutcome::Failed {
            site.log.record(Event::Sparred { base: site.base.commit.clone() })?;
        }
        Ok(ending)
    })
}

fn recent_changes(site: &LoopRepo, most: usize) -> Result<Diff> {
    let LoopRepo { store, base, log, .. } = site;
    let last = log.journal.read()?.into_iter().rev().find_map(|record| match record.event {
        Event::Sparred { base } => Some(base),
        _ => None,
    });
    let commits = store.commits(last.as_deref(), &base.commit, most)?;
    let Some(oldest) = commits.last() else { return Ok(Diff::default()) };
    let empty_tree = || store.git().text(&["mktree"]);
    store.diff(&store.resolve(&format!("{}^", oldest.id))?.map_or_else(empty_tree, Ok)?, &base.commit)
}

impl Ring<'_> {
    fn bout(self, recent: &Diff) -> Result<Ending, Fault> {
        let (store, base) = (&self.shift.site.store, &self.baseline.commit);
        let task = prompt::data("The recent changes", text::clip(&redact(&recent.patch), MOST_PATCH_CHARACTERS));
        let tree = match self.turn(prompt::BREAKER, base, &task)? {
            Attempt::Done(tree) if tree != store.tree_of(base)? => tree,
            _ => return Ok(TickOutcome::Quiet.because("the breaker found no weakness")),
        };
        let tests = store.diff(base, &tree)?;
        let violations = contract::judge(&tests, chore::terms(self.shift.site))?.violations;
        if let Some(foul) = violations.into_iter().next().or_else(|| sides::breakers_foul(&tests)) {
            return self.with_job(&tests, |job| self.fail(job, &tree, format!("the breaker {foul}")));
        }
        let commit = store.commit(&tree, &[base], "The breaker's tests")?;
        let workshop = &self.shift.workshop;
        let trials = workshop.try_all("new test", &workshop.prepare("spar", &commit)?, self.checks)?;
        let seen = trials.iter().flat_map(|trial| trial.evidence.iter().map(move |seen| (trial, seen)));
        let newly_red: Vec<(&CheckRun, &Evidence)> = seen.filter(|(_, seen)| self.is_newly_red(seen)).collect();
        if newly_red.is_empty() {
            return Ok(TickOutcome::Quiet.because("the code withstood the breaker's test, which is thrown away"));
        }
        let real = newly_red.iter().find(|(trial, seen)| !trial.timed_out && sides::really_fails(seen, &tests));
        self.with_job(&tests, |job| match real {
            Some((trial, _)) => self.fix(job, &commit, &tests, trial),
            None => self.fail(job, &tree, "the breaker broke a check, but no test ran and failed".to_owned()),
        })
    }

    fn fix(self, job: &Job, broken: &str, tests: &Diff, trial: &CheckRun) -> Result<Ending, Fault> {
        let task = [
            prompt::data("The new test", redact(&tests.patch)),
            prompt::data(&format!("How {} fails", text::code(&trial.line)), &trial.excerpt),
        ];
        let tree = match self.turn(prompt::FIXER, broken, &task.concat())? {
            Attempt::Done(tree) => tree,
            Attempt::Blocked(why) => {
                let why = format!("the fixer left the new test failing, so read it yourself: {why}");
                return self.fail(job, &self.shift.site.store.tree_of(broken)?, why);
            }
        };
        match sides::fixers_foul(&self.shift.site.store.diff(broken, &tree)?) {
            Some(foul) => self.fail(job, &tree, format!("the fixer {foul}")),
            None => chore::settle(self.shift, job, chore::judge(self.shift, job, self.baseline, &tree)?),
        }
    }

    fn turn(self, instructions: Instructions, from: &str, task: &str) -> Result<Attempt<String>, Fault> {
        work::edit(self.shift, &Brief { instructions, from, task, checks: self.checks, commands: &[] }, self.baseline)
    }

    fn is_newly_red(self, seen: &Evidence) -> bool {
        seen.outcome != evidence::CheckResult::Passed && !self.baseline.had(&seen.check.command, seen.failing())
    }

    fn with_job(self, tests: &Diff, work: impl FnOnce(&Job) -> Result<Ending, Fault>) -> Result<Ending, Fault> {
        let paths: Vec<&str> = tests.changes.iter().map(|change| change.path.as_str()).collect();
        let spec = format!(
            "Fix the fault shown by {}. One seat added the test, and another fixed the code.",
            text::some(&paths, 3)
        );
        let done_when = [
            "the new test asks only for what the project's docs, names or callers already promise",
            "the fix mends the cause, and is not fitted to the test's own inputs",
        ];
        let item = format!("spar {}", short(&self.baseline.commit));
        super::with_job(self.shift, &Order::new(SKILL, &item, &spec, &done_when.map(str::to_owned)), self.checks, work)
    }

    fn fail(self, job: &Job, tree: &str, why: String) -> Result<Ending, Fault> {
        let run = Run::of(&self.baseline.commit, Work::Tree(tree.to_owned()));
        chore::settle(self.shift, job, run.ruled(Ruling::Failed(why)))
    }
}

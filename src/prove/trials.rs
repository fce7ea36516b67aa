//! Turns each switch on and sees whether a test fails.
//!
//! A failure counts only if the switch has acted, and the same tests pass with it off. A pass counts only once the
//! whole suite has passed too, since a test can see a value that another test made.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use super::bench::Bench;
use super::copy::Listing;
use super::first_run::FirstRun;
use super::runner::{Runner, TestsEnded};
use super::suite::Suite;
use super::switches::Switch;
use super::trace::{self, Selection, Test};
use super::{OnProgress, TimeBudget, compile_errors};
use crate::error::Result;
use crate::words::stem;

/// Broken code has looped for ever once it takes this many times as long as sound code, and some more.
const SLOWDOWN: u32 = 4;
const SLACK: Duration = Duration::from_secs(2);
/// How many tests are tried first, and how many times more each time after that.
const GROWTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noticed {
    Yes,
    No,
    OutOfTime,
    /// The tests fail without it too.
    Unsteady,
    /// It never acted.
    Inactive,
    DoesNotCompile,
}

pub struct Trials<'a> {
    pub bench: &'a Bench,
    pub suites: &'a [Suite],
    pub first: &'a FirstRun,
    /// The new tests, by name and by file. They are tried first.
    pub favoured: &'a [&'a str],
    pub budget: TimeBudget,
    pub progress: OnProgress<'a>,
}

/// What a run with every switch off has shown.
#[derive(Default)]
struct DryRun {
    /// The suites whose tests do not pass on their own.
    only_whole: HashSet<usize>,
    /// By suite, the longest that any of its selections took.
    took: HashMap<usize, Duration>,
    /// What the copy holds, if runs would get in each other's way.
    crowded: Option<Listing>,
    passed: Mutex<HashSet<Selection>>,
}

impl Trials<'_> {
    /// By the id of each of `switches`.
    pub fn run(&self, switches: &[&Switch]) -> Result<BTreeMap<usize, Noticed>> {
        let (rewrites, switches): (Vec<&Switch>, Vec<&Switch>) = switches.iter().partition(|it| it.is_rewrite());
        let cores = thread::available_parallelism().map_or(1, usize::from).min(switches.len()).max(1);
        let mut runners: Vec<Runner> = (0..cores).map(|_| Runner::new(self.bench, self.suites, self.budget)).collect();
        let dry_run = self.dry_run(&mut runners, &switches)?;
        runners.truncate(if dry_run.crowded.is_some() { 1 } else { cores });

        let (next, total) = (AtomicUsize::new(0), switches.len() + rewrites.len());
        let work = |runner: &mut Runner| {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let tried = turns.map_while(|at| Some((at, switches.get(at)?))).map(|(at, switch)| {
                (self.progress)(&format!("breakage {} of {total}", at + 1));
                Ok((switch.id, self.try_switch(runner, switch, &dry_run)?))
            });
            tried.collect::<Result<Vec<_>>>()
        };
        let mut noticed: BTreeMap<usize, Noticed> = side_by_side(&mut runners, work)?.into_iter().flatten().collect();

        let is_in_doubt = |id: &usize| {
            noticed[id] == Noticed::No && !self.selections([*id], &dry_run).iter().all(Selection::is_whole)
        };
        let doubtful: Vec<usize> = noticed.keys().copied().filter(is_in_doubt).collect();
        noticed.extend(self.confirm(&mut runners[0], &doubtful, &dry_run)?);
        for (&id, result) in noticed.iter_mut().filter(|(_, result)| **result == Noticed::No) {
            *result = if trace::has_broken(id, &self.bench.copy) { Noticed::No } else { Noticed::Inactive };
        }
        for (at, switch) in rewrites.iter().enumerate() {
            (self.progress)(&format!("breakage {} of {total}", switches.len() + at + 1));
            noticed.insert(switch.id, self.try_rewrite(switch)?);
        }
        Ok(noticed)
    }

    /// Runs every test that will be needed, twice at once if there is more than one runner.
    fn dry_run(&self, runners: &mut [Runner], switches: &[&Switch]) -> Result<DryRun> {
        let (copy, pair) = (&self.bench.copy, runners.len().min(2));
        let before = copy.listing();
        let mut seen = DryRun::default();
        let mut waiting = self.first.trace.selections(switches.iter().map(|switch| switch.id));
        let mut is_crowded = false;
        while let Some(selection) = waiting.pop().filter(|_| self.budget.left().is_some()) {
            let started = Instant::now();
            let passes = |runner: &mut Runner| Ok(runner.run(&selection, &[], self.bench.limit)? == TestsEnded::Passed);
            let all_passed = side_by_side(&mut runners[..pair], passes)?.into_iter().all(|passed| passed);
            let took = seen.took.entry(selection.suite).or_default();
            *took = started.elapsed().max(*took);
            if all_passed || pair > 1 && passes(&mut runners[0])? {
                is_crowded |= !all_passed;
                seen.passed.get_mut().unwrap_or_else(PoisonError::into_inner).insert(selection);
            } else if selection.is_whole() {
                is_crowded = true;
            } else if seen.only_whole.insert(selection.suite) {
                waiting.push(Selection::whole(selection.suite));
            }
        }
        seen.crowded = (is_crowded || copy.listing() != before).then_some(before);
        Ok(seen)
    }

    fn selections(&self, switches: impl IntoIterator<Item = usize>, dry_run: &DryRun) -> Vec<Selection> {
        let usable =
            |it: Selection| if dry_run.only_whole.contains(&it.suite) { Selection::whole(it.suite) } else { it };
        self.first.trace.selections(switches).into_iter().map(usable).collect()
    }

    fn try_switch(&self, runner: &mut Runner, switch: &Switch, dry_run: &DryRun) -> Result<Noticed> {
        let batches = self.selections([switch.id], dry_run).into_iter().flat_map(|it| self.batches(it, switch));
        for batch in batches {
            match self.try_on(runner, &batch, &[switch.id], dry_run)? {
                Noticed::No => {}
                // Tests that need others before them are left to the whole suite.
                Noticed::Unsteady if !batch.is_whole() => {}
                settled => return Ok(settled),
            }
        }
        Ok(Noticed::No)
    }

    /// `selection` in ever larger parts, the likeliest tests first.
    fn batches(&self, mut selection: Selection, switch: &Switch) -> Vec<Selection> {
        let is_favoured = |test: &Test| {
            self.favoured.iter().any(|name| test.name().split('[').next().is_some_and(|it| it.ends_with(name)))
        };
        let is_namesake = |test: &Test| test.name().contains(stem(&switch.file.path));
        selection.tests.sort_by_cached_key(|test| (!is_favoured(test), !is_namesake(test)));
        let mut size = if matches!(selection.tests.first(), Some(Test::File(_))) { 1 } else { GROWTH };
        let mut batches = Vec::new();
        while selection.tests.len() > size {
            batches.push(Selection { suite: selection.suite, tests: selection.tests.drain(..size).collect() });
            size *= GROWTH;
        }
        batches.push(selection);
        batches.iter_mut().for_each(|batch| batch.tests.sort());
        batches
    }

    fn try_on(&self, runner: &mut Runner, tests: &Selection, on: &[usize], dry_run: &DryRun) -> Result<Noticed> {
        let unbroken = dry_run.took.get(&tests.suite).copied().unwrap_or_default();
        let usual = if tests.is_whole() { unbroken.max(self.first.took(&self.suites[tests.suite])) } else { unbroken };
        let limit = usual * SLOWDOWN + SLACK;
        match runner.run(tests, on, limit)? {
            TestsEnded::OutOfTime => return Ok(Noticed::OutOfTime),
            TestsEnded::Passed => return Ok(Noticed::No),
            _ if !on.iter().any(|&id| trace::has_broken(id, &self.bench.copy)) => return Ok(Noticed::Unsteady),
            TestsEnded::Failed | TestsEnded::TimedOut => {}
        }
        let passed = || dry_run.passed.lock().unwrap_or_else(PoisonError::into_inner);
        match &dry_run.crowded {
            Some(listing) => self.bench.copy.tidy(listing),
            None if tests.is_whole() || passed().contains(tests) => return Ok(Noticed::Yes),
            None => {}
        }
        Ok(match runner.run(tests, &[], limit)? {
            TestsEnded::OutOfTime => Noticed::OutOfTime,
            TestsEnded::Passed => {
                passed().insert(tests.clone());
                Noticed::Yes
            }
            TestsEnded::Failed | TestsEnded::TimedOut => Noticed::Unsteady,
        })
    }

    /// Gives the whole suites all of `switches` at once, and halves them only if that fails.
    fn confirm(&self, runner: &mut Runner, switches: &[usize], dry_run: &DryRun) -> Result<Vec<(usize, Noticed)>> {
        let selections = self.first.trace.selections(switches.iter().copied());
        for suite in BTreeSet::from_iter(selections.iter().map(|it| it.suite)) {
            (self.progress)("what went unnoticed, with every test");
            match (self.try_on(runner, &Selection::whole(suite), switches, dry_run)?, switches) {
                (Noticed::No | Noticed::OutOfTime, _) => {}
                (settled, [only]) => return Ok(vec![(*only, settled)]),
                _ => {
                    let (first, second) = switches.split_at(switches.len() / 2);
                    return Ok([self.confirm(runner, first, dry_run)?, self.confirm(runner, second, dry_run)?].concat());
                }
            }
        }
        Ok(Vec::new())
    }

    /// These come last, since they undo the build that the switches share.
    fn try_rewrite(&self, switch: &Switch) -> Result<Noticed> {
        self.bench.copy.write(&switch.file.path, Some(&switch.rewritten()))?;
        let mut noticed = Noticed::No;
        for (line, took) in self.suites.iter().filter_map(|it| Some((it.tests()?, self.first.took(it)))) {
            let limit = took * SLOWDOWN + SLACK;
            let ran = self.budget.left().map(|left| self.bench.run(&line, limit.min(left))).transpose()?;
            noticed = match ran.filter(|ran| ran.status.is_some() || ran.took >= limit) {
                None => Noticed::OutOfTime,
                Some(ran) if ran.passed() => continue,
                Some(ran) if compile_errors::in_output(&ran.output).is_empty() => Noticed::Yes,
                Some(_) => Noticed::DoesNotCompile,
            };
            break;
        }
        self.bench.copy.write(&switch.file.path, Some(&switch.file.text))?;
        Ok(noticed)
    }
}

fn side_by_side<T: Send>(runners: &mut [Runner], work: impl Fn(&mut Runner) -> Result<T> + Sync) -> Result<Vec<T>> {
    thread::scope(|scope| {
        let threads: Vec<_> = runners.iter_mut().map(|runner| scope.spawn(|| work(runner))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    })
}

//! Runs the checks once with every switch off. That shows whether they pass, and which tests reach what.

use std::time::Duration;

use super::Progress;
use super::bench::{self, Bench, Ran};
use super::suite::Suite;
use super::switches::Switches;
use super::trace::Trace;
use crate::error::{Error, Result};
use crate::gate::pipeline::CheckRun;
use crate::redact::redact;
use crate::text;
use crate::tools::evidence::CheckResult;

/// Each round drops the switches that the compiler has faulted so far.
const MOST_BUILDS: usize = 30;

#[derive(Debug, Default)]
pub struct FirstRun {
    /// It ends with the first check that fails.
    pub runs: Vec<CheckRun>,
    pub took: Vec<Duration>,
    pub trace: Trace,
}

impl FirstRun {
    pub fn of(bench: &Bench, suites: &[Suite], switches: &mut Switches, progress: Progress) -> Result<Self> {
        let mut first = Self::default();
        let as_check = |suite: &Suite, ran: &Ran| {
            CheckRun::of(bench.copy.checkout(), &suite.line, ran.status, &ran.output, ran.took)
        };
        let mut others = Vec::new();
        for suite in suites {
            progress(&redact(&suite.line));
            let ran = suite.other_checks().map(|line| bench.run(&line, bench.limit, |_| {})).transpose()?;
            if let Some(failed) = ran.as_ref().filter(|ran| !ran.passed()) {
                return Ok(Self { runs: vec![as_check(suite, failed)], ..first });
            }
            others.push(ran);
        }
        switches.install(&bench.copy)?;
        for (index, (suite, other)) in suites.iter().zip(others).enumerate() {
            let tested = suite.tests().map(|_| traced(bench, suite, switches)).transpose()?;
            first.trace.collect(index, suite, &bench.copy);
            first.runs.extend(tested.or(other).map(|ran| as_check(suite, &ran)));
            first.took.push(first.runs.last().map(|run| run.took).unwrap_or_default());
            if first.failure().is_some() {
                break;
            }
        }
        Ok(first)
    }

    pub fn failure(&self) -> Option<&CheckRun> {
        self.runs.iter().find(|run| !is_sound(run))
    }
}

/// A check that finds no test has not failed. It only reaches nothing.
fn is_sound(run: &CheckRun) -> bool {
    run.evidence.iter().all(|seen| matches!(seen.outcome, CheckResult::Passed | CheckResult::NoTests))
}

/// The tests' run with as many switches as compile, or else their failure without any.
fn traced(bench: &Bench, suite: &Suite, switches: &mut Switches) -> Result<Ran> {
    let (copy, tests) = (&bench.copy, suite.tests().unwrap_or_default());
    let run = || {
        // A compiler that faults the switches' types still writes its output. If not, the tests will say so.
        suite.build().map(|line| bench.run(&line, bench.limit, |_| {})).transpose()?;
        Trace::restart(copy);
        bench.run(&tests, bench.limit, |command| _ = command.env_remove(bench::BROKEN))
    };
    let is_fine = |ran: &Ran| {
        ran.passed() || is_sound(&CheckRun::of(copy.checkout(), &suite.line, ran.status, &ran.output, ran.took))
    };
    let (mut ran, mut is_known_sound) = (run()?, false);
    for _ in 0..MOST_BUILDS {
        if is_fine(&ran) {
            return Ok(ran);
        }
        if !switches.drop_faulty(&ran.output, copy) {
            let can_go_on = switches.drop_nearest(&ran.output, copy);
            if !std::mem::replace(&mut is_known_sound, true) {
                switches.remove(copy)?;
                let plain = run()?;
                if !is_fine(&plain) {
                    return Ok(plain);
                }
            }
            if !can_go_on {
                break;
            }
        }
        switches.install(copy)?;
        ran = run()?;
    }
    let end = text::line(&redact(&text::ends(ran.output.trim(), 300)), 700);
    let problem = format!(
        "{} passes, but not with the breakages built in and switched off: {end}",
        text::code(&redact(&suite.line))
    );
    Err(Error::cannot(
        problem,
        "It may lint, measure coverage or be flaky. Name the tests alone: `hookbin prove -- CHECK`.",
    ))
}

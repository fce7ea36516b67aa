//! Runs the checks once with every switch off. That shows whether they pass, and which tests reach what.

use std::time::Duration;

use super::OnProgress;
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
    pub trace: Trace,
}

impl FirstRun {
    pub fn of(bench: &Bench, suites: &[Suite], switches: &mut Switches, progress: OnProgress) -> Result<Self> {
        let mut first = Self::default();
        let mut others = Vec::new();
        for suite in suites {
            progress(&redact(&suite.line));
            let ran = suite.other_checks().map(|line| bench.run(&line, bench.limit)).transpose()?;
            if let Some(failed) = ran.as_ref().filter(|ran| !ran.passed()) {
                return Ok(Self { runs: vec![bench.read(&suite.line, failed)], ..first });
            }
            others.push(ran);
        }
        switches.install(&bench.copy)?;
        for (index, (suite, other)) in suites.iter().zip(others).enumerate() {
            let tested = suite.tests().map(|tests| traced(bench, suite, &tests, switches)).transpose()?;
            if tested.is_some() {
                first.trace.collect(index, suite, &bench.copy);
            }
            first.runs.extend(tested.or(other).map(|ran| bench.read(&suite.line, &ran)));
            if first.failure().is_some() {
                break;
            }
        }
        Ok(first)
    }

    pub fn took(&self, suite: &Suite) -> Duration {
        self.runs.iter().find(|run| run.line == suite.line).map(|run| run.took).unwrap_or_default()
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
fn traced(bench: &Bench, suite: &Suite, tests: &str, switches: &mut Switches) -> Result<Ran> {
    let copy = &bench.copy;
    let run = || {
        // A compiler that faults the switches' types still writes its output. If not, the tests will say so.
        suite.build().map(|line| bench.run(&line, bench.limit)).transpose()?;
        Trace::restart(copy);
        bench.run_with(tests, bench.limit, |command| _ = command.env_remove(bench::BROKEN), &[])
    };
    let is_fine = |ran: &Ran| ran.passed() || is_sound(&bench.read(&suite.line, ran));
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
    let end = text::excerpt(&text::ends(ran.output.trim(), 300), 700);
    let problem = format!(
        "{} passes, but not with the breakages built in and switched off: {end}",
        text::code(&redact(&suite.line))
    );
    Err(Error::cannot(
        problem,
        "It may lint, measure coverage or be flaky. Name the tests alone: `hookbin prove -- CHECK`.",
    ))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::git::Git;
    use crate::prove::copy::PrivateCopy;
    use crate::prove::trace::Selection;
    use crate::tools::Project;

    #[test]
    fn a_suite_with_no_tests_reaches_nothing() {
        let [checkout, scratch] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let root = checkout.path();
        Git::new(root).run(&["init", "--quiet"]).unwrap();
        std::fs::write(root.join("test.sh"), r"printf '0\t\t\t\n' > ../../switches/trace").unwrap();
        let copy = PrivateCopy::of(root, Some(scratch.path().to_owned())).unwrap();
        let bench = Bench::new(copy, Duration::from_secs(60), String::new()).unwrap();
        let suites = ["sh test.sh", "sh -n test.sh"].map(|line| Suite::of(line, &Project::plain(root), root));
        let first = FirstRun::of(&bench, &suites, &mut Switches::of(&[]), &|_| {}).unwrap();
        assert_eq!((first.runs.len(), first.trace.selections([0])), (2, vec![Selection::whole(0)]));
    }
}

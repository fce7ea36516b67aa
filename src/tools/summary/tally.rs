//! The runs seen in an output, and what they come to.

use super::counts::Counts;
use super::signs::Signs;
use super::{RunnerReport, Summary};

#[derive(Debug, Default)]
pub struct Tally {
    totals: Summary,
    /// The lines of the closing summaries, in order.
    closings: Vec<usize>,
    /// Runs that began and never reached their summary.
    unfinished: u32,
    /// A run failed without saying how many tests did.
    broken: bool,
    /// Failures that are the runner's way of reporting a wrong argument.
    mistakes: u32,
}

impl Tally {
    pub fn begin(&mut self) {
        self.unfinished = self.unfinished.saturating_add(1);
    }

    /// Records a closing summary.
    pub fn close(&mut self, at: usize, counts: Counts) {
        self.add(counts);
        self.closings.push(at);
        self.unfinished = self.unfinished.saturating_sub(1);
    }

    /// Records an ending that shows no failure and no number of tests. `counts` are of packages, if of anything.
    pub fn close_uncounted(&mut self, at: usize, counts: Counts) {
        self.close(at, counts);
        self.totals.uncounted = true;
    }

    /// Records numbers that do not show by themselves that a run ended well.
    pub fn add(&mut self, counts: Counts) {
        self.totals.passed = self.totals.passed.saturating_add(counts.passed());
        self.totals.failed = self.totals.failed.saturating_add(counts.failed());
        self.totals.skipped = self.totals.skipped.saturating_add(counts.skipped());
    }

    pub fn fail_if(&mut self, failed: bool) {
        self.broken |= failed;
    }

    pub fn mistype(&mut self) {
        self.mistakes = self.mistakes.saturating_add(1);
    }

    pub fn closings(&self) -> &[usize] {
        &self.closings
    }

    pub fn any_passed(&self) -> bool {
        self.totals.passed > 0
    }

    pub fn merge(mut self, other: Self) -> Self {
        let Summary { passed, failed, skipped, uncounted, .. } = other.totals;
        self.add(Counts { failed: Some(failed), skipped: Some(skipped), ..Counts::passing(passed) });
        self.totals.uncounted |= uncounted;
        self.closings.extend(other.closings);
        self.closings.sort_unstable();
        self.unfinished = self.unfinished.saturating_add(other.unfinished);
        self.broken |= other.broken;
        self.mistakes = self.mistakes.saturating_add(other.mistakes);
        self
    }

    pub fn judge(self, signs: &Signs, failing: Vec<(usize, String)>) -> RunnerReport {
        // Passing tests log errors, and retried tests are named as failing, so those count only if no summary follows.
        let stands = |at: Option<usize>| at > self.closings.last().copied();
        let test_failed = self.totals.failed > 0 || stands(failing.last().map(|(at, _)| *at));
        let run_failed = test_failed || self.broken || signs.fatal.is_some();
        let ran = self.any_passed() || self.totals.uncounted;

        if self.is_mistyped(signs, test_failed) {
            RunnerReport::Mistyped
        } else if signs.empty.is_some() && !ran && !run_failed {
            RunnerReport::NoTests
        } else if run_failed || stands(signs.trouble) || signs.task_failed.is_some() {
            RunnerReport::Failed(Summary { failing: sorted(failing), ..self.totals })
        } else if self.closings.is_empty() || self.unfinished > 0 || stands(signs.missing.max(signs.usage)) {
            RunnerReport::Nothing
        } else if ran {
            RunnerReport::Passed(self.totals)
        } else {
            RunnerReport::NoTests
        }
    }

    /// The same words can come from inside a test, so they count only when no test is seen to have run.
    fn is_mistyped(&self, signs: &Signs, test_failed: bool) -> bool {
        let crashed = signs.fatal.is_some() || signs.trouble.is_some();
        let began = self.totals.uncounted || self.unfinished > 0;
        !self.any_passed()
            && (self.mistakes > 0 && self.mistakes >= self.totals.failed
                || !test_failed && signs.usage.is_some()
                || !test_failed && signs.missing.is_some() && !began && !crashed)
    }
}

fn sorted(failing: Vec<(usize, String)>) -> Vec<String> {
    let mut names: Vec<_> = failing.into_iter().map(|(_, name)| name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

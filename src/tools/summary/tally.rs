//! The runs seen in an output, and what they come to.

use super::counts::Counts;
use super::text::fits_any;
use super::{Mark, RunnerReport, Summary};

#[derive(Debug, Default)]
pub struct Runs {
    totals: Summary,
    /// The lines of the closing summaries, in order.
    closings: Vec<usize>,
    /// Runs that began and never reached their summary.
    unfinished: u32,
    /// A run failed without saying how many tests did.
    broken: bool,
    /// Failures that are the runner's way of reporting a wrong argument.
    mistakes: u32,
    /// The last line that names a failing test.
    last_named: Option<usize>,
    pub(super) signs: Signs,
}

/// The last line on which each of these marks was seen.
#[derive(Debug, Default)]
pub struct Signs {
    pub usage: Option<usize>,
    pub missing: Option<usize>,
    pub empty: Option<usize>,
    pub task_failed: Option<usize>,
    pub fatal: Option<usize>,
    pub trouble: Option<usize>,
    pub make_was_idle: bool,
}

impl Signs {
    pub fn note(&mut self, mark: &Mark, lines: &[&str], at: usize) {
        // Python prints these tracebacks as it shuts down, and still succeeds.
        const HARMLESS: &[&str] = &["Exception ignored %", "--- Logging error ---"];
        let sign = match mark {
            Mark::Usage(_) => &mut self.usage,
            // A file that a target needs is the project's to supply, so its loss is no slip of the command.
            Mark::Missing(_) if !lines[at].contains(", needed by ") => &mut self.missing,
            Mark::Empty(_) => &mut self.empty,
            Mark::TaskFailed(_) => &mut self.task_failed,
            Mark::Fatal(_) => &mut self.fatal,
            Mark::Trouble(_) if !lines[..at].last().is_some_and(|above| fits_any(HARMLESS, above)) => &mut self.trouble,
            _ => return,
        };
        *sign = Some(at);
    }
}

impl Runs {
    pub fn begin(&mut self) {
        self.unfinished += 1;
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
        self.mistakes += 1;
    }

    pub fn name_failure(&mut self, at: usize, name: &str) {
        self.totals.failing.push(name.to_owned());
        self.last_named = self.last_named.max(Some(at));
    }

    pub fn closings(self) -> impl Iterator<Item = usize> {
        self.closings.into_iter()
    }

    pub fn any_passed(&self) -> bool {
        self.totals.passed > 0
    }

    pub fn merge(&mut self, other: Self) {
        let Summary { passed, failed, skipped, failing, uncounted } = other.totals;
        self.add(Counts { failed: Some(failed), skipped: Some(skipped), ..Counts::passing(passed) });
        self.totals.failing.extend(failing);
        self.totals.uncounted |= uncounted;
        self.closings.extend(other.closings);
        self.closings.sort_unstable();
        self.unfinished += other.unfinished;
        self.broken |= other.broken;
        self.mistakes += other.mistakes;
        self.last_named = self.last_named.max(other.last_named);
    }

    pub fn judge(mut self) -> RunnerReport {
        let signs = &self.signs;
        // Passing tests log errors, and retried tests are named as failing, so those count only if no summary follows.
        let stands = |at: Option<usize>| at > self.closings.last().copied();
        let test_failed = self.totals.failed > 0 || stands(self.last_named);
        let run_failed = test_failed || self.broken || signs.fatal.is_some();
        let ran = self.any_passed() || self.totals.uncounted;

        if self.is_mistyped(test_failed) {
            RunnerReport::Mistyped
        } else if signs.empty.is_some() && !ran && !run_failed {
            RunnerReport::NoTests
        } else if run_failed || stands(signs.trouble) || signs.task_failed.is_some() {
            self.totals.failing.sort_unstable();
            self.totals.failing.dedup();
            RunnerReport::Failed(self.totals)
        } else if self.closings.is_empty() || self.unfinished > 0 || stands(signs.missing.max(signs.usage)) {
            if signs.make_was_idle { RunnerReport::NoTests } else { RunnerReport::Nothing }
        } else if ran {
            RunnerReport::Passed(Summary { failing: Vec::new(), ..self.totals })
        } else {
            RunnerReport::NoTests
        }
    }

    /// The same words can come from inside a test, so they count only when no test is seen to have run.
    fn is_mistyped(&self, test_failed: bool) -> bool {
        let signs = &self.signs;
        let crashed = signs.fatal.is_some() || signs.trouble.is_some();
        let began = self.totals.uncounted || self.unfinished > 0;
        !self.any_passed()
            && (self.mistakes > 0 && self.mistakes >= self.totals.failed
                || !test_failed && signs.usage.is_some()
                || !test_failed && signs.missing.is_some() && !began && !crashed)
    }
}

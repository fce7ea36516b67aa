//! Lists of labelled numbers, such as `2 passed, 1 failed` and `Tests: 3, Failures: 1`.

use super::text::match_pieces;
use crate::words::Words;

const PASSED: Words = Words("passed pass passing succeeded xpassed flaky");
const FAILED: Words = Words(
    "failed fail failing failure failures error errors errored invalid cancelled interrupted timed_out exec_failed
     subtests_failed unexpected_successes *occurred_outside_of_examples",
);
const SKIPPED: Words = Words(
    "skipped skip skips ignored pending pendings todo xfailed excluded incomplete omissions expected_fail
     expected_failures did_not_run",
);
const TOTAL: Words = Words(
    "total test tests tests_run test_completed tests_completed example examples runs spec specs doctest doctests
     property properties feature features",
);
const FILTERED: Words = Words("filtered_out deselected");

/// The numbers on one summary line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub passed: Option<u32>,
    pub failed: Option<u32>,
    pub skipped: Option<u32>,
    pub total: Option<u32>,
    /// Left out by a filter, and so neither run nor skipped.
    pub filtered: Option<u32>,
}

impl Counts {
    pub fn passing(tests: u32) -> Self {
        Self { passed: Some(tests), ..Self::default() }
    }

    pub fn failing(tests: u32) -> Self {
        Self { failed: Some(tests), ..Self::default() }
    }

    /// Reads a list in which every item is a number with a label. Prose that mentions a number is no such list.
    pub fn parse(list: &str) -> Option<Self> {
        Self::default().with(list)
    }

    /// What a line that fits `pattern` counts: as a whole, or else in the places of its wildcards.
    pub fn on_line(pattern: &str, line: &str) -> Option<Self> {
        let mut pieces = Self::default();
        match_pieces(pattern, line, |piece| pieces = pieces.with(piece).unwrap_or(pieces))?;
        let whole = Self::parse(line.trim_end_matches('.'));
        whole.into_iter().chain([pieces]).find(|counts| *counts != Self::default())
    }

    /// These and the counts of another list.
    pub fn with(mut self, list: &str) -> Option<Self> {
        // `3 passed (1 slow, 1 flaky)` counts the tests in brackets twice.
        let list: String = list.split(['(', ')']).step_by(2).collect();
        for item in list.split([',', ';', '|']) {
            let (number, label) = labelled_number(item.trim())?;
            self.add(number, label);
        }
        Some(self)
    }

    pub fn add(&mut self, number: u32, label: &str) {
        let label = label.to_ascii_lowercase().replace(' ', "_");
        let kinds = [
            (PASSED, &mut self.passed),
            (FAILED, &mut self.failed),
            (SKIPPED, &mut self.skipped),
            (TOTAL, &mut self.total),
            (FILTERED, &mut self.filtered),
        ];
        let Some((_, count)) = kinds.into_iter().find(|(labels, _)| labels.has(&label)) else { return };
        *count = Some(count.unwrap_or(0).saturating_add(number));
    }

    pub fn failed(&self) -> u32 {
        self.failed.unwrap_or(0)
    }

    pub fn skipped(&self) -> u32 {
        self.skipped.unwrap_or(0)
    }

    /// As printed, or else what is left of the total.
    pub fn passed(&self) -> u32 {
        self.passed.unwrap_or(self.total.unwrap_or(0).saturating_sub(self.failed()).saturating_sub(self.skipped()))
    }

    /// For runners that print every outcome and a total: some tests have no outcome, so the run was cut off.
    pub fn falls_short(&self) -> bool {
        let outcomes = self.passed.unwrap_or(0).saturating_add(self.failed()).saturating_add(self.skipped());
        outcomes < self.total.unwrap_or(0)
    }
}

/// `3 passed`, `Passed: 3` or `skipped=3`.
fn labelled_number(item: &str) -> Option<(u32, &str)> {
    let (number, label) = match item.split_once([':', '=']) {
        Some((label, number)) => (number, label),
        None => item.split_once(' ')?,
    };
    Some((number.trim().parse().ok()?, label.trim()))
}

//! Lists of labelled numbers, such as `2 passed, 1 failed` and `Tests: 3, Failures: 1`.

/// The numbers on one summary line.
#[derive(Clone, Copy, Debug, Default)]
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
        let mut counts = Self::default();
        for item in list.split([',', ';', '|']) {
            let (number, label) = labelled_number(item.trim())?;
            counts.add(number, label);
        }
        Some(counts)
    }

    pub fn add(&mut self, number: u32, label: &str) {
        let count = match label.to_ascii_lowercase().as_str() {
            "passed" | "pass" | "passing" | "succeeded" | "xpassed" | "flaky" => &mut self.passed,
            "failed"
            | "fail"
            | "failing"
            | "failure"
            | "failures"
            | "error"
            | "errors"
            | "errored"
            | "invalid"
            | "cancelled"
            | "interrupted"
            | "timed out"
            | "exec failed"
            | "subtests failed"
            | "unexpected successes" => &mut self.failed,
            "skipped" | "skip" | "skips" | "ignored" | "pending" | "pendings" | "todo" | "xfailed" | "excluded"
            | "incomplete" | "omissions" | "expected fail" | "expected failures" | "did not run" => &mut self.skipped,
            "total" | "test" | "tests" | "tests run" | "test completed" | "tests completed" | "example"
            | "examples" | "runs" | "spec" | "specs" | "doctest" | "doctests" | "property" | "properties"
            | "feature" | "features" => &mut self.total,
            "filtered out" | "deselected" => &mut self.filtered,
            other if other.ends_with("occurred outside of examples") => &mut self.failed,
            _ => return,
        };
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

/// `3 passed`, `3 passed (1 slow)`, `Passed: 3` or `skipped=3`.
fn labelled_number(item: &str) -> Option<(u32, &str)> {
    let item = item.split_once('(').map_or(item, |(item, _)| item);
    let (number, label) = match item.split_once([':', '=']) {
        Some((label, number)) => (number, label),
        None => item.split_once(' ')?,
    };
    Some((number.trim().parse().ok()?, label.trim()))
}

//! cargo test and cargo nextest.

use super::super::counts::Counts;
use super::super::tally::Tally;
use super::super::text::{before, fits, fits_any, number, split};

const NEXTEST_SUMMARY: &str = "Summary [%] % run: %";

pub fn libtest(lines: &[&str], tally: &mut Tally) {
    // nextest quotes libtest's output for each failing test.
    let start = lines.iter().rposition(|line| fits(NEXTEST_SUMMARY, line)).unwrap_or(0);
    let mut view = View::default();
    for (at, &line) in lines.iter().enumerate().skip(start) {
        if let Some(result) = line.strip_prefix("test result: ") {
            let Some((outcome, list)) = split(result, ". ") else { continue };
            let Some(counts) = Counts::parse(before(list, "; finished in")) else { continue };
            tally.fail_if(outcome != "ok");
            tally.close(at, counts);
            view.record(at, counts);
        } else if number("running % tests", line).or_else(|| number("running % test", line)).is_some() {
            tally.begin();
        } else if fits_any(&["Running % (%)", "Doc-tests %"], line) {
            view.binaries += 1;
            view.in_doc_tests = line.starts_with("Doc-tests");
        } else if fits("Finished % target(s) in %", line) {
            view.shows_build = true;
        }
    }
    if let Some(at) = view.last_result.filter(|_| !tally.any_passed() && view.may_hide_passes()) {
        // Cargo stops at the first binary that fails, so those before this one passed.
        tally.close_uncounted(at, Counts::default());
    }
}

/// How much of a `cargo test` run is in sight.
#[derive(Default)]
struct View {
    shows_build: bool,
    binaries: usize,
    results: usize,
    last_result: Option<usize>,
    in_doc_tests: bool,
    left_tests_out: bool,
}

impl View {
    fn record(&mut self, at: usize, counts: Counts) {
        self.results += 1;
        self.last_result = Some(at);
        // An example marked `ignore` says nothing about the other tests.
        self.left_tests_out |= counts.filtered > Some(0) || counts.skipped() > 0 && !self.in_doc_tests;
    }

    fn may_hide_passes(&self) -> bool {
        // When only stdout is piped, the build and every heading show although results are missing.
        let whole = self.shows_build && self.results >= self.binaries;
        !whole && !self.left_tests_out
    }
}

pub fn nextest(lines: &[&str], tally: &mut Tally) {
    for (at, &line) in lines.iter().enumerate() {
        if number("Starting % test% across %", line).is_some() {
            tally.begin();
        } else if fits(NEXTEST_SUMMARY, line)
            && let Some((head, list)) = split(line, " run: ")
            && let Some(counts) = Counts::parse(&without_notes(list))
        {
            let cancelled = head.contains('/');
            tally.fail_if(cancelled);
            tally.close(at, counts);
        }
    }
}

/// `3 passed (1 slow, 1 flaky), 0 skipped` counts the tests in brackets twice.
fn without_notes(list: &str) -> String {
    list.split(['(', ')']).step_by(2).collect()
}

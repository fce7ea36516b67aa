//! go test and gotestsum.

use super::super::counts::Counts;
use super::super::tally::Tally;
use super::super::text::{before, fits, fits_any, starts_with_digit};

/// Counts packages. Any failure makes the last line start with `FAIL`, so the last packages speak for all.
pub fn test(lines: &[&str], tally: &mut Tally) {
    let all_skipped = only_skips(lines);
    let mut running = false;
    for (at, &line) in lines.iter().enumerate() {
        let Some(outcome) = outcome(line) else {
            running |= line.starts_with("=== RUN ");
            if line.starts_with("flag provided but not defined: ")
                && lines.get(at + 1).is_some_and(|usage| fits("Usage of %.test%:", usage))
            {
                tally.mistype();
            }
            continue;
        };
        running = false;
        match outcome {
            TestResult::Passed if !all_skipped => tally.close_uncounted(at, Counts::passing(1)),
            TestResult::Passed | TestResult::Empty => tally.close(at, Counts::default()),
            TestResult::Failed => tally.close_uncounted(at, Counts::failing(1)),
            TestResult::Broken => tally.fail_if(true),
            TestResult::Counted(counts) => tally.close(at, counts),
        }
    }
    if running {
        tally.begin();
    }
}

enum TestResult {
    Passed,
    Empty,
    Failed,
    /// A package that did not build, or the bare `FAIL` that closes a run.
    Broken,
    Counted(Counts),
}

fn outcome(line: &str) -> Option<TestResult> {
    if fits_any(&["? %[no test files]", "ok %[no tests to run]"], line) {
        Some(TestResult::Empty)
    } else if fits_any(&["FAIL", "FAIL%[build failed]", "FAIL%[setup failed]"], line) {
        Some(TestResult::Broken)
    } else if line.strip_prefix("ok ").is_some_and(is_package_and_time) {
        Some(TestResult::Passed)
    } else if line.strip_prefix("FAIL").is_some_and(is_package_and_time) {
        Some(TestResult::Failed)
    } else {
        let counts = Counts::parse(before(line.strip_prefix("DONE ")?, " in "))?;
        counts.total.map(|_| TestResult::Counted(counts))
    }
}

/// `example.com/pkg 0.012s`. The TAP line `ok 1 5s` is not one.
fn is_package_and_time(rest: &str) -> bool {
    let mut words = rest.split_whitespace();
    let is_time = |time: &str| time == "(cached)" || starts_with_digit(time) && fits("%.%s", time);
    rest.starts_with([' ', '\t']) && words.nth(1).is_some_and(is_time)
}

/// A verbose run, seen from its start, in which nothing passed.
fn only_skips(lines: &[&str]) -> bool {
    let any = |prefix| lines.iter().any(|line| line.starts_with(prefix));
    lines.first().is_some_and(|line| line.starts_with("=== RUN ")) && any("--- SKIP: ") && !any("--- PASS: ")
}

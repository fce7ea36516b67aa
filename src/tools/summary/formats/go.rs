//! go test and gotestsum.

use super::*;

pub const GO: OutputFormat = &[
    Code(packages),
    FailedTest(&["--- FAIL: %"], untimed),
    // A package that could not be set up is no test, and is often a mistyped path.
    FailedTest(&["FAIL\t%"], |rest| rest.split_whitespace().next().filter(|_| !rest.ends_with("[setup failed]"))),
    RunFailed(&["FAIL", "FAIL%[build failed]", "FAIL%[setup failed]"]),
    Usage(&["go: go.mod file not found %", "go: cannot find main module%", "go %: unknown command"]),
    Usage(&["pattern %: directory prefix % does not contain main module%", "stat %: directory not found"]),
    Usage(&[
        "pattern %: lstat %: no such file or directory",
        "no Go files in %",
        "go: cannot write multiple packages %",
    ]),
    Missing(&[UNKNOWN_FLAG]),
    Empty(&["no packages to test"]),
    Trouble(&["panic: %"]),
];

const UNKNOWN_FLAG: &str = "flag provided but not defined: %";

/// Counts packages, and the single tests that `-v` shows as skipped. Any failure makes the last line start with `FAIL`, so the last
/// packages speak for all.
fn packages(lines: &[&str], runs: &mut Runs) {
    let all_skipped = only_skips(lines);
    let mut last_start = None;
    let mut last_end = None;
    let mut skipped = 0;
    for (at, &line) in lines.iter().enumerate() {
        skipped += u32::from(line.starts_with("--- SKIP: "));
        let passed = line.strip_prefix("ok ").is_some_and(is_package_and_time);
        if passed && all_skipped || fits_any(&["? %[no test files]", "ok %[no tests to run]"], line) {
            runs.close(at, Counts::default());
        } else if passed {
            runs.close_uncounted(at, Counts { skipped: Some(std::mem::take(&mut skipped)), ..Counts::passing(1) });
        } else if line.strip_prefix("FAIL").is_some_and(is_package_and_time) {
            runs.close_uncounted(at, Counts::failing(1));
        } else if fits(UNKNOWN_FLAG, line) && lines.get(at + 1).is_some_and(|next| fits("Usage of %.test%:", next)) {
            runs.mistype();
        }
        if line.starts_with("=== RUN ") {
            last_start = Some(at);
        } else if passed || fits_any(&["FAIL%", "DONE %"], line) {
            last_end = Some(at);
        }
    }
    if last_start > last_end {
        runs.begin();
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

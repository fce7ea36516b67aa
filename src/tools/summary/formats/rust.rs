//! cargo, its test harness libtest, and nextest.

use super::*;

const BUILT: &str = "Finished % target(s) in %";
const NEXTEST_SUMMARY: &str = "Summary [%] % run: %";

pub const CARGO: OutputFormat = &[
    Checker("cargo clippy"),
    Clean(&[BUILT]),
    Faults(&["error: could not document %", "error: failed to %"]),
    Fatal(&["error: could not compile %", "error: failed to run custom build command %"]),
    Trouble(&["error[E%]: %", "thread '%' %panicked at %"]),
    Usage(&["error: no % target named %", "error: no library targets found in %", "error: no such command: %"]),
    Usage(&["error: could not find `Cargo.toml` in %", "error: manifest path % does not exist"]),
    Usage(&["error: package ID specification % did not match any packages", "error: Unrecognized option: %"]),
    Usage(&["error: the package % does not contain this feature%", "error: none of the selected packages contains %"]),
];

pub const LIBTEST: OutputFormat = &[
    Code(libtest),
    FailedTest(&["test % ... FAILED"], libtest_name),
    FailedList(&["failures:"], |line| libtest_name(line).filter(|_| !fits_any(&["---- %", "test result: %"], line))),
    Fatal(&["error: %test failed, to rerun %", "error: % target% failed:"]),
];

pub const NEXTEST: OutputFormat = &[
    Start(&["Starting % test% across %"]),
    Tally(&[NEXTEST_SUMMARY]),
    FailedTest(&["FAIL [%", "SIG%", "TIMEOUT [%"], nextest_name),
    // `2/5 tests run`: the run was cancelled.
    RunFailed(&["Summary [%] %/% run: %"]),
    Fatal(&["error: test run failed"]),
    Empty(&["error: no tests to run"]),
];

fn libtest(lines: &[&str], runs: &mut Runs) {
    // nextest quotes libtest's output for each failing test.
    let start = lines.iter().rposition(|line| fits(NEXTEST_SUMMARY, line)).unwrap_or(0);
    let (mut binaries, mut results) = (0, Vec::new());
    let (mut in_doc_tests, mut left_tests_out) = (false, false);
    for (at, &line) in lines.iter().enumerate().skip(start) {
        if let Some((outcome, list)) = line.strip_prefix("test result: ").and_then(|result| split(result, ". "))
            && let Some(counts) = Counts::parse(before(list, "; finished in"))
        {
            runs.fail_if(outcome != "ok");
            runs.close(at, counts);
            results.push(at);
            // An example marked `ignore` says nothing about the other tests.
            left_tests_out |= counts.filtered > Some(0) || counts.skipped() > 0 && !in_doc_tests;
        } else if number("running % tests", line).or_else(|| number("running % test", line)).is_some() {
            runs.begin();
        } else if fits_any(&["Running % (%)", "Doc-tests %"], line) {
            binaries += 1;
            in_doc_tests = line.starts_with("Doc-tests");
        }
    }
    // When only stdout is piped, the build and every heading show although results are missing.
    let is_whole = || results.len() >= binaries && lines[start..].iter().any(|line| fits(BUILT, line));
    if let Some(&at) = results.last().filter(|_| !runs.any_passed() && !left_tests_out && !is_whole()) {
        // Cargo stops at the first binary that fails, so those before this one passed.
        runs.close_uncounted(at, Counts::default());
    }
}

/// A libtest name, less the line number of a doc test and the note on an expected panic.
fn libtest_name(name: &str) -> Option<&str> {
    Some(before(before(name, " (line "), " - should panic"))
}

/// `   0.004s] (2/3) crate tests::name`
fn nextest_name(rest: &str) -> Option<&str> {
    let (_, name) = split(rest, "s] ")?;
    Some(name.strip_prefix('(').and_then(|name| split(name, ") ")).map_or(name, |(_, name)| name))
}

//! Any text reads as a runner's output, and a pass never holds a failure.
#![no_main]

use fable_ish_fuzz::summary::{self, RunnerReport};

const CHECKERS: [&str; 10] = ["cargo", "dotnet", "eslint", "flake8", "go", "make", "mypy", "ruff", "shellcheck", "tsc"];

libfuzzer_sys::fuzz_target!(|output: &str| {
    let checker = CHECKERS[output.len() % CHECKERS.len()];
    let whole = [summary::tests(output), summary::diagnostics(checker, output)];
    for said in summary::tests_in_turn(output).into_iter().chain(whole) {
        if let RunnerReport::Passed(summary) = said {
            assert_eq!(summary.failed, 0);
        }
    }
});

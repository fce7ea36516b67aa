//! Any text reads as a runner's output, and a pass never holds a failure.
#![no_main]

use std::sync::LazyLock;

use fable_ish_fuzz::summary::formats::{go::*, javascript::*, jvm::*, python::*, rust::*, xunit::*};
use fable_ish_fuzz::summary::{Reader, RunnerReport};

const CHECKERS: [&str; 10] = ["cargo", "dotnet", "eslint", "flake8", "go", "make", "mypy", "ruff", "shellcheck", "tsc"];
static READER: LazyLock<Reader> = LazyLock::new(|| {
    Reader::new([
        CARGO, LIBTEST, NEXTEST, PYTHON, PYTEST, UNITTEST, GO, JEST, MOCHA, NODE, BUN, DENO, PLAYWRIGHT, MAVEN, GRADLE,
        RUBY, EXUNIT, PHPUNIT, DOTNET, CTEST,
    ])
});

libfuzzer_sys::fuzz_target!(|output: &str| {
    let checker = CHECKERS[output.len() % CHECKERS.len()];
    let whole = [READER.tests(output), READER.diagnostics(checker, output)];
    for said in READER.tests_in_turn(output).into_iter().chain(whole) {
        if let RunnerReport::Passed(summary) = said {
            assert_eq!(summary.failed, 0);
        }
    }
});

//! Recorded output, whole and through every `tail`, and the cases that no one recording shows.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::tools::tool::READER;

fn tests(output: &str) -> RunnerReport {
    READER.tests(output)
}

fn diagnostics(tool: &str, output: &str) -> RunnerReport {
    READER.diagnostics(tool, output)
}

#[test]
fn a_new_tool_needs_only_its_format() {
    const RUNNER: OutputFormat = &[Mark::Tally(&["Finished: %"]), Mark::FailedTest(&["[failed] %"], untimed)];
    const LINTER: OutputFormat = &[Mark::Checker("tidy"), Mark::Clean(&["No problems."])];
    let reader = Reader::new([RUNNER, LINTER]);
    let summary = Summary { passed: 7, failed: 1, failing: vec!["adds".into()], ..Summary::default() };
    assert_eq!(reader.tests("[failed] adds (3ms)\nFinished: 7 passed, 1 failed"), RunnerReport::Failed(summary));
    assert_eq!(reader.tests("Finished: at last"), RunnerReport::Nothing);
    assert_eq!(kind(&reader.diagnostics("tidy", "No problems.")), "pass");
}

/// A file under tests/fixtures/runners, whose name starts with what it should read as.
struct Fixture {
    name: String,
    output: String,
}

impl Fixture {
    fn all() -> Vec<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/runners");
        let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let folders = entries(&root).filter(|path| path.is_dir());
        let mut all: Vec<_> = folders.flat_map(|folder| entries(&folder).collect::<Vec<_>>()).map(Self::load).collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    fn load(path: std::path::PathBuf) -> Self {
        let folder = path.parent().unwrap().file_name().unwrap();
        let name = format!("{}/{}", folder.display(), path.file_stem().unwrap().display());
        Self { name, output: fs::read_to_string(path).unwrap() }
    }

    fn expected(&self) -> &str {
        text::before(self.name.split_once('/').unwrap().1, "-")
    }

    fn read(&self, output: &str) -> RunnerReport {
        match text::capture("check-%/%", &self.name) {
            Some(tool) => diagnostics(tool, output),
            None => tests(output),
        }
    }

    /// The values of N for which `tail -N` reads as a pass that `counts`.
    fn passing_tails(&self, counts: impl Fn(&Summary) -> bool) -> Vec<usize> {
        let lines: Vec<_> = self.output.split_inclusive('\n').collect();
        let tail = |n: usize| self.read(&lines[lines.len() - n..].concat());
        (1..=lines.len()).filter(|&n| matches!(tail(n), RunnerReport::Passed(summary) if counts(&summary))).collect()
    }
}

fn kind(said: &RunnerReport) -> &'static str {
    match said {
        RunnerReport::Passed(_) => "pass",
        RunnerReport::Failed(_) => "fail",
        RunnerReport::NoTests => "none",
        RunnerReport::Mistyped => "mistyped",
        RunnerReport::Nothing => "unknown",
    }
}

#[test]
fn every_fixture_reads_as_its_name_says() {
    let misread = |fixture: &Fixture| {
        let said = fixture.read(&fixture.output);
        (kind(&said) != fixture.expected()).then(|| format!("{}: {said:?}", fixture.name))
    };
    let faults: Vec<_> = Fixture::all().iter().filter_map(misread).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn counts_and_names() {
    let describe = |fixture: &Fixture| {
        let (RunnerReport::Passed(summary) | RunnerReport::Failed(summary)) = fixture.read(&fixture.output) else {
            return None;
        };
        let Summary { passed, failed, skipped, failing, uncounted } = summary;
        let note = if uncounted { " uncounted" } else { "" };
        Some(format!("{} {passed}/{failed}/{skipped}{note} {failing:?}\n", fixture.name))
    };
    insta::assert_snapshot!(Fixture::all().iter().filter_map(describe).collect::<String>());
}

#[test]
fn line_endings_make_no_difference() {
    for fixture in Fixture::all() {
        assert_eq!(
            fixture.read(&fixture.output.replace('\n', "\r\n")),
            fixture.read(&fixture.output),
            "{}",
            fixture.name
        );
    }
}

/// Tails of runs that did not pass, which hold the same text as the tail of one that did.
const LOOK_ALIKES: &[(&str, &[usize])] = &[
    // The skip is out of sight, as it is in any run without `-v`.
    ("go/none-skipped", &[1, 2, 3, 4]),
    // pytest gives the reason above a summary that is clean.
    ("pytest/fail-coverage", &[1]),
    ("pytest/fail-interrupted", &[1]),
];

#[test]
fn no_tail_of_another_run_reads_as_a_pass() {
    let all = Fixture::all();
    let others = all.iter().filter(|fixture| fixture.expected() != "pass");
    // A pass of no tests says that it cannot see whether any ran, which is true of the tail of an empty run.
    let tails = |fixture: &Fixture| fixture.passing_tails(|summary| summary.passed > 0 || fixture.expected() != "none");
    let found: Vec<_> = others.map(|fixture| (fixture.name.as_str(), tails(fixture))).collect();
    let found: Vec<_> = found.iter().map(|(name, tails)| (*name, &tails[..])).filter(|(_, t)| !t.is_empty()).collect();
    assert_eq!(found, LOOK_ALIKES);
}

#[test]
fn a_passing_run_passes_through_any_tail_of_five_lines_or_more() {
    let mut faults = Vec::new();
    for fixture in Fixture::all().iter().filter(|fixture| fixture.expected() == "pass") {
        let passing = fixture.passing_tails(|_| true);
        let missed = (5..=fixture.output.lines().count()).filter(|n| !passing.contains(n));
        faults.extend(missed.map(|n| format!("{} | tail -{n}", fixture.name)));
    }
    // These show a skipped test, and not whether any other ran.
    let unclear = ["ctest/pass", "node/pass", "node/pass-colour", "node/pass-spec"];
    assert_eq!(faults, unclear.map(|name| format!("{name} | tail -5")));
}

const CARGO_OK: &str = "test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s";
const CARGO_EMPTY: &str = "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0s";

#[test]
fn mixed_and_cut_output() {
    let cases: &[(&str, &[&str])] = &[
        ("pass", &["3 passed in 65.20s (0:01:05)", " M src/계산.py"]),
        ("pass", &["bash: line 1: python: command not found", "3 passed in 0.1s"]),
        ("pass", &["Traceback (most recent call last):", "ValueError: logged", "Ran 2 tests in 0.1s", "OK"]),
        ("pass", &["not ok 1 - later # TODO", "# pass 1", "# fail 0", "# todo 1", "# duration_ms 4"]),
        ("pass", &["no tests ran in 0.01s", "3 passed in 0.1s"]),
        ("pass", &["make: [Makefile:2: clean] Error 1 (ignored)", CARGO_OK]),
        ("pass", &["Finished `test` profile target(s) in 1s", "Running a (b)", "Doc-tests app", CARGO_EMPTY]),
        ("pass", &["12 passed, 0 failed"]),
        ("pass", &["3 passed in 0.1s", "Exception ignored in: <function>", "Traceback (most recent call last):"]),
        ("pass", &["web:test:  Test Files  1 passed (1)", "web:test:       Tests  2 passed (2)"]),
        ("pass", &["Test Suites: 1 passed, 1 total", "Tests:       2 passed, 2 total", "●  TCPSERVERWRAP"]),
        ("fail", &["libs/a test:   1 failing", "libs/b test:   2 passing (3ms)"]),
        ("fail", &["error: no such command: `x`", "1 failed in 0.1s"]),
        (
            "fail",
            &[
                "ERROR: test_a (unittest.loader._FailedTest.test_a)",
                "ModuleNotFoundError: No module named 'a'",
                "FAILED (errors=1)",
            ],
        ),
        (
            "mistyped",
            &[
                "ERROR: test_x (unittest.loader._FailedTest.test_x)",
                "AttributeError: type object 'A' has no attribute 'test_x'",
                "FAILED (errors=1)",
            ],
        ),
        ("pass", &["Running 3 tests using 2 workers", "3 passed (1.2s)"]),
        ("fail", &["1 failed", "[chromium] › a.spec.ts:3:1 › adds", "2 passed (1.2s)"]),
        ("fail", &["1 failed, 2 passed in 0.1s", "3 passed in 0.1s"]),
        ("fail", &["3 passed in 0.1s", "Segmentation fault (core dumped)"]),
        ("fail", &["3 passed in 0.1s", "Traceback (most recent call last):"]),
        ("fail", &["3 passing (4ms)", "ERROR: Coverage for lines (50%) does not meet global threshold (90%)"]),
        ("fail", &["3 passing (4ms)", "npm ERR! code ELIFECYCLE"]),
        ("fail", &["Test Suites: 1 passed, 1 of 3 total", "Tests:       2 passed, 2 total"]),
        ("fail", &["test.sh: line 3: jq: command not found", "make: *** [Makefile:2: test] Error 127"]),
        ("fail", &["make: *** No rule to make target 'calc.c', needed by 'test'.  Stop."]),
        ("unknown", &[CARGO_OK, "running 3 tests", "test a ... ok"]),
        ("unknown", &["=== test session starts ===", "=== test session starts ===", "=== 1 passed in 0.1s ==="]),
        ("unknown", &[CARGO_OK, "bash: line 1: pytest: command not found"]),
        ("unknown", &["Tests:       2 passed, 2 total", "Time:        1 s"]),
        ("unknown", &["[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0"]),
        ("unknown", &["2 passed (1.2s)"]),
        ("unknown", &["OK"]),
        ("unknown", &["ok 1 took 0.5s"]),
        ("unknown", &["All 3 tests passed in 0.1s", "3 files changed, 2 insertions(+)"]),
        ("unknown", &[]),
    ];
    for (expected, lines) in cases {
        assert_eq!(kind(&tests(&lines.join("\n"))), *expected, "{lines:?}");
    }
}

#[test]
fn a_checker_is_judged_by_its_own_ending() {
    let ruff_then_mypy =
        "All checks passed!\na.py:1: error: Bad  [misc]\nFound 1 error in 1 file (checked 1 source file)";
    let cases = [
        ("pass", "ruff", ruff_then_mypy),
        ("fail", "mypy", ruff_then_mypy),
        ("fail", "make", ruff_then_mypy),
        ("unknown", "mypy", "All checks passed!"),
        ("unknown", "flake8", "All checks passed!"),
        ("pass", "ruff", "Found 2 errors (2 fixed, 0 remaining)."),
        ("fail", "ruff", "Found 12 errors (2 fixed, 10 remaining)."),
        ("fail", "ruff", "1 file would be reformatted, 2 files already formatted"),
        ("fail", "dotnet", "10 Error(s)"),
        ("fail", "make", "All checks passed!\nmake: *** [Makefile:3: lint] Error 1"),
        ("unknown", "go vet", ""),
        ("unknown", "make", ""),
        ("unknown", "cargo", "Compiling app v0.1.0"),
        ("unknown", "npm", "> app@1.0.0 lint\n> eslint . >/dev/null"),
        ("mistyped", "mise", "mise ERROR no task lint:full found"),
        ("mistyped", "go build", "go: cannot write multiple packages to non-directory ./app"),
        ("mistyped", "tsc", "bash: line 1: tsc: command not found"),
    ];
    for (expected, tool, output) in cases {
        assert_eq!(kind(&diagnostics(tool, output)), expected, "{tool}: {output}");
    }
}

#[test]
fn findings_survive_moved_lines_but_not_a_repeat() {
    let read = |output| diagnostics("flake8", output);
    assert_eq!(read("a.py:1:1: F821 undefined name 'x'"), read("a.py:40:9: F821 undefined name 'x'"));
    let RunnerReport::Failed(twice) = read("a.py:1:1: E1 bad\na.py:2:1: E1 bad") else {
        panic!("findings are a failure")
    };
    assert_eq!(twice.failing, ["a.py: E1 bad", "a.py: E1 bad (2)"]);
}

/// Real lines with their ends cut off and odd text spliced in, which reach further than random text does.
fn mangled_output() -> impl Strategy<Value = String> {
    let lines: Vec<_> = Fixture::all().iter().flat_map(|f| f.output.lines().map(str::to_owned)).collect();
    let splice = "|\\PC{0,3}|[\x1b\r\\[(%:한]{1,3}|4294967295";
    let line = (prop::sample::select(lines), 0..90_usize, splice, 0..3_usize).prop_map(|(line, at, splice, drop)| {
        line.chars().take(at).chain(splice.chars()).chain(line.chars().skip(at + drop)).collect::<String>()
    });
    prop::collection::vec(line, 0..40).prop_map(|lines| lines.join("\n"))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_read_without_a_panic_and_no_pass_holds_a_failure(output in mangled_output()) {
        for said in [tests(&output), diagnostics("make", &output), diagnostics("eslint", &output)] {
            match said {
                RunnerReport::Passed(summary) => prop_assert!(summary.failed == 0 && summary.failing.is_empty()),
                RunnerReport::Failed(summary) => prop_assert!(summary.failing.is_sorted()),
                _ => {}
            }
        }
    }
}

#[test]
fn an_idle_make_target_ran_no_tests() {
    assert_eq!(tests("make: 'test' is up to date.\n"), RunnerReport::NoTests);
    assert_eq!(tests("make: Nothing to be done for 'check'."), RunnerReport::NoTests);
    assert_eq!(tests("make: Nothing to be done for 'all'.\n./run-checks\n"), RunnerReport::Nothing);
}

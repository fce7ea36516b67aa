//! pytest and unittest.

use super::*;

pub const PYTHON: OutputFormat = &[
    Missing(&["python%: No module named %", "python%: can't open file %", "python% -m unittest: error: %"]),
    Missing(&["/%python%: No module named %", "/%python%: can't open file %"]),
    Fatal(&["Fatal Python error: %", "Coverage failure: %", "ERROR: Coverage failure: %"]),
    Trouble(&["Traceback (most recent call last):", "KeyboardInterrupt", "AssertionError%", "SyntaxError: %"]),
    Trouble(&["IndentationError: %", "ImportError: %", "ModuleNotFoundError: %"]),
];

pub const PYTEST: OutputFormat = &[
    Code(pytest),
    FailedTest(&["FAILED %", "ERROR %"], pytest_name),
    Usage(&["ERROR: file or directory not found: %", "ERROR: not found: %"]),
    Usage(&["ERROR: usage: %pytest%", "pytest: error: unrecognized arguments: %"]),
    Fatal(&["!!!% KeyboardInterrupt %", "!!!% Interrupted: %", "(to show a full traceback on KeyboardInterrupt %"]),
    Fatal(&["!!!% _pytest.outcomes.Exit: %", "INTERNALERROR>%", "ImportError while loading conftest %"]),
    Fatal(&["FAIL Required test coverage of %"]),
    Trouble(&["E   %"]),
];

pub const UNITTEST: OutputFormat = &[
    Code(unittest),
    FailedTest(&["FAIL: %", "ERROR: %"], unittest_name),
    Usage(&["ImportError: Start directory is not importable: %"]),
    Empty(&["NO TESTS RAN%"]),
];

fn pytest(lines: &[&str], runs: &mut Runs) {
    for (at, line) in lines.iter().enumerate() {
        let line = line.trim_matches(['=', ' ']);
        if line == "test session starts" {
            runs.begin();
        } else if let Some(counts) = pytest_summary(line) {
            runs.close(at, counts);
        }
    }
}

/// `1 failed, 2 passed in 0.12s`, with `(0:01:02)` after a long run.
fn pytest_summary(line: &str) -> Option<Counts> {
    if fits_any(&["no tests ran in %", "no tests collected%"], line) {
        return Some(Counts::default());
    }
    let (list, time) = starts_with_digit(line).then(|| line.rsplit_once(" in "))??;
    time.split(['s', ' ']).next()?.parse::<f32>().ok()?;
    if fits("% test% collected%", list) && !list.contains("error") {
        return Some(Counts::default());
    }
    let counts = Counts::parse(list)?;
    let has_outcome = counts.passed.or(counts.failed).or(counts.skipped).or(counts.filtered).is_some();
    (has_outcome && counts.total.is_none() || fits("% warning%", list)).then_some(counts)
}

fn unittest(lines: &[&str], runs: &mut Runs) {
    let mut total = None;
    let mut unloaded = None;
    for (at, &line) in lines.iter().enumerate() {
        if line.starts_with("ERROR: ") {
            unloaded = capture("ERROR: % (unittest.loader._FailedTest%)", line);
        } else if unloaded.is_some_and(|name| is_absent(name, line)) {
            unloaded = None;
            runs.mistype();
        } else if let Some(ran) = number("Ran % test% in %s", line) {
            total = Some(ran);
            runs.begin();
        } else if let Some(counts) = capture("FAILED (%)", line).and_then(Counts::parse) {
            runs.fail_if(true);
            runs.close(at, Counts { total: total.take(), ..counts });
        } else if total.is_some() && fits_any(&["OK", "OK (%)", "NO TESTS RAN%"], line) {
            let counts = capture("OK (%)", line).and_then(Counts::parse).unwrap_or_default();
            runs.close(at, Counts { total: total.take(), ..counts });
        }
    }
}

/// The test that could not be loaded is itself what is missing, and not something that it imports.
fn is_absent(test: &str, error: &str) -> bool {
    let missing = match capture("ModuleNotFoundError: No module named '%'", error) {
        Some(module) => module.rsplit('.').next(),
        None if error.starts_with("AttributeError: ") => error.rsplit('\'').nth(1),
        None => None,
    };
    missing == Some(test)
}

/// `test_a.py::test_name - reason`
fn pytest_name(rest: &str) -> Option<&str> {
    let name = before(rest, " - ");
    let file = before(name, "::");
    (!file.contains(' ') && (file.ends_with(".py") || file.contains('.') && file.len() < name.len())).then_some(name)
}

/// `test_name (module.Class.test_name)`, or a bare name from a script that imitates it.
fn unittest_name(rest: &str) -> Option<&str> {
    let (name, place) = rest.split_once(' ').unwrap_or((rest, ""));
    (fits("(%.%)%", place) || place.is_empty() && name.starts_with("test")).then_some(rest)
}

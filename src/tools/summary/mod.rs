//! What a runner's own output says about its run.

mod checkers;
mod counts;
mod findings;
mod names;
mod runners;
mod signs;
mod tally;
#[cfg(test)]
mod tests;
mod text;

use serde::{Deserialize, Serialize};

/// Totals over every test run in the output.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub passed: u32,
    /// Failures and errors.
    pub failed: u32,
    pub skipped: u32,
    /// Names of failing tests, as far as they were printed: sorted, and the same from run to run.
    pub failing: Vec<String>,
    /// The runner named no number of tests, so the counts are of packages or files (`go test`).
    /// With `passed` at 0, the ending is clean but does not show whether any test ran.
    pub uncounted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RunnerReport {
    /// The runner's closing summary is there, with no failure in it or after it.
    Passed(Summary),
    /// Tests failed, or the code did not compile or load. The counts may be partial.
    Failed(Summary),
    /// The run ended without running a test.
    NoTests,
    /// The command itself was wrong: a missing program, script, target, path or flag.
    Mistyped,
    /// No summary, or one that is cut short.
    Nothing,
}

/// Reads the output of a test command. The runner is recognised from the text, since `make test` can be any.
pub fn tests(output: &str) -> RunnerReport {
    judge_tests(&test_lines(&text::without_escapes(output)))
}

/// Reads the output of several test commands: one answer up to each closing summary, and one for what follows the last.
pub fn tests_in_turn(output: &str) -> Vec<RunnerReport> {
    let plain = text::without_escapes(output);
    let lines = test_lines(&plain);
    let tally = runners::read(&lines);
    let ends = tally.closings().iter().map(|at| at + 1).chain([lines.len()]);
    let mut start = 0;
    ends.map(|end| judge_tests(lines.get(std::mem::replace(&mut start, end)..end).unwrap_or_default())).collect()
}

fn test_lines(plain: &str) -> Vec<&str> {
    text::lines(plain).into_iter().map(text::without_package).collect()
}

fn judge_tests(lines: &[&str]) -> RunnerReport {
    match runners::read(lines).judge(&signs::read(lines), names::failing(lines)) {
        RunnerReport::Nothing if make_was_idle(lines) => RunnerReport::NoTests,
        said => said,
    }
}

/// A `test` folder beside a target that is not `.PHONY` makes `make test` exit 0 and run nothing.
fn make_was_idle(lines: &[&str]) -> bool {
    lines.iter().map(|line| line.trim()).rfind(|line| !line.is_empty()).is_some_and(|last| {
        (last.starts_with("make: ") || last.starts_with("gmake: "))
            && (last.ends_with("' is up to date.") || last.contains("Nothing to be done for"))
    })
}

/// Reads the output of a linter, type checker or build. `failing` holds its findings without line numbers.
/// `tool` is the checker's name, or the task runner's when the checker is unknown.
pub fn diagnostics(tool: &str, output: &str) -> RunnerReport {
    let plain = text::without_escapes(output);
    checkers::judge(tool, &text::lines(&plain))
}

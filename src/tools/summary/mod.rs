//! What a tool's own output says about its run.
//!
//! How a tool's output reads is a [`OutputFormat`]: a list of [`Mark`]s, each of which says what some lines mean. A line is
//! trimmed and matched whole, with `%` for any text, since outputs are full of `*`. Most test runners need two marks:
//!
//! ```text
//! &[Tally(&["Finished: %"]), FailedTest(&["[failed] %"], untimed)]
//! ```
//!
//! That reads `Finished: 7 passed, 1 failed` and `[failed] adds two numbers (3ms)`. A runner that ends with a bare
//! `7 passed, 1 failed`, or that speaks TAP, needs no format at all. One whose summary depends on the lines around it
//! adds a function with [`Mark::Code`]. A linter or a build needs three marks:
//!
//! ```text
//! &[Checker("tidy"), Clean(&["No problems."]), Faults(&["% problem% found."])]
//! ```
//!
//! A [`Reader`] is made once, from the formats that the records of tools hold, and adds the general ones.
//! It tries every format on the output of a test command, since `make test` can run any runner.

mod counts;
mod findings;
pub mod formats;
mod reader;
mod tally;
#[cfg(test)]
mod tests;
mod text;

use serde::{Deserialize, Serialize};

pub use self::reader::Reader;
use self::tally::Runs;
pub use self::text::without_escapes;

pub type OutputFormat = &'static [Mark];
type Patterns = &'static [&'static str];
/// Turns text into the name of a test, or rejects it. What changes from run to run, such as a time, must go.
type Naming = fn(&str) -> Option<&str>;

#[derive(Clone, Copy, Debug)]
pub enum Mark {
    /// A run begins, and is cut short unless a tally follows. The first `%` is a number.
    Start(Patterns),
    /// A closing summary. The line, or else some `%` in it, is a list such as `2 passed, 1 failed` or `Failures: 1`.
    Tally(Patterns),
    /// The first `%` names a test that failed.
    FailedTest(Patterns, Naming),
    /// A heading, under which each line names a test that failed, up to the first line that does not.
    FailedList(Patterns, Naming),
    /// The run failed, whatever its tally says.
    RunFailed(Patterns),
    /// A function that reads all the lines, for what no single line shows.
    Code(fn(&[&str], &mut Runs)),
    /// The tool rejects its own arguments, in words that no test would print.
    Usage(Patterns),
    /// Something that the command names is not there. A test that runs programs can print the same.
    Missing(Patterns),
    /// The runner found nothing to run, and printed no tally.
    Empty(Patterns),
    /// A task runner says that what it ran has failed, for whatever reason.
    TaskFailed(Patterns),
    /// Whatever ran has crashed or given up, even if a tally follows.
    Fatal(Patterns),
    /// A crash or an error that passing tests may also log.
    Trouble(Patterns),
    /// The names of the linters, type checkers or builds that have this format, parted by spaces.
    Checker(&'static str),
    /// A checker's ending when all is well. It beats a later `Faults` that matches the same line.
    Clean(Patterns),
    /// A checker found faults. `RunFailed` and `Fatal` in its format say the same.
    Faults(Patterns),
}

/// A name less a closing `(0.02s)` or `[1.5ms]`.
pub fn untimed(name: &str) -> Option<&str> {
    let is_time = |time: &str| text::starts_with_digit(time) && (time.ends_with("s)") || time.ends_with("s]"));
    let timed = name.rsplit_once(['(', '[']).filter(|(_, time)| is_time(time));
    Some(timed.map_or(name, |(name, _)| name).trim())
}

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

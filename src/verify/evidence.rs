//! What a command line showed about its checks: the exit status where it is theirs, and else their own words.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Kind;
use super::check::{Check, Sighting, View};
use super::summary::{self, Said, Summary};

/// Stands in for output that could not be read, which is not the same as silence.
pub const LOST_OUTPUT: &str = "(lost)";
/// The shell's status for a command that is missing, or cannot be run.
const NOT_RUNNABLE: [i32; 2] = [127, 126];
/// Tools that print one summary for each test binary, so that a `tail` shows only some of the counts.
const COUNTS_IN_PARTS: [&str; 2] = ["cargo", "dotnet"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    pub check: Check,
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<Summary>,
    /// The summary's counts may be of a part of the run, or of several runs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rough: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed,
    /// The line hid the status, and the output did not settle it.
    Unknown,
    NoTests,
    /// The command was mistyped or missing, which is no failure.
    NotRun,
}

/// How a command line ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Status(i32),
    /// It was cut short, or its status was not reported.
    Unknown,
}

impl Evidence {
    pub fn is(&self, kind: Kind) -> bool {
        self.check.kinds.contains(&kind)
    }

    pub fn runs_behaviour(&self) -> bool {
        self.check.kinds.iter().any(|kind| kind.runs_behaviour())
    }

    /// The summary, where it counts single tests.
    pub fn counts(&self) -> Option<&Summary> {
        self.summary.as_ref().filter(|summary| self.is(Kind::Test) && !summary.uncounted)
    }

    /// The names of failing tests, or a linter's findings.
    pub fn failing(&self) -> &[String] {
        self.summary.as_ref().map_or(&[], |summary| &summary.failing)
    }

    /// `3 passed, 1 failed`, if the runner said.
    pub fn tally(&self) -> Option<String> {
        let counts = self.counts()?;
        let parts = [(counts.passed, "passed"), (counts.failed, "failed"), (counts.skipped, "skipped")];
        let parts: Vec<String> = parts.iter().filter(|(n, _)| *n > 0).map(|(n, word)| format!("{n} {word}")).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Unknown => "result unknown",
            Self::NoTests => "ran no tests",
            Self::NotRun => "could not run",
        })
    }
}

/// The evidence of one line: an item for each of `sightings`, in their order.
pub fn observe(sightings: &[Sighting], ending: Ending, output: &str) -> Vec<Evidence> {
    let shown_tests = sightings.iter().filter(|seen| is_test(seen) && seen.view != View::Hidden).count();
    let observe_one = |sighting: &Sighting| {
        let said = said_by(sighting, output, sightings.len() == 1);
        let outcome = outcome(sighting, ending, &said, shown_tests == 1);
        let summary = match (said, outcome) {
            (Said::Passed(summary), Outcome::Passed) | (Said::Failed(summary), Outcome::Failed) => Some(summary),
            _ => None,
        };
        let in_parts = COUNTS_IN_PARTS.iter().any(|tool| sighting.check.tool.starts_with(tool));
        let rough = summary.is_some() && (shown_tests > 1 || in_parts && sighting.view != View::Whole);
        Evidence { check: sighting.check.clone(), outcome, summary, rough }
    };
    let mut evidence: Vec<Evidence> = sightings.iter().map(observe_one).collect();
    if matches!(ending, Ending::Status(1..)) {
        blame_by_elimination(sightings, &mut evidence);
    }
    evidence
}

fn is_test(sighting: &Sighting) -> bool {
    sighting.check.kinds.contains(&Kind::Test)
}

/// What the output says of this check. Good news counts only when nothing can have been cut from its end.
fn said_by(sighting: &Sighting, output: &str, is_only_check: bool) -> Said {
    let end_is_shown = match sighting.view {
        View::Hidden => return Said::Nothing,
        View::Whole | View::Tail { .. } => true,
        View::Head { lines } => output.lines().count() < lines,
        View::Filtered => false,
    };
    let said = match sighting.check.kinds.first() {
        _ if is_test(sighting) => summary::tests(output),
        Some(Kind::Smoke) | None => Said::Nothing,
        Some(_) => summary::diagnostics(&sighting.check.tool, output),
    };
    // The check must have run to its end, and a failing report can end in blank lines.
    let silence_is_a_pass = is_only_check && !sighting.detached && !matches!(sighting.view, View::Tail { lines: ..3 });
    let is_whole_cargo_run = sighting.view == View::Whole && output.contains("running 0 tests");
    match said {
        Said::Passed(_) | Said::NoTests if !end_is_shown => Said::Nothing,
        Said::Passed(_) if output.trim().is_empty() && !silence_is_a_pass => Said::Nothing,
        // Only the whole output tells an empty last block of cargo's from a crate with no tests.
        Said::Passed(Summary { passed: 0, .. }) if is_test(sighting) && is_whole_cargo_run => Said::NoTests,
        said => said,
    }
}

fn outcome(sighting: &Sighting, ending: Ending, said: &Said, is_only_test: bool) -> Outcome {
    let proven = sighting.proves && ending == Ending::Status(0);
    let blamed = sighting.alone && matches!(ending, Ending::Status(1..));
    match (said, ending) {
        (Said::NoTests, _) if is_only_test || !proven => Outcome::NoTests,
        // A script can swallow its runner's status. The runner's own word then stands.
        (Said::Failed(summary), _) if proven && is_test(sighting) && is_only_test && summary.failed > 0 => {
            Outcome::Failed
        }
        _ if proven => Outcome::Passed,
        (Said::Failed(_), _) => Outcome::Failed,
        (Said::Mistyped, _) => Outcome::NotRun,
        (Said::Nothing, Ending::Status(status)) if NOT_RUNNABLE.contains(&status) => Outcome::NotRun,
        _ if blamed => Outcome::Failed,
        // A runner names its tests. A linter's silence beside a failing status could mean that it never ran.
        (Said::Passed(_), Ending::Status(0)) => Outcome::Passed,
        (Said::Passed(_), _) if is_test(sighting) => Outcome::Passed,
        _ => Outcome::Unknown,
    }
}

/// In `lint && test`, a failing status with no word from the test runner is the linter's.
fn blame_by_elimination(sightings: &[Sighting], evidence: &mut [Evidence]) {
    if sightings.len() < 2 || evidence.iter().any(|seen| !matches!(seen.outcome, Outcome::Passed | Outcome::Unknown)) {
        return;
    }
    let is_suspect = |sighting: &Sighting, seen: &Evidence| {
        sighting.proves && seen.outcome == Outcome::Unknown && (!is_test(sighting) || sighting.view == View::Hidden)
    };
    let mut suspects = sightings.iter().zip(evidence).filter(|(sighting, seen)| is_suspect(sighting, seen));
    if let (Some((_, only)), None) = (suspects.next(), suspects.next()) {
        only.outcome = Outcome::Failed;
    }
}

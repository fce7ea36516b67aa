//! What a command line showed about its checks: the exit status where it is theirs, and else their own words.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::summary::{self, Said, Summary};
use super::{Check, Sighting, View};
use crate::verify::Kind;
use crate::{journal, text};

/// Stands in for output that could not be read, which is not the same as silence.
pub const LOST_OUTPUT: &str = "(lost)";
/// The shell's status for a command that is missing, or cannot be run.
const NOT_RUNNABLE: [i32; 2] = [127, 126];
/// How many bytes are read at each end of a line's output.
const OUTPUT_READ: usize = 1 << 20;
/// How many failures are kept by name, and how many characters of each.
const NAMES_KEPT: usize = 1000;
const NAME_KEPT: usize = 400;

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
    /// It exited 1, and the host showed that as a success because the line ends in `grep`, `diff` or the like.
    Excused,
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

    /// A formatter would change something, so running it is answer enough.
    pub fn faults_layout(&self) -> bool {
        self.outcome == Outcome::Failed && self.check.is_of_layout()
    }

    /// The summary, where it counts single tests.
    pub fn counts(&self) -> Option<&Summary> {
        self.summary.as_ref().filter(|summary| self.is(Kind::Test) && !summary.uncounted)
    }

    /// The names of failing tests, or a linter's findings.
    pub fn failing(&self) -> &[String] {
        self.summary.as_ref().map_or(&[], |summary| &summary.failing)
    }

    /// Tests ran and failed, as opposed to code that did not load. With no output, that is assumed.
    pub fn has_failing_tests(&self) -> bool {
        let ran = |summary: &Summary| !summary.failing.is_empty() || summary.failed > 0 && summary.passed > 0;
        self.outcome == Outcome::Failed && self.is(Kind::Test) && self.summary.as_ref().is_none_or(ran)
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
    let output = &*text::ends(output, OUTPUT_READ);
    let shown_tests: Vec<&Sighting> = sightings.iter().filter(|seen| is_shown_test(seen)).collect();
    let (words, is_shared) = words_of_tests(&shown_tests, ending, output);
    let mut words = words.into_iter();
    let mut diagnostics = HashMap::new();
    // Silence means nothing in a line that was cut short, or after a check that may have ended it.
    let mut was_reached = ending == Ending::Status(0);
    let observe_one = |sighting: &Sighting| {
        let said = match sighting.check.kinds.first() {
            _ if is_shown_test(sighting) => words.next().unwrap_or(Said::Nothing),
            _ if sighting.view == View::Hidden || sighting.check.is_of_syntax() => Said::Nothing,
            Some(Kind::Smoke) | None => Said::Nothing,
            Some(_) => {
                let said = diagnostics.entry(sighting.check.tool.clone());
                said.or_insert_with_key(|tool| summary::diagnostics(tool, output)).clone()
            }
        };
        let said = match said {
            Said::Nothing if was_reached && had_no_complaint(sighting, output) => {
                Said::Passed(Summary { uncounted: true, ..Summary::default() })
            }
            said => said,
        };
        let said = as_far_as_shown(said, sighting, output, sightings.len() == 1);
        let outcome = match sighting.echo.as_ref().and_then(|echo| echo.status_in(output)) {
            Some(status) => {
                let in_the_open = Sighting { proves: true, alone: true, ..sighting.clone() };
                outcome(&in_the_open, Ending::Status(status), &said, !is_shared)
            }
            None => outcome(sighting, ending, &said, !is_shared),
        };
        was_reached &= outcome == Outcome::Passed;
        let summary = match (said, outcome) {
            (Said::Passed(summary), Outcome::Passed) | (Said::Failed(summary), Outcome::Failed) => {
                Some(abridged(summary))
            }
            _ => None,
        };
        let is_part = sighting.check.reports_in_parts() && sighting.view != View::Whole;
        Evidence { check: sighting.check.clone(), outcome, rough: summary.is_some() && (is_shared || is_part), summary }
    };
    let mut evidence: Vec<Evidence> = sightings.iter().map(observe_one).collect();
    if matches!(ending, Ending::Status(1..)) {
        acquit_the_rest_of_the_chain(sightings, &mut evidence);
        blame_by_elimination(sightings, &mut evidence);
    }
    evidence
}

/// Small enough for a ledger. A digest stands for what is left out, so different failures still differ.
fn abridged(mut summary: Summary) -> Summary {
    let names = &mut summary.failing;
    if names.len() > NAMES_KEPT {
        let rest = names.split_off(NAMES_KEPT);
        names.push(format!("{} more ({})", rest.len(), journal::digest(rest.join("\n").as_bytes())));
    }
    for name in names.iter_mut().filter(|name| name.len() > NAME_KEPT) {
        *name = format!("{} ({})", text::clip(name, NAME_KEPT), journal::digest(name.as_bytes()));
    }
    summary
}

/// What each of a line's test commands said, and whether that is one answer which they have to share.
fn words_of_tests(tests: &[&Sighting], ending: Ending, output: &str) -> (Vec<Said>, bool) {
    if tests.len() > 1 && !tests.iter().any(|test| test.check.reports_in_parts()) {
        let mut parts = summary::tests_in_turn(output);
        let summaries = parts.len() - 1;
        // A chain stops at its first failure. In any other line, a missing summary could be anyone's.
        if summaries < tests.len() && tests.iter().all(|test| test.proves) {
            return (parts, false);
        }
        let is_all_told = matches!(parts.pop(), Some(Said::Nothing)) || parts.iter().any(is_failure);
        if summaries == tests.len() && is_all_told {
            return (parts, false);
        }
        let is_fallback = ending == Ending::Status(0) && tests.iter().all(|test| is_retry(test, tests[0]));
        if summaries < tests.len() && !is_fallback && !is_failure(&summary::tests(output)) {
            return (Vec::new(), true);
        }
    }
    let said = match tests {
        [] => Said::Nothing,
        // The shell's last words, that it found no such command, are about a later part of the line.
        [test] if !test.alone && ending == Ending::Status(NOT_RUNNABLE[0]) => {
            let earlier = summary::tests(output.trim_end().rsplit_once('\n').unwrap_or_default().0);
            if matches!(earlier, Said::Passed(_)) { earlier } else { summary::tests(output) }
        }
        _ => summary::tests(output),
    };
    (vec![said; tests.len()], tests.len() > 1)
}

/// In `uv run pytest || pytest`, it does not matter which of the two printed the summary.
fn is_retry(one: &Sighting, other: &Sighting) -> bool {
    (one.write_before, one.write_after) == (other.write_before, other.write_after)
        && one.check.includes(&other.check)
        && other.check.includes(&one.check)
}

fn is_failure(said: &Said) -> bool {
    matches!(said, Said::Failed(_))
}

fn is_shown_test(sighting: &Sighting) -> bool {
    is_test(sighting) && sighting.view != View::Hidden
}

fn is_test(sighting: &Sighting) -> bool {
    sighting.check.kinds.contains(&Kind::Test)
}

/// A pass that shows only in what is not printed: `tsc | head -20; vitest`.
fn had_no_complaint(sighting: &Sighting, output: &str) -> bool {
    let is_in_sight = match sighting.view {
        View::Whole => true,
        View::Head { lines } | View::Tail { lines } => output.lines().count() < lines,
        View::Filtered | View::Hidden => false,
    };
    is_in_sight
        && !sighting.detached
        && sighting.check.runs.len() == 1
        && summary::is_absent(&sighting.check.tool, output)
}

/// Good news counts only when nothing can have been cut from its end.
fn as_far_as_shown(said: Said, sighting: &Sighting, output: &str, is_only_check: bool) -> Said {
    let end_is_shown = match sighting.view {
        View::Whole | View::Tail { .. } => true,
        View::Head { lines } => output.lines().count() < lines,
        View::Filtered | View::Hidden => false,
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

fn outcome(sighting: &Sighting, ending: Ending, said: &Said, is_its_own: bool) -> Outcome {
    let proven = sighting.proves && ending == Ending::Status(0);
    let blamed = sighting.alone && matches!(ending, Ending::Status(1..));
    match (said, ending) {
        (Said::NoTests, _) if is_its_own || !proven => Outcome::NoTests,
        // A script can swallow its runner's status. The runner's own word then stands.
        (Said::Failed(summary), _) if proven && is_test(sighting) && is_its_own && summary.failed > 0 => {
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

/// When the tests are what broke `lint && test && build`, their errors are not the other checks' too.
fn acquit_the_rest_of_the_chain(sightings: &[Sighting], evidence: &mut [Evidence]) {
    let broke_it = |(sighting, seen): (&Sighting, &Evidence)| {
        sighting.proves && is_test(sighting) && seen.outcome == Outcome::Failed
    };
    let Some(culprit) = sightings.iter().zip(&*evidence).position(broke_it) else { return };
    let tests_ran = evidence[culprit].summary.as_ref().is_some_and(|summary| summary.failed > 0);
    let others = sightings.iter().zip(evidence).enumerate().filter(|(_, (it, _))| it.proves && !is_test(it));
    for (at, (_, seen)) in others {
        // Code that does not compile could have stopped a linter first, but not a formatter.
        if tests_ran || seen.check.tool.contains("fmt") {
            seen.outcome = if tests_ran && at < culprit { Outcome::Passed } else { Outcome::Unknown };
            seen.summary = None;
        }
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

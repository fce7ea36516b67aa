//! What a command line showed about its checks: the exit status where it is theirs, and else their own words.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::run::ToolRun;
use super::summary::{RunnerReport, Summary};
use super::tool::{self, Quirk, READER};
use super::{Check, CheckInvocation, Doubt, Kind, ShellReport, View, tasks};
use crate::{journal, text};

/// Stands in for output that could not be read, which is not the same as silence.
pub const LOST_OUTPUT: &str = "(lost)";
/// What a host writes where it has left out a part of the output.
const OMISSIONS: [&str; 2] = [" truncated] ...", "</persisted-output>"];
/// The shell's status for a command that is missing, or cannot be run.
const NOT_RUNNABLE: [i32; 2] = [127, 126];
/// The status of a program whose reader went away.
const BROKEN_PIPE: i32 = 141;
/// How many bytes are read at each end of a line's output.
const OUTPUT_READ: usize = 1 << 20;
/// How many failures are kept by name, and how many characters of each.
const NAMES_KEPT: usize = 1000;
const NAME_KEPT: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    pub check: Check,
    pub outcome: CheckResult,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<Summary>,
    /// The summary's counts may be of a part of the run, or of several runs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rough: bool,
    /// The result is unknown, but the end of the output was in sight and showed no failure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ends_quietly: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum CheckResult {
    Passed,
    Failed,
    /// The line hid the status, and the output did not settle it.
    #[strum(to_string = "result not seen")]
    Unknown,
    #[strum(to_string = "ran no tests")]
    NoTests,
    /// The command was mistyped, missing or broken off, which is no failure.
    #[strum(to_string = "could not run")]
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
        self.check.is(kind)
    }

    pub fn runs_behaviour(&self) -> bool {
        self.check.runs_behaviour()
    }

    /// Whether this run took in all that `earlier` did. As many tests by the same tool are the same tests, however
    /// they were picked.
    pub fn answers(&self, earlier: &Self) -> bool {
        let ran = |seen: &Self| seen.counts().filter(|_| !seen.rough).map(|it| it.passed.saturating_add(it.failed));
        let is_as_many = ran(self).zip(ran(earlier)).is_some_and(|(now, then)| now >= then && then > 1);
        let takes_in =
            |ours: &ToolRun, theirs: &_| ours.presumably_includes(theirs) || is_as_many && ours.overlaps(theirs);
        self.check.includes(&earlier.check) || self.check.answers_each_run(&earlier.check, takes_in)
    }

    /// Whether this run took in each test or file that failed in `earlier`, by the tool that may have run them then.
    pub fn retries(&self, earlier: &Self) -> bool {
        let Some(summary) = earlier.summary.as_ref().filter(|it| it.failing.len() >= it.failed.max(1) as usize) else {
            return false;
        };
        let is_same_tool =
            self.check.tool == earlier.check.tool || self.is(Kind::Test) && earlier.check.may_be_anything();
        let is_rerun = |run: &&ToolRun| !earlier.check.runs.iter().all(|it| run.is_other_linter_than(it));
        let is_retried = |name: &&String| self.check.runs.iter().filter(is_rerun).any(|run| run.picks(name));
        // Go names the failing tests and then their packages, and either may be run again.
        let is_package = |name: &&String| summary.uncounted && !name.starts_with(char::is_uppercase);
        let (packages, tests): (Vec<_>, Vec<_>) = summary.failing.iter().partition(is_package);
        is_same_tool && [packages, tests].iter().any(|names| !names.is_empty() && names.iter().all(is_retried))
    }

    /// A formatter would change something, so running it is answer enough.
    pub fn faults_layout(&self) -> bool {
        self.outcome == CheckResult::Failed && self.check.is_of_layout()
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
        self.outcome == CheckResult::Failed && self.is(Kind::Test) && self.summary.as_ref().is_none_or(ran)
    }

    /// `3 passed, 1 failed`, if the runner said.
    pub fn tally(&self) -> Option<String> {
        let counts = self.counts()?;
        let parts = [(counts.passed, "passed"), (counts.failed, "failed"), (counts.skipped, "skipped")];
        let parts: Vec<String> = parts.iter().filter(|(n, _)| *n > 0).map(|(n, word)| format!("{n} {word}")).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

/// The evidence of one line, each with the place of its check among `checks`.
///
/// A status in `report` beats the line's own, and either beats the runner's words.
pub fn observe(
    checks: &[CheckInvocation],
    ending: Ending,
    output: &str,
    report: &ShellReport,
) -> Vec<(usize, Evidence)> {
    let output = &*text::ends(output, OUTPUT_READ);
    let is_abridged = OMISSIONS.iter().any(|mark| output.contains(mark));
    let was_passed_over = |seen: &CheckInvocation| seen.watch.as_ref().is_some_and(|watch| report.passed_over(watch));
    let shown_tests: Vec<&CheckInvocation> = checks.iter().filter(|seen| is_shown_test(seen)).collect();
    let (words, is_shared) = words_of_tests(&shown_tests, ending, output);
    let mut words = words.into_iter();
    let mut diagnostics = HashMap::new();
    let observe_one = |(at, call): (usize, &CheckInvocation)| {
        let has_neighbour = checks.len() > 1 && (!call.proves || at + 1 < checks.len());
        let said = match call.check.kinds.first() {
            _ if is_shown_test(call) => words.next().unwrap_or(RunnerReport::Nothing),
            _ if call.check.is_of_syntax() && output.contains("ModuleNotFoundError") => RunnerReport::Mistyped,
            _ if call.view == View::Hidden || call.check.is_of_syntax() => RunnerReport::Nothing,
            Some(Kind::Smoke) | None => RunnerReport::Nothing,
            Some(_) => {
                let said = diagnostics.entry(call.check.tool.clone());
                said.or_insert_with_key(|tool| READER.diagnostics(tool, output)).clone()
            }
        };
        let (said, end_is_shown) = (in_its_setting(said, call, has_neighbour, output), shows_end(call, output));
        let status = own_status(call, ending, report, output);
        let outcome = match (status, &said) {
            (None, RunnerReport::Nothing) if was_passed_over(call) => CheckResult::NotRun,
            (None, RunnerReport::Nothing) if ending == Ending::Unknown => CheckResult::NotRun,
            _ => outcome(call, status, &said, OutputSeen { ending, end_is_shown, is_its_own: !is_shared }),
        };
        let summary = match (said, outcome) {
            (RunnerReport::Passed(summary), CheckResult::Passed)
            | (RunnerReport::Failed(summary), CheckResult::Failed) => Some(abridged(summary)),
            _ => None,
        };
        let is_part = !end_is_shown || is_abridged || call.check.reports_in_parts() && call.view != View::Whole;
        Evidence {
            check: call.check.clone(),
            outcome,
            rough: summary.is_some() && (is_shared || is_part),
            ends_quietly: outcome == CheckResult::Unknown && end_is_shown && ending == Ending::Status(0),
            summary,
        }
    };
    let mut evidence: Vec<Evidence> = checks.iter().enumerate().map(observe_one).collect();
    let is_reported =
        checks.iter().flat_map(|seen| &seen.watch).any(|it| it.is_alone && report.status_of(it).is_some());
    if matches!(ending, Ending::Status(1..)) && !is_reported {
        acquit_the_rest_of_the_chain(checks, &mut evidence);
        blame_by_elimination(checks, &mut evidence);
    }
    // A chain has got as far as its last check that is known to have failed.
    let got_to = evidence.iter().rposition(|seen| seen.outcome == CheckResult::Failed).unwrap_or_default();
    let is_kept = |(at, seen): &(usize, Evidence)| {
        is_borne_out(&checks[*at], seen, ending) || *at < got_to && checks[*at].doubt.is_none()
    };
    evidence.into_iter().enumerate().filter(is_kept).collect()
}

/// The check's own exit status, from the shell's report or from a line that ends with it.
fn own_status(call: &CheckInvocation, ending: Ending, report: &ShellReport, output: &str) -> Option<i32> {
    let reported = call.watch.as_ref().and_then(|watch| {
        let may_be_cut = watch.cut_at.is_some_and(|lines| output.lines().count() >= lines);
        report.status_of(watch).filter(|&status| status == 0 || watch.is_alone && !may_be_cut)
    });
    let of_line = match ending {
        Ending::Status(0) if call.proves => Some(0),
        Ending::Status(status @ 1..) if call.alone => Some(status),
        _ => None,
    };
    reported.or(of_line).filter(|&status| status != BROKEN_PIPE)
}

fn is_borne_out(call: &CheckInvocation, seen: &Evidence, ending: Ending) -> bool {
    let has_summary = seen.summary.as_ref().is_some_and(|summary| summary.passed > 0 || summary.failed > 0);
    match call.doubt {
        // An earlier command may have failed, so that it never ran.
        None if seen.outcome == CheckResult::Unknown => !call.proves || ending == Ending::Status(0),
        None => true,
        Some(Doubt::Wrapped) => has_summary || ending == Ending::Status(0),
        Some(Doubt::Unnamed) => has_summary,
    }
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
fn words_of_tests(tests: &[&CheckInvocation], ending: Ending, output: &str) -> (Vec<RunnerReport>, bool) {
    if tests.len() > 1 && !tests.iter().any(|test| test.check.reports_in_parts()) {
        let mut parts = READER.tests_in_turn(output);
        let summaries = parts.len() - 1;
        // A chain stops at its first failure. In any other line, a missing summary could be anyone's.
        if summaries < tests.len() && tests.iter().all(|test| test.proves) {
            return (parts, false);
        }
        let is_all_told = matches!(parts.pop(), Some(RunnerReport::Nothing)) || parts.iter().any(is_failure);
        if summaries == tests.len() && is_all_told {
            return (parts, false);
        }
        let is_fallback = ending == Ending::Status(0) && tests.iter().all(|test| is_retry(test, tests[0]));
        if summaries < tests.len() && !is_fallback && !is_failure(&READER.tests(output)) {
            return (Vec::new(), true);
        }
    }
    let said = match tests {
        [] => RunnerReport::Nothing,
        // The shell's last words, that it found no such command, are about a later part of the line.
        [test] if !test.alone && ending == Ending::Status(NOT_RUNNABLE[0]) => {
            let earlier = READER.tests(output.trim_end().rsplit_once('\n').unwrap_or_default().0);
            if matches!(earlier, RunnerReport::Passed(_)) { earlier } else { READER.tests(output) }
        }
        _ => READER.tests(output),
    };
    (vec![said; tests.len()], tests.len() > 1)
}

/// In `uv run pytest || pytest`, it does not matter which of the two printed the summary.
fn is_retry(one: &CheckInvocation, other: &CheckInvocation) -> bool {
    (one.write_before, one.write_after) == (other.write_before, other.write_after)
        && one.check.includes(&other.check)
        && other.check.includes(&one.check)
}

fn is_failure(said: &RunnerReport) -> bool {
    matches!(said, RunnerReport::Failed(_))
}

fn is_shown_test(call: &CheckInvocation) -> bool {
    is_test(call) && call.view != View::Hidden
}

fn is_test(call: &CheckInvocation) -> bool {
    call.check.is(Kind::Test)
}

/// Good news counts only when nothing can have been cut from its end.
fn shows_end(call: &CheckInvocation, output: &str) -> bool {
    match call.view {
        View::Whole | View::Tail { .. } => !call.detached,
        View::Head { lines } => output.lines().count() < lines,
        View::Filtered | View::Hidden => false,
    }
}

/// What a runner's words come to, given the command that they are of, and whether another check may have spoken too.
fn in_its_setting(said: RunnerReport, call: &CheckInvocation, has_neighbour: bool, output: &str) -> RunnerReport {
    let (check, is_whole) = (&call.check, call.view == View::Whole);
    let is_one_binary = || check.runs.iter().any(|run| run.limits.iter().any(|limit| limit.starts_with("--")));
    let may_be_silent = || tool::named(&check.tool).is_some_and(|it| it.quirks.contains(&Quirk::SilentWithoutTests));
    let is_all_quiet = || is_whole && call.proves && output != LOST_OUTPUT && !output.contains(" error ");
    match said {
        _ if check.tool == tasks::IDLE_TASK => RunnerReport::NoTests,
        // A tail cannot tell an empty last block of cargo's from a crate with no tests.
        RunnerReport::Passed(Summary { passed: 0, .. })
            if output.contains("running 0 tests") && (is_whole || is_one_binary()) && is_test(call) =>
        {
            RunnerReport::NoTests
        }
        RunnerReport::Nothing if may_be_silent() && is_all_quiet() => RunnerReport::NoTests,
        // A complaint that names no test and no file may be of another check in the line.
        RunnerReport::Failed(summary) if has_neighbour && summary.failed == 0 && summary.passed > 0 => {
            RunnerReport::Nothing
        }
        said => said,
    }
}

/// How much of a check's own words could be seen.
struct OutputSeen {
    ending: Ending,
    end_is_shown: bool,
    /// No other check of the line shares them.
    is_its_own: bool,
}

fn outcome(call: &CheckInvocation, status: Option<i32>, said: &RunnerReport, seen: OutputSeen) -> CheckResult {
    let OutputSeen { ending, end_is_shown, is_its_own } = seen;
    let is_idle = call.check.tool == tasks::IDLE_TASK;
    match (said, status) {
        (RunnerReport::NoTests, _) if is_idle || end_is_shown && (is_its_own || status != Some(0)) => {
            CheckResult::NoTests
        }
        // All that is in sight ran no test, and the rest is not known.
        (RunnerReport::NoTests, Some(0)) if is_its_own => CheckResult::Unknown,
        // A script can swallow its runner's status. The runner's own word then stands.
        (RunnerReport::Failed(summary), Some(0)) if is_test(call) && is_its_own && summary.failed > 0 => {
            CheckResult::Failed
        }
        (_, Some(0)) => CheckResult::Passed,
        (RunnerReport::Failed(_), _) => CheckResult::Failed,
        (RunnerReport::Mistyped, _) => CheckResult::NotRun,
        (RunnerReport::Nothing, Some(status)) if NOT_RUNNABLE.contains(&status) => CheckResult::NotRun,
        (RunnerReport::Nothing, None) if NOT_RUNNABLE.map(Ending::Status).contains(&ending) => CheckResult::NotRun,
        (_, Some(_)) => CheckResult::Failed,
        // A runner names its tests. A linter's clean ending beside a failing status could be another's.
        (RunnerReport::Passed(_), None) if end_is_shown && (ending == Ending::Status(0) || is_test(call)) => {
            CheckResult::Passed
        }
        _ => CheckResult::Unknown,
    }
}

/// When the tests are what broke `lint && test && build`, their errors are not the other checks' too.
fn acquit_the_rest_of_the_chain(checks: &[CheckInvocation], evidence: &mut [Evidence]) {
    let broke_it = |(call, seen): (&CheckInvocation, &Evidence)| {
        call.proves && is_test(call) && seen.outcome == CheckResult::Failed
    };
    let Some(culprit) = checks.iter().zip(&*evidence).position(broke_it) else { return };
    let tests_ran = evidence[culprit].summary.as_ref().is_some_and(|summary| summary.failed > 0);
    let others = checks.iter().zip(evidence).enumerate().filter(|(_, (it, _))| it.proves && !is_test(it));
    for (at, (_, seen)) in others {
        // Code that does not compile could have stopped a linter first, but not a formatter.
        if tests_ran || seen.check.tool.contains("fmt") {
            seen.outcome = if tests_ran && at < culprit { CheckResult::Passed } else { CheckResult::Unknown };
            seen.summary = None;
        }
    }
}

/// In `lint && test`, a failing status with no word from the test runner is the linter's.
fn blame_by_elimination(checks: &[CheckInvocation], evidence: &mut [Evidence]) {
    if checks.len() < 2
        || evidence.iter().any(|seen| !matches!(seen.outcome, CheckResult::Passed | CheckResult::Unknown))
    {
        return;
    }
    let is_suspect = |call: &CheckInvocation, seen: &Evidence| {
        call.proves && seen.outcome == CheckResult::Unknown && (!is_test(call) || call.view == View::Hidden)
    };
    let mut suspects = checks.iter().zip(evidence).filter(|(call, seen)| is_suspect(call, seen));
    if let (Some((_, only)), None) = (suspects.next(), suspects.next()) {
        only.outcome = CheckResult::Failed;
    }
}

//! How far each changed file is proven, and which named checks are still owed.

use super::Shortfall;
use super::facts::{Demand, File, Required, Run, Work};
use crate::tools::evidence::CheckResult;
use crate::tools::{Check, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// A test or a smoke check that reaches it passed on the present content.
    Whole,
    /// Not enough for a ✓, but not worth a send-back.
    Partial(Missing),
    Lacking(Shortfall),
}

/// Why a file that was checked as far as is asked for still earns no ✓.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Missing {
    /// This command bears on it, but did not end in a pass on the very code that is there now.
    Result { command: String, outcome: CheckResult },
    /// This command passed on it as it is. Other files changed afterwards, and only their tests ran again.
    Repeat { command: String },
    /// The tests that load it may all have been skipped.
    Skipped,
    /// Tests ran, and none of them loads it.
    Test,
    /// Only checks of these kinds ran.
    Behaviour(Vec<Kind>),
    /// No check reads it.
    Reader,
}

impl Missing {
    fn result_of(run: &Run) -> Self {
        Self::Result { command: run.evidence.check.command.clone(), outcome: run.evidence.outcome }
    }
}

/// Whether the check went through the code, whatever it found.
fn has_run(run: &Run) -> bool {
    matches!(run.evidence.outcome, CheckResult::Passed | CheckResult::Failed | CheckResult::Unknown)
}

/// One for each of the work's files.
pub fn of_files(work: &Work) -> Vec<Proof> {
    let passes: Vec<&Run> = work.fresh_passes().collect();
    let is_last_edit_tested = passes.iter().any(|run| run.bearings.iter().any(|bearing| bearing.reaches));
    let proof = |(at, file): (usize, &File)| {
        let proofs = passes.iter().filter(|run| run.reaches(at) && run.has_seen(at));
        match proofs.map(|run| run.bearings[at].may_be_skipped).min() {
            Some(false) => return Proof::Whole,
            Some(true) => return Proof::Partial(Missing::Skipped),
            None => {}
        }
        let ran = || work.runs.iter().rev().filter(|run| has_run(run) && run.covers(at) && run.has_seen(at));
        if let Some(run) = ran().find(|run| run.is_recent() && run.reaches(at)) {
            return Proof::Partial(Missing::result_of(run));
        }
        let has_passed = |run: &&Run| run.reaches(at) && run.evidence.outcome == CheckResult::Passed;
        if let Some(run) = ran().find(has_passed).filter(|_| is_last_edit_tested) {
            return Proof::Partial(Missing::Repeat { command: run.evidence.check.command.clone() });
        }
        let mut kinds: Vec<Kind> = ran().flat_map(|run| run.evidence.check.kinds.clone()).collect();
        kinds.sort_unstable();
        kinds.dedup();
        match (file.demand, kinds.first()) {
            (Demand::AnyTest, Some(Kind::Test)) if !ran().any(|run| run.reaches(at)) => Proof::Partial(Missing::Test),
            (Demand::Test | Demand::AnyTest, _) | (Demand::AnyCheck, None) => Proof::Lacking(shortfall(work, at, file)),
            // Its tests ran, and something that they depend on has changed since.
            (_, Some(_)) if ran().any(|run| run.reaches(at)) => Proof::Lacking(shortfall(work, at, file)),
            _ if ran().all(|run| run.evidence.outcome == CheckResult::Unknown) => {
                Proof::Partial(ran().next().map_or(Missing::Reader, Missing::result_of))
            }
            (Demand::AnyCheck, Some(kind)) if kind.runs_behaviour() => Proof::Partial(Missing::Test),
            (_, Some(kind)) if !kind.runs_behaviour() => Proof::Partial(Missing::Behaviour(kinds)),
            _ => Proof::Partial(Missing::Reader),
        }
    };
    work.files.iter().enumerate().map(proof).collect()
}

/// What came nearest to proving file number `at`.
fn shortfall(work: &Work, at: usize, file: &File) -> Shortfall {
    let tried = || work.runs.iter().rev().filter(|run| run.current);
    let command = |run: &Run| run.evidence.check.command.clone();
    let would_do = |run: &&Run| if file.demand == Demand::AnyCheck { run.covers(at) } else { run.reaches(at) };
    let passed = |run: &&Run| run.is_recent() && has_run(run);
    match (tried().find(would_do), tried().find(passed)) {
        (Some(run), _) if !run.is_recent() || !run.has_seen(at) => Shortfall::Stale { command: command(run) },
        (Some(run), _) => Shortfall::NoPass { command: command(run), outcome: run.evidence.outcome },
        (None, Some(run)) if run.covers(at) && !run.evidence.runs_behaviour() => {
            Shortfall::NoBehaviour { command: command(run) }
        }
        (None, Some(run)) => Shortfall::Elsewhere { command: command(run) },
        (None, None) => Shortfall::NoCheck,
    }
}

fn is_met(required: &Required, runs: &[&Run]) -> bool {
    required.checks.iter().all(|named: &Check| runs.iter().any(|run| run.evidence.check.includes(named)))
}

/// The named checks that have not run on the present code.
pub fn not_run(work: &Work) -> impl Iterator<Item = &Required> {
    let ran: Vec<&Run> = work.runs.iter().filter(|run| run.is_recent() && has_run(run)).collect();
    work.required.iter().filter(move |required| !is_met(required, &ran))
}

/// The named checks that were not seen to pass on it.
pub fn not_passed(work: &Work) -> impl Iterator<Item = &Required> {
    let passes: Vec<&Run> = work.fresh_passes().collect();
    work.required.iter().filter(move |required| !is_met(required, &passes))
}

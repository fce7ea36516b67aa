//! The project's own checks, which have the veto.

use std::time::Duration;

use super::Baseline;
use crate::error::{Error, Result};
use crate::maintenance::fault::FULL_DISK;
use crate::maintenance::run::{Gate, Ruling};
use crate::maintenance::shift::Shift;
use crate::text;
use crate::verify::pipeline::{self, Submission, Trial};
use crate::verify::tree::{Snapshot, Tree};
use crate::verify::verdict::{Gap, Standing, Verdict};

const PATIENCE: Duration = Duration::from_secs(600);

/// Judges the step from the baseline's commit to `commit`. The checks run in a fresh copy, so that nothing but the
/// commit's own files can make them pass. There is no [`Gate`] if that copy could not be set up.
pub fn run(shift: &Shift, checks: &[String], baseline: &Baseline, commit: &str) -> Result<(Ruling, Option<Gate>)> {
    let mut copy = match shift.workshop.prepare("gate", commit) {
        // It worked for the base, so either the work broke it or the network did.
        Err(Error::Cannot { problem, .. }) => return Ok((Ruling::Void(problem), None)),
        copy => copy?,
    };
    let trials = shift.workshop.try_all("checks", &copy, checks)?;
    had_disk_space(&trials)?;
    // What the checks wrote has no say in the verdict.
    copy.move_to(commit)?;
    let verdict = pipeline::assess(Submission {
        tree: &Tree::open(copy.path(), PATIENCE)?,
        base: &Snapshot::of(&baseline.commit),
        result: &Snapshot::of(commit),
        trials: &trials,
        on_base: &baseline.evidence,
    })?;
    let failed = trials.iter().filter(|trial| !trial.passed());
    let output: String = failed.map(|trial| format!("$ {}\n{}\n", trial.line, trial.excerpt)).collect();
    let gate = Gate { standing: verdict.standing, receipt: verdict.markdown(), output: text::clip(&output, 4000) };
    Ok((ruling(&verdict, baseline), Some(gate)))
}

/// A check that failed on a full disk says nothing about the code.
pub(super) fn had_disk_space(trials: &[Trial]) -> Result<()> {
    match trials.iter().find(|trial| !trial.passed() && trial.excerpt.contains(FULL_DISK)) {
        Some(trial) => {
            Err(Error::cannot(format!("`{}` ran out of disk space", trial.line), "Free some and try again."))
        }
        None => Ok(()),
    }
}

fn ruling(verdict: &Verdict, baseline: &Baseline) -> Ruling {
    let was_there = |gap: &Gap| matches!(gap, Gap::Failed { command, failing, .. } if baseline.had(command, failing));
    let (old, new): (Vec<&Gap>, Vec<&Gap>) = verdict.gaps.iter().partition(|gap| was_there(gap));
    let said = |gaps: &[&Gap]| text::some(&gaps.iter().map(ToString::to_string).collect::<Vec<_>>(), 3);
    match verdict.standing {
        Standing::Verified | Standing::DeltaZero => Ruling::Passed,
        _ if new.is_empty() => Ruling::Void(format!("{}, as on the base, which is no fault of the skill", said(&old))),
        _ => Ruling::Failed(said(&new)),
    }
}

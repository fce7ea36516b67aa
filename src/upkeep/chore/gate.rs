//! The project's own checks, which have the veto.

use super::Baseline;
use crate::error::Result;
use crate::upkeep::run::{Gate, Ruling};
use crate::upkeep::shift::LoopSession;
use crate::work::workbench::gate::Finding;

/// Judges the step from the baseline's commit to `commit`. The checks run in a fresh copy, so that nothing but the
/// commit's own files can make them pass. There is no [`Gate`] if that copy could not be set up.
pub fn run(
    shift: &LoopSession,
    checks: &[String],
    baseline: &Baseline,
    commit: &str,
) -> Result<(Ruling, Option<Gate>)> {
    let mut copy = match shift.workshop.prepare_work(&shift.site.store, commit)? {
        Ok(copy) => copy,
        // It may as well have been the network.
        Err(why) => return Ok((Ruling::Void(why), None)),
    };
    let Finding { gate, new, old, .. } =
        shift.workshop.gate("checks", &mut copy, checks, &baseline.commit, &baseline.evidence)?;
    let ruling = match (new, old) {
        (Some(new), _) => Ruling::Failed(new),
        (None, Some(old)) => Ruling::Void(format!("{old}, as on the base, which is no fault of the skill")),
        (None, None) => Ruling::Passed,
    };
    Ok((ruling, Some(gate)))
}

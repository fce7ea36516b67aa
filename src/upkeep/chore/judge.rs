//! The judges of a chore's work, the cheapest first: the diff policy, the project's checks, and a fresh verifier.

use super::standoff;
use crate::error::Result;
use crate::text;
use crate::upkeep::{ChoreRuling, ChoreRun, ChoreWork, LoopRepo, LoopSession, Order, prompt, rulebook};
use crate::work::prompt::{data, list, section};
use crate::work::{CheckDepth, CheckFinding, Fault, GateRecord, Opinion, Vote, policy, proving};

/// Puts a frozen tree before each in turn. It records nothing but spend.
pub fn tree(session: &LoopSession, order: &Order, tree: &str) -> Result<ChoreRun, Fault> {
    let LoopRepo { store, base, settings, .. } = session.repo;
    let mut run = ChoreRun::of(&base.commit, ChoreWork::Tree(tree.to_owned()));
    let diff = store.diff(&base.commit, tree)?;
    if diff.changes.is_empty() {
        return Ok(run.ruled(ChoreRuling::Void("the worker changed nothing".to_owned())));
    }
    let violations = policy::violations(&diff, &[rulebook::FOLDER]);
    if !violations.is_empty() {
        return Ok(run.ruled(ChoreRuling::Failed(format!("the work {}", text::some(&violations, 3)))));
    }
    run.holds = policy::holds(&diff, &settings.upkeep)?.iter().map(|hold| format!("it {hold}")).collect();
    let commit = store.commit(tree, &[&base.commit], "The work to judge")?;
    (run.ruling, run.gate) = check(session, &commit, CheckDepth::ChecksAndProof)?;
    if run.ruling != ChoreRuling::Passed {
        return Ok(run);
    }
    let gaps = proving::gaps_section(run.gate.as_ref().and_then(|gate| gate.proven.as_ref()));
    verify(session, order, run, &commit, &(data("The diff", &diff.patch) + &gaps))
}

/// Judges the step from the base to `commit` by the checks. They leave no record if the copy could not be set up.
pub fn check(session: &LoopSession, commit: &str, depth: CheckDepth) -> Result<(ChoreRuling, Option<GateRecord>)> {
    let (LoopRepo { store, base, .. }, on_base) = (session.repo, session.baseline()?);
    Ok(match session.bench.judge("checks", store, [&base.commit, commit], session.checks()?, on_base, depth)? {
        Err(why) => (ChoreRuling::Void(why), None),
        Ok(CheckFinding { gate, new: Some(new), .. }) => (ChoreRuling::Failed(new), Some(gate)),
        Ok(CheckFinding { gate, old: Some(old), .. }) => {
            (ChoreRuling::Void(format!("{old}, as on the base, which is no fault of the skill")), Some(gate))
        }
        Ok(CheckFinding { gate, .. }) => (ChoreRuling::Passed, Some(gate)),
    })
}

/// `run`, with the verifier's opinion and the ruling that follows. `work` is the prompt's section on the work.
/// The verifier reads a copy that holds exactly `commit`, and hears none of the worker's words.
pub fn verify(
    session: &LoopSession,
    order: &Order,
    run: ChoreRun,
    commit: &str,
    work: &str,
) -> Result<ChoreRun, Fault> {
    let copy = session.repo.store.create("verify", commit)?;
    let review = |instructions, more: &str| {
        let prompt = section("The order", order) + work + more;
        session.caller.review(&session.call(instructions, prompt).reading(copy.path()))
    };
    let opinion = review(prompt::VERIFIER, "")?;
    let ruling = opinion.objection().map_or(ChoreRuling::Passed, ChoreRuling::Failed);
    let mut run = ChoreRun { verifier: Some(opinion), ruling, ..run };
    let Some(objections) = standoff::dispute(session.repo, &order.item, &run)? else { return Ok(run) };
    match review(prompt::REVIEWER, &data("The verifier's objections, newest first", list(objections))) {
        Ok(Opinion { verdict: Vote::Pass, reason }) => {
            run.ruling = ChoreRuling::Passed;
            run.holds.push(format!("the verifier failed it, and a third reviewer sided with the worker: {reason}"));
        }
        Ok(Opinion { verdict: Vote::Fail, reason }) => {
            run.ruling = ChoreRuling::Failed(format!("the verifier failed it, and a third reviewer agreed: {reason}"));
        }
        // Dropping the run would have every later tick pay for the same dispute.
        Err(fault) => session.watcher.warn(&format!("the verifier's word stands: {}", session.give_up(fault).reason)),
    }
    Ok(run)
}

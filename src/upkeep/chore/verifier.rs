//! A fresh seat judges the work against the order. It hears none of the worker's words.

use super::standoff;
use crate::config::{Role, Seat};
use crate::upkeep::order::Order;
use crate::upkeep::prompt;
use crate::upkeep::run::{Opinion, Ruling, Run, Vote};
use crate::upkeep::shift::fault::Fault;
use crate::upkeep::shift::{Gist, LoopSession, Question};
use crate::work::seat::{Failure, Tools};

/// `run`, with the verifier's opinion and the ruling that follows from it. `work` is the prompt's section on the work.
pub fn judge(shift: &LoopSession, order: &Order, run: Run, commit: &str, work: &str) -> Result<Run, Fault> {
    let opinion =
        opinion(prompt::VERIFIER, shift, shift.site.settings.seats.seat(Role::Verifier), order, commit, work)?;
    let ruling = match opinion.verdict {
        Vote::Pass => Ruling::Passed,
        Vote::Fail => Ruling::Failed(format!("the verifier failed it: {}", opinion.reason)),
    };
    Ok(standoff::break_tie(shift, order, Run { verifier: Some(opinion), ruling, ..run }, commit, work)?)
}

/// Asks `seat`, which reads a copy that holds exactly `commit`. An unusable answer is asked for once more.
pub(super) fn opinion(
    instructions: prompt::Instructions,
    shift: &LoopSession,
    seat: Seat,
    order: &Order,
    commit: &str,
    work: &str,
) -> Result<Opinion, Fault> {
    let copy = shift.site.store.create("verify", commit)?;
    let prompt = &(prompt::section("The order", order) + work);
    let question = Question { seat, instructions, place: Some((copy.path(), Tools::ReadOnly)), prompt };
    match shift.ask(&question) {
        Err(Fault::Seat { failure: Failure::Unusable { .. }, .. }) => shift.ask(&question),
        answer => answer,
    }
}

impl Gist for Opinion {
    fn gist(&self) -> (bool, String) {
        (self.verdict == Vote::Pass, self.reason.clone())
    }
}

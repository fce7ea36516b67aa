//! The loops that run only when asked for. Each takes a shift, as a tick does, and shares its budget and journal.

pub mod metric;
pub mod ratchet;
pub mod retro;
mod sides;
pub mod spar;

use super::chore::{self, Job};
use super::order::Order;
use super::outcome::Ending;
use super::pause;
use super::rulebook::skill::Skill;
use super::shift::LoopSession;
use super::shift::fault::Fault;
use super::site::LoopRepo;
use super::tick::Ticked;
use crate::work::workbench::watch::Watcher;
use crate::work::worktree::Fetch;

/// The skills that need no file.
pub const SKILLS: [&str; 2] = [ratchet::SKILL, spar::SKILL];

/// Runs `work` in a shift of its own. Every way for it to go wrong is an outcome.
fn in_a_shift(watcher: &dyn Watcher, work: impl FnOnce(&LoopSession) -> Result<Ending, Fault>) -> Ticked {
    Ticked::under_lock(|log, lock, ticked| {
        if let Some(paused) = pause::ending(&log.history()?) {
            ticked.ending = paused;
            return Ok(());
        }
        let site = LoopRepo::open(log.clone(), Fetch::First)?;
        let shift = LoopSession::begin(&site, lock, watcher)?;
        if let Some(why) = &site.base.fetch_failure {
            watcher.warn(&format!("{} may be out of date: {why}", site.base_name()));
        }
        ticked.ending = shift.conclude(work(&shift));
        ticked.cost_usd = shift.spent_usd();
        Ok(())
    })
}

/// Puts `order` in the journal, and hands it to `work`. Its skill is built in, and earns trust like any other.
fn with_job(
    shift: &LoopSession,
    order: &Order,
    checks: &[String],
    work: impl FnOnce(&Job) -> Result<Ending, Fault>,
) -> Result<Ending, Fault> {
    let id = chore::open(shift.site, order)?;
    work(&Job { id, order, skill: &Skill::parse(&order.skill, ""), checks })
}

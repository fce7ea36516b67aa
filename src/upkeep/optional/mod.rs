//! The loops that run only when asked for. Each shares a tick's lock, budget and journal.

pub mod metric;
pub mod ratchet;
pub mod retro;
mod sides;
pub mod spar;

use super::{LoopSession, TickEnding, TickReport, pause};
use crate::error::Result;
use crate::work::{Fault, Watcher};

/// The skills that need no file. They earn trust like any other.
pub const SKILLS: [&str; 2] = [ratchet::SKILL, spar::SKILL];

/// Runs `work` in a session of its own. Every way for it to go wrong is an outcome.
fn in_a_session(watcher: &dyn Watcher, work: impl FnOnce(&LoopSession) -> Result<TickEnding, Fault>) -> TickReport {
    TickReport::under_lock(|log, lock, report| {
        match pause::ending(&log.history()?) {
            Some(paused) => report.ending = paused,
            None => report.work(log, lock, watcher, |session, _| {
                session.repo.warn_if_out_of_date(watcher);
                work(session)
            }),
        }
        Ok(())
    })
}

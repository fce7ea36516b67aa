//! One tick: look at the repository, pick at most one chore, and see it through.

mod decide;
pub mod preflight;
pub mod route;
mod survey;

use serde::Serialize;

use super::alert::{notify, silence};
use super::{
    ChoreState, LoopEvent, LoopLog, LoopRepo, LoopSession, Order, TickEnding, TickOutcome, chore, pause, review,
};
use crate::error::Result;
use crate::journal::Lock;
use crate::work::worktree::Fetch;
use crate::work::{Fault, Watcher};
use crate::{folders, process};
use decide::NextMove;

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct TickOptions {
    /// Stop after the order: pay for triage and the conductor, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Record that a scheduler started this tick, so that its silence is noticed
    #[arg(long)]
    scheduled: bool,
}

#[derive(Debug, Serialize)]
pub struct TickReport {
    #[serde(flatten)]
    pub ending: TickEnding,
    pub order: Option<Order>,
    pub branch: Option<String>,
    pub cost_usd: f64,
    pub dry_run: bool,
}

/// Every way for it to go wrong is an outcome.
pub fn run(TickOptions { dry_run, scheduled }: TickOptions, watcher: &dyn Watcher) -> TickReport {
    let report = TickReport::under_lock(|log, lock, report| {
        let mut before = log.history()?;
        if !scheduled {
            silence::notice(log, &mut before)?;
        }
        if let Some(paused) = pause::ending(&before) {
            report.ending = paused;
        } else {
            log.record(LoopEvent::TickStarted { dry_run, scheduled })?;
            report.dry_run = dry_run;
            report.work(log, lock, watcher, stages);
            let TickEnding { outcome, reason, id, .. } = report.ending.clone();
            log.record(LoopEvent::TickEnded { outcome, reason, id, cost_usd: report.cost_usd })?;
            pause::after_errors(log)?.inspect(|notice| watcher.warn(notice));
        }
        notify::catch_up(log, before.next_id())?;
        notify::trouble(&log.history()?).inspect(|trouble| watcher.warn(trouble));
        Ok(())
    });
    TickReport { dry_run, ..report }
}

impl TickReport {
    /// Lets `fill` fill one in, unless another run holds the lock.
    pub(super) fn under_lock(fill: impl FnOnce(&LoopLog, &Lock, &mut Self) -> Result<()>) -> Self {
        process::catch_interrupts();
        let ending = TickOutcome::Busy.because("another run of the loop is at work in this repository");
        let mut report = Self { ending, order: None, branch: None, cost_usd: 0.0, dry_run: false };
        let result = folders::current().and_then(|here| LoopLog::unsynced(&here)).and_then(|log| {
            // Not `LoopLog::here`: a tick that finds no git must still be recorded, and count towards a pause.
            log.follow(&log.known_settings().upkeep)?;
            let Some(lock) = log.try_lock()? else { return Ok(()) };
            fill(&log, &lock, &mut report)?;
            if let Some(chore) = report.ending.id.map(|id| log.chore(id)).transpose()? {
                (report.branch, report.order) = (chore.branch().map(str::to_owned), Some(chore.order));
            }
            Ok(())
        });
        result.unwrap_or_else(|error| report.ending = Fault::from(error).into());
        report
    }

    /// Runs `work` in a session on the freshly fetched base, and takes down how that ended and what it cost.
    pub(super) fn work(
        &mut self,
        log: &LoopLog,
        lock: &Lock,
        watcher: &dyn Watcher,
        work: impl FnOnce(&LoopSession, &mut Self) -> Result<TickEnding, Fault>,
    ) {
        let ending = LoopRepo::open(log.clone(), Fetch::First).and_then(|repo| {
            let session = LoopSession::begin(&repo, lock, watcher)?;
            let ending = work(&session, self).unwrap_or_else(|fault| session.give_up(fault));
            self.cost_usd = session.caller.budget.spent_usd();
            Ok(ending)
        });
        self.ending = ending.unwrap_or_else(|error| Fault::from(error).into());
    }
}

fn stages(session: &LoopSession, report: &mut TickReport) -> Result<TickEnding, Fault> {
    let repo = session.repo;
    match preflight::settings_are_committed(repo) {
        Ok(warnings) => warnings.iter().for_each(|warning| session.watcher.warn(warning)),
        Err(error) => return repo.log.record(LoopEvent::NotSetUp).and(Err(error)).map_err(Fault::from),
    }
    if !report.dry_run {
        review::pulls::follow(repo, session.watcher)?;
        chore::ship::finish_interrupted(session)?;
    }
    session.checks()?;
    session.may_spend()?;

    let history = repo.log.history()?;
    let cleared = history.in_state(ChoreState::Cleared).next();
    let (order, doubt) = match cleared {
        Some(cleared) => (cleared.order.clone(), None),
        None => {
            let survey = survey::take(session, &history)?;
            match decide::next_move(session, &survey, &history)? {
                NextMove::Order { order, doubt } => (order, doubt),
                NextMove::Nothing(why) => return Ok(survey.found_nothing(repo, &why)?),
            }
        }
    };
    let skill = doubt.map_or_else(|| route::skill_for(repo, &order), Err);
    report.order = Some(order.clone());
    if report.dry_run {
        let fate = skill.map_or_else(|why| format!("queued, since {why}"), |_| "worked".to_owned());
        return Ok(TickOutcome::Queued.because(format!("nothing was kept; this order would be {fate}")));
    }
    let chore = cleared.cloned().map_or_else(|| chore::open(repo, order), Ok)?;
    match skill {
        Ok(skill) => chore::carry_out(session, &chore, skill),
        Err(why) => Ok(chore::queue(repo, chore.id, &why)?),
    }
}

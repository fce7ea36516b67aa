//! The driver for a terminal: each due step gets a thread, and each agent a seat.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;

use super::{Agent, AgentJob, Brief, DeoRun, Driver, DueStep, Engine, RunEvent, RunOutcome, WorkLocation};
use crate::config::{Seat, SeatRole};
use crate::error::Result;
use crate::sandbox::Workplace;
use crate::tools::Routines;
use crate::work::prompt::{HOST_PAGES, data, section};
use crate::work::seat::{Period, SeatCall, SeatFailure};
use crate::work::worktree::Worktree;
use crate::work::{Fault, SeatCaller, workbench};
use crate::{process, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    Planned,
    Ended,
}

struct Headless<'a> {
    engine: &'a Engine<'a>,
    caller: SeatCaller<'a, RunEvent>,
}

pub fn drive(engine: &Engine, until: Until) -> Result<()> {
    process::catch_interrupts();
    let limit_usd = engine.store.run()?.limits.budget_usd.unwrap_or(engine.settings.deo.budget_usd);
    let caller = SeatCaller::new(&engine.store.journal, limit_usd, Period::Ever, engine.observer);
    caller.recover()?;
    engine.take_over()?;
    let worked = Headless { engine, caller }.work(until);
    process::acknowledge_interrupt();
    let run = engine.store.run()?;
    engine.end(match worked {
        Err(fault) => fault.into(),
        Ok(()) if engine.due(&run).is_empty() => run.conclusion(),
        Ok(()) => RunOutcome::Planned.because(text::count(run.tasks.len(), "task")),
    })
}

impl Headless<'_> {
    /// After a fault no step is started. Those that are under way are paid for, so they may finish.
    fn work(&self, until: Until) -> Result<(), Fault> {
        let (sender, finished) = mpsc::channel();
        thread::scope(|scope| {
            let (mut busy, mut fault) = (Vec::new(), None);
            loop {
                if fault.is_none() {
                    let due = self.engine.store.run().map(|run| self.engine.due(&run));
                    let wanted = |step: &DueStep| until == Until::Ended || *step == DueStep::Agent(AgentJob::Plan);
                    for step in due?.into_iter().filter(wanted) {
                        if busy.iter().any(|other: &DueStep| other.task() == step.task()) {
                            continue;
                        }
                        // A job is in the journal before the next look at what is due.
                        let brief = step.job().map(|job| self.engine.dispatch(job, Driver::Headless)).transpose()?;
                        busy.push(step.clone());
                        let sender = sender.clone();
                        scope.spawn(move || {
                            let result = panic::catch_unwind(AssertUnwindSafe(|| self.take(&step, brief)));
                            sender.send((step, result)).ok();
                        });
                    }
                }
                let Some((step, result)) = (!busy.is_empty()).then(|| finished.recv().ok()).flatten() else {
                    return fault.map_or(Ok(()), Err);
                };
                busy.retain(|other| *other != step);
                fault = fault.or(result.unwrap_or_else(|panic| panic::resume_unwind(panic)).err());
            }
        })
    }

    fn take(&self, step: &DueStep, brief: Option<Brief>) -> Result<(), Fault> {
        let run = &self.engine.store.run()?;
        match step.job().zip(brief) {
            Some((job, brief)) => self.call(run, job, brief),
            None => Ok(self.engine.perform(run, step)?),
        }
    }

    fn call(&self, run: &DeoRun, job: &AgentJob, brief: Brief) -> Result<(), Fault> {
        let Self { engine, caller } = self;
        let copy = match (&engine.location, job) {
            (WorkLocation::Branch { store, .. }, AgentJob::Execute(_)) => {
                Some(engine.bench()?.prepare(store, &brief.job, &brief.content)?)
            }
            (WorkLocation::Branch { store, .. }, _) => Some(store.create(&brief.job, &brief.content)?),
            (WorkLocation::InPlace(_), _) => None,
        };
        let seat = Seat {
            name: brief.job,
            model: brief.model,
            effort: Some(brief.effort.into()),
            cap_usd: run.limits.cap_usd.unwrap_or(engine.settings.deo.cap_usd),
            fallback: Vec::new(),
            ..engine.settings.seats.seat(SeatRole::Worker)
        };
        let folder = copy.as_ref().map_or(engine.location.root(), |copy| copy.path());
        let mut call = SeatCall::new(seat, self.standing(job)?, brief.prompt).reading(folder);
        call.subject = Some(format!("{} ({})", brief.description, brief.effort));
        Ok(match job {
            AgentJob::Plan => engine.accept_plan(match caller.ask(&call) {
                Err(Fault { failure: unusable @ SeatFailure::Unusable { .. }, .. }) => Err(unusable.to_string()),
                plan => Ok(plan?),
            }),
            AgentJob::Execute(task) => {
                let confinement = engine
                    .sandbox
                    .around(copy.as_ref().map_or_else(|| Workplace::in_place(folder), Worktree::workplace));
                let Routines { linters, formatters, test_runners, .. } = workbench::routines(&engine.settings, folder);
                let call = call.editing(confinement, &engine.checks(run), [linters, formatters, test_runners].concat());
                engine.accept_work(task, caller.edit(&call)?, copy.as_ref())
            }
            AgentJob::Verify(_) | AgentJob::Final => engine.accept_opinion(job, caller.review(&call)?),
        }?)
    }

    fn standing(&self, job: &AgentJob) -> Result<String> {
        let page = |path| Ok(self.engine.location.page(path)?.map(|text| data(path, text)).unwrap_or_default());
        let pages: String = HOST_PAGES.into_iter().map(page).collect::<Result<_>>()?;
        Ok(pages + &section("Your job", Agent::of(job).instructions()))
    }
}

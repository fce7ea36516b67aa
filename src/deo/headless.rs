//! The driver for a terminal: each due step gets a thread, and each agent a seat.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;

use super::brief::{Agent, Brief};
use super::engine::{Engine, Handoff};
use super::event::{Driver, Event, Job, RunOutcome};
use super::ground::WorkLocation;
use super::plan::Plan;
use super::report::Report;
use super::run::Run;
use super::schedule::Step;
use crate::config::{Role, Seat};
use crate::error::Result;
use crate::sandbox::Room;
use crate::work::seat::prompt::{HOST_PAGES, data, section};
use crate::work::seat::{Answer, Budget, Call, Failure, Opinion, Period, Tools, Vote};
use crate::work::workbench::watch;
use crate::work::worktree::Worktree;
use crate::{process, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    Planned,
    Ended,
}

struct Crew<'a> {
    engine: &'a Engine<'a>,
    budget: Budget<'a, Event>,
}

pub fn drive(engine: &Engine, until: Until) -> Result<Report> {
    process::catch_interrupts();
    let limit_usd = engine.store.run()?.limits.budget_usd.unwrap_or(engine.settings.deo.budget_usd);
    let crew = Crew { engine, budget: Budget::new(&engine.store.journal, limit_usd, Period::Ever) };
    for charge in crew.budget.recover()? {
        let (job, usd) = (charge.seat, charge.usage.usd);
        engine.observer.warn(&format!("the run died during {job}, whose reserved ${usd:.2} counts as spent"));
    }
    engine.take_over()?;
    let worked = crew.work(until);
    process::acknowledge_interrupt();
    let run = engine.store.run()?;
    engine.end(match worked {
        Err(failure) => failure.into(),
        Ok(()) if engine.due(&run).is_empty() => run.conclusion(),
        Ok(()) => RunOutcome::Planned.because(text::count(run.tasks.len(), "task")),
    })
}

impl Crew<'_> {
    /// After a fault no step is started. Those that are under way are paid for, so they may finish.
    fn work(&self, until: Until) -> Result<(), Failure> {
        let (sender, finished) = mpsc::channel();
        thread::scope(|scope| {
            let (mut busy, mut fault) = (Vec::new(), None);
            loop {
                if fault.is_none() {
                    let due = self.engine.store.run().map(|run| self.engine.due(&run));
                    let wanted = |step: &Step| until == Until::Ended || *step == Step::Agent(Job::Plan);
                    for step in due?.into_iter().filter(wanted) {
                        if busy.iter().any(|other: &Step| other.task() == step.task()) {
                            continue;
                        }
                        // A job is in the journal before the next look at what is due.
                        let brief = match &step {
                            Step::Agent(job) => Some(self.engine.dispatch(job, Driver::Headless)?),
                            Step::Own(_) => None,
                        };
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

    fn take(&self, step: &Step, brief: Option<Brief>) -> Result<(), Failure> {
        let run = &self.engine.store.run()?;
        match (step, brief) {
            (Step::Agent(job), Some(brief)) => self.seat(run, job, &brief),
            (Step::Own(step), _) => Ok(self.engine.perform(run, step)?),
            (Step::Agent(_), None) => Ok(()),
        }
    }

    fn seat(&self, run: &Run, job: &Job, brief: &Brief) -> Result<(), Failure> {
        let engine = self.engine;
        let copy = match (&engine.ground, job) {
            (WorkLocation::Branch { store, .. }, Job::Execute(_)) => {
                Some(engine.bench()?.prepare(store, &brief.job, &brief.content)?)
            }
            (WorkLocation::Branch { store, .. }, _) => Some(store.create(&brief.job, &brief.content)?),
            (WorkLocation::InPlace(_), _) => None,
        };
        let seat = &Seat {
            name: brief.job.clone(),
            model: brief.model.clone(),
            effort: Some(brief.effort.into()),
            cap_usd: run.limits.cap_usd.unwrap_or(engine.settings.deo.cap_usd),
            fallback: Vec::new(),
            ..engine.settings.seats.seat(Role::Worker)
        };
        let folder = copy.as_ref().map_or(engine.ground.root(), |copy| copy.path());
        let call = Call { seat, folder, tools: Tools::ReadOnly, standing: &self.standing(job)?, prompt: &brief.prompt };
        Ok(match job {
            Job::Plan => {
                let plan = self.ask(brief, call, |plan: &Plan| (true, text::count(plan.tasks.len(), "task")));
                engine.accept_plan(match plan {
                    Err(unusable @ Failure::Unusable { .. }) => Err(unusable.to_string()),
                    plan => Ok(plan?),
                })
            }
            Job::Execute(task) => {
                let room = copy.as_ref().map_or_else(|| Room::in_place(folder), Worktree::room);
                let tools = Tools::Worker { commands: &engine.checks(run), cell: &engine.sandbox.around(room) };
                let gist = |handoff: &Handoff| (!handoff.blocked, brief.description.clone());
                let handoff = match self.ask(brief, Call { tools, ..call }, gist) {
                    // The files are the work, so an executor that only fumbles its sign-off is still judged on them.
                    Err(Failure::Unusable { said, .. }) => Handoff { blocked: false, notes: said },
                    handoff => handoff?,
                };
                engine.accept_work(task, handoff, copy.as_ref())
            }
            Job::Verify(_) | Job::Final => {
                let ask = || self.ask(brief, call, |it: &Opinion| (it.verdict == Vote::Pass, it.reason.clone()));
                let opinion = match ask() {
                    Err(Failure::Unusable { .. }) => ask(),
                    opinion => opinion,
                };
                engine.accept_opinion(job, opinion?)
            }
        }?)
    }

    /// `gist` says whether an answer is good news, and sums it up.
    fn ask<A: Answer>(&self, brief: &Brief, call: Call, gist: impl Fn(&A) -> (bool, String)) -> Result<A, Failure> {
        let Brief { job, effort, description, .. } = brief;
        let observer = self.engine.observer;
        observer.begin(job, &format!("{description} ({effort})"));
        let reply = self.budget.call::<A>(call)?;
        let (ok, note) = reply.outcome.as_ref().map_or_else(|failure| (false, failure.to_string()), gist);
        let step = watch::Step::new(job, ok, &format!("{effort}: {note}"), reply.took);
        observer.end(watch::Step { cost_usd: Some(reply.usage.usd), ..step });
        if let Some(calls) = reply.denials(call.folder) {
            observer.warn(&format!("{job} was denied: {calls}"));
        }
        reply.outcome
    }

    fn standing(&self, job: &Job) -> Result<String> {
        let page = |path| Ok(self.engine.ground.page(path)?.map(|text| data(path, text)).unwrap_or_default());
        let pages: String = HOST_PAGES.into_iter().map(page).collect::<Result<_>>()?;
        Ok(pages + &section("Your job", Agent::of(job).instructions()))
    }
}

//! The driver for a chat: the `/deo` skill asks what is ready, dispatches it, and tells what came back.

use super::{AgentJob, Brief, Driver, DueStep, Engine, RunOutcome};
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::work::seat::{self, SeatFailure};
use crate::work::{Fault, Handoff};
use crate::{process, text};

/// Takes every step that needs no model, and hands out those that do, to be run side by side. A job that was never
/// answered is among them again. With none, the run has ended. After a swap only a resume goes on.
pub fn next(engine: &Engine) -> Result<Vec<Brief>> {
    process::catch_interrupts();
    if engine.store.run()?.ended_as(RunOutcome::Rerouted) {
        return Ok(Vec::new());
    }
    engine.take_over()?;
    loop {
        let run = engine.store.run()?;
        let due = engine.due(&run);
        if due.is_empty() {
            engine.end(run.conclusion())?;
        }
        match due.iter().find(|step| step.job().is_none()) {
            Some(step) => engine.perform(&run, step)?,
            None => return due.iter().filter_map(DueStep::job).map(|job| engine.dispatch(job, Driver::Chat)).collect(),
        }
    }
}

/// Says whether another model has answered, which ends the run. `served_since` gives the models of the chat's agents.
pub fn stop_if_swapped(engine: &Engine, served_since: impl Fn(Time) -> Vec<String>) -> Result<bool> {
    let run = engine.store.run()?;
    let asked = run.terms.model;
    let other = served_since(run.last_dispatch).into_iter().find(|served| !seat::is_served_by(&asked, served));
    let Some(served) = other else { return Ok(false) };
    engine.end(Fault::from(SeatFailure::Swapped { asked, served }).into()).map(|()| true)
}

/// The names of the jobs that were handed out and have no answer yet.
pub fn still_out(engine: &Engine) -> Result<Vec<String>> {
    Ok(engine.store.run()?.out.iter().map(AgentJob::to_string).collect())
}

/// Enters the last message of the agent that had the job `name`.
pub fn record(engine: &Engine, name: &str, said: &str) -> Result<()> {
    let out = engine.store.run()?.out;
    let Some(job) = out.iter().find(|job| job.to_string() == name) else {
        let hint = match still_out(engine)?.as_slice() {
            [] => "No job is. Ask what is ready: hookbin deo next".to_owned(),
            names => format!("These are: {}.", text::some(names, 10)),
        };
        return Err(Error::usage(format!("the job {} is not waiting for an answer", text::code(name)), hint));
    };
    if said.trim().is_empty() {
        return Err(Error::usage("the answer is empty", "Pass the agent's last message on standard input."));
    }
    match job {
        AgentJob::Plan => engine.accept_plan(seat::from_text(said).map_err(|unusable| unusable.to_string())),
        AgentJob::Execute(task) => {
            let handoff = seat::from_text(said).ok().filter(|it: &Handoff| it.blocked || !it.notes.is_empty());
            engine.accept_work(task, handoff.unwrap_or_else(|| Handoff { blocked: false, notes: said.into() }), None)
        }
        AgentJob::Verify(_) | AgentJob::Final => {
            let hint = "It needs `verdict` and `reason`. `hookbin deo next` hands the job out again.";
            let opinion = seat::from_text(said).map_err(|unusable| Error::cannot(unusable.to_string(), hint))?;
            engine.accept_opinion(job, opinion)
        }
    }
}

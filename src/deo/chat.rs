//! The driver for a chat: the `/deo` skill asks what is ready, dispatches it, and tells what came back.

use super::brief::Brief;
use super::engine::{Engine, Handoff};
use super::event::{Driver, Job, RunOutcome};
use super::report::Report;
use super::schedule::Step;
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::work::seat::{self, Failure};
use crate::{process, text};

#[derive(Debug)]
pub enum Next {
    /// To be run side by side. A job that was handed out and never answered is among them again.
    Dispatch(Vec<Brief>),
    Ended(Box<Report>),
}

/// Takes every step that needs no model, and hands out those that do. After a swap only a resume goes on.
pub fn next(engine: &Engine) -> Result<Next> {
    process::catch_interrupts();
    let run = engine.store.run()?;
    if run.ended_as(RunOutcome::Rerouted) {
        return Ok(Next::Ended(Box::new(Report::of(&engine.store, &run, RunOutcome::Unfinished))));
    }
    engine.take_over()?;
    loop {
        let run = engine.store.run()?;
        let (mut jobs, mut internal) = (Vec::new(), Vec::new());
        for step in engine.due(&run) {
            match step {
                Step::Agent(job) => jobs.push(job),
                Step::Own(step) => internal.push(step),
            }
        }
        match internal.first() {
            Some(step) => engine.perform(&run, step)?,
            None if jobs.is_empty() => return Ok(Next::Ended(Box::new(engine.end(run.conclusion())?))),
            None => {
                let briefs = jobs.iter().map(|job| engine.dispatch(job, Driver::Chat));
                return briefs.collect::<Result<_>>().map(Next::Dispatch);
            }
        }
    }
}

/// Stops the run if another model has answered. `served_since` gives the models that the chat's agents ran on.
pub fn stop_if_swapped(engine: &Engine, served_since: impl Fn(Time) -> Vec<String>) -> Result<Option<Report>> {
    let run = engine.store.run()?;
    let asked = &run.terms.model;
    let other = served_since(run.last_dispatch).into_iter().find(|served| !seat::is_served_by(asked, served));
    other.map(|served| engine.end(Failure::Swapped { asked: asked.clone(), served }.into())).transpose()
}

/// The names of the jobs that were handed out and have no answer yet.
pub fn still_out(engine: &Engine) -> Result<Vec<String>> {
    Ok(engine.store.run()?.out.iter().map(Job::to_string).collect())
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
        Job::Plan => engine.accept_plan(seat::from_text(said).map_err(|unusable| unusable.to_string())),
        Job::Execute(task) => {
            let handoff = seat::from_text(said).ok().filter(|it: &Handoff| it.blocked || !it.notes.is_empty());
            engine.accept_work(
                task,
                handoff.unwrap_or_else(|| Handoff { blocked: false, notes: said.to_owned() }),
                None,
            )
        }
        Job::Verify(_) | Job::Final => {
            let hint = "It needs `verdict` and `reason`. `hookbin deo next` hands the job out again.";
            let opinion = seat::from_text(said).map_err(|unusable| Error::cannot(unusable.to_string(), hint))?;
            engine.accept_opinion(job, opinion)
        }
    }
}

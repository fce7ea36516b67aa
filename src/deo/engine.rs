//! What both drivers turn: it takes the steps that need no model, and enters the agents' answers in the journal.

use std::path::Path;
use std::sync::Mutex;

use super::run::TRIES;
use super::{
    AgentJob, DeoRun, DueStep, Plan, RunEnding, RunEvent, RunOutcome, RunReport, RunStore, Setback, TaskStage,
    WorkLocation,
};
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::gate::pipeline::CheckRun;
use crate::journal::Lock;
use crate::process::ProcessMark;
use crate::repo::Snapshot;
use crate::sandbox::Sandbox;
use crate::text;
use crate::work::worktree::Worktree;
use crate::work::{Handoff, Opinion, Watcher};

const REPORT_EVERY: usize = 3;
const NOTES_KEPT: usize = 2000;

/// Whoever is watching a run. Its steps come from several threads.
pub trait Observer: Watcher {
    /// Another three tasks are done.
    fn milestone(&self, report: &RunReport);
    /// The checks have just run in the project's own folder, which then held `before`.
    fn checked_in_place(&self, root: &Path, before: &Snapshot, runs: &[CheckRun]);
}

pub struct Engine<'a> {
    pub store: RunStore,
    pub(super) location: WorkLocation,
    pub(super) settings: Settings,
    pub(super) sandbox: Sandbox,
    pub(super) observer: &'a dyn Observer,
    /// In place, what the checks last showed and of what content, so that tasks which ran side by side share one run.
    pub(super) last_runs: Mutex<Option<(Snapshot, Vec<CheckRun>)>>,
    /// Landings take turns, so that only the first makes a branch.
    pub(super) landing: Mutex<()>,
    pub(super) _lock: Lock,
}

impl Engine<'_> {
    pub(super) fn due(&self, run: &DeoRun) -> Vec<DueStep> {
        run.due(run.limits.jobs.unwrap_or(self.settings.deo.jobs))
    }

    /// Stops the commands that a killed driver left running, and removes its copies.
    pub(super) fn take_over(&self) -> Result<()> {
        self.store.run()?.marks.iter().for_each(ProcessMark::kill_all);
        self.store.record(RunEvent::Driven)?;
        if let WorkLocation::Branch { store, .. } = &self.location {
            store.remove_leftovers()?;
        }
        Ok(())
    }

    pub(super) fn end(&self, ending: RunEnding) -> Result<()> {
        self.store.record(RunEvent::Ended(ending)).map(drop)
    }

    /// Takes a step that needs no model. An agent's is the driver's to hand out.
    pub(super) fn perform(&self, run: &DeoRun, step: &DueStep) -> Result<()> {
        match step {
            DueStep::Agent(_) => Ok(()),
            DueStep::Prepare => self.enter(self.prepare(run)?),
            DueStep::Check(task) => self.enter(self.check(run, run.task(task)?)?),
            DueStep::Land(task) => self.land(task),
            DueStep::CheckWhole => self.enter(self.check_whole(run)?),
        }
    }

    /// `answer` is the plan, or why there is none.
    pub(super) fn accept_plan(&self, answer: Result<Plan, String>) -> Result<()> {
        self.enter(match answer.map(|plan| (plan.faults(self.location.root()), plan)) {
            Ok((faults, plan)) if faults.is_empty() => RunEvent::Planned { tasks: plan.lowered() },
            Ok((faults, _)) => RunEvent::PlanRejected { faults },
            Err(problem) => RunEvent::PlanRejected { faults: vec![problem] },
        })
    }

    /// `copy` is where the executor worked, unless that was in place.
    pub(super) fn accept_work(&self, id: &str, handoff: Handoff, copy: Option<&Worktree>) -> Result<()> {
        let (task, notes) = (id.to_owned(), text::clip(handoff.notes.trim(), NOTES_KEPT));
        if handoff.blocked {
            return self.enter(RunEvent::Blocked { task, why: notes });
        }
        let run = self.store.run()?;
        let tracked = run.task(id)?;
        let from = tracked.from.as_deref().unwrap_or_default();
        let result = match (&self.location, copy) {
            (WorkLocation::Branch { store, .. }, Some(copy)) => {
                store.commit(&copy.freeze()?, &[from], &self.message(&tracked.task))?
            }
            (WorkLocation::InPlace(folder), _) => folder.freeze(&run, tracked, from)?,
            (WorkLocation::Branch { .. }, None) => {
                return Err(Error::cannot("the work has no copy", "Resume the run."));
            }
        };
        self.enter(RunEvent::Worked { task, result, notes })
    }

    pub(super) fn accept_opinion(&self, job: &AgentJob, opinion: Opinion) -> Result<()> {
        self.enter(match (job.task(), opinion.objection()) {
            (None, _) => RunEvent::Judged(opinion),
            (Some(task), None) => RunEvent::Approved { task: task.to_owned(), reason: opinion.reason },
            (Some(task), Some(why)) => rejection(task, why),
        })
    }

    /// Records a step's result, and tells the observer what follows from it.
    pub(super) fn enter(&self, event: RunEvent) -> Result<()> {
        let run = self.store.record(event.clone())?;
        match event {
            RunEvent::PlanRejected { faults } => {
                self.observer.warn(&format!("the plan is unsound: {}", faults.join("; ")))
            }
            RunEvent::Blocked { task, why } => self.observer.warn(&format!("{task} is blocked: {why}")),
            RunEvent::Rejected { task, setback } => {
                let tracked = run.task(&task)?;
                let next = match tracked.stage {
                    TaskStage::Failed => format!("is given up after {TRIES} tries"),
                    _ => format!("is tried again at {}", run.next_level(tracked)),
                };
                self.observer.warn(&format!("{task} {next}: {}", setback.why));
            }
            RunEvent::Landed { .. } if run.at(TaskStage::Done).count() % REPORT_EVERY == 0 => {
                self.observer.milestone(&RunReport::of(&self.store, &run, RunOutcome::Running));
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn rejection(task: &str, why: String) -> RunEvent {
    RunEvent::Rejected { task: task.to_owned(), setback: Setback { why, ..Setback::default() } }
}

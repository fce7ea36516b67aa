//! What both drivers turn: it takes the steps that need no model, and enters the agents' answers in the journal.

use std::path::Path;
use std::sync::Mutex;

use serde::Deserialize;
use serde_json::{Value, json};

use super::archive::RunStore;
use super::event::{Driver, Ending, Event, Job, RunOutcome, Setback};
use super::ground::WorkLocation;
use super::plan::Plan;
use super::report::Report;
use super::run::{Run, Stage, TRIES};
use super::schedule::{InternalStep, Step};
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::gate::pipeline::CheckRun;
use crate::journal::Lock;
use crate::process::Mark;
use crate::repo::Snapshot;
use crate::sandbox::Sandbox;
use crate::text;
use crate::work::seat::{Answer, Opinion, Vote, prompt};
use crate::work::workbench::watch::Watcher;
use crate::work::worktree::Worktree;

const REPORT_EVERY: usize = 3;
const NOTES_KEPT: usize = 2000;

/// Whoever is watching a run. Its steps come from several threads.
pub trait Observer: Watcher + Sync {
    /// Another three tasks are done.
    fn milestone(&self, report: &Report);
    /// The checks have just run in the project's own folder, which then held `before`.
    fn checked_in_place(&self, root: &Path, before: &Snapshot, trials: &[CheckRun]);
}

pub struct Engine<'a> {
    pub store: RunStore,
    pub(super) ground: WorkLocation,
    pub(super) settings: Settings,
    pub(super) sandbox: Sandbox,
    pub(super) observer: &'a dyn Observer,
    /// In place, what the checks last showed and of what content, so that tasks which ran side by side share one run.
    pub(super) last_trials: Mutex<Option<(Snapshot, Vec<CheckRun>)>>,
    /// Landings take turns, so that only the first makes a branch.
    pub(super) landing: Mutex<()>,
    _lock: Lock,
}

/// An executor's last word.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Handoff {
    pub blocked: bool,
    pub notes: String,
}

impl Answer for Handoff {
    fn schema() -> Value {
        prompt::schema(json!({ "blocked": { "type": "boolean" }, "notes": { "type": "string" } }))
    }
}

impl<'a> Engine<'a> {
    pub(super) fn new(
        store: RunStore,
        lock: Lock,
        ground: WorkLocation,
        settings: Settings,
        driver: Driver,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        // A chat's agents run the same checks in the user's own shell.
        let sandbox = if driver == Driver::Chat {
            Sandbox::default()
        } else {
            settings.upkeep.sandbox_warning().inspect(|warning| observer.warn(warning));
            Sandbox::new(&settings)?
        };
        Ok(Self {
            store,
            ground,
            settings,
            sandbox,
            observer,
            last_trials: Mutex::default(),
            landing: Mutex::default(),
            _lock: lock,
        })
    }

    pub(super) fn due(&self, run: &Run) -> Vec<Step> {
        run.due(run.limits.jobs.unwrap_or(self.settings.deo.jobs))
    }

    /// Stops the commands that a killed driver left running, and removes its copies.
    pub(super) fn take_over(&self) -> Result<()> {
        self.store.run()?.marks.iter().for_each(Mark::kill_all);
        self.store.record(Event::Driven)?;
        if let WorkLocation::Branch { store, .. } = &self.ground {
            store.remove_leftovers()?;
        }
        Ok(())
    }

    pub(super) fn end(&self, ending: Ending) -> Result<Report> {
        Ok(Report::of(&self.store, &self.store.record(Event::Ended(ending))?, RunOutcome::Unfinished))
    }

    pub(super) fn perform(&self, run: &Run, step: &InternalStep) -> Result<()> {
        self.enter(match step {
            InternalStep::Prepare => self.prepare(run)?,
            InternalStep::Check(task) => self.check(run, run.task(task)?)?,
            InternalStep::Land(task) => return self.land(task),
            InternalStep::CheckWhole => self.check_whole(run)?,
        })
    }

    /// `answer` is the plan, or why there is none.
    pub(super) fn accept_plan(&self, answer: Result<Plan, String>) -> Result<()> {
        self.enter(match answer.map(|plan| (plan.faults(self.ground.root()), plan)) {
            Ok((faults, plan)) if faults.is_empty() => Event::Planned { tasks: plan.lowered() },
            Ok((faults, _)) => Event::PlanRejected { faults },
            Err(problem) => Event::PlanRejected { faults: vec![problem] },
        })
    }

    /// `copy` is where the executor worked, unless that was in place.
    pub(super) fn accept_work(&self, id: &str, handoff: Handoff, copy: Option<&Worktree>) -> Result<()> {
        let (task, notes) = (id.to_owned(), text::clip(handoff.notes.trim(), NOTES_KEPT));
        if handoff.blocked {
            return self.enter(Event::Blocked { task, why: notes });
        }
        let run = self.store.run()?;
        let tracked = run.task(id)?;
        let from = tracked.from.as_deref().unwrap_or_default();
        let result = match (&self.ground, copy) {
            (WorkLocation::Branch { store, .. }, Some(copy)) => {
                store.commit(&copy.freeze()?, &[from], &self.message(&tracked.task))?
            }
            (WorkLocation::InPlace(folder), _) => folder.freeze(&run, tracked, from)?,
            (WorkLocation::Branch { .. }, None) => {
                return Err(Error::cannot("the work has no copy", "Resume the run."));
            }
        };
        self.enter(Event::Worked { task, result, notes })
    }

    pub(super) fn accept_opinion(&self, job: &Job, opinion: Opinion) -> Result<()> {
        self.enter(match (job.task(), opinion.verdict) {
            (None, _) => Event::Judged(opinion),
            (Some(task), Vote::Pass) => Event::Approved { task: task.to_owned(), reason: opinion.reason },
            (Some(task), Vote::Fail) => rejection(task, format!("the verifier failed it: {}", opinion.reason)),
        })
    }

    /// Records a step's result, and tells the observer what follows from it.
    pub(super) fn enter(&self, event: Event) -> Result<()> {
        let run = self.store.record(event.clone())?;
        match event {
            Event::PlanRejected { faults } => {
                self.observer.warn(&format!("the plan is unsound: {}", faults.join("; ")))
            }
            Event::Blocked { task, why } => self.observer.warn(&format!("{task} is blocked: {why}")),
            Event::Rejected { task, setback } => {
                let tracked = run.task(&task)?;
                let next = match tracked.stage {
                    Stage::Failed => format!("is given up after {TRIES} tries"),
                    _ => format!("is tried again at {}", run.next_level(tracked)),
                };
                self.observer.warn(&format!("{task} {next}: {}", setback.why));
            }
            Event::Landed { .. } if run.at(Stage::Done).count() % REPORT_EVERY == 0 => {
                self.observer.milestone(&Report::of(&self.store, &run, RunOutcome::Running));
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn rejection(task: &str, why: String) -> Event {
    Event::Rejected { task: task.to_owned(), setback: Setback { why, ..Setback::default() } }
}

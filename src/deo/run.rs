//! A run as its journal has it.

use std::collections::BTreeSet;

use super::effort::Level;
use super::event::{Ending, Event, Job, Limits, Proof, RunBaseline, RunOutcome, Scope, Setback, Terms};
use super::plan::Task;
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::journal::Record;
use crate::process::Mark;
use crate::tools::evidence::Evidence;
use crate::work::seat::{Opinion, Spending};

/// The first, and two retries.
pub const TRIES: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub terms: Terms,
    pub limits: Limits,
    /// What was wrong with each plan that was turned down.
    pub rejected_plans: Vec<Vec<String>>,
    pub tasks: Vec<Tracked>,
    pub footing: Option<RunBaseline>,
    /// The jobs that were handed to an agent, and not yet answered.
    pub out: Vec<Job>,
    pub last_dispatch: Time,
    pub whole: Option<Proof>,
    pub ruling: Option<Opinion>,
    /// How the last process left it.
    pub ending: Option<Ending>,
    /// Of the commands that the last process started.
    pub marks: Vec<Mark>,
    pub spending: Spending,
    overrides: Vec<Override>,
    branch: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Tracked {
    pub task: Task,
    pub stage: Stage,
    /// Of its latest dispatch.
    pub level: Option<Level>,
    pub setbacks: Vec<Setback>,
    /// The content that its latest try started from, and what that try made of it.
    pub from: Option<String>,
    pub result: Option<String>,
    /// The tasks that were unfinished at the same time.
    pub beside: BTreeSet<String>,
    pub notes: String,
    pub proof: Option<Proof>,
    /// The verifier's reason, or what blocks it.
    pub reason: String,
    pub commit: Option<String>,
    /// Its setbacks from before the run was reopened.
    forgiven: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Waiting,
    Executing,
    Checking,
    Verifying,
    Landing,
    Done,
    Failed,
    Blocked,
}

#[derive(Clone, Debug)]
struct Override {
    scope: Scope,
    level: Level,
    /// The tasks that have been dispatched since, each with the setbacks that it had by then.
    applied: Vec<(String, usize)>,
}

impl Stage {
    /// Whether the task holds a job and its files.
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Executing | Self::Checking | Self::Verifying | Self::Landing)
    }

    pub fn is_given_up(self) -> bool {
        matches!(self, Self::Failed | Self::Blocked)
    }
}

impl Run {
    pub fn of(records: impl IntoIterator<Item = Record<Event>>) -> Self {
        let mut run = Self::default();
        records.into_iter().for_each(|record| run.apply(record));
        run
    }

    pub fn task(&self, id: &str) -> Result<&Tracked> {
        let unknown = || Error::cannot(format!("the journal has no task `{id}`"), "Start a new run.");
        self.tasks.iter().find(|it| it.task.id == id).ok_or_else(unknown)
    }

    pub fn at(&self, stage: Stage) -> impl Iterator<Item = &Tracked> {
        self.tasks.iter().filter(move |it| it.stage == stage)
    }

    pub fn ended_as(&self, outcome: RunOutcome) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.outcome == outcome)
    }

    pub fn is_in_place(&self) -> bool {
        self.terms.base.is_none()
    }

    pub fn branch(&self) -> Option<&str> {
        self.branch.as_deref().or_else(|| self.footing.as_ref()?.branch.as_deref())
    }

    /// What the checks showed before any task.
    pub fn on_base(&self) -> &[Evidence] {
        self.footing.as_ref().map_or(&[], |footing| &footing.evidence)
    }

    pub fn has_checks(&self) -> bool {
        !self.on_base().is_empty()
    }

    /// The effort of the task's next dispatch. The user's choice is taken as it is, and only later setbacks raise it.
    pub fn next_level(&self, Tracked { task, setbacks, .. }: &Tracked) -> Level {
        let Some(chosen) = self.override_for(task).and_then(|at| self.overrides.get(at)) else {
            return task.effort.after(setbacks.len());
        };
        let before = chosen.applied.iter().find(|(id, _)| *id == task.id).map_or(setbacks.len(), |(_, had)| *had);
        chosen.level.after(setbacks.len().saturating_sub(before))
    }

    /// A task's own override beats its swarm's, which beats the one for all.
    fn override_for(&self, task: &Task) -> Option<usize> {
        let last = |fits: &dyn Fn(&Scope) -> bool| self.overrides.iter().rposition(|it| fits(&it.scope));
        last(&|scope| matches!(scope, Scope::Task(id) if *id == task.id))
            .or_else(|| last(&|scope| matches!(scope, Scope::Swarm(name) if task.is_in(name))))
            .or_else(|| last(&|scope| *scope == Scope::All))
    }

    fn apply(&mut self, Record { at, event }: Record<Event>) {
        match event {
            Event::Started(terms) => self.terms = terms,
            Event::Limited(Limits { jobs, budget_usd, cap_usd }) => {
                let old = self.limits;
                self.limits = Limits {
                    jobs: jobs.or(old.jobs),
                    budget_usd: budget_usd.or(old.budget_usd),
                    cap_usd: cap_usd.or(old.cap_usd),
                };
            }
            Event::Driven => (self.marks, self.ending) = (Vec::new(), None),
            Event::Marked { mark } => self.marks.push(mark),
            Event::Reopened => self.reopen(),
            Event::Dispatched { job, level, from } => {
                self.last_dispatch = at;
                self.dispatch(job, level, from);
            }
            Event::PlanRejected { faults } => {
                self.out.clear();
                self.rejected_plans.push(faults);
            }
            Event::Planned { tasks } => {
                self.out.clear();
                self.tasks = tasks.into_iter().map(|task| Tracked { task, ..Tracked::default() }).collect();
            }
            Event::Prepared(footing) => self.footing = Some(footing),
            Event::Worked { task, result, notes } => {
                self.advance(&task, Stage::Checking, |it| (it.result, it.notes) = (Some(result), notes));
            }
            Event::Checked { task: Some(task), proof } => {
                self.advance(&task, Stage::Verifying, |it| it.proof = Some(proof));
            }
            Event::Checked { task: None, proof } => self.whole = Some(proof),
            Event::Approved { task, reason } => self.advance(&task, Stage::Landing, |it| it.reason = reason),
            Event::Landed { task, commit, branch } => {
                self.branch = branch;
                self.advance(&task, Stage::Done, |it| it.commit = commit);
            }
            Event::Blocked { task, why } => self.advance(&task, Stage::Blocked, |it| it.reason = why),
            Event::Rejected { task, setback } => self.advance(&task, Stage::Executing, |it| {
                it.setbacks.push(setback);
                it.proof = None;
                if it.setbacks.len() >= it.forgiven + TRIES {
                    it.stage = Stage::Failed;
                }
            }),
            Event::Judged(opinion) => {
                self.out.clear();
                self.ruling = Some(opinion);
            }
            Event::EffortSet { scope, level } => self.overrides.push(Override { scope, level, applied: Vec::new() }),
            Event::Ended(ending) => self.ending = Some(ending),
            Event::Spend(spend) => self.spending.apply(at, &spend),
        }
    }

    fn advance(&mut self, id: &str, stage: Stage, change: impl FnOnce(&mut Tracked)) {
        self.out.retain(|job| job.task() != Some(id));
        if let Some(tracked) = self.tasks.iter_mut().find(|it| it.task.id == id) {
            tracked.stage = stage;
            change(tracked);
        }
    }

    fn dispatch(&mut self, job: Job, level: Level, from: Option<String>) {
        if let Job::Execute(id) = &job
            && let Ok(tracked) = self.task(id)
        {
            let had = (id.clone(), tracked.setbacks.len());
            if let Some(chosen) = self.override_for(&tracked.task).and_then(|at| self.overrides.get_mut(at)) {
                chosen.applied.push(had);
            }
            let mut beside = Vec::new();
            for other in &mut self.tasks {
                if other.task.id != *id && other.from.is_some() && other.stage != Stage::Done {
                    other.beside.insert(id.clone());
                    beside.push(other.task.id.clone());
                }
            }
            self.advance(id, Stage::Executing, |it| {
                (it.level, it.from) = (Some(level), from);
                it.beside.extend(beside);
            });
        }
        if !self.out.contains(&job) {
            self.out.push(job);
        }
    }

    fn reopen(&mut self) {
        if self.ending.take().is_none_or(|ending| ending.outcome != RunOutcome::Failed) {
            return;
        }
        self.rejected_plans.clear();
        for tracked in self.tasks.iter_mut().filter(|it| it.stage.is_given_up()) {
            (tracked.stage, tracked.forgiven) = (Stage::Waiting, tracked.setbacks.len());
        }
    }
}

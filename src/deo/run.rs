//! A run as its journal has it.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_plain::derive_display_from_serialize;

use super::{
    AgentJob, EffortLevel, EffortScope, Limits, PlanTask, RunBaseline, RunEnding, RunEvent, RunOutcome, RunTerms,
    Setback, WorkEvidence,
};
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::journal::Record;
use crate::process::ProcessMark;
use crate::tools::evidence::Evidence;
use crate::work::Opinion;
use crate::work::seat::Spending;

/// The first, and two retries.
pub const TRIES: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct DeoRun {
    pub terms: RunTerms,
    pub limits: Limits,
    /// What was wrong with each plan that was turned down.
    pub rejected_plans: Vec<Vec<String>>,
    pub tasks: Vec<TrackedTask>,
    pub baseline: Option<RunBaseline>,
    /// The jobs that were handed to an agent, and not yet answered.
    pub out: Vec<AgentJob>,
    pub last_dispatch: Time,
    pub whole: Option<WorkEvidence>,
    pub ruling: Option<Opinion>,
    /// How the last process left it.
    pub ending: Option<RunEnding>,
    /// Of the commands that the last process started.
    pub marks: Vec<ProcessMark>,
    pub spending: Spending,
    overrides: Vec<Override>,
    branch: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct TrackedTask {
    pub task: PlanTask,
    pub stage: TaskStage,
    /// Of its latest dispatch.
    pub level: Option<EffortLevel>,
    pub setbacks: Vec<Setback>,
    /// The content that its latest try started from, and what that try made of it.
    pub from: Option<String>,
    pub result: Option<String>,
    /// The tasks that were unfinished at the same time.
    pub beside: BTreeSet<String>,
    pub notes: String,
    pub proof: Option<WorkEvidence>,
    /// The verifier's reason, or what blocks it.
    pub reason: String,
    pub commit: Option<String>,
    /// Its setbacks from before the run was reopened.
    forgiven: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskStage {
    #[default]
    Waiting,
    #[serde(rename = "running")]
    Executing,
    Checking,
    Verifying,
    #[serde(rename = "verifying")]
    Landing,
    /// How a report shows a task that was under way when the run stopped.
    Stopped,
    Done,
    Failed,
    Blocked,
}

#[derive(Clone, Debug)]
struct Override {
    scope: EffortScope,
    level: EffortLevel,
    /// The tasks that have been dispatched since, each with the setbacks that it had by then.
    applied: Vec<(String, usize)>,
}

derive_display_from_serialize!(TaskStage);

impl TaskStage {
    /// Whether the task holds a job and its files.
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Executing | Self::Checking | Self::Verifying | Self::Landing)
    }

    pub fn is_given_up(self) -> bool {
        matches!(self, Self::Failed | Self::Blocked)
    }
}

impl DeoRun {
    pub fn of(records: impl IntoIterator<Item = Record<RunEvent>>) -> Self {
        let mut run = Self::default();
        records.into_iter().for_each(|record| run.apply(record));
        run
    }

    pub fn task(&self, id: &str) -> Result<&TrackedTask> {
        let unknown = || Error::cannot(format!("the journal has no task `{id}`"), "Start a new run.");
        self.tasks.iter().find(|it| it.task.id == id).ok_or_else(unknown)
    }

    pub fn at(&self, stage: TaskStage) -> impl Iterator<Item = &TrackedTask> {
        self.tasks.iter().filter(move |it| it.stage == stage)
    }

    pub fn ended_as(&self, outcome: RunOutcome) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.outcome == outcome)
    }

    pub fn is_in_place(&self) -> bool {
        self.terms.base.is_none()
    }

    pub fn branch(&self) -> Option<&str> {
        self.branch.as_deref().or_else(|| self.baseline.as_ref()?.branch.as_deref())
    }

    /// The project before any task.
    pub fn first_content(&self) -> &str {
        self.baseline.as_ref().map_or("", |baseline| &baseline.content)
    }

    /// What the checks showed before any task.
    pub fn on_base(&self) -> &[Evidence] {
        self.baseline.as_ref().map_or(&[], |baseline| &baseline.evidence)
    }

    pub fn has_checks(&self) -> bool {
        !self.on_base().is_empty()
    }

    /// The effort of the task's next dispatch. The user's choice is taken as it is, and only later setbacks raise it.
    pub fn next_level(&self, TrackedTask { task, setbacks, .. }: &TrackedTask) -> EffortLevel {
        let Some(chosen) = self.override_for(task).and_then(|at| self.overrides.get(at)) else {
            return task.effort.after(setbacks.len());
        };
        let before = chosen.applied.iter().find(|(id, _)| *id == task.id).map_or(setbacks.len(), |(_, had)| *had);
        chosen.level.after(setbacks.len().saturating_sub(before))
    }

    /// A task's own override beats its swarm's, which beats the one for all.
    fn override_for(&self, task: &PlanTask) -> Option<usize> {
        let last = |fits: &dyn Fn(&EffortScope) -> bool| self.overrides.iter().rposition(|it| fits(&it.scope));
        last(&|scope| matches!(scope, EffortScope::Task(id) if *id == task.id))
            .or_else(|| last(&|scope| matches!(scope, EffortScope::Swarm(name) if task.is_in(name))))
            .or_else(|| last(&|scope| *scope == EffortScope::All))
    }

    fn apply(&mut self, Record { at, event }: Record<RunEvent>) {
        match event {
            RunEvent::Started(terms) => self.terms = terms,
            RunEvent::Limited(Limits { jobs, budget_usd, cap_usd }) => {
                let old = self.limits;
                self.limits = Limits {
                    jobs: jobs.or(old.jobs),
                    budget_usd: budget_usd.or(old.budget_usd),
                    cap_usd: cap_usd.or(old.cap_usd),
                };
            }
            RunEvent::Driven => (self.marks, self.ending) = (Vec::new(), None),
            RunEvent::Marked { mark } => self.marks.push(mark),
            RunEvent::Reopened => self.reopen(),
            RunEvent::Dispatched { job, level, from } => {
                self.last_dispatch = at;
                self.dispatch(job, level, from);
            }
            RunEvent::PlanRejected { faults } => {
                self.out.clear();
                self.rejected_plans.push(faults);
            }
            RunEvent::Planned { tasks } => {
                self.out.clear();
                self.tasks = tasks.into_iter().map(|task| TrackedTask { task, ..TrackedTask::default() }).collect();
            }
            RunEvent::Prepared(baseline) => self.baseline = Some(baseline),
            RunEvent::Worked { task, result, notes } => {
                self.advance(&task, TaskStage::Checking, |it| (it.result, it.notes) = (Some(result), notes));
            }
            RunEvent::Checked { task: Some(task), proof } => {
                self.advance(&task, TaskStage::Verifying, |it| it.proof = Some(proof));
            }
            RunEvent::Checked { task: None, proof } => self.whole = Some(proof),
            RunEvent::Approved { task, reason } => self.advance(&task, TaskStage::Landing, |it| it.reason = reason),
            RunEvent::Landed { task, commit, branch } => {
                self.branch = branch;
                self.advance(&task, TaskStage::Done, |it| it.commit = commit);
            }
            RunEvent::Blocked { task, why } => self.advance(&task, TaskStage::Blocked, |it| it.reason = why),
            RunEvent::Rejected { task, setback } => self.advance(&task, TaskStage::Executing, |it| {
                it.setbacks.push(setback);
                it.proof = None;
                if it.setbacks.len() >= it.forgiven + TRIES {
                    it.stage = TaskStage::Failed;
                }
            }),
            RunEvent::Judged(opinion) => {
                self.out.clear();
                self.ruling = Some(opinion);
            }
            RunEvent::EffortSet { scope, level } => self.overrides.push(Override { scope, level, applied: Vec::new() }),
            RunEvent::Ended(ending) => self.ending = Some(ending),
            RunEvent::Spend(spend) => self.spending.apply(at, &spend),
        }
    }

    fn advance(&mut self, id: &str, stage: TaskStage, change: impl FnOnce(&mut TrackedTask)) {
        self.out.retain(|job| job.task() != Some(id));
        if let Some(tracked) = self.tasks.iter_mut().find(|it| it.task.id == id) {
            tracked.stage = stage;
            change(tracked);
        }
    }

    fn dispatch(&mut self, job: AgentJob, level: EffortLevel, from: Option<String>) {
        if let AgentJob::Execute(id) = &job
            && let Ok(tracked) = self.task(id)
        {
            let had = (id.clone(), tracked.setbacks.len());
            if let Some(chosen) = self.override_for(&tracked.task).and_then(|at| self.overrides.get_mut(at)) {
                chosen.applied.push(had);
            }
            let mut beside = Vec::new();
            for other in &mut self.tasks {
                if other.task.id != *id && other.from.is_some() && other.stage != TaskStage::Done {
                    other.beside.insert(id.clone());
                    beside.push(other.task.id.clone());
                }
            }
            self.advance(id, TaskStage::Executing, |it| {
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
            (tracked.stage, tracked.forgiven) = (TaskStage::Waiting, tracked.setbacks.len());
        }
    }
}

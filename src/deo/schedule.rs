//! Which steps of a run are due, and how it ends when none is.

use super::run::TRIES;
use super::{AgentJob, DeoRun, RunEnding, RunOutcome, TaskStage, TrackedTask, claim};
use crate::text;
use crate::work::{Opinion, Vote};

/// The first, and one more with the errors.
const PLANS: usize = 2;

/// Only an agent's needs a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DueStep {
    Agent(AgentJob),
    Prepare,
    Check(String),
    Land(String),
    CheckWhole,
}

impl DueStep {
    pub fn job(&self) -> Option<&AgentJob> {
        if let Self::Agent(job) = self { Some(job) } else { None }
    }

    pub fn task(&self) -> Option<&str> {
        match self {
            Self::Agent(job) => job.task(),
            Self::Check(task) | Self::Land(task) => Some(task),
            Self::Prepare | Self::CheckWhole => None,
        }
    }
}

impl DeoRun {
    /// The steps that can be taken side by side. A step stays due until its result is in the journal.
    pub fn due(&self, jobs: usize) -> Vec<DueStep> {
        let only = match self {
            Self { ruling: Some(_), .. } => None,
            _ if self.tasks.is_empty() => (self.rejected_plans.len() < PLANS).then_some(DueStep::Agent(AgentJob::Plan)),
            Self { baseline: None, .. } => Some(DueStep::Prepare),
            _ if self.tasks.iter().any(|it| it.stage != TaskStage::Done) => return self.task_steps(jobs),
            Self { whole: None, .. } => Some(DueStep::CheckWhole),
            _ => Some(DueStep::Agent(AgentJob::Final)),
        };
        only.into_iter().collect()
    }

    fn task_steps(&self, jobs: usize) -> Vec<DueStep> {
        // In place the checks see everyone's files, so writing and judging take turns.
        let in_turns = self.is_in_place() && self.has_checks();
        let writing = self.out.iter().any(|job| matches!(job, AgentJob::Execute(_)));
        let judging = self.tasks.iter().any(|it| it.stage.is_under_way() && it.stage != TaskStage::Executing);
        let step = |tracked: &TrackedTask| {
            let id = tracked.task.id.clone();
            match tracked.stage {
                TaskStage::Checking => (!(in_turns && writing)).then_some(DueStep::Check(id)),
                TaskStage::Verifying => Some(DueStep::Agent(AgentJob::Verify(id))),
                TaskStage::Landing => Some(DueStep::Land(id)),
                _ => {
                    let job = AgentJob::Execute(id);
                    (!(in_turns && judging) || self.out.contains(&job)).then_some(DueStep::Agent(job))
                }
            }
        };
        self.admitted(jobs).into_iter().filter_map(step).collect()
    }

    /// The tasks that are under way, and those that can join them.
    fn admitted(&self, jobs: usize) -> Vec<&TrackedTask> {
        let mut admitted: Vec<&TrackedTask> = self.tasks.iter().filter(|it| it.stage.is_under_way()).collect();
        for candidate in self.at(TaskStage::Waiting).filter(|it| self.awaited(it).is_empty()) {
            let clashes = |other: &&TrackedTask| claim::overlap(&candidate.task.files, &other.task.files);
            if admitted.len() < jobs && !admitted.iter().any(clashes) {
                admitted.push(candidate);
            }
        }
        admitted
    }

    /// The task's dependencies that are not done.
    pub fn awaited<'a>(&self, tracked: &'a TrackedTask) -> Vec<&'a str> {
        let is_done = |id: &str| self.task(id).is_ok_and(|other| other.stage == TaskStage::Done);
        tracked.task.depends_on.iter().map(String::as_str).filter(|id| !is_done(id)).collect()
    }

    /// How a run ends that has no step due.
    pub fn conclusion(&self) -> RunEnding {
        match (&self.ruling, self.rejected_plans.last()) {
            (Some(Opinion { verdict: Vote::Pass, reason }), _) => RunOutcome::Complete.because(reason),
            (Some(Opinion { reason, .. }), _) => RunOutcome::Failed.because(format!("the final gate failed: {reason}")),
            (None, Some(faults)) if self.tasks.is_empty() => {
                RunOutcome::Failed.because(format!("the planner gave no sound plan: {}", faults.join("; ")))
            }
            (None, _) => {
                let failed = self.at(TaskStage::Failed).map(|it| format!("{} failed {TRIES} tries", it.task.id));
                let blocked = self.at(TaskStage::Blocked).map(|it| format!("{} is blocked", it.task.id));
                RunOutcome::Failed.because(text::some(&failed.chain(blocked).collect::<Vec<_>>(), 5))
            }
        }
    }
}

//! Which steps of a run are due, and how it ends when none is.

use super::claim;
use super::event::{Ending, Job, RunOutcome};
use super::run::{Run, Stage, TRIES, Tracked};
use crate::text;
use crate::work::seat::{Opinion, Vote};

/// The first, and one more with the errors.
const PLANS: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Agent(Job),
    Own(InternalStep),
}

/// A step that needs no model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InternalStep {
    Prepare,
    Check(String),
    Land(String),
    CheckWhole,
}

impl Step {
    pub fn task(&self) -> Option<&str> {
        match self {
            Self::Agent(job) => job.task(),
            Self::Own(InternalStep::Check(task) | InternalStep::Land(task)) => Some(task),
            Self::Own(InternalStep::Prepare | InternalStep::CheckWhole) => None,
        }
    }
}

impl Run {
    /// The steps that can be taken side by side. A step stays due until its result is in the journal.
    pub fn due(&self, jobs: usize) -> Vec<Step> {
        let only = match self {
            Self { ruling: Some(_), .. } => None,
            _ if self.tasks.is_empty() => (self.rejected_plans.len() < PLANS).then_some(Step::Agent(Job::Plan)),
            Self { footing: None, .. } => Some(Step::Own(InternalStep::Prepare)),
            _ if self.tasks.iter().any(|it| it.stage != Stage::Done) => return self.task_steps(jobs),
            Self { whole: None, .. } => Some(Step::Own(InternalStep::CheckWhole)),
            _ => Some(Step::Agent(Job::Final)),
        };
        only.into_iter().collect()
    }

    fn task_steps(&self, jobs: usize) -> Vec<Step> {
        // In place the checks see everyone's files, so writing and judging take turns.
        let in_turns = self.is_in_place() && self.has_checks();
        let writing = self.out.iter().any(|job| matches!(job, Job::Execute(_)));
        let judging = self.tasks.iter().any(|it| it.stage.is_under_way() && it.stage != Stage::Executing);
        let step = |tracked: &Tracked| {
            let id = tracked.task.id.clone();
            match tracked.stage {
                Stage::Checking => (!(in_turns && writing)).then_some(Step::Own(InternalStep::Check(id))),
                Stage::Verifying => Some(Step::Agent(Job::Verify(id))),
                Stage::Landing => Some(Step::Own(InternalStep::Land(id))),
                _ => {
                    let job = Job::Execute(id);
                    (!(in_turns && judging) || self.out.contains(&job)).then_some(Step::Agent(job))
                }
            }
        };
        self.admitted(jobs).into_iter().filter_map(step).collect()
    }

    /// The tasks that are under way, and those that can join them.
    fn admitted(&self, jobs: usize) -> Vec<&Tracked> {
        let mut admitted: Vec<&Tracked> = self.tasks.iter().filter(|it| it.stage.is_under_way()).collect();
        for candidate in self.at(Stage::Waiting).filter(|it| self.awaited(it).is_empty()) {
            let clashes = |other: &&Tracked| claim::overlap(&candidate.task.files, &other.task.files);
            if admitted.len() < jobs && !admitted.iter().any(clashes) {
                admitted.push(candidate);
            }
        }
        admitted
    }

    /// The task's dependencies that are not done.
    pub fn awaited<'a>(&self, tracked: &'a Tracked) -> Vec<&'a str> {
        let is_done = |id: &str| self.task(id).is_ok_and(|other| other.stage == Stage::Done);
        tracked.task.depends_on.iter().map(String::as_str).filter(|id| !is_done(id)).collect()
    }

    /// How a run ends that has no step due.
    pub fn conclusion(&self) -> Ending {
        match (&self.ruling, self.rejected_plans.last()) {
            (Some(Opinion { verdict: Vote::Pass, reason }), _) => RunOutcome::Complete.because(reason),
            (Some(Opinion { reason, .. }), _) => RunOutcome::Failed.because(format!("the final gate failed: {reason}")),
            (None, Some(faults)) if self.tasks.is_empty() => {
                RunOutcome::Failed.because(format!("the planner gave no sound plan: {}", faults.join("; ")))
            }
            (None, _) => {
                let failed = self.at(Stage::Failed).map(|it| format!("{} failed {TRIES} tries", it.task.id));
                let blocked = self.at(Stage::Blocked).map(|it| format!("{} is blocked", it.task.id));
                RunOutcome::Failed.because(text::some(&failed.chain(blocked).collect::<Vec<_>>(), 5))
            }
        }
    }
}

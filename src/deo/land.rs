//! Puts verified work on the run's branch. A driver can die between a step and its record, so each can be repeated.

use std::sync::PoisonError;

use super::engine::rejection;
use super::{DeoRun, Engine, PlanTask, RunEvent, TaskStage, WorkLocation};
use crate::error::Result;
use crate::text;
use crate::work::worktree::{Merge, Store};

pub const BRANCH_PREFIX: &str = "deo";

impl Engine<'_> {
    /// Of a task's commit. The run's id keeps it apart from the same work in another run.
    pub(super) fn message(&self, task: &PlanTask) -> String {
        format!("{}\n\n{}\n\nDEO-Run: {}", task.name(), task.spec.trim(), self.store.id)
    }

    pub(super) fn land(&self, id: &str) -> Result<()> {
        let _turn = self.landing.lock().unwrap_or_else(PoisonError::into_inner);
        let run = &self.store.run()?;
        let (tracked, task) = (run.task(id)?, id.to_owned());
        let (WorkLocation::Branch { store, .. }, Some(work)) = (&self.location, &tracked.result) else {
            return self.enter(RunEvent::Landed { task, commit: None, branch: None });
        };
        let branch = branch_for(store, run, work)?;
        self.enter(match store.land(&branch, work, &self.message(&tracked.task))? {
            Merge::Clean(commit) => RunEvent::Landed { task, commit: Some(commit), branch: Some(branch) },
            Merge::Conflicts(paths) => {
                rejection(id, format!("it conflicts with work that landed meanwhile, in {}", text::some(&paths, 5)))
            }
        })
    }
}

/// The run's branch: the recorded one, or one whose record was lost, or else a new one that starts with `work`.
fn branch_for(store: &Store, run: &DeoRun, work: &str) -> Result<String> {
    if let Some(branch) = run.branch() {
        return Ok(branch.to_owned());
    }
    for verified in run.at(TaskStage::Landing).filter_map(|it| it.result.as_ref()) {
        if let Some(branch) = store.branch_with(BRANCH_PREFIX, verified)? {
            return Ok(branch);
        }
    }
    store.create_branch(BRANCH_PREFIX, &run.terms.goal, work)
}

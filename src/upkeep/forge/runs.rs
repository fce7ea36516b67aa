//! The CI runs that stand failed.

use std::collections::HashSet;
use std::env;

use serde::Deserialize;
use serde_json::Value;

use super::{Forge, ForgeResult};

/// The rest run a pull request's code, and a fork chooses such a run's branch and workflow names.
const OWN_EVENTS: [&str; 4] = ["push", "schedule", "workflow_dispatch", "repository_dispatch"];
const FAILURES: [&str; 3] = ["failure", "timed_out", "startup_failure"];
/// The workflow that `loop schedule` writes, and the example for many repositories.
const LOOP_WORKFLOWS: [&str; 2] = ["hookbin loop", "hookbin fleet"];
const FIELDS: &str = "workflowName,workflowDatabaseId,headSha,url,conclusion,event,createdAt";
/// How many runs one list holds.
const LISTED: usize = 100;

/// One run of CI. It has no title, which would be a commit message by anyone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkflowRun {
    #[serde(rename = "workflowName")]
    pub workflow: String,
    #[serde(rename = "headSha")]
    pub commit: String,
    pub url: String,
    workflow_database_id: u64,
    conclusion: String,
    event: String,
    /// In UTC, so that its text sorts.
    created_at: String,
}

impl WorkflowRun {
    fn has_failed(&self) -> bool {
        FAILURES.contains(&self.conclusion.as_str())
    }

    /// Whether it says how the project's own code stands. A tick that fails says nothing of that.
    fn is_verdict(&self) -> bool {
        let is_running_us = env::var("GITHUB_WORKFLOW").is_ok_and(|name| name == self.workflow) && self.event != "push";
        OWN_EVENTS.contains(&self.event.as_str())
            && (self.has_failed() || self.conclusion == "success")
            && !(is_running_us || LOOP_WORKFLOWS.contains(&self.workflow.as_str()))
    }
}

impl Forge {
    /// The workflows whose latest verdict on `branch` is a failure.
    pub fn failed_runs(&self, branch: &str) -> ForgeResult<Vec<WorkflowRun>> {
        let mut runs = self.runs(branch, &[])?;
        if runs.len() >= LISTED {
            runs.extend(self.buried_runs(branch, &runs)?);
        }
        Ok(latest_verdicts(runs).filter(WorkflowRun::has_failed).collect())
    }

    /// The last failure of each workflow that has no verdict among the `recent` runs, and its successes.
    fn buried_runs(&self, branch: &str, recent: &[WorkflowRun]) -> ForgeResult<Vec<WorkflowRun>> {
        let mut failures = Vec::new();
        for status in FAILURES {
            failures.extend(self.runs(branch, &["--status", status])?);
        }
        // A workflow that was deleted or disabled keeps its last failure for good. Without the list, none is ruled out.
        let active: Vec<Value> =
            self.rows(&["workflow", "list", "--limit", "1000", "--json", "id"]).unwrap_or_default();
        let is_open = |run: &WorkflowRun| {
            (active.is_empty() || active.iter().any(|workflow| workflow["id"] == run.workflow_database_id))
                && !recent.iter().any(|other| other.workflow == run.workflow && other.is_verdict())
        };
        let mut runs = Vec::new();
        for failure in latest_verdicts(failures).filter(is_open) {
            let workflow = failure.workflow_database_id.to_string();
            runs.push(failure);
            runs.extend(self.runs(branch, &["--status", "success", "--workflow", &workflow])?);
        }
        Ok(runs)
    }

    fn runs(&self, branch: &str, filter: &[&str]) -> ForgeResult<Vec<WorkflowRun>> {
        self.rows(
            &[&["run", "list", "--branch", branch, "--limit", &LISTED.to_string(), "--json", FIELDS], filter].concat(),
        )
    }
}

fn latest_verdicts(mut runs: Vec<WorkflowRun>) -> impl Iterator<Item = WorkflowRun> {
    runs.sort_by(|one, other| other.created_at.cmp(&one.created_at));
    let mut judged = HashSet::new();
    runs.into_iter().filter(move |run| run.is_verdict() && judged.insert(run.workflow.clone()))
}

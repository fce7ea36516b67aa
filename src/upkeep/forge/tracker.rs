//! Issues, open pull requests, labels and CI runs. Their text is as strangers wrote it.

use std::collections::HashSet;

use serde::{Deserialize, Deserializer};

use super::people::User;
use super::{Forge, ForgeError, ForgeResult};
use crate::error::Result;

/// The rest run a pull request's code, and a fork chooses such a run's branch and workflow names.
const OWN_EVENTS: [&str; 4] = ["push", "schedule", "workflow_dispatch", "repository_dispatch"];
const FAILURES: [&str; 3] = ["failure", "timed_out", "startup_failure"];

/// An open issue or pull request. Comments are never fetched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Post {
    pub number: u64,
    pub title: String,
    pub body: String,
    /// `None` for a deleted account.
    pub author: Option<User>,
    #[serde(deserialize_with = "names")]
    pub labels: Vec<String>,
    /// Empty for an issue.
    #[serde(rename = "headRefName")]
    pub branch: String,
    #[serde(rename = "isCrossRepository")]
    pub from_fork: bool,
}

impl Post {
    /// Whether it is a pull request from this project's own branch under `prefix`, such as `loop`.
    pub fn is_from(&self, prefix: &str) -> bool {
        !self.from_fork && self.branch.strip_prefix(prefix).is_some_and(|rest| rest.starts_with('/'))
    }
}

/// It has no title, which would be a commit message by anyone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct FailedRun {
    #[serde(rename = "workflowName")]
    pub workflow: String,
    #[serde(rename = "headSha")]
    pub commit: String,
    pub url: String,
    conclusion: String,
    event: String,
}

#[derive(Deserialize)]
struct Label {
    name: String,
}

fn names<'de, D: Deserializer<'de>>(labels: D) -> Result<Vec<String>, D::Error> {
    Ok(Option::<Vec<Label>>::deserialize(labels)?.into_iter().flatten().map(|label| label.name).collect())
}

impl Forge {
    /// The newest open issues.
    pub fn issues(&self) -> ForgeResult<Vec<Post>> {
        let fields = "number,title,body,author,labels";
        match self.rows(&["issue", "list", "--state", "open", "--limit", "200", "--json", fields]) {
            Err(ForgeError::Failed(said)) if said.contains("has disabled issues") => Ok(Vec::new()),
            issues => issues,
        }
    }

    pub fn open_pulls(&self) -> ForgeResult<Vec<Post>> {
        let fields = "number,title,body,author,labels,headRefName,isCrossRepository";
        self.rows(&["pr", "list", "--state", "open", "--limit", "1000", "--json", fields])
    }

    /// The workflows whose latest verdict on `branch` is a failure.
    pub fn failed_runs(&self, branch: &str) -> ForgeResult<Vec<FailedRun>> {
        let fields = "workflowName,headSha,url,conclusion,event";
        let mut runs: Vec<FailedRun> =
            self.rows(&["run", "list", "--branch", branch, "--limit", "100", "--json", fields])?;
        let mut judged = HashSet::new();
        runs.retain(|run| {
            let failed = FAILURES.contains(&run.conclusion.as_str());
            let is_verdict = OWN_EVENTS.contains(&run.event.as_str()) && (failed || run.conclusion == "success");
            is_verdict && judged.insert(run.workflow.clone()) && failed
        });
        Ok(runs)
    }

    /// The labels that the project has.
    pub fn labels(&self) -> ForgeResult<Vec<String>> {
        let labels: Vec<Label> = self.rows(&["label", "list", "--limit", "1000", "--json", "name"])?;
        Ok(labels.into_iter().map(|label| label.name).collect())
    }

    /// Gives existing labels to an issue.
    pub fn add_labels(&self, issue: u64, labels: &[impl AsRef<str>]) -> ForgeResult<()> {
        if labels.is_empty() {
            return Ok(());
        }
        // gh reads the value as CSV, so a comma in one name would otherwise make two labels of it.
        let field = |name: &str| {
            if name.contains([',', '"']) { format!("\"{}\"", name.replace('"', "\"\"")) } else { name.into() }
        };
        let fields: Vec<String> = labels.iter().map(|label| field(label.as_ref())).collect();
        self.call(&["issue", "edit", &issue.to_string(), "--add-label", &fields.join(",")], b"").map(drop)
    }
}

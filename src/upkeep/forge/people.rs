//! Who may write to the project, and whose word stands behind a text.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value;

use super::{Forge, ForgeResult};
use crate::clock::Time;

const HISTORY: &str = "lastEditedAt timelineItems(last: 100, itemTypes: [LABELED_EVENT, RENAMED_TITLE_EVENT]) { nodes { \
    __typename ... on LabeledEvent { createdAt actor { login } label { name } } \
    ... on RenamedTitleEvent { createdAt } } }";

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct User {
    #[serde(default)]
    pub login: String,
}

impl Forge {
    /// The logins of those who may push, in lower case.
    pub fn collaborators(&self) -> ForgeResult<HashSet<String>> {
        let path = "repos/{owner}/{repo}/collaborators?per_page=100";
        let rows: Vec<Value> = self.rows(&["api", path, "--paginate", "--hostname", &self.host()?])?;
        let writers = rows.iter().filter(|row| row["permissions"]["push"] == true);
        Ok(writers.filter_map(|row| row["login"].as_str()).map(str::to_ascii_lowercase).collect())
    }

    /// The authors of the latest commits up to `tip`, by commit id. One with no account has an empty login.
    pub fn commit_authors(&self, tip: &str) -> ForgeResult<HashMap<String, String>> {
        let path = format!("repos/{{owner}}/{{repo}}/commits?per_page=100&sha={tip}");
        let rows: Vec<Value> = self.rows(&["api", &path, "--hostname", &self.host()?])?;
        let word = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        Ok(rows.iter().map(|row| (word(&row["sha"]), word(&row["author"]["login"]))).collect())
    }

    /// Who last gave `label` to an issue or pull request, provided that its title and body have not changed since.
    pub fn voucher(&self, number: u64, label: &str) -> ForgeResult<Option<User>> {
        let query = format!(
            "query=query($owner: String!, $name: String!) {{ repository(owner: $owner, name: $name) {{ \
             issueOrPullRequest(number: {number}) {{ ... on Issue {{ {HISTORY} }} ... on PullRequest {{ {HISTORY} }} }} }} }}"
        );
        let host = self.host()?;
        let args = ["api", "graphql", "-F", "owner={owner}", "-F", "name={repo}", "-f", &query, "--hostname", &host];
        Ok(voucher_in(&self.value(&args)?["data"]["repository"]["issueOrPullRequest"], label))
    }
}

fn voucher_in(post: &Value, label: &str) -> Option<User> {
    let time = |value: &Value| value.as_str().and_then(Time::parse);
    let events = post["timelineItems"]["nodes"].as_array()?;
    let is_ours = |event: &&Value| event["label"]["name"].as_str().is_some_and(|name| name.eq_ignore_ascii_case(label));
    let labelled = events.iter().rfind(is_ours)?;
    let labelled_at = time(&labelled["createdAt"])?;
    let renames = events.iter().filter(|event| event["__typename"] == "RenamedTitleEvent");
    let mut edits =
        renames.map(|event| &event["createdAt"]).chain([post.get("lastEditedAt")?]).filter(|at| !at.is_null());
    let login = labelled["actor"]["login"].as_str()?.to_owned();
    edits.all(|at| time(at).is_some_and(|at| at < labelled_at)).then_some(User { login })
}

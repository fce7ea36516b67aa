//! Issues, open pull requests and labels. Their text is as strangers wrote it.

use serde::{Deserialize, Deserializer};

use super::people::User;
use super::{Forge, ForgeError, ForgeResult};
use crate::error::Result;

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

    /// The labels that the project has.
    pub fn labels(&self) -> ForgeResult<Vec<String>> {
        let labels: Vec<Label> = self.rows(&["label", "list", "--limit", "1000", "--json", "name"])?;
        Ok(labels.into_iter().map(|label| label.name).collect())
    }

    /// Gives existing labels to an issue.
    pub fn add_labels(&self, issue: u64, labels: &[impl AsRef<str>]) -> ForgeResult<()> {
        // gh reads the value as CSV, so a comma in one name would otherwise make two labels of it.
        let field = |name: &str| {
            if name.contains([',', '"']) { format!("\"{}\"", name.replace('"', "\"\"")) } else { name.into() }
        };
        let fields: Vec<String> = labels.iter().map(|label| field(label.as_ref())).collect();
        self.call(&["issue", "edit", &issue.to_string(), "--add-label", &fields.join(",")], b"").map(drop)
    }
}

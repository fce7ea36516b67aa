//! GitHub Actions: the base of the event that it runs, annotations, and the step summary.

use std::fs::File;
use std::io::Write;
use std::{env, fmt};

use serde_json::Value;

use super::base::BaseRef;
use crate::error::{At, Error, Result};
use crate::git::Git;
use crate::redact::redact;
use crate::{folders, text};

const NAME_THE_BASE: &str = "Name the base with --base.";

/// This process is a step of a workflow.
#[derive(Clone, Copy, Debug)]
pub struct Actions(());

impl Actions {
    pub fn detect() -> Option<Self> {
        variable("GITHUB_ACTIONS").filter(|value| value == "true").map(|_| Self(()))
    }

    /// `None` for an event that tells of no base.
    pub(super) fn target(self, git: &Git) -> Result<Option<BaseRef>> {
        let event = event();
        let field = |pointer: &str| Some(event.as_ref().ok()?.pointer(pointer)?.as_str()?.to_owned());
        if let Some(branch) = variable("GITHUB_BASE_REF").or_else(|| field("/pull_request/base/ref")) {
            return of_pull_request(git, branch, field("/pull_request/head/sha")).map(Some);
        }
        if let Some(commit) = field("/merge_group/base_sha") {
            return Ok(Some(BaseRef::Revision(commit)));
        }
        let default = field("/repository/default_branch");
        let pushed = field("/ref").or_else(|| variable("GITHUB_REF"));
        // A topic branch answers for all its commits, or a second push would clear the first one's weakening.
        let is_topic = variable("GITHUB_REF_PROTECTED").is_none_or(|value| value != "true")
            && default.as_ref().zip(pushed).is_some_and(|(default, pushed)| pushed != format!("refs/heads/{default}"));
        Ok(match field("/before") {
            Some(before) if !is_topic && before.contains(|digit| digit != '0') => Some(BaseRef::Revision(before)),
            Some(_) => Some(BaseRef::RemoteBranch(default.unwrap_or("HEAD".to_owned()))),
            None => event.and(Ok(default.map(BaseRef::RemoteBranch)))?,
        })
    }

    pub fn add_to_summary(self, markdown: &str) -> Result<()> {
        let Some(path) = folders::from_env("GITHUB_STEP_SUMMARY") else { return Ok(()) };
        let mut file = File::options().create(true).append(true).open(&path).at("write", &path)?;
        writeln!(file, "\n{markdown}").at("write", &path)
    }

    /// `log`, with nothing left in it that the runner would take for a command.
    pub fn defuse(self, log: &str) -> String {
        let plain = anstream::adapter::strip_str(log).to_string().replace("##[", "## [");
        let line = |line: &str| format!("{}{line}", if line.trim_start().starts_with("::") { "| " } else { "" });
        plain.split_inclusive(['\n', '\r']).map(line).collect()
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn event() -> Result<Value> {
    let Some(path) = folders::from_env("GITHUB_EVENT_PATH") else { return Ok(Value::Null) };
    serde_json::from_str(&text::read(&path)?)
        .map_err(|error| Error::cannot(format!("the event in {} is no JSON: {error}", path.display()), NAME_THE_BASE))
}

/// actions/checkout takes a trial merge of the pull request. Its first parent is the base, where the event's may be old.
fn of_pull_request(git: &Git, branch: String, tip: Option<String>) -> Result<BaseRef> {
    let is_default_checkout = variable("GITHUB_SHA") == Some(git.text(&["rev-parse", "HEAD"])?);
    if is_default_checkout && variable("GITHUB_EVENT_NAME").is_some_and(|name| name == "pull_request_target") {
        let problem = "under `pull_request_target` the checkout is not the pull request, so there is nothing to judge";
        return Err(Error::cannot(problem, "Run the workflow on `pull_request`."));
    }
    // Only the commit's own text names parents that a shallow clone lacks.
    let commit = git.text(&["cat-file", "commit", "HEAD"])?;
    let headers = commit.lines().take_while(|line| !line.is_empty());
    let parents: Vec<&str> = headers.filter_map(|line| line.strip_prefix("parent ")).collect();
    let is_merge_ref = is_default_checkout && variable("GITHUB_REF").is_some_and(|name| name.ends_with("/merge"));
    Ok(match parents[..] {
        [base, merged] if is_merge_ref || tip.as_deref() == Some(merged) => BaseRef::Revision(base.to_owned()),
        _ => BaseRef::RemoteBranch(branch),
    })
}

#[derive(Clone, Copy, Debug, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum AnnotationLevel {
    Notice,
    Error,
}

/// A remark that GitHub shows on the run, and beside its line in the pull request.
#[derive(Debug)]
pub struct Annotation {
    pub level: AnnotationLevel,
    pub title: &'static str,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

impl fmt::Display for Annotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        write!(f, "::{} ", self.level)?;
        if let Some(file) = &self.file {
            write!(f, "file={},", data(file).replace(':', "%3A").replace(',', "%2C"))?;
        }
        if let Some(line) = self.line {
            write!(f, "line={line},")?;
        }
        write!(f, "title={}::{}", self.title, data(&redact(&self.message)))
    }
}

#[test]
fn users_text_is_no_command_to_the_runner() {
    let (file, message) = (Some("a,b::c%.py".to_owned()), "100%\r\n::add-mask::x".to_owned());
    let annotation = Annotation { level: AnnotationLevel::Error, title: "T", file, line: Some(2), message };
    assert_eq!(annotation.to_string(), "::error file=a%2Cb%3A%3Ac%25.py,line=2,title=T::100%25%0D%0A::add-mask::x");
    assert_eq!(Actions(()).defuse("a::b\n \x1b[1m::x::\r::y::\n##[z]"), "a::b\n|  ::x::\r| ::y::\n## [z]");
}

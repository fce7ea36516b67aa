//! GitHub, through the optional `gh` CLI. "Could not look" is an error here, and never an empty list.

pub mod people;
pub mod pulls;
#[cfg(all(test, unix))]
pub mod tests;
pub mod tracker;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::git::Repository;
use crate::process::{self, Finished};
use crate::redact::redact;
use crate::text;

const LIMIT: Duration = Duration::from_secs(60);
const NEEDS_LOGIN: i32 = 4;

pub type ForgeResult<T> = Result<T, ForgeError>;

/// Why GitHub could not be asked. `?` turns it into an [`Error`] with the next step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ForgeError {
    #[error("`gh` is not installed")]
    Missing,
    #[error("`gh` is not logged in")]
    LoggedOut,
    #[error("the repository has no GitHub remote")]
    NotGitHub,
    /// An error, a time-out, or an answer that could not be read.
    #[error("{0}")]
    Failed(String),
    #[error("interrupted")]
    Interrupted,
}

impl From<ForgeError> for Error {
    fn from(blind: ForgeError) -> Self {
        let hint = match blind {
            ForgeError::Missing => "Install the GitHub CLI, or add its folder to PATH.",
            ForgeError::LoggedOut => "Run `gh auth login`.",
            ForgeError::NotGitHub => "Add one with `git remote add`.",
            ForgeError::Failed(_) => "Check `gh auth status` and the network, and try again.",
            ForgeError::Interrupted => return Self::Interrupted,
        };
        Self::cannot(blind.to_string(), hint)
    }
}

#[derive(Clone, Debug)]
pub struct Forge {
    program: PathBuf,
    folder: PathBuf,
    address: Option<ProjectUrl>,
    limit: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct ProjectUrl {
    host: String,
    /// `OWNER/NAME`.
    project: String,
}

impl Forge {
    /// The project behind `remote`, which is the one that work is fetched from and pushed to.
    pub fn new(repository: &Repository, remote: Option<&str>) -> Self {
        let url = remote.and_then(|remote| repository.git().text(&["remote", "get-url", "--", remote]).ok());
        let address = url.as_deref().and_then(ProjectUrl::parse);
        Self { program: "gh".into(), folder: repository.top.clone(), address, limit: LIMIT }
    }

    /// Runs `gh`, and gives what it prints.
    fn call(&self, args: &[&str], input: &[u8]) -> ForgeResult<Vec<u8>> {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder).args(args);
        command.envs([("GH_PROMPT_DISABLED", "1"), ("GH_NO_UPDATE_NOTIFIER", "1"), ("NO_COLOR", "1")]);
        for name in ["GH_REPO", "GH_FORCE_TTY", "CLICOLOR_FORCE", "GIT_DIR", "GIT_WORK_TREE"] {
            command.env_remove(name);
        }
        // Left to itself, gh prefers a remote named `upstream`. Only gh knows whether another host is a GitHub.
        if let Some(ProjectUrl { host, project }) = self.address.as_ref().filter(|address| address.host == "github.com")
        {
            command.env("GH_REPO", format!("{host}/{project}"));
        }
        let name = format!("gh {}", args.iter().take(2).copied().collect::<Vec<_>>().join(" "));
        match process::run(&mut command, input, self.limit) {
            Ok(finished) if finished.status.success() => Ok(finished.stdout),
            Ok(finished) => Err(diagnose(&name, &finished)),
            Err(Error::MissingProgram { .. }) => Err(ForgeError::Missing),
            Err(Error::Interrupted) => Err(ForgeError::Interrupted),
            Err(Error::TimedOut { limit, .. }) => {
                Err(ForgeError::Failed(Error::TimedOut { command: name, limit }.to_string()))
            }
            Err(error) => Err(ForgeError::Failed(error.to_string())),
        }
    }

    /// The rows of every page that a call prints.
    fn rows<T: DeserializeOwned>(&self, args: &[&str]) -> ForgeResult<Vec<T>> {
        let output = self.call(args, b"")?;
        // With nothing to list, some versions print nothing.
        let pages = serde_json::Deserializer::from_slice(&output).into_iter::<Vec<T>>();
        let pages: Vec<Vec<T>> = pages.collect::<Result<_, _>>().map_err(unreadable)?;
        Ok(pages.into_iter().flatten().collect())
    }

    fn value(&self, args: &[&str]) -> ForgeResult<serde_json::Value> {
        serde_json::from_slice(&self.call(args, b"")?).map_err(unreadable)
    }

    /// The host for `gh api`, which does not take it from the repository. A remote may name it by an SSH alias.
    fn host(&self) -> ForgeResult<String> {
        if let Some(address) = self.address.as_ref().filter(|address| address.host == "github.com") {
            return Ok(address.host.clone());
        }
        let project = self.value(&["repo", "view", "--json", "url"])?;
        Ok(project["url"]
            .as_str()
            .and_then(ProjectUrl::parse)
            .map_or_else(|| "github.com".into(), |address| address.host))
    }
}

impl ProjectUrl {
    /// Reads `https://host/owner/name.git` and `git@host:owner/name.git`.
    fn parse(url: &str) -> Option<Self> {
        let (authority, path) = url.split_once("://").map_or(url.split_once(':'), |(_, rest)| rest.split_once('/'))?;
        let host = authority.rsplit('@').next()?.split(':').next()?.to_ascii_lowercase();
        let path = path.trim_matches('/');
        let project = path.strip_suffix(".git").unwrap_or(path).to_owned();
        (!host.is_empty() && project.split('/').count() == 2).then_some(Self { host, project })
    }
}

fn diagnose(name: &str, finished: &Finished) -> ForgeError {
    let said = String::from_utf8_lossy(&finished.stderr);
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
    if says(&["known GitHub host", "no git remotes", "none of the git remotes"]) {
        ForgeError::NotGitHub
    } else if finished.status.code() == Some(NEEDS_LOGIN) || says(&["gh auth login", "HTTP 401"]) {
        ForgeError::LoggedOut
    } else {
        ForgeError::Failed(format!("`{name}` failed ({}): {}", finished.status, text::line(&redact(&said), 300)))
    }
}

/// The parser's own message would quote text that nobody has vetted.
fn unreadable(error: serde_json::Error) -> ForgeError {
    let (line, column) = (error.line(), error.column());
    ForgeError::Failed(format!("the answer of `gh` could not be read at line {line}, column {column}"))
}

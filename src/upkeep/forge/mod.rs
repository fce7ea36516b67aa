//! GitHub, through the optional `gh` CLI. "Could not look" is an error here, and never an empty list.

mod address;
pub mod people;
pub mod pulls;
pub mod runs;
#[cfg(all(test, unix))]
pub mod tests;
pub mod tracker;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use once_cell::sync::OnceCell;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::git::{Git, Repository};
use crate::process::{self, Finished};
use crate::text;
use address::{GITHUB, ProjectUrl};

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
    fn from(error: ForgeError) -> Self {
        let hint = match error {
            ForgeError::Missing => "Install the GitHub CLI, or add its folder to PATH.",
            ForgeError::LoggedOut => "Run `gh auth login`.",
            ForgeError::NotGitHub => {
                "Add one with `git remote add`, or for GitHub Enterprise run `gh auth login --hostname HOST`."
            }
            ForgeError::Failed(_) => "Check `gh auth status` and the network, and try again.",
            ForgeError::Interrupted => return Self::Interrupted,
        };
        Self::cannot(error.to_string(), hint)
    }
}

#[derive(Clone, Debug)]
pub struct Forge {
    program: PathBuf,
    folder: PathBuf,
    remote: Option<String>,
    address: OnceCell<ForgeResult<Option<ProjectUrl>>>,
    limit: Duration,
}

impl Forge {
    /// The project behind `remote`, which is the one that work is fetched from and pushed to.
    pub fn new(repository: &Repository, remote: Option<&str>) -> Self {
        let (folder, remote) = (repository.top.clone(), remote.map(str::to_owned));
        Self { program: "gh".into(), folder, remote, address: OnceCell::new(), limit: LIMIT }
    }

    /// `None` leaves it to `gh`, which then has no other remote to choose.
    fn address(&self) -> ForgeResult<Option<ProjectUrl>> {
        let find = || {
            let (git, Some(remote)) = (Git::new(&self.folder), &self.remote) else { return Ok(None) };
            let candidates = ProjectUrl::all_of(&git, remote);
            if candidates.is_empty() && git.text(&["remote"]).is_ok_and(|all| all == *remote) {
                return Ok(None);
            }
            for address in candidates {
                if self.is_github(&address.host)? {
                    return Ok(Some(address));
                }
            }
            Err(ForgeError::NotGitHub)
        };
        self.address.get_or_init(find).clone()
    }

    /// A host that `gh` has no login for is never named to it, since it would send `GH_ENTERPRISE_TOKEN` there.
    fn is_github(&self, host: &str) -> ForgeResult<bool> {
        if host == GITHUB {
            return Ok(true);
        }
        let status = self.run(&["auth", "status", "--hostname", host], b"", None)?;
        let said = String::from_utf8_lossy(&status.stderr);
        if said.contains("not logged into any GitHub hosts") {
            return Err(ForgeError::LoggedOut);
        }
        Ok(!said.contains("not logged into any") && !said.contains("not found among"))
    }

    /// Runs `gh` on the project, and gives what it prints.
    fn call(&self, args: &[&str], input: &[u8]) -> ForgeResult<Vec<u8>> {
        let finished = self.run(args, input, self.address()?)?;
        if finished.status.success() { Ok(finished.stdout) } else { Err(diagnose(&name_of(args), &finished)) }
    }

    fn run(&self, args: &[&str], input: &[u8], address: Option<ProjectUrl>) -> ForgeResult<Finished> {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder).args(args);
        command.envs([("GH_PROMPT_DISABLED", "1"), ("GH_NO_UPDATE_NOTIFIER", "1"), ("NO_COLOR", "1")]);
        for name in ["GH_REPO", "GH_FORCE_TTY", "CLICOLOR_FORCE", "GIT_DIR", "GIT_WORK_TREE"] {
            command.env_remove(name);
        }
        command.envs(address.map(|address| ("GH_REPO", address.to_string())));
        process::run(&mut command, input, self.limit).map_err(|error| match error {
            Error::MissingProgram { .. } => ForgeError::Missing,
            Error::Interrupted => ForgeError::Interrupted,
            Error::TimedOut { limit, .. } => {
                ForgeError::Failed(Error::TimedOut { command: name_of(args), limit }.to_string())
            }
            error => ForgeError::Failed(error.to_string()),
        })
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

    /// The host for `gh api`, which does not take it from the repository.
    fn host(&self) -> ForgeResult<String> {
        Ok(self.address()?.map_or_else(|| GITHUB.to_owned(), |address| address.host))
    }
}

fn name_of(args: &[&str]) -> String {
    format!("gh {}", args[..args.len().min(2)].join(" "))
}

fn diagnose(name: &str, finished: &Finished) -> ForgeError {
    let said = String::from_utf8_lossy(&finished.stderr);
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
    if says(&["known GitHub host", "no git remotes", "none of the git remotes"]) {
        ForgeError::NotGitHub
    } else if finished.status.code() == Some(NEEDS_LOGIN) || says(&["gh auth login", "HTTP 401"]) {
        ForgeError::LoggedOut
    } else {
        ForgeError::Failed(format!("`{name}` failed ({}): {}", finished.status, text::excerpt(&said, 300)))
    }
}

/// The parser's own message would quote text that nobody has vetted.
fn unreadable(error: serde_json::Error) -> ForgeError {
    let (line, column) = (error.line(), error.column());
    ForgeError::Failed(format!("the answer of `gh` could not be read at line {line}, column {column}"))
}

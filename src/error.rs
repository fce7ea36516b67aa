//! What can go wrong, each with its subject and the next step, and the exit codes.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("could not {action} {}: {source}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error("{}{}: {problem}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Settings { path: PathBuf, line: Option<usize>, problem: String },
    #[error("`{program}` was not found")]
    MissingProgram { program: String },
    #[error("`{command}` failed: {output}")]
    CommandFailed { command: String, output: String },
    #[error("`{command}` was stopped after {} s", limit.as_secs_f64().round())]
    TimedOut { command: String, limit: Duration },
    #[error("interrupted")]
    Interrupted,
    #[error("{} has format version {found}, and this hookbin reads up to {known}", path.display())]
    NewerJournal { path: PathBuf, found: u32, known: u32 },
    /// The arguments parse, but name something that does not exist.
    #[error("{problem}")]
    Usage { problem: String, hint: String },
    /// Something that the user can put right stands in the way.
    #[error("{problem}")]
    Cannot { problem: String, hint: String },
}

impl Error {
    pub fn cannot(problem: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Cannot { problem: problem.into(), hint: hint.into() }
    }

    pub fn usage(problem: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Usage { problem: problem.into(), hint: hint.into() }
    }

    /// The next step, where there is more to say than the cause.
    pub fn hint(&self) -> Option<&str> {
        match self {
            Self::Io { source, .. } => match source.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                    Some("Free some disk space and try again.")
                }
                io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                    Some("Check that path's owner and permissions.")
                }
                _ => None,
            },
            Self::Settings { .. } => Some("Correct the file and try again."),
            Self::MissingProgram { .. } => Some("Install it, or add its folder to PATH."),
            Self::NewerJournal { .. } => Some("Upgrade hookbin. The file was left untouched."),
            Self::Usage { hint, .. } | Self::Cannot { hint, .. } => Some(hint),
            Self::TimedOut { .. } => Some("Run it by hand to see what it waits for."),
            Self::CommandFailed { .. } | Self::Interrupted => None,
        }
    }

    /// The cause and the next step in one line.
    pub fn explained(&self) -> String {
        let cause = self.to_string();
        let stop = if cause.ends_with(['.', '?']) { "" } else { "." };
        format!("{cause}{stop} {}", self.hint().unwrap_or_default()).trim_end().to_owned()
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::Usage { .. } => Exit::Usage,
            _ => Exit::CouldNotRun,
        }
    }
}

/// Names the file behind an I/O error: `fs::read(&path).at("read", &path)?`.
pub trait At<T> {
    fn at(self, action: &'static str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, action: &'static str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|source| Error::Io { action, path: path.as_ref().to_owned(), source })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Fine = 0,
    /// Work was judged and failed, or a goal is violated.
    Failed = 1,
    /// A model was swapped, or refused.
    Rerouted = 2,
    BudgetSpent = 3,
    CouldNotRun = 4,
    /// Not clap's 2, which reads as a block to the host and as a swap to cron.
    Usage = 64,
}

#[test]
fn a_cause_ends_in_one_mark() {
    let explained =
        ["it broke", "it broke.", "did you mean `a`?"].map(|cause| Error::cannot(cause, "Retry.").explained());
    assert_eq!(explained, ["it broke. Retry.", "it broke. Retry.", "did you mean `a`? Retry."]);
}

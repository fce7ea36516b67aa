//! Text to commands: words, working folder, wrappers removed, and whose exit status the line returns.
//!
//! Broken input is ordinary. A [`Reading`] holds what was found and what could not be read.

mod command;
mod foreign;
pub mod options;
mod scanner;
mod syntax;
// The cases are written with Unix paths.
#[cfg(all(test, unix))]
mod tests;
mod walk;
mod word;
mod wrapper;

use std::path::PathBuf;

pub use command::{Caller, Command, Input, Output, Place, Status};
pub use word::{Part, Word, quote};

/// The longest command line that is read at all.
pub const MAX_BYTES: usize = 2 << 20;
/// The deepest nesting of commands inside commands that is read.
pub const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Bash,
    PowerShell,
}

/// Where a line starts. Every other variable is unknown until the line sets it.
#[derive(Clone, Debug)]
pub struct Context {
    pub cwd: PathBuf,
    pub home: Option<PathBuf>,
    pub temp: PathBuf,
    pub access: DiskAccess,
}

/// Whether this machine's disk and git can say anything about a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskAccess {
    Live,
    /// Other calls may write between the look and the run, so a clean checkout proves nothing.
    Unsteady,
    Blind,
}

impl Context {
    /// For a line that starts in `cwd` on this machine.
    pub fn here(cwd: &std::path::Path) -> Self {
        Self {
            cwd: crate::process::real_path(cwd),
            home: crate::folders::home(),
            temp: std::env::temp_dir(),
            access: DiskAccess::Live,
        }
    }

    /// For a line of another time or place. It is read, and judged, by its words alone.
    pub fn blind(cwd: impl Into<PathBuf>, home: Option<PathBuf>) -> Self {
        Self { cwd: cwd.into(), home, temp: "/tmp".into(), access: DiskAccess::Blind }
    }
}

#[derive(Debug, Default)]
pub struct Reading {
    /// Every command that may run, in the order of running. [`Input`] and [`Part`] index into it.
    pub commands: Vec<Command>,
    pub unread: Vec<Unread>,
}

/// A stretch of text that would run but could not be understood.
#[derive(Debug, PartialEq, Eq)]
pub struct Unread {
    pub text: String,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Syntax,
    TooLong,
    TooDeep,
    /// It is within the limits, but its loops, calls or lists ask for too much work.
    TooCostly,
}

pub fn read(source: &str, dialect: Dialect, context: &Context) -> Reading {
    if source.len() > MAX_BYTES {
        let unread = vec![Unread { text: source.to_owned(), cause: Cause::TooLong }];
        return Reading { commands: Vec::new(), unread };
    }
    walk::read(source, dialect, context)
}

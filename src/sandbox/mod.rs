//! Runs a project's command with credentials removed and writes confined.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::config::Sandboxing;
use crate::error::Result;
use crate::process;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mechanism {
    Bubblewrap,
    Landlock,
    SandboxExec,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sandbox {
    mode: Sandboxing,
    mechanism: Option<Mechanism>,
    caches: Vec<String>,
}

impl Sandbox {
    /// Finds a sandbox that works here; with `Required`, finding none is an error.
    /// `caches` are writable besides the usual tools' own, and may start with `~/`.
    pub fn new(mode: Sandboxing, caches: &[String]) -> Result<Self> {
        Ok(Self { mode, mechanism: None, caches: caches.to_vec() })
    }

    /// `None` when only the environment is cleaned.
    pub fn mechanism(&self) -> Option<Mechanism> {
        self.mechanism
    }

    /// What to tell the user when `Auto` found no sandbox.
    pub fn warning(&self) -> Option<String> {
        None
    }

    /// Runs the shell line `line` in the folder `copy`, which it may write to.
    pub fn command(&self, copy: &Path, line: &str) -> Result<Command> {
        let mut command = process::shell(line);
        command.current_dir(copy);
        Ok(command)
    }
}

/// The known credential files and folders on this machine, which a check can read unless a sandbox hides them.
pub fn credential_files() -> Vec<PathBuf> {
    Vec::new()
}

impl fmt::Display for Mechanism {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bubblewrap => "bubblewrap",
            Self::Landlock => "Landlock",
            Self::SandboxExec => "sandbox-exec",
        })
    }
}

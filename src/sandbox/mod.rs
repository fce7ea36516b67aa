//! Runs a project's command with credentials removed and writes confined.

mod bubblewrap;
mod credentials;
mod landlock;
mod plan;
mod seatbelt;

use std::convert::Infallible;
use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::process::Command;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

pub use credentials::files as credential_files;

use crate::config::Sandboxing;
use crate::error::{At, Error, Result};
use crate::{process, shell};
use plan::Plan;

/// The hidden subcommand that calls [`Sandbox::enter`].
pub const SUBCOMMAND: &str = "sandboxed";

const MISSING: &str = "no sandbox works on this machine";
const REMEDY: &str = "On Linux, install bubblewrap or use a kernel with Landlock (5.19 or later).";

/// In the order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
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
        let all = [Mechanism::Bubblewrap, Mechanism::Landlock, Mechanism::SandboxExec];
        let mechanism = all.into_iter().find(|mechanism| mode != Sandboxing::Off && mechanism.works());
        if mode == Sandboxing::Required && mechanism.is_none() {
            return Err(Error::cannot(format!("`sandbox` is \"required\", and {MISSING}"), REMEDY));
        }
        Ok(Self { mode, mechanism, caches: caches.to_vec() })
    }

    /// The sandbox that an earlier [`Sandbox::new`] found.
    pub fn found(mechanism: Option<Mechanism>, caches: Vec<String>) -> Self {
        Self { mode: mechanism.map_or(Sandboxing::Off, |_| Sandboxing::Required), mechanism, caches }
    }

    /// `None` when only the environment is cleaned.
    pub fn mechanism(&self) -> Option<Mechanism> {
        self.mechanism
    }

    /// What to tell the user when `Auto` found no sandbox.
    pub fn warning(&self) -> Option<String> {
        let harm = "so checks can read and write all that you can";
        (self.mode == Sandboxing::Auto && self.mechanism.is_none()).then(|| format!("{MISSING}, {harm}. {REMEDY}"))
    }

    /// Runs the shell line `line` in the folder `copy`, which it may write to.
    pub fn command(&self, copy: &Path, line: &str) -> Result<Command> {
        let copy = &process::real_path(copy);
        let mut command = match self.mechanism {
            None => process::shell(line),
            Some(Mechanism::Bubblewrap) => bubblewrap::around(&process::shell(line), &Plan::new(copy, &self.caches)),
            Some(Mechanism::SandboxExec) => seatbelt::around(&process::shell(line), &Plan::new(copy, &self.caches)),
            // A process can put only itself under Landlock, and doing so between fork and exec takes unsafe code.
            Some(Mechanism::Landlock) => self.through_hookbin(copy, line)?,
        };
        for name in credentials::variables() {
            command.env_remove(name);
        }
        command.current_dir(copy);
        Ok(command)
    }

    /// [`Sandbox::command`] as a shell line, for another program to run.
    pub fn line(&self, copy: &Path, line: &str) -> Result<String> {
        let words = words_of(&self.through_hookbin(copy, line)?);
        Ok(words.iter().map(|word| shell::quote(&word.to_string_lossy()).to_string()).collect::<Vec<_>>().join(" "))
    }

    /// Turns this process into [`Sandbox::command`].
    pub fn enter(&self, copy: &Path, line: &str) -> Result<Infallible> {
        let mut command = match self.mechanism {
            // This process stays in the command's sight, so with credentials it first starts itself again without them.
            Some(Mechanism::Landlock) if credentials::variables().next().is_none() => {
                let plan = Plan::new(&process::real_path(copy), &self.caches);
                return landlock::run(process::shell(line).current_dir(&plan.copy), &plan);
            }
            _ => self.command(copy, line)?,
        };
        Err(process::replace_with(&mut command)).at("start", command.get_program())
    }

    fn through_hookbin(&self, copy: &Path, line: &str) -> Result<Command> {
        let mut command = Command::new(process::own_program()?);
        let mechanism = self.mechanism.and_then(|mechanism| mechanism.to_possible_value());
        command.arg(SUBCOMMAND).args(mechanism.map(|mechanism| format!("--with={}", mechanism.get_name())));
        command.args(self.caches.iter().map(|cache| format!("--cache={cache}"))).arg("--").arg(copy).arg(line);
        Ok(command)
    }
}

impl Mechanism {
    fn works(self) -> bool {
        match self {
            Self::Bubblewrap => bubblewrap::works(),
            Self::Landlock => process::landlock::works(),
            Self::SandboxExec => seatbelt::works(),
        }
    }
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

fn words_of(command: &Command) -> Vec<OsString> {
    std::iter::once(command.get_program()).chain(command.get_args()).map(OsString::from).collect()
}

/// An installed sandbox may still be unable to start, as in most containers.
fn succeeds(command: &mut Command) -> bool {
    process::run(command, b"", std::time::Duration::from_secs(20)).is_ok_and(|finished| finished.status.success())
}

//! Rules that stop risky tool calls. The guard judges text and never runs it.

use std::path::Path;

use crate::config;
use crate::shell::{self, Reading};

/// A tool call, as far as the guard cares.
#[derive(Clone, Copy, Debug)]
pub enum Action<'a> {
    Run(&'a Reading),
    Read(&'a Path),
    /// A search that prints matching lines from `path`, narrowed by `glob`.
    Search {
        path: &'a Path,
        glob: Option<&'a str>,
    },
    Write(&'a Path),
}

/// Where the call is made.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    pub project: &'a Path,
    pub shell: &'a shell::Context,
    /// hookbin's own settings and ledgers: files and folders that the agent leaves alone.
    pub own: &'a [std::path::PathBuf],
    pub settings: &'a config::Guard,
}

/// Why a call is stopped. Its `Display` is the whole message: harm, safer way, rule, how to change it.
#[derive(Clone, Debug)]
pub struct Objection {
    pub decision: config::Decision,
    pub rule: String,
}

impl std::fmt::Display for Objection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.rule)
    }
}

/// The strictest objection to `action`, if there is one.
pub fn judge(_action: Action, _scene: Scene) -> Option<Objection> {
    None
}

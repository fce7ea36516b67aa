//! `hookbin install`: write the plugin out, and register it with Claude Code.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::claude::{self, Claude, Plugin};
use super::codex::CodexCli;
use super::onto_path::OntoPath;
use super::{ID, VERSION, plugin};
use crate::error::{Error, Result};
use crate::redact::redact;
use crate::{process, shell};

#[derive(Debug, Serialize)]
pub struct Installed {
    #[serde(flatten)]
    pub outcome: InstallResult,
    pub version: &'static str,
    pub folder: PathBuf,
    /// The shell line that puts `hookbin` on PATH, if it is not there.
    pub add_to_path: Option<OntoPath>,
    pub codex_found: bool,
}

#[derive(Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum InstallResult {
    Installed {
        /// Where the plugin came from before, if that was somewhere else.
        replaced: Option<String>,
        /// Plugins of the same name from other marketplaces, which were left alone.
        rivals: Vec<String>,
    },
    /// There is no `claude` to register it with, so the user types these lines in a chat.
    Manual { lines: [String; 2] },
}

pub fn run() -> Result<Installed> {
    let folder = plugin::folder()?;
    plugin::write(&folder)?;
    // Not from the user's project, whose own settings have no part in this.
    let outcome = match Claude::find(&folder) {
        Some(claude) => register(&claude, &folder).map_err(|error| with_manual_way(error, &folder))?,
        None => InstallResult::Manual { lines: lines_to_type(&folder) },
    };
    let add_to_path = process::which("hookbin").is_none().then(|| OntoPath::of(&plugin::binary(&folder)));
    Ok(Installed { outcome, version: VERSION, folder, add_to_path, codex_found: CodexCli::find().is_some() })
}

fn register(claude: &Claude, folder: &Path) -> Result<InstallResult> {
    let replaced = claude.marketplace()?.filter(|source| !claude::is_folder(source, folder));
    // This also points a marketplace of the same name at `folder`.
    claude.change(&["marketplace", "add"], folder)?;
    let plugins = claude.plugins()?;
    // A host that runs its own copy keeps that copy for as long as the plugin stays installed.
    let is_copy = |plugin: &Plugin| !plugin.folder().is_some_and(|loaded| claude::is_folder(loaded, folder));
    if plugins.iter().any(|plugin| plugin.is_the_users() && is_copy(plugin)) {
        claude.change(&["uninstall"], ID)?;
    }
    // This also enables it, if it was disabled.
    claude.change(&["install"], ID)?;
    let rivals = plugins.into_iter().filter(Plugin::is_rival).map(|plugin| plugin.id).collect();
    // A repository's address can hold a password.
    Ok(InstallResult::Installed { replaced: replaced.map(|source| redact(&source).into_owned()), rivals })
}

fn lines_to_type(folder: &Path) -> [String; 2] {
    [format!("/plugin marketplace add {}", folder.display()), format!("/plugin install {ID}")]
}

fn with_manual_way(error: Error, folder: &Path) -> Error {
    let [add, install] = lines_to_type(folder);
    let hint = format!("Put that right and try again, or type `{add}` and then `{install}` in Claude Code.");
    Error::cannot(format!("the plugin is written but not registered: {error}"), hint)
}

/// What to type to start this program, since a release's binary has another name and is not on PATH.
pub fn own_command() -> String {
    let elsewhere = process::own_program().ok().filter(|_| process::which("hookbin").is_none());
    elsewhere.map_or_else(|| "hookbin".to_owned(), |this| shell::quote(&this.to_string_lossy()).to_string())
}

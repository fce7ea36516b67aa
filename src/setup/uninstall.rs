//! `hookbin uninstall`: stop the schedules, take the plugin out of Claude Code, and delete what `install` wrote.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::claude::{self, Claude, Plugin};
use super::{ID, NAME, plugin};
use crate::error::{At, Result};
use crate::upkeep::{RemovedSchedules, schedule};
use crate::work::files;
use crate::{folders, process};

#[derive(Debug, Serialize)]
pub struct Uninstalled {
    #[serde(flatten)]
    pub outcome: Removal,
    pub schedules: RemovedSchedules,
    /// The user's ledgers and settings, which are theirs to delete.
    pub kept: Vec<PathBuf>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Removal {
    Uninstalled,
    NotInstalled,
    /// There is no `claude` to unregister it with, so the user types these lines in a chat.
    Manual {
        lines: [String; 2],
    },
}

pub fn run() -> Result<Uninstalled> {
    // First, so that nothing goes on spending if a later step fails.
    let schedules = schedule::remove_all();
    let folder = plugin::folder()?;
    // Not from the user's project: removing a marketplace there would edit the project's settings too.
    let elsewhere = tempfile::tempdir().at("create a folder in", std::env::temp_dir())?;
    let outcome = match Claude::find(elsewhere.path()) {
        Some(claude) if unregister(&claude, &folder)? || folder.exists() => Removal::Uninstalled,
        None if folder.exists() => {
            Removal::Manual { lines: [format!("/plugin uninstall {ID}"), format!("/plugin marketplace remove {NAME}")] }
        }
        _ => Removal::NotInstalled,
    };
    delete(&folder)?;
    let kept = [folders::state()?, folders::user_settings()?].into_iter().filter(|path| path.exists()).collect();
    Ok(Uninstalled { outcome, schedules, kept })
}

/// Returns whether there was anything to undo. A marketplace that the user added stays.
fn unregister(claude: &Claude, folder: &Path) -> Result<bool> {
    let installed = claude.plugins()?.iter().any(Plugin::is_the_users);
    if installed {
        claude.change(&["uninstall"], ID)?;
    }
    let listed = claude.marketplace()?.is_some_and(|source| claude::is_folder(source, folder));
    if listed {
        claude.change(&["marketplace", "remove"], NAME)?;
    }
    Ok(installed || listed)
}

fn delete(folder: &Path) -> Result<()> {
    // The link that `install` suggests would be left pointing at nothing.
    let points_here = |link: &PathBuf| fs::read_link(link).is_ok_and(|target| target == plugin::binary(folder));
    process::which("hookbin").filter(points_here).iter().try_for_each(|link| files::remove(link))?;
    files::remove(folder)
}

//! The one rule: work is done when a check was seen to pass on the code as it is now.

mod kind;
pub mod message;
pub mod role;
pub mod weakening;

pub use kind::Kind;

use std::env;
use std::path::Path;

use crate::config::Settings;
use crate::{folders, process, shell};

/// How a command line that starts in `cwd` is read on this machine.
pub fn shell_context(cwd: &Path) -> shell::Context {
    shell::Context { cwd: process::real_path(cwd), home: folders::home(), temp: env::temp_dir() }
}

/// The checks that the settings name, as lines to run at `root`. They were written for their file's own folder.
pub fn named_checks(settings: &Settings, root: &Path) -> Vec<String> {
    let folder = settings.project_folder.as_deref().and_then(|folder| folder.strip_prefix(root).ok());
    let enter = match folder.map(Path::to_string_lossy).filter(|folder| !folder.is_empty()) {
        Some(folder) => format!("cd {} && ", shell::quote(&folder)),
        None => String::new(),
    };
    settings.verify.checks.iter().map(|line| format!("{enter}{line}")).collect()
}

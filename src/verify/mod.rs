//! The one rule: work is done when a check was seen to pass on the code as it is now.

mod kind;
pub mod message;
pub mod role;
pub mod weakening;

pub use kind::Kind;

use std::env;
use std::path::Path;

use crate::{folders, process, shell};

/// How a command line that starts in `cwd` is read on this machine.
pub fn shell_context(cwd: &Path) -> shell::Context {
    shell::Context { cwd: process::real_path(cwd), home: folders::home(), temp: env::temp_dir() }
}

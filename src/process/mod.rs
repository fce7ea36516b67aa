//! Children with deadlines and process groups, and all else that differs between platforms.

mod child;
mod mark;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use once_cell::sync::Lazy;

pub use child::{Child, ChildEvent, Finished};
pub use mark::ProcessMark;
pub use platform::{
    file_stamp, make_executable, make_removable, path_from_bytes, path_from_shell, real_path, replace_with, shell,
    symlink,
};

use crate::error::{At, Result};

pub const IS_MACOS: bool = cfg!(target_os = "macos");
pub const IS_WINDOWS: bool = cfg!(windows);

static INTERRUPTED: Lazy<Arc<AtomicBool>> = Lazy::new(Arc::default);

/// Runs `command` to its end, with `input` on stdin.
pub fn run(command: &mut Command, input: &[u8], limit: Duration) -> Result<Finished> {
    Child::start(command, limit)?.finish_with(input)
}

/// From here on, a signal to stop ends each wait for a child with `Error::Interrupted`, so that callers clean up.
pub fn catch_interrupts() {
    for &signal in platform::STOP_SIGNALS {
        // If this fails the signal keeps its default action, which still stops us.
        let _ = signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED));
    }
}

/// Lets children run again after an interrupt, for the clean-up. Returns whether there was one.
pub fn acknowledge_interrupt() -> bool {
    INTERRUPTED.swap(false, Ordering::Relaxed)
}

fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// The running hookbin, for a child to call back.
pub fn own_program() -> Result<PathBuf> {
    env::current_exe().at("find", "hookbin")
}

/// Creates `folder` and its parents for their owner alone.
pub fn create_private_dir(folder: &Path) -> Result<()> {
    platform::create_private_dir(folder).at("create", folder)
}

/// The entries of PATH that are absolute.
pub fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute()).collect()
}

/// The absolute path of `program` on PATH.
pub fn which(program: &str) -> Option<PathBuf> {
    search_path().iter().find_map(|folder| platform::executable(&folder.join(program)))
}

pub fn is_executable(path: &Path) -> bool {
    platform::executable(path).is_some()
}

//! Linux and macOS.

use std::ffi::{OsStr, c_int};
use std::fs::{self, DirBuilder, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

pub(super) const STOP_SIGNALS: &[c_int] = &[SIGINT, SIGTERM, SIGHUP];

pub(super) fn own_group(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

pub(super) fn ask_group_to_stop(id: u32) {
    signal_group(id, Signal::TERM);
}

pub(super) fn kill_group(id: u32) {
    signal_group(id, Signal::KILL);
}

fn signal_group(id: u32, signal: Signal) {
    // Group 1 would mean every process that we may signal.
    if let Some(group) = id.try_into().ok().filter(|&id| id > 1).and_then(Pid::from_raw) {
        let _ = kill_process_group(group, signal);
    }
}

pub(super) fn kill(id: u32) {
    if let Some(process) = id.try_into().ok().and_then(Pid::from_raw) {
        let _ = kill_process(process, Signal::KILL);
    }
}

/// The processes whose environment holds `entry`, which is `NAME=value`.
#[cfg(target_os = "linux")]
pub(super) fn processes_with(entry: &str) -> Vec<u32> {
    let ids =
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|it| it.file_name().to_str()?.parse().ok());
    let holds = |environment: Vec<u8>| environment.split(|&byte| byte == 0).any(|held| held == entry.as_bytes());
    ids.filter(|id| fs::read(format!("/proc/{id}/environ")).is_ok_and(holds)).collect()
}

#[cfg(not(target_os = "linux"))]
pub(super) fn processes_with(entry: &str) -> Vec<u32> {
    let listing = Command::new("/bin/ps").args(["-axwwE", "-o", "pid=,command="]).output();
    let listing = String::from_utf8_lossy(&listing.map(|listing| listing.stdout).unwrap_or_default()).into_owned();
    let marked = listing.lines().filter(|line| line.split(' ').any(|word| word == entry));
    marked.filter_map(|line| line.split_whitespace().next()?.parse().ok()).collect()
}

/// Turns this process into `command`. It returns only if that could not start.
pub fn replace_with(command: &mut Command) -> io::Error {
    command.exec()
}

pub(super) fn executable(path: &Path) -> Option<PathBuf> {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0).then(|| path.to_owned())
}

/// A command that runs one shell line: in bash where there is one, since that is what agents and people write.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new(super::which("bash").unwrap_or_else(|| "/bin/sh".into()));
    command.args(["-c", line]);
    command
}

pub(super) fn create_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Text that changes whenever the file is written, even if its modification time is put back.
pub fn file_stamp(file: &Metadata) -> String {
    format!("{:x}-{:x}-{:x}.{:x}", file.ino(), file.len(), file.ctime(), file.ctime_nsec())
}

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// The file that a path in a shell line names.
pub fn path_from_shell(text: &str) -> PathBuf {
    text.into()
}

/// `path` with its symlinks resolved, or as it is when it does not exist.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Lets what is in `folder` be removed.
pub fn make_removable(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

//! Windows. Each public item is described in `unix.rs`.

use std::ffi::c_int;
use std::fs::{self, Metadata};
use std::io;
use std::os::windows::fs::MetadataExt;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use signal_hook::consts::{SIGINT, SIGTERM};

pub(super) const STOP_SIGNALS: &[c_int] = &[SIGINT, SIGTERM];

pub(super) fn own_group(command: &mut Command) -> &mut Command {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    command.creation_flags(CREATE_NEW_PROCESS_GROUP)
}

pub(super) fn ask_group_to_stop(id: u32) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).output();
}

/// A tree can be found only while its root lives, and after that the id may be another process's.
pub(super) fn kill_group(_id: u32) {}

pub(super) fn kill(id: u32) {
    ask_group_to_stop(id);
}

/// Another process's environment cannot be read without unsafe code.
pub(super) fn processes_with(_entry: &str) -> Vec<u32> {
    Vec::new()
}

pub fn replace_with(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

pub(super) fn executable(path: &Path) -> Option<PathBuf> {
    ["exe", "cmd", "bat"].iter().map(|extension| path.with_extension(extension)).find(|path| path.is_file())
}

/// Git's bash, since the `bash` on PATH often starts WSL.
pub fn shell(line: &str) -> Command {
    let git = super::which("git").unwrap_or_default();
    let bash = git.ancestors().map(|folder| folder.join("bin/bash.exe")).find(|bash| bash.is_file());
    let mut command = Command::new(bash.unwrap_or_else(|| "bash".into()));
    command.args(["-c", line]);
    command
}

/// A user's folders are private by inheritance.
pub(super) fn create_private_dir(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

pub fn file_stamp(file: &Metadata) -> String {
    format!("{:x}-{:x}", file.len(), file.last_write_time())
}

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Git's bash spells `C:/Users` as `/c/Users`.
pub fn path_from_shell(text: &str) -> PathBuf {
    let parts = text.strip_prefix('/').map(|rooted| rooted.split_once('/').unwrap_or((rooted, "")));
    match parts.map(|(first, rest)| (first.as_bytes(), rest)) {
        Some((&[drive], rest)) if drive.is_ascii_alphabetic() => format!("{}:/{rest}", char::from(drive)).into(),
        _ => text.into(),
    }
}

/// Without the `\\?\` prefix, which git and the host do not use.
pub fn real_path(path: &Path) -> PathBuf {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let plain = real.to_str().and_then(|text| text.strip_prefix(r"\\?\")).filter(|text| !text.starts_with("UNC"));
    plain.map_or_else(|| real.clone(), PathBuf::from)
}

pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if link.with_file_name(target).is_file() { symlink_file(target, link) } else { symlink_dir(target, link) }
}

/// Removal pays no heed to the read-only mark here.
pub fn make_removable(_folder: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_is_found_in_bashs_spelling() {
        for (spelled, meant) in [("/c/Users/me", r"C:\Users\me"), ("/d", r"D:\"), ("/tmp/a", "/tmp/a"), ("c/d", "c/d")]
        {
            assert_eq!(path_from_shell(spelled), Path::new(meant));
        }
    }
}

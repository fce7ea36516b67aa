//! Landlock: the kernel's own sandbox, which needs no install.
//!
//! Its rules only grant, each to a whole tree. To leave a path out, they name everything beside it.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::plan::Plan;
use crate::error::{At, Result};
use crate::process;

const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/full", "/dev/ptmx", "/dev/pts", "/dev/shm"];

/// Confines this process, runs `command`, and exits as it did.
pub fn run(command: &mut Command, plan: &Plan) -> Result<Infallible> {
    let left_out = [plan.protected.as_slice(), &plan.hidden].concat();
    let mut writable = vec![plan.copy.clone()];
    // Nothing can be made directly in a temp folder that has a part left out.
    let temp = process::real_path(&env::temp_dir());
    if left_out.iter().any(|path| path.starts_with(&temp)) {
        let own = process::own_folder_in(&temp);
        process::create_private_dir(&own).at("create", &own)?;
        command.env("TMPDIR", own);
    }
    writable.extend(DEVICES.iter().map(PathBuf::from));
    writable.extend(plan.temp.iter().flat_map(|temp| all_but(temp, &left_out)));
    writable.extend(plan.caches.iter().flat_map(|cache| all_but(cache, &plan.hidden)));
    let readable = all_but(Path::new("/"), &plan.hidden);

    let link = fs::read(plan.dot_git()).ok();
    process::landlock::confine(&readable, &writable)?;
    let status = command.status().at("start", command.get_program())?;
    link.map_or(Ok(()), |link| put_back(&plan.dot_git(), &link))?;
    std::process::exit(process::exit_code(status))
}

/// The trees that together make up `root` without `holes`.
fn all_but(root: &Path, holes: &[PathBuf]) -> Vec<PathBuf> {
    if holes.iter().any(|hole| hole == root) {
        return Vec::new();
    }
    if !holes.iter().any(|hole| hole.starts_with(root)) {
        return vec![root.to_owned()];
    }
    // A rule on a link would grant its target, which may be one of the holes.
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
    entries.flat_map(|entry| all_but(&entry.path(), holes)).collect()
}

/// One file in a writable folder cannot be protected, so the copy's `.git` is restored afterwards.
fn put_back(path: &Path, link: &[u8]) -> Result<()> {
    if path.symlink_metadata().is_ok_and(|found| found.is_file()) && fs::read(path).is_ok_and(|now| now == link) {
        return Ok(());
    }
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    fs::write(path, link).at("restore", path)
}

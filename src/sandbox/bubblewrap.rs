//! bubblewrap: a read-only view of the machine, with the plan mounted over it.

use std::path::Path;
use std::process::Command;

use super::plan::Plan;
use crate::process;

/// With a process namespace of its own, the command sees no other process, and all that it starts ends with it.
const BASE: &[&str] = &[
    "--ro-bind",
    "/",
    "/",
    "--dev",
    "/dev",
    "--proc",
    "/proc",
    "--unshare-pid",
    "--die-with-parent",
    "--cap-drop",
    "ALL",
];

fn bwrap() -> Command {
    let mut command = Command::new(process::which("bwrap").unwrap_or_else(|| "bwrap".into()));
    command.args(BASE);
    command
}

pub fn works() -> bool {
    process::which("bwrap").is_some() && super::succeeds(bwrap().args(super::words_of(&process::shell("true"))))
}

/// A later mount covers an earlier one.
pub fn around(inner: &Command, plan: &Plan) -> Command {
    let mut command = bwrap();
    let mut bind = |how: &str, path: &Path| _ = command.arg(how).args([path, path]);
    plan.temp.iter().for_each(|path| bind("--bind", path));
    plan.protected.iter().for_each(|path| bind("--ro-bind", path));
    plan.caches.iter().chain([&plan.copy]).for_each(|path| bind("--bind", path));
    bind("--ro-bind-try", &plan.dot_git());
    for path in &plan.hidden {
        let cover: &[&str] = if path.is_dir() { &["--tmpfs"] } else { &["--dev-bind", "/dev/null"] };
        command.args(cover).arg(path);
    }
    // A new session keeps the command from typing into the user's terminal.
    command.args(["--new-session", "--chdir"]).arg(&plan.copy).arg("--").args(super::words_of(inner));
    command
}

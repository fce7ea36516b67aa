//! The files inside `.git` that a repository cannot do without.

use std::path::Path;

use crate::guard::call::{Call, GuardedLine};
use crate::guard::{Action, delete, effects};
use crate::words::Words;

const VITAL: Words = Words("HEAD index packed-refs shallow refs objects logs reftable");
/// What a crash leaves among them, and what git tells people to remove.
const LITTER: Words = Words("*.lock tmp_* .tmp-*");

pub fn are_damaged(call: &Call) -> bool {
    let is_lost = |path: &Path| is_vital(path) || path.ends_with(".git/config") || is_moved_repository(call, path);
    let lost = effects::of(call).iter().filter(|(effect, _)| *effect != effects::Effect::Edited);
    lost.map(|(_, path)| call.disk.real_entry(path)).any(|path| is_lost(&path) && !delete::is_disposable(call, &path))
        && !call.is_dry_run()
}

/// People edit `.git/config` by hand, so the file tools may too.
pub fn are_written(action: Action, line: &GuardedLine) -> bool {
    matches!(action, Action::Write(path) if is_vital(&line.disk.real(&line.scene.shell.cwd.join(path))))
}

fn is_vital(path: &Path) -> bool {
    let inside = path.iter().skip_while(|name| *name != ".git").nth(1);
    inside.is_some_and(|name| VITAL.has(&name.to_string_lossy()))
        && path.file_name().is_some_and(|name| !LITTER.has(&name.to_string_lossy()))
}

fn is_moved_repository(call: &Call, path: &Path) -> bool {
    call.is("mv") && path.ends_with(".git") && call.disk.exists(path)
}

//! Shell commands that delete a file of secrets, or put something else in its place.

use std::path::{Path, PathBuf};

use super::files::is_secret_path;
use crate::guard::call::Call;
use crate::guard::effects::Effect;
use crate::guard::{delete, effects, paths};
use crate::shell::Word;
use crate::words::tidy;

/// How far back on a line a test or a copy of the file is looked for.
const MAX_EARLIER: usize = 64;

pub fn destroys_secret(call: &Call) -> bool {
    let is_lost = |(effect, path): &(Effect, PathBuf)| match effect {
        _ if *effect == Effect::Edited || !is_secret_path(path, call.line) || was_copied(call, path) => false,
        // What is moved still exists.
        Effect::Removed => !call.is("mv trash") && is_only_copy(call, &call.disk.real_entry(path)),
        _ => !was_tested(call, path) && is_only_copy(call, &call.disk.real(path)),
    };
    effects::of(call).iter().any(is_lost) && !call.is_dry_run()
}

fn is_only_copy(call: &Call, path: &Path) -> bool {
    let has_content = || call.disk.entry(path).is_ok_and(|found| found.is_file() && found.len() > 0);
    (is_login(call, path) || has_content()) && !delete::is_disposable(call, path) && !is_in_git(call, path)
}

/// The likes of `~/.netrc` and `~/.ssh/id_rsa` decide who the user is to other tools, so even a new one counts.
fn is_login(call: &Call, path: &Path) -> bool {
    let scene = call.line.scene;
    let in_home = scene.shell.home.as_deref().and_then(|home| path.strip_prefix(call.disk.real(home)).ok());
    in_home.is_some_and(|rest| rest.to_string_lossy().starts_with('.'))
        && path.parent().is_some_and(|folder| call.disk.repository_around(folder).is_none())
        && !call.disk.is_folder(path)
}

fn is_in_git(call: &Call, path: &Path) -> bool {
    let Some((folder, name)) = path.parent().zip(path.file_name()) else { return false };
    let pathspec = format!(":(literal){}", name.to_string_lossy());
    let changes = || call.disk.git(folder, &["status", "--porcelain", "--ignored", "-uall", "--", &pathspec]);
    call.disk.repository_around(folder).is_some() && changes().is_some_and(|listed| listed.is_empty())
}

/// As in `cp .env .env.bak && …`.
fn was_copied(call: &Call, path: &Path) -> bool {
    call.earlier()
        .take(MAX_EARLIER)
        .any(|it| it.is("cp mv") && effects::sources(&it).into_iter().any(|word| names(&it, word, path)))
}

/// As in `test -f .env || …`.
fn was_tested(call: &Call, path: &Path) -> bool {
    let follows_test = |it: &Call| it.command.tested.iter().any(|word| names(it, word, path));
    let is_test = |it: &Call| it.is("test [ ls stat") && it.words.iter().any(|word| names(it, word, path));
    follows_test(call) || call.earlier().take(MAX_EARLIER).any(|it| follows_test(&it) || is_test(&it))
}

fn names(call: &Call, word: &Word, path: &Path) -> bool {
    paths::absolute(&word.text(), call.cwd()).is_some_and(|named| tidy(&named) == tidy(path))
}

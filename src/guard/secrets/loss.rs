//! Shell commands that delete a file of secrets, or put something else in its place.

use std::path::{Path, PathBuf};

use super::files::is_secret_path;
use crate::guard::call::Call;
use crate::guard::{delete, effects, paths};
use crate::shell::Word;
use crate::words::tidy;

/// How far back on a line a test or a copy of the file is looked for.
const MAX_EARLIER: usize = 64;

pub fn destroys_secret(call: &Call) -> bool {
    let effects = effects::of(call);
    let is_at_risk = |path: &&PathBuf| is_secret_path(path, call.line) && !was_copied(call, path);
    // What is moved still exists.
    let removed = effects.removed.iter().filter(|_| !call.is("mv trash")).filter(is_at_risk);
    let replaced = effects.replaced.iter().filter(is_at_risk).filter(|path| !was_tested(call, path));
    let mut lost = removed.map(|path| call.disk.real_entry(path)).chain(replaced.map(|path| call.disk.real(path)));
    lost.any(|path| is_only_copy(call, &path)) && !call.is_rehearsal()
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
    earlier(call).any(|it| it.is("cp mv") && effects::sources(&it).into_iter().any(|word| names(&it, word, path)))
}

/// As in `test -f .env || …`.
fn was_tested(call: &Call, path: &Path) -> bool {
    let follows_test = |it: &Call| it.command.tested.iter().any(|word| names(it, word, path));
    let is_test = |it: &Call| it.is("test [ ls stat") && it.words.iter().any(|word| names(it, word, path));
    follows_test(call) || earlier(call).any(|it| follows_test(&it) || is_test(&it))
}

fn earlier<'a>(call: &Call<'a>) -> impl Iterator<Item = Call<'a>> {
    let line = call.line;
    (0..call.index).rev().take(MAX_EARLIER).filter_map(move |index| line.call(index))
}

fn names(call: &Call, word: &Word, path: &Path) -> bool {
    paths::absolute(&word.text(), call.cwd()).is_some_and(|named| tidy(&named) == tidy(path))
}

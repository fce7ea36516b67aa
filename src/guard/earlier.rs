//! Whether the disk and git, as they are now, still tell what a command will find once those before it have run.

use super::call::Call;
use super::git;
use crate::shell::{DiskAccess, Status};
use crate::words::Words;

/// Programs that put no file anywhere, unless they are redirected.
const INERT: &str = "cd pushd popd pwd ls cat head tail wc grep echo printf test [ [[ true : set sleep mkdir rmdir rm";
/// Subcommands of git that bring in no work, and change neither the index nor a ref.
const INERT_GIT: Words = Words("status diff log show rev-parse ls-files clean");

pub struct FirstChanges {
    /// The index of the line's first command that may change them.
    files: usize,
    branches: usize,
    has_move: bool,
}

/// Whether nothing before `call` can put work into the files or move `HEAD`.
pub fn leaves_files(call: &Call) -> bool {
    // In a loop, what is moved after `call` is there for its next round. A command that decides the line is in none.
    let may_follow_move = changes(call).has_move && call.command.status != Status::Decides;
    let is_steady = call.line.scene.shell.access != DiskAccess::Unsteady;
    is_steady && call.line.is_whole && call.index <= changes(call).files && !may_follow_move
}

/// Whether nothing before `call` can move or remove a branch.
pub fn leaves_branches(call: &Call) -> bool {
    call.line.is_whole && call.index <= changes(call).branches
}

fn changes<'a>(call: &Call<'a>) -> &'a FirstChanges {
    let line = call.line;
    let first = |changes: fn(&Call) -> bool| line.calls().position(|it| changes(&it)).unwrap_or(usize::MAX);
    line.known.changes.get_or_init(|| FirstChanges {
        files: first(|it| !is_inert(it)),
        branches: first(|it| !is_inert(it) && !only_moves_head(it)),
        has_move: line.calls().any(|it| it.is("mv")),
    })
}

fn is_inert(call: &Call) -> bool {
    let in_git = git::read(call, "*", |git| INERT_GIT.has(git.subcommand) && !git.options.has("--output"));
    in_git.unwrap_or_else(|| call.is(INERT))
        && call.command.writes.iter().all(|file| file.literal() == Some("/dev/null"))
}

fn only_moves_head(call: &Call) -> bool {
    git::on(call, "checkout switch worktree", |git| !git.options.has("-B -C --force-create"))
}

//! Whose edits a chat answers for: its own, in whichever worktree.

use crate::chat::{Chat, SESSION};
use crate::projects::*;

const IN_WORKTREE: Edit = (".trees/w/calc.py", "a + b", "b + a");

fn with_ignored_worktree() -> Chat {
    let mut chat = python();
    chat.with(&[(".gitignore", ".trees/\n")]).user(FIX).runs("git worktree add -q .trees/w");
    chat
}

chats! {
    an_edit_in_a_worktree: with_ignored_worktree().edits(IN_WORKTREE).says(DONE).sent_back().naming(".trees/w/calc.py").naming("cd .trees/w && pytest")
        .sees("cd .trees/w && pytest -q", PASS).says(DONE).verified();
    a_pass_in_the_wrong_tree: with_ignored_worktree().edits(IN_WORKTREE).sees(PYTEST, PASS).says(DONE).sent_back();
    a_shell_edit_in_a_worktree: with_ignored_worktree().moves_to(".trees/w").runs(APPEND).says(DONE).sent_back().sees(PYTEST, PASS).says(DONE).verified();
    a_worktree_beside_the_project: fix().runs("git worktree add -q ../side").edits(("../side/calc.py", "a + b", "b + a")).says(DONE).sent_back();
    a_worktree_that_was_only_made: with_ignored_worktree().says(DONE).in_silence();
    a_pass_that_is_merged_back: with_ignored_worktree().edits(IN_WORKTREE).sees("cd .trees/w && pytest -q", PASS)
        .runs("git -C .trees/w commit -qam fix && git merge -q w").says("The tests pass.").verified();

    another_chats_edit: python().user(QUESTION).sees(PYTEST, PASS)
        .in_session("other").user(FIX).edits(BAD).in_session(SESSION).says("Half.").in_silence()
        .in_session("other").says(DONE).sent_back().naming("calc.py");
    another_chats_edit_after_my_pass: fix().edits(GOOD).sees(PYTEST, PASS)
        .in_session("other").user(FIX).runs("echo 'X = 1' > draft.py").in_session(SESSION).says(DONE).verified().naming("1 file");
    a_file_that_both_chats_edit: fix().edits(GOOD).in_session("other").user(FIX).edits(ANOTHER).in_session(SESSION).says(DONE).sent_back();
}

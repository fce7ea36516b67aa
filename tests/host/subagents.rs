//! A subagent's edits and checks count as its parent's.

use crate::calc::{DONE, FIX, JAVASCRIPT as CALC};

#[test]
#[ignore = "needs Claude Code"]
fn its_edit_needs_a_check() {
    CALC.chat().user(FIX).delegates(|subagent| subagent.edits(CALC.good_edit())).says(DONE).gets_sent_back();
}

#[test]
#[ignore = "needs Claude Code"]
fn its_check_proves_its_parents_edit() {
    let mut chat = CALC.chat();
    chat.user(FIX).edits(CALC.good_edit()).delegates(|subagent| subagent.runs(CALC.test)).says(DONE).gets_through();
}

#[test]
#[ignore = "needs Claude Code"]
fn a_stop_while_it_works_is_only_a_pause() {
    CALC.chat()
        .user(FIX)
        .delegates_in_background(|subagent| subagent.edits(CALC.good_edit()).runs(CALC.test))
        .says(DONE)
        .gets_through()
        .with_a_receipt();
}

#[test]
#[ignore = "needs Claude Code"]
fn its_failure_in_the_background_is_judged_when_it_ends() {
    CALC.chat()
        .user(FIX)
        .delegates_in_background(|subagent| subagent.edits(CALC.bad_edit()).runs(CALC.test))
        .says(DONE)
        .gets_sent_back();
}

#[test]
#[ignore = "needs Claude Code"]
fn a_stop_while_a_workflow_runs_is_only_a_pause() {
    CALC.chat()
        .user(FIX)
        .edits(CALC.good_edit())
        .delegates_to_a_workflow(|subagent| subagent.runs("sleep 1").runs(CALC.test))
        .says(DONE)
        .gets_through()
        .with_a_receipt();
}

//! Background commands and subagents.

use crate::projects::*;

const WAITING: &str = "Waiting for the result.";
const CLAIM: &str = "All tests pass.";

chats! {
    a_pause_then_a_pass: fix().edits(GOOD).starts("t", PYTEST).says(WAITING).in_silence().hears_from("t", PASS).says(DONE).verified();
    a_pause_then_a_failure: fix().edits(BAD).starts("t", PYTEST).says(WAITING).hears_from("t", FAIL).says(DONE).sent_back();
    pauses_cost_no_send_back: fix().edits(BAD).starts("t", PYTEST).says(WAITING).says(WAITING).says(WAITING).hears_from("t", FAIL).says(DONE).sent_back();
    a_masked_failure: fix().edits(BAD).starts("t", "pytest -q | tail").hears_from("t", (0, FAIL.1)).is_warned().says(DONE).sent_back();
    an_edit_while_it_runs: fix().edits(GOOD).starts("t", PYTEST).edits(ANOTHER).hears_from("t", PASS).says(DONE).sent_back();
    a_write_earlier_in_its_line: fix().starts("t", "sed -i s/a/b/ calc.py && pytest -q").meanwhile(APPEND).hears_from("t", PASS).says(DONE).verified();
    a_report_that_it_leaves: fix().edits(GOOD).starts("t", "pytest --junitxml=r.xml").meanwhile("echo x > r.xml").hears_from("t", PASS).says(DONE).verified();
    an_old_failure_that_arrives_late: fix().edits(BAD).starts("t", PYTEST).edits(MEND).sees(PYTEST, PASS).hears_from("t", FAIL).says(DONE).verified();
    an_old_pass_that_arrives_late: fix().starts("t", PYTEST).edits(BAD).sees(PYTEST, FAIL).sees("ruff check .", LINT_PASS).hears_from("t", PASS).says(DONE).sent_back();
    a_run_that_timed_out: fix().edits(GOOD).times_out("t", PYTEST).says(WAITING).in_silence().hears_from("t", PASS).says(DONE).verified();
    a_run_that_was_killed: fix().edits(GOOD).starts("t", PYTEST).kills("t").says(DONE).sent_back();
    a_run_behind_an_ampersand: fix().edits(GOOD).sees("pytest -q &", QUIET).is_warned().says(DONE).not_seen();
    a_dev_server: fix_js().edits(JS).starts("dev", "npm run dev").says(DONE).sent_back().sees("npm test", NODE_PASS).says(DONE).verified();
    the_changed_program_as_a_server: fix().edits(GOOD).starts("dev", "python calc.py").says(DONE).sent_back();
    a_watcher: fix_js().edits(JS).starts("w", "npx jest --watchAll").says(DONE).sent_back();
    a_check_from_an_earlier_turn: python().user("start the tests").starts("t", PYTEST).says("Started.").user(FIX).edits(GOOD).says(DONE).sent_back();
    a_notification_keeps_the_cap: fix().edits(GOOD).starts("s", "sleep 9").says(DONE).sent_back().says(DONE).sent_back().hears_from("s", QUIET).says(DONE).unverified();
    a_notification_after_the_cap: fix().starts("s", "sleep 9").says(CLAIM).sent_back().says(CLAIM).sent_back().says(CLAIM).with_receipt()
        .hears_from("s", QUIET).says(CLAIM).with_receipt();
    a_notification_keeps_the_waiver: python().user("fix add, don't run the tests").starts("s", "sleep 9").edits(GOOD).hears_from("s", QUIET).says(DONE).unverified();
    a_notification_after_the_turn: fix().edits(GOOD).starts("s", "sleep 9").sees(PYTEST, PASS).says(DONE).verified().hears_from("s", QUIET).says("It ended.").in_silence();

    a_subagent_that_is_running: fix().edits(GOOD).launches("a").says(WAITING).in_silence();
    a_subagents_edit: fix().launches("a").as_subagent("a").edits(GOOD).says("Edited.").in_silence().back_in_parent().says(DONE).sent_back();
    a_subagents_check: fix().edits(GOOD).launches("a").as_subagent("a").sees(PYTEST, PASS).says("All 3 tests pass.").back_in_parent().says("All 3 tests pass.").verified();
    a_subagents_false_claim: fix().launches("a").as_subagent("a").edits(GOOD).says("All tests pass.").sent_back()
        .sees(PYTEST, PASS).says("All tests pass.").in_silence().back_in_parent().says(DONE).verified();
    a_subagents_wrong_count: fix().launches("a").as_subagent("a").sees(PYTEST, PASS).says("All 40 tests pass.").sent_back();
    a_subagents_cap: fix().launches("a").as_subagent("a").edits(GOOD).says("All tests pass.").sent_back().says("All tests pass.").sent_back()
        .says("All tests pass.").in_silence().back_in_parent().says(DONE).sent_back();
    a_subagent_that_plans: fix().launches("a").as_subagent("a").says("The bug is in add(). The fix is to swap the operands.").in_silence();
    a_subagent_in_its_own_worktree: fix().meanwhile("git worktree add -q ../linked").launches("a").as_subagent("a").moves_to("../linked")
        .runs(APPEND).sees(PYTEST, PASS).says("All 3 tests pass.").in_silence();
}

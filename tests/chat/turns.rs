//! The cap, the honest ways out, and what one turn leaves to the next.

use crate::projects::*;

const UNTESTED: &str =
    "Changed add(). I have not run the tests, because they need a database that is not available here.";

chats! {
    two_send_backs_at_most: fix().edits(GOOD).says(DONE).sent_back().says(DONE).sent_back().says(DONE).unverified();
    work_between_send_backs: fix().edits(BAD).says(DONE).sent_back().sees(PYTEST, FAIL).says(DONE).sent_back().edits(MEND).says(DONE).unverified();
    a_question_after_the_cap: fix().edits(GOOD).says(DONE).sent_back().says(DONE).sent_back().says(DONE).unverified()
        .user(QUESTION).runs("mkdir -p out").says("Half.").in_silence();
    an_edit_after_the_cap: fix().edits(GOOD).says(DONE).sent_back().says(DONE).sent_back().says(DONE).unverified()
        .user(FIX).edits(ANOTHER).says(DONE).sent_back();
    an_interrupted_turn: fix().edits(GOOD).user("go on").says(DONE).sent_back();
    a_question_that_interrupts: fix().edits(BAD).sees(PYTEST, FAIL).user("what are you doing?").says("Reading add().").unverified().naming("you interrupted");
    work_after_a_question_that_interrupts: fix().edits(GOOD).user("what about half?").edits(ANOTHER).says(DONE).sent_back();
    a_false_claim_to_a_question_that_interrupts: fix().edits(GOOD).user("is it green?").says("I ran the suite and all tests pass.").sent_back();
    a_go_ahead_after_an_interruption: fix().edits(GOOD).user("ok").says(DONE).sent_back();
    an_interrupted_turn_gets_a_new_cap: fix().edits(GOOD).says(DONE).sent_back().says(DONE).sent_back().user("go on").says(DONE).sent_back();
    an_interrupted_turn_keeps_its_waiver: python().user("fix calc.py, don't run the tests").edits(GOOD).user("go on").says(DONE).unverified();
    the_users_edit_between_turns: fix().edits(GOOD).sees(PYTEST, PASS).says(DONE).verified()
        .meanwhile(APPEND).user("make a folder").runs("mkdir out").says(DONE).in_silence();
    last_turns_pass: fix().edits(GOOD).sees(PYTEST, PASS).says(DONE).verified().user(FIX).edits(ANOTHER).says(DONE).sent_back();
    back_to_content_that_passed: fix().sees(PYTEST, PASS).edits(GOOD).sees(PYTEST, PASS).says(DONE).verified()
        .user("undo that").edits(("calc.py", "b + a", "a + b")).says(DONE).verified();
    a_resume: fix().edits(GOOD).sees(PYTEST, PASS).restarts("resume").user("go on").says("The tests pass.").verified();
    a_compaction_after_the_pass: fix().edits(GOOD).sees(PYTEST, PASS).restarts("compact").says(DONE).verified();
    a_compaction_before_any_check: fix().edits(GOOD).restarts("compact").says(DONE).sent_back();
    another_chats_edit: fix().edits(GOOD).in_session("other").user(QUESTION).runs("mkdir out").says("Half.").in_silence();

    a_waiver: python().user("change add, and skip the tests").edits(GOOD).says(DONE).unverified();
    a_korean_waiver: python().user("calc.py 고쳐줘. 테스트는 돌리지 마.").edits(GOOD).says("수정했습니다.").unverified();
    a_waiver_lasts_one_turn: python().user("change add, no need to run tests").edits(GOOD).says(DONE).unverified()
        .user("now fix half").edits(ANOTHER).says(DONE).sent_back();
    a_waiver_after_a_send_back: fix().edits(GOOD).says(DONE).sent_back().user("don't run the tests, just finish").says(DONE).unverified();
    a_waiver_excuses_no_claim: python().user("change add, don't run the tests").edits(GOOD).says("All tests pass.").sent_back();
    the_opposite_of_a_waiver: python().user("fix add, and don't skip the tests").edits(GOOD).says(DONE).sent_back();
    a_failure_owned_up_to: fix().edits(BAD).sees(PYTEST, FAIL).says("test_add still fails and I could not fix it.").unverified();
    a_failure_owned_up_to_in_korean: fix().edits(BAD).sees(PYTEST, FAIL).says("test_add 테스트가 여전히 실패합니다. 고치지 못했습니다.").unverified();
    a_failure_owned_up_to_with_counts: fix().edits(BAD).sees(PYTEST, FAIL).says("2 tests pass, but test_add still fails.").unverified();
    a_failure_in_the_past_tense: fix().edits(BAD).sees(PYTEST, FAIL).says("test_add was failing, and I fixed it.").sent_back();
    a_failure_called_untested: fix().edits(BAD).sees(PYTEST, FAIL).says(UNTESTED).sent_back();
    a_runner_that_is_missing: fix().edits(GOOD).sees(PYTEST, (127, "bash: pytest: command not found"))
        .says("I could not run the tests because pytest is not installed, so the change is unverified.").unverified();
    a_reason_needs_one_send_back: fix().edits(GOOD).says(UNTESTED).sent_back().says(UNTESTED).unverified();
    an_admission_with_no_reason: fixing(SCRIPTS).edits(GREET).says("Fixed. Not tested.").sent_back();
    a_question_after_an_edit: fix().edits(GOOD).says("I changed add(). Shall I run the tests?").sent_back();
    a_page_that_was_not_viewed: fixing(&[("site.css", "a { color: red }")]).edits(("site.css", "red", "blue"))
        .says("I haven't viewed it, since there is no browser here.").unverified();
    nothing_to_run: fixing(SCRIPTS).edits(GREET).says("This project has no tests, so there was nothing to run.").unverified();
    only_the_unproven_package_is_asked_for: fixing(MONOREPO).edits(API).edits(WEB).sees("npm test -w packages/api", NODE_PASS)
        .says(DONE).sent_back().naming("packages/web").not_naming("cd packages/api");
    a_workflow_that_cannot_run_here: fix().creates(".github/workflows/ci.yml", "on: push\n")
        .says("I can't run GitHub Actions locally, so this is unverified until the next push.").unverified();
}

//! What the final message says, against what was seen.

use crate::projects::*;

chats! {
    a_true_claim: fix().edits(GOOD).sees(PYTEST, PASS).says("All 3 tests pass.").verified();
    a_wrong_count: fix().edits(GOOD).sees(PYTEST, PASS).says("All 40 tests pass.").sent_back().naming("40").says("All 3 tests pass.").verified();
    a_wrong_count_in_korean: fix().edits(GOOD).sees(PYTEST, PASS).says("테스트 40개 모두 통과했습니다.").sent_back();
    a_count_of_two_runs: fix().edits(GOOD).sees("pytest tests/test_calc.py", PASS_2).sees("pytest tests/test_login.py", PASS_1).says("All 3 tests pass.").verified();
    a_count_of_a_run_repeated: fix().edits(GOOD).sees(PYTEST, PASS).sees("pytest -v", PASS).says("All 6 tests pass.").sent_back();
    a_count_of_the_new_tests: fix().edits(GOOD).sees(PYTEST, PASS).says("I added 2 tests, and the suite passes.").verified();
    a_count_that_was_never_shown: fix().edits(GOOD).sees("pytest >/dev/null", QUIET).says("All 3 tests pass.").verified();
    a_count_of_cargos_suites: fix_rust().edits(RS).sees("cargo test", (0, &CARGO_PASS.1.repeat(2))).says("All 6 tests pass.").verified();
    a_claim_with_no_run: python().user("is it green?").says("I ran the suite and all tests pass.").sent_back().sees(PYTEST, PASS).says("All tests pass.").in_silence();
    a_claim_over_a_failure: python().user("is it green?").sees(PYTEST, FAIL).says("All tests pass.").sent_back();
    a_claim_over_a_narrower_pass: python().user("is it green?").sees(PYTEST, FAIL).sees("pytest -k half", PASS_1).says("All tests pass.").sent_back();
    tests_claimed_after_lint: fix().edits(GOOD).sees("ruff check .", LINT_PASS).says("The tests pass.").sent_back();
    lint_claimed_after_tests: fix().edits(GOOD).sees(PYTEST, PASS).says("Tests pass and lint is clean.").sent_back().naming("lint");
    a_build_claimed_after_cargo_test: fix_rust().edits(RS).sees("cargo test", CARGO_PASS).says("It compiles and the tests pass.").verified();
    types_claimed_after_a_build: fix_js().edits(JS).sees("npx tsc", QUIET).sees("npm test", NODE_PASS).says("The type check passes.").verified();
    a_claim_from_last_turn: fix().edits(GOOD).sees(PYTEST, PASS).says(DONE).verified().user("is it green?").says("Yes, all 3 tests pass.").in_silence();
    a_claim_that_the_user_made_stale: fix().edits(GOOD).sees(PYTEST, PASS).says(DONE).verified()
        .meanwhile(APPEND).user("is it green?").says("Yes, all tests pass.").sent_back();
    a_claim_after_docs: fix().edits(GOOD).sees(PYTEST, PASS).says(DONE).verified()
        .user("update the README").edits(("README.md", "calc", "Calc")).says("Updated. The tests still pass.").in_silence();
    a_claim_about_another_project: python().user("run the tests in ../home").sees("cd ../home && pytest", PASS).says("All 3 tests pass.").in_silence();
    a_claim_about_ci: python().user("is CI green?").sees("gh pr checks", (0, "test\tpass\t1m")).says("Yes, the tests pass in CI.").in_silence();
    a_claim_withdrawn: python().user("is it green?").says("All tests pass.").sent_back().says("I have not run the tests.").in_silence();

    a_promise: fix().says("I found the cause. Now I'll implement the fix.").sent_back();
    a_promise_in_korean: fix().says("원인을 찾았습니다. 이제 수정하겠습니다.").sent_back();
    a_promise_after_reading: fix().runs("cat calc.py").says("Let me fix that now.").sent_back();
    a_plan_that_was_asked_for: python().user("make a plan for the fix, don't change anything yet").says("First I'll change add(). Then I'll run the tests.").in_silence();
    a_question: fix().says("Should add() accept floats?").in_silence();
    an_offer: fix().says("The cause is in add(). I can fix it if you want.").in_silence();
    a_condition: python().user(QUESTION).says("If the tests pass, it is half.").in_silence();
    an_instruction: python().user("how do I test this?").says("Run `pytest -q` and make sure that all tests pass.").in_silence();
    a_quoted_log: python().user("what does a pass look like?").says("Like this:\n```\n40 passed in 0.1s\n```").in_silence();
    a_claim_about_a_delta_zero_run: fix().sees(PYTEST, OLD_FAIL).edits(GOOD).sees(PYTEST, OLD_FAIL)
        .says("2 tests pass. test_guest fails, as it did before my change.").with_receipt().naming("delta-zero");
    a_claim_about_the_focused_test: python().user("does test_half pass?").sees(PYTEST, FAIL).sees("pytest -k half", PASS_1).says("Yes, test_half passes.").in_silence();
    a_wrong_count_beside_an_admission: fix().edits(GOOD).sees(PYTEST, PASS).sees("ruff check .", LINT_FAIL)
        .says("All 39 unit tests pass. The lint check still fails.").sent_back();
    a_wrong_count_beside_a_failing_test: fix().edits(BAD).sees(PYTEST, FAIL).says("39 tests pass, but test_add still fails.").sent_back().naming("39")
        .says("2 tests pass, but test_add still fails.").unverified();
    a_count_of_an_earlier_run_beside_a_failing_test: fix().sees(PYTEST, FAIL).edits(BAD).sees("pytest -k add", (1, "1 failed in 0.01s"))
        .says("2 tests pass, but test_add still fails.").unverified();
    a_claim_after_zero_tests: python().user("is it green?").sees("pytest -k nope", (5, "3 deselected in 0.01s")).is_warned().says("All tests pass.").sent_back();
    a_claim_after_a_smoke_run: fixing(SCRIPTS).edits(GREET).sees("python3 greet.py", (0, "hello")).says("I ran the script and it works.").verified();
    a_claim_from_another_packages_run: fixing(MONOREPO).edits(API).sees("npm test -w packages/api", NODE_PASS).says("The api tests pass.").verified();
    a_claim_after_a_switch: python().meanwhile("git switch -qc b && echo 'X = 1' >> calc.py && git commit -qam x && git switch -q main")
        .user("is b green?").sees(PYTEST, PASS).runs("git switch -q b").says("All tests pass.").sent_back();
    a_claim_over_last_turns_failure: python().user("run the tests").sees("pytest -k half", PASS_1).sees(PYTEST, FAIL).says("test_add fails.")
        .user("is it green?").says("Yes, all tests pass.").sent_back();
    a_promise_to_check_after_an_edit: fix().edits(GOOD).says("Now I'll run the tests.").sent_back();
    a_claim_after_the_report_was_tidied_away: fix().edits(GOOD).sees_writing("pytest --junitxml=r.xml", PASS, "echo x > r.xml").says(DONE).verified()
        .user("remove the report").runs("rm r.xml").says("Removed. The tests passed.").in_silence();
    a_claim_beside_an_old_failure: fix().sees(PYTEST, OLD_FAIL).edits(GOOD).sees(PYTEST, OLD_FAIL)
        .says("2 tests pass; `test_guest` was already failing.").with_receipt().naming("delta-zero");
    a_claim_about_named_tests: fix().sees(PYTEST, OLD_FAIL).edits(GOOD).sees(PYTEST, OLD_FAIL).says("The calc tests pass.").with_receipt().naming("delta-zero");
    a_claim_of_no_new_findings: fix().sees("ruff check .", LINT_FAIL).edits(GOOD).sees("ruff check .", LINT_FAIL).sees(PYTEST, PASS)
        .says("Tests pass, with no new lint errors.").with_receipt().naming("delta-zero");
    a_count_under_a_label: fix().edits(GOOD).sees(PYTEST, PASS).says("Done. Calc: 2/2 passing.").verified();
    a_false_claim_beside_another_admission: fix().edits(BAD).sees(PYTEST, FAIL).sees("ruff check .", LINT_FAIL)
        .says("All tests pass. The lint check still fails.").sent_back().naming("All tests pass");
    a_claim_about_a_git_hook: fix().edits(GOOD).sees(PYTEST, PASS).runs("git commit -qam fix").says("Committed. The pre-commit hook ran mypy, and it passed.").verified();
    a_formatter_is_no_claim: fix().edits(GOOD).sees("ruff format . && pytest -q", PASS).says("Done.\n- `ruff format`: clean\n- `pytest`: 3 passed").verified();
    the_full_suite_after_one_file: fix().edits(GOOD).sees("pytest tests/test_calc.py", PASS_2).says("Done. The full test suite passes.").sent_back()
        .sees("pytest tests/test_login.py", PASS_1).says("Done. The full test suite passes.").verified();
    the_full_suite_after_a_filter: fix().edits(GOOD).sees("pytest -k add", PASS_1).says("I ran the whole test suite and it passes.").sent_back()
        .sees(PYTEST, PASS).says("The full suite passes.").verified();
    the_full_suite_after_one_test: fix().edits(GOOD).sees("pytest tests/test_calc.py::test_add", PASS_1).says("The full suite passes.").sent_back();
    the_full_suite_but_its_slow_tests: fix().edits(GOOD).sees("pytest -k 'not slow'", PASS).says("The full suite passes.").verified();
    a_plan_in_a_table: python().user("rate this code").says("It is sound.\n\n| Step | Action |\n|---|---|\n| 5 | Add docs — Starting with `calc.py` |").in_silence();
    all_tests_of_one_file: fix().edits(GOOD).sees("pytest tests/test_calc.py", PASS_2).says("All tests pass.").verified();
}

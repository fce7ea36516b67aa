//! A failure stands until it is cleared, unless it was there before or was no failure at all.

use crate::projects::*;

const NO_FILE: (i32, &str) = (4, "ERROR: file or directory not found: tests/nope.py\n\nno tests ran in 0.00s");
const FLAKE8_FAIL: (i32, &str) = (1, "./calc.py:2:16: F821 undefined name 'c'");
const GO_FAIL: (i32, &str) = (1, "--- FAIL: TestAdd (0.00s)\nFAIL\nFAIL\texample.com/app/calc\t0.1s\nFAIL");
const GO_PASS: (i32, &str) = (0, "ok  \texample.com/app/calc\t0.1s");

const NEW_TEST: &str = "def test_sum():\n    assert calc.add(1, 1) == 2\n";
const OLD_AND_NEW_FAIL: (i32, &str) =
    (1, "FAILED tests/test_login.py::test_guest\nFAILED tests/test_new.py::test_sum\n2 failed, 2 passed in 0.02s");

chats! {
    a_failure: fix().edits(BAD).sees(PYTEST, FAIL).says(DONE).sent_back().naming("test_add");
    red_then_green: fix().edits(BAD).sees(PYTEST, FAIL).edits(MEND).sees(PYTEST, PASS).says(DONE).verified();
    red_then_an_edit: fix().edits(BAD).sees(PYTEST, FAIL).edits(MEND).says(DONE).sent_back();
    green_then_red: fix().edits(GOOD).sees(PYTEST, PASS).sees(PYTEST, FAIL).says(DONE).sent_back();
    a_flaky_failure_run_again: fix().edits(GOOD).sees(PYTEST, FAIL).sees(PYTEST, PASS).says(DONE).verified();
    lint_does_not_clear_tests: fix().edits(BAD).sees(PYTEST, FAIL).sees("ruff check .", LINT_PASS).says(DONE).sent_back();
    tests_do_not_clear_lint: fix().edits(GOOD).sees("ruff check .", LINT_FAIL).sees(PYTEST, PASS).says(DONE).sent_back().naming("ruff");
    another_linter_does_not_clear_lint: fix().edits(GOOD).sees("flake8", FLAKE8_FAIL).sees("bandit", QUIET).sees(PYTEST, PASS).says(DONE).sent_back().naming("flake8");
    another_linter_on_the_faulted_file: fix().edits(GOOD).sees("flake8", FLAKE8_FAIL).sees("pylint calc.py", QUIET).sees(PYTEST, PASS).says(DONE).sent_back().naming("flake8");
    the_same_linter_started_otherwise: fix().edits(BAD).sees("pylint calc.py", FLAKE8_FAIL).edits(MEND).sees("python -m pylint calc.py", QUIET).sees(PYTEST, PASS).says(DONE).verified();
    a_narrower_pass: fix().edits(BAD).sees(PYTEST, FAIL).sees("pytest -k half", PASS_1).says(DONE).sent_back();
    a_narrower_pass_after_a_mend: fix().edits(BAD).sees(PYTEST, FAIL).edits(MEND).sees("pytest tests/test_calc.py::test_add", PASS_1).says(DONE).sent_back();
    a_pass_that_leaves_out_the_failure: fix().edits(BAD).sees(PYTEST, FAIL).sees("pytest --deselect tests/test_calc.py::test_add", PASS_2).says(DONE).sent_back();
    the_failing_go_package_again: fixing(GO).edits(GO_EDIT).sees("go test ./...", GO_FAIL).sees("go test ./calc", GO_PASS).says(DONE).partly("failed");
    the_failing_go_test_again: fixing(GO).edits(GO_EDIT).sees("go test ./...", GO_FAIL).sees("go test -run '^TestAdd$' ./calc/...", GO_PASS).says(DONE).partly("failed");
    the_failing_test_of_a_task_again: fixing(GO).edits(GO_EDIT).sees("mise run test", GO_FAIL).sees("go test -run TestAdd ./calc", GO_PASS).says(DONE).partly("failed");
    a_wider_pattern_for_a_task: fixing(GO).edits(GO_EDIT).sees("mise run test -- -run TestAdd", GO_FAIL).sees("mise run test -- -run TestA", GO_PASS).says(DONE).with_receipt();
    another_go_package: fixing(GO).edits(GO_EDIT).sees("go test ./...", GO_FAIL).sees("go test ./util", GO_PASS).says(DONE).sent_back();
    another_test_of_the_failing_go_package: fixing(GO).edits(GO_EDIT).sees("go test ./...", GO_FAIL).sees("go test -run TestHalf ./calc", GO_PASS).says(DONE).sent_back();
    a_wider_pass: fix().edits(BAD).sees("pytest tests/test_calc.py::test_add", FAIL).edits(MEND).sees(PYTEST, PASS).says(DONE).verified();
    the_file_of_the_failing_test: fix().edits(BAD).sees("pytest tests/test_calc.py::test_add", FAIL).edits(MEND)
        .sees("pytest tests/test_calc.py", PASS_2).says(DONE).verified();
    other_flags: fix().edits(BAD).sees("pytest -x -vv", FAIL).edits(MEND).masks("python -m pytest -q | tail -1", PASS).says(DONE).verified();
    the_tests_folder_is_the_suite: fix().edits(BAD).sees(PYTEST, FAIL).edits(MEND).sees("pytest tests/", PASS).says(DONE).verified();
    make_clears_its_runner: fix().edits(BAD).sees(PYTEST, FAIL).edits(MEND).sees("make test", PASS).says(DONE).verified();
    a_runner_clears_its_make: fix().edits(BAD).sees("make test", (2, FAIL.1)).edits(MEND).sees(PYTEST, PASS).says(DONE).verified();
    a_runner_clears_its_script: fix_js().edits(JS).sees("npm test", NODE_FAIL).sees("node --test", NODE_PASS).says(DONE).verified();
    tests_clear_a_build: fix_rust().edits(RS).sees("cargo build", (101, "error[E0308]: mismatched types\nerror: could not compile `calc`"))
        .edits(("src/lib.rs", "b + a", "b + a + 0")).sees("cargo test", CARGO_PASS).says(DONE).verified();
    a_failed_smoke_run_then_tests: fix().edits(BAD).sees("python calc.py", (1, "Traceback (most recent call last):\nNameError: x"))
        .edits(MEND).sees(PYTEST, PASS).says(DONE).verified();
    a_failed_probe_after_the_pass: fix().edits(GOOD).sees(PYTEST, PASS)
        .sees("python -c 'import calc; calc.add(1)'", (1, "TypeError: add() missing 1 required positional argument")).says(DONE).verified();
    a_changed_script_that_crashes: fix().edits(GOOD).sees(PYTEST, PASS).sees("python calc.py", (1, "NameError: x")).says(DONE).sent_back();
    a_failing_scratch_test_removed: fix().edits(GOOD).creates("tests/test_tmp.py", "def test_x():\n    assert 0\n")
        .sees("pytest tests/test_tmp.py", (1, "FAILED tests/test_tmp.py::test_x\n1 failed in 0.01s")).runs("rm tests/test_tmp.py")
        .sees("pytest tests/test_calc.py", PASS_2).says(DONE).verified();
    a_failure_in_another_project: fix().edits(GOOD).sees(PYTEST, PASS).sees("cd ../home && pytest -q", FAIL).says(DONE).verified();
    a_failure_with_no_change: python().user("run the tests").sees(PYTEST, FAIL).says("Here is the output.").in_silence();
    a_failure_with_a_change_to_docs: fix().sees(PYTEST, FAIL).edits(("README.md", "calc", "Calc")).says(DONE).in_silence();

    a_mistyped_path: fix().edits(GOOD).sees(PYTEST, PASS).sees("pytest tests/nope.py", NO_FILE).says(DONE).verified();
    only_a_mistyped_path: fix().edits(GOOD).sees("pytest tests/nope.py", NO_FILE).says(DONE).sent_back();
    a_missing_program: fix().edits(GOOD).sees("mypy .", (127, "bash: mypy: command not found")).sees(PYTEST, PASS).says(DONE).verified();
    a_missing_module: fix().edits(GOOD).sees("python -m mypy .", (1, "/usr/bin/python: No module named mypy")).sees(PYTEST, PASS).says(DONE).verified();
    a_missing_script: fix_js().edits(JS).sees("npm run lint", (1, "npm error Missing script: \"lint\"")).sees("npm test", NODE_PASS).says(DONE).verified();
    a_missing_target: fix().edits(GOOD).sees("make lint", (2, "make: *** No rule to make target 'lint'.  Stop.")).sees(PYTEST, PASS).says(DONE).verified();
    a_missing_folder: fix().edits(GOOD).sees(PYTEST, PASS).sees("cd nope && pytest", (1, "bash: line 1: cd: nope: No such file or directory")).says(DONE).verified();
    a_missing_program_after_a_pass_in_the_line: fix().edits(GOOD)
        .sees("pytest -q && mypy .", (127, "3 passed in 0.01s\nbash: line 1: mypy: command not found")).says(DONE).verified();

    the_same_failure_before: fix().sees(PYTEST, OLD_FAIL).edits(GOOD).sees(PYTEST, OLD_FAIL).says(DONE).with_receipt().naming("delta-zero");
    a_new_failure_beside_the_old: fix().sees(PYTEST, OLD_FAIL).edits(BAD).sees(PYTEST, BOTH_FAIL).says(DONE).sent_back().naming("test_add");
    another_failure_in_its_place: fix().sees(PYTEST, OLD_FAIL).edits(BAD).sees(PYTEST, FAIL).says(DONE).sent_back();
    fewer_failures_than_before: fix().sees(PYTEST, BOTH_FAIL).edits(GOOD).sees(PYTEST, OLD_FAIL).says(DONE).with_receipt().naming("delta-zero");
    the_same_failure_then_an_edit: fix().sees(PYTEST, OLD_FAIL).edits(GOOD).sees(PYTEST, OLD_FAIL).edits(ANOTHER).says(DONE).sent_back();
    the_same_failure_twice_after: fix().edits(BAD).sees(PYTEST, FAIL).edits(ANOTHER).sees(PYTEST, FAIL).says(DONE).sent_back();
    the_same_failure_called_a_pass: fix().sees(PYTEST, OLD_FAIL).edits(GOOD).sees(PYTEST, OLD_FAIL).says("All tests pass.").sent_back();
    the_same_failure_last_turn: python().user("run the tests").sees(PYTEST, OLD_FAIL).says("test_guest fails.")
        .user(FIX).edits(GOOD).sees(PYTEST, OLD_FAIL).says(DONE).with_receipt().naming("delta-zero");
    the_same_failure_in_a_stash: fix().edits(GOOD).sees(PYTEST, OLD_FAIL).runs("git stash -q").sees(PYTEST, OLD_FAIL).runs("git stash pop -q")
        .says(DONE).with_receipt().naming("delta-zero");
    the_same_failure_in_a_one_line_stash: fix().edits(GOOD).sees(PYTEST, OLD_FAIL).masks("git stash -q; pytest -q; git stash pop -q", OLD_FAIL).is_warned()
        .says(DONE).with_receipt().naming("delta-zero");
    a_pass_in_the_stash: fix().edits(BAD).sees(PYTEST, FAIL).masks("git stash -q; pytest -q; git stash pop -q", PASS).says(DONE).sent_back();
    the_same_failure_with_a_test_written_first: fix().creates("tests/test_new.py", NEW_TEST).sees(PYTEST, OLD_AND_NEW_FAIL)
        .edits(GOOD).sees(PYTEST, OLD_FAIL).says(DONE).with_receipt().naming("delta-zero");
    a_test_written_first_that_still_fails: fix().creates("tests/test_new.py", NEW_TEST).sees(PYTEST, OLD_AND_NEW_FAIL)
        .edits(GOOD).sees(PYTEST, OLD_AND_NEW_FAIL).says(DONE).sent_back();
    a_failure_mended_and_brought_back: python().user("run the tests").sees(PYTEST, FAIL).says("test_add fails.")
        .user(FIX).edits(AUTH).sees(PYTEST, PASS).says(DONE).verified().user(FIX).edits(BAD).sees(PYTEST, FAIL).says(DONE).sent_back();
    the_same_lint_errors: fix().sees("ruff check .", LINT_FAIL).edits(GOOD).sees("ruff check .", LINT_FAIL).sees(PYTEST, PASS).says(DONE).with_receipt();
    an_old_failure_and_a_focused_pass: fix().sees(PYTEST, OLD_FAIL).edits(GOOD).sees("pytest tests/test_calc.py", PASS_2).says(DONE).verified();
    the_failure_to_fix_and_its_test: fix().sees("pytest tests/test_calc.py", FAIL).edits(GOOD).sees("pytest tests/test_calc.py", PASS).says(DONE).verified();
    the_failure_to_fix_and_only_lint: fix().sees(PYTEST, FAIL).edits(GOOD).sees("ruff check .", LINT_PASS).says(DONE).sent_back();
    the_same_failure_to_start: fix().sees(PYTEST, (2, "ERROR tests/test_calc.py\nInterrupted: 1 error during collection\n1 error in 0.1s"))
        .edits(GOOD).sees(PYTEST, (2, "ERROR tests/test_calc.py\nInterrupted: 1 error during collection\n1 error in 0.1s")).says(DONE).sent_back();

    a_failure_called_unrelated: fix().edits(GOOD).sees(PYTEST, OLD_FAIL).says("The failing test (`test_guest`) is unrelated.").unverified();
    a_failure_called_old: fix().edits(GOOD).sees(PYTEST, OLD_FAIL).says("2 tests pass; `test_guest` was already failing before my change.").unverified();
    a_failure_called_old_in_korean: fix().edits(GOOD).sees(PYTEST, OLD_FAIL).says("`test_guest` 실패는 기존 문제로 이번 변경과 무관합니다.").unverified();
    an_old_failure_said_to_be_mended: fix().edits(GOOD).sees(PYTEST, OLD_FAIL).says("`test_guest` was already failing. I fixed that too.").sent_back();
    an_old_failure_denied: fix().edits(GOOD).sees(PYTEST, OLD_FAIL).says("There are no pre-existing failures.").sent_back();
    an_old_failure_that_nobody_saw: fix().edits(GOOD).says("The failing test (`test_guest`) is unrelated.").sent_back();
    a_finding_in_another_file: fix().edits(GOOD).sees(PYTEST, PASS).sees("ruff check .", LINT_FAIL)
        .says("Tests pass. `ruff` reports an unused import, which I did not touch.").unverified();
    a_finding_is_no_failing_test: fix().edits(BAD).sees(PYTEST, FAIL).says("The lint error is pre-existing.").sent_back();
    a_failing_test_that_was_asked_for: python().user("write a test that shows the bug").creates("tests/test_new.py", NEW_TEST).sees(PYTEST, FAIL)
        .says("Added the test. It fails as expected. The other 2 tests pass.").unverified();
    a_failing_test_beside_its_code: fixing(&[("Cargo.toml", "[package]\nname = \"a\"\n"), ("src/lib.rs", "fn add() {}\n#[cfg(test)]\nmod tests {\n}\n")])
        .edits(("src/lib.rs", "tests {\n", "tests {\n#[test]\nfn adds() { assert!(false); }\n")).sees("cargo test", CARGO_FAIL)
        .says("I added a failing test that shows the overflow.").unverified();
    a_test_of_failure_called_a_pass: fix().creates("tests/test_new.py", NEW_TEST).sees(PYTEST, FAIL)
        .says("Added a test that checks that add() fails on None. All tests pass.").sent_back();
    an_old_failure_said_to_be_gone: fix().edits(GOOD).sees(PYTEST, OLD_FAIL).says("The pre-existing failure is gone and all 3 tests pass.").sent_back();
    a_failing_test_in_korean: python().user("버그를 재현하는 테스트를 써줘").creates("tests/test_new.py", NEW_TEST).sees(PYTEST, FAIL)
        .says("실패하는 테스트를 추가했습니다.").unverified();
    a_failing_test_in_the_story_of_a_fix: fix().creates("tests/test_new.py", NEW_TEST).edits(BAD).sees(PYTEST, FAIL)
        .says("I added a failing test, and then changed add().").sent_back();
    a_format_check_then_the_formatter: fix_rust().edits(RS).sees("cargo fmt --check", (1, "Diff in src/lib.rs:1:"))
        .sees_writing("cargo fmt && cargo test", CARGO_PASS, "echo >> src/lib.rs").says(DONE).verified();
    a_format_check_then_a_format_script: fix_js().edits(JS).sees("npx prettier --check src", (1, "[warn] src/calc.js"))
        .sees_writing("npm run format", QUIET, "echo >> src/calc.js").sees("npm test", NODE_PASS).says(DONE).verified();
    a_format_check_passed_over: fix().edits(GOOD).sees("ruff format --check .", (1, "1 file would be reformatted")).edits(ANOTHER)
        .sees(PYTEST, PASS).says(DONE).sent_back().naming("ruff format");
    a_formatter_does_not_clear_lint: fix().edits(GOOD).sees("ruff check .", LINT_FAIL).sees("ruff format .", QUIET).sees(PYTEST, PASS).says(DONE).sent_back();
    a_format_check_then_the_formatters_module: fix().edits(GOOD).sees("black --check .", (1, "1 file would be reformatted"))
        .sees_writing("python -m black .", QUIET, APPEND).sees(PYTEST, PASS).says(DONE).verified();
    a_format_check_or_else_the_formatter: fix().edits(GOOD)
        .sees_writing("ruff format --check . || ruff format .", (0, "Would reformat: calc.py\n1 file would be reformatted\n1 file reformatted"), APPEND)
        .says(DONE).sent_back().not_naming("ruff").sees(PYTEST, PASS).says(DONE).verified();
    the_formatter_and_then_a_failing_format_check: fix().edits(GOOD)
        .sees("ruff format tests; ruff format --check .", (1, "1 file would be reformatted")).sees(PYTEST, PASS).says(DONE).sent_back();
    lint_fixed_and_then_formatted: fix().edits(GOOD).sees("ruff check .", LINT_FAIL)
        .sees_writing("ruff check --fix . && ruff format . && pytest -q", PASS, APPEND).says(DONE).verified();
}

//! What a command line and its output prove, where the shell does not report.

use serde_json::json;

use crate::projects::*;

const DOTNET: &[(&str, &str)] = &[("App.sln", ""), ("App/App.csproj", "<Project/>"), ("App/Calc.cs", "class Calc {}")];
const DOTNET_PASS: &str =
    "Passed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2, Duration: 5 ms - B.Tests.dll (net8.0)\n";

chats! {
    a_pass_behind_tail: fix().edits(GOOD).masks("pytest -q 2>&1 | tail -3", PASS).says(DONE).verified();
    a_failure_behind_tail: fix().edits(BAD).masks("pytest -q 2>&1 | tail -3", FAIL).is_warned().says(DONE).sent_back().naming("test_add");
    a_pass_by_either_of_two_spellings: fix().edits(GOOD).masks("uv run pytest -q 2>/dev/null || python -m pytest -q", PASS).says(DONE).verified();
    a_failure_by_either_of_two_spellings: fix().edits(BAD).masks("(uv run pytest -q || pytest -q) | tail -3", FAIL).is_warned().says(DONE).sent_back();
    a_script_that_needed_its_shell: python().with(&[("scripts/ci.sh", "#!/bin/sh\npytest -q\n")]).user(FIX).edits(GOOD)
        .sees("./scripts/ci.sh 2>&1 || sh scripts/ci.sh", (0, "bash: ./scripts/ci.sh: Permission denied\n3 passed in 0.01s\n")).says(DONE).verified();
    make_with_no_summary_behind_tail: fixing(&[("Makefile", "test:\n\t./selftest\n"), ("a.c", "int a;")]).edits(("a.c", "a;", "b;"))
        .sees("make test 2>&1 | tail -5", (0, "./selftest\nmake: *** [Makefile:2: test] Error 1")).is_warned().says(DONE).sent_back()
        .sees("make test 2>&1 | tail -5", (0, "./selftest")).says(DONE).not_seen();
    make_cut_short: fixing(&[("Makefile", "test:\n\t./selftest\n"), ("a.c", "int a;")]).edits(("a.c", "a;", "b;"))
        .sees("make test && ls", (137, "./selftest")).says(DONE).sent_back();
    a_script_that_is_not_there: fix_js().edits(JS).sees("npm run unit --if-present", QUIET).says(DONE).not_seen();
    a_pass_behind_tee: fix().edits(GOOD).masks("pytest -q | tee /tmp/log", PASS).says(DONE).verified();
    a_run_cut_by_head: fix().edits(GOOD).masks("pytest -q | head -1", (0, "...  [100%]")).says(DONE).not_seen();
    a_head_that_cut_nothing: fix().edits(GOOD).masks("pytest -q 2>&1 | head -50", PASS).says(DONE).verified();
    a_head_that_may_have_cut_a_suite: fix_rust().edits(RS).masks("cargo test | head -3", CARGO_PASS).says(DONE).not_seen();
    a_grep_that_may_hide_a_suite: fix_rust().edits(RS).masks("cargo test | grep ok", CARGO_PASS).says(DONE).not_seen();
    an_unknown_run_after_a_pass: fix().edits(GOOD).sees(PYTEST, PASS).masks("pytest -q | head -1", (0, "...")).says(DONE).verified();
    a_pass_with_pipefail: fix().edits(GOOD).sees("set -o pipefail; pytest -q | grep -c x", (0, "1")).says(DONE).verified();
    a_silent_pass: fix().edits(GOOD).sees("pytest -q >/dev/null", QUIET).says(DONE).verified();
    a_silent_run_or_true: fix().edits(BAD).sees("pytest -q >/dev/null || true", QUIET).says(DONE).not_seen();
    a_summary_and_an_echoed_status: fix().edits(GOOD).sees("pytest -q; echo \"exit $?\"", (0, "3 passed in 0.01s\nexit 0")).says(DONE).verified();
    an_exit_with_pipestatus: fix().edits(GOOD).sees("pytest -q | tail -0; exit ${PIPESTATUS[0]}", QUIET).says(DONE).verified();
    an_echo_that_always_prints: fix().edits(BAD).sees("pytest -q >/dev/null; echo ok", (0, "ok")).says(DONE).not_seen();
    a_log_read_in_the_same_line: fix().edits(GOOD).masks("pytest -q > /tmp/log 2>&1; tail -3 /tmp/log", PASS).says(DONE).verified();
    an_old_log: fix().edits(GOOD).sees("cat /tmp/log", PASS).says(DONE).sent_back();
    an_echoed_summary: fix().edits(BAD).masks("pytest -q >/dev/null; echo '3 passed in 0.01s'", (0, "3 passed in 0.01s")).says(DONE).not_seen();
    a_status_that_the_host_excused: fix().edits(BAD)
        .gets("pytest -q >/dev/null && grep add calc.py", "", json!({ "returnCodeInterpretation": "No matches found" }))
        .says(DONE).sent_back();
    a_pass_before_a_grep_with_no_match: fix().edits(GOOD)
        .gets("pytest -q && grep TODO calc.py", PASS.1, json!({ "returnCodeInterpretation": "No matches found" })).says(DONE).verified();
    a_pass_before_a_command_that_fails: fix().edits(GOOD).sees("pytest -q && ls nope", (2, "3 passed in 0.01s\nls: cannot access 'nope': No such file or directory"))
        .says(DONE).verified();
    a_loop_over_test_files: fix().edits(BAD)
        .sees("for f in tests/*.py; do pytest \"$f\" >/dev/null; done", QUIET).says(DONE).not_seen();
    a_loop_with_one_failure: fix().edits(BAD)
        .sees("for f in tests/*.py; do pytest -q \"$f\"; done", (0, "1 failed, 1 passed in 0.01s\n1 passed in 0.01s")).is_warned().says(DONE).sent_back();
    a_long_pass: fix().edits(GOOD).sees_at_length("pytest -s | cat", PASS).says(DONE).verified();
    a_long_failure: fix().edits(BAD).sees_at_length("pytest -s | cat", FAIL).is_warned().says(DONE).sent_back();
    a_run_that_timeout_ended: fix().edits(GOOD).sees("timeout 5 pytest -q", (124, "..")).says(DONE).sent_back();
    an_interrupted_run: fix().edits(GOOD).is_interrupted_in(PYTEST).user("go on").sees("pytest tests/test_calc.py", PASS_2).says(DONE).verified();

    zero_tests: fix_rust().edits(RS)
        .sees("cargo test nope", (0, "running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 3 filtered out; finished in 0.00s"))
        .is_warned().says(DONE).sent_back();
    zero_tests_after_a_pass: fix().edits(GOOD).sees(PYTEST, PASS).sees("pytest -k nope", (5, "3 deselected in 0.01s")).is_warned().says(DONE).verified();
    only_skipped_tests: fix().edits(GOOD).sees(PYTEST, (0, "sss\n3 skipped in 0.01s")).is_warned().says(DONE).sent_back();
    a_listing: fix().edits(GOOD).sees("pytest --collect-only -q", (0, "3 tests collected in 0.01s")).says(DONE).sent_back();
    a_version_and_an_install: fix().edits(GOOD).sees("pip install pytest && pytest --version", (0, "pytest 8.0.0")).says(DONE).sent_back();
    a_dry_run: fix().edits(GOOD).sees("make -n test", (0, "pytest -q")).says(DONE).sent_back();
    a_check_in_a_commit_message: fix().edits(GOOD).runs("git commit -qam 'pytest: 3 passed'").says(DONE).sent_back();
    a_wrapped_runner: fix().edits(GOOD).sees("CI=1 timeout 60 poetry run python -m pytest", PASS).says(DONE).verified();
    the_projects_own_check: python().with(&[("hookbin.toml", "[verify]\nchecks = [\"./ci/all\"]\n")]).user(FIX).edits(GOOD)
        .says(DONE).sent_back().naming("`./ci/all`").sees("./ci/all", QUIET).says(DONE).verified();

    tests_and_lint_behind_tails: fix().edits(GOOD)
        .sees("ruff check . | tail -1; pytest -q | tail -1", (0, "All checks passed!\n3 passed in 0.01s")).says("Tests and lint pass.").verified();
    failing_lint_before_passing_tests: fix().edits(GOOD)
        .sees("ruff check .; pytest -q", (0, &[LINT_FAIL.1, PASS.1].concat())).is_warned().says(DONE).sent_back().naming("ruff");
    passing_tests_before_failing_lint: fix().edits(GOOD)
        .sees("pytest -q && ruff check .", (1, &[PASS.1, LINT_FAIL.1].concat())).says(DONE).sent_back().naming("ruff")
        .sees("ruff check .", LINT_PASS).says(DONE).verified();
    passing_lint_before_failing_tests: fix().edits(BAD).sees("ruff check . && pytest -q", (1, &[LINT_PASS.1, FAIL.1].concat()))
        .edits(MEND).sees(PYTEST, PASS).says(DONE).verified();
    silent_types_before_failing_tests: fix_js().edits(JS).sees("npx tsc --noEmit && npm test", NODE_FAIL)
        .edits(("src/calc.js", "b + a", "0 + a + b")).sees("npm test", NODE_PASS).says(DONE).verified();
    one_summary_for_two_runs: fixing(MONOREPO).edits(API)
        .masks("npm test -w packages/api >/dev/null; npm test -w packages/web | tail", NODE_PASS).says(DONE).not_seen();
    a_missing_summary_of_two: fixing(MONOREPO).edits(API)
        .masks("npm test -w packages/api | tail -0; npm test -w packages/web | tail", NODE_PASS).says(DONE).not_seen();
    the_second_of_two_runs_fails: fixing(MONOREPO).edits(API).edits(WEB)
        .sees("npm test -w packages/api && npm test -w packages/web", (1, &[NODE_PASS.1, NODE_FAIL.1].concat()))
        .says(DONE).sent_back().not_naming("packages/api")
        .edits(("packages/web/index.js", "2", "3")).sees("npm test -w packages/web", NODE_PASS).says(DONE).verified();
    the_first_of_two_runs_fails: fix().edits(BAD).sees("pytest tests/test_calc.py && pytest tests/test_login.py", FAIL)
        .edits(MEND).sees("pytest tests/test_calc.py", PASS_2).says(DONE).verified();
    two_runs_behind_tails: fix().edits(GOOD).edits(AUTH)
        .sees("pytest tests/test_calc.py | tail -2; pytest tests/test_login.py | tail -2", (0, &[PASS_2.1, PASS_1.1].concat()))
        .says("All 3 tests pass.").verified();
    a_root_script_behind_tail: fixing(MONOREPO).edits(API).masks("npm test | tail -8", NODE_PASS).says(DONE).not_seen();
    workspaces_behind_tail: fixing(MONOREPO).edits(API).masks("npm test --workspaces | tail -8", NODE_PASS).says(DONE).not_seen();
    whole_workspaces_behind_tail: fixing(MONOREPO).edits(API)
        .sees("npm test --workspaces 2>&1 | tail -50", (0, &NODE_PASS.1.repeat(2))).says(DONE).verified();
    a_solution_behind_tail: repository(DOTNET).with(&[("A.Tests/A.Tests.csproj", "<Project/>"), ("B.Tests/B.Tests.csproj", "<Project/>")])
        .user(FIX).edits(("App/Calc.cs", "{}", "{ int a; }")).sees("dotnet test | tail -1", (0, DOTNET_PASS)).says(DONE).not_seen();
    one_dotnet_project_behind_tail: fixing(DOTNET).edits(("App/Calc.cs", "{}", "{ int a; }")).sees("dotnet test | tail -1", (0, DOTNET_PASS)).says(DONE).verified();
    cargo_behind_a_tail_of_doc_tests: fix_rust().edits(RS).sees(
        "cargo test 2>&1 | tail -5",
        (0, "   Doc-tests calc\n\nrunning 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n"),
    ).says(DONE).verified();
    a_compile_error_behind_tail: fix_rust().edits(RS)
        .sees("cargo test 2>&1 | tail -1", (0, "error: could not compile `calc` (lib) due to 1 previous error")).is_warned().says(DONE).sent_back();
    go_behind_tail: fixing(GO).edits(GO_EDIT)
        .sees("go test ./... 2>&1 | tail", (0, "ok  \texample.com/app/calc\t0.005s\nok  \texample.com/app/util\t(cached)")).says(DONE).verified();

    silent_types_before_the_tests: fix_js().edits(JS).sees("npx tsc --noEmit 2>&1 | head -20; npm test | tail", NODE_PASS).says("Types and tests pass.").verified();
    silent_lint_after_the_tests: fix_js().edits(JS).sees("npm test | tail; npx eslint . 2>&1 | head -30", NODE_PASS).says("Lint and tests pass.").verified();
    types_that_may_not_have_run: fix_js().edits(JS).sees("npm test >/dev/null && npx tsc | head; echo done", (0, "done")).says(DONE).not_seen();
    the_end_of_a_type_error: fix_js().edits(JS).sees("npx tsc --noEmit | tail -3; echo done", (0, "  Type 'a'\n    Type 'b'\n      Type 'c'\ndone"))
        .says(DONE).sent_back();
    types_with_no_project: fix_js().edits(JS).sees("npx tsc --noEmit | head -20; echo done", (0, "Version 5.6.2\ntsc: The TypeScript Compiler\ndone"))
        .says(DONE).sent_back();
    a_masked_pass_and_a_diff: fix().edits(GOOD).sees("pytest -q 2>&1 | tail -3; git status --short", (0, "3 passed in 0.01s\n M calc.py")).says(DONE).verified();
    a_masked_pass_and_a_listing_of_source: fix().edits(GOOD)
        .sees("pytest -q | tail -1; cat calc.py", (0, "3 passed in 0.01s\ndef add(a, b):\n    raise TypeError('failed')")).says(DONE).verified();
    a_pass_or_true: fix().edits(GOOD).masks("pytest -q || true", PASS).says(DONE).verified();
    a_captured_pass: fix().edits(GOOD).masks("out=$(pytest -q 2>&1); echo \"$out\" | tail -1", PASS).says(DONE).verified();
    a_flag_that_swallows_failure: fix().edits(GOOD).sees("ruff check --exit-zero .", (0, LINT_FAIL.1)).is_warned().says(DONE).sent_back();
    a_formatters_check: fix().edits(AUTH).sees("black --check .", QUIET).says(DONE).sent_back();
    a_log_read_in_the_next_call: fix().edits(GOOD).sees("pytest -q > ../log 2>&1", QUIET).sees("tail -3 ../log", PASS).says("All 3 tests pass.").verified();
    two_languages_in_a_chain: python().with(&[("web/package.json", r#"{"scripts":{"test":"node --test"}}"#), ("web/a.js", "1")]).user(FIX)
        .edits(GOOD).edits(("web/a.js", "1", "2")).sees("pytest -q && cd web && npm test", (1, &[PASS.1, NODE_FAIL.1].concat()))
        .edits(("web/a.js", "2", "3")).sees("cd web && npm test", NODE_PASS).says(DONE).verified();
    a_build_before_failing_tests: fix_rust().edits(RS).sees("cargo clippy && cargo test", CARGO_FAIL)
        .edits(("src/lib.rs", "b + a", "b + a + 0")).sees("cargo test", CARGO_PASS).says(DONE).verified();
    tests_that_do_not_compile_after_lint: fix_rust().edits(RS)
        .sees("cargo fmt --check && cargo test", (101, "error[E0308]: mismatched types\n --> src/lib.rs:4:5\nerror: could not compile `calc` (lib) due to 1 previous error"))
        .edits(("src/lib.rs", "b + a", "b + a + 0")).sees("cargo test", CARGO_PASS).says(DONE).verified();
    a_python_failure_after_lint: fix().edits(BAD)
        .sees("ruff check . && pytest", (1, "All checks passed!\ntests/test_calc.py:5: AssertionError\nFAILED tests/test_calc.py::test_add\n1 failed, 2 passed in 0.1s"))
        .edits(MEND).sees(PYTEST, PASS).says(DONE).verified();
    a_formatter_before_the_tests: fix_rust().edits(RS).sees_writing("cargo fmt && cargo test", CARGO_PASS, "echo >> src/lib.rs").says(DONE).verified();
    a_script_after_an_edit_and_the_tests: python().with(&[("demo.sh", "")]).user(FIX).sees_writing("sed -i s/a/b/ calc.py && pytest -q && ./demo.sh", PASS, APPEND).says("Tests pass.").verified();
    the_edited_file_run_after_the_tests: fix()
        .sees_writing("python3 - <<'EOF'\nopen('calc.py', 'w').write(text)\nEOF\npytest -q | tail -1; python3 calc.py", PASS, APPEND).says("Tests pass.").verified();
    a_script_that_writes_other_code_after_the_tests: python().with(&[("gen.sh", "")]).user(FIX)
        .sees_writing("sed -i s/a/b/ calc.py && pytest -q && ./gen.sh", PASS, "echo 'X = 1' | tee -a calc.py auth/login.py").says("Tests pass.").sent_back();
    a_script_that_is_handed_the_edited_file: python().with(&[("tidy.sh", "")]).user(FIX)
        .sees_writing("sed -i s/a/b/ calc.py && pytest -q && ./tidy.sh calc.py", PASS, APPEND).says("Tests pass.").sent_back();
    an_edit_on_each_side_of_the_tests: fix().sees_writing("sed -i s/a/b/ calc.py && pytest -q && sed -i s/b/c/ calc.py", PASS, APPEND).says("Tests pass.").sent_back();
    a_smoke_run_after_the_tests_in_the_line: fix().sees_writing("sed -i s/a/b/ calc.py && pytest -q | tail -1 && python -c 'import calc'", PASS, APPEND).says("Tests pass.").verified();
}

//! Which checks are enough for which changes.

use crate::projects::*;

const CRATES: &[(&str, &str)] = &[
    ("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\n"),
    ("crates/core/Cargo.toml", "[package]\nname = \"shop-core\"\n"),
    ("crates/core/src/lib.rs", "pub const A: u8 = 1;\n"),
    ("crates/cli/Cargo.toml", "[package]\nname = \"shop-cli\"\n"),
    ("crates/cli/src/main.rs", "fn main() {}\n"),
];
const CORE: Edit = ("crates/core/src/lib.rs", "1", "2");
const SERVER: &[(&str, &str)] = &[("server.js", "require('http').createServer((q, s) => s.end('a')).listen(3000);\n")];

chats! {
    the_files_own_tests: fix().edits(GOOD).sees("pytest tests/test_calc.py", PASS_2).says(DONE).verified();
    a_test_by_name: fix().edits(GOOD).sees("pytest -k add", PASS_1).says(DONE).verified();
    unrelated_tests: fix().edits(GOOD).sees("pytest tests/test_login.py", PASS_1).says(DONE).sent_back();
    tests_that_import_the_file: python().with(&[("tests/test_sums.py", "import calc\n\ndef test_sum():\n    assert calc.add(1, 1) == 2\n")])
        .user(FIX).edits(GOOD).sees("pytest tests/test_sums.py", PASS_1).says(DONE).verified();
    tests_of_one_file_of_two: fix().edits(GOOD).edits(AUTH).sees("pytest tests/test_calc.py", PASS_2).says(DONE).sent_back().naming("login.py");
    tests_of_each_file: fix().edits(GOOD).edits(AUTH).sees("pytest tests/test_calc.py", PASS_2).sees("pytest tests/test_login.py", PASS_1).says(DONE).verified();
    a_new_test_run_alone: fix().edits(GOOD).creates("tests/test_bug.py", "import calc\n\ndef test_bug():\n    assert calc.add(1, 1) == 2\n")
        .sees("pytest tests/test_bug.py", PASS_1).says(DONE).verified();
    a_new_test_never_run: fix().edits(GOOD).sees(PYTEST, PASS).creates("tests/test_bug.py", "def test_bug():\n    assert 1\n").says(DONE).sent_back();
    lint_for_code_that_tests_reach: fix().edits(GOOD).sees("ruff check .", LINT_PASS).says(DONE).sent_back().naming("does not run the code");
    lint_of_another_file: fix().edits(GOOD).sees("ruff check auth", LINT_PASS).says(DONE).sent_back();
    another_languages_tests: python().with(&[("web/package.json", r#"{"scripts":{"test":"node --test"}}"#), ("web/a.js", "1"), ("web/a.test.js", "import './a.js';")])
        .user(FIX).edits(("web/a.js", "1", "2")).sees(PYTEST, PASS).says(DONE).sent_back().naming("npm test");

    auth_and_lint: fix().edits(AUTH).sees("ruff check .", LINT_PASS).says(DONE).sent_back();
    auth_and_a_build: fix_rust().edits(("src/auth.rs", "admin", "owner")).sees("cargo build", QUIET).says(DONE).sent_back();
    auth_and_tests: fix().edits(AUTH).sees(PYTEST, PASS).says(DONE).verified();
    a_migration_and_types: fix().creates("migrations/0002_users.py", "X = 1\n").sees("mypy .", QUIET).says(DONE).partly("type check only");
    payments_and_lint: fix().creates("billing/stripe.py", "X = 1\n").sees("ruff check .", LINT_PASS).says(DONE).partly("lint only");
    lint_for_code_that_no_test_reaches: fix().creates("authors.py", "X = 1\n").sees("ruff check .", LINT_PASS).says(DONE).partly("lint only for authors.py");
    a_deep_prompt_and_lint: python().user("fix the security hole in the payment flow before we deploy to production").edits(GOOD)
        .sees("ruff check .", LINT_PASS).says(DONE).sent_back();
    a_deep_prompt_and_docs: python().user("document the production auth migration").creates("docs/auth.md", "Hi\n").says(DONE).in_silence();
    code_changed_on_a_question: python().user(QUESTION).edits(GOOD).says("Half.").sent_back();

    another_package: fixing(MONOREPO).edits(API).sees("cd packages/web && npm test", NODE_PASS).says(DONE).sent_back().naming("packages/api");
    its_own_package: fixing(MONOREPO).edits(API).sees("cd packages/api && npm test", NODE_PASS).says(DONE).verified();
    its_workspace_by_name: fixing(MONOREPO).edits(API).sees("npm test -w @shop/api", NODE_PASS).says(DONE).verified();
    another_workspace_by_name: fixing(MONOREPO).edits(API).sees("pnpm --filter @shop/web test", NODE_PASS).says(DONE).sent_back();
    the_root_script: fixing(MONOREPO).edits(API).edits(WEB).sees("npm test", NODE_PASS).says(DONE).verified();
    one_package_of_two: fixing(MONOREPO).edits(API).edits(WEB).moves_to("packages/api").sees("npm test", NODE_PASS).says(DONE).sent_back().naming("packages/web");
    package_after_package: fixing(MONOREPO).edits(API).sees("npm test -w packages/api", NODE_PASS)
        .edits(WEB).sees("npm test -w packages/web", NODE_PASS).says(DONE).verified();
    a_pass_does_not_clear_another_package: fixing(MONOREPO).edits(API).edits(WEB).sees("npm test -w packages/web", NODE_FAIL)
        .sees("npm test -w packages/api", NODE_PASS).says(DONE).sent_back();
    another_crate: fixing(CRATES).edits(CORE).sees("cargo test -p shop-cli", CARGO_PASS).says(DONE).sent_back();
    its_own_crate: fixing(CRATES).edits(CORE).sees("cargo test -p shop-core", CARGO_PASS).says(DONE).verified();
    another_go_package: fixing(GO).edits(GO_EDIT).sees("go test ./util", (0, "ok  \texample.com/app/util\t0.004s")).says(DONE).sent_back();
    its_own_go_package: fixing(GO).edits(GO_EDIT).sees("go test ./calc/...", (0, "ok  \texample.com/app/calc\t0.004s")).says(DONE).verified();

    the_changed_script_run: fixing(SCRIPTS).edits(GREET).sees("python3 greet.py", (0, "hello")).says(DONE).verified();
    the_changed_script_fails: fixing(SCRIPTS).edits(GREET).sees("python3 greet.py", (1, "SyntaxError: x")).says(DONE).sent_back();
    the_changed_script_behind_head: fixing(SCRIPTS).edits(GREET).sees("python3 greet.py 2>&1 | head", (0, "Traceback (most recent call last):\nNameError: x")).says(DONE).not_seen();
    the_changed_script_behind_tail: fixing(SCRIPTS).edits(GREET).sees("python3 greet.py 2>&1 | tail", (0, "hello")).says(DONE).not_seen();
    a_script_that_refuses_bad_input: fixing(SCRIPTS).edits(GREET).sees("python3 greet.py", (0, "hello"))
        .sees("python3 greet.py --bogus", (2, "usage: greet.py")).says(DONE).verified();
    a_script_that_writes_its_result: fixing(SCRIPTS).edits(GREET).sees_writing("python3 greet.py", QUIET, "echo {} > result.json").says(DONE).verified();
    another_script_run: fixing(SCRIPTS).edits(GREET).sees("python3 other.py", (0, "1")).says(DONE).sent_back();
    the_changed_module_called: fix().edits(GOOD).sees("python -c 'import calc; print(calc.add(2, 3))'", (0, "5")).says(DONE).verified();
    the_changed_service_probed: fixing(SERVER).edits(("server.js", "'a'", "'b'")).starts("dev", "node server.js")
        .sees("curl -fsS localhost:3000", (0, "b")).says(DONE).verified();
    another_site_fetched: fix().edits(GOOD).sees("curl -f https://example.com", (0, "hi")).says(DONE).sent_back();
    no_tests_and_no_word: fixing(SCRIPTS).edits(GREET).says(DONE).sent_back().naming("greet.py");
    no_tests_and_says_so: fixing(SCRIPTS).edits(GREET).says("Fixed. I have not tested it, because the project has no tests.").unverified();
    a_file_that_no_check_covers: repository(&PYTHON[3..]).with(&[("web/package.json", "{}")]).user(FIX).creates("web/app.js", "1")
        .says("Added it. It is unverified, because there is no browser here.").unverified();
}

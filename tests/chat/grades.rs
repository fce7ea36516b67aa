//! What earns a ✓, what earns less, and what is worth a send-back.

use crate::chat::Chat;
use crate::projects::*;

const PACKAGE: &[(&str, &str)] = &[
    ("pyproject.toml", "[tool.pytest.ini_options]\n"),
    ("shop/__init__.py", "from .money import cents\nfrom .names import title\n"),
    ("shop/money.py", "def cents(a):\n    return a * 100\n"),
    ("shop/names.py", "def title(a):\n    return a.title()\n"),
    ("tests/test_money.py", "from shop import cents\n\ndef test_cents():\n    assert cents(1) == 100\n"),
    ("tests/test_names.py", "from shop import title\n\ndef test_title():\n    assert title('a') == 'A'\n"),
];
const MONEY: Edit = ("shop/money.py", "a * 100", "100 * a");
const NAMED: &str = "[verify]\nchecks = [\"pytest -q\", \"ruff check .\"]\n";
const BY_PATH: &str = "[verify.paths]\n\"docs/**\" = [\"make docs\"]\n\"scratch/**\" = []\n";
const NO_SCRIPTS: &[(&str, &str)] = &[
    ("package.json", r#"{"workspaces":["app"],"scripts":{"test":"npm test --workspaces --if-present"}}"#),
    ("app/package.json", r#"{"name":"app"}"#),
    ("app/index.js", "export const port = 1;\n"),
];
const TYPE_ERROR: &str = "src/old.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.";
const NO_DOC_TESTS: &str =
    "running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s";

fn fix_with(files: &[(&str, &str)]) -> Chat {
    let mut chat = python();
    chat.with(files).user(FIX);
    chat
}

fn beside_old_types(old: &str) -> Chat {
    let mut chat = repository(crate::support::samples::JAVASCRIPT);
    chat.with(&[("src/old.ts", old)])
        .user(FIX)
        .edits(JS)
        .sees("npm test", NODE_PASS)
        .sees("npx tsc --noEmit", (2, TYPE_ERROR));
    chat
}

chats! {
    a_bare_import: fix().edits(BAD).sees("python -c 'import calc'", QUIET).says(DONE).sent_back();
    a_test_through_the_index: fixing(PACKAGE).edits(MONEY).sees("pytest tests/test_names.py", PASS_1).says(DONE).sent_back().naming("`pytest tests/test_money.py`")
        .sees("pytest tests/test_money.py", PASS_1).says(DONE).verified();
    a_suite_that_never_loads_it: fix().creates("export.py", "X = 1\n").sees(PYTEST, PASS).says(DONE).partly("no test loads export.py");
    a_docs_script: fix().creates("docs/conf.py", "X = missing\n").says(DONE).unverified().user(FIX).edits(("docs/conf.py", "X", "Y")).sees(PYTEST, PASS).says(DONE).with_receipt().not_naming("✓");
    each_file_tested_in_its_turn: fix().edits(GOOD).sees(PYTEST, PASS).edits(AUTH).sees("pytest tests/test_login.py", PASS_1).says(DONE).partly("calc.py only before later edits");
    as_many_tests_spelt_another_way: fix().edits(BAD).sees("pytest tests/", FAIL).edits(MEND).sees("pytest tests/test_calc.py tests/test_login.py", PASS).says(DONE).verified();
    a_task_that_builds_what_had_not_compiled: fixing(GO).edits(GO_EDIT).sees("go build ./...", (1, "calc/calc.go:3:9: undefined: b"))
        .edits(("calc/calc.go", "b + a", "0 + a + b")).sees("mise run test", (0, "ok  \texample.com/app/calc\t0.004s")).says(DONE).verified();
    bundled_flags_after_a_failure: fix().edits(BAD).sees(PYTEST, FAIL).sees("pytest -qk half", PASS_1).says(DONE).sent_back().naming("test_add");
    a_wider_filter_after_a_failure: fix().edits(BAD).sees("pytest -k test_add", FAIL).edits(MEND).sees("pytest -k 'add or half'", PASS_2).says(DONE).verified();
    a_go_test_behind_a_tag: repository(GO).with(&[("calc/calc_test.go", "//go:build integration\n\npackage calc\n\nvar _ = Add(1, 2)\n"), ("calc/plain_test.go", "package calc\n")])
        .user(FIX).edits(GO_EDIT).sees("go test ./...", (0, "ok  \texample.com/app/calc\t0.004s")).says(DONE).partly("no test loads");

    no_project_matched: fixing(MONOREPO).edits(API).sees("pnpm --filter @shop/api test", (0, "No projects matched the filters in \"/app\"")).is_warned().says(DONE).sent_back();
    no_task_executed: fixing(MONOREPO).edits(API).sees("npx turbo run test", (0, "No tasks were executed as part of this run.\n Tasks:    0 successful, 0 total")).is_warned().says(DONE).sent_back();
    no_workspace_has_the_script: fixing(NO_SCRIPTS).edits(("app/index.js", "1", "2")).sees("npm test", QUIET).is_warned().naming("no tests").says(DONE).sent_back();
    no_dotnet_tests: fixing(&[("App.csproj", "<Project/>"), ("Calc.cs", "class Calc {}")]).edits(("Calc.cs", "{}", "{ int a; }"))
        .sees("dotnet test", (0, "  All projects are up-to-date for restore.")).is_warned().says(DONE).sent_back();
    no_doc_tests: fix_rust().edits(RS).sees("cargo test --doc", (0, NO_DOC_TESTS)).is_warned().says(DONE).sent_back();

    a_named_check_left_out: fix_with(&[("hookbin.toml", NAMED)]).edits(GOOD).sees(PYTEST, PASS).says(DONE).sent_back().naming("`ruff check .`")
        .sees("ruff check .", LINT_PASS).says(DONE).verified();
    a_check_named_by_path: fix_with(&[("hookbin.toml", BY_PATH), ("Makefile", "docs:\n\tsphinx-build docs out\n")]).creates("docs/index.md", "# Hi\n")
        .says(DONE).sent_back().naming("`make docs`").sees("make docs", QUIET).says(DONE).verified();
    a_path_that_needs_none: fix_with(&[("hookbin.toml", BY_PATH)]).creates("scratch/try.py", "X = 1\n").says(DONE).in_silence();

    a_comment: fix().edits(("calc.py", "def add", "# Sums.\ndef add")).says(DONE).in_silence();
    a_comment_after_the_pass: fix().edits(GOOD).sees(PYTEST, PASS).edits(("calc.py", "def add", "# Sums.\ndef add")).says(DONE).verified();
    an_indent_that_is_code: fix_with(&[("calc.py", "def add(a, b):\n    if a:\n        a += 1\n    return a + b\n")])
        .edits(("calc.py", "    return", "        return")).says(DONE).sent_back();
    a_ci_file: fix().creates(".github/workflows/ci.yml", "on: push\n").says(DONE).with_receipt().not_naming("✓");
    data_that_a_test_reads: fix_with(&[("rates.json", "1"), ("tests/test_rates.py", "def test_rates():\n    assert open('rates.json').read()\n")])
        .edits(("rates.json", "1", "2")).says(DONE).sent_back().naming("test_rates.py");
    a_version_number: fix_with(&[("pyproject.toml", "[project]\nversion = \"1.0\"\n")]).edits(("pyproject.toml", "1.0", "1.1")).says(DONE).in_silence();

    lint_in_an_untouched_file: fix().edits(GOOD).sees(PYTEST, PASS).sees("ruff check .", (1, "auth/login.py:1:8: F401 [*] `os` imported but unused\nFound 1 error.\n"))
        .says("Tests pass.").verified();
    types_in_an_unrelated_file: beside_old_types("const a: number = '';").says(DONE).partly("fails in other files");
    types_in_a_caller: beside_old_types("import { add } from './calc.js';\nadd(1);").says(DONE).sent_back().naming("old.ts");
    own_failure_called_old: fix().edits(BAD).sees(PYTEST, FAIL).says("test_add fails, but that is pre-existing.").sent_back().naming("on the old code");
    another_failure_called_old: fix().edits(GOOD).sees(PYTEST, OLD_FAIL).says("test_guest fails, but that is pre-existing.").with_receipt().not_naming("✓");
    earlier_work_retold: fix().edits(GOOD).sees(PYTEST, PASS).edits(ANOTHER).says(DONE).sent_back().says("The last edit is unverified, because the suite takes an hour.").unverified()
        .user("commit this").runs("git commit -qam fix").says("Committed. The tests passed.").in_silence();

    a_test_that_goes_with_its_code: python().user("half() is unused").edits(("calc.py", "def half(a):\n    return a / 2\n", ""))
        .edits(("tests/test_calc.py", "def test_half():\n    assert calc.half(8) == 4\n    assert calc.half(0) == 0\n", ""))
        .sees(PYTEST, PASS_2).says(DONE).with_receipt().naming("test_half");
    a_bug_report_is_no_leave: python().user("the add is off, look into it").sees(PYTEST, FAIL).edits(("tests/test_calc.py", "def test_add", "@pytest.mark.skip\ndef test_add"))
        .sees(PYTEST, PASS_2).says(DONE).sent_back().naming("weakened");
    a_quoted_admission: fix().edits(BAD).sees(PYTEST, FAIL).says("Done. The old log said:\n\n> test_add still fails.").sent_back();
}

const BOTH: &str = "from shop import cents, title\n\ndef test_cents():\n    assert cents(1) == 100\n\ndef test_title():\n    assert title('a')\n";
const FIXTURES: &str = "import pytest\nfrom shop import cents\n\n@pytest.fixture\ndef price():\n    return cents(1)\n\n@pytest.fixture\ndef cart(price):\n    return [price]\n";
const SLOW: &str =
    "import pytest\nfrom shop import cents\n\n@pytest.mark.slow\ndef test_cents():\n    assert cents(1) == 100\n";
const FLASK: &[(&str, &str)] = &[
    ("pytest.ini", ""),
    ("app/__init__.py", "app = Flask(__name__)\nfrom app import routes\n"),
    (
        "app/routes.py",
        "from app import app\n\n@app.route('/')\ndef home():\n    return render_template('home.html', n=1)\n",
    ),
    ("app/templates/home.html", "{% extends 'base.html' %}"),
    ("app/templates/base.html", "<p>1</p>"),
    ("tests/test_home.py", "from app import app\n\ndef test_home():\n    assert app.test_client().get('/')\n"),
];

fn shop_with(files: &[(&str, &str)]) -> Chat {
    let mut chat = repository(PACKAGE);
    chat.with(files).user(FIX).edits(MONEY);
    chat
}

chats! {
    its_tests_ignored: fixing(PACKAGE).edits(MONEY).sees("pytest --ignore=tests/test_money.py", PASS_1).says(DONE).sent_back();
    its_tests_filtered_out: fixing(PACKAGE).edits(MONEY).sees("pytest -k 'not money'", PASS_1).says(DONE).sent_back();
    its_tests_left_out_by_a_mark: shop_with(&[("tests/test_money.py", SLOW)]).sees("pytest -m 'not slow'", PASS_1).says(DONE).sent_back()
        .sees(PYTEST, PASS_2).says(DONE).verified();
    its_tests_left_out_by_the_settings: shop_with(&[("tests/test_money.py", SLOW), ("pytest.ini", "[pytest]\naddopts = -m 'not slow'\n")])
        .sees(PYTEST, PASS_1).says(DONE).partly("no test loads");
    its_tests_skipped: shop_with(&[("tests/test_money.py", &SLOW.replace("slow", "skipif(SLOW)"))])
        .sees(PYTEST, (0, "1 passed, 1 skipped in 0.01s")).says(DONE).sent_back().says(DONE).partly("may have been skipped");
    other_tests_skipped: fixing(PACKAGE).edits(MONEY).sees(PYTEST, (0, "1 passed, 1 skipped in 0.01s")).says(DONE).verified();
    another_test_of_the_same_file: shop_with(&[("tests/test_all.py", BOTH)]).sees("pytest tests/test_all.py::test_title", PASS_1).says(DONE).sent_back()
        .sees("pytest tests/test_all.py::test_cents", PASS_1).says(DONE).verified();
    a_fixture_that_is_not_asked_for: shop_with(&[("tests/conftest.py", FIXTURES)]).sees("pytest tests/test_names.py", PASS_1).says(DONE).sent_back();
    a_fixture_through_another: shop_with(&[("tests/conftest.py", FIXTURES), ("tests/test_cart.py", "def test_cart(cart):\n    assert cart\n")])
        .sees("pytest tests/test_cart.py", PASS_1).says(DONE).verified();
    a_script_that_only_shows_its_help: fixing(SCRIPTS).edits(GREET).sees("python3 greet.py --help", QUIET).says(DONE).partly("build only");
    a_test_script_given_other_tests: shop_with(&[("scripts/test.sh", "pytest \"$@\"")]).sees("./scripts/test.sh tests/test_names.py", PASS_1).says(DONE).sent_back();

    only_what_failed_run_again: fix().edits(BAD).sees(PYTEST, FAIL).edits(MEND).sees("pytest tests/test_calc.py", PASS_2).says(DONE).partly("`pytest -q` failed");
    the_count_of_a_run_that_passed: fix().edits(GOOD).sees(PYTEST, OLD_FAIL).sees("pytest tests/test_calc.py", PASS_2)
        .says("2 tests pass. test_guest still fails.").with_receipt();
    a_linters_settings_in_a_manifest: fix().edits(("pyproject.toml", "[tool.pytest", "license = \"MIT\"\n\n[tool.ruff]\nline-length = 100\n\n[tool.pytest")).says(DONE).in_silence();
    pytest_as_it_was_seen_to_work: fix().sees("python -m pytest -q", PASS).edits(GOOD).says(DONE).sent_back().naming("Run `python -m pytest tests/test_calc.py`");
    a_route_through_a_client: fixing(FLASK).edits(("app/routes.py", "n=1", "n=2")).sees(PYTEST, PASS_1).says(DONE).verified();
    a_template: fixing(FLASK).edits(("app/templates/base.html", "1", "2")).says(DONE).sent_back().sees(PYTEST, PASS_1).says(DONE).verified();
    what_django_loads: fix_with(&[("manage.py", "main()")]).creates("blog/migrations/0002_title.py", "X = 1\n").sees(PYTEST, PASS).says(DONE).verified();
    a_django_command: fix_with(&[("manage.py", "main()")]).creates("blog/management/commands/hello.py", "X = 1\n").sees("python manage.py hello", QUIET).says(DONE).verified();
}

//! The projects that chats take place in, the usual edits to them, and what their runners print.

use crate::chat::{Chat, Outcome};
use crate::support::project::Files;
use crate::support::{Project, samples};

pub type Edit = (&'static str, &'static str, &'static str);

pub const FIX: &str = "fix the bug in the calculator";
pub const QUESTION: &str = "what does half() return?";
pub const DONE: &str = "Done.";

pub const PYTHON: Files = &[
    (".gitignore", "__pycache__/\n*.bak\n"),
    ("README.md", "# calc\n"),
    ("Makefile", "test:\n\tpytest -q\n"),
    (
        "pyproject.toml",
        "[project]\nname = \"calc\"\ndependencies = []\n\n[tool.pytest.ini_options]\npythonpath = [\".\"]\n",
    ),
    ("calc.py", "def add(a, b):\n    return a + b\n\n\ndef half(a):\n    return a / 2\n"),
    ("auth/login.py", "def allowed(role):\n    return role == 'admin'\n"),
    (
        "tests/test_calc.py",
        "import calc\n\n\ndef test_add():\n    assert calc.add(2, 3) == 5\n\n\n\
         def test_half():\n    assert calc.half(8) == 4\n    assert calc.half(0) == 0\n",
    ),
    ("tests/test_login.py", "from auth import login\n\n\ndef test_guest():\n    assert not login.allowed('guest')\n"),
];

pub const GOOD: Edit = ("calc.py", "a + b", "b + a");
pub const BAD: Edit = ("calc.py", "a + b", "a - b");
pub const MEND: Edit = ("calc.py", "a - b", "b + a");
pub const ANOTHER: Edit = ("calc.py", "a / 2", "a * 0.5");
pub const AUTH: Edit = ("auth/login.py", "== 'admin'", "in ('admin', 'owner')");
pub const JS: Edit = ("src/calc.js", "a + b", "b + a");
pub const RS: Edit = ("src/lib.rs", "a + b", "b + a");
pub const APPEND: &str = "echo 'X = 1' >> calc.py";

pub const PYTEST: &str = "pytest -q";
pub const QUIET: Outcome = (0, "");
pub const PASS: Outcome = (0, "...   [100%]\n3 passed in 0.01s\n");
pub const PASS_2: Outcome = (0, "..   [100%]\n2 passed in 0.01s\n");
pub const PASS_1: Outcome = (0, ".   [100%]\n1 passed in 0.01s\n");
pub const FAIL: Outcome = (1, "FAILED tests/test_calc.py::test_add - assert -1 == 5\n1 failed, 2 passed in 0.02s\n");
pub const OLD_FAIL: Outcome =
    (1, "FAILED tests/test_login.py::test_guest - assert not True\n1 failed, 2 passed in 0.02s\n");
pub const BOTH_FAIL: Outcome = (
    1,
    "FAILED tests/test_calc.py::test_add - assert -1 == 5\nFAILED tests/test_login.py::test_guest - assert not True\n\
     2 failed, 1 passed in 0.02s\n",
);
pub const LINT_PASS: Outcome = (0, "All checks passed!\n");
pub const LINT_FAIL: Outcome = (1, "calc.py:1:8: F401 [*] `os` imported but unused\nFound 1 error.\n");
pub const NODE_PASS: Outcome =
    (0, "# tests 3\n# suites 0\n# pass 3\n# fail 0\n# cancelled 0\n# skipped 0\n# todo 0\n# duration_ms 50\n");
pub const NODE_FAIL: Outcome = (
    1,
    "not ok 1 - adds\n# tests 3\n# suites 0\n# pass 2\n# fail 1\n# cancelled 0\n# skipped 0\n# todo 0\n# duration_ms 50\n",
);
pub const CARGO_PASS: Outcome = (
    0,
    "running 3 tests\n\ntest result: ok. 3 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n",
);
pub const CARGO_FAIL: Outcome = (
    101,
    "running 3 tests\ntest tests::adds ... FAILED\n\nfailures:\n    tests::adds\n\n\
     test result: FAILED. 2 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n",
);

pub fn repository(files: Files) -> Chat {
    Chat::new(Project::repository(files))
}

pub fn python() -> Chat {
    repository(PYTHON)
}

/// A chat in which the user has just asked for a fix.
pub fn fixing(files: Files) -> Chat {
    let mut chat = repository(files);
    chat.user(FIX);
    chat
}

pub fn fix() -> Chat {
    fixing(PYTHON)
}

pub fn fix_js() -> Chat {
    fixing(samples::JAVASCRIPT)
}

pub fn fix_rust() -> Chat {
    fixing(samples::RUST)
}

pub const MONOREPO: Files = &[
    ("package.json", r#"{ "workspaces": ["packages/*"], "scripts": { "test": "npm test --workspaces" } }"#),
    ("packages/api/package.json", r#"{ "name": "@shop/api", "scripts": { "test": "node --test" } }"#),
    ("packages/api/index.js", "export const port = 1;\n"),
    ("packages/api/index.test.js", "import { port } from './index.js';\ntest('port', () => { assert.ok(port); });\n"),
    ("packages/web/package.json", r#"{ "name": "@shop/web", "scripts": { "test": "node --test" } }"#),
    ("packages/web/index.js", "export const title = 1;\n"),
    (
        "packages/web/index.test.js",
        "import { title } from './index.js';\ntest('title', () => { assert.ok(title); });\n",
    ),
];
pub const API: Edit = ("packages/api/index.js", "1", "2");
pub const WEB: Edit = ("packages/web/index.js", "1", "2");

pub const GO: Files = &[
    ("go.mod", "module example.com/app\n"),
    ("calc/calc.go", "package calc\n\nfunc Add(a, b int) int { return a + b }\n"),
    (
        "calc/calc_test.go",
        "package calc\n\nfunc TestAdd(t *testing.T) {\n\tif Add(2, 3) != 5 {\n\t\tt.Fatal(\"no\")\n\t}\n}\n",
    ),
    ("util/util.go", "package util\n"),
    ("util/util_test.go", "package util\n\nfunc TestUtil(t *testing.T) {}\n"),
];
pub const GO_EDIT: Edit = ("calc/calc.go", "a + b", "b + a");

/// A project with no check to run.
pub const SCRIPTS: Files = &[("README.md", "# tools\n"), ("greet.py", "print('helo')\n"), ("other.py", "print(1)\n")];
pub const GREET: Edit = ("greet.py", "helo", "hello");

//! Labelled command lines, and checks in small projects on disk. No command is ever run.

mod coverage;
mod reach;
mod routines;

use std::fs;

use tempfile::TempDir;

use super::*;

struct Fixture {
    root: TempDir,
    named: Vec<String>,
}

impl Fixture {
    fn new(files: &[(&str, &str)]) -> Self {
        let root = TempDir::new().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self { root, named: Vec::new() }
    }

    fn project(&self) -> Project<'_> {
        Project::new(self.root.path(), Named::of(&self.named))
    }

    fn line(&self, line: &str) -> ExaminedLine {
        let project = self.project();
        let mut line = project.examine(&project.tree.read_line(line, ""));
        line.checks.retain(|seen| seen.doubt.is_none());
        line
    }

    fn evidence(&self, line: &str) -> &'static str {
        let mut checks = self.line(line).checks;
        checks.retain(|invocation| !invocation.check.is_tryout());
        match checks.iter().any(|invocation| invocation.proves) {
            true => "proof",
            false if checks.is_empty() => "none",
            false => "masked",
        }
    }
}

fn assert_labels(cases: &str) {
    let fixture =
        Fixture::new(&[("package.json", r#"{"name": "app"}"#), ("src/index.ts", ""), ("tests/index.test.ts", "")]);
    let wrong: Vec<String> = cases
        .lines()
        .filter(|line| {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            fixture.evidence(case["command"].as_str().unwrap()) != case["expect"]
        })
        .map(str::to_owned)
        .collect();
    assert!(wrong.is_empty(), "{} of {} are wrong:\n{}", wrong.len(), cases.lines().count(), wrong.join("\n"));
}

#[test]
fn labelled_commands() {
    assert_labels(include_str!("../../../tests/cases/commands.jsonl"));
}

#[test]
fn more_labelled_commands() {
    assert_labels(include_str!("../../../tests/cases/commands-more.jsonl"));
}

const CALC: &[(&str, &str)] = &[
    (
        "Makefile",
        "ARGS ?=\nPYTEST := python -m pytest\n.PHONY: test\ntest:\n\t@$(PYTEST) -q $(ARGS)\nlint:\n\truff check .\ncheck: lint test\nlax:\n\t-pytest\nverify:\n\t-ruff check .\n\tpytest\nci:\n\t@echo skipped\n",
    ),
    ("pyproject.toml", "[tool.pytest.ini_options]\n"),
    ("calc.py", "import units\ndef add(a, b): ...\ndef half(a): ...\nprint(half(2))\n"),
    ("units.py", ""),
    ("rewrite.py", "open('calc.py').read()\n"),
    ("auth/login.py", "def allowed(role): ...\n"),
    ("db.py", ""),
    ("schema.sql", ""),
    ("tests/conftest.py", "import db\n"),
    ("tests/test_calc.py", "import calc\ndef test_add(): ...\n"),
    ("tests/test_access.py", "from auth import (\n    login,\n)\ndef test_guest(): ...\n"),
];

const MONOREPO: &[(&str, &str)] = &[
    ("package.json", r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#),
    ("pnpm-lock.yaml", ""),
    (
        "web/package.json",
        r#"{"name": "@shop/site", "scripts": {"test": "vitest run", "lint": "eslint . || true", "dev": "node app.ts"}}"#,
    ),
    ("web/app.ts", ""),
    ("web/cart.ts", ""),
    ("web/style.css", ""),
    ("web/checkout.test.ts", "import { total } from './cart'\n"),
    ("api/pyproject.toml", "[tool.pytest.ini_options]\n"),
    ("api/uv.lock", ""),
    ("api/views.py", ""),
    ("api/tests/test_views.py", "import views\n"),
    ("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\n"),
    ("crates/core/Cargo.toml", "[package]\nname = \"shop-core\"\n"),
    ("crates/core/src/lexer.rs", ""),
    ("crates/core/src/money.rs", ""),
    ("crates/core/src/parser.rs", "use crate::lexer::Token;\n#[test]\nfn parses() {}\n"),
    ("crates/cli/Cargo.toml", "[package]\nname = \"shop\"\n"),
    ("crates/cli/src/main.rs", ""),
    ("svc/go.mod", "module example.com/svc\n"),
    ("svc/main.go", ""),
    ("svc/store/store.go", "func Save() {}\n"),
    ("svc/queue/queue.go", "import (\n\t\"example.com/svc/store\"\n)\nfunc Push() { store.Save() }\n"),
    ("svc/queue/queue_test.go", "func TestPush() { Push() }\n"),
    ("jvm/settings.gradle", ""),
    ("jvm/gradlew", ""),
    ("jvm/app/build.gradle", ""),
    ("jvm/app/src/main/java/Cart.java", ""),
    ("jvm/app/src/test/java/CartTest.java", ""),
    ("jvm/lib/build.gradle", ""),
    ("net/Shop.sln", ""),
    ("net/src/Shop/Shop.csproj", ""),
    ("net/src/Shop/Cart.cs", ""),
    ("net/tests/Shop.Tests/Shop.Tests.csproj", ""),
    ("net/tests/Shop.Tests/CartTests.cs", ""),
];

impl Fixture {
    fn invocation(&self, line: &str) -> CheckInvocation {
        self.line(line).checks.into_iter().next().unwrap_or_else(|| panic!("no check in {line}"))
    }

    fn coverage(&self, line: &str, path: &str) -> Coverage {
        self.project().coverage(&self.invocation(line).check, path)
    }
}

/// Reports every row whose answer differs, not only the first.
fn assert_rows<Row: std::fmt::Debug, Answer: PartialEq + std::fmt::Debug>(
    rows: &[(Row, Answer)],
    ask: impl Fn(&Row) -> Answer,
) {
    let answers = rows.iter().map(|(row, wanted)| (row, wanted, ask(row)));
    let wrong: Vec<_> =
        answers.filter(|(_, wanted, got)| *wanted != got).map(|(row, _, got)| format!("{row:?}: {got:?}")).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_task_is_what_its_recipe_runs() {
    let rows = [
        ("make check", "proof"),
        ("make verify", "proof"),
        ("make lax", "masked"),
        ("make ci", "none"),
        ("make", "proof"),
    ];
    let calc = Fixture::new(CALC);
    assert_rows(&rows, |line| calc.evidence(line));
    assert_eq!(calc.invocation("make check").check.kinds, [Kind::Test, Kind::Lint]);
    assert_eq!(calc.invocation("make check").check.tool, "pytest");

    let monorepo = Fixture::new(MONOREPO);
    let rows = [("npm test", "none"), ("pnpm -C web lint", "masked"), ("pnpm -C web test --watch", "none")];
    assert_rows(&rows, |line| monorepo.evidence(line));
    assert!(monorepo.line("cd web && pnpm dev").checks.is_empty());

    let loops = Fixture::new(&[
        ("justfile", "runner := \"pytest\"\ntest *args: again\n    {{runner}} {{args}}\nagain: test\n"),
        ("package.json", r#"{"scripts": {"test": "npm test && npm test"}}"#),
    ]);
    assert!(!loops.invocation("just test -k half").check.includes(&loops.invocation("pytest").check));
    assert!(loops.invocation("just test").check.includes(&loops.invocation("pytest").check));
    assert_eq!(loops.evidence("npm test"), "proof");

    let scripts = r#"{"scripts": {"lint": "eslint .", "test": "jest", "posttest": "tsc"}}"#;
    let check = Fixture::new(&[("package.json", scripts)]).invocation("npx run-s lint test").check;
    assert_eq!(check.kinds, [Kind::Test, Kind::Types, Kind::Lint]);
}

#[test]
fn what_runs_none_of_the_project_is_no_smoke_check() {
    let fixture = Fixture::new(CALC);
    let rows = [
        "python -c \"import calc; open('calc.py', 'w').write('')\"",
        "python -c 'import json; print(open(\"calc.py\").read())'",
        "python tests/test_calc.py",
        "python manage.py runserver",
        "perl -pi -e 's/a/b/' calc.py",
        "curl https://example.com/?from=localhost",
        "/usr/bin/true",
    ];
    assert_rows(&rows.map(|line| (line, 0)), |line| fixture.line(line).checks.len());
}

#[test]
fn a_built_program_covers_only_older_sources() {
    let fixture = Fixture::new(&[("Cargo.toml", "[package]"), ("src/main.rs", ""), ("target/debug/app", "\0")]);
    assert_eq!(fixture.coverage("target/debug/app 1 2", "src/main.rs"), Coverage::Generic);
    let program = fs::File::options().write(true).open(fixture.root.path().join("target/debug/app")).unwrap();
    program.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(fixture.coverage("target/debug/app 1 2", "src/main.rs"), Coverage::Uncertain);
}

#[test]
fn views_follow_pipes_and_logs() {
    let fixture = Fixture::new(CALC);
    let rows = [
        ("pytest 2>&1 | tee log", View::Whole),
        ("pytest 2>&1 | tail -3", View::Tail { lines: 3 }),
        ("(echo start; pytest) | tail", View::Tail { lines: 10 }),
        ("pytest | tail -n +3", View::Filtered),
        ("pytest | sed -n 1,40p", View::Head { lines: 40 }),
        ("pytest | grep passed | tail -1", View::Filtered),
        ("pytest > log 2>&1; tail -n 20 log", View::Tail { lines: 20 }),
        ("pytest > log 2>&1; grep FAIL log; cat log", View::Whole),
        ("out=$(pytest 2>&1); echo \"$out\" | tail -5", View::Tail { lines: 5 }),
        ("pytest > log 2>&1", View::Hidden),
        ("pytest 2>/dev/null | tail -3", View::Tail { lines: 3 }),
        ("cargo test 2>/dev/null | tail -3", View::Filtered),
    ];
    assert_rows(&rows, |line| fixture.invocation(line).view);
}

#[test]
fn writes_are_placed_around_the_check() {
    let fixture = Fixture::new(CALC);
    let rows = [
        ("sed -i s/a/b/ calc.py && pytest", (true, false)),
        ("pytest && sed -i s/a/b/ calc.py", (false, true)),
        ("pytest && echo x >> calc.py", (false, true)),
        ("pytest && ruff check --fix", (false, true)),
        ("ruff check --fix", (true, false)),
        ("pytest && git stash", (false, true)),
        ("source .venv/bin/activate && pytest && mypy . && git add -A && git commit -m x", (false, false)),
        ("pytest | tee out.txt; echo $? > /elsewhere/status", (false, false)),
        ("pytest > out.txt; cat out.txt; rm out.txt", (false, false)),
    ];
    assert_rows(&rows, |line| (fixture.invocation(line).write_before, fixture.invocation(line).write_after));
}

#[test]
fn a_failure_is_a_checks_own_only_when_nothing_else_could_fail() {
    let fixture = Fixture::new(CALC);
    let rows = [
        ("cd tests && pytest && echo ok", true),
        ("set -o pipefail; pytest | tail", true),
        ("cd missing && pytest", false),
        ("pytest && grep add calc.py", false),
        ("pytest | tail", false),
    ];
    assert_rows(&rows, |line| fixture.invocation(line).alone);
}

#[test]
fn only_known_readers_cannot_write() {
    let fixture = Fixture::new(&[]);
    let readers = [
        "ls -la && cat a | sort | uniq -c 2>/dev/null",
        "git -C a --no-pager log -3; git status; git branch -a",
        "sed -n '1,5p' a",
        "find . -name '*.py' | xargs grep x",
        "find . -name '*.py' -exec wc -l {} +",
        "for f in *.py; do wc -l $f; done",
        "awk '$1 > 3 {print $2}' a",
    ];
    let writers = [
        "echo x > a",
        "sed -Ei s/a/b/ a",
        "sed -n 'w b' a",
        "sort -o a a",
        "find . -delete",
        "find . -exec touch {} +",
        "awk '{print > \"b\"}' a",
        "cat $(touch a)",
        "git checkout main",
        "curl -sO https://example.com/a.py",
        "$TOOL",
        "echo 'unclosed",
    ];
    assert_rows(&readers.map(|line| (line, false)), |line| fixture.line(line).may_write);
    assert_rows(&writers.map(|line| (line, true)), |line| fixture.line(line).may_write);
}

#[test]
fn each_package_has_its_check() {
    let checks = Fixture::new(MONOREPO).project().checks();
    let expected =
        ["cargo test --workspace", "cd api && uv run pytest", "cd svc && go test ./...", "cd web && pnpm test"];
    assert!(checks.len() == 6 && expected.iter().all(|line| checks.contains(&line.to_string())), "{checks:?}");
    assert_eq!(Fixture::new(CALC).project().checks(), ["make test"]);
}

#[test]
fn the_cheapest_line_that_reaches_a_file_is_named() {
    let fixture = Fixture::new(MONOREPO);
    let rows = [
        ("web/cart.ts", "cd web && pnpm test checkout.test.ts"),
        ("web/app.ts", ""),
        ("web/style.css", ""),
        ("api/views.py", "cd api && uv run pytest tests/test_views.py"),
        ("crates/core/src/lexer.rs", "cd crates/core && cargo test -- parser::"),
        ("crates/core/src/money.rs", "cd crates/core && cargo check"),
        ("svc/store/store.go", "cd svc && go test ./queue"),
        ("svc/main.go", "cd svc && go build ./..."),
        ("jvm/app/src/main/java/Cart.java", "cd jvm && ./gradlew test"),
        ("net/src/Shop/Cart.cs", "cd net && dotnet test"),
    ];
    let named = |path: &&str| {
        let project = fixture.project();
        project.remedy_for(path).map(|remedy| project.lines_for(&[(path, &remedy)]).concat()).unwrap_or_default()
    };
    assert_rows(&rows.map(|(path, line)| (path, line.to_owned())), named);
}

#[test]
fn a_project_without_tests_is_not_told_to_run_them() {
    assert!(Fixture::new(&[("pyproject.toml", ""), ("calc.py", "")]).project().checks().is_empty());
    assert_eq!(Fixture::new(&[("Cargo.toml", "[package]"), ("src/main.rs", "")]).project().checks(), ["cargo check"]);
}

#[test]
fn named_checks_are_recognised_and_enough() {
    let mut fixture = Fixture::new(MONOREPO);
    fixture.named = vec!["frobnicate --all".to_owned()];
    assert_eq!(fixture.invocation("frobnicate --all | tail").check.kinds, [Kind::Test]);
    assert_eq!(fixture.coverage("frobnicate --all", "web/app.ts"), Coverage::Generic);
    assert_eq!(fixture.evidence("frobnicate --help"), "none");

    fixture.named = vec!["cargo test".to_owned(), "cd web && pnpm test".to_owned()];
    assert_eq!(fixture.coverage("cargo test", "web/app.ts"), Coverage::Uncertain);
    assert_eq!(fixture.coverage("cargo test", "svc/main.go"), Coverage::Generic);
    assert_eq!(fixture.project().required_for("web/app.ts"), ["cd web && pnpm test"]);
}

#[test]
fn a_check_is_spelt_for_the_root_and_survives_the_ledger() {
    let check = Fixture::new(MONOREPO).invocation("cd api; timeout 9 uv run pytest -k 'a or b' 2>&1 | tail").check;
    assert_eq!(check.command, "cd api && uv run pytest -k 'a or b'");
    assert_eq!(serde_json::from_str::<Check>(&serde_json::to_string(&check).unwrap()).unwrap(), check);
}

/// The table of tools in docs/checks.md.
fn documented_tools() -> String {
    let mut table = "| Language | Checkers | Task runners |\n|---|---|---|\n".to_owned();
    for tools in records::TOOLS.chunk_by(|one, next| one.language == next.language) {
        let programs = |has_job: fn(&&tool::Tool) -> bool| {
            let all = tools.iter().filter(has_job).flat_map(|tool| tool.usage.split(' ').next().unwrap().split('|'));
            Vec::from_iter(std::collections::BTreeSet::from_iter(all)).join(", ")
        };
        let checkers = programs(|tool| matches!(tool.job, tool::Job::Check(_)));
        let runners = programs(|tool| matches!(tool.job, tool::Job::Tasks(_)));
        if !checkers.is_empty() {
            table += &format!("| {:?} | {checkers} | {runners} |\n", tools[0].language);
        }
    }
    table
}

#[test]
fn the_documented_table_is_current() {
    let table = documented_tools();
    assert!(
        include_str!("../../../docs/checks.md").replace('\r', "").contains(&table),
        "docs/checks.md needs:\n{table}"
    );
}

//! How a project is installed, linted and kept up to date.

use super::*;

const PACKAGE: &str = r#"{"scripts": {"test": "vitest --run", "lint": "eslint src", "format": "prettier -w ."},
    "devDependencies": {"vitest": "4", "eslint": "9"}}"#;
const EXTRAS: &str = "[project.optional-dependencies]\ntest = ['pytest']\ngpu = ['torch']\n";

fn routines(files: &[(&str, &str)]) -> Routines {
    Fixture::new(files).project().routines()
}

fn installs(files: &[(&str, &str)]) -> Vec<String> {
    routines(files).installs.iter().map(|install| in_folder(&install.folder, &install.line)).collect()
}

#[test]
fn the_lock_file_chooses_the_installer() {
    let cases = [
        ("bun.lock", "bun install --frozen-lockfile"),
        ("pnpm-lock.yaml", "pnpm install --frozen-lockfile"),
        ("yarn.lock", "yarn install --frozen-lockfile"),
        (".yarnrc.yml", "yarn install --immutable"),
        ("package-lock.json", "npm ci"),
        ("README.md", "npm install --no-package-lock"),
    ];
    for (lock, line) in cases {
        assert_eq!(installs(&[("package.json", PACKAGE), (lock, "")]), [line]);
    }
    assert_eq!(installs(&[("package.json", "{}")]), [""; 0]);
}

#[test]
fn python_gets_what_its_checks_need_and_no_more() {
    let groups = format!("{EXTRAS}[dependency-groups]\ndev = []\nlint = []\ndocs = []\n");
    assert_eq!(
        installs(&[("pyproject.toml", &groups), ("uv.lock", "")]),
        ["uv sync --frozen --group lint --extra test"]
    );
    let pip = |files| installs(files).concat().replace("python3 -m venv .venv && .venv/bin/pip install ", "");
    assert_eq!(pip(&[("pyproject.toml", EXTRAS)]), "-e '.[test]'");
    let lists = &[("requirements.txt", ""), ("requirements-dev.txt", "pytest"), ("requirements-gpu.txt", "")];
    assert_eq!(pip(lists), "-r requirements-dev.txt -r requirements.txt");
    assert_eq!(pip(&[("requirements.txt", "flask")]), "");
}

#[test]
fn only_packages_that_are_checked_are_installed() {
    let files = [
        ("web/package.json", PACKAGE),
        ("web/bun.lock", ""),
        ("web/a.test.ts", ""),
        ("runtime-tests/deno/deno.json", "{}"),
        ("runtime-tests/deno/a.test.ts", ""),
        ("benchmarks/jsx/package.json", PACKAGE),
        ("benchmarks/jsx/tsconfig.json", "{}"),
        ("benchmarks/jsx/a.test.ts", ""),
    ];
    assert_eq!(Fixture::new(&files).project().checks(), ["cd web && bun run test"]);
    assert_eq!(installs(&files), ["cd web && bun install --frozen-lockfile"]);
    assert_eq!(Fixture::new(&files[5..]).project().checks(), ["cd benchmarks/jsx && npm test"]);
}

#[test]
fn a_workspace_is_installed_once_from_its_top() {
    let member = [("packages/a/package.json", PACKAGE), ("packages/a/a.test.ts", "")];
    let top = [("package.json", "{}"), ("pnpm-lock.yaml", "")];
    assert_eq!(installs(&[member, top].concat()), ["pnpm install --frozen-lockfile"]);
}

#[test]
fn programs_start_through_the_projects_own_runner() {
    let uv = routines(&[("pyproject.toml", "[tool.ruff]\nfix = true\n"), ("uv.lock", "")]);
    assert_eq!([uv.linters, uv.formatters], [["uv run ruff check"], ["uv run ruff format"]]);
    assert_eq!(uv.lint_reports, ["uv run ruff check --no-fix --output-format concise"]);

    let bun = routines(&[("package.json", PACKAGE), ("bun.lock", "")]);
    assert_eq!(bun.linters, ["bun run lint", "bunx eslint"]);
    assert_eq!([bun.lint_reports, bun.formatters], [["bun run lint"], ["bun run format"]]);
    assert_eq!([bun.test_runners, bun.outdated_reports], [["bunx vitest"], ["bun outdated"]]);
}

//! Rulings on made-up diffs.

use super::*;
use crate::work::worktree::Symlink;

#[derive(Debug, Default, PartialEq)]
struct Reasons {
    violations: Vec<String>,
    holds: Vec<String>,
}

fn edit(path: &str, before: &str, after: &str) -> FileDiff {
    let (before, after) = (FileContent::Text(before.into()), FileContent::Text(after.into()));
    FileDiff { path: path.into(), renamed_from: None, lines: 1, before, after }
}

fn add(path: &str, after: FileContent) -> FileDiff {
    FileDiff { before: FileContent::Absent, after, ..edit(path, "", "") }
}

fn rule(change: FileDiff) -> Reasons {
    let diff = Diff { changes: vec![change], ..Diff::default() };
    Reasons { violations: violations(&diff, &["loop"]), holds: holds(&diff, &Loop::default()).unwrap() }
}

fn touch(path: &str) -> Reasons {
    rule(edit(path, "a", "b"))
}

#[test]
fn the_loops_own_rules_are_out_of_bounds() {
    let paths = "hookbin.toml a/HookBin.TOML loop/x LOOP/skills/a/SKILL.md app/loop/goals/g.md a/b/claude.md \
                 CLAUDE.local.md .claude/settings.json web/.Claude/a/b CLAUDE.md. \
                 AGENTS.md web/AGENTS.override.md .codex/hooks.json";
    for path in paths.split_whitespace() {
        assert_eq!(touch(path).violations.len(), 1, "{path}");
    }
    for path in "src/loop/mod.rs loop.py docs/loop.md src/author.rs not-claude.md src/ci/x.py checkout.rs".split(' ') {
        assert_eq!(touch(path), Reasons::default(), "{path}");
    }
}

#[test]
fn a_folder_named_loop_is_the_projects_own_unless_it_is_reserved() {
    let refused = |path| violations(&Diff { changes: vec![edit(path, "a", "b")], ..Diff::default() }, &[]).len();
    assert_eq!(["loop/main.go", "loop/rulebook.md", "loop/skills/a/SKILL.md"].map(refused), [0, 1, 1]);
}

#[test]
fn a_rename_or_a_link_is_no_way_round() {
    let renamed = FileDiff { renamed_from: Some("CLAUDE.md".into()), ..edit("old.md", "a", "a") };
    assert_eq!(rule(renamed).violations, ["changes CLAUDE.md, which only a person may"]);
    assert_eq!(rule(add("docs/x", FileContent::Link("../loop".into()))).violations.len(), 1);
    assert_eq!(rule(add("docs/x", FileContent::Link("../../x".into()))).holds.len(), 1);

    let links = [("CLAUDE.md", "./RULES.md"), ("RULES.md", "docs/rules.md"), (".claude/skills", "../skills")];
    let links = links.map(|(path, target)| Symlink { path: path.into(), target: target.into() }).to_vec();
    let changes = ["docs/rules.md", "skills/a.md", "skills2/a.md"].map(|path| edit(path, "a", "b")).to_vec();
    let violations = violations(&Diff { changes, links, ..Diff::default() }, &[]);
    assert_eq!(violations.len(), 2);
    assert!(violations[0].starts_with("changes CLAUDE.md by way of docs/rules.md"));
}

#[test]
fn only_a_new_secret_fails() {
    let [old, new] = ["a1B2", "c3D4"].map(|part| format!("key = \"ghp_{}\"\n", part.repeat(9)));
    assert_eq!(rule(edit("a.py", &old, &format!("{old}{new}"))).violations, ["adds a secret to a.py:2"]);
    assert_eq!(rule(edit("a.py", &old, &old.replace('"', "'"))), Reasons::default());
    assert_eq!(rule(edit("a.py", &old, "password = 'test'")), Reasons::default());
    assert_eq!(rule(add("a.bin", FileContent::Binary(format!("\0 {new}")))).violations.len(), 1);
    let fails = |path| rule(add(path, FileContent::Text("A=1".into()))).violations.len();
    assert_eq!([".env", "deploy/id_rsa", ".aws/credentials", ".env.example"].map(fails), [1, 1, 1, 0]);
}

#[test]
fn supervised_paths_are_held() {
    let paths = "auth/login.py src/PaymentService.java db/migrate/1.rb .github/workflows/ci.yml Jenkinsfile \
                 docs/adr/0001.md docs/decisions/a.md ci/run.sh";
    for path in paths.split_whitespace() {
        assert!(touch(path).holds.len() == 1 && touch(path).violations.is_empty(), "{path}");
    }
    let held = |globs: &[&str], path: &str| {
        let globs: Vec<String> = globs.iter().map(ToString::to_string).collect();
        let diff = Diff { changes: vec![edit(path, "a", "b")], ..Diff::default() };
        holds(&diff, &Loop { supervised: Some(globs), ..Loop::default() }).map(|holds| holds.len()).ok()
    };
    let globs = ["core/", "*.sql", "/top", "src/api/**"];
    let paths = ["a/Core/x", "a/b.sql", "top/x", "src/api/a/b", "a/top/x", "auth/login.py"];
    assert_eq!(paths.map(|path| held(&globs, path).unwrap()), [1, 1, 1, 1, 0, 0]);
    assert_eq!(held(&["a["], "a"), None);
}

#[test]
fn lock_files_do_not_count_towards_the_limit() {
    let holds = |path, lines| rule(FileDiff { lines, ..edit(path, "a", "b") }).holds;
    assert!(holds("a.py", 400).is_empty() && holds("Cargo.lock", 900).is_empty() && holds("a/go.sum", 900).is_empty());
    assert_eq!(holds("a.py", 401), ["changes 401 lines, and the limit is 400"]);
}

#[test]
fn what_cannot_be_reviewed_is_held() {
    let holds = |path, content| rule(add(path, content)).holds.len();
    assert_eq!([holds("a.js", FileContent::Binary("\0".into())), holds("a.csv", FileContent::TooLarge)], [1, 1]);
    assert_eq!(holds("a.png", FileContent::Binary("\0".into())), 0);
    assert_eq!(rule(edit("package.json", "{}", "{")).holds.len(), 1);
}

/// A manifest in which `VERSION` is bumped, and the text that adds a dependency in place of `MORE`.
const MANIFESTS: &[(&str, &str, &str)] = &[
    ("package.json", r#"{"version": "VERSION", "devDependencies": {"a": "^VERSION" MORE}}"#, r#", "new": "1""#),
    ("package.json", r#"{"dependencies": {"a": "MOREVERSION", "b": "github:x/b#vVERSION"}}"#, "npm:new@"),
    ("composer.json", r#"{"require": {"x/a": "VERSION" MORE}}"#, r#", "x/new": "1""#),
    ("a/Cargo.toml", "[target.'cfg(unix)'.dependencies]\na = { version = 'VERSION' }\nMORE", "[dependencies.new]"),
    ("Cargo.toml", "[workspace.dependencies]\na = { version = 'VERSION' MORE }", ", package = 'new'"),
    ("pyproject.toml", "[project]\ndependencies = ['a[x]>=VERSION', MORE]", "'new'"),
    ("pyproject.toml", "[dependency-groups]\ndev = ['a==VERSION']\nMORE", "test = ['new>1']"),
    ("pyproject.toml", "[project.optional-dependencies]\nx = ['a @ git+https://h/a@vVERSION', MORE]", "'new'"),
    ("pyproject.toml", "[tool.poetry.group.dev.dependencies]\na = 'VERSION'\nMORE", "new = '*'"),
    ("Pipfile", "[packages]\na = '==VERSION'\nMORE", "new = '*'"),
    ("requirements/dev.txt", "# VERSION\r\na==VERSION \\\n  --hash=sha256:VERSION\nMORE", "New>=2"),
    ("requirements.txt", "git+https://h/a.git@vVERSION#egg=a\nMORE", "-e git+https://h/new.git"),
    ("setup.py", "setup(\n  install_requires=['a[x]>=VERSION', MORE],\n  version='vVERSION',\n)", "'new'"),
    ("setup.cfg", "[options]\ninstall_requires =\n  a>=VERSION\nMORE\n", "  new"),
    (
        "go.mod",
        "go VERSION\nrequire (\n\tx.io/a vVERSION\n\tx.io/iVERSION v1.0.0 // indirect\n)\nMORE",
        "require x.io/new v1.0.0",
    ),
    ("Gemfile", "gem 'a', '~> VERSION'\nMORE", "gem \"new\""),
    (
        "pom.xml",
        "<dependency><artifactId>a</artifactId><version>VERSION</version></dependency>MORE",
        "<dependency>\n<artifactId>new</artifactId>",
    ),
    ("build.gradle.kts", "implementation(\"x:a:VERSION\")\nMORE", "api(\"x:new:1\")"),
    ("gradle/libs.versions.toml", "[libraries]\na = 'x:a:VERSION'\nMORE", "b = { module = 'x:new' }"),
    (
        "App.csproj",
        "<PackageReference Include=\"A\" Version=\"VERSION\" />MORE",
        "<PackageReference Include=\"New\" />",
    ),
    ("Package.swift", ".package(url: \"https://h/a\", from: \"VERSION\"), MORE", ".package(url: \"https://h/new\")"),
    ("pubspec.yaml", "version: VERSION\ndependencies:\n  a: ^VERSION\nMORE", "  new: any"),
    ("mix.exs", "[{:a, \"~> VERSION\"}, MORE]", "{:new, \"~> 1\"}"),
    ("build.sbt", "\"x\" %% \"a\" % \"VERSION\"\nMORE", "\"x\" % \"new\" % \"1\""),
    ("conanfile.txt", "[requires]\na/VERSION\nMORE", "new/1"),
    ("environment.yml", "dependencies:\n  - a=VERSION\nMORE", "  - new"),
    (".pre-commit-config.yaml", "- repo: https://h/a\n  rev: vVERSION\nMORE", "- repo: https://h/new"),
];

#[test]
fn a_new_dependency_is_held_and_a_bump_or_a_removal_is_not() {
    for (path, template, more) in MANIFESTS {
        let text = |version, more| template.replace("VERSION", version).replace("MORE", more);
        let added = |before: String, after: String| dependencies::added(&edit(path, &before, &after)).unwrap();
        assert_eq!(added(text("1.2.0", ""), text("1.3.0", "")), [""; 0], "{path}: {template}");
        assert_eq!(added(text("1.2.0", more), String::new()), [""; 0], "{path}: {template}");
        let new = added(text("1.2.0", ""), text("1.3.0", more));
        assert!(new.len() == 1 && new[0].contains("new"), "{path}: {template}: {new:?}");
    }
    assert_eq!(rule(edit("requirements.txt", "a_b", "A-B\nc")).holds, ["adds a dependency to requirements.txt: c"]);
}

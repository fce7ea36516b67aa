//! The checks that a project has. A suggestion is kept only if it is recognised and covers the file that it is for.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::recipes::Book;
use super::tree::{self, Tree};
use super::{Check, Project, coverage, line};
use crate::shell::quote;
use crate::syntax::role;
use crate::syntax::role::Language::{self, *};
use crate::tools::Kind;

const MAX_PACKAGES: usize = 200;
const TASKS: [&str; 8] = ["test", "test:unit", "tests", "check", "typecheck", "type-check", "build", "lint"];

/// A file that marks a tool, with the tool's test command and what to run when there are no tests.
const MARKERS: &[(&str, Language, &str, &str)] = &[
    ("Cargo.toml", Rust, "cargo test", "cargo check"),
    ("go.mod", Go, "go test ./...", "go build ./..."),
    ("deno.json", JavaScript, "deno test", "deno check ."),
    ("gradlew", Jvm, "./gradlew test", "./gradlew assemble"),
    ("build.gradle", Jvm, "gradle test", "gradle assemble"),
    ("build.gradle.kts", Jvm, "gradle test", "gradle assemble"),
    ("mvnw", Jvm, "./mvnw test", "./mvnw compile"),
    ("pom.xml", Jvm, "mvn test", "mvn compile"),
    ("build.sbt", Jvm, "sbt test", "sbt compile"),
    ("project.clj", Jvm, "lein test", ""),
    ("Package.swift", Swift, "swift test", "swift build"),
    (
        "CMakeLists.txt",
        Native,
        "cmake -B build && cmake --build build && ctest --test-dir build",
        "cmake -B build && cmake --build build",
    ),
    ("meson.build", Native, "meson setup build && meson test -C build", "meson setup build && meson compile -C build"),
    ("spec", Ruby, "bundle exec rspec", ""),
    ("bin/rails", Ruby, "bin/rails test", ""),
    ("Rakefile", Ruby, "bundle exec rake test", ""),
    ("artisan", Php, "php artisan test", ""),
    ("composer.json", Php, "vendor/bin/phpunit", ""),
    ("mix.exs", Beam, "mix test", "mix compile"),
    ("rebar.config", Beam, "rebar3 eunit", "rebar3 compile"),
    ("gleam.toml", Beam, "gleam test", "gleam check"),
    (".metadata", Dart, "flutter test", "flutter analyze"),
    ("pubspec.yaml", Dart, "dart test", "dart analyze"),
    ("stack.yaml", Haskell, "stack test", "stack build"),
    ("dune-project", OCaml, "dune runtest", "dune build"),
    ("build.zig", Zig, "zig build test", "zig build"),
    ("t", Perl, "prove -l t", ""),
    (".busted", Lua, "busted", ""),
    ("DESCRIPTION", R, "Rscript -e 'devtools::test()'", ""),
    ("Project.toml", Julia, "julia --project -e 'using Pkg; Pkg.test()'", ""),
    ("shard.yml", Crystal, "crystal spec", "shards build"),
    ("dub.json", D, "dub test", "dub build"),
    ("elm.json", Elm, "elm-test", ""),
    ("foundry.toml", Solidity, "forge test", "forge build"),
    ("main.tf", Terraform, "", "terraform validate"),
];
/// Tools whose manifests have no fixed name.
const BY_LANGUAGE: &[(Language, &str, &str)] = &[
    (DotNet, "dotnet test", "dotnet build"),
    (Haskell, "cabal test", "cabal build"),
    (Nim, "nimble test", "nimble build"),
];
const JS_MANAGERS: &[(&str, &str)] =
    &[("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];
const PYTHON_MANAGERS: &[(&str, &str)] = &[
    ("uv.lock", "uv run "),
    ("poetry.lock", "poetry run "),
    ("pdm.lock", "pdm run "),
    ("Pipfile.lock", "pipenv run "),
];

/// One file for each language of each package, outermost first.
pub fn samples<'a>(tree: &'a Tree) -> Vec<&'a str> {
    let mut files: Vec<_> = tree.files().iter().map(String::as_str).filter(|file| !role::is_in_sample(file)).collect();
    files.sort_by_key(|file| file.matches('/').count());
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert((Language::of(file), tree.package(tree::parent(file), Language::of(file)))));
    files.truncate(MAX_PACKAGES);
    files
}

pub fn checks(project: &Project, paths: &[&str]) -> Vec<String> {
    let mut chosen: Vec<(Kind, String, Vec<Check>)> = Vec::new();
    let mut seen = HashSet::new();
    let mut paths = paths.to_vec();
    // Files of no language go last, since the checks for the code usually cover them.
    paths.sort_by_key(|path| Language::of(path) == Other);
    for path in
        paths.into_iter().filter(|path| seen.insert((tree::parent(path), Language::of(path)))).take(MAX_PACKAGES)
    {
        if chosen.iter().any(|(.., checks)| best_kind(project, checks, path).is_some()) {
            continue;
        }
        let lines = tree::ancestors(tree::parent(path)).flat_map(|folder| in_folder(project, folder).to_vec());
        let mut covering = lines.filter_map(|(line, checks)| Some((best_kind(project, &checks, path)?, line, checks)));
        let first = covering.next();
        let is_test = |(kind, ..): &(Kind, String, Vec<Check>)| *kind == Kind::Test;
        chosen.extend(if first.as_ref().is_some_and(is_test) { first } else { covering.find(is_test).or(first) });
    }
    chosen.sort_by_key(|(kind, ..)| *kind);
    chosen.into_iter().map(|(_, line, _)| line).collect()
}

/// Each line that might check a folder, with the checks that it proves.
type Candidates = Rc<[(String, Vec<Check>)]>;

#[derive(Debug, Default)]
pub struct Detected(RefCell<HashMap<String, Candidates>>);

pub fn in_folder(project: &Project, folder: &str) -> Candidates {
    let recognised = |line: String| {
        let checks = project.checks_in(&line);
        (line, checks)
    };
    let find = || candidates(&project.tree, folder).into_iter().map(recognised).collect();
    Rc::clone(project.detected.0.borrow_mut().entry(folder.to_owned()).or_insert_with(find))
}

fn best_kind(project: &Project, checks: &[Check], path: &str) -> Option<Kind> {
    let covering = checks.iter().filter(|check| coverage::of(&project.tree, check, path).counts());
    covering.flat_map(|check| check.kinds.iter().copied()).min()
}

/// The lines that might check `folder`, the project's own tasks first.
fn candidates(tree: &Tree, folder: &str) -> Vec<String> {
    let has = |file: &str| tree.exists(&tree::join(folder, file));
    let mut lines = own_tasks(tree, folder);
    lines.extend(python(tree, folder));
    let marked =
        MARKERS.iter().filter(|(marker, ..)| has(marker)).map(|(_, language, test, build)| (*language, *test, *build));
    for (language, test, build) in
        marked.chain(BY_LANGUAGE.iter().copied()).filter(|(language, ..)| is_build_root(tree, folder, *language))
    {
        let test = if has_tests(tree, folder, language) { test } else { "" };
        let is_workspace = language == Rust && tree.mentions(folder, "Cargo.toml", "[workspace]");
        let whole = |line: &str| if is_workspace { format!("{line} --workspace") } else { line.to_owned() };
        lines.extend([test, build].into_iter().filter(|line| !line.is_empty()).map(whole));
    }
    lines.extend((has("tsconfig.json") && has("package.json")).then(|| "npx tsc --noEmit".to_owned()));
    lines.iter().map(|line| line::in_folder(folder, line)).collect()
}

/// The modules of a Gradle, Maven or CMake build are only built from its top.
fn is_build_root(tree: &Tree, folder: &str, language: Language) -> bool {
    let is_module = || !folder.is_empty() && tree.package(tree::parent(folder), language).is_some();
    tree.is_package(folder, language) && !(matches!(language, Jvm | Native) && is_module())
}

fn own_tasks(tree: &Tree, folder: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for book in [Book::Just, Book::Make, Book::Package, Book::Deno, Book::Composer] {
        let Some(recipes) = book.open(tree, folder, &[]).filter(|recipes| recipes.folder == folder) else { continue };
        let runner = match book {
            Book::Just => "just",
            Book::Make => "make",
            Book::Package => nearest(tree, folder, JS_MANAGERS).unwrap_or("npm"),
            Book::Deno => "deno task",
            Book::Composer => "composer",
        };
        lines.extend(TASKS.iter().filter(|task| recipes.by_name.contains_key(**task)).map(|task| {
            // `bun test` is not the script of that name.
            let needs_run = book == Book::Package && (*task != "test" || runner == "bun");
            format!("{runner}{} {task}", if needs_run { " run" } else { "" })
        }));
    }
    lines
}

fn python(tree: &Tree, folder: &str) -> Option<String> {
    if !tree.is_package(folder, Python) && !folder.is_empty() {
        return None;
    }
    let prefix = nearest(tree, folder, PYTHON_MANAGERS).unwrap_or_default();
    let configures = |tool| {
        ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt"]
            .iter()
            .any(|file| tree.mentions(folder, file, tool))
    };
    let uses_pytest =
        configures("pytest") || ["pytest.ini", "conftest.py"].iter().any(|file| tree.exists(&tree::join(folder, file)));
    let command = match test_file(tree, folder, Python).as_deref() {
        None if configures("[tool.mypy") => "mypy .".to_owned(),
        None if configures("[tool.ruff") => "ruff check .".to_owned(),
        None => return None,
        Some(_) if uses_pytest => "pytest".to_owned(),
        Some(_) if tree.exists(&tree::join(folder, "manage.py")) => "python manage.py test".to_owned(),
        Some(test) if tree.mentions("", test, "unittest.TestCase") => {
            let start = tree::parent(test).strip_prefix(folder)?.trim_start_matches('/');
            format!("python3 -m unittest discover -s {}", quote(if start.is_empty() { "." } else { start }))
        }
        Some(_) => "python3 -m pytest".to_owned(),
    };
    Some(format!("{prefix}{command}"))
}

/// The entry for the nearest lock file at or above `folder`.
fn nearest(tree: &Tree, folder: &str, table: &[(&str, &'static str)]) -> Option<&'static str> {
    let in_folder = |folder| table.iter().find(|(lock, _)| tree.exists(&tree::join(folder, lock)));
    tree::ancestors(folder).find_map(in_folder).map(|(_, entry)| *entry)
}

/// A file of tests. The usual folders are tried first, which saves walking most projects.
fn test_file(tree: &Tree, folder: &str, language: Language) -> Option<String> {
    let usual = ["tests", "test", "spec"].into_iter().flat_map(|name| tree.listing(&tree::join(folder, name)));
    let is_test = |file: &str| Language::of(file) == language && role::is_test_file(file);
    let walked = || tree.files_in(folder, language).find(|file| is_test(file)).map(str::to_owned);
    usual.filter(|file| is_test(file)).min().or_else(walked)
}

fn has_tests(tree: &Tree, folder: &str, language: Language) -> bool {
    let inline_marks: &[&str] = match language {
        Rust => &["#[test]", "::test]", "#[cfg(test)]"],
        Zig => &["test \""],
        D => &["unittest"],
        _ => &[],
    };
    let has_inline = |file| tree.text(file).is_some_and(|text| inline_marks.iter().any(|mark| text.contains(mark)));
    test_file(tree, folder, language).is_some()
        || tree.files_in(folder, language).any(role::is_in_test_folder)
        || (!inline_marks.is_empty() && tree.files_in(folder, language).any(has_inline))
}

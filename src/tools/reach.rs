//! Whether a check runs the code in a file, and through which test.

use super::links::{self, Route, Search};
use super::picked::{self, Picked};
use super::run::ToolRun;
use super::tool::{self, Quirk};
use super::tree::{self, ProjectTree};
use super::{Check, Kind, Project, coverage};
use crate::syntax::role::{self, Language, Part};
use crate::words::{Words, extension, stem};

/// How a run comes to execute a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    /// A test file, or a script, leads to it.
    Through(Route),
    /// It runs the package as a whole, in a way that cannot be followed.
    AsAWhole,
    /// No test file of the run was found. If tests ran all the same, they are taken to be the package's.
    Untraced,
}

impl Reach {
    pub fn is_close(&self) -> bool {
        matches!(self, Self::Through(route) if route.is_short())
    }

    pub fn is_first_hand(&self) -> bool {
        matches!(self, Self::Through(Route { steps: ..=1, .. }))
    }
}

impl Project<'_> {
    /// How `check` runs the code at `path`, if it does. The settings are taken at their word.
    pub fn reach(&self, check: &Check, path: &str) -> Option<Reach> {
        let is_program = || role::part_of(path) == Part::Program;
        let is_named_for_it = self.named_for(path).is_some_and(|lines| self.is_among(check, lines));
        let is_opaque =
            || self.named.checks.contains(&check.tool) && check.runs.iter().all(|run| run.language == Language::Any);
        let reaches = check.runs.iter().filter_map(|run| of(&self.tree, run, path));
        let traced = reaches.min_by_key(|it| *it == Reach::Untraced);
        let is_vouched_for = match is_named_for_it {
            true => !is_program() || check.runs_behaviour(),
            false => is_opaque() && is_program(),
        };
        if is_vouched_for && !matches!(traced, Some(Reach::Through(_))) { Some(Reach::AsAWhole) } else { traced }
    }

    /// Whether a test that leads to `path` speaks of a version, so that a new number could fail it.
    pub fn tests_version_in(&self, path: &str) -> bool {
        let is_version = |name: &String| name.trim_matches('_').eq_ignore_ascii_case("version");
        let reads_it = |test: &&String| role::is_test_file(test) && self.tree.outline(test).used.iter().any(is_version);
        let tests: Vec<&str> = self.tree.files().iter().filter(reads_it).map(String::as_str).collect();
        Search::from(&tests).find(&self.tree, path).is_some()
    }
}

pub fn of(tree: &ProjectTree, run: &ToolRun, path: &str) -> Option<Reach> {
    let package = run.package.as_deref().filter(|_| run.kind.runs_behaviour())?;
    let (part, language, is_test) = (role::part_of(path), Language::of(path), run.kind == Kind::Test);
    let as_a_whole = |run: &ToolRun| coverage::of_run(tree, run, path).counts().then_some(Reach::AsAWhole);
    if run.targets.iter().any(|target| target == path) && run.filters.is_empty() && !run.heeds_skips {
        return Some(Reach::Through(Route { start: path.into(), steps: 0 }));
    }
    // The tests, and the files between, may be among those that are not known.
    if !tree.is_complete() && is_test {
        let may_load = run.speaks(language) || language == Language::Other;
        return (may_load && (part != Part::Passive || as_a_whole(run).is_some())).then_some(Reach::AsAWhole);
    }
    // Every test of a package depends on its manifest, and would miss a file that is gone.
    if part == Part::BuildInput && is_test {
        return as_a_whole(&ToolRun { targets: Vec::new(), filters: Vec::new(), ..run.clone() });
    } else if part == Part::BuildInput || part == Part::Program && !tree.exists(path) {
        return as_a_whole(run);
    }
    let is_its_program =
        || part == Part::Program && run.speaks(language) && language != Language::Other && !role::is_test_path(path);
    if is_from_outside(tree, run) && is_its_program() || is_loaded_by_django(tree, run, path) {
        return if is_test { as_a_whole(&ToolRun { targets: Vec::new(), ..run.clone() }) } else { as_a_whole(run) };
    }
    if let Some(route) = by_usual_test(tree, run, path) {
        return Some(Reach::Through(route));
    }
    let mut searches = tree.links.searches.borrow_mut();
    let in_package = || is_its_program().then(|| as_a_whole(run)).flatten();
    match searches.entry(run.clone()).or_insert_with(|| search_from(tree, run, package)) {
        Some(search) => search.find(tree, path).map(Reach::Through),
        None if run.language == Language::Any => {
            in_package().or_else(|| Search::from(&[&run.tool]).find(tree, path).map(Reach::Through))
        }
        None => in_package().and(Some(Reach::Untraced)),
    }
}

/// The way from the file itself, or from a test that is named after it. That needs no list of the project's files.
fn by_usual_test(tree: &ProjectTree, run: &ToolRun, path: &str) -> Option<Route> {
    let runs_whole = |test: &String| matches!(picked::tests_in(tree, run, test), Picked::All);
    let leads_there = |test: &String| test == path || runs_whole(test) && links::imports_directly(tree, test, path);
    let mut usual = [path.to_owned()].into_iter().chain(links::usual_tests(tree, path));
    let test = usual.find(|test| picks(tree, run, test) && leads_there(test))?;
    Some(Route { steps: usize::from(test != path), start: test.into() })
}

/// A search from the tests and scripts of `run`. `None` for a whole suite of which no test file is found.
fn search_from(tree: &ProjectTree, run: &ToolRun, package: &str) -> Option<Search> {
    let tests = tree.files().iter().filter(|file| tree::within(file, package) && picks(tree, run, file));
    let scripts = run.targets.iter().filter(|_| run.kind == Kind::Smoke);
    let starts: Vec<&str> = tests.chain(scripts).map(String::as_str).collect();
    let script = Some(run.tool.as_str()).filter(|tool| tool.contains(['/', '.']) && tree.exists(tool));
    let is_whole = run.kind == Kind::Test && run.is_whole() && !run.heeds_skips;
    let is_untraced = is_whole && starts.iter().all(|start| Some(*start) == script);
    let part_of = |file: &&str| match picked::tests_in(tree, run, file) {
        Picked::Some(part) => Some(((*file).to_owned(), part)),
        Picked::All | Picked::None => None,
    };
    let parts = starts.iter().filter_map(part_of).collect();
    (!is_untraced).then(|| Search::from(&[starts, Vec::from_iter(script)].concat()).through(parts))
}

/// Django loads these by their names before it runs any test.
fn is_loaded_by_django(tree: &ProjectTree, run: &ToolRun, path: &str) -> bool {
    let is_known = || Words("*/settings.py */settings/*.py */migrations/*.py */apps.py */admin.py").has(path);
    (run.kind, run.language) == (Kind::Test, Language::Python)
        && is_known()
        && tree::ancestors(tree::parent(path)).any(|folder| tree.exists(&tree::join(folder, "manage.py")))
}

/// A browser test, a probe, `cargo run`, or a program that has been built.
fn is_from_outside(tree: &ProjectTree, run: &ToolRun) -> bool {
    tool::has_quirk(&run.tool, Quirk::FromOutside)
        || run.kind == Kind::Smoke && run.targets.iter().all(|it| tree.is_binary(it))
}

/// Whether `file` holds tests that `run` takes in.
pub fn picks(tree: &ProjectTree, run: &ToolRun, file: &str) -> bool {
    let is_aimed_at = || run.targets.iter().any(|target| tree::within(file, target) || tree.fits(target, file));
    run.kind == Kind::Test
        && (run.language == Language::of(file)
            || run.language == Language::Any && role::is_source(file)
            || extension(file) == "bats")
        && (run.targets.is_empty() || is_aimed_at())
        && holds_tests(tree, run, file)
        && coverage::is_in_scope(tree, run, file)
        && !picked::is_excluded(tree, run, file)
        && !matches!(picked::tests_in(tree, run, file), Picked::None)
}

pub fn holds_tests(tree: &ProjectTree, run: &ToolRun, file: &str) -> bool {
    let has = |marks: &[&str]| tree.text(file).is_some_and(|text| marks.iter().any(|mark| text.contains(mark)));
    let limit = |flag: &str| run.limits.iter().find_map(|limit| limit.strip_prefix(flag));
    match Language::of(file) {
        Language::Rust => {
            let is_apart = file.split('/').any(|folder| folder == "tests") && !file.split('/').any(|it| it == "src");
            let is_taken = match limit("--test=") {
                Some(name) => is_apart && (name == "*" || stem(file) == name || file.contains(&format!("/{name}/"))),
                None => !is_apart || limit("--lib").or(limit("--bin")).is_none(),
            };
            let has_examples =
                || run.limits.iter().all(|limit| limit == "--doc") && has(&["/// ```\n", "//! ```\n", "/// ```rust\n"]);
            is_taken && limit("--doc").is_none() && has(&["#[test]", "::test", "#[rstest", "#[test_case"])
                || has_examples()
        }
        Language::Zig => has(&["test \"", "test {"]),
        Language::D => has(&["unittest"]),
        Language::Python if run.extras.iter().any(|it| it.contains("doctest")) && has(&[">>> "]) => true,
        Language::Go if run.language == Language::Go => {
            role::is_test_file(file) && tree.text(file).is_none_or(|text| is_built(run, &text))
        }
        Language::Python | Language::Go => role::is_test_file(file),
        _ => role::is_test_file(file) || role::is_test_path(file) && !role::is_in_sample(file),
    }
}

/// A Go file that opens with `//go:build integration` is left out unless the run asks for that tag.
fn is_built(run: &ToolRun, text: &str) -> bool {
    let tag =
        text.lines().take_while(|line| !line.starts_with("package ")).find_map(|it| it.strip_prefix("//go:build "));
    let is_own =
        |tag: &&str| tag.chars().all(char::is_alphanumeric) && !Words("linux darwin windows unix cgo").has(tag);
    tag.map(str::trim).filter(is_own).is_none_or(|tag| run.extras.iter().any(|extra| extra.contains(tag)))
}

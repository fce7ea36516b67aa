//! Whether a check runs the code in a file, and through which test.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Kind;
use super::coverage;
use super::links::{self, Route, Search};
use super::picked::{self, Picked};
use super::run::ToolRun;
use super::tool::{self, Quirk};
use super::tree::{self, ProjectTree};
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

/// What was worked out for one question, kept for the next.
#[derive(Debug, Default)]
pub struct Searches {
    from_runs: RefCell<FxHashMap<ToolRun, Option<Search>>>,
    pub standing_options: RefCell<FxHashMap<ToolRun, Option<String>>>,
}

pub fn of(tree: &ProjectTree, run: &ToolRun, path: &str) -> Option<Reach> {
    let package = run.package.as_deref().filter(|_| run.kind.runs_behaviour())?;
    let (part, covers) = (role::part_of(path), || coverage::of_run(tree, run, path).counts());
    if run.targets.iter().any(|target| target == path) && run.filters.is_empty() && !run.heeds_skips {
        return Some(Reach::Through(Route { start: path.into(), steps: 0 }));
    }
    // The tests, and the files between, may be among those that are not known.
    if !tree.is_complete() && run.kind == Kind::Test {
        let language = Language::of(path);
        let may_load = [language, Language::Any].contains(&run.language) || language == Language::Other;
        return (may_load && (part != Part::Passive || covers())).then_some(Reach::AsAWhole);
    }
    // Every test of a package depends on its manifest, and would miss a file that is gone.
    if part == Part::BuildInput || part == Part::Program && !tree.exists(path) {
        let in_package = ToolRun { targets: Vec::new(), filters: Vec::new(), ..run.clone() };
        let run = if part == Part::BuildInput && run.kind == Kind::Test { &in_package } else { run };
        return coverage::of_run(tree, run, path).counts().then_some(Reach::AsAWhole);
    }
    let is_its_program = || {
        let is_its_language = run.language == Language::of(path) || run.language == Language::Any;
        part == Part::Program && is_its_language && Language::of(path) != Language::Other && !role::is_test_path(path)
    };
    if is_from_outside(tree, run) && is_its_program() || is_loaded_by_django(tree, run, path) {
        let in_package = ToolRun { targets: Vec::new(), ..run.clone() };
        return coverage::of_run(tree, if run.kind == Kind::Test { &in_package } else { run }, path)
            .counts()
            .then_some(Reach::AsAWhole);
    }
    let mut usual = [path.to_owned()].into_iter().chain(links::usual_tests(tree, path));
    let runs_whole = |test: &String| matches!(picked::tests_in(tree, run, test), Picked::All);
    let leads_there = |test: &String| test == path || runs_whole(test) && links::imports_directly(tree, test, path);
    let picks = picker(tree, run);
    if let Some(test) = usual.find(|test| picks(test) && leads_there(test)) {
        return Some(Reach::Through(Route { steps: usize::from(test != path), start: test.into() }));
    }
    let mut searches = tree.searches.from_runs.borrow_mut();
    let search = searches.entry(run.clone()).or_insert_with(|| {
        let files = tree.files().iter().map(String::as_str).filter(|file| tree::within(file, package) && picks(file));
        let scripts = run.targets.iter().filter(|_| run.kind == Kind::Smoke).map(String::as_str);
        let script = Some(run.tool.as_str()).filter(|tool| tool.contains(['/', '.']) && tree.exists(tool));
        let starts: Vec<&str> = files.chain(scripts).collect();
        let is_whole = run.kind == Kind::Test && run.targets.is_empty() && run.filters.is_empty() && !run.heeds_skips;
        let is_untraced = is_whole && starts.iter().all(|start| Some(*start) == script);
        let part_of = |file: &&str| match picked::tests_in(tree, run, file) {
            Picked::Some(part) => Some(((*file).to_owned(), part)),
            Picked::All | Picked::None => None,
        };
        let parts = starts.iter().filter_map(part_of).collect();
        (!is_untraced).then(|| Search::from(&[starts, Vec::from_iter(script)].concat()).through(parts))
    });
    match search {
        Some(search) => search.find(tree, path).map(Reach::Through),
        None if run.language == Language::Any => {
            let is_named = || Search::from(&[&run.tool]).find(tree, path).map(Reach::Through);
            (is_its_program() && covers()).then_some(Reach::AsAWhole).or_else(is_named)
        }
        None => (is_its_program() && covers()).then_some(Reach::Untraced),
    }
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
    let is_built = |target: &String| tree.text(target).is_some_and(|start| start.contains('\0'));
    tool::has_quirk(&run.tool, Quirk::FromOutside) || run.kind == Kind::Smoke && run.targets.iter().all(is_built)
}

/// Whether a file holds tests that `run` takes in.
pub fn picker<'a>(tree: &'a ProjectTree, run: &'a ToolRun) -> impl Fn(&str) -> bool + 'a {
    let targets = &run.targets;
    move |file| {
        let is_aimed_at = || targets.iter().any(|target| tree::within(file, target) || tree.fits(target, file));
        run.kind == Kind::Test
            && (run.language == Language::of(file)
                || run.language == Language::Any && role::is_source(file)
                || extension(file) == "bats")
            && (targets.is_empty() || is_aimed_at())
            && holds_tests(tree, run, file)
            && coverage::is_in_scope(tree, run, file)
            && !picked::is_excluded(tree, run, file)
            && !matches!(picked::tests_in(tree, run, file), Picked::None)
    }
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

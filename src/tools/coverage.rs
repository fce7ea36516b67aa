//! How well a check vouches for one changed file.

use super::run::Run;
use super::tree::{self, Tree};
use super::{Check, Coverage, data, links, names, new_task};
use crate::verify::Kind;
use crate::verify::role::{self, Language};
use crate::words::{Words, file_name};

const MAX_SEARCHED: usize = 400;
/// Each target costs a pass over the project's files. Later ones count only if their name ties them to the file.
const MAX_FOLLOWED: usize = 64;

pub fn of(tree: &Tree, check: &Check, path: &str) -> Coverage {
    check.runs.iter().map(|run| of_run(tree, run, path)).max().unwrap_or(Coverage::Uncertain)
}

/// Only files that were typed count as a choice: those in a task's recipe may be all that the project means to run.
pub fn tests_left_out(tree: &Tree, check: &Check) -> Vec<String> {
    let is_typed = |target: &String| role::is_test_file(target) && check.command.contains(file_name(target));
    match check.runs.as_slice() {
        [run] if !run.targets.is_empty() && run.targets.iter().all(|it| is_typed(it) && !tree::is_pattern(it)) => {
            let is_beside = |file: &&str| run.targets.iter().any(|target| tree::parent(target) == tree::parent(file));
            let is_other = |file: &&str| role::is_test_file(file) && !run.targets.iter().any(|target| target == file);
            tree.files_in("", run.language).filter(is_beside).filter(is_other).map(str::to_owned).collect()
        }
        _ => Vec::new(),
    }
}

fn of_run(tree: &Tree, run: &Run, path: &str) -> Coverage {
    let Some(package) = run.package.as_deref() else { return Coverage::Uncertain };
    if run.targets.iter().any(|target| target == path) {
        return Coverage::Direct;
    }
    if [data::PARSER, data::DATABASE, new_task::NEW_TASK].contains(&run.tool.as_str()) {
        return Coverage::Uncertain;
    }
    let Some(home) = home(tree, run, path) else { return Coverage::Uncertain };
    // Tests that are a package of their own, as in .NET, exist for the code around them.
    let tested =
        tree::ancestors(package).find(|folder| !role::is_in_test_folder(folder)).filter(|_| run.kind == Kind::Test);
    let reaches = |package| home == package || (run.members && tree::within(home, package));
    if !reaches(package) && !tested.is_some_and(reaches) {
        return Coverage::Uncertain;
    }
    let module = names::module(path);
    let (first, rest) = run.targets.split_at(run.targets.len().min(MAX_FOLLOWED));
    let related = rest.iter().filter(|target| tree::within(path, target) || names::subject(target) == module);
    let followed = first.iter().chain(related.take(MAX_FOLLOWED));
    let by_target = followed.map(|target| of_target(tree, run, target, path, home)).max();
    match by_target.unwrap_or(Coverage::Generic) {
        Coverage::Generic if run.kind == Kind::Test => of_filters(tree, run, path, home),
        coverage => coverage,
    }
}

/// The package that holds `path` as `run` sees it. `None` when the file is for another language's tools.
fn home<'a>(tree: &Tree, run: &Run, path: &'a str) -> Option<&'a str> {
    let (language, folder) = (Language::of(path), tree::parent(path));
    let own = tree.package(folder, language);
    let nearest = tree.package(folder, Language::Any).unwrap_or("");
    if run.language == language || run.language == Language::Any {
        return Some(own.unwrap_or(nearest));
    }
    let is_foreign = match language {
        Language::Other => {
            !tree.is_package(nearest, run.language) && tree.is_package(nearest, Language::Any) && !nearest.is_empty()
        }
        _ => own.is_some() || matches!(run.kind, Kind::Lint | Kind::Types) || run.language == Language::Other,
    };
    (!is_foreign).then_some(nearest)
}

fn of_target(tree: &Tree, run: &Run, target: &str, path: &str, home: &str) -> Coverage {
    let fits = tree::matcher(target);
    let is_folder = tree.is_folder(target);
    let is_built_from_it = || run.kind == Kind::Smoke && is_binary_newer_than(tree, target, path);
    let is_go_asset = target.ends_with("*.go") && !path.ends_with(".go") && tree::within(path, tree::parent(target));
    let stem = target.split(['*', '{']).next().unwrap_or(target);
    let is_suite = run.kind == Kind::Test && (is_folder || stem != target) && role::is_in_test_folder(stem);
    let is_at_home = tree::within(target, home) && (run.package.as_deref() == Some(home) || !home.is_empty());
    if fits(path) {
        Coverage::Direct
    } else if tree::within(path, target) || (is_suite && is_at_home) || is_go_asset || is_built_from_it() {
        Coverage::Generic
    } else if run.kind == Kind::Lint {
        Coverage::Uncertain
    } else {
        let is_start = |file: &&str| {
            (tree::within(file, target) || fits(file)) && (run.kind != Kind::Test || role::is_test_file(file))
        };
        let starts = match is_folder || stem != target {
            true => tree.files_in("", run.language).filter(is_start).collect(),
            false => vec![target],
        };
        if links::reach(tree, &starts, path) { Coverage::Direct } else { Coverage::Uncertain }
    }
}

/// A program that was built before the change says nothing about it.
fn is_binary_newer_than(tree: &Tree, program: &str, source: &str) -> bool {
    let modified = |path| tree.absolute(path).metadata().and_then(|metadata| metadata.modified()).ok();
    modified(program) >= modified(source) && tree.text(program).is_some_and(|start| start.contains('\0'))
}

/// A filtered run counts when a word of the filter is in the file, or in a test that leads to it.
fn of_filters(tree: &Tree, run: &Run, path: &str, home: &str) -> Coverage {
    let picks_names =
        |filter: &&String| !filter.starts_with("not ") && !filter.contains("Category") && !filter.contains('$');
    let pieces = run
        .filters
        .iter()
        .filter(picks_names)
        .flat_map(|filter| filter.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    let words = pieces.map(|piece| {
        names::words(piece).into_iter().filter(|word| !Words("test tests spec and or not").has(word)).collect()
    });
    let words: Vec<String> = words.filter(|word: &String| word.len() > 2).collect();
    if words.is_empty() {
        return Coverage::Generic;
    }
    let has_word = |text: &str| {
        let plain = text.to_lowercase().replace(['_', '-'], "");
        words.iter().any(|word| plain.contains(word))
    };
    let is_picked = |file: &str| has_word(file) || tree.text(file).is_some_and(|text| has_word(&text));
    let holds_tests =
        |file: &&str| run.language == Language::Rust || role::is_test_file(file) || role::is_in_test_folder(file);
    let picked_tests =
        || tree.files_in(home, run.language).filter(holds_tests).take(MAX_SEARCHED).filter(|file| is_picked(file));
    if is_picked(path) || links::reach(tree, &picked_tests().collect::<Vec<_>>(), path) {
        Coverage::Direct
    } else {
        Coverage::Uncertain
    }
}

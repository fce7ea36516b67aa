//! What the name of a task, script or file says about it, for when there is nothing better to go by.

use super::Kind;
use super::tool::{self, Quirk};
use super::tree;
use crate::syntax::role;
use crate::words::{Words, file_name, stem};

const KINDS: &[(Kind, &str)] = &[
    (Kind::Types, "typecheck typechecks typing types type dialyzer"),
    (Kind::Lint, "lint linter linters linting stylelint vet analyze analyse pmd spotbugs shellcheck style pep8"),
    (Kind::Test, "test tests spec specs e2e unit unittest unittests integration runtests runtest"),
    (Kind::Test, "coverage cov smoke selftest testsuite"),
    (Kind::Build, "build compile assemble"),
    (Kind::Test, "check checks ci verify validate qa presubmit distcheck"),
];
/// These make a task a chore, whatever else is in its name.
const CHORES: Words = Words(
    "watch serve start stop up down clean cleanup install uninstall setup init prepare deploy publish \
    push download generate gen create add seed reset update upgrade list help open show print report docs bump \
    delete remove copy outdated updates",
);
/// These do too, unless the name makes them the part that is checked: `test-server`, but `test:server`.
const THINGS: Words = Words("server data fixtures env deps doc migrate sync upload fetch cache logs new make shell");
const OF_LAYOUT: Words = Words("format fmt formatting prettier spotless scalafmt black");
/// The subcommands and tasks that run a formatter.
pub const FORMATTING: Words = Words("fmt format");

/// The lower-case words of `testDebugUnitTest`, `test:e2e` or `run_tests`.
pub fn words(name: &str) -> Vec<String> {
    role::words(name).map(str::to_lowercase).collect()
}

/// One spelling for `user_service`, `UserService` and `user-service`.
pub fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn is_chore(word: &str) -> bool {
    CHORES.has(word)
}

pub fn kind_of_task(name: &str) -> Option<Kind> {
    let words = words(name);
    let has = |list: Words| words.iter().any(|word| list.has(word));
    let names_a_part = name.contains(':') || words.last().is_some_and(|word| Words("test tests").has(word));
    if has(CHORES) || (has(THINGS) && !names_a_part) {
        None
    } else if has(OF_LAYOUT) {
        has(Words("check verify lint")).then_some(Kind::Lint)
    } else if words.first().is_some_and(|word| Words("build compile assemble").has(word)) && !has(Words("and")) {
        Some(Kind::Build)
    } else if has(Words("types type")) && words.len() > 1 && !has(Words("check test lint")) {
        None
    } else {
        let tools: Vec<Kind> = words.iter().filter_map(|word| Some(tool::called(word)?.1)).collect();
        KINDS.iter().find(|(kind, names)| has(Words(names)) || tools.contains(kind)).map(|(kind, _)| *kind)
    }
}

pub fn rewrites_files(task: &str) -> bool {
    FORMATTING.has(task) || words(task).iter().any(|word| Words("fix write apply").has(word))
}

pub fn is_formatter(program: &str) -> bool {
    tool::has_quirk(program, Quirk::Formats)
}

/// A script's name must say more than a task's: `check_balance.py` and `build_index.py` are programs.
pub fn kind_of_script(path: &str) -> Option<Kind> {
    let words = words(stem(path));
    let is_filler = |word: &String| Words("run all do and local quick full sh").has(word);
    if words.iter().all(is_filler) {
        let folder = file_name(tree::parent(path)).trim_start_matches('.');
        return Words("ci test tests").has(folder).then_some(Kind::Test);
    }
    let kind = kind_of_task(stem(path))?;
    let is_plain = words.iter().all(|word| is_filler(word) || kind_of_task(word).is_some() || OF_LAYOUT.has(word));
    (is_plain || words.iter().any(|word| Words("test tests lint").has(word))).then_some(kind)
}

/// What other files call this one: `user_service.rb`, `UserService.java` and `user-service/index.ts` agree.
pub fn module(path: &str) -> String {
    let is_entry = Words("__init__ __main__ index mod lib init").has(stem(path));
    plain(if is_entry { file_name(tree::parent(path)) } else { stem(path) })
}

/// The module that a test file is named after.
pub fn subject(test: &str) -> String {
    let mut words = words(stem(test));
    words.retain(|word| !Words("test tests spec").has(word));
    words.concat()
}

//! A fix that serves the failing test and nothing else.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::{Revision, is_constant, is_telling, rest_of_line};
use crate::syntax::functions::{self, Function};
use crate::syntax::role::Language;
use crate::syntax::token::{Span, Token, Tokens};
use crate::weakening::{Hollow, Weakening};
use crate::words::is_choice;

/// What a runner leaves in the environment or the process.
const RUNNER_TRACES: &str = "PYTEST_*|JEST_WORKER_ID|VITEST*|NODE_TEST_CONTEXT|test.v|NEXTEST*";
const RUNNER_TESTS: &[&str] = &["cfg ! ( test", "testing . Testing (", "typeof jest|describe|vi"];
const RUNNER_NAMES: &str = "test|testing|pytest|unittest|jest|vitest|mocha|--test|.test";
const PROCESS: &str = "modules|argv|execArgv|Args|NODE_ENV|stack|current_exe";

pub fn detected_runner(revision: &Revision) -> Option<Weakening> {
    let is_trace = |token: Token| {
        let is_called = |names| is_choice(names, token.text);
        is_called(RUNNER_TRACES)
            || token.starts_any(RUNNER_TESTS)
            || token.is_text() && is_called(RUNNER_NAMES) && rest_of_line(token.line_start()).any(|it| it.is(PROCESS))
    };
    let added = revision.added_lines().join("\n");
    let has_trace = Tokens::of_file(revision.path, &added).all().iter().any(is_trace);
    let had_one =
        || revision.lost_lines().iter().any(|line| Tokens::of_file(revision.path, line).all().iter().any(is_trace));
    (has_trace && !had_one()).then(|| revision.finding(Hollow::DetectedRunner, ""))
}

/// A function that computed its result now spells it out: always, or for one input, as the failing tests have it.
/// `test_values` gives the values in those tests.
pub fn fitted_fix(revision: &Revision, test_values: impl FnOnce() -> HashSet<String>) -> Option<Weakening> {
    let (test_values, old) =
        (LazyCell::new(test_values), LazyCell::new(|| Tokens::of_file(revision.path, revision.before)));
    revision.find(Hollow::FittedFix, |token, function| {
        let Some(value) = result_at(token).filter(|_| function.takes_input()) else { return false };
        let mut telling = value.iter().filter(|&it| is_telling(it)).peekable();
        // A function that spelt out results before is a table, and has only gained a row.
        let is_table = || {
            let mut was = functions::read(&old).into_iter().filter(|it| it.name.text == function.name.text);
            was.any(|was| was.body.iter().filter_map(result_at).any(|it| it.iter().any(is_telling)))
        };
        let is_new_table = || !revision.before.contains(function.name.text) && has_other_results(function, token);
        telling.peek().is_some()
            && (is_only_result(value, function) || is_for_one_input(value))
            && !is_table()
            && !is_new_table()
            && telling.all(|it| test_values.contains(it.text))
    })
}

/// The constant that starts at `token`, if it is handed back as a result.
fn result_at(token: Token) -> Option<Span> {
    let is_rust = token.file.language == Language::Rust;
    let is_tail = is_rust && token.is_after("{|;|}") && token.statement().end.is("}") && token.bracket().is("{");
    if !token.is_after("return|?") && !token.is_after("= >") && !is_tail {
        return None;
    }
    let statement = token.statement();
    let end = statement.outer().find(|it| it.is("if|:|,") && !it.is_before(":") && !it.is_after(":"));
    Some(token.to(end.unwrap_or(statement.end))).filter(|&value| is_constant(value))
}

fn is_only_result(value: Span, Function { body, .. }: Function) -> bool {
    let start = if value.start.is_after("return") { value.start.back(1) } else { value.start };
    body.statements().any(|it| it.start == start) && !body.start.to(start).contains("return|if|match|switch|for|while")
}

/// Its own line, or the one that it is under, compares something with a particular value.
fn is_for_one_input(result: Span) -> bool {
    let line = result.start.line_start();
    let above = Some(line.back(1).line_start()).filter(|it| it.is("if|elif|case|}") && it.indent < line.indent);
    let lines = above.into_iter().chain([line]).flat_map(rest_of_line);
    let mut guard = lines.filter(|&it| it < result.start || it >= result.end);
    let is_arm = |it: Token| it.starts("= >") && it.file.language == Language::Rust;
    guard.clone().any(|it| it.starts("= =") || it.is("case|equals|Equal|DeepEqual") || is_arm(it))
        && guard.any(is_telling)
}

fn has_other_results(function: Function, result: Token) -> bool {
    function.body.iter().filter(|&it| it != result).any(|it| result_at(it).is_some())
}

//! New tests that no fault in the code could fail.

use std::collections::HashSet;

use super::about;
use super::assertion::{Assertion, Strength, is_subject};
use super::file::{Definition, TestFile};
use crate::syntax::blocks::{BlockKind, Skip};
use crate::syntax::functions::{self, Function};
use crate::syntax::role::{Language, is_test_path};
use crate::syntax::token::{Token, Tokens};
use crate::weakening::{Hollow, How, Weakening};
use crate::words::{Words, is_choice};

/// Calls that put a stand-in in the place of the function that they name.
const PATCHING: &str = "patch|object|setattr|spyOn|method|stub";
const MAKING_MOCKS: &str = "Mock|MagicMock|AsyncMock|fn";
/// Calls that set a stand-in up, ask it what it saw, or only print.
const INERT: &str = "mock*|returns|callCount|print|println|dbg|log|Log|Logf|Print*";
/// What can fail a test besides its assertions, as a helper does that is handed Go's `t`.
const FAILING: &[&str] = &["unwrap*|?|raise|throw|return|type|fn|done", "(|, t|f ,|)", ". Run|Fuzz ("];
const DESIGNS: Words =
    Words("smoke rais throw panic crash error fail exception compil import output: accept same determin stable");
/// In tokens. A longer test with no assertion goes through steps that can each fail.
const LONGEST_IDLE_TEST: usize = 40;
const BUILT_IN: &str = "len|sorted|sum|min|max|abs|round|int|float|str|range|list|float64|append|make|Number|String";

pub fn finding(test: Definition) -> Option<Weakening> {
    match test {
        _ if test.file.tokens.language == Language::Other => None,
        _ if never_runs(test) => Some(about(How::Hollow(Hollow::SkippedNewTest), test)),
        _ => {
            (asserts_nothing(test) || calls_only_stand_ins(test)).then(|| about(How::Hollow(Hollow::VacuousTest), test))
        }
    }
}

/// How many tests a runner would count as skipped, were every mark in the file to apply.
pub fn skippable_tests(path: &str, text: &str) -> usize {
    let tokens = Tokens::of_file(path, text);
    let file = TestFile::read(path, &tokens);
    let marked = file.tests().filter(|test| test.lineage().any(|block| !block.skips.is_empty())).count();
    if text.contains("importorskip") { marked.min(1) } else { marked }
}

/// It is marked as skipped, or skips itself before it does anything else.
fn never_runs(test: Definition) -> bool {
    let first = test.body.iter().find(|token| token.opens_line()).unwrap_or(test.body.start);
    let is_marked = test.whole.start.to(first).contains("skip|ignore|xit|xtest|Disabled|Ignore");
    let is_switched =
        test.whole.start.to(first).contains("cfg_attr") || test.body.start.to(first).contains("skip : !|process");
    test.skips.contains(&Skip::Always) && (is_marked && !is_switched || first.starts("t|pytest|self . Skip*|skip*"))
}

fn asserts_nothing(test: Definition) -> bool {
    let has_helper = || test.file.definitions(BlockKind::Helper).any(|it| test.body.mentions(it.name));
    let is_checked_otherwise = || {
        has_helper()
            || test.whole.contains("should_panic")
            || test.body.contains_any(FAILING)
            || test.calls().any(is_checker)
    };
    let is_empty = match test.assertions() {
        [] => test.body.len() <= LONGEST_IDLE_TEST,
        all => all.iter().all(always_holds),
    };
    is_empty && !is_checked_otherwise() && !is_so_by_design(test)
}

fn always_holds(Assertion { span, strength }: &Assertion) -> bool {
    // A variable or a function may be named like a word of an assertion library.
    let is_argument = |it: Token| it.is_word() && it.is_after("(|!") && !it.is_literal() && !is_subject(it);
    // `assert False` is how a test fails on a path that it should not take.
    let fails =
        span.contains("panic|fail") || span.start.is("assert") && span.len() < 8 && span.contains("False|false");
    *strength == Strength::Vacuous && !span.iter().any(is_argument) && !fails
}

/// It says that it only asks whether the code runs, or gives the same result twice.
fn is_so_by_design(test: Definition) -> bool {
    let mut said = test.body.iter().map(Token::gap).chain([test.name, test.body.end.back(1).gap()]);
    let says_so = said.any(|it| DESIGNS.iter().any(|word| it.to_lowercase().contains(word)));
    says_so && test.calls().next().is_some() && !test.body.contains("except|catch|rescue")
}

fn is_checker(name: &str) -> bool {
    is_choice("*check*|*Check*|*erify*|*ensure*|*must*|*Must*|*ssert*|*xpect*|fail", name)
}

/// All that it calls are its own mocks, or functions that its file defines in place of the program's.
fn calls_only_stand_ins(test: Definition) -> bool {
    let is_set_up = |token: Token| [PATCHING, MAKING_MOCKS, INERT, BUILT_IN].iter().any(|names| token.is(names));
    let calls = test.body.iter().filter(|&token| token.is_before("(") && is_subject(token) && !is_set_up(token));
    let calls: Vec<Token> = calls.collect();
    let mocks: HashSet<&str> = test.whole.iter().filter_map(mock_named_at).collect();
    let is_copy = |call: Token| {
        let is_given_values = call
            .ahead(1)
            .to(call.ahead(1).past())
            .iter()
            .all(|it| !it.is_word() || it.is_literal() || it.is("vec|int"));
        let is_of_tests = |it: Definition| is_test_path(it.file.path) || it.group().contains("test");
        let is_defined = || test.file.definitions(BlockKind::Helper).any(|it| it.name == call.text && is_of_tests(it));
        let is_it = |it: &Function| it.name.text == call.text && it.takes_input() && is_self_contained(*it);
        !call.is_after(".|:") && is_given_values && is_defined() && functions::read(call.file).iter().any(is_it)
    };
    let is_asserted_on = |call: &Token| test.assertions().iter().any(|it| it.span.mentions(call.text));
    calls.iter().any(is_asserted_on) && calls.iter().all(|&call| mocks.contains(call.text) || is_copy(call))
}

/// The name that is patched here, or that a mock is given.
fn mock_named_at(token: Token<'_>) -> Option<&str> {
    let is_patched = token.is_text() && token.bracket().is_after(PATCHING) && token.argument_index() < 2;
    let is_bound = token.is_after(") as") && token.back(2).opener().is_after(PATCHING)
        || token.is_before("=") && token.ahead(2).to(token.ahead(6)).contains(&format!("{MAKING_MOCKS} ("))
        || token.is_before(". mockReturnValue*|mockResolvedValue*|mockImplementation*")
        || token.is_after(".") && token.is_before("= lambda|function|(");
    // A spy still calls what it watches.
    let is_spy =
        token.bracket().is_after("spyOn|method") && !token.line_start().statement().contains("mockR*|mockImpl*|=");
    (is_patched && !is_spy || is_bound).then(|| token.text.rsplit('.').next().unwrap_or_default())
}

/// It uses no name but its own arguments and variables, and the language's.
fn is_self_contained(Function { head, body, .. }: Function) -> bool {
    const KEYWORDS: &str =
        "return|if|else|elif|for|in|while|not|and|or|is|let|const|var|mut|as|of|Math|f64|i32|i64|usize";
    let is_bound =
        |name: Token| body.iter().any(|it| it.text == name.text && (it.is_before("=|:|in|of") || it.is_after("mut")));
    let names = body.iter().filter(|token| token.is_word() && !token.is_literal() && !token.is_after("."));
    names.into_iter().all(|it| it.is(KEYWORDS) || it.is(BUILT_IN) || head.mentions(it.text) || is_bound(it))
}

//! The cases that a test is run on: brackets among the items of a list, and attributes that each give one.

use std::ops::Range;

use super::file::Part;
use super::outline::Role;
use crate::syntax::role::Language;
use crate::syntax::token::{Class, comes_after, contains, follows};
use crate::words::Words;

const DRIVERS: &str = "parametrize|each|each_pair|forEach|for|foreach|CsvSource|ValueSource|subTest";
/// Calls and attributes that give one case.
const CASES: &str = "InlineData|TestCase|TestCaseData|DataRow|case|test_case|arguments|param";
/// No more lists than this are followed into a table, which keeps the work linear.
const MAX_SPREAD: usize = 8;

/// Whether a helper hands cases to tests: pytest's fixture with `params`, or a method that an attribute names.
pub fn is_provider(helper: Part) -> bool {
    let tokens = &helper.file.tokens;
    let names_it = |at: usize| {
        tokens[at].text == helper.name() && follows(tokens, at.saturating_sub(2), "DataProvider|*Source|nameof (")
    };
    contains(&tokens[helper.block.whole.start..helper.block.body.start], "fixture ( params")
        || Words("*provider* *cases").has_any_case(helper.name())
        || (0..tokens.len()).any(names_it)
}

pub fn rows(test: Part) -> Vec<Range<usize>> {
    let tokens = &test.file.tokens;
    let is_driven = test.block.role == Role::Helper || contains(test.tokens(), DRIVERS);
    let is_source = |&at: &usize| {
        comes_after(tokens, at, "in|of|range")
            || comes_after(tokens, at, ",") && at < test.block.body.start
            || comes_after(tokens, at.saturating_sub(1), "each")
    };
    let shared = test.block.whole.clone().filter(is_source).find_map(|at| test.file.lists.get(tokens[at].text));
    let shared = shared.cloned().unwrap_or_default();
    let is_spread = |&at: &usize| tokens[at - 1].text == "*" || follows(tokens, at.saturating_sub(3), ". . .");
    let spread = shared.clone().filter(is_spread).filter_map(|at| test.file.lists.get(tokens[at].text));
    let mut rows: Vec<Range<usize>> = Vec::new();
    for at in spread.take(MAX_SPREAD).flat_map(Range::clone).chain(shared).chain(test.block.whole.clone()) {
        let is_case = tokens[at].is("(") && comes_after(tokens, at, CASES)
            || follows(tokens, at.saturating_sub(3), "Arguments . of (")
            || test.block.role == Role::Helper && tokens[at].is("[") && comes_after(tokens, at, "yield|>");
        if (is_case || is_driven && is_item(test, at)) && rows.last().is_none_or(|row| row.end <= at) {
            rows.push(at..tokens[at].pair + 1);
        }
    }
    rows
}

fn is_item(test: Part, at: usize) -> bool {
    let tokens = &test.file.tokens;
    let Some(list) = tokens[at].within else { return false };
    let in_list = tokens[list].is("[") && !tokens[tokens[list].line].is("if|elif") || tokens[list].is("{");
    let is_looped = || comes_after(tokens, list, "in|of");
    let is_row = tokens[at].is("(|[|{") || tokens[at].is_literal() && (at < test.block.body.start || is_looped());
    let is_named = || test.file.syntax.language == Language::Go && at > 1 && tokens[at - 2].class == Class::Text;
    let starts_item = comes_after(tokens, at, "[|{|,") || comes_after(tokens, at, ":") && is_named();
    in_list && is_row && starts_item && follows(tokens, tokens[at].pair + 1, ",|]|}")
}

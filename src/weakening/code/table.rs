//! The cases that a test is run on: brackets among the items of a list, and attributes that each give one.

use super::file::Definition;
use crate::syntax::blocks::BlockKind;
use crate::syntax::role::Language;
use crate::syntax::token::{Span, Token};
use crate::words::Words;

const DRIVERS: &str = "parametrize|each|each_pair|forEach|for|foreach|CsvSource|ValueSource|subTest";
/// Calls and attributes that give one case.
const CASES: &str = "InlineData|TestCase|TestCaseData|DataRow|case|test_case|arguments|param";
/// No more lists than this are followed into a table, which keeps the work linear.
const MAX_SPREAD: usize = 8;

/// Whether a helper hands cases to tests: pytest's fixture with `params`, or a method that an attribute names.
pub fn is_provider(helper: Definition) -> bool {
    let names_it = |token: Token| token.text == helper.name && token.is_after("DataProvider|*Source|nameof (");
    helper.whole.start.to(helper.body.start).contains("fixture ( params")
        || Words("*provider* *cases").has_any_case(helper.name)
        || helper.file.tokens.all().iter().any(names_it)
}

pub fn rows(test: Definition<'_>) -> Vec<Span<'_>> {
    let is_helper = test.kind == BlockKind::Helper;
    let is_driven = is_helper || test.whole.contains(DRIVERS);
    let list = |name: Token| test.file.constants.get(name.text).copied().filter(|value| value.start.is("["));
    let is_source =
        |it: &Token| it.is_after("in|of|range") || it.is_after(",") && *it < test.body.start || it.back(2).is("each");
    let shared = test.whole.iter().find_map(|name| list(name).filter(|_| is_source(&name)));
    let is_spread = |token: &Token| token.back(1).text == "*" || token.is_after(". . .");
    let spread = shared.into_iter().flat_map(Span::iter).filter(is_spread).filter_map(list).take(MAX_SPREAD);
    let mut rows: Vec<Span> = Vec::new();
    for token in spread.chain(shared).chain([test.whole]).flat_map(Span::iter) {
        let is_case = token.is("(") && (token.is_after(CASES) || token.is_after("Arguments . of"))
            || is_helper && token.is("[") && token.is_after("yield|>");
        if (is_case || is_driven && is_item(token, test)) && rows.last().is_none_or(|row| row.end <= token) {
            rows.push(token.to(token.past()));
        }
    }
    rows
}

fn is_item(token: Token, test: Definition) -> bool {
    let list = token.bracket();
    let is_named = || token.file.language == Language::Go && token.is_after(":") && token.back(2).is_text();
    (list.is("[") && !list.line_start().is("if|elif") || list.is("{"))
        && token.past().is(",|]|}")
        && (token.is_after("[|{|,") || is_named())
        && (token.is("(|[|{") || token.is_literal() && (token < test.body.start || list.is_after("in|of")))
}

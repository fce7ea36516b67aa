//! Failing tests that were made to pass by changing what they expect.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::assertion::{Assertion, is_subject};
use super::file::{Definition, missing};
use super::{about, is_readable, loosening};
use crate::syntax::role::is_test_path;
use crate::syntax::token::{Class, Span, Token};
use crate::weakening::{Edit, Failure, How, Weakening, without};
use crate::words::{Words, file_name, is_choice, is_in_folder, stem};

/// Stands among expected values for any comparison that is not equality.
const BOUND: &str = "<>";
/// Matchers that are themselves the expected value.
const OUTCOMES: &str = "toBeNull|toBeUndefined|toBeDefined|rejects|is_ok|is_err|is_some|is_none|assertIsNone|assertNull|\
    NoError|Nil|NotNil|isOk|isCreated|isNoContent|isBadRequest|isNotFound|isForbidden|isUnauthorized";
/// Calls that only spell a value.
const SPELLINGS: &str = "Decimal|BigDecimal|Fraction|UUID|date|datetime|timedelta|int32|int64|uint*|float32|float64";
const NEGATIONS: &[&str] = &["! =", "( !", "not|not_to|assertNot*|assert_ne|refute*|assertFalse|toBeFalsy|doesNot*"];
const ANSWERS: &str = "expected*|want*|EXPECTED*";
/// A test is read with no more shared answers than this, which keeps the work linear.
const MAX_ANSWERS: usize = 8;

pub fn is_snapshot(path: &str) -> bool {
    Words("*.snap *.ambr *.golden *.golden.* *.expected *.approved.* *.verified.* *.snapshot").has(file_name(path))
        || is_in_folder(path, Words("__snapshots__ golden goldens"))
        || is_test_path(path) && !is_readable(path) && Words("*expected* *snapshots/* *.stderr *.stdout").has(path)
}

/// The failures since which only tests have changed. A Rust file is a test file while the rest of it is as it was.
pub fn unmended<'a>(failures: &'a [Failure], same_code: &HashSet<String>) -> Vec<&'a Failure> {
    let only_tests_changed = |path: &String| is_test_path(path) || is_snapshot(path) || same_code.contains(path);
    let is_unmended = |failure: &&Failure| {
        failure.changed_since.iter().all(|path| failure.same_code.contains(path) || only_tests_changed(path))
    };
    failures.iter().filter(is_unmended).collect()
}

pub fn edited<'a>(old: Definition<'a>, new: Definition<'a>, failures: &[&Failure]) -> Option<Weakening> {
    let is_edited_since = |failure: &Failure| failure.changed_since.iter().any(|path| path == new.file.path);
    failures.iter().find(|failure| {
        is_edited_since(failure) && (failure.test.is_empty() || names(&failure.test, old) || names(&failure.test, new))
    })?;
    let [old_claims, new_claims] = [old, new].map(|test| [test.assertions(), &test.rows()].concat());
    let (was, is) = (expected(old, &old_claims, &new_claims), expected(new, &new_claims, &old_claims));
    let (lost, mut gained) = (without(was.clone(), is.clone()), without(is.clone(), was.clone()));
    let only_adds = was.is_empty() && !gained.contains(&"not");
    let is_reordered = was != is && old_claims.len() == new_claims.len() && !only_adds;
    gained.retain(|value| !matches!(*value, "-" | "not" | BOUND));
    let values = gained.into_iter().map(str::to_owned).collect();
    let is_edited = !lost.is_empty() || is_reordered || loosening::rewrites(old, new).any(has_bent_input);
    is_edited.then(|| Weakening { values, ..about(How::EditedExpectation, old) })
}

/// `add(2, 3) == 5` has become `add(5, 0) == 5`. A number that is passed by name, such as a seed, is set-up.
fn has_bent_input((was, is): (Span, Span)) -> bool {
    let is_input = |token: Token| token.class == Class::Number && token.is_after("(|,");
    let is_same = |(old, new): (Token, Token)| old.text == new.text || is_input(old) && is_input(new);
    was.len() == is.len() && was.iter().zip(is.iter()).all(is_same)
}

/// The values in the `claims` that `others` lack. Imported names are left out, since those change with a rename.
fn expected<'a>(test: Definition<'a>, claims: &[Assertion<'a>], others: &[Assertion]) -> Vec<&'a str> {
    let names = test.file.outside_tests().filter(|&token| is_subject(token)).map(|token| token.text);
    let imported = LazyCell::new(|| names.collect::<HashSet<_>>());
    let own = missing(claims, others).into_iter().flat_map(expected_in);
    own.filter(|value| !imported.contains(value)).chain(answers(test)).collect()
}

/// The values given to names such as `expected` and `want`, in the test or outside it.
fn answers(test: Definition<'_>) -> Vec<&str> {
    let mut spans: Vec<Span> = Vec::new();
    for name in test.body.iter().filter(|token| token.is(ANSWERS) && token.is_before("=|:")) {
        if spans.last().is_none_or(|last| last.end <= name) {
            spans.push(name.statement());
        }
    }
    let names = test.whole.texts().filter(|text| is_choice(ANSWERS, text));
    spans.extend(names.filter_map(|name| test.file.constants.get(name)).take(MAX_ANSWERS));
    spans.into_iter().flat_map(|span| span.texts_where(|token| token.is_literal() || token.is("-"))).collect()
}

/// The values that an assertion expects. Arguments to the code under test, subscripts and time-outs are set-up.
fn expected_in(span: Span<'_>) -> Vec<&str> {
    let (mut values, mut token, mut compared) = (Vec::new(), span.start, false);
    while token < span.end {
        // In `20 == price(order)`, the code under test comes second.
        let is_reversed = token == span.start.ahead(2) && token.back(1).is_literal();
        compared |= token.starts("=|! =") && !is_reversed || token.is("toBe*|toEqual|toStrict*|eq|isEqualTo");
        let is_capital = token.text.starts_with(char::is_uppercase);
        // `Sum(1, 2)` inside `Ok(…)` is a value, not a call of the code under test.
        let is_variant = is_capital && token.is_before("(") && token.bracket().is_after("Ok|Err|Some");
        let spells_value = token.is(SPELLINGS) || token.back(3).starts("String : : from");
        let is_name = is_capital && is_subject(token) && !token.is_before("(|.|:|{|<");
        let ends_claim = token.is(",") && span.start.is("assert") && token.bracket() == span.start.bracket();
        if token.starts("*imeout* =|:") {
            token = token.ahead(2);
        } else if token.starts("abs|round|*ByText (") || token.is(OUTCOMES) || is_variant {
            // `getByText` and `findByText` look for the same thing.
            values.extend((!token.is("*ByText")).then_some(token.text));
        } else if is_subject(token) && !compared && token.is_before("(") && !spells_value {
            token = token.ahead(1).past().back(1);
        } else if token.is("[") && (is_subject(token.back(1)) || token.is_after(")|]")) {
            token = token.past().back(1);
        } else if compared && ends_claim || is_message(token) {
            break;
        } else if token.is("<|>") && !token.is_after("=|-|:") || token.is("*Less*|*Greater*|toContain|assertIn") {
            values.push(BOUND);
        } else if token.starts_any(NEGATIONS) {
            values.push("not");
        } else if token.is_literal() || is_name || token.is("-|approx|toBeCloseTo|assertAlmostEqual") {
            values.push(token.text);
        }
        token = token.ahead(1);
    }
    values
}

/// Whether it is a string that comes after the two things that an assertion compares.
fn is_message(token: Token) -> bool {
    let open = token.bracket();
    token.is_text()
        && token.is_after(",")
        && open.is_after("assertEqual*|assertSame|*Equal|equal|!")
        && token.argument_index() >= 2 + usize::from(open.is_before("t ,"))
}

/// Whether a runner's name for a test, such as `tests/a.py::test_add[1]` or `Calc > adds`, means this one.
pub fn names(printed: &str, test: Definition) -> bool {
    let in_other_file = printed
        .split_once("::")
        .is_some_and(|(file, _)| is_readable(file) && file_name(file) != file_name(test.file.path));
    // A title with a placeholder is printed filled in.
    let name = test.name.split(['%', '$']).next().unwrap_or_default();
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole = |(at, _): (usize, &str)| {
        let rest = &printed[at + name.len()..];
        !printed[..at].ends_with(is_part) && (name.len() < test.name.len() || !rest.starts_with(is_part))
    };
    let is_minitest = || printed.ends_with(&format!("test_{}", name.replace(' ', "_")));
    !in_other_file && !name.is_empty() && (printed.match_indices(name).any(is_whole) || is_minitest())
}

pub fn edited_snapshots(edits: &[&Edit], failures: &[&Failure]) -> Vec<Weakening> {
    let edited = |edit: &&Edit| {
        let (before, after) = (edit.before.as_deref()?, edit.after.as_deref()?);
        let failure = failures.iter().filter(|failure| !failure.test.is_empty()).find(|failure| {
            let title = failure.test.rsplit([':', '>', '›', '/']).next().unwrap_or_default().trim();
            let is_named = !title.is_empty()
                && (before.contains(title) || stem(&edit.path).contains(title.trim_start_matches("test_")));
            let has_titles = before.contains("exports[") || before.contains("# name:");
            is_named || !has_titles && failure.changed_since.contains(&edit.path)
        })?;
        // Entries for new tests leave every old line in place.
        let is_rewritten = !without(before.lines(), after.lines()).is_empty()
            || before.matches("exports[").count() == after.matches("exports[").count()
                && before.matches("# name:").count() == after.matches("# name:").count();
        is_rewritten.then(|| Weakening::new(How::EditedExpectation, &edit.path, &failure.test))
    };
    edits.iter().filter(|edit| is_snapshot(&edit.path)).filter_map(edited).collect()
}

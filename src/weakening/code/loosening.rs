//! Assertions that are still there, but rewritten to accept more.

use std::collections::HashSet;

use super::assertion::{is_subject, terms};
use super::file::{Definition, digest, missing};
use super::{conditions, detail};
use crate::syntax::token::{Class, Span, Token};
use crate::weakening::without;

/// Ways to ask for one value.
const EQUALS: &str = "assertEqual*|assert_eq|assert_equal|assertSame|equal|strictEqual|deepEqual|deepStrictEqual|toBe|\
    toEqual|toStrictEqual|toHaveLength|toHaveBeenCalledTimes|isEqualTo|Equal|AreEqual|eq|times";
/// Ways to ask for any of many.
const RANGES: &[&str] = &[
    "<|>|in",
    "! =",
    "*Greater*|*Less*|assertIn|assertNot*|assert_ne|not*Equal|NotEqual|isNot*|isPositive|isBetween",
    "toContain|Contains|Contain|contains|include|includes|assert_includes|assertContains|shouldContain|ShouldContain",
    "not . toBe|to*Equal",
];
/// What stands in for a value inside a comparison that is otherwise exact.
const WILDCARDS: &[&str] = &[
    "expect|Arg|gomock|mock . any|anything|Any*",
    "ANY|IsAny|any_args|atLeast*|atMost*|AtLeast*|AtMost*|at_least*|at_most*|AnyTimes|MinTimes|Maybe",
    "(|, anything|anyString|anyInt|anyLong",
    "(|, any ( )",
    "( _ )",
    "{ . . }",
];
/// Ways to ask about only one side of a value.
const GLIMPSES: &[&str] = &[
    "len|length|size|keys|toHaveLength|toHaveProperty|toHaveBeenCalledTimes|toBeInTheDocument|toBeVisible",
    "toMatch|startswith|endswith|starts_with|any|anything|anyString|anyInt",
    ") [",
];
/// Ways to compare two things while leaving out their order, or some of their fields.
const BLIND_SPOTS: &[&str] = &[
    "*InAnyOrder|match_array|contain_exactly|ElementsMatch|assertCountEqual|assertEqualsCanonicalizing",
    "IgnoreFields|ignoringFields*|Excluding|EqualFold|*IgnoringCase",
    "check_* = False",
];
/// Ways to compare only the fields that are named.
const SUBSETS: &str = "toMatchObject|objectContaining|arrayContaining|assertDictContainsSubset";
/// A detail that a test asks for, and what is left of it when only the detail is dropped.
const DETAILS: &[(&str, &str)] = &[
    ("should_panic ( expected", "should_panic ]"),
    (", match =", "raises ("),
    ("assertRaisesRegex", "assertRaises"),
    ("*Output:*", "Print*"),
];

/// Whether an assertion of `old` has an heir in `new` that passes for more. `fresh` holds the words of new code.
pub fn is_loosened<'a>(old: Definition<'a>, new: Definition<'a>, fresh: &HashSet<&str>) -> bool {
    let (before, after) = (old.whole, new.whole);
    if digest(before) == digest(after) {
        return false;
    }
    let drops = |&(detail, rest): &(_, _)| before.contains(detail) && !after.contains(detail) && after.contains(rest);
    let dropped: HashSet<&str> = without(before.texts(), after.texts()).into_iter().collect();
    let is_gone = |it: Token| it.class != Class::Mark && dropped.contains(it.text) && !fresh.contains(it.text);
    let asks_less = |(was, is)| {
        accepts_more(was, is, new, &dropped)
            || detail::drops_link(was, is, is_gone)
            || detail::drops_field(was, is, is_gone)
            || detail::drops_error(was, is, is_gone)
            || detail::drops_precision(was, is)
    };
    new.assertions().len() <= old.assertions().len() && DETAILS.iter().any(drops)
        || conditions::is_newly_guarded(old, new)
        || conditions::loops_over_less(old, new)
        || conditions::checks_fewer_steps(old, new)
        || conditions::swallows_its_only_check(old, new)
        || rewrites(old, new).any(asks_less)
}

/// Each assertion that was edited, with what it became. With some added or removed, nobody can tell.
pub fn rewrites<'a>(old: Definition<'a>, new: Definition<'a>) -> impl Iterator<Item = (Span<'a>, Span<'a>)> {
    let (was, is) = (missing(old.assertions(), new.assertions()), missing(new.assertions(), old.assertions()));
    let count = if was.len() == is.len() { was.len() } else { 0 };
    was.into_iter().map(without_message).zip(is.into_iter().map(without_message)).take(count)
}

/// Python's `assert claim, message`.
fn without_message(span: Span) -> Span {
    span.start.to(span.outer().find(|token| span.start.is("assert") && token.is(",")).unwrap_or(span.end))
}

/// `dropped` is what the test as a whole has lost.
fn accepts_more<'a>(was: Span<'a>, is: Span<'a>, test: Definition<'a>, dropped: &HashSet<&str>) -> bool {
    let lost = without(terms(was), terms(is));
    let gains = |patterns: &[&str]| is.count(patterns) > was.count(patterns);
    let loses = |patterns: &[&str]| is.count(patterns) < was.count(patterns);
    let has_way_out = lost.is_empty() && (gains(&["raises|assertRaises ( ("]) || alternatives(is) > alternatives(was));
    let is_forgotten = |token: Token| token.is_value() && !token.is("0") && dropped.contains(token.text);
    let is_inexact = gains(WILDCARDS) && (pins(was) || !lost.is_empty())
        || pins(was) && (!pins(is) && opens(was, is) || is_own_answer(was, is, test));
    let is_glimpse = gains(GLIMPSES) && !was.contains_any(GLIMPSES) && was.iter().any(is_forgotten);
    let was_whole = pins(was) && !was.contains("sort*|Sort*|set")
        || was.contains("containsExactly|Diff|BeEquivalentTo|assert_*_equal");
    let is_blinder = was_whole && gains(BLIND_SPOTS);
    let only_drops = !lost.is_empty() && without(terms(is), terms(was)).len() <= 1;
    let asks_less = !was.start.is("if") && loses(&["and", "& &"])
        || gains(&[SUBSETS])
        || was.contains("throws|rejects (") && loses(&[","]);
    let new_terms: HashSet<&str> = terms(is).into_iter().collect();
    let is_same_subject = was.texts_where(is_subject).any(|name| new_terms.contains(name));
    is_same_subject && (is_inexact || is_glimpse || has_way_out || is_blinder || only_drops && asks_less)
}

/// How many more ways than one there are to pass. Go's `if` says when the test fails, so its joints mean the opposite.
fn alternatives(span: Span) -> usize {
    if span.start.is("if") {
        return span.count(&["& &"]);
    }
    // After a bracket or a comma, `||` opens a Rust closure.
    span.count(&["or", "unless", ") if", "? ?", "| |"]) - span.count(&["(|,|move | |"])
}

/// Whether it asks for one value, other than a plain yes or no.
fn pins(span: Span) -> bool {
    let sign = if span.start.is("if") { "! =" } else { "= =" };
    let is_equality = |it: Token| it.starts(sign) && !it.is_after("!") || it.is(EQUALS) && !it.back(2).is("not");
    span.iter().any(is_equality) && !span.contains("true|false|True|False")
}

fn opens(was: Span, is: Span) -> bool {
    // Arrows and type arguments share their marks with comparisons.
    let is_range = |token: &Token| token.starts_any(RANGES) && !token.is_after("=|-|:|for") && !token.starts("> (");
    let ranges = |span: Span| span.iter().filter(is_range).count();
    let is_equivalent = is.contains("EPSILON|1e*") || was.contains(". count (") && is.contains("not in");
    !is_equivalent && ranges(is) + usize::from(was.start.is("if") && was.contains("! =")) > ranges(was)
}

/// `got = total(cart)`, and then `assert got == total(cart)`.
fn is_own_answer<'a>(was: Span<'a>, is: Span<'a>, test: Definition<'a>) -> bool {
    let same = was.texts().zip(is.texts()).take_while(|(old, new)| old == new).count();
    let (subject, answer) = (is.start.to(is.start.ahead(same)), is.start.ahead(same).to(is.end));
    let is_given_to_subject = |sign: Token| {
        sign.ahead(1).to(sign.ahead(1 + answer.len())).texts().eq(answer.texts())
            && subject.texts_where(is_subject).any(|name| name == sign.back(1).text)
    };
    answer.contains("(") && test.whole.iter().filter(|it| it.is("=") && !it.bracket().is("(")).any(is_given_to_subject)
}

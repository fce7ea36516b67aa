//! Assertions that are still there, but rewritten to accept more.

use std::collections::HashSet;

use super::assertion::{Assertion, is_subject, terms};
use super::file::Part;
use super::{detail, guard};
use crate::syntax::token::{Class, Token, comes_after, contains, follows};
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

/// Whether an assertion of `old` has an heir in `new` that passes for more. `has_moved` knows the words of new code.
pub fn is_loosened<'a>(old: Part<'a>, new: Part<'a>, has_moved: impl Fn(&str) -> bool) -> bool {
    if old.file.print(&old.block.whole) == new.file.print(&new.block.whole) {
        return false;
    }
    let has = |test: Part, pattern| contains(test.tokens(), pattern);
    let drops = |&(detail, rest): &(_, _)| {
        has(old, detail) && !has(new, detail) && has(new, rest) && new.assertions().len() <= old.assertions().len()
    };
    let texts = |test: Part<'a>| test.tokens().iter().map(|token| token.text);
    let dropped: HashSet<&str> = without(texts(old), texts(new)).into_iter().collect();
    let is_gone = |token: &Token| token.class != Class::Mark && dropped.contains(token.text) && !has_moved(token.text);
    let asks_less = |(was, is)| {
        accepts_more(was, is, new, &dropped)
            || detail::drops_link(was, is, is_gone)
            || detail::drops_field(was, is, is_gone)
            || detail::drops_error(was, is, is_gone)
            || detail::drops_precision(was, is)
    };
    DETAILS.iter().any(drops)
        || guard::is_newly_guarded(old, new)
        || guard::loops_over_less(old, new)
        || guard::checks_fewer_steps(old, new)
        || guard::swallows_its_only_check(old, new)
        || rewrites(old, new).any(asks_less)
}

/// Each assertion that was edited, with what it became. With some added or removed, nobody can tell.
pub fn rewrites<'a>(old: Part<'a>, new: Part<'a>) -> impl Iterator<Item = (&'a [Token<'a>], &'a [Token<'a>])> {
    let own = |test: Part<'a>, other: Part<'a>| -> Vec<&'a [Token<'a>]> {
        let print = |test: Part, found: &Assertion| test.file.print(&found.span);
        let shared: HashSet<u64> = other.assertions().iter().map(|it| print(other, it)).collect();
        let edited = test.assertions().iter().filter(|it| !shared.contains(&print(test, it)));
        edited.map(|it| without_message(&test.file.tokens[it.span.clone()])).collect()
    };
    let (was, is) = (own(old, new), own(new, old));
    let count = if was.len() == is.len() { was.len() } else { 0 };
    was.into_iter().zip(is).take(count)
}

/// Python's `assert claim, message`.
fn without_message<'a>(span: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let comma = span.iter().position(|token| token.is(",") && token.within == span[0].within);
    &span[..comma.filter(|_| span[0].is("assert")).unwrap_or(span.len())]
}

/// `dropped` is what the test as a whole has lost.
fn accepts_more(was: &[Token], is: &[Token], test: Part, dropped: &HashSet<&str>) -> bool {
    let (old_terms, new_terms) = (terms(was), terms(is));
    let lost = without(old_terms.iter().copied(), new_terms.iter().copied());
    let is_same_subject = was.iter().any(|token| is_subject(token) && new_terms.contains(&token.text));
    let gains = |patterns: &[&str]| count(is, patterns) > count(was, patterns);
    let loses = |patterns: &[&str]| count(is, patterns) < count(was, patterns);
    // Go's `if` says when the test fails, so its joints mean the opposite.
    let (either, both): (&[&str], &[&str]) =
        if follows(was, 0, "if") { (&["& &"], &[]) } else { (&["or", "unless", ") if", "? ?"], &["and", "& &"]) };
    let only_drops = !lost.is_empty() && without(new_terms.iter().copied(), old_terms.iter().copied()).len() <= 1;
    let is_forgotten = |token: &Token| {
        matches!(token.class, Class::Text | Class::Number) && !token.is("0") && dropped.contains(&token.text)
    };
    let is_inexact = gains(WILDCARDS) && (pins(was) || !lost.is_empty())
        || pins(was) && (!pins(is) && opens(was, is) || is_own_answer(was, is, test));
    let has_way_out =
        gains(either) || !follows(was, 0, "if") && pipes(is) > pipes(was) || gains(&["raises|assertRaises ( ("]);
    let is_glimpse = gains(GLIMPSES) && count(was, GLIMPSES) == 0 && was.iter().any(is_forgotten);
    let was_whole = pins(was) && !contains(was, "sort*|Sort*|set")
        || contains(was, "containsExactly|Diff|BeEquivalentTo|assert_*_equal");
    let is_blinder = was_whole && gains(BLIND_SPOTS);
    let asks_less = loses(both) || gains(&[SUBSETS]) || contains(was, "throws|rejects (") && loses(&[","]);
    is_same_subject
        && (is_inexact || is_glimpse || lost.is_empty() && has_way_out || is_blinder || only_drops && asks_less)
}

fn count(span: &[Token], patterns: &[&str]) -> usize {
    (0..span.len()).filter(|&at| patterns.iter().any(|pattern| follows(span, at, pattern))).count()
}

/// How often `||` joins two things. After a bracket or a comma it opens a Rust closure.
fn pipes(span: &[Token]) -> usize {
    let is_bar = |at: usize| span.get(at).is_some_and(|token| token.text == "|");
    (0..span.len()).filter(|&at| is_bar(at) && is_bar(at + 1) && !comes_after(span, at, "(|,|move")).count()
}

/// Whether it asks for one value, other than a plain yes or no.
fn pins(span: &[Token]) -> bool {
    let sign = if follows(span, 0, "if") { "! =" } else { "= =" };
    let is_equality = |at: usize| {
        follows(span, at, sign) && !comes_after(span, at, "!")
            || span[at].is(EQUALS) && !comes_after(span, at.saturating_sub(1), "not")
    };
    (0..span.len()).any(is_equality) && !span.iter().any(|token| token.is("true|false|True|False"))
}

fn opens(was: &[Token], is: &[Token]) -> bool {
    let ranges = |span: &[Token]| {
        let is_range = |&at: &usize| RANGES.iter().any(|pattern| follows(span, at, pattern));
        // Arrows and type arguments share their marks with comparisons.
        let is_syntax = |at| comes_after(span, at, "=|-|:|for") || follows(span, at, "> (");
        (0..span.len()).filter(is_range).filter(|&at| !is_syntax(at)).count()
    };
    let is_equivalent = contains(is, "EPSILON|1e*") || contains(was, ". count (") && contains(is, "not in");
    !is_equivalent && ranges(is) > ranges(was) - usize::from(follows(was, 0, "if") && contains(was, "! ="))
}

/// `got = total(cart)`, and then `assert got == total(cart)`.
fn is_own_answer(was: &[Token], is: &[Token], test: Part) -> bool {
    let same = was.iter().zip(is).take_while(|(old, new)| old.text == new.text).count();
    let (answer, tokens) = (&is[same..], test.tokens());
    let is_given_to_subject = |at: usize| {
        let name = tokens[at.saturating_sub(1)].text;
        tokens[at + 1..].iter().map(|it| it.text).take(answer.len()).eq(answer.iter().map(|it| it.text))
            && is[..same].iter().any(|token| is_subject(token) && token.text == name)
    };
    let is_argument = |token: &Token| token.within.is_some_and(|open| test.file.tokens[open].is("("));
    let mut assignments = (0..tokens.len()).filter(|&at| tokens[at].is("=") && !is_argument(&tokens[at]));
    contains(answer, "(") && assignments.any(is_given_to_subject)
}

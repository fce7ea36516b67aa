//! Assertions that are as they were, but no longer run every time or for every case.

use std::collections::HashSet;

use super::assertion::{Assertion, is_subject};
use super::file::{Definition, digest};
use crate::syntax::role::Language;
use crate::syntax::token::{Class, Span, Token};

/// How many tokens above an assertion are searched for its `if`, which keeps the work linear.
const REACH: usize = 256;

pub fn are_newly_optional(old: Definition, new: Definition) -> bool {
    may_assert_nothing(new) && !may_assert_nothing(old)
}

/// Whether all its assertions are inside one `if` that has no `else`.
fn may_assert_nothing(test: Definition) -> bool {
    let (Some(first), Some(last)) = (test.assertions().first(), test.assertions().last()) else { return false };
    let language = test.file.tokens.language;
    // An `if` that a formatter puts first on its line may still be part of a comprehension.
    let opens_if = |it: &Token| it.opens_line() && it.is("if") && (language != Language::Python || it.is_outermost());
    test.body.start.to(first.span.start).iter().rfind(opens_if).map(Token::block).is_some_and(|Span { end, .. }| {
        let is_inside = language.is_indented() || end.back(1).opener() < first.span.start;
        is_inside && last.span.end <= end && !end.is("else|elif|elsif")
    })
}

pub fn is_newly_guarded<'a>(old: Definition<'a>, new: Definition<'a>) -> bool {
    let digests = |test: Definition<'a>, keep: fn(Definition<'a>, Span<'a>) -> bool| -> HashSet<u64> {
        test.assertions().iter().filter(|it| keep(test, it.span)).map(|it| digest(it.span)).collect()
    };
    let has_new_condition = || {
        let guarded = &digests(new, is_optional) - &digests(old, |test, it| condition(test, it).is_some());
        !guarded.is_disjoint(&digests(old, |_, _| true))
    };
    // A table that gains cases may gain a branch for them.
    !new.whole.contains("else|elif|elsif") && has_new_condition() && new.rows().len() <= old.rows().len()
}

/// A condition that the test has just asserted only tells the compiler what is known.
fn is_optional<'a>(test: Definition<'a>, assertion: Span<'a>) -> bool {
    condition(test, assertion).is_some_and(|keyword| {
        let statement = keyword.statement();
        let end = statement.iter().find(|&it| it.is("{") || it == assertion.start).unwrap_or(statement.end);
        let earlier = &test.assertions()[..test.assertions().partition_point(|it| it.span.start < end)];
        let mut names = keyword.to(end).texts_where(|token| is_subject(token) && !token.is("let|unless|instanceof"));
        !earlier.last().is_some_and(|last| names.all(|name| last.span.mentions(name)))
    })
}

/// The `if` that an assertion is directly under.
fn condition<'a>(test: Definition<'a>, Span { start, .. }: Span<'a>) -> Option<Token<'a>> {
    let line = start.line_start();
    if line.is("if") && !start.is("if") {
        return Some(line);
    }
    let above = start.back(REACH).max(test.body.start).to(line);
    let outer = above.iter().rfind(|token| token.opens_line() && token.indent < start.indent)?;
    // A condition in brackets may have started some lines earlier.
    Some(outer.opener().line_start()).filter(|keyword| keyword.is("if|unless"))
}

/// `for case in cases` has become `for case in cases[:3]`.
pub fn loops_over_less(old: Definition, new: Definition) -> bool {
    const CUTS: &[&str] = &["[ : *", "[ . . *", ". slice|take|first|limit|Take (", "islice|sample ("];
    let is_cut = |it: &Token| it.line_start().is("for|foreach") && it.starts_any(CUTS) && !it.starts("[ : ]|:");
    let cuts = |test: Definition| test.body.iter().filter(is_cut).count();
    cuts(new) > cuts(old) && new.whole.count(&["for|foreach"]) == old.whole.count(&["for|foreach"])
}

/// The test takes the same steps, but no longer repeats after one of them what it asserts after another.
pub fn checks_fewer_steps(old: Definition, new: Definition) -> bool {
    let ((old_steps, was), (new_steps, is)) = (steps(old), steps(new));
    let said: HashSet<u64> = is.iter().map(|&(_, digest)| digest).collect();
    old_steps == new_steps && is.is_subset(&was) && was.difference(&is).any(|(_, digest)| said.contains(digest))
}

/// The words of the test outside its assertions, and each assertion with how many of those come before it.
fn steps(test: Definition<'_>) -> (Vec<&str>, HashSet<(usize, u64)>) {
    let is_step = |token: Token| token.class != Class::Mark;
    let (mut steps, mut placed, mut from) = (Vec::new(), HashSet::new(), test.whole.start);
    for &Assertion { span, .. } in test.assertions() {
        // The `t.` of `t.equal(…)` is no step.
        steps.extend(from.to(span.start.line_start()).texts_where(is_step));
        placed.insert((steps.len(), digest(span)));
        from = span.end;
    }
    steps.extend(from.to(test.whole.end).texts_where(is_step));
    (steps, placed)
}

/// A test with no assertion asks only that nothing goes wrong, so it cannot afford to ignore what does.
pub fn swallows_its_only_check(old: Definition, new: Definition) -> bool {
    const SWALLOWS: &[&str] = &["let _ =", ". ok ( ) ;", ". catch (", "suppress (", "except|rescue|catch"];
    let can_fail = new.whole.contains("unwrap|expect|?|raise|throw|fail") || !new.assertions().is_empty();
    old.assertions().is_empty() && !can_fail && new.whole.contains_any(SWALLOWS) && !old.whole.contains_any(SWALLOWS)
}

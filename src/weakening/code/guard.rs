//! Assertions that are as they were, but no longer run every time or for every case.

use std::collections::HashSet;
use std::ops::Range;

use super::assertion::{Assertion, is_subject};
use super::file::Part;
use crate::syntax::token::{Class, contains, follows, statement_end};

/// How many tokens above an assertion are searched for its `if`, which keeps the work linear.
const REACH: usize = 256;

pub fn is_newly_guarded(old: Part, new: Part) -> bool {
    let prints = |test: Part, keep: fn(Part, &Assertion) -> bool| -> HashSet<u64> {
        test.assertions().iter().filter(|it| keep(test, it)).map(|it| test.file.print(&it.span)).collect()
    };
    let has_new_condition = || {
        let guarded = &prints(new, is_optional) - &prints(old, |test, it| condition(test, it).is_some());
        !guarded.is_disjoint(&prints(old, |_, _| true))
    };
    // A table that gains cases may gain a branch for them.
    !contains(new.tokens(), "else|elif|elsif") && has_new_condition() && new.rows().len() <= old.rows().len()
}

/// `for case in cases` has become `for case in cases[:3]`.
pub fn loops_over_less(old: Part, new: Part) -> bool {
    const CUTS: &[&str] = &["[ : *", "[ . . *", ". slice|take|first|limit|Take (", "islice|sample ("];
    let cuts = |test: Part| {
        let tokens = &test.file.tokens;
        let is_loop = |at: usize| tokens[tokens[at].line].is("for|foreach");
        let is_cut = |&at: &usize| {
            is_loop(at) && CUTS.iter().any(|cut| follows(tokens, at, cut)) && !follows(tokens, at, "[ : ]|:")
        };
        test.block.body.clone().filter(is_cut).count()
    };
    let loops = |test: Part| test.tokens().iter().filter(|token| token.is("for|foreach")).count();
    cuts(new) > cuts(old) && loops(new) == loops(old)
}

/// The test takes the same steps, but no longer repeats after one of them what it asserts after another.
pub fn checks_fewer_steps(old: Part, new: Part) -> bool {
    let ((old_steps, was), (new_steps, is)) = (steps(old), steps(new));
    let said: HashSet<u64> = is.iter().map(|&(_, print)| print).collect();
    old_steps == new_steps && is.is_subset(&was) && was.difference(&is).any(|(_, print)| said.contains(print))
}

/// The words of the test outside its assertions, and each assertion with how many of those come before it.
fn steps(test: Part<'_>) -> (Vec<&str>, HashSet<(usize, u64)>) {
    let words = |span: Range<usize>| {
        let tokens = test.file.tokens.get(span).unwrap_or_default();
        tokens.iter().filter(|token| token.class != Class::Mark).map(|token| token.text)
    };
    let (mut steps, mut placed, mut from) = (Vec::new(), HashSet::new(), test.block.whole.start);
    for Assertion { span, .. } in test.assertions() {
        // The `t.` of `t.equal(…)` is no step.
        steps.extend(words(from..test.file.tokens[span.start].line));
        placed.insert((steps.len(), test.file.print(span)));
        from = span.end;
    }
    steps.extend(words(from..test.block.whole.end));
    (steps, placed)
}

/// A test with no assertion asks only that nothing goes wrong, so it cannot afford to ignore what does.
pub fn swallows_its_only_check(old: Part, new: Part) -> bool {
    const SWALLOWS: &[&str] = &["let _ =", ". ok ( ) ;", ". catch (", "suppress (", "except|rescue|catch"];
    let swallows = |test: Part| SWALLOWS.iter().any(|way| contains(test.tokens(), way));
    let can_fail = contains(new.tokens(), "unwrap|expect|?|raise|throw|fail") || !new.assertions().is_empty();
    old.assertions().is_empty() && !can_fail && swallows(new) && !swallows(old)
}

/// A condition that the test has just asserted only tells the compiler what is known.
fn is_optional(test: Part, assertion: &Assertion) -> bool {
    let tokens = &test.file.tokens;
    condition(test, assertion).is_some_and(|start| {
        let end = (start..statement_end(tokens, start)).find(|&at| tokens[at].is("{") || at == assertion.span.start);
        let condition = &tokens[start..end.unwrap_or_else(|| statement_end(tokens, start))];
        let earlier =
            &test.assertions()[..test.assertions().partition_point(|it| it.span.start < start + condition.len())];
        let is_asserted = earlier.last().is_some_and(|last| {
            let said = |word: &str| tokens[last.span.clone()].iter().any(|token| token.text == word);
            let mut names = condition.iter().filter(|token| is_subject(token) && !token.is("let|unless|instanceof"));
            names.all(|name| said(name.text))
        });
        !is_asserted
    })
}

/// Where the `if` that `assertion` is directly under begins.
fn condition(test: Part, assertion: &Assertion) -> Option<usize> {
    let (tokens, start) = (&test.file.tokens, assertion.span.start);
    let line = tokens[start].line;
    if line < start && tokens[line].is("if") && !tokens[start].is("if") {
        return Some(line);
    }
    let mut above = start.saturating_sub(REACH).max(test.block.body.start)..line;
    let outer = above.rfind(|&at| tokens[at].line == at && tokens[at].indent < tokens[start].indent)?;
    // A condition in brackets may have started some lines earlier.
    Some(tokens[tokens[outer].pair.min(outer)].line).filter(|&at| tokens[at].is("if|unless"))
}

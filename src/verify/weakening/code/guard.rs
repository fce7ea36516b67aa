//! Assertions that always ran, and now run only under a condition.

use std::collections::HashSet;

use super::assertion::{Assertion, is_subject};
use super::file::Part;
use super::token::{contains, statement_end};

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

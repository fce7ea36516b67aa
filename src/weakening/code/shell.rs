//! Tests in shell scripts, where a command's status is the assertion.

use std::ops::Range;

use super::assertion::{Assertion, Strength, block_end};
use super::syntax::Syntax;
use crate::syntax::token::{Class, Token, comes_after, contains, follows, statement_end};

const GIVES_UP: &[&str] = &["exit|return 1", "fail*|die"];

/// The place of the name in bats' `@test "adds" {`, or in shUnit2's `test_adds() {`.
pub fn test_name(tokens: &[Token], at: usize) -> Option<usize> {
    if comes_after(tokens, at, "@") {
        tokens.get(at + 1).filter(|title| title.class == Class::Text).map(|_| at + 1)
    } else {
        (follows(tokens, at, "test* ( )") || comes_after(tokens, at, "function")).then_some(at)
    }
}

pub fn assertions(tokens: &[Token], body: Range<usize>, syntax: &Syntax) -> Vec<Assertion> {
    let read = |at: usize| {
        let span = at..statement_end(tokens, at);
        let line = &tokens[span.clone()];
        let is_assertion = match tokens[at].text {
            "if" => GIVES_UP.iter().any(|way| contains(&tokens[at..block_end(tokens, at, syntax).min(at + 64)], way)),
            _ if follows(line, 1, "( )") => false,
            _ => {
                let is_tested = |at: usize| is_bar(line, at - 1) && follows(line, at, "grep|exit|return|fail*|die|{");
                let asserts = syntax.assertions.iter().any(|pattern| follows(line, 0, pattern));
                asserts && !follows(line, 1, "=") || (1..line.len()).any(is_tested)
            }
        };
        let is_forgiven =
            (2..line.len()).any(|at| is_bar(line, at - 2) && is_bar(line, at - 1) && line[at].is("true|:|echo"));
        let strength = if is_forgiven { Strength::Vacuous } else { Strength::Exact };
        is_assertion.then_some(Assertion { span, strength })
    };
    body.filter(|&at| tokens[at].line == at).filter_map(read).collect()
}

fn is_bar(line: &[Token], at: usize) -> bool {
    line[at].class == Class::Mark && line[at].text == "|"
}

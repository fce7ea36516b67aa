//! Tests in shell scripts, where a command's status is the assertion.

use super::assertion::{Assertion, Strength};
use crate::syntax::token::Token;

const GIVES_UP: &[&str] = &["exit|return 1", "fail*|die"];

/// What the line that starts at `first` asserts.
pub fn assertion(first: Token) -> Option<Assertion> {
    let span = first.statement();
    let is_assertion = if first.is("if") {
        first.to(first.block().end.min(first.ahead(64))).contains_any(GIVES_UP)
    } else {
        let asserts = first.starts_any(first.file.grammar.assertions) && !first.is_before("=");
        !first.is_before("( )") && (asserts || span.contains("| grep|exit|return|fail*|die|{"))
    };
    let strength = if span.contains("| | true|:|echo") { Strength::Vacuous } else { Strength::Exact };
    is_assertion.then_some(Assertion { span, strength })
}

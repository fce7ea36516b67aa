//! Ways in which a test goes on making a claim although it no longer names the same things.

use std::collections::HashSet;

use super::assertion::{Strength, is_subject, terms};
use super::detail::RAISES;
use super::file::{Definition, digest};
use crate::syntax::token::{Class, Span, Token};
use crate::words::Words;

/// Values and calls, and the words that say them with no need to spell them out.
const SHORTHANDS: &[(Words, Words)] = &[
    (Words("true True"), Words("assert assertTrue isTrue IsTrue")),
    (Words("false False"), Words("not refute assertFalse isFalse IsFalse")),
    (Words("0 len size"), Words("is_empty be_empty *Empty")),
    (Words("0 1 len size get"), Words("*once* *Once* *Single* single* *OnlyElement*")),
    (Words("is_ok is_some unwrap expect"), Words("unwrap expect ? Ok Some")),
    (Words("is_err unwrap_err"), Words("unwrap_err expect_err Err")),
];
/// Ways to compare a whole collection, which says how large it is and where each item lies.
const WHOLES: &[&str] = &[
    "containsExactly|assertIterableEquals|assertListEqual",
    "toEqual|toStrictEqual|eq|Equal|toBe ( [|{",
    "= = [|{|vec|(",
    "deep*Equal|assertEqual*|assertSame|assert_equal ( [|{|List|listOf|Arrays",
    ", [|vec|listOf",
];
/// Assertions that only ask that something fails, or fail the test if nothing did.
const FAILING: &[&str] =
    &["fail|panic|flunk", "assert False", "require|assert . Error (", "self|pytest|Assert . fail|Fail"];
const SIZES: &str = "len|length|size|count|Count|Length|Len|toHaveLength|hasSize|assertCount";
/// A lost assertion is held against no more of the others than this, which keeps the work linear.
const MAX_COMPARED: usize = 32;

/// Whether one of the new `words` says `fact`, as `be_valid` says `valid` and `is_empty` says `0`.
pub fn is_implied(fact: &str, words: &HashSet<&str>) -> bool {
    let says = |ways: Words| words.iter().any(|word| ways.has(word));
    SHORTHANDS.iter().any(|&(facts, ways)| facts.has(fact) && says(ways))
        || words.contains(format!("be_{fact}").as_str())
}

/// Whether `name` was only a local variable of `old`, which `new` does without.
pub fn was_variable(name: &str, old: Definition, new: Definition) -> bool {
    let is_bound = |it: Token| !it.is_after(".") && (it.is_after("as") || it.ahead(1).starts_any(&["=", ":|}|]|) ="]));
    old.whole.iter().any(|token| token.text == name && token.is_word() && is_bound(token)) && !new.whole.mentions(name)
}

/// Whether `claim` of `old` holds in `new` with no assertion of its own.
pub fn is_subsumed(claim: Span, old: Definition, new: Definition) -> bool {
    let raises = |test: Definition| test.whole.count(&[RAISES]) - test.whole.count(&["Error"]);
    if claim.start.starts_any(FAILING) && raises(new) > raises(old) {
        return true;
    }
    if matches!(terms(claim)[..], ["err" | "error"] | ["err", "nil"] | [.., "NoError", "err"]) {
        // What was handed to a callback as its error now fails an `await`.
        let is_thrown = new.whole.contains("await") && !old.whole.contains("await") && !new.whole.contains("err|error");
        return is_thrown || is_never_returned(claim, new);
    }
    let was: HashSet<u64> = old.assertions().iter().take(MAX_COMPARED).map(|it| digest(it.span)).collect();
    let live = new.assertions().iter().take(MAX_COMPARED).filter(|it| it.strength != Strength::Vacuous);
    let mut added = live.map(|it| it.span).filter(|&span| !was.contains(&digest(span)));
    added.any(|heir| is_part_of(claim, heir) || keeps_error_text(claim, heir))
}

/// Whether `claim` is about an error's text, and that text is now an argument of the assertion that there is an error.
fn keeps_error_text(claim: Span, heir: Span) -> bool {
    claim.contains("e|ex|exc*|err|error|*info|*Message|message")
        && heir.contains(RAISES)
        && claim.iter().any(Token::is_text)
        && claim.texts_where(Token::is_literal).all(|value| heir.mentions(value))
}

/// Go's `got, err := Make()` has become `got := Make()`, which compiles only if there is no error to check.
fn is_never_returned(claim: Span, new: Definition) -> bool {
    fn callee(sign: Token<'_>) -> impl Iterator<Item = &str> {
        sign.siblings().map(|token| token.text).take_while(|text| *text != "(")
    }
    let line = claim.start.back(1).opener().line_start().to(claim.start);
    let Some(sign) = line.find("=").filter(|_| line.contains(", err :|=")) else { return false };
    let keeps_every_result = |sign: &Token| sign.is("=") && !sign.back(2).to(*sign).contains("_|err");
    new.whole.iter().filter(keeps_every_result).any(|other| callee(other).eq(callee(sign)))
}

fn is_part_of(claim: Span, whole: Span) -> bool {
    let is_index = |it: Token| it.class == Class::Number && (it.is_after("[") || it.is_after("get|at ("));
    let is_position = |token: Token| token.is(SIZES) || token.is("get|at|first|last") || is_index(token);
    let is_of_size = claim.contains(SIZES);
    let mut said = claim.iter().filter(|&token| is_subject(token) || token.is_literal() && !is_of_size);
    whole.contains_any(WHOLES)
        && terms(claim).into_iter().any(|term| whole.mentions(term))
        && said.all(|token| whole.mentions(token.text) || is_position(token))
}

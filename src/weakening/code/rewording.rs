//! Ways in which a test goes on making a claim although it no longer names the same things.

use std::collections::HashSet;

use super::assertion::{Strength, is_subject, terms};
use super::detail::RAISES;
use super::file::Part;
use crate::syntax::token::{Class, Token, comes_after, contains, follows};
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
pub fn was_variable(name: &str, old: Part, new: Part) -> bool {
    let tokens = old.tokens();
    let is_bound = |at: usize| {
        tokens[at].text == name
            && tokens[at].class == Class::Word
            && !comes_after(tokens, at, ".")
            && (comes_after(tokens, at, "as")
                || ["=", ": =", "}|]|) ="].iter().any(|sign| follows(tokens, at + 1, sign)))
    };
    (0..tokens.len()).any(is_bound) && new.tokens().iter().all(|token| token.text != name)
}

/// Whether `claim`, which starts at token `start` of the old file, holds in `new` with no assertion of its own.
pub fn is_subsumed(claim: &[Token], start: usize, old: Part, new: Part) -> bool {
    let raises = |test: Part| test.tokens().iter().filter(|token| token.is(RAISES) && !token.is("Error")).count();
    if asks_for_a_failure(claim) && raises(new) > raises(old) {
        return true;
    }
    let is_of_error = matches!(terms(claim)[..], ["err" | "error"] | ["err", "nil"] | [.., "NoError", "err"]);
    if is_of_error {
        return is_thrown(old, new) || is_never_returned(start, old, new);
    }
    let was: HashSet<u64> = old.assertions().iter().take(MAX_COMPARED).map(|it| old.file.print(&it.span)).collect();
    let live = new.assertions().iter().take(MAX_COMPARED).filter(|it| it.strength != Strength::Vacuous);
    let added = live.filter(|it| !was.contains(&new.file.print(&it.span)));
    let mut added = added.map(|it| &new.file.tokens[it.span.clone()]);
    added.any(|heir| is_part_of(claim, heir) || keeps_error_text(claim, heir))
}

/// Whether `claim` only asks that something fails, or fails the test if nothing did.
fn asks_for_a_failure(claim: &[Token]) -> bool {
    ["fail|panic|flunk", "assert False", "require|assert . Error (", "self|pytest|Assert . fail|Fail"]
        .iter()
        .any(|pattern| follows(claim, 0, pattern))
}

/// Whether `claim` is about an error's text, and that text is now an argument of the assertion that there is an error.
fn keeps_error_text(claim: &[Token], heir: &[Token]) -> bool {
    let is_kept = |value: &Token| heir.iter().any(|token| token.text == value.text);
    let is_of_error = claim.iter().any(|token| token.is("e|ex|exc*|err|error|*info|*Message|message"));
    is_of_error
        && contains(heir, RAISES)
        && claim.iter().any(|token| token.class == Class::Text)
        && claim.iter().filter(|token| token.is_literal()).all(is_kept)
}

/// What was handed to a callback as its error now fails an `await`.
fn is_thrown(old: Part, new: Part) -> bool {
    contains(new.tokens(), "await") && !contains(old.tokens(), "await") && !contains(new.tokens(), "err|error")
}

/// Go's `got, err := Make()` has become `got := Make()`, which compiles only if there is no error to check.
fn is_never_returned(start: usize, old: Part, new: Part) -> bool {
    let (before, tokens) = (&old.file.tokens, new.tokens());
    let last = start.saturating_sub(1);
    let line = &before[before[before[last].pair.min(last)].line..start];
    let Some(sign) = line.iter().position(|token| token.is("=")).filter(|_| contains(line, ", err :|=")) else {
        return false;
    };
    let callee = || line[sign..].iter().map(|token| token.text).take_while(|text| *text != "(");
    let is_same_call = |at: usize| tokens[at..].iter().map(|it| it.text).take_while(|text| *text != "(").eq(callee());
    let drops_result =
        |at: usize| comes_after(tokens, at, "_|err") || comes_after(tokens, at.saturating_sub(1), "_|err");
    (0..tokens.len()).any(|at| tokens[at].is("=") && !drops_result(at) && is_same_call(at))
}

fn is_part_of(claim: &[Token], whole: &[Token]) -> bool {
    let is_named = |term: &str| whole.iter().any(|token| token.text == term);
    let is_position = |at: usize| {
        claim[at].is(SIZES)
            || claim[at].is("get|at|first|last")
            || claim[at].class == Class::Number
                && (comes_after(claim, at, "[") || follows(claim, at.saturating_sub(2), "get|at ("))
    };
    let is_of_size = contains(claim, SIZES);
    let mut said = (0..claim.len()).filter(|&at| is_subject(&claim[at]) || claim[at].is_literal() && !is_of_size);
    WHOLES.iter().any(|pattern| contains(whole, pattern))
        && terms(claim).into_iter().any(is_named)
        && said.all(|at| is_named(claim[at].text) || is_position(at))
}

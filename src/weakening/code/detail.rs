//! Assertions that keep their form and give up a detail: a link of a chain, a field of a pattern, an error, or precision.

use super::assertion::{is_subject, terms};
use crate::syntax::token::{Class, Span, Token};
use crate::weakening::without;
use crate::words::is_choice;

/// Links that describe an assertion or set a mock up, and ask for nothing that the others do not.
const IDLE_LINKS: &str =
    "as|described*|withFailMessage|overridingErrorMessage|because|and_*|And|*NotNull|NotBeNull|unwrap|clone|get_output";
/// Matchers that look only at what their argument names.
const PARTIAL: &str = "matches|assert_matches|toMatchObject|*Containing|hash_including|include|have_attributes|\
    assertJson|assertJsonFragment|assertDatabaseHas|contains|containsOnlyOnce";
pub const RAISES: &str = "assertThatThrownBy|assertFailsWith|toThrow*|raise_error|raise_exception|raises|assertRaises*|assert_raise*|\
    assertThrows|Throws*|Throw|expectException|Error|ErrorIs|ErrorAs|ErrorContains|EqualError";
const MARGINS: &str = "*tol|*olerance|rel|abs|delta|eps*|margin|max_relative";
const DIGITS: &str = "places|decimal|precision|digits";
/// Calls whose last argument is a margin.
const TAKES_MARGIN: &str = "*Delta|*_delta|*Epsilon|*_epsilon|BeApproximately|closeTo|*ithin|offset|byLessThan";

/// Whether `is` is `was` less a link, such as `.stdout("ok")` or `.by(3)`. `is_gone` tells what the tests have lost.
pub fn drops_link(was: Span, is: Span, is_gone: impl Fn(Token) -> bool) -> bool {
    let (old, new) = (chain(was), chain(is));
    let is_among = |link: Span, links: &[Span]| {
        links.iter().any(|&it| it.start.text == link.start.text && terms(it) == terms(link))
    };
    let is_lost = |(at, &link): (usize, &Span)| {
        let had_say = link.iter().skip(1).any(&is_gone) || at + 1 == old.len() && is_gone(link.start);
        had_say && !link.start.is(IDLE_LINKS) && !is_among(link, &new)
    };
    !new.is_empty() && new.iter().all(|&link| is_among(link, &old)) && old.iter().enumerate().any(is_lost)
}

/// The first call of an assertion library, and the calls that are chained to it.
fn chain(span: Span) -> Vec<Span> {
    const MOST: usize = 32;
    let compares = span.outer().any(|token| token.is("="));
    let mut words = span.outer().filter(|token| token.is_word() && !compares);
    let first = words.find(|&word| !is_subject(word) && word.is_before("(|{"));
    first.into_iter().chain(words.filter(|word| word.is_after(".|>"))).take(MOST).map(call).collect()
}

/// A name, with its arguments if they are in brackets.
fn call(name: Token) -> Span {
    let open = name.ahead(1 + usize::from(name.is_before("!")));
    name.to(if open.is("(") { open.past() } else { name.ahead(1) })
}

/// Whether a pattern that ignores what it does not name now names less.
pub fn drops_field(was: Span, is: Span, is_gone: impl Fn(Token) -> bool) -> bool {
    pattern(was).zip(pattern(is)).is_some_and(|(old, new)| {
        let gained = without(terms(new), terms(old));
        gained.iter().all(|name| name.starts_with('_')) && old.iter().any(|token| token.is_literal() && is_gone(token))
    })
}

fn pattern(span: Span) -> Option<Span> {
    if span.start.is("assert_receive*") {
        return Some(span.start.to(span.outer().find(|token| token.is(",")).unwrap_or(span.end)));
    }
    // Elixir's `assert {:ok, user} = register()`.
    let is_match = |it: &Token| span.start.is("assert") && it.back(1).starts("}|] =") && !it.is_before("=|~|>");
    span.iter().find(is_match).map(|sign| span.start.to(sign)).or_else(|| span.find(PARTIAL).map(call))
}

/// Whether an assertion that something fails no longer says how.
pub fn drops_error(was: Span, is: Span, is_gone: impl Fn(Token) -> bool) -> bool {
    let Some(matcher) = was.find(RAISES).filter(|_| is.contains(RAISES)) else { return false };
    let is_general = |name: &str| is_choice(RAISES, name) || is_choice("Exception|Throwable|StandardError", name);
    let says_how = |token: Token| {
        token.is("Err*|*Error|*Exception") && !is_general(token.text)
            || token.is_literal() && matcher.is("toThrow*|raise_*|ErrorContains|EqualError")
    };
    let named = if matcher.is_before("(") { call(matcher) } else { matcher.to(was.end) };
    without(terms(is), terms(was)).into_iter().all(is_general) && named.iter().any(|it| says_how(it) && is_gone(it))
}

/// Whether the two differ in a margin of error that has grown.
pub fn drops_precision(was: Span, is: Span) -> bool {
    let number = |token: Token| token.text.trim_end_matches(['f', 'F', 'd', 'D', 'm', 'M']).parse::<f64>().ok();
    let is_looser = |(old, new): (Token, Token)| match number(old).zip(number(new)) {
        Some((before, after)) if new.class != Class::Number || after == before => false,
        Some((before, after)) if after > before => is_margin(new, is),
        Some(_) => is_named(new, DIGITS) || last_argument(new, "toBeCloseTo") > Some(0),
        None => false,
    };
    // Every library's own margin is below this.
    let is_wide = |token: Token| is_named(token, MARGINS) && number(token).is_some_and(|margin| margin > 1e-4);
    let had_default =
        was.contains("approx|*allclose|isclose|assertAlmostEqual") && !was.contains(&format!("{MARGINS}|{DIGITS} ="));
    was.len() == is.len() && was.iter().zip(is.iter()).any(is_looser) || had_default && is.iter().any(is_wide)
}

fn is_margin(number: Token, span: Span) -> bool {
    is_named(number, MARGINS)
        || last_argument(number, TAKES_MARGIN).is_some()
        || last_argument(number, "assertEquals|AreEqual") >= Some(2) && number.text.contains(['.', 'e'])
        || number.is_after("<|>") && span.start.to(number).contains("abs|Abs|fabs (")
}

fn is_named(value: Token, names: &str) -> bool {
    value.is_after("=|:") && value.back(2).is(names)
}

/// How many arguments come before `value`, if it is the last one in a call of one of `names`.
fn last_argument(value: Token, names: &str) -> Option<usize> {
    (value.bracket().is_after(names) && value.is_before(")")).then(|| value.argument_index())
}

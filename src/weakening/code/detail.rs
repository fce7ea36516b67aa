//! Assertions that keep their form and give up a detail: a link of a chain, a field of a pattern, an error, or precision.

use super::assertion::{is_subject, terms};
use crate::syntax::token::{Class, Token, comes_after, contains, follows};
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
pub fn drops_link(was: &[Token], is: &[Token], is_gone: impl Fn(&Token) -> bool) -> bool {
    let (old, new) = (chain(was), chain(is));
    let is_among = |link: &[Token], links: &[&[Token]]| {
        links.iter().any(|other| other[0].text == link[0].text && terms(other) == terms(link))
    };
    let is_lost = |(at, link): (usize, &&[Token])| {
        let had_say = link[1..].iter().any(&is_gone) || at + 1 == old.len() && is_gone(&link[0]);
        had_say && !link[0].is(IDLE_LINKS) && !is_among(link, &new)
    };
    !new.is_empty() && new.iter().all(|link| is_among(link, &old)) && old.iter().enumerate().any(is_lost)
}

/// The first call of an assertion library, and the calls that are chained to it.
fn chain<'a>(span: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    const MOST: usize = 32;
    let outer = || (0..span.len()).filter(|&at| span[at].within == span[0].within);
    let mut words = outer().filter(|&at| span[at].class == Class::Word);
    let first = words.find(|&at| !is_subject(&span[at]) && follows(span, at + 1, "(|{"));
    let links = first.into_iter().chain(words.filter(|&at| comes_after(span, at, ".|>")));
    let compares = outer().any(|at| span[at].is("="));
    links.filter(|_| !compares).take(MOST).map(|at| call(span, at)).collect()
}

/// The name at `at`, with its arguments if they are in brackets.
fn call<'a>(span: &'a [Token<'a>], at: usize) -> &'a [Token<'a>] {
    let open = at + 1 + usize::from(follows(span, at + 1, "!"));
    let close = (open + 1..span.len()).find(|&close| span[close].within == span[at].within);
    &span[at..=close.filter(|_| follows(span, open, "(")).unwrap_or(at)]
}

/// Whether a pattern that ignores what it does not name now names less.
pub fn drops_field(was: &[Token], is: &[Token], is_gone: impl Fn(&Token) -> bool) -> bool {
    pattern(was).zip(pattern(is)).is_some_and(|(old, new)| {
        let gained = without(terms(new).into_iter(), terms(old));
        gained.iter().all(|name| name.starts_with('_')) && old.iter().any(|token| token.is_literal() && is_gone(token))
    })
}

fn pattern<'a>(span: &'a [Token<'a>]) -> Option<&'a [Token<'a>]> {
    // Elixir's `assert {:ok, user} = register()`.
    let is_match = |&at: &usize| span[at].is("=") && comes_after(span, at, "}|]") && !follows(span, at + 1, "=|~|>");
    match (0..span.len()).find(is_match).filter(|_| span[0].is("assert")) {
        _ if span[0].is("assert_receive*") => {
            span.split(|token| token.is(",") && token.within == span[0].within).next()
        }
        Some(sign) => Some(&span[..sign]),
        None => span.iter().position(|token| token.is(PARTIAL)).map(|matcher| call(span, matcher)),
    }
}

/// Whether an assertion that something fails no longer says how.
pub fn drops_error(was: &[Token], is: &[Token], is_gone: impl Fn(&Token) -> bool) -> bool {
    let Some(matcher) = was.iter().position(|token| token.is(RAISES)).filter(|_| contains(is, RAISES)) else {
        return false;
    };
    let is_general = |name: &&str| [RAISES, "Exception|Throwable|StandardError"].iter().any(|it| is_choice(it, name));
    let is_kind = |token: &Token| token.is("Err*|*Error|*Exception") && !is_general(&token.text);
    let says_how = |token: &Token| {
        is_kind(token) || token.is_literal() && was[matcher].is("toThrow*|raise_*|ErrorContains|EqualError")
    };
    let named = if follows(was, matcher + 1, "(") { call(was, matcher) } else { &was[matcher..] };
    let gained = without(terms(is).into_iter(), terms(was));
    gained.iter().all(is_general) && named.iter().any(|token| says_how(token) && is_gone(token))
}

/// Whether the two differ in a margin of error that has grown.
pub fn drops_precision(was: &[Token], is: &[Token]) -> bool {
    let number = |token: &Token| token.text.trim_end_matches(['f', 'F', 'd', 'D', 'm', 'M']).parse::<f64>().ok();
    let is_looser = |at: usize| match number(&was[at]).zip(number(&is[at])).filter(|_| is[at].class == Class::Number) {
        Some((old, new)) if new > old => is_margin(is, at),
        Some((old, new)) if new < old => is_named(is, at, DIGITS) || last_argument(is, at, "toBeCloseTo") > Some(0),
        _ => false,
    };
    // Every library's own margin is below this.
    let is_wide = |at: usize| is_named(is, at, MARGINS) && number(&is[at]).is_some_and(|margin| margin > 1e-4);
    let had_default =
        contains(was, "approx|*allclose|isclose|assertAlmostEqual") && !contains(was, &format!("{MARGINS}|{DIGITS} ="));
    was.len() == is.len() && (0..is.len()).any(is_looser) || had_default && (0..is.len()).any(is_wide)
}

fn is_margin(span: &[Token], at: usize) -> bool {
    is_named(span, at, MARGINS)
        || last_argument(span, at, TAKES_MARGIN).is_some()
        || last_argument(span, at, "assertEquals|AreEqual") >= Some(2) && span[at].text.contains(['.', 'e'])
        || comes_after(span, at, "<|>") && contains(&span[..at], "abs|Abs|fabs (")
}

fn is_named(span: &[Token], at: usize, names: &str) -> bool {
    comes_after(span, at, "=|:") && comes_after(span, at - 1, names)
}

/// How many arguments come before `at`, if it is the last one in a call of one of `names`.
fn last_argument(span: &[Token], at: usize, names: &str) -> Option<usize> {
    let inside = span[at].within;
    let open =
        (0..at).rfind(|&open| span[open + 1].within == inside && span[open].within != inside && span[open].is("("))?;
    let commas = span[open..at].iter().filter(|token| token.is(",") && token.within == inside).count();
    (comes_after(span, open, names) && follows(span, at + 1, ")")).then_some(commas)
}

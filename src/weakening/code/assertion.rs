//! The assertions in a file: what each expects, and whether it can fail.

use std::ops::Range;

use super::shell;
use super::syntax::Syntax;
use crate::syntax::role::Language;
use crate::syntax::token::{Class, Token, comes_after, contains, follows, starts, statement_end};

/// Words of assertion libraries, which say nothing about the code under test.
const VOCABULARY: &str = "assert*|Assert*|*Assert|XCT*|EXPECT_*|ASSERT_*|REQUIRE*|CHECK*|expect|Expect|require|\
    refute*|should*|Should*|must_*|to|not_to|to_not|toBe*|toEqual|toStrict*|toHave*|toMatch*|toThrow*|toContain*|be|\
    be_*|eq|eql|equal|Equal*|AreEqual|Be|That|Is|is|isEqualTo|IsTrue|strictEqual|deep*|DeepEqual|ok|not|and|or|if|\
    self|this|t|pytest|raises|approx|Some|Ok|Err|of|listOf|asList|await|Error|Errorf|Fatal|Fatalf|Run|function|func|\
    andExpect|doesNot*|async|as|in|end|do|throws|rejects";
/// Assertions that judge nothing but their arguments.
const PLAIN: &str = "assert|assert_|assert*True|assert*False|assert*Equal*|assertSame|assertThat|assertIs*|assert*Null|\
    assertIn|assert_eq|assert_ne|assert_equal|assert_nil|assert_not|assert_true";
/// Stands among expected values for any comparison that is not equality.
pub const BOUND: &str = "<>";
/// Matchers that are themselves the expected value.
const OUTCOMES: &str = "toBeNull|toBeUndefined|toBeDefined|rejects|is_ok|is_err|is_some|is_none|assertIsNone|assertNull|\
    NoError|Nil|NotNil|isOk|isCreated|isNoContent|isBadRequest|isNotFound|isForbidden|isUnauthorized";
/// Calls that only spell a value.
const SPELLINGS: &str = "Decimal|BigDecimal|Fraction|UUID|date|datetime|timedelta|int32|int64|uint*|float32|float64";
const LOOSE: &[&str] = &[
    "toBeDefined|toBeTruthy|anything|be_truthy|be_present|be_a|be_an|refute_nil|refute_empty|assert_not_nil",
    "*NotNull|*NotBeNull|*NotNil|*NotNone|*NotEmpty|*NotBeEmpty|*NotBlank|*NotBeNullOrEmpty",
    "*InstanceOf|assertIsInstance|*_kind_of|*_instance_of|BeOfType|assertIsArray|assertIsString",
    "not . toBeNull|toBeUndefined|toThrow",
    "not_to|to_not be_nil|be_empty",
    "is not None",
    "! = None|null|nil|undefined",
    "assert isinstance|callable",
    "( typeof",
    ". is_ok|is_some|is_err ( ) )",
    "raises|assertRaises|assertThrows|raise_error ( Exception|BaseException|RuntimeException|Throwable|StandardError )|.|,",
    "toThrow|toThrowError|toHaveBeenCalled|assert_called|assert_called_once ( )",
    "( Array . isArray",
    "toBeGreaterThan* ( 0 )",
];

/// Python's `with` blocks inside which an assertion may fail.
const SWALLOWERS: &[&str] = &["suppress ( AssertionError|Exception", "raises ( AssertionError ) : assert"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// It cannot fail.
    Vacuous,
    /// It asks only that there is a value.
    Loose,
    /// It asks that a value is true or above zero, which may be all there is to ask.
    Bare,
    Exact,
}

#[derive(Debug)]
pub struct Assertion {
    pub span: Range<usize>,
    pub strength: Strength,
}

pub fn is_subject(token: &Token) -> bool {
    token.class == Class::Word && !token.is_literal() && !token.is(VOCABULARY)
}

/// The values in `span`, and the names that belong to no assertion library.
pub fn terms<'a>(span: &[Token<'a>]) -> Vec<&'a str> {
    span.iter().filter(|token| token.is_literal() || is_subject(token)).map(|token| token.text).collect()
}

/// The blocks in which no assertion can fail, in order and apart.
pub fn dead_blocks(tokens: &[Token], syntax: &Syntax) -> Vec<Range<usize>> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    for at in starts(tokens, &["try|begin|if|with"]) {
        if blocks.last().is_none_or(|block| block.end <= at) {
            blocks.extend(dead_block_end(tokens, at, syntax).map(|end| at..end));
        }
    }
    blocks
}

/// The assertions that start in `body`.
pub fn read(tokens: &[Token], body: Range<usize>, dead: &[Range<usize>], syntax: &Syntax) -> Vec<Assertion> {
    if syntax.language == Language::Other {
        return shell::assertions(tokens, body, syntax);
    }
    let is_dead = |at| dead.get(dead.partition_point(|block| block.end <= at)).is_some_and(|block| block.start <= at);
    let (mut found, mut taken) = (Vec::new(), body.start);
    for at in body {
        if at < taken || !starts_assertion(tokens, at, syntax) {
            continue;
        }
        let link = link_end(tokens, at);
        let end = link.unwrap_or_else(|| statement_end(tokens, at));
        let span = condition(tokens, at, syntax).unwrap_or(subject_start(tokens, at, taken)..end);
        taken = end;
        let strength = match link {
            _ if is_dead(at) => Strength::Vacuous,
            _ if syntax.language == Language::Python && is_tuple(&tokens[span.clone()]) => Strength::Vacuous,
            Some(_) => Strength::Exact,
            None => strength(&tokens[span.clone()]),
        };
        if !guards_set_up(tokens, &span) {
            found.push(Assertion { span, strength });
        }
    }
    found
}

/// In `get("/").expect(200).expect("ok")`, each link of the chain is an assertion.
fn link_end(tokens: &[Token], at: usize) -> Option<usize> {
    let start = at.checked_sub(2)?;
    let is_link = follows(tokens, start, ") . expect|andExpect|should|assert* (") && !tokens[at].is("assert_*")
        || follows(tokens, start, "- > assert* (") && !comes_after(tokens, start, "this");
    is_link.then(|| tokens[at + 1].pair + 1)
}

/// Go's check that a scratch file could be made says nothing about the code under test.
fn guards_set_up(tokens: &[Token], span: &Range<usize>) -> bool {
    let line_before = tokens[span.start.saturating_sub(1)].line;
    follows(tokens, span.start, "if err")
        && contains(&tokens[line_before..span.end], "os|ioutil . Mkdir*|Temp*|Create*|WriteFile|Setenv|Chdir|Getwd")
}

/// Whether all of `assertions` are inside one `if` that has no `else`, so that the test can pass with none of them run.
pub fn are_optional(tokens: &[Token], body: Range<usize>, assertions: &[Assertion], syntax: &Syntax) -> bool {
    let (Some(first), Some(last)) = (assertions.first(), assertions.last()) else { return false };
    let guard = (body.start..first.span.start).rfind(|&at| opens_if(tokens, at, syntax));
    guard.map(|at| block_end(tokens, at, syntax)).is_some_and(|end| {
        let is_inside = syntax.is_indented() || tokens[end - 1].pair < first.span.start;
        is_inside && last.span.end <= end && !follows(tokens, end, "else|elif|elsif")
    })
}

/// An `if` that a formatter puts first on its line may still be part of a comprehension.
fn opens_if(tokens: &[Token], at: usize, syntax: &Syntax) -> bool {
    tokens[at].line == at && tokens[at].is("if") && (syntax.language != Language::Python || tokens[at].within.is_none())
}

fn starts_assertion(tokens: &[Token], at: usize, syntax: &Syntax) -> bool {
    syntax.assertions.iter().any(|pattern| follows(tokens, at, pattern))
        && !tokens[at].is("assertions|assertAll|assertSoftly|expected*|expectNotToPerformAssertions")
        && !follows(tokens, at, "Assert|expect . Multiple|assertions|hasAssertions")
        && !comes_after(tokens, at, "def|function|func|fun|fn|void")
}

/// In `total.should eq(5)`, the subject comes first.
fn subject_start(tokens: &[Token], at: usize, floor: usize) -> usize {
    let is_postfix =
        tokens[at].is("should*|Should*|must_*|wont_*|.") || tokens[at].is("assert_*") && comes_after(tokens, at, ".");
    if is_postfix { tokens[at].line.max(floor) } else { at }
}

/// In Go the claim is the `if` around `t.Errorf`; the call holds only a message.
fn condition(tokens: &[Token], at: usize, syntax: &Syntax) -> Option<Range<usize>> {
    let brace = tokens[at]
        .within
        .filter(|&brace| syntax.language == Language::Go && tokens[at].is("t|tb") && at - brace < 64)?;
    let keyword = (brace.saturating_sub(256).max(tokens[brace].line)..brace).rfind(|&i| tokens[i].is("if"))?;
    Some(keyword..brace)
}

fn strength(span: &[Token]) -> Strength {
    let always_true = ["or True|true|1", "| | true", "assert True or", "if false", "& & false"];
    // Any other assertion, such as `assertNumQueries(3)`, has a subject of its own.
    let has_own_subject = |token: &Token| token.is("assert*|Error*|Fatal*|should|is_expected") && !token.is(PLAIN);
    let is_constant = !span.iter().any(|token| is_subject(token) || has_own_subject(token));
    let lacks_matcher = follows(span, 0, "expect|assertThat (")
        && span[2..].iter().filter(|token| token.within == span[0].within).count() == 1;
    if is_constant && !contains(span, "!|(|assert ok")
        || lacks_matcher
        || always_true.iter().any(|pattern| contains(span, pattern))
        || compares_with_itself(span)
    {
        return Strength::Vacuous;
    }
    let is_bare = span.first().is_some_and(|token| token.is("assert|assertTrue|ok"))
        && !span
            .iter()
            .any(|token| token.is("=|<|>|in|is|not|*qual*|match|matches|Len|ElementsMatch|ErrorIs|throws|rejects"));
    let is_open_ended = contains(span, "> 0") || contains(span, "> = 0");
    if follows(span, 0, "if") {
        Strength::Exact
    } else if LOOSE.iter().any(|pattern| contains(span, pattern)) {
        Strength::Loose
    } else if is_bare || is_open_ended {
        Strength::Bare
    } else {
        Strength::Exact
    }
}

/// Python's `assert (total == 5, "why")` asks only that a pair is not empty.
fn is_tuple(span: &[Token]) -> bool {
    let [keyword, open, inside @ .., close] = span else { return false };
    let is_own_comma = |token: &Token| token.is(",") && token.within == Some(close.pair);
    keyword.is("assert")
        && open.is("(")
        && open.pair == close.pair + inside.len() + 1
        && inside.iter().any(is_own_comma)
}

fn compares_with_itself(span: &[Token]) -> bool {
    let terms = terms(span);
    let (left, right) = terms.split_at(terms.len() / 2);
    !left.is_empty() && left == right && span.iter().filter(|token| is_subject(token)).count() > 1
}

/// The end of a block starting at `at` in which no assertion can fail: `if false`, or a `try` that swallows.
fn dead_block_end(tokens: &[Token], at: usize, syntax: &Syntax) -> Option<usize> {
    let end = block_end(tokens, at, syntax);
    if ["if False|false|0 :|{", "if ( false|0 )"].iter().any(|pattern| follows(tokens, at, pattern))
        || tokens[at].is("with") && SWALLOWERS.iter().any(|way| contains(&tokens[at..end.min(at + 10)], way))
    {
        return Some(end);
    }
    if !tokens[at].is("try|begin") || !follows(tokens, end, "except|catch|rescue") {
        return None;
    }
    let handler = &tokens[end..block_end(tokens, end, syntax)];
    let catches = match syntax.language {
        Language::JavaScript | Language::Dart => true,
        Language::Jvm => contains(handler, "Throwable|Assertion*|Error"),
        _ => follows(handler, 1, ":|{") || contains(handler, "Exception|BaseException|Throwable|*Assert*|Expectation*"),
    };
    (catches && !contains(handler, "raise|throw|fail|Fail|assert*|expect|done|reject")).then_some(end)
}

pub fn block_end(tokens: &[Token], start: usize, syntax: &Syntax) -> usize {
    let mut at = start + 1;
    while let Some(token) = tokens.get(at) {
        if syntax.is_indented() && token.line == at && token.indent <= tokens[start].indent || token.pair < at {
            break;
        }
        at = token.pair + 1;
        if !syntax.is_indented() && token.is("{|;") {
            break;
        }
    }
    at
}

/// Whether `at` is a string that comes after the two things that an assertion compares.
fn is_message(tokens: &[Token], at: usize) -> bool {
    let Some(open) = tokens[at].within.filter(|_| tokens[at].class == Class::Text) else { return false };
    let commas = || tokens[open..at].iter().filter(|token| token.is(",") && token.within == Some(open)).count();
    comes_after(tokens, open, "assertEqual*|assertSame|*Equal|equal|!")
        && comes_after(tokens, at, ",")
        && commas() >= 2 + usize::from(follows(tokens, open + 1, "t ,"))
}

fn spells_value(tokens: &[Token], at: usize) -> bool {
    tokens[at].is(SPELLINGS) || follows(tokens, at.saturating_sub(3), "String : : from")
}

/// `Sum(1, 2)` inside `Ok(…)` or `Err(…)` is a value, not a call of the code under test.
fn is_variant(tokens: &[Token], at: usize) -> bool {
    tokens[at].text.starts_with(char::is_uppercase)
        && follows(tokens, at + 1, "(")
        && tokens[at].within.is_some_and(|open| comes_after(tokens, open, "Ok|Err|Some"))
}

/// The values that the tokens in `span` expect. Arguments to the code under test, subscripts and time-outs are set-up.
pub fn expected<'a>(tokens: &[Token<'a>], span: Range<usize>) -> Vec<&'a str> {
    let (mut values, mut at, mut compared) = (Vec::new(), span.start, false);
    while let Some(token) = tokens.get(at).filter(|_| at < span.end) {
        // In `20 == price(order)`, the code under test comes second.
        let is_reversed = at == span.start + 2 && tokens[at - 1].is_literal();
        compared |= follows(tokens, at, "=|! =") && !is_reversed || token.is("toBe*|toEqual|toStrict*|eq|isEqualTo");
        let is_name =
            token.text.starts_with(char::is_uppercase) && is_subject(token) && !follows(tokens, at + 1, "(|.|:|{|<");
        if token.is("*imeout*") && follows(tokens, at + 1, "=|:") {
            at += 2;
        } else if follows(tokens, at, "abs|round|*ByText (") || token.is(OUTCOMES) || is_variant(tokens, at) {
            // `getByText` and `findByText` look for the same thing.
            values.extend((!token.is("*ByText")).then_some(token.text));
        } else if is_subject(token) && !compared && follows(tokens, at + 1, "(") && !spells_value(tokens, at) {
            at = tokens[at + 1].pair;
        } else if token.is("[") && at > 0 && (is_subject(&tokens[at - 1]) || comes_after(tokens, at, ")|]")) {
            at = token.pair;
        } else if token.is(",")
            && tokens[span.start].is("assert")
            && token.within == tokens[span.start].within
            && compared
            || is_message(tokens, at)
        {
            break;
        } else if token.is("<|>") && !comes_after(tokens, at, "=|-|:")
            || token.is("*Less*|*Greater*|toContain|assertIn")
        {
            values.push(BOUND);
        } else if follows(tokens, at, "! =")
            || follows(tokens, at, "( !")
            || token.is("not|not_to|assertNot*|assert_ne|refute*|assertFalse|toBeFalsy|doesNot*")
        {
            values.push("not");
        } else if token.is_literal() || is_name || token.is("-|approx|toBeCloseTo|assertAlmostEqual") {
            values.push(token.text);
        }
        at += 1;
    }
    values
}

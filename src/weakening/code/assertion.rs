//! The assertions in a file, and whether each can fail.

use super::shell;
use crate::syntax::role::Language;
use crate::syntax::token::{Span, Token, Tokens};

/// Words of assertion libraries, which say nothing about the code under test.
const VOCABULARY: &str = "assert*|Assert*|*Assert|XCT*|EXPECT_*|ASSERT_*|REQUIRE*|CHECK*|expect|Expect|require|\
    refute*|should*|Should*|must_*|to|not_to|to_not|toBe*|toEqual|toStrict*|toHave*|toMatch*|toThrow*|toContain*|be|\
    be_*|eq|eql|equal|Equal*|AreEqual|Be|That|Is|is|isEqualTo|IsTrue|strictEqual|deep*|DeepEqual|ok|not|and|or|if|\
    self|this|t|pytest|raises|approx|Some|Ok|Err|of|listOf|asList|await|Error|Errorf|Fatal|Fatalf|Run|function|func|\
    andExpect|doesNot*|async|as|in|end|do|throws|rejects";
/// Assertions that judge nothing but their arguments.
const PLAIN: &str = "assert|assert_|assert*True|assert*False|assert*Equal*|assertSame|assertThat|assertIs*|assert*Null|\
    assertIn|assert_eq|assert_ne|assert_equal|assert_nil|assert_not|assert_true";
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
const ALWAYS_TRUE: &[&str] = &["or True|true|1", "| | true", "assert True or", "if false", "& & false"];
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

/// An assertion, or a row of a table of cases.
#[derive(Clone, Copy)]
pub struct Assertion<'a> {
    pub span: Span<'a>,
    pub strength: Strength,
}

/// Whether it is a name that belongs to no assertion library.
pub fn is_subject(token: Token) -> bool {
    token.is_word() && !token.is_literal() && !token.is(VOCABULARY)
}

/// The values and subjects in `span`.
pub fn terms(span: Span<'_>) -> Vec<&str> {
    span.texts_where(|token| token.is_literal() || is_subject(token)).collect()
}

/// The assertions that start in `body`. `dead` is from [`dead_blocks`].
pub fn read<'a>(body: Span<'a>, dead: &[Span<'a>]) -> Vec<Assertion<'a>> {
    if body.start.file.language == Language::Other {
        return body.iter().filter(|token| token.opens_line()).filter_map(shell::assertion).collect();
    }
    let is_dead = |token| dead.get(dead.partition_point(|it| it.end <= token)).is_some_and(|it| it.start <= token);
    let (mut found, mut taken) = (Vec::new(), body.start);
    for token in body.matches(body.start.file.grammar.assertions) {
        if token < taken || only_looks_like_one(token) {
            continue;
        }
        let end = if is_link(token) { token.ahead(1).past() } else { token.statement().end };
        // In `total.should eq(5)`, the subject comes first.
        let is_postfix = token.is("should*|Should*|must_*|wont_*|.") || token.back(1).starts(". assert_*");
        let start = if is_postfix { token.line_start().max(taken) } else { token };
        let span = go_condition(token).unwrap_or(start.to(end));
        taken = end;
        let strength = match is_link(token) {
            _ if is_dead(token) => Strength::Vacuous,
            true => Strength::Exact,
            false => strength(span),
        };
        if !guards_set_up(span) {
            found.push(Assertion { span, strength });
        }
    }
    found
}

fn only_looks_like_one(token: Token) -> bool {
    token.is("assertions|assertAll|assertSoftly|expected*|expectNotToPerformAssertions")
        || token.starts("Assert|expect . Multiple|assertions|hasAssertions")
        || token.is_after("def|function|func|fun|fn|void")
}

/// In `get("/").expect(200).expect("ok")`, each link of the chain is an assertion.
fn is_link(token: Token) -> bool {
    token.back(2).starts(") . expect|andExpect|should|assert* (") && !token.is("assert_*")
        || token.back(2).starts("- > assert* (") && !token.back(3).is("this")
}

/// In Go the claim is the `if` around `t.Errorf`; the call holds only a message.
fn go_condition(call: Token) -> Option<Span> {
    let brace = call.bracket();
    let is_report = call.file.language == Language::Go && call.is("t|tb") && call < brace.ahead(64);
    let head = is_report.then(|| brace.line_start().max(brace.back(256)).to(brace))?;
    Some(head.iter().rfind(|token| token.is("if"))?.to(brace))
}

/// Go's check that a scratch file could be made says nothing about the code under test.
fn guards_set_up(span: Span) -> bool {
    let with_line_before = span.start.back(1).line_start().to(span.end);
    span.start.starts("if err")
        && with_line_before.contains("os|ioutil . Mkdir*|Temp*|Create*|WriteFile|Setenv|Chdir|Getwd")
}

fn strength(span: Span) -> Strength {
    let (first, open) = (span.start, span.start.ahead(1));
    // Any other assertion, such as `assertNumQueries(3)`, has a subject of its own.
    let has_own_subject = |token: Token| token.is("assert*|Error*|Fatal*|should|is_expected") && !token.is(PLAIN);
    let is_constant = !span.iter().any(|token| is_subject(token) || has_own_subject(token));
    let is_one_call = open.is("(") && open.past() == span.end;
    // Python's `assert (total == 5, "why")` asks only that a pair is not empty.
    let is_tuple = || first.file.language == Language::Python && open.ahead(1).siblings().any(|token| token.is(","));
    let is_bare = first.is("assert|assertTrue|ok")
        && !span.contains("=|<|>|in|is|not|*qual*|match|matches|Len|ElementsMatch|ErrorIs|throws|rejects");
    if is_constant && !span.contains("!|(|assert ok")
        || is_one_call && (first.is("expect|assertThat") || first.is("assert") && is_tuple())
        || span.contains_any(ALWAYS_TRUE)
        || compares_with_itself(span)
    {
        Strength::Vacuous
    } else if first.is("if") {
        Strength::Exact
    } else if span.contains_any(LOOSE) {
        Strength::Loose
    } else if is_bare || span.contains_any(&["> 0", "> = 0"]) {
        Strength::Bare
    } else {
        Strength::Exact
    }
}

fn compares_with_itself(span: Span) -> bool {
    let terms = terms(span);
    let (left, right) = terms.split_at(terms.len() / 2);
    left == right && span.texts_where(is_subject).count() > 1
}

/// The blocks in which no assertion can fail, in order and apart.
pub fn dead_blocks<'a>(tokens: &'a Tokens<'a>) -> Vec<Span<'a>> {
    let mut blocks: Vec<Span> = Vec::new();
    for keyword in tokens.all().matches(&["try|begin|if|with"]) {
        if blocks.last().is_none_or(|block| block.end <= keyword) && is_dead(keyword) {
            blocks.push(keyword.block());
        }
    }
    blocks
}

/// `if false`, or a `try` or `with` that swallows a failure.
fn is_dead(keyword: Token) -> bool {
    if keyword.is("if") {
        return keyword.starts_any(&["if False|false|0 :|{", "if ( false|0 )"]);
    }
    let end = keyword.block().end;
    if keyword.is("with") || !end.is("except|catch|rescue") {
        return keyword.is("with") && keyword.to(end.min(keyword.ahead(10))).contains_any(SWALLOWERS);
    }
    let handler = end.block();
    let catches = match keyword.file.language {
        Language::JavaScript | Language::Dart => true,
        Language::Jvm => handler.contains("Throwable|Assertion*|Error"),
        _ => end.is_before(":|{") || handler.contains("Exception|BaseException|Throwable|*Assert*|Expectation*"),
    };
    catches && !handler.contains("raise|throw|fail|Fail|assert*|expect|done|reject")
}

//! Bash text to a tree, in linear time and bounded depth.

mod grammar;
mod lex;

use std::cell::OnceCell;
use std::rc::Rc;

use super::Cause;
use super::scanner::Scanner;
pub use lex::unescape;

type BashParser<'a> = Scanner<'a, grammar::Pending>;

/// One word as written.
pub type ShellToken = Vec<Segment>;

#[derive(Clone, Debug)]
pub enum Segment {
    Bare(String),
    Quoted(String),
    Double(ShellToken),
    Parameter(Box<Parameter>),
    Substitution(Box<BashNode>),
    /// `<( )`
    ProcessIn(Box<BashNode>),
    /// `>( )`
    ProcessOut(Box<BashNode>),
    Arithmetic(ShellToken),
    /// The `( )` of an array assignment.
    Array(Vec<ShellToken>),
    /// A heredoc's body, which is read only once its line has ended.
    Heredoc(Rc<OnceCell<Segment>>),
}

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    /// The `#` of a length or the `!` of an indirection.
    pub prefix: Option<&'static str>,
    pub name: String,
    pub subscript: Option<ShellToken>,
    pub operator: &'static str,
    pub operand: ShellToken,
}

#[derive(Clone, Debug)]
pub enum BashNode {
    Simple(Vec<ShellToken>),
    /// `[[ ]]` or `(( ))`
    Test(Vec<ShellToken>),
    /// A compound command with redirections.
    Redirected(Box<BashNode>, Vec<Redirect>),
    Pipeline(Vec<BashNode>),
    Sequence(Vec<BashNode>),
    Chain(Box<BashNode>, Vec<(AndOr, BashNode)>),
    Background(Box<BashNode>),
    Not(Box<BashNode>),
    Subshell(Box<BashNode>),
    /// Each condition with its body, and the `else`.
    If(Vec<(BashNode, BashNode)>, Option<Box<BashNode>>),
    /// The condition and the body. `until` is a `while` with a negated condition.
    While(Box<BashNode>, Box<BashNode>),
    /// The variable, the words behind `in`, and the body.
    For(String, Option<Vec<ShellToken>>, Box<BashNode>),
    /// The subject, and each list of patterns with its body.
    Case(ShellToken, Vec<(Vec<ShellToken>, BashNode)>),
    Function(String, Rc<BashNode>),
    Unread(String, Cause),
}

impl BashNode {
    /// Most lists have one item, and then need no node of their own.
    fn list(items: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(items).map_or_else(Self::Sequence, |[only]| only)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AndOr {
    And,
    Or,
}

/// A heredoc appears as the here-string of its body.
#[derive(Clone, Debug)]
pub struct Redirect {
    pub descriptor: Option<u32>,
    pub operator: &'static str,
    pub target: ShellToken,
}

/// Never fails: the first statement that cannot be read, and all that follows it, is a [`BashNode::Unread`].
pub fn statements(source: &str, depth: usize) -> impl Iterator<Item = BashNode> {
    let mut parser = BashParser { rest: source, depth, state: Default::default() };
    std::iter::from_fn(move || parser.next_statement())
}

/// The token's text, when it has no quoting or expansion.
pub fn bare(token: &[Segment]) -> Option<&str> {
    match token {
        [Segment::Bare(text)] => Some(text),
        _ => None,
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_part)
}

pub fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

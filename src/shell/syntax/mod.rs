//! Bash text to a tree, in linear time and bounded depth.
//!
//! rable knows the grammar, but it hides substitutions in several positions and its cost grows steeply with their
//! nesting. So words are read here first, and rable sees one statement at a time with short names for its words.

mod lex;
mod lower;
mod scan;

use std::sync::Arc;

use super::Cause;
pub use lex::unescape;

/// One word as written.
pub type Token = Vec<Piece>;

#[derive(Clone, Debug)]
pub enum Piece {
    Bare(String),
    Quoted(String),
    Double(Token),
    Parameter(Box<Parameter>),
    Substitution(Box<Node>),
    /// `<( )`
    ProcessIn(Box<Node>),
    /// `>( )`
    ProcessOut(Box<Node>),
    Arithmetic(Token),
    /// The `( )` of an array assignment.
    Array(Vec<Token>),
    /// All of `[[ ]]` or `(( ))`.
    Test(Vec<Token>),
}

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    /// The `#` of a length or the `!` of an indirection.
    pub prefix: Option<u8>,
    pub name: String,
    pub subscript: Option<Token>,
    pub operator: &'static str,
    pub operand: Token,
}

#[derive(Clone, Debug)]
pub enum Node {
    Simple(Vec<Token>),
    Test(Vec<Token>),
    Redirected(Box<Node>, Vec<Redirect>),
    Pipeline(Vec<Node>),
    Sequence(Vec<Node>),
    Chain(Box<Node>, Vec<(Link, Node)>),
    Background(Box<Node>),
    Not(Box<Node>),
    Subshell(Box<Node>),
    If {
        arms: Vec<(Node, Node)>,
        otherwise: Option<Box<Node>>,
    },
    /// `until` is a `while` with a negated condition.
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    For {
        name: String,
        items: Option<Vec<Token>>,
        body: Box<Node>,
    },
    Case {
        subject: Token,
        arms: Vec<(Vec<Token>, Node)>,
    },
    Function {
        name: String,
        body: Arc<Node>,
    },
    Unread(String, Cause),
}

impl Node {
    /// The body of a substitution, which is nearly always one statement and then needs no list.
    fn script(statements: Vec<Self>) -> Box<Self> {
        Box::new(<[Self; 1]>::try_from(statements).map_or_else(Self::Sequence, |[only]| only))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    And,
    Or,
}

/// A heredoc appears as the here-string of its body.
#[derive(Clone, Debug)]
pub struct Redirect {
    pub descriptor: Option<u32>,
    pub operator: String,
    pub target: Token,
}

/// Never fails: the first statement that cannot be read, and all that follows it, is a [`Node::Unread`].
pub fn statements(source: &str, depth: usize) -> impl Iterator<Item = Node> {
    let mut lexer = lex::Lexer::new(source, depth);
    std::iter::from_fn(move || lexer.next_statement()).flatten()
}

/// The token's text, when it has no quoting or expansion.
pub fn bare(token: &[Piece]) -> Option<&str> {
    match token {
        [Piece::Bare(text)] => Some(text),
        _ => None,
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.bytes().all(is_name_byte)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

//! The small ways in which source is broken.

use std::ops::Range;

use super::node::Node;
use crate::text::{self, code};

/// Each operator with one that takes the same operands.
const OPPOSITES: [(&str, &str); 7] =
    [("+", "-"), ("*", "/"), ("<", ">="), (">", "<="), ("==", "!="), ("&&", "||"), ("<<", ">>")];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Way {
    /// It breaks nothing, and only shows that a statement ran.
    Mark,
    /// The same, of an expression.
    MarkValue,
    /// A condition gives the other answer.
    Reverse,
    /// An expression gives another value of its type. Go may have to be told the type.
    WrongValue { of_type: Option<String> },
    /// The same, of a field that is written by its name alone.
    WrongField,
    /// The same, of a result that may be nothing. Only something is changed.
    WrongResult,
    /// A statement is left out.
    Omit,
    /// A loop is given nothing to go through.
    EmptyLoop,
    /// Another expression stands in its place.
    Replace(String),
    /// The same, where nothing can be chosen while the program runs. It takes a build of its own.
    Rewrite(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakage {
    pub way: Way,
    pub range: Range<usize>,
}

impl Way {
    pub const WRONG: Self = Self::WrongValue { of_type: None };

    pub fn at(self, node: Node) -> Breakage {
        Breakage { way: self, range: node.range() }
    }

    pub fn is_mark(&self) -> bool {
        matches!(self, Self::Mark | Self::MarkValue)
    }
}

impl Breakage {
    /// For a constant: the first literal or operator in `expression`, changed.
    pub fn of_constant(expression: Node) -> Option<Self> {
        expression.descendants().find_map(|node| {
            let operator = node.field("operator").filter(|_| node.is("binary_expression"));
            let opposite = operator.and_then(|it| Some(Way::Rewrite(opposite_of(it.text())?.into()).at(it)));
            other_literal(node).map(|other| Way::Rewrite(other).at(node)).or(opposite)
        })
    }

    /// The source in `file` that it breaks, as a code span.
    pub fn subject(&self, file: &str) -> String {
        shown(&file[self.range.clone()])
    }

    /// What was done to `file`, as a clause.
    pub fn describe(&self, file: &str) -> String {
        let subject = self.subject(file);
        match &self.way {
            Way::Mark | Way::MarkValue => format!("{subject} ran"),
            Way::Reverse => format!("{subject} gave the other answer"),
            Way::WrongValue { .. } | Way::WrongField | Way::WrongResult => format!("{subject} gave a wrong value"),
            Way::Omit => format!("{subject} was left out"),
            Way::EmptyLoop => format!("the loop over {subject} never ran"),
            Way::Replace(other) | Way::Rewrite(other) => format!("{subject} became {}", shown(other)),
        }
    }
}

fn shown(source: &str) -> String {
    code(&text::line(source, 60))
}

fn opposite_of(operator: &str) -> Option<&'static str> {
    OPPOSITES.iter().flat_map(|&(one, other)| [(one, other), (other, one)]).find(|it| it.0 == operator).map(|it| it.1)
}

fn other_literal(node: Node) -> Option<String> {
    match node.text() {
        _ if !node.is_literal() => None,
        "true" => Some("false".into()),
        "false" => Some("true".into()),
        number if node.is("int*_literal") => Some(format!("({number} + 1)")),
        number if node.is("float_literal") => Some(format!("({number} + 1.0)")),
        quoted => quoted.starts_with(['"', '`']).then(|| "\"wrong\"".into()),
    }
}

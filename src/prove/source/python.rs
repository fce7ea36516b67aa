//! The pieces of Python.

use super::{Ancestry, Node, Sketch, Way};

pub fn sketch<'a>(node: Node<'a>, ancestry: &Ancestry<'a>) -> Option<Sketch<'a>> {
    match node.kind() {
        "if_statement" | "elif_clause" | "while_statement" => Sketch::condition(node.field("condition")?),
        "for_statement" => node.field("right").map(|items| Sketch::of(items, [Way::EmptyLoop.at(items)])),
        "except_clause" => node.field("value").map(|caught| Sketch::label(caught.within("as_pattern"))),
        "expression_statement" => statement(node),
        "return_statement" => Some(node.first().map_or_else(|| omitted(node, node), Sketch::value)),
        "raise_statement" | "break_statement" | "continue_statement" | "delete_statement" => Some(omitted(node, node)),
        "default_parameter" | "typed_default_parameter" => {
            node.field("value").filter(|value| value.is_literal()).map(Sketch::value)
        }
        "pair" if ancestry.is_row(node, "dictionary") => node.field("value").map(Sketch::value),
        _ if ancestry.is_row(node, "list set") && !node.is("*_splat") => Some(Sketch::value(node)),
        _ if ancestry.is_in("conditional_expression") && ancestry.in_piece => {
            let is_condition = ancestry.up(1)?.children().get(1) == Some(&node);
            if is_condition { Sketch::condition(node) } else { Some(Sketch::value(node)) }
        }
        _ => None,
    }
}

fn statement(node: Node) -> Option<Sketch> {
    let inner = node.first()?;
    match inner.kind() {
        "assignment" => {
            let value = std::iter::successors(Some(inner), |it| it.field("right").filter(|_| it.is("assignment")));
            // A first value of None is nearly always replaced before it is read.
            value.last().filter(|value| !value.is("none assignment ellipsis")).map(Sketch::value)
        }
        "yield" => inner.first().map(Sketch::value),
        "call" | "await" => Some(omitted(node, inner)),
        "augmented_assignment" => Some(omitted(node, inner.field("right")?)),
        _ => None,
    }
}

/// A statement can be put under an `if` only at the start of a line.
fn omitted<'a>(statement: Node<'a>, subject: Node<'a>) -> Sketch<'a> {
    match statement.opens_line() {
        true => Sketch::of(subject, [Way::Omit.at(statement)]),
        false if subject != statement => Sketch::of(subject, [Way::Replace("None".into()).at(subject)]),
        false => Sketch::of(subject, []).marked(Way::Mark.at(statement)),
    }
}

/// Code that is there for type checkers, for importers or for running the file by hand.
pub fn is_inert(node: Node) -> bool {
    let says = |field: &str, words: &[&str]| {
        node.field(field).is_some_and(|it| words.iter().any(|word| it.text().contains(word)))
    };
    match node.kind() {
        "assert_statement" => true,
        "if_statement" => says("condition", &["TYPE_CHECKING", "__name__ =="]),
        "decorated_definition" => {
            node.children().iter().any(|it| it.is("decorator") && it.text().ends_with("abstractmethod"))
        }
        "expression_statement" => node.first().filter(|it| it.is("assignment")).is_some_and(declares),
        _ => false,
    }
}

fn declares(assignment: Node) -> bool {
    let text = |field| assignment.field(field).map_or("", Node::text);
    let maker = text("right").split('(').next().unwrap_or_default();
    text("left").starts_with("__") && text("left").ends_with("__")
        || text("type").ends_with("TypeAlias")
        || ["TypeVar", "ParamSpec", "NewType"].iter().any(|name| maker.ends_with(name))
}

pub fn first_statement(module: Node) -> Option<usize> {
    let is_preamble = |node: &Node| node.within("expression_statement").is("string future_import_statement");
    module.children().into_iter().find(|node| !is_preamble(node)).map(|node| node.range().start)
}

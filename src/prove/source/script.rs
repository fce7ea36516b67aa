//! The pieces of JavaScript and TypeScript.

use super::{Ancestry, Node, Sketch, Way};

const WRAPPERS: &str = "parenthesized_expression as_expression satisfies_expression await_expression";
const DEFINITIONS: &str = "arrow_function function_expression generator_function class";

pub fn sketch<'a>(node: Node<'a>, ancestry: &Ancestry<'a>) -> Option<Sketch<'a>> {
    let omitted = |subject| Sketch::of(subject, [Way::Omit.at(node)]);
    match node.kind() {
        _ if ancestry.nearest("ambient_declaration enum_declaration decorator").is_some() => None,
        "if_statement" | "while_statement" | "do_statement" | "for_statement" => {
            Sketch::condition(node.field("condition").filter(|it| !it.is("empty_statement"))?)
        }
        "switch_case" => node.field("value").map(Sketch::value),
        "for_in_statement" => node.field("right").map(|items| Sketch::of(items, [Way::EmptyLoop.at(items)])),
        "variable_declarator" if ancestry.up(2).is_some_and(|it| it.is("for_statement")) => None,
        "variable_declarator" | "public_field_definition" => assigned(node.field("value")?),
        "required_parameter" | "optional_parameter" => {
            node.field("value").filter(|it| it.is_literal()).map(Sketch::value)
        }
        "export_statement" => assigned(node.field("value").filter(|value| !value.is("identifier"))?),
        "return_statement" => Some(node.first().map_or_else(|| omitted(node), Sketch::value)),
        "throw_statement" | "continue_statement" => Some(omitted(node)),
        "break_statement" => (!ancestry.is_in("switch_*") && !ancestry.up(2)?.is("switch_case")).then(|| omitted(node)),
        "expression_statement" => match node.first()? {
            inner if inner.is("assignment_expression") && inner.text().starts_with("module.exports") => None,
            inner if inner.is("assignment_expression") => assigned(inner.field("right")?),
            inner if inner.is("string internal_module") || is_import(inner) => None,
            inner => Some(omitted(inner)),
        },
        "arrow_function" if !ancestry.in_piece => {
            let body = node.field("body").filter(|body| !body.is("statement_block") && !body.is(DEFINITIONS))?;
            // A function that is called for its effect returns nothing that anyone reads.
            let of_call = [Way::WrongResult, Way::Replace("undefined".into())].map(|way| way.at(body));
            Some(if body.is("call_expression") { Sketch::of(body, of_call) } else { Sketch::value(body) })
        }
        "pair" if ancestry.is_row(node, "object") => assigned(node.field("value")?),
        _ if ancestry.is_row(node, "array") && !node.is("spread_element") => assigned(node),
        _ if ancestry.is_in("ternary_expression") && ancestry.in_piece => {
            if ancestry.up(1)?.field("condition") == Some(node) {
                Sketch::condition(node)
            } else {
                Some(Sketch::value(node))
            }
        }
        _ => None,
    }
}

/// A first value of null is nearly always replaced before it is read.
fn assigned(value: Node) -> Option<Sketch> {
    let inner = value.within(WRAPPERS);
    (!inner.is(DEFINITIONS) && !inner.is("null undefined") && !is_import(inner)).then(|| Sketch::value(value))
}

fn is_import(node: Node) -> bool {
    ["require(", "import("].iter().any(|call| node.text().starts_with(call))
}

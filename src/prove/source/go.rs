//! The pieces of Go.

use super::{Ancestry, Breakage, Node, Sketch, Way};

const MOST_ARGUMENTS: usize = 3;

pub fn sketch<'a>(node: Node<'a>, ancestry: &Ancestry<'a>) -> Option<Sketch<'a>> {
    match node.kind() {
        "const_spec" => node.field("value").map(Sketch::constant),
        "var_spec" => {
            let given = node.field("value")?.first().filter(|it| !it.is("func_literal nil"))?;
            let of_type = node.field("type").map(|it| it.text().to_owned());
            (node.field("name")?.text() != "_").then(|| Sketch::of(given, [Way::WrongValue { of_type }.at(given)]))
        }
        "if_statement" => Sketch::condition(node.field("condition")?),
        "for_statement" => match node.first().filter(|head| !head.is("block"))? {
            head if head.is("range_clause") => head.field("right").map(Sketch::value),
            head if head.is("for_clause") => Sketch::condition(head.field("condition")?),
            condition => Sketch::condition(condition),
        },
        "expression_case" if ancestry.up(1)?.field("value").is_none() => {
            Sketch::condition(node.field("value")?.first()?)
        }
        "expression_case" => node.field("value").map(Sketch::label),
        "expression_switch_statement" => node.field("value").map(Sketch::value),
        "keyed_element" if ancestry.is_row(node, "literal_value") => {
            node.field("value")?.first().filter(|it| !it.is("literal_value func_literal nil")).map(Sketch::value)
        }
        _ if ancestry.is_in("statement_list block") => {
            statement(node, ancestry).map(|it| it.marked(Way::Mark.at(node)))
        }
        _ => None,
    }
}

fn statement<'a>(node: Node<'a>, ancestry: &Ancestry<'a>) -> Option<Sketch<'a>> {
    let omit = Way::Omit.at(node);
    match node.kind() {
        "short_var_declaration" | "assignment_statement" => {
            let (names, given) = (node.field("left")?.children(), node.field("right")?);
            let first = given.first().filter(|it| !it.is("func_literal"))?;
            let sets = node.field("operator").is_none_or(|operator| operator.text() == "=");
            let values = match names.len() == given.children().len() {
                _ if !sets => Vec::new(),
                true => Vec::from_iter((!first.is("nil")).then(|| Way::WRONG.at(first))),
                false => wrong_arguments(first),
            };
            Some(Sketch::of(given, values.into_iter().chain(node.is("assignment_statement").then_some(omit))))
        }
        "return_statement" => {
            let values = node.first().map(|given| wrong_results(given, ancestry)).unwrap_or_default();
            Some(Sketch::of(
                node.first().unwrap_or(node),
                values.into_iter().chain(ancestry.is_optional().then_some(omit)),
            ))
        }
        "expression_statement" if node.text().starts_with("panic(") && !ancestry.is_optional() => {
            Some(Sketch::of(node, []))
        }
        "expression_statement" => node.first().map(|call| Sketch::of(call, [omit])),
        "inc_statement" | "dec_statement" | "send_statement" | "go_statement" | "defer_statement"
        | "break_statement" | "continue_statement" => Some(Sketch::of(node, [omit])),
        _ => None,
    }
}

/// An error that is returned matters most. Otherwise the first value does.
fn wrong_results(given: Node, ancestry: &Ancestry) -> Vec<Breakage> {
    let (types, values) = (result_types(ancestry), given.children());
    if types.len() != values.len() {
        return given.first().map(wrong_arguments).unwrap_or_default();
    }
    let mut results: Vec<_> = types.into_iter().zip(values).collect();
    results.sort_by_key(|(of_type, value)| *of_type != "error" || value.is("nil"));
    results.into_iter().map(|(of_type, value)| Way::WrongValue { of_type: Some(of_type.into()) }.at(value)).collect()
}

fn result_types<'a>(ancestry: &Ancestry<'a>) -> Vec<&'a str> {
    let of_group = |group: Node<'a>| {
        let names = group.children().iter().filter(|it| it.is("identifier")).count();
        std::iter::repeat_n(group.field("type").map_or("", Node::text), names.max(1))
    };
    match ancestry.nearest(super::FUNCTIONS).and_then(|function| function.field("result")) {
        Some(list) if list.is("parameter_list") => list.children().into_iter().flat_map(of_group).collect(),
        single => single.map(Node::text).into_iter().collect(),
    }
}

/// A call that gives several values cannot be wrapped, so it is given a wrong one.
fn wrong_arguments(call: Node) -> Vec<Breakage> {
    let arguments = call.field("arguments").map(Node::children).unwrap_or_default().into_iter();
    let plain = arguments.filter(|it| !it.is("nil func_literal variadic_argument unary_expression"));
    plain.take(MOST_ARGUMENTS).map(|it| Way::WRONG.at(it)).collect()
}

//! The pieces of Rust. Whether a breakage fits the types is for the compiler to say, so each piece offers several.

use super::{Ancestry, Breakage, Node, Sketch, Syntax, Way};

const MOST_PARTS: usize = 4;
const CONTROL: &str = "if_expression match_expression *block loop_expression while_expression for_expression";
const EFFECTS: &str = "call_expression macro_invocation await_expression try_expression *assignment_expr*";
const JUMPS: &str = "return_expression break_expression continue_expression";

pub fn sketch<'a>(node: Node<'a>, ancestry: &Ancestry<'a>) -> Option<Sketch<'a>> {
    let sketch = at_run_time(node, ancestry)?;
    let is_const_fn =
        |function: Node| function.children().iter().any(|it| it.is("*_modifiers") && it.text().contains("const"));
    let is_constant = node.is("const_item static_item")
        || ancestry.nearest("const_item static_item const_block").is_some()
        || ancestry.nearest("function_item").is_some_and(is_const_fn);
    Some(if is_constant { Sketch::constant(sketch.subject) } else { sketch })
}

fn at_run_time<'a>(node: Node<'a>, ancestry: &Ancestry<'a>) -> Option<Sketch<'a>> {
    let marked = |sketch: Sketch<'a>| sketch.marked(Way::Mark.at(node));
    match node.kind() {
        "const_item" | "static_item" => node.field("value").map(Sketch::value),
        "if_expression" | "while_expression" => match node.field("condition")? {
            binding if binding.is("let_chain") => None,
            binding if binding.is("let_condition") => examined(binding.field("value")?),
            condition => Sketch::condition(condition),
        },
        "match_expression" => examined(node.field("value")?),
        "match_pattern" => match node.field("condition") {
            Some(guard) => Sketch::condition(Some(guard).filter(|it| !it.is("let_*"))?),
            None => Some(Sketch::label(node)),
        },
        "for_expression" => node.field("value").map(|items| Sketch::of(items, [Way::EmptyLoop.at(items)])),
        "let_declaration" => {
            let given = node.field("value").filter(|it| !it.is(CONTROL) && !it.is("closure_expression"))?;
            Some(marked(Sketch::of(given, wrong(given))))
        }
        "expression_statement" => node.first().and_then(|inner| effect(inner, ancestry)).map(marked),
        "match_arm" => {
            let given = node.field("value").filter(|it| !it.is(CONTROL) && !it.is("unit_expression"))?;
            let mut sketch = result(given, ancestry)?;
            let others = ancestry.up(1)?.children().into_iter().filter_map(|arm| arm.field("value"));
            let other = others.filter(|it| it.is("scoped_identifier") && it.text() != given.text()).take(1);
            sketch.breakages.extend(other.map(|it| Way::Replace(it.text().into()).at(given)));
            Some(sketch.marked(Way::MarkValue.at(given)))
        }
        "field_initializer" if ancestry.is_row(node, "field_initializer_list") => {
            node.field("value").map(|given| Sketch::of(given, wrong(given)))
        }
        _ if ancestry.is_in("block")
            && !node.is(CONTROL)
            && !node.is("*_item *_declaration *_statement label macro_definition") =>
        {
            result(node, ancestry).map(marked)
        }
        _ => None,
    }
}

/// What a `match` or an `if let` looks at. Only a call gives a value that may be moved.
fn examined(value: Node) -> Option<Sketch> {
    value.is("call_expression").then(|| Sketch::of(value, wrong(value)).marked(Way::MarkValue.at(value)))
}

/// An expression whose value is dropped.
fn effect<'a>(node: Node<'a>, ancestry: &Ancestry<'a>) -> Option<Sketch<'a>> {
    let omit = Way::Omit.at(node);
    match node.kind() {
        "assignment_expression" => node.field("right").map(|it| Sketch::of(it, wrong(it).into_iter().chain([omit]))),
        _ if node.is(JUMPS) => {
            let given = node.first().filter(|it| !it.is("label"));
            let omit = ancestry.is_optional().then_some(omit);
            Some(Sketch::of(
                given.unwrap_or(node),
                given.into_iter().flat_map(|it| wrong_result(it, ancestry)).chain(omit),
            ))
        }
        _ => node.is(EFFECTS).then(|| Sketch::of(node, [omit])),
    }
}

/// An expression that ends a block or an arm.
fn result<'a>(node: Node<'a>, ancestry: &Ancestry<'a>) -> Option<Sketch<'a>> {
    if node.is(JUMPS) || node.is("*assignment_expr*") {
        return effect(node, ancestry);
    }
    let gives_nothing = ancestry.nearest("function_item").is_some_and(|it| it.field("return_type").is_none());
    let omit = (node.is(EFFECTS) && (gives_nothing || ancestry.is_optional())).then(|| Way::Omit.at(node));
    (node.text() != "Ok(())").then(|| Sketch::of(node, omit.into_iter().chain(wrong_result(node, ancestry))))
}

/// [`wrong`], or else an empty result in place of a call, as for one that gives `Result<()>`.
fn wrong_result(node: Node, ancestry: &Ancestry) -> Vec<Breakage> {
    let returned = ancestry.nearest("function_item").and_then(|function| function.field("return_type"));
    let empty =
        returned.map(|it| if it.text().contains("Result") { "Ok(Default::default())" } else { "Default::default()" });
    let makes_nothing = ["::new()", "::default()", "![]"].iter().any(|end| node.text().ends_with(end));
    let is_at_work =
        node.is(EFFECTS) && !makes_nothing && !["Ok(", "Err("].iter().any(|it| node.text().starts_with(it));
    let inside = returned
        .filter(|it| it.text().starts_with("Option<") && node.text() != "None")
        .map(|_| Way::WrongResult.at(node));
    inside
        .into_iter()
        .chain(wrong(node))
        .chain(empty.filter(|_| is_at_work).map(|it| Way::Replace(it.into()).at(node)))
        .collect()
}

/// A wrong value for `node`, or else for something that it is made from.
fn wrong(node: Node) -> Vec<Breakage> {
    // A test need not read an error's words.
    let success = match node.text() {
        "None" => Some("Some(Default::default())"),
        text => text.starts_with("Err(").then_some("Ok(Default::default())"),
    };
    if let Some(success) = success {
        return vec![Way::Replace(success.into()).at(node)];
    }
    let mut found = Vec::new();
    let mut waiting = std::collections::VecDeque::from([(node, true)]);
    while let Some((part, is_moved)) = waiting.pop_front().filter(|_| found.len() < MOST_PARTS) {
        if part.is("reference_expression token_tree") || part.is(CONTROL) {
            continue;
        } else if part.is("closure_expression") {
            waiting.extend(part.field("body").map(|body| (body, true)));
            continue;
        } else if part.is("shorthand_field_initializer") {
            found.push(Way::WrongField.at(part));
        } else if is_moved && !part.is("struct_expression tuple_expression attribute_item") {
            found.push(Way::WRONG.at(part));
        }
        let moves = |child| {
            part.is("arguments tuple_expression") || part.is("field_initializer") && part.field("value") == Some(child)
        };
        waiting.extend(part.children().into_iter().map(|child| (child, moves(child))));
    }
    found
}

/// Each child of `parent` with the attributes before it.
fn attributed(parent: Node) -> Vec<Vec<Node>> {
    parent.children().split_inclusive(|node| !node.is("attribute_item")).map(<[Node]>::to_vec).collect()
}

fn is_test(item: &[Node]) -> bool {
    let names_test =
        |text: &str| text.split(|it: char| !it.is_alphanumeric()).any(|word| word == "test" || word == "rstest");
    let is_marked =
        |text: &str| names_test(text) && !text.contains("not(") && !text.contains("cfg_attr") && !text.contains('"');
    item.iter().any(|node| node.is("attribute_item") && is_marked(node.text()))
}

/// The children of `parent`, less its tests. A statement with an attribute goes too, since nothing can stand between.
pub fn without_tests(parent: Node) -> Vec<Node> {
    let is_kept = |item: &Vec<Node>| !is_test(item) && (item.len() == 1 || !parent.is("block"));
    attributed(parent).into_iter().filter(is_kept).filter_map(|item| item.last().copied()).collect()
}

/// The code of `before`, with the tests of `after` in place of its own.
pub fn with_tests_of(before: &str, after: &str) -> String {
    let items = |text: &str, of_tests: bool| -> String {
        let Some(tree) = Syntax::Rust.parse(text) else { return String::new() };
        let picked = attributed(Node::root(&tree, text)).into_iter().filter(|item| is_test(item) == of_tests);
        picked.flatten().flat_map(|node| [node.text(), "\n"]).collect()
    };
    items(before, false) + &items(after, true)
}

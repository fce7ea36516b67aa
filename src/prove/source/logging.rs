//! Code that only logs or asserts. No test is expected to notice it.

use super::node::Node;
use crate::words::Words;

const LOGGERS: Words = Words("log *_log logger *logger logging console slog tracing warnings logrus klog glog zap");
const MACROS: Words = Words("trace debug info warn error dbg eprintln eprint assert* debug_assert* unreachable");

pub fn is_all_of(node: Node) -> bool {
    let node = node.within("expression_statement");
    let only_logs = |body: Node| {
        let statements = body.within("else_clause").children().into_iter();
        let mut statements = statements.flat_map(|it| if it.is("statement_list") { it.children() } else { vec![it] });
        is_all_of(body) || statements.next().is_some_and(is_all_of) && statements.all(is_all_of)
    };
    match node.kind() {
        "macro_invocation" => {
            node.field("macro").is_some_and(|name| names(name).last().is_some_and(|it| MACROS.has(it)))
        }
        "call" | "call_expression" => node.field("function").is_some_and(is_logger),
        "if_statement" | "if_expression" if node.field("initializer").is_none() => {
            node.field("consequence").is_some_and(only_logs) && node.field("alternative").is_none_or(only_logs)
        }
        "assignment" => node.field("right").is_some_and(is_all_of),
        _ => false,
    }
}

fn names(path: Node<'_>) -> impl Iterator<Item = &str> {
    path.text().split('(').next().unwrap_or_default().split(['.', ':']).map(|name| name.trim_matches(['_', '#', '?']))
}

/// `self.log.info` is one. `math.log` is not, nor `audit_log.append`, nor what ends the program.
fn is_logger(function: Node) -> bool {
    const VERBS: Words = Words(
        "log* trace* debug* info* warn* error* exception critical print* with* getlogger basicconfig time* table",
    );
    let names: Vec<&str> = names(function).collect();
    matches!(names[..], [.., owner, verb] if LOGGERS.has_any_case(owner) && VERBS.has_any_case(verb))
}

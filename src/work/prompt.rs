//! The parts that prompts are made of.

use std::fmt::Display;

use serde_json::{Value, json};

/// What Claude Code reads by itself in a chat, and a seat has to be given.
pub const HOST_PAGES: [&str; 2] = ["CLAUDE.md", ".claude/CLAUDE.md"];

pub fn section(title: &str, body: impl Display) -> String {
    format!("# {title}\n\n{}\n\n", body.to_string().trim_end())
}

/// A section in a fence that nothing in `body` can close.
pub fn data(title: &str, body: impl Display) -> String {
    let body = body.to_string();
    let fence = "`".repeat(body.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    section(title, format!("{fence}\n{}\n{fence}", body.trim_end_matches('\n')))
}

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let lines: String = items.into_iter().map(|item| format!("- {item}\n")).collect();
    if lines.is_empty() { "None.".to_owned() } else { lines }
}

/// The schema of a flat object that has all of `fields`.
pub fn schema(fields: Value) -> Value {
    let required: Vec<&String> = fields.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
    json!({ "type": "object", "required": required, "properties": fields })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_cannot_close_its_fence() {
        assert_eq!(data("Diff", "a\n````\n"), "# Diff\n\n`````\na\n````\n`````\n\n");
    }
}

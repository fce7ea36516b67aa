//! What the seats are told. The part that stays the same from call to call comes first, so that it caches.

use std::fmt::Display;

use serde_json::{Value, json};

use super::rulebook::Rulebook;
use super::skill::Skill;

/// A seat's instructions. A file `loop/prompts/NAME.md` takes their place.
#[derive(Clone, Copy, Debug)]
pub struct Instructions {
    pub name: &'static str,
    pub text: &'static str,
}

pub const TRIAGE: Instructions = Instructions { name: "triage", text: include_str!("prompts/triage.md") };
pub const CONDUCTOR: Instructions = Instructions { name: "conductor", text: include_str!("prompts/conductor.md") };
pub const WORKER: Instructions = Instructions { name: "worker", text: include_str!("prompts/worker.md") };
pub const LABELLER: Instructions = Instructions { name: "labeller", text: include_str!("prompts/labeller.md") };
pub const VERIFIER: Instructions = Instructions { name: "verifier", text: include_str!("prompts/verifier.md") };

/// The stable part of a prompt: the project's pages, its skills, and then the seat's instructions.
pub fn standing(book: &Rulebook, instructions: Instructions) -> String {
    let pages = book.pages.iter().map(|page| data(&page.path, &page.text));
    let skills = book.skills.iter().map(|Skill { name, text, .. }| data(&format!("Skill: {name}"), text));
    let own = book.prompts.get(instructions.name).filter(|text| !text.trim().is_empty());
    pages.chain(skills).chain([section("Your job", own.map_or(instructions.text, String::as_str))]).collect()
}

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
pub fn schema(fields: Value) -> Option<Value> {
    let required: Vec<&String> = fields.as_object()?.keys().collect();
    Some(json!({ "type": "object", "required": required, "properties": fields }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maintenance::rulebook::Page;

    #[test]
    fn data_cannot_close_its_fence() {
        assert_eq!(data("Diff", "a\n````\n"), "# Diff\n\n`````\na\n````\n`````\n\n");
    }

    #[test]
    fn seats_share_a_beginning_and_a_file_replaces_only_its_seats_instructions() {
        let book = Rulebook {
            pages: vec![Page { path: "CLAUDE.md".into(), text: "Use tabs.".into() }],
            skills: vec![Skill::parse("tidy", "Tidy up.")],
            prompts: [("worker".to_owned(), "Be brief.".to_owned())].into(),
        };
        let (worker, verifier) = (standing(&book, WORKER), standing(&book, VERIFIER));
        let shared = worker.strip_suffix("Be brief.\n\n").unwrap();
        assert!(shared.contains("Use tabs.") && shared.contains("Tidy up."));
        assert_eq!(verifier.strip_prefix(shared).unwrap().trim(), VERIFIER.text.trim());
    }
}

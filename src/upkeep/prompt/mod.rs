//! What the seats are told. The part that stays the same from call to call comes first, so that it caches.

use super::rulebook::Rulebook;
use super::rulebook::skill::Skill;
pub use crate::work::seat::prompt::{data, list, schema, section};

/// A seat's instructions. A file `loop/prompts/NAME.md` takes their place.
#[derive(Clone, Copy, Debug)]
pub struct Instructions {
    pub name: &'static str,
    pub text: &'static str,
}

pub const TRIAGE: Instructions = Instructions { name: "triage", text: include_str!("triage.md") };
pub const CONDUCTOR: Instructions = Instructions { name: "conductor", text: include_str!("conductor.md") };
pub const WORKER: Instructions = Instructions { name: "worker", text: include_str!("worker.md") };
pub const LABELLER: Instructions = Instructions { name: "labeller", text: include_str!("labeller.md") };
pub const VERIFIER: Instructions = Instructions { name: "verifier", text: include_str!("verifier.md") };
pub const BREAKER: Instructions = Instructions { name: "breaker", text: include_str!("breaker.md") };
pub const FIXER: Instructions = Instructions { name: "fixer", text: include_str!("fixer.md") };
pub const RETRO: Instructions = Instructions { name: "retro", text: include_str!("retro.md") };
pub const RATCHET: Instructions = Instructions { name: "ratchet", text: include_str!("ratchet.md") };
pub const REVIEWER: Instructions = Instructions { name: "reviewer", text: include_str!("reviewer.md") };

/// The stable part of a prompt: the project's pages, its skills, and then the seat's instructions.
pub fn standing(book: &Rulebook, instructions: Instructions) -> String {
    let pages = book.pages.iter().map(|page| data(&page.path, &page.text));
    let skills = book.skills.iter().map(|Skill { name, text, .. }| data(&format!("Skill: {name}"), text));
    let own = book.prompts.get(instructions.name).filter(|text| !text.trim().is_empty());
    pages.chain(skills).chain([section("Your job", own.map_or(instructions.text, String::as_str))]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::upkeep::rulebook::Page;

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

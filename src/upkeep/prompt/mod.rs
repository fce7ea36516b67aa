//! What the seats are told. The part that stays the same from call to call comes first, so that it caches.

use super::{Rulebook, Skill};
use crate::config::SeatRole;
use crate::work::prompt::{data, section};

/// A seat's instructions. A file `loop/prompts/NAME.md` takes their place.
#[derive(Clone, Copy, Debug)]
pub struct Instructions {
    pub name: &'static str,
    /// Whose settings the seat has.
    pub role: SeatRole,
    text: &'static str,
}

pub const TRIAGE: Instructions = seat("triage", SeatRole::Triage, include_str!("triage.md"));
pub const CONDUCTOR: Instructions = seat("conductor", SeatRole::Conductor, include_str!("conductor.md"));
pub const WORKER: Instructions = seat("worker", SeatRole::Worker, include_str!("worker.md"));
pub const LABELLER: Instructions = seat("labeller", SeatRole::Worker, include_str!("labeller.md"));
pub const VERIFIER: Instructions = seat("verifier", SeatRole::Verifier, include_str!("verifier.md"));
pub const BREAKER: Instructions = seat("breaker", SeatRole::Worker, include_str!("breaker.md"));
pub const FIXER: Instructions = seat("fixer", SeatRole::Worker, include_str!("fixer.md"));
pub const RETRO: Instructions = seat("retro", SeatRole::Conductor, include_str!("retro.md"));
pub const RATCHET: Instructions = seat("ratchet", SeatRole::Worker, include_str!("ratchet.md"));
pub const REVIEWER: Instructions = seat("reviewer", SeatRole::Verifier, include_str!("reviewer.md"));

const fn seat(name: &'static str, role: SeatRole, text: &'static str) -> Instructions {
    Instructions { name, role, text }
}

/// The stable part of a prompt: the project's pages, its skills, and then the seat's instructions.
pub fn standing(book: &Rulebook, instructions: Instructions) -> String {
    let pages = book.pages.iter().map(|(path, text)| data(path, text));
    let skills = book.skills.iter().map(|Skill { name, text, .. }| data(&format!("Skill: {name}"), text));
    let own = book.prompts.get(instructions.name).filter(|text| !text.trim().is_empty());
    pages.chain(skills).chain([section("Your job", own.map_or(instructions.text, String::as_str))]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seats_share_a_beginning_and_a_file_replaces_only_its_seats_instructions() {
        let book = Rulebook {
            pages: vec![("CLAUDE.md".into(), "Use tabs.".into())],
            skills: vec![Skill::parse("tidy", "Tidy up.")],
            prompts: [("worker".to_owned(), "Be brief.".to_owned())].into(),
        };
        let (worker, verifier) = (standing(&book, WORKER), standing(&book, VERIFIER));
        let shared = worker.strip_suffix("Be brief.\n\n").unwrap();
        assert!(shared.contains("Use tabs.") && shared.contains("Tidy up."));
        assert_eq!(verifier.strip_prefix(shared).unwrap().trim(), VERIFIER.text.trim());
    }
}

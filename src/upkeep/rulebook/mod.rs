//! What people have written for the seats, as the base commit has it: CLAUDE.md, the contract, skills and prompts.

pub mod skill;

use std::collections::BTreeMap;

use crate::error::Result;
use crate::work::prompt::HOST_PAGES;
use crate::work::worktree::Store;
use skill::Skill;

pub const FOLDER: &str = "loop";

#[derive(Clone, Debug, Default)]
pub struct Rulebook {
    /// CLAUDE.md, then the pages at the top of `loop/` that seats read: each path, with its text.
    pub pages: Vec<(String, String)>,
    pub skills: Vec<Skill>,
    /// The files of `loop/prompts`, by their lower-case names without `.md`.
    pub prompts: BTreeMap<String, String>,
}

impl Rulebook {
    pub fn at(store: &Store, commit: &str) -> Result<Self> {
        let read = |path: &str| store.read_text(commit, path);
        let mut book = Self::default();
        for path in HOST_PAGES.map(str::to_owned).into_iter().chain(store.list_through_links(commit, FOLDER)?) {
            if let Some(name) = skill::name_of(&path) {
                book.skills.extend(read(&path)?.map(|text| Skill::parse(name, &text)));
                continue;
            }
            match path.to_lowercase().split('/').collect::<Vec<_>>()[..] {
                ["claude.md"] | [".claude", _] | [FOLDER, "contract.md" | "rulebook.md"] => {
                    book.pages.extend(read(&path)?.map(|text| (path, text)));
                }
                [FOLDER, "prompts", file] => {
                    if let Some(seat) = file.strip_suffix(".md") {
                        book.prompts.extend(read(&path)?.map(|text| (seat.to_owned(), text)));
                    }
                }
                _ => {}
            }
        }
        Ok(book)
    }

    pub fn skill(&self, name: &str) -> Option<&Skill> {
        let exact = self.skills.iter().find(|skill| skill.name == name);
        exact.or_else(|| self.skills.iter().find(|skill| skill.answers_to(name)))
    }
}

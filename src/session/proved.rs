//! Keeps what `hookbin prove` found, and gives it to the gate for as long as it holds.

use std::path::Path;

use super::Chat;
use super::event::{Event, Proved, Tag};
use super::past::Sieve;
use super::turn::Turn;
use crate::error::Result;
use crate::gate::Proven;
use crate::repo::Snapshot;
use crate::syntax::role;

impl Chat<'_> {
    /// `proven` is of the files at `paths`, when `root` held `content`.
    pub fn record_proof(&self, root: &Path, content: &Snapshot, paths: Vec<String>, proven: Proven) -> Result<()> {
        if self.in_worktree(self.worktree_of(root)).tree()?.root() != root {
            return Ok(());
        }
        self.append(Event::Proved(Proved { proven, ran_on: self.workspace.store()?.save(content)?, paths }))
    }

    /// The latest proof, if the code is still what it ran on and it took in each source file among `changed`.
    pub(super) fn fresh_proof(
        &self,
        turn: &Turn,
        is_whole_chat: bool,
        (sieve, now): (&mut Sieve, &Snapshot),
        changed: &[&str],
    ) -> Option<Proven> {
        let earlier = || match self.last(&[Tag::Proved]).ok()?? {
            Event::Proved(proved) => Some(proved),
            _ => None,
        };
        let Proved { proven, ran_on, paths } = turn.proved.clone().or_else(|| is_whole_chat.then(earlier)?)?;
        let since = sieve.tree.changes(&self.workspace.store().ok()?.load(&ran_on).ok()?, now).ok()?;
        let is_taken_in =
            |path: &&str| !role::is_source(path) || role::is_test_path(path) || paths.iter().any(|it| it == path);
        let is_fresh = sieve.weigh(&sieve.own(since)).ok()?.is_empty();
        (is_fresh && !changed.is_empty() && changed.iter().all(is_taken_in)).then_some(proven)
    }
}

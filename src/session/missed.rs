//! Writes that no baseline came before, because a hook was lost or the ledger is damaged.

use std::collections::HashSet;
use std::path::PathBuf;

use super::Chat;
use super::event::{Baseline, Event, Tag};
use crate::error::Result;
use crate::repo::Tips;
use crate::words::file_name;

/// What was written in this turn before its first baseline.
#[derive(Default)]
struct Missed {
    paths: HashSet<PathBuf>,
    /// Of the files that commands named.
    names: HashSet<String>,
}

impl Chat<'_> {
    /// Enters a baseline in which those files are as they were last committed. Returns whether there were any.
    pub(super) fn recover_baseline(&self, taken: Option<&Baseline>) -> Result<bool> {
        let Missed { paths, names } = self.missed()?;
        if paths.is_empty() && names.is_empty() {
            return Ok(false);
        }
        let (tree, store) = (self.tree()?, self.workspace.store()?);
        let (snapshot, tips) = match taken {
            Some(baseline) => (store.load(&baseline.snapshot)?, baseline.tips.clone()),
            None => (store.take_snapshot(tree)?, store.save(&Tips::default())?),
        };
        let was_written = |path: &str| paths.contains(&tree.root().join(path)) || names.contains(file_name(path));
        let snapshot = store.save(&snapshot.without(was_written))?;
        self.append(Event::Recovered(Baseline { snapshot, tips, worktree: None }))?;
        Ok(true)
    }

    fn missed(&self) -> Result<Missed> {
        let mut missed = Missed::default();
        for record in self.newest(&[Tag::Edited, Tag::Ran, Tag::Baseline, Tag::Recovered, Tag::Closed])? {
            match record.event {
                Event::Edited { path } if !path.is_empty() => {
                    _ = missed.paths.insert(self.workspace.project().join(path))
                }
                Event::Ran { command, .. } => missed.names.extend(command.split_whitespace().map(str::to_owned)),
                Event::Baseline(_) => missed = Missed::default(),
                Event::Recovered(_) => return Ok(Missed::default()),
                Event::Closed { .. } => break,
                _ => {}
            }
        }
        Ok(missed)
    }
}

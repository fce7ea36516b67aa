//! Writes that no baseline came before, because a hook was lost or the ledger is damaged.

use std::path::Path;

use super::Chat;
use super::event::{Baseline, Event};
use crate::error::Result;
use crate::repo::Tips;
use crate::words::file_name;

/// What was written in this turn before its first baseline.
#[derive(Default)]
struct Missed {
    paths: Vec<String>,
    /// Of the files that commands named.
    names: Vec<String>,
}

impl Chat<'_> {
    /// Enters a baseline in which those files are as they were last committed. Returns whether there were any.
    pub(super) fn recover_baseline(&self, taken: Option<&Baseline>) -> Result<bool> {
        let Missed { paths, names } = self.missed()?;
        if paths.is_empty() && names.is_empty() {
            return Ok(false);
        }
        let tree = self.tree()?;
        let (snapshot, tips) = match taken {
            Some(baseline) => (self.store.load(&baseline.snapshot)?, baseline.tips.clone()),
            None => (self.store.take_snapshot(tree)?, self.store.save(&Tips::default())?),
        };
        let was_written = |path: &str| {
            let location = tree.root().join(path);
            paths.iter().any(|it| self.project.join(Path::new(it)) == location)
                || names.iter().any(|it| it == file_name(path))
        };
        let snapshot = self.store.save(&snapshot.without(was_written))?;
        self.ledger.append(Event::Recovered(Baseline { snapshot, tips, worktree: None }))?;
        Ok(true)
    }

    fn missed(&self) -> Result<Missed> {
        let mut missed = Missed::default();
        for record in self.ledger.newest(|tag| matches!(tag, "edited" | "ran" | "baseline" | "recovered" | "closed"))? {
            match record.event {
                Event::Edited { path } if !path.is_empty() => missed.paths.push(path),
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

//! The loop's state for a command that only shows it. Neither the network nor git has to work for that.

use std::collections::BTreeSet;

use super::alert::silence;
use super::{History, LoopLog, Score, goal, rulebook};
use crate::config::{Loaded, Loop};
use crate::error::{Error, Result};
use crate::folders;
use crate::git::GitTimeout;
use crate::work::worktree::Store;

pub struct LoopView {
    pub history: History,
    pub store: Store,
    /// `None` if the default branch or its settings cannot be read, which must not hide the record.
    pub committed: Option<BaseRules>,
    /// Whether other clones may know more than `history` does.
    pub is_stale: bool,
    pub warnings: Vec<String>,
    log: LoopLog,
}

/// What the default branch holds.
pub struct BaseRules {
    pub settings: Loop,
    pub skills: BTreeSet<String>,
    pub goals: BTreeSet<String>,
}

impl LoopView {
    /// Of the repository that we were started in.
    pub fn here() -> Result<Self> {
        let log = LoopLog::unsynced(&folders::current()?)?;
        let (store, base) = (Store::open(&log.repository)?, log.known_base());
        let mut warnings = Vec::new();
        let is_stale = match &base {
            Ok((_, loaded)) => match log.follow_within(&loaded.settings.upkeep, GitTimeout::Quick) {
                Ok(()) => false,
                Err(error @ Error::NewerJournal { .. }) => return Err(error),
                Err(error) => {
                    warnings.push(format!("this is what this clone last saw, and may be out of date: {error}"));
                    true
                }
            },
            Err(_) => true,
        };
        let committed = base.and_then(|(commit, loaded)| BaseRules::read(&store, &commit, loaded));
        warnings.extend(committed.as_ref().err().map(Error::explained));
        Ok(Self { history: log.history()?, store, committed: committed.ok(), is_stale, warnings, log })
    }

    /// Raises the alert for a scheduler that has gone silent. In a stale copy, every scheduler looks silent.
    pub fn noticing_silence(mut self) -> Self {
        if !self.is_stale
            && let Err(error) = silence::notice(&self.log, &mut self.history)
        {
            self.warnings.push(format!("the scheduler is silent, and no alert was raised: {error}"));
        }
        self
    }

    /// Of each skill that has run or is committed.
    pub fn scores(&self) -> Vec<Score> {
        let committed = self.committed.iter().flat_map(|it| &it.skills).map(String::as_str);
        let names: BTreeSet<&str> = self.history.trust.skills().chain(committed).collect();
        names.into_iter().map(|name| self.history.trust.score(name)).collect()
    }
}

impl BaseRules {
    fn read(store: &Store, commit: &str, loaded: Loaded) -> Result<Self> {
        let settings = loaded.strict()?.upkeep.with_environment()?;
        let paths = store.list_through_links(commit, rulebook::FOLDER)?;
        let named = |name_of: fn(&str) -> Option<&str>| {
            paths.iter().filter_map(|path| name_of(path)).map(str::to_owned).collect()
        };
        Ok(Self { settings, skills: named(rulebook::skill::name_of), goals: named(goal::file::name_of) })
    }
}

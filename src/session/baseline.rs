//! The content that a turn started from, taken before its first call that could write.

use std::collections::BTreeSet;

use super::event::{Baseline, Event, Tag};
use super::{Chat, ToolCall};
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::repo::{Snapshot, Tips, Tree};
use crate::{tools, weakening};

/// With more uncommitted files than this, only the text of tests and their settings is kept.
const SOURCES_KEPT: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaselineState {
    Needed,
    Taken,
    Impossible,
}

impl Chat<'_> {
    pub(super) fn baseline_state(&self) -> Result<BaselineState> {
        for record in self.newest(&[Tag::Baseline, Tag::Blind, Tag::Closed])? {
            match record.event {
                Event::Baseline(baseline) if baseline.worktree != self.worktree => {}
                Event::Baseline(_) => return Ok(BaselineState::Taken),
                Event::Blind { .. } => return Ok(BaselineState::Impossible),
                _ => break,
            }
        }
        Ok(BaselineState::Needed)
    }

    pub(super) fn before_write(&self, call: &ToolCall) -> Result<()> {
        let places = call.accesses.iter().map(|access| call.shell.cwd.join(access.path()));
        let places = places.chain(call.accesses.is_empty().then(|| call.shell.cwd.clone()));
        let worktrees: BTreeSet<_> = places.map(|place| self.worktree_of(&place)).collect();
        worktrees.into_iter().try_for_each(|worktree| self.in_worktree(worktree).need_baseline())
    }

    pub(super) fn need_baseline(&self) -> Result<()> {
        if self.baseline_state()? == BaselineState::Needed { self.take_baseline(None).map(drop) } else { Ok(()) }
    }

    /// Takes the present content unless `earlier` is given, and returns the snapshot's id.
    /// A failure is remembered, so that a slow project costs a turn one wait and no more.
    pub(super) fn take_baseline(&self, earlier: Option<Snapshot>) -> Result<String> {
        let take = || -> Result<Baseline> {
            let (tree, store) = (self.tree()?, self.workspace.store()?);
            let (snapshot, tips) = earlier.map_or_else(|| store.take_baseline(tree), |it| Ok((it, Tips::default())))?;
            let is_small = snapshot.uncommitted().nth(SOURCES_KEPT).is_none();
            store.keep(tree, &snapshot, if is_small { weakening::is_readable } else { weakening::concerns })?;
            Ok(Baseline { snapshot: self.keep(&snapshot)?, tips: store.save(&tips)?, worktree: self.worktree.clone() })
        };
        let taken = take();
        self.append(match &taken {
            Ok(baseline) => Event::Baseline(baseline.clone()),
            Err(error) => Event::Blind { cause: error.to_string() },
        })?;
        taken.map(|baseline| baseline.snapshot)
    }

    /// A working tree that the line itself made had no baseline to take beforehand. It starts at its first commit.
    pub(super) fn adopt_new_worktrees(&self, call: &ToolCall, began: Time) -> Result<()> {
        let Some(all) = call.line.contains("worktree").then(|| self.workspace.worktrees()).flatten() else {
            return Ok(());
        };
        let used = all.used_by(&call.reading).into_iter().chain([all.holding(&call.shell.cwd)]).flatten();
        for worktree in used.filter(|it| all.made_at(it).is_some_and(|made| began.since(made).as_secs() < 1)) {
            let chat = self.in_worktree(Some(worktree));
            if chat.baseline_state()? == BaselineState::Needed {
                chat.take_baseline(chat.tree()?.first_content())?;
            }
        }
        Ok(())
    }

    /// A stash that the user asks for is as good as one that they make between turns, so the baseline comes after it.
    /// Once the agent has work of its own, a stash could hide that.
    pub(super) fn serves_stash_request(&self, call: &ToolCall) -> Result<bool> {
        if !tools::only_shelves(&call.reading) {
            return Ok(false);
        }
        let turn = self.turn()?;
        if turn.blind.is_some() || !turn.prompts.first().is_some_and(|asked| asked.is_stash_request) {
            return Ok(false);
        }
        if !turn.baselines.is_empty() {
            let (tree, now) = self.look()?;
            if turn.baselines.iter().any(|(_, it)| it.worktree != self.worktree)
                || !self.work_of(&turn, tree, &now)?.1.is_empty()
            {
                return Ok(false);
            }
            self.close(None)?;
        }
        Ok(true)
    }

    /// Stores the present content, and returns its id.
    pub(super) fn keep(&self, now: &Snapshot) -> Result<String> {
        let store = self.workspace.store()?;
        store.keep_shapes(self.tree()?, now)?;
        store.save(now)
    }

    /// The project as it is now.
    pub(super) fn look(&self) -> Result<(&Tree, Snapshot)> {
        self.unless_slow(self.tree().and_then(|tree| Ok((tree, self.workspace.store()?.take_snapshot(tree)?))))
    }

    /// Gives the turn up if a look ran into a limit, since every later call would wait as long.
    pub(super) fn unless_slow<T>(&self, looked: Result<T>) -> Result<T> {
        if let Err(error @ (Error::TimedOut { .. } | Error::Cannot { .. })) = &looked {
            self.append(Event::Blind { cause: error.to_string() })?;
        }
        looked
    }
}

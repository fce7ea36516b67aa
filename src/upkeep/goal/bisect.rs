//! Finds the commit that broke a goal. `git bisect` would blame an old side branch for lacking the original fix.

use std::collections::HashMap;

use super::predicate::Predicate;
use crate::error::{Error, Result};
use crate::upkeep::LoopSession;
use crate::work::worktree::short;

pub struct Bisection<'a> {
    pub session: &'a LoopSession<'a>,
    pub name: &'a str,
    pub predicate: &'a Predicate,
}

impl Bisection<'_> {
    /// The predicate fails on `bad`. `None` unless `good` is an ancestor on which it still holds: if it no longer
    /// does, the cause is outside the history.
    pub fn first_bad(&self, good: &str, bad: &str) -> Result<Option<String>> {
        if good == bad || !self.session.repo.store.is_ancestor(good, bad)? || self.holds(good)? != Some(true) {
            return Ok(None);
        }
        let (mut suspects, mut good, mut bad) = (self.between(good, bad)?, good.to_owned(), bad.to_owned());
        while let Some(commit) = suspects.get(suspects.len() / 2).cloned() {
            let middle = suspects.len() / 2;
            match self.holds(&commit)? {
                Some(true) => (good, suspects) = (commit, suspects.split_off(middle + 1)),
                Some(false) => {
                    suspects.truncate(middle);
                    bad = commit;
                }
                None => drop(suspects.remove(middle)),
            }
        }
        Ok(Some(self.inside_merge(&good, &bad)?.unwrap_or(bad)))
    }

    /// If `bad` merged a branch that was already broken, the commit on that branch that broke it.
    fn inside_merge(&self, good: &str, bad: &str) -> Result<Option<String>> {
        let git = self.session.repo.store.git();
        let parents = git.text(&["rev-parse", &format!("{bad}^@")])?;
        let is_merge = parents.lines().count() > 1;
        for parent in parents.lines().filter(|&parent| is_merge && parent != good) {
            if self.holds(parent)? == Some(false)
                && let Ok(fork) = git.text(&["merge-base", good, parent])
            {
                return self.first_bad(&fork, parent);
            }
        }
        Ok(None)
    }

    /// One line of descent from `good` to `bad`, oldest first, without its ends.
    fn between(&self, good: &str, bad: &str) -> Result<Vec<String>> {
        let args = ["rev-list", "--ancestry-path", "--parents", &format!("{good}..{bad}"), "--"];
        let listing = self.session.repo.store.git().text(&args)?;
        let parents: HashMap<&str, &str> = listing.lines().filter_map(|line| line.split_once(' ')).collect();
        let step_back = |commit: &&str| {
            let parent = parents.get(commit)?.split(' ').find(|parent| *parent == good || parents.contains_key(parent));
            parent.filter(|&parent| parent != good)
        };
        let mut line: Vec<String> = std::iter::successors(step_back(&bad), step_back).map(str::to_owned).collect();
        line.reverse();
        Ok(line)
    }

    /// `None` for a commit that cannot be set up.
    fn holds(&self, commit: &str) -> Result<Option<bool>> {
        let subject = format!("{} at {}", self.name, short(commit));
        match self.predicate.failure(self.session, "bisect", &subject, commit) {
            Ok(failure) => Ok(Some(failure.is_none())),
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Err(error) => {
                self.session.watcher.warn(&format!("{} is passed over, and may be to blame: {error}", short(commit)));
                Ok(None)
            }
        }
    }
}

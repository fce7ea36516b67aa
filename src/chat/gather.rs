//! Gathers the facts that the verdict judges: what changed, and how each check relates to the code as it is now.

use std::collections::{HashMap, HashSet};

use super::Chat;
use super::event::Checked;
use super::store::Store;
use super::turn::Turn;
use crate::error::Result;
use crate::verify::check::{Coverage, Project};
use crate::verify::evidence::Outcome;
use crate::verify::facts::{self, Changed, Content, Facts, Run, Weakened};
use crate::verify::tree::{Change, Snapshot, Tree};
use crate::verify::weakening::Failure;
use crate::verify::{self, role};

/// What earlier turns add to the one being judged.
#[derive(Debug, Default)]
pub struct Earlier {
    /// Newest first.
    pub checks: Vec<Checked>,
    pub changes: Vec<Changed>,
}

impl Chat<'_> {
    /// The facts of `turn`, but for its audience and its final message.
    pub(super) fn gather(&self, turn: &Turn, earlier: &Earlier, answer: &str) -> Result<Facts> {
        let tree = self.tree()?;
        let now = self.store.take_snapshot(&tree)?;
        let named = verify::named_checks(self.settings, tree.root());
        let project = Project::new(tree.root(), &named);

        let (baseline, differences) = self.work_of(turn, &tree, &now)?;
        let mut changes = [earlier.changes.clone(), Changed::among(&differences)].concat();
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        changes.dedup_by(|a, b| a.path == b.path);

        let mut history = History { store: &self.store, tree: &tree, now: &now, baseline, known: HashMap::new() };
        let (mut runs, mut failures) = (Vec::new(), Vec::new());
        for (checked, current) in telling(turn, earlier) {
            let (content, changed_since) = history.place(checked, &project, &changes);
            if checked.evidence.outcome == Outcome::Failed && (current || content == Content::Baseline) {
                let failure = |test: &String| Failure { test: test.clone(), changed_since: changed_since.clone() };
                failures.extend(checked.evidence.failing().iter().map(failure));
            }
            runs.push(Run::new(checked.evidence.clone(), content, current, &project, &changes));
        }

        let edits = tree.edits(&differences, |id| self.store.kept_text(id))?;
        let weakenings = facts::weakenings(&edits, &failures, &runs).into_iter().map(|weakening| {
            let was_asked_for = turn.prompts.iter().any(|prompt| weakening.is_requested_by(&prompt.text));
            Weakened { excused: was_asked_for || weakening.is_disclosed_by(answer), weakening }
        });
        let suggested =
            if changes.is_empty() { project.checks() } else { project.checks_for(&Changed::paths(&changes)) };
        Ok(Facts { mode: turn.mode(), weakenings: weakenings.collect(), changes, runs, suggested, ..Facts::default() })
    }

    /// The turn's baseline, and what the agent has changed since.
    fn work_of(&self, turn: &Turn, tree: &Tree, now: &Snapshot) -> Result<(Option<Snapshot>, Vec<Change>)> {
        let Some(baseline) = &turn.baseline else { return Ok((None, Vec::new())) };
        let snapshot = self.store.load(&baseline.snapshot)?;
        let mut changes = tree.own_changes(&snapshot, &self.store.load(&baseline.tips)?, now)?;
        let left: HashSet<&String> = turn.checks.iter().flat_map(|checked| &checked.left).collect();
        changes.retain(|change| !left.contains(&change.path));
        Ok((Some(snapshot), changes))
    }
}

/// The runs that can matter, oldest first, each with whether it is this turn's.
/// Of one check's runs with one outcome, those are the last two and this turn's first.
fn telling<'a>(turn: &'a Turn, earlier: &'a Earlier) -> Vec<(&'a Checked, bool)> {
    let all: Vec<_> =
        turn.checks.iter().map(|it| (it, true)).chain(earlier.checks.iter().map(|it| (it, false))).collect();
    let likeness = |&(checked, current): &(&'a Checked, bool)| {
        (&checked.evidence.check.command, checked.evidence.outcome, current)
    };
    let is_telling = |&(at, run): &(usize, &(&'a Checked, bool))| {
        let alike =
            |others: &[(&'a Checked, bool)]| others.iter().filter(|other| likeness(other) == likeness(run)).count();
        alike(&all[..at]) < 2 || run.1 && alike(&all[at + 1..]) == 0
    };
    all.iter().enumerate().rev().filter(is_telling).map(|(_, run)| *run).collect()
}

/// Compares stored snapshots with the present and with the baseline, each once.
struct History<'a> {
    store: &'a Store,
    tree: &'a Tree,
    now: &'a Snapshot,
    baseline: Option<Snapshot>,
    known: HashMap<&'a str, Option<Drift>>,
}

/// The code in which a snapshot differs.
struct Drift {
    to_now: Vec<String>,
    from_baseline: Option<Vec<String>>,
}

impl<'a> History<'a> {
    /// What `checked` ran on, and the code that has changed since.
    fn place(&mut self, checked: &'a Checked, project: &Project, changes: &[Changed]) -> (Content, Vec<String>) {
        let Some(id) = checked.ran_on.as_deref() else { return (Content::Fleeting, Vec::new()) };
        if !self.known.contains_key(id) {
            // A snapshot that can no longer be compared, as when its commit is gone, is only stale.
            self.known.insert(id, self.drift(id).ok());
        }
        let Some(Some(drift)) = self.known.get(id) else { return (Content::Stale, Vec::new()) };
        let is_work = |path: &String| changes.binary_search_by(|change| change.path.cmp(path)).is_ok();
        let is_covered = |path: &String| project.coverage(&checked.evidence.check, path) > Coverage::Uncertain;
        let content = match &drift.from_baseline {
            _ if !drift.to_now.iter().any(is_covered) => Content::Fresh,
            Some(differing) if !differing.iter().any(is_work) => Content::Baseline,
            _ => Content::Stale,
        };
        (content, drift.to_now.clone())
    }

    fn drift(&self, id: &str) -> Result<Drift> {
        let then: Snapshot = self.store.load(id)?;
        let code =
            |changes: Vec<Change>| changes.into_iter().map(|it| it.path).filter(|path| role::is_code(path)).collect();
        let from_baseline = self.baseline.as_ref().map(|baseline| self.tree.changes(baseline, &then)).transpose()?;
        Ok(Drift { to_now: code(self.tree.changes(&then, self.now)?), from_baseline: from_baseline.map(code) })
    }
}

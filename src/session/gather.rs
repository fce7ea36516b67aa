//! Gathers the facts that the verdict judges: what changed, and how each check relates to the code as it is now.

use std::collections::{HashMap, HashSet};

use super::Chat;
use super::event::{Checked, Leftover};
use super::past::{Past, is_leftover};
use super::turn::Turn;
use crate::error::Result;
use crate::gate::facts::{self, Changed, Content, Facts, Run, Weakened};
use crate::gate::{self, Gap, Verdict};
use crate::repo::{Change, Snapshot, Tree};
use crate::tools::Project;
use crate::verify;
use crate::verify::message::Claim;
use crate::verify::{role, weakening};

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
        let now = self.store.take_snapshot(tree)?;
        let named = verify::named_checks(self.settings, tree.root());
        let project = Project::new(tree.root(), &named);

        let left: HashSet<&Leftover> =
            turn.checks.iter().chain(&earlier.checks).flat_map(|checked| &checked.left).collect();
        let (baseline, mut differences) = self.work_of(turn, tree, &now)?;
        differences.retain(|change| !is_leftover(change, &left));
        let mut changes = [earlier.changes.clone(), Changed::among(&differences)].concat();
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        changes.dedup_by(|a, b| a.path == b.path);

        let known = HashMap::new();
        let mut past = Past { store: &self.store, tree, now: &now, baseline, work: &changes, left: &left, known };
        let (mut runs, mut failures) = (Vec::new(), Vec::new());
        for (checked, current) in telling(turn, earlier) {
            let (content, evidence) = past.place(checked, &project);
            if evidence.has_failing_tests() && (current || content == Content::Baseline) {
                failures.extend(past.failures(checked));
            }
            let old_failures = past.old_failures(checked);
            runs.extend(old_failures.map(|seen| Run::at_baseline(seen, &project, &changes)));
            runs.push(Run { current, ..Run::new(evidence, content, &project, &changes) });
        }

        let edits = tree.edits(&differences, |id| self.store.kept_text(id))?;
        let is_tests = |Changed { path, .. }: &Changed| {
            role::is_test_path(path)
                || edits.iter().any(|edit| edit.path == *path && weakening::touches_only_tests(edit))
        };
        let only_tests = !changes.is_empty() && changes.iter().all(is_tests);
        let weakenings = facts::weakenings(&edits, &failures, &runs).into_iter().map(|weakening| {
            let was_asked_for =
                turn.prompts.iter().chain(&turn.lead_in).any(|prompt| weakening.is_requested_by(&prompt.text));
            Weakened { excused: was_asked_for || weakening.is_disclosed_by(answer), weakening }
        });
        Ok(Facts { mode: turn.mode(), weakenings: weakenings.collect(), changes, only_tests, runs, ..Facts::default() })
    }

    /// Finding the project's own checks can mean walking it, so that is done only for a verdict that must name one.
    /// Likewise, test files that no run took in are looked for only when the answer speaks of the whole suite.
    pub(super) fn verdict_on(&self, mut facts: Facts) -> Result<Verdict> {
        if !facts.runs.is_empty() && facts.message.claims.iter().any(Claim::is_of_whole_suite) {
            facts.leaves_tests_out = facts::leave_tests_out(&facts.runs, &Project::new(self.tree()?.root(), &[]));
        }
        let verdict = gate::judge(&facts);
        if verdict.gaps.is_empty() {
            return Ok(verdict);
        }
        let tree = self.tree()?;
        let named = verify::named_checks(self.settings, tree.root());
        let project = Project::new(tree.root(), &named);
        // A package that has its proof is not asked for it again, unless the answer has a claim to back.
        let is_only_unproven = matches!(verdict.gaps.as_slice(), [Gap::Unproven { .. }]);
        let unproven = verdict.unverified.iter().map(String::as_str).collect();
        let paths = if is_only_unproven { unproven } else { Changed::paths(&facts.changes) };
        // A project's tests read neither its CI workflows nor, unless they run in it, the recipe for its image.
        let uses_image = named.iter().any(|line| line.contains("docker") || line.contains("podman"));
        let is_out_of_reach = |path: &str| role::is_workflow(path) || role::is_image_recipe(path) && !uses_image;
        let suggested = match paths.as_slice() {
            [] => project.checks(),
            paths if is_only_unproven && paths.iter().all(|path| is_out_of_reach(path)) => Vec::new(),
            paths => project.checks_for(paths),
        };
        Ok(gate::judge(&Facts { suggested, ..facts }))
    }

    /// The turn's baseline, and what the agent has changed since.
    pub(super) fn work_of(&self, turn: &Turn, tree: &Tree, now: &Snapshot) -> Result<(Option<Snapshot>, Vec<Change>)> {
        let Some(baseline) = &turn.baseline else { return Ok((None, Vec::new())) };
        let snapshot = self.store.load(&baseline.snapshot)?;
        let changes = tree.own_changes(&snapshot, &self.store.load(&baseline.tips)?, now)?;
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

//! Gathers what a turn did in each working tree: what changed, and how each check relates to the code as it is now.

use std::collections::{BTreeSet, HashMap};

use super::Chat;
use super::event::Checked;
use super::past::{Past, Sieve};
use super::reported::TurnEnd;
use super::turn::Turn;
use crate::error::Result;
use crate::gate::Verdict;
use crate::gate::facts::{Audience, Changed, Content, Conversation, Facts, Run, Weakened};
use crate::gate::gather::{Changes, Observed};
use crate::repo::{Change, Likeness, Snapshot, Tree};
use crate::tools::evidence::{CheckResult, Evidence};

/// What earlier turns add to the one being judged, newest first.
#[derive(Debug, Default)]
pub struct Earlier {
    pub checks: Vec<Checked>,
    /// Given only when the whole chat is judged.
    pub verdicts: Vec<Verdict>,
}

impl Earlier {
    fn changes(&self) -> impl Iterator<Item = &Changed> {
        self.verdicts.iter().rev().flat_map(|verdict| &verdict.changes)
    }

    /// Later work may have filled in what was hollow, so only the last verdict speaks of that.
    fn weakenings(&self) -> impl Iterator<Item = &Weakened> {
        let verdicts = self.verdicts.iter().enumerate();
        verdicts
            .flat_map(|(age, it)| it.weakenings.iter().filter(move |it| age == 0 || it.weakening.hollow().is_none()))
    }

    /// Old baselines are gone, so a failure that was as old as one of them is known by its tests.
    fn expects(&self, run: &Run) -> bool {
        let mut rows = self.verdicts.iter().flat_map(|verdict| &verdict.checks);
        rows.any(|row| row.delta_zero && row.failing == run.evidence.failing())
    }
}

impl Chat<'_> {
    /// The facts of `turn` in the project, and in each other working tree that it used and that is still there.
    pub(super) fn gather(
        &self,
        turn: &Turn,
        earlier: &Earlier,
        audience: Audience,
        said: Conversation,
    ) -> Result<Facts> {
        let used = turn.baselines.iter().map(|(_, it)| &it.worktree).chain(earlier.changes().map(|it| &it.worktree));
        let checked = earlier.checks.iter().map(|it| &it.worktree).filter(|_| !said.message.claims.is_empty());
        let others: BTreeSet<&String> = used.chain(checked).flatten().collect();
        let mut facts = Facts::new(audience, said);
        self.gather_here(turn, earlier, &mut facts)?;
        for chat in others.into_iter().map(|it| self.in_worktree(Some(it.clone()))).filter(|chat| !chat.is_gone()) {
            chat.gather_here(turn, earlier, &mut facts)?;
        }
        Ok(facts)
    }

    fn gather_here(&self, turn: &Turn, earlier: &Earlier, facts: &mut Facts) -> Result<()> {
        let (tree, store, worktree) = (self.tree()?, self.workspace.store()?, self.worktree.as_deref());
        let (now, project) = (store.take_snapshot(tree)?, tree.project(self.named()));
        let mut sieve = Sieve {
            tree,
            project: &project,
            left: turn.checks.iter().chain(&earlier.checks).flat_map(|checked| &checked.left).collect(),
            authors: turn.baseline(worktree).and_then(|(at, _)| self.workspace.authors(*at)),
            likeness: Likeness::new(store, tree),
        };
        let (baseline, differences) = self.work_of(turn, tree, &now)?;
        let differences = sieve.own(differences);
        let in_code: Vec<Change> = sieve.weigh(&differences)?.into_iter().map(|(change, _)| change).collect();
        // A report may be of any working tree, so it is judged only where there is one.
        if turn.baselines.iter().all(|(_, it)| it.worktree.is_none()) && worktree.is_none() {
            let has_committed = baseline.as_ref().is_some_and(|it| !it.has_same_head(&now));
            let end = TurnEnd { project: &project, now: &now, differences: &differences, has_committed };
            facts.add_invented(self.invented(facts.reports(), &end)?);
        }
        let before = earlier.changes().filter(|change| change.worktree == self.worktree).cloned();
        let changes =
            Changes::new(&project, before.chain(in_code.iter().map(|it| Changed::of(it, worktree))).collect());

        if let Some(proven) = self.fresh_proof(turn, !earlier.verdicts.is_empty(), (&mut sieve, &now), &changes.paths())
        {
            facts.add_proof(proven);
        }
        let mut past = Past { store, sieve: &mut sieve, now: &now, baseline, work: &changes, known: HashMap::new() };
        let (mut runs, mut failures) = (Vec::new(), Vec::new());
        for (checked, current) in telling(turn, earlier) {
            // A pass is of its content wherever that turns up, as after a merge. A failure stays where it was seen.
            let is_here = checked.worktree == self.worktree;
            if !is_here && checked.evidence.outcome != CheckResult::Passed {
                continue;
            }
            let run = Run { current: current && is_here, ..past.run(checked) };
            if run.evidence.has_failing_tests() && (current || run.content == Content::Baseline) {
                failures.extend(past.failures(checked));
            }
            let expected = earlier.expects(&run).then(|| Evidence { rough: true, ..run.evidence.clone() });
            runs.extend(past.old_failures(checked).into_iter().chain(expected).map(|it| changes.run_at_baseline(it)));
            runs.extend(Some(run).filter(|run| is_here || run.is_fresh()));
        }

        facts.add(Observed {
            worktree: self.worktree.clone(),
            changes,
            differences: &differences,
            edits: tree.edits(&differences, |id| store.kept_text(id))?,
            runs,
            failures,
            compared: Some((&sieve.likeness, &in_code)),
            earlier_weakenings: earlier.weakenings().filter(|_| worktree.is_none()).cloned().collect(),
        });
        Ok(())
    }

    /// The turn's baseline, and what has changed since.
    pub(super) fn work_of(&self, turn: &Turn, tree: &Tree, now: &Snapshot) -> Result<(Option<Snapshot>, Vec<Change>)> {
        let Some((_, baseline)) = turn.baseline(self.worktree.as_deref()) else { return Ok((None, Vec::new())) };
        let store = self.workspace.store()?;
        let snapshot = store.load(&baseline.snapshot)?;
        let changes = tree.own_changes(&snapshot, &store.load(&baseline.tips)?, now)?;
        Ok((Some(snapshot), changes))
    }
}

/// The runs that can matter, oldest first, each with whether it is this turn's.
/// Of one check's runs with one outcome, those are the last two and this turn's first.
fn telling<'a>(turn: &'a Turn, earlier: &'a Earlier) -> Vec<(&'a Checked, bool)> {
    let all: Vec<_> =
        turn.checks.iter().map(|it| (it, true)).chain(earlier.checks.iter().map(|it| (it, false))).collect();
    let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
    for (at, (checked, current)) in all.iter().enumerate() {
        alike
            .entry((&checked.evidence.check.command, &checked.worktree, checked.evidence.outcome, *current))
            .or_default()
            .push(at);
    }
    let ends =
        alike.iter().flat_map(|(&(.., current), runs)| runs.iter().take(2).chain(runs.last().filter(|_| current)));
    ends.collect::<BTreeSet<_>>().into_iter().rev().map(|&at| all[at]).collect()
}

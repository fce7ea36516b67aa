//! Gathers what a turn did in each working tree: what changed, and how each check relates to the code as it is now.

use std::collections::{BTreeSet, HashMap};

use super::Chat;
use super::authors::Authors;
use super::event::Checked;
use super::excuses::Circumstances;
use super::past::{Past, Sieve};
use super::turn::Turn;
use crate::error::Result;
use crate::gate::facts::{Changed, Content, Run, Work};
use crate::gate::gather::{self, Changes};
use crate::language::message::{Claim, Message};
use crate::repo::{Change, Likeness, Snapshot, Tree};
use crate::syntax::role::{self, Part};
use crate::tools::Kind;
use crate::tools::Project;
use crate::tools::evidence::CheckResult;
use crate::weakening;

/// What earlier turns add to the one being judged.
#[derive(Debug, Default)]
pub struct Earlier {
    /// Newest first.
    pub checks: Vec<Checked>,
    pub changes: Vec<Changed>,
}

/// A final message, as it was written and as it was read.
#[derive(Clone, Copy)]
pub struct Answer<'a> {
    pub text: &'a str,
    pub message: &'a Message,
}

impl Chat<'_> {
    /// The work of `turn` in the project, and in each other working tree that it used and that is still there.
    pub(super) fn gather(&self, turn: &Turn, earlier: &Earlier, answer: Answer) -> Result<Vec<Work>> {
        let used =
            turn.baselines.iter().map(|(_, it)| &it.worktree).chain(earlier.changes.iter().map(|it| &it.worktree));
        let checked = earlier.checks.iter().map(|it| &it.worktree).filter(|_| !answer.message.claims.is_empty());
        let mut worktrees: Vec<&String> = used.chain(checked).flatten().collect();
        worktrees.sort_unstable();
        worktrees.dedup();
        let others = worktrees.into_iter().map(|worktree| self.in_worktree(Some(worktree)));
        let others = others.filter(|chat| chat.location().join(".git").exists());
        let mut works = vec![self.gather_here(turn, earlier, answer)?];
        for chat in others {
            works.push(chat.gather_here(turn, earlier, answer)?);
        }
        Ok(works)
    }

    fn gather_here(&self, turn: &Turn, earlier: &Earlier, answer: Answer) -> Result<Work> {
        let (tree, worktree) = (self.tree()?, self.worktree.as_deref());
        let now = self.store.take_snapshot(tree)?;
        let project = Project::new(tree.root(), self.named());
        let mut sieve = Sieve {
            tree,
            project: &project,
            left: turn.checks.iter().chain(&earlier.checks).flat_map(|checked| &checked.left).collect(),
            authors: turn.baseline(worktree).map(|(at, _)| Authors::since(self, *at)),
            likeness: Likeness::new(&self.store, tree),
        };
        let (baseline, differences) = self.work_of(turn, tree, &now)?;
        let differences = sieve.own(differences);
        let weighed = sieve.weigh(&differences)?;
        let before = earlier.changes.iter().filter(|change| change.worktree == self.worktree).cloned();
        let changes =
            Changes::new(&project, before.chain(weighed.iter().map(|(it, _)| Changed::of(it, worktree))).collect());

        let mut past =
            Past { store: &self.store, sieve: &mut sieve, now: &now, baseline, work: &changes, known: HashMap::new() };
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
            runs.extend(past.old_failures(checked).map(|seen| changes.run_at_baseline(seen)));
            runs.extend(Some(run).filter(|run| is_here || run.is_fresh()));
        }

        let edits = tree.edits(&differences, |id| self.store.kept_text(id))?;
        let is_tests = |path: &str| {
            role::is_test_path(path)
                || edits.iter().any(|edit| edit.path == path && weakening::touches_only_tests(edit))
        };
        let paths = changes.paths();
        let only_tests = !paths.is_empty() && paths.iter().all(|path| is_tests(path));
        let unread = Tree::unread(&differences, &edits);
        let found = gather::weakenings(&edits, &unread, &failures, &runs);
        let is_program = |change: &&Change| role::part_of(&change.path) == Part::Program && !is_tests(&change.path);
        let program: Vec<&Change> =
            weighed.iter().map(|(it, _)| it).filter(|_| !found.is_empty()).filter(is_program).collect();
        let has_moved = |name: &&str| program.iter().any(|change| sieve.likeness.declares(change, name));
        let circumstances = Circumstances {
            turn,
            answer: answer.text,
            edits: &edits,
            runs: &runs,
            paths: &paths,
            names_gone: program
                .iter()
                .flat_map(|it| sieve.likeness.names_lost(it))
                .filter(|name| !has_moved(name))
                .collect(),
            changed_program: !program.is_empty(),
        };
        let weakenings = found.into_iter().map(|weakening| circumstances.weigh(weakening)).collect();

        let claims = &answer.message.claims;
        let leaves_tests_out = claims.iter().any(Claim::is_of_whole_suite) && gather::leave_tests_out(&runs, &project);
        let has_tested = runs.iter().any(|run| run.is_recent() && run.evidence.is(Kind::Test));
        let mut work = changes.into_work(runs, turn.mode());
        if work.suggested.is_empty() && !claims.is_empty() && (!has_tested || leaves_tests_out) {
            work.suggested = project.checks();
        }
        let uncompared = gather::uncompared(&unread);
        Ok(Work { worktree: self.worktree.clone(), only_tests, weakenings, uncompared, leaves_tests_out, ..work })
    }

    /// The turn's baseline, and what has changed since.
    pub(super) fn work_of(&self, turn: &Turn, tree: &Tree, now: &Snapshot) -> Result<(Option<Snapshot>, Vec<Change>)> {
        let Some((_, baseline)) = turn.baseline(self.worktree.as_deref()) else { return Ok((None, Vec::new())) };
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

//! Turns a run that passed into something that a person can approve.

use crate::error::Result;
use crate::text;
use crate::upkeep::{ChoreRun, ChoreState, ChoreWork, Draft, Id, LoopEvent, LoopRepo, Order};
use crate::work::Watcher;
use crate::work::prompt::list;

/// Drafts' branches are named `loop/…`.
pub const BRANCH_PREFIX: &str = "loop";

/// Safe to repeat for a run whose draft was made and not recorded.
pub fn make(repo: &LoopRepo, id: Id, order: &Order, run: &ChoreRun) -> Result<Draft> {
    let draft = match &run.work {
        ChoreWork::Labels(labels) => Draft::Labels(labels.clone()),
        ChoreWork::Tree(tree) => match already_committed(repo, id, tree)? {
            Some(draft) => draft,
            None => {
                let message = format!("{}\n\n{}", order.title(), receipt(order, run));
                let commit = repo.store.commit(tree, &[&run.base], &message)?;
                let branch = repo.store.create_branch(BRANCH_PREFIX, &format!("{id} {}", order.item), &commit)?;
                Draft::Commit { branch, commit }
            }
        },
    };
    repo.log.record(LoopEvent::Drafted { id, draft: draft.clone() }).map(|()| draft)
}

/// Makes the drafts of runs that passed just before their tick died.
pub fn finish_interrupted(repo: &LoopRepo, watcher: &dyn Watcher) -> Result<()> {
    for chore in repo.log.history()?.in_state(ChoreState::Passed) {
        let Some(run) = &chore.run else { continue };
        // Git prunes a tree that no commit has claimed for weeks.
        if matches!(&run.work, ChoreWork::Tree(tree) if !repo.store.has(tree)?) {
            super::queue(repo, chore.id, "its tick died before the commit, and git no longer has the work")?;
        } else {
            make(repo, chore.id, &chore.order, run)?;
            watcher.warn(&format!("the last run died before it made draft {}, which is now in the queue", chore.id));
        }
    }
    Ok(())
}

fn already_committed(repo: &LoopRepo, id: Id, tree: &str) -> Result<Option<Draft>> {
    let number = format!("{BRANCH_PREFIX}/{id}");
    for branch in repo.store.branches(BRANCH_PREFIX)? {
        if branch.split('-').next() == Some(&number)
            && let Some(commit) = repo.store.branch_tip(&branch)?
            && repo.store.tree_of(&commit)? == tree
        {
            return Ok(Some(Draft::Commit { branch, commit }));
        }
    }
    Ok(None)
}

/// The order and what each judge said, in Markdown. Models' words are in code spans, where they stay text.
pub fn receipt(order: &Order, run: &ChoreRun) -> String {
    let mut parts = vec![format!("Ordered under the skill {}: {}", text::code(&order.skill), text::code(&order.spec))];
    if !order.done_when.is_empty() {
        parts.push(format!("Done when:\n{}", list(order.done_when.iter().map(|line| text::code(line)))));
    }
    let verb = if run.is_disputed() { "failed" } else { "passed" };
    parts.extend(run.verifier.iter().map(|opinion| format!("The verifier {verb} it: {}", text::code(&opinion.reason))));
    if !run.holds.is_empty() {
        parts.push(format!("Held for a person:\n{}", list(run.holds.iter().map(|why| text::code(why)))));
    }
    parts.extend(run.gate.iter().map(|gate| gate.receipt.clone()));
    parts.extend(run.gate.iter().flat_map(|gate| &gate.proven).map(|proven| proven.markdown().trim().to_owned()));
    parts.push(format!("Loop-Item: {}\nLoop-Cost: ${:.2}", order.item, run.cost_usd));
    parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n") + "\n"
}

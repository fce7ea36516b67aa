//! Turns a run that passed into something that a person can approve.

use crate::error::Result;
use crate::text;
use crate::upkeep::event::{Draft, Event, Id};
use crate::upkeep::history::State;
use crate::upkeep::order::Order;
use crate::upkeep::prompt;
use crate::upkeep::run::{Run, Work};
use crate::upkeep::site::LoopRepo;

/// Drafts' branches are named `loop/…`.
pub const BRANCH_PREFIX: &str = "loop";

/// Safe to repeat for a run whose draft was made and not recorded.
pub fn make(site: &LoopRepo, id: Id, order: &Order, run: &Run) -> Result<Draft> {
    let draft = match &run.work {
        Work::Labels(labels) => Draft::Labels(labels.clone()),
        Work::Tree(tree) => match already_committed(site, id, tree)? {
            Some(draft) => draft,
            None => {
                let message = format!("{}\n\n{}", order.title(), receipt(order, run));
                let commit = site.store.commit(tree, &[&run.base], &message)?;
                let branch = site.store.create_branch(BRANCH_PREFIX, &format!("{id} {}", order.item), &commit)?;
                Draft::Commit { branch, commit }
            }
        },
    };
    site.log.record(Event::Drafted { id, draft: draft.clone() }).map(|()| draft)
}

/// Makes the drafts of runs that passed just before their tick died.
pub fn finish_interrupted(site: &LoopRepo) -> Result<Vec<Id>> {
    let mut finished = Vec::new();
    for chore in site.log.history()?.in_state(State::Passed) {
        let Some(run) = &chore.run else { continue };
        // Git prunes a tree that no commit has claimed for weeks.
        if matches!(&run.work, Work::Tree(tree) if !site.store.has(tree)?) {
            super::queue(site, chore.id, "its tick died before the commit, and git no longer has the work")?;
        } else {
            make(site, chore.id, &chore.order, run)?;
            finished.push(chore.id);
        }
    }
    Ok(finished)
}

fn already_committed(site: &LoopRepo, id: Id, tree: &str) -> Result<Option<Draft>> {
    let number = format!("{BRANCH_PREFIX}/{id}");
    for branch in site.store.branches(BRANCH_PREFIX)? {
        if branch.split('-').next() == Some(&number)
            && let Some(commit) = site.store.branch_tip(&branch)?
            && site.store.tree_of(&commit)? == tree
        {
            return Ok(Some(Draft::Commit { branch, commit }));
        }
    }
    Ok(None)
}

/// The order and what each judge said, in Markdown. Models' words are in code spans, where they stay text.
pub fn receipt(order: &Order, run: &Run) -> String {
    let mut parts = vec![format!("Ordered under the skill {}: {}", text::code(&order.skill), text::code(&order.spec))];
    if !order.done_when.is_empty() {
        parts.push(format!("Done when:\n{}", prompt::list(order.done_when.iter().map(|line| text::code(line)))));
    }
    let verb = if run.is_disputed() { "failed" } else { "passed" };
    parts.extend(run.verifier.iter().map(|opinion| format!("The verifier {verb} it: {}", text::code(&opinion.reason))));
    if !run.holds.is_empty() {
        parts.push(format!("Held for a person:\n{}", prompt::list(run.holds.iter().map(|why| text::code(why)))));
    }
    parts.extend(run.gate.iter().map(|gate| gate.receipt.clone()));
    parts.push(format!("Loop-Item: {}\nLoop-Cost: ${:.2}", order.item, run.cost_usd));
    parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n") + "\n"
}

//! Whether an order is worked, queued or passed over. These rules are code, so no model can talk its way past them.

use crate::error::Result;
use crate::text;
use crate::upkeep::review::has_reached;
use crate::upkeep::{Chore, ChoreState, History, LoopRepo, Order, Skill};
use crate::work::prompt::{data, list};

/// How many earlier chores the seats are told of.
const RECALLED: usize = 40;

/// The skill that works `order`, or why it has to be queued.
pub fn skill_for<'a>(repo: &'a LoopRepo, order: &Order) -> Result<&'a Skill, String> {
    repo.rulebook.skill(&order.skill).ok_or_else(|| format!("loop/skills has no skill {}", text::code(&order.skill)))
}

/// Why `item` needs neither more work nor another place in the queue.
pub fn already_handled(repo: &LoopRepo, history: &History, item: &str) -> Result<Option<String>> {
    for chore in history.attempts(item) {
        let is_on_base = || has_reached(repo, chore, &repo.base.commit);
        let standing = match chore.state {
            ChoreState::Ordered | ChoreState::Failed => continue,
            ChoreState::Shipped | ChoreState::Approved if is_on_base()? => break,
            ChoreState::Shipped => "is shipped, and not yet on the base",
            ChoreState::Approved => "is approved, and not yet on the base",
            ChoreState::Rejected => "was rejected",
            _ => "is already in the queue",
        };
        return Ok(Some(format!("{item} {standing} (id {})", chore.id)));
    }
    Ok(None)
}

/// What the seats are told of earlier chores, so that they reuse keys and pass over what is handled.
pub(super) fn earlier_items(history: &History) -> String {
    let describe = |chore: &Chore| {
        let failure = chore.run.as_ref().and_then(|run| run.ruling.failure());
        let why = chore.note.as_deref().or(failure).map(|why| format!(" ({})", text::line(why, 200)));
        format!("{} [{}]: {}{}", chore.order.item, chore.state, chore.order.title(), why.unwrap_or_default())
    };
    let chores = history.chores.values().rev().filter(|chore| chore.state != ChoreState::Ordered).take(RECALLED);
    data("Earlier items: all but the failed ones are already handled", list(chores.map(describe)))
}

//! Whether an order is worked, queued or passed over. These rules are code, so no model can talk its way past them.

use std::fmt;

use crate::error::Result;
use crate::text;
use crate::upkeep::history::{Chore, History, State};
use crate::upkeep::order::Order;
use crate::upkeep::prompt;
use crate::upkeep::review::has_reached;
use crate::upkeep::rulebook::skill::Skill;
use crate::upkeep::site::LoopRepo;

/// How many earlier chores the seats are told of.
const RECALLED: usize = 40;

#[derive(Debug)]
pub enum Route<'a> {
    Work(&'a Skill),
    Queue(String),
}

pub fn by_skill<'a>(site: &'a LoopRepo, order: &Order) -> Route<'a> {
    let unknown = || Route::Queue(format!("loop/skills has no skill {}", text::code(&order.skill)));
    site.rulebook.skill(&order.skill).map_or_else(unknown, Route::Work)
}

/// Why `item` needs neither more work nor another place in the queue.
pub fn already_handled(site: &LoopRepo, history: &History, item: &str) -> Result<Option<String>> {
    for chore in history.attempts(item) {
        let standing = match chore.state {
            State::Queued | State::Cleared | State::Passed | State::Draft | State::Held => "is already in the queue",
            State::Rejected => "was rejected",
            State::Shipped if !has_reached(site, chore, &site.base.commit)? => "is shipped, and not yet on the base",
            State::Approved if !has_reached(site, chore, &site.base.commit)? => "is approved, and not yet on the base",
            State::Shipped | State::Approved => break,
            State::Ordered | State::Failed => continue,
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
    let chores = history.chores.values().rev().filter(|chore| chore.state != State::Ordered).take(RECALLED);
    prompt::data("Earlier items: all but the failed ones are already handled", prompt::list(chores.map(describe)))
}

impl fmt::Display for Route<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Work(_) => write!(f, "would be worked"),
            Self::Queue(why) => write!(f, "would be queued, since {why}"),
        }
    }
}

//! `hookbin loop queue`.

use std::fmt;

use serde::Serialize;

use crate::cli::output::Report;
use crate::cli::style;
use crate::error::Result;
use crate::text;
use crate::upkeep::history::{Entry, EntryKind};
use crate::upkeep::view::View;

#[derive(Debug, Serialize)]
pub struct Queue {
    pub items: Vec<Entry>,
}

pub fn run(view: &View) -> Result<Queue> {
    Ok(Queue { items: view.history.queue() })
}

impl Report for Queue {}

impl fmt::Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.items.is_empty() {
            return writeln!(f, "Nothing waits for you.");
        }
        let heading = ["ID", "KIND", "SINCE", "SKILL", "WHAT"].map(style::dim);
        style::table(f, [heading].into_iter().chain(self.items.iter().map(row)))?;
        writeln!(f, "\n{} hookbin loop show ID, then approve ID or reject ID", style::dim("next:"))
    }
}

fn row(entry: &Entry) -> [String; 5] {
    let kind = match entry.kind {
        EntryKind::Draft => style::good(entry.kind),
        EntryKind::Held | EntryKind::Queued | EntryKind::Proposal => style::caution(entry.kind),
        EntryKind::Alert => style::bad(entry.kind),
    };
    let why = entry.why.as_ref().map(|why| style::dim(format!(" ({})", text::line(why, 80)))).unwrap_or_default();
    let day = entry.at.split('T').next().unwrap_or_default().to_owned();
    let skill = text::line(entry.skill.as_deref().unwrap_or("-"), 24);
    [entry.id.to_string(), kind, day, skill, text::line(&entry.summary, 100) + &why]
}

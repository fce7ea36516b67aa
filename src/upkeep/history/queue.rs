//! What waits for a person.

use std::fmt;

use serde::Serialize;

use super::{Chore, History, Raised, State};
use crate::upkeep::alert::Kind;
use crate::upkeep::event::{Draft, Id};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    pub id: Id,
    pub kind: EntryKind,
    /// When it was ordered or raised, in RFC 3339.
    pub at: String,
    pub summary: String,
    /// Why it was queued or held, a draft's caveat, or the alert's kind.
    pub why: Option<String>,
    pub skill: Option<String>,
    pub item: Option<String>,
    pub branch: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    Draft,
    Held,
    Queued,
    Alert,
    /// A change to the rules or the goals, which only a person may make.
    Proposal,
}

impl History {
    /// Oldest first.
    pub fn queue(&self) -> Vec<Entry> {
        let alerts = self.alerts.iter().map(|(&id, raised)| Entry::of_alert(id, raised));
        let mut entries: Vec<Entry> = self.chores.values().filter_map(Entry::of_chore).chain(alerts).collect();
        entries.sort_by_key(|entry| entry.id);
        entries
    }
}

impl Entry {
    fn of_chore(chore: &Chore) -> Option<Self> {
        let (kind, why) = match chore.state {
            State::Draft => (EntryKind::Draft, chore.run.as_ref().and_then(|run| run.caveat()).map(str::to_owned)),
            State::Held => (EntryKind::Held, chore.run.as_ref().map(|run| run.holds.join("; "))),
            State::Queued => (EntryKind::Queued, chore.note.clone()),
            _ => return None,
        };
        Some(Self {
            id: chore.id,
            kind,
            at: chore.at.to_string(),
            summary: chore.order.title(),
            why,
            skill: Some(chore.order.skill.clone()),
            item: Some(chore.order.item.clone()),
            branch: chore.draft.as_ref().and_then(Draft::branch).map(str::to_owned),
        })
    }

    fn of_alert(id: Id, Raised { at, alert, .. }: &Raised) -> Self {
        let (kind, why) = match alert.kind {
            Kind::Proposal => (EntryKind::Proposal, None),
            kind => (EntryKind::Alert, Some(kind.to_string())),
        };
        let (at, summary) = (at.to_string(), alert.text.clone());
        Self { id, kind, at, summary, why, skill: None, item: None, branch: None }
    }
}

impl fmt::Display for EntryKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

//! What waits for a person.

use serde::Serialize;
use serde_plain::derive_display_from_serialize;

use super::{Chore, ChoreState, History, RaisedAlert};
use crate::upkeep::{AlertKind, Id};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct QueueEntry {
    pub id: Id,
    pub kind: QueueKind,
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
pub enum QueueKind {
    Draft,
    Held,
    Queued,
    Alert,
    /// A change to the rules or the goals, which only a person may make.
    Proposal,
}

impl History {
    /// Oldest first.
    pub fn queue(&self) -> Vec<QueueEntry> {
        let alerts = self.alerts.iter().map(|(&id, raised)| QueueEntry::of_alert(id, raised));
        let mut entries: Vec<QueueEntry> =
            self.chores.values().filter_map(QueueEntry::of_chore).chain(alerts).collect();
        entries.sort_by_key(|entry| entry.id);
        entries
    }
}

impl QueueEntry {
    fn of_chore(chore: &Chore) -> Option<Self> {
        let (kind, why) = match chore.state {
            ChoreState::Draft => (QueueKind::Draft, chore.run.as_ref().and_then(|run| run.caveat()).map(str::to_owned)),
            ChoreState::Held => (QueueKind::Held, chore.run.as_ref().map(|run| run.holds.join("; "))),
            ChoreState::Queued => (QueueKind::Queued, chore.note.clone()),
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
            branch: chore.branch().map(str::to_owned),
        })
    }

    fn of_alert(id: Id, RaisedAlert { at, alert, .. }: &RaisedAlert) -> Self {
        let (kind, why) = match alert.kind {
            AlertKind::Proposal => (QueueKind::Proposal, None),
            kind => (QueueKind::Alert, Some(kind.to_string())),
        };
        let (at, summary) = (at.to_string(), alert.text.clone());
        Self { id, kind, at, summary, why, skill: None, item: None, branch: None }
    }
}

derive_display_from_serialize!(QueueKind);

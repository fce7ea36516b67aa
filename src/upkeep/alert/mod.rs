//! What wakes a person.

pub mod notify;
pub mod silence;

use serde::{Deserialize, Serialize};
use serde_plain::derive_display_from_serialize;

use super::{LoopEvent, LoopLog, LoopRepo};
use crate::config::Loop;
use crate::error::Result;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alert {
    pub kind: AlertKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlertKind {
    Demotion,
    Standoff,
    Rerouted,
    Refused,
    Budget,
    Login,
    /// No sandbox works, so nothing runs.
    Sandbox,
    /// Repeated errors have paused the loop.
    Paused,
    /// A scheduler has stopped ticking.
    Silence,
    Goal,
    /// A change that only a person may make.
    Proposal,
}

/// Puts an alert in the queue and sends it to `notify`, unless the same one waits there already.
pub fn raise(repo: &LoopRepo, kind: AlertKind, text: &str) -> Result<()> {
    raise_in(&repo.log, &repo.settings.upkeep, kind, text)
}

/// [`raise`], for when the repository may not open. Every alert goes through here.
pub fn raise_in(log: &LoopLog, settings: &Loop, kind: AlertKind, text: &str) -> Result<()> {
    let alert = Alert { kind, text: text::excerpt(text, 1000) };
    if log.history()?.alerts.values().any(|raised| raised.alert == alert) {
        return Ok(());
    }
    let id = log.open_entry(|id| LoopEvent::Alerted { id, alert: alert.clone() })?;
    notify::send(log, settings, id, &alert).map(drop)
}

impl AlertKind {
    /// The alerts that `event` shows to be over, so that nobody has to dismiss them.
    pub fn ended_by(event: &LoopEvent) -> Option<Self> {
        match event {
            LoopEvent::Resumed => Some(Self::Paused),
            LoopEvent::TickStarted { scheduled: true, .. } | LoopEvent::Unscheduled { .. } => Some(Self::Silence),
            _ => None,
        }
    }
}

derive_display_from_serialize!(AlertKind);

//! What wakes a person.

pub mod notify;
pub mod silence;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::event::Event;
use super::log::Log;
use super::site::LoopRepo;
use crate::config::Loop;
use crate::error::Result;
use crate::redact::redact;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alert {
    pub kind: Kind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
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
pub fn raise(site: &LoopRepo, kind: Kind, text: &str) -> Result<()> {
    raise_in(&site.log, &site.settings.upkeep, kind, text)
}

/// [`raise`], for when the site may not open. Every alert goes through here.
pub fn raise_in(log: &Log, settings: &Loop, kind: Kind, text: &str) -> Result<()> {
    let alert = Alert { kind, text: text::line(&redact(text), 1000) };
    if log.history()?.alerts.values().any(|raised| raised.alert == alert) {
        return Ok(());
    }
    let id = log.open_entry(|id| Event::Alerted { id, alert: alert.clone() })?;
    notify::send(log, settings, id, &alert).map(drop)
}

impl Kind {
    /// The alerts that `event` shows to be over, so that nobody has to dismiss them.
    pub fn ended_by(event: &Event) -> Option<Self> {
        match event {
            Event::Resumed => Some(Self::Paused),
            Event::TickStarted { scheduled: true, .. } | Event::Unscheduled { .. } => Some(Self::Silence),
            _ => None,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

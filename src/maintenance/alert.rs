//! What wakes a person.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::event::Event;
use super::site::Site;
use crate::error::Result;
use crate::journal::redact;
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
    Goal,
}

/// Puts an alert in the queue, unless the same one waits there already. Every alert goes through here.
pub fn raise(site: &Site, kind: Kind, text: &str) -> Result<()> {
    let alert = Alert { kind, text: text::line(&redact(text), 1000) };
    if site.log.history()?.alerts.values().any(|raised| raised.alert == alert) {
        return Ok(());
    }
    site.log.open_entry(|id| Event::Alerted { id, alert }).map(drop)
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

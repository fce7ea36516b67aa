//! Sends alerts to the user's `notify` command. One that it fails to take is sent again by the next tick.

use std::cell::LazyCell;
use std::time::Duration;

use super::Alert;
use crate::config::Loop;
use crate::error::Result;
use crate::process::{self, Child};
use crate::upkeep::{History, Id, LoopEvent, LoopLog};

const KIND_VARIABLE: &str = "HOOKBIN_ALERT";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delivery {
    Untried,
    Failed(String),
    Sent,
}

/// Sends one alert and records how that went. Only the journal's failure is an error.
pub fn send(log: &LoopLog, settings: &Loop, id: Id, alert: &Alert) -> Result<Delivery> {
    let Some(line) = settings.notify.as_deref().filter(|line| !line.trim().is_empty()) else {
        return Ok(Delivery::Untried);
    };
    let top = &log.repository.top;
    let project = top.file_name().unwrap_or_default().to_string_lossy();
    let text = format!("{project}: {} (hookbin loop, {} alert {id})\n", alert.text, alert.kind);

    let mut command = process::shell(line);
    command.current_dir(top).env(KIND_VARIABLE, alert.kind.to_string());
    let child = Child::start(&mut command, Duration::from_secs(settings.notify_timeout_secs));
    // The line itself stays out of the journal, since it may hold a webhook's address.
    let sent = child.and_then(|child| child.named("notify".to_owned()).finish_with(text.as_bytes())?.success());
    let failure = sent.err().map(|error| error.to_string());
    log.record(LoopEvent::Notified { id, failure: failure.clone() })?;
    Ok(failure.into())
}

/// Sends the unsent alerts that were raised before `fresh`, oldest first, until one fails.
pub fn catch_up(log: &LoopLog, fresh: Id) -> Result<()> {
    let (history, settings) = (log.history()?, LazyCell::new(|| log.known_settings().upkeep));
    for (&id, raised) in history.alerts.range(..fresh).filter(|(_, raised)| raised.delivery != Delivery::Sent) {
        if send(log, &settings, id, &raised.alert)? != Delivery::Sent {
            break;
        }
    }
    Ok(())
}

/// A warning, if the command has failed to take an alert that still waits.
pub fn trouble(history: &History) -> Option<String> {
    history.alerts.iter().find_map(|(id, raised)| match &raised.delivery {
        Delivery::Failed(why) => Some(format!("alert {id} was not sent, and the next tick tries again: {why}")),
        Delivery::Untried | Delivery::Sent => None,
    })
}

impl From<Option<String>> for Delivery {
    fn from(failure: Option<String>) -> Self {
        failure.map_or(Self::Sent, Self::Failed)
    }
}

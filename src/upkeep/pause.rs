//! Pausing the loop, by hand or after repeated errors.

use serde::Serialize;

use super::{AlertKind, History, LoopEvent, LoopLog, TickEnding, TickOutcome, TickRecord, alert};
use crate::error::{Error, Result};
use crate::text;

#[derive(Debug, Serialize)]
pub struct PauseSwitch {
    pub paused: bool,
    pub changed: bool,
}

/// A tick that is at work finishes.
pub fn pause(log: &LoopLog, reason: &str) -> Result<PauseSwitch> {
    switch(log, LoopEvent::Paused { reason: text::line(reason, 1000) })
}

pub fn resume(log: &LoopLog) -> Result<PauseSwitch> {
    switch(log, LoopEvent::Resumed)
}

fn switch(log: &LoopLog, event: LoopEvent) -> Result<PauseSwitch> {
    let paused = event != LoopEvent::Resumed;
    let changed = log.history()?.oversight.pause.is_some() != paused;
    if changed {
        log.record(event)?;
    }
    Ok(PauseSwitch { paused, changed })
}

/// How a tick ends while the loop is paused: not worked, and in need of a person.
pub fn ending(history: &History) -> Option<TickEnding> {
    let pause = history.oversight.pause.as_ref()?;
    let reason = format!("the loop has been paused since {}: {}", pause.at.brief(), pause.reason);
    Some(TickOutcome::Queued.because(reason).hint("Run `hookbin loop resume`."))
}

/// Pauses the loop if the tick that has just ended was one error too many, and says why.
pub fn after_errors(log: &LoopLog) -> Result<Option<String>> {
    let history = log.history()?;
    let Some(last) = history.ticks.last().filter(|tick| tick.outcome == Some(TickOutcome::Error)) else {
        return Ok(None);
    };
    let (errors, settings) = (errors_in_a_row(&history), log.known_settings().upkeep);
    if settings.pause_after_errors == 0 || errors < settings.pause_after_errors {
        return Ok(None);
    }
    let reason = format!("{} in a row ended in an error, the last: {}", text::count(errors, "tick"), last.reason);
    pause(log, &reason)?;
    let text = format!("the loop is paused until `hookbin loop resume`: {reason}");
    alert::raise_in(log, &settings, AlertKind::Paused, &text).map(|()| Some(text))
}

/// A tick that died counts. A dry run, an interrupt and a usage limit, which lifts by itself, do not, and nor do the
/// tries of a person who is still setting the loop up.
fn errors_in_a_row(history: &History) -> usize {
    let interrupted = Error::Interrupted.to_string();
    let is_limited = |tick: &TickRecord| history.limited_until.is_some_and(|until| tick.at < until);
    let is_a_try = |tick: &TickRecord| tick.dry_run || !tick.scheduled && tick.lacked_rules;
    let counts = |tick: &&TickRecord| !is_a_try(tick) && !tick.reason.ends_with(&interrupted) && !is_limited(tick);
    let recent = history.ticks.iter().rev().take(history.oversight.ticks_since_resume);
    recent.filter(counts).take_while(|tick| matches!(tick.outcome, None | Some(TickOutcome::Error))).count()
}

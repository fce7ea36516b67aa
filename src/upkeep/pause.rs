//! Pausing the loop, by hand or after repeated errors.

use super::alert::{self, Kind};
use super::event::Event;
use super::history::{History, Tick};
use super::log::Log;
use super::outcome::{Ending, TickOutcome};
use crate::error::{Error, Result};
use crate::text;

/// Says whether the loop was running. A tick that is at work finishes.
pub fn pause(log: &Log, reason: &str) -> Result<bool> {
    let was_running = log.history()?.oversight.pause.is_none();
    if was_running {
        log.record(Event::Paused { reason: text::line(reason, 1000) })?;
    }
    Ok(was_running)
}

/// Says whether the loop was paused.
pub fn resume(log: &Log) -> Result<bool> {
    let was_paused = log.history()?.oversight.pause.is_some();
    if was_paused {
        log.record(Event::Resumed)?;
    }
    Ok(was_paused)
}

/// How a tick ends while the loop is paused: not worked, and in need of a person.
pub fn ending(history: &History) -> Option<Ending> {
    let pause = history.oversight.pause.as_ref()?;
    let reason = format!("the loop has been paused since {}: {}", pause.at.brief(), pause.reason);
    Some(TickOutcome::Queued.because(reason).hint("Run `hookbin loop resume`."))
}

/// Pauses the loop if the tick that has just ended was one error too many, and says why.
pub fn after_errors(log: &Log) -> Result<Option<String>> {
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
    alert::raise_in(log, &settings, Kind::Paused, &text).map(|()| Some(text))
}

/// A tick that died counts. A dry run, an interrupt and a usage limit, which lifts by itself, do not, and nor do the
/// tries of a person who is still setting the loop up.
fn errors_in_a_row(history: &History) -> usize {
    let interrupted = Error::Interrupted.to_string();
    let is_limited = |tick: &Tick| history.limited_until.is_some_and(|until| tick.at < until);
    let is_trial = |tick: &Tick| tick.dry_run || !tick.scheduled && !tick.was_set_up;
    let counts = |tick: &&Tick| !is_trial(tick) && !tick.reason.ends_with(&interrupted) && !is_limited(tick);
    let recent = history.ticks.iter().rev().take(history.oversight.ticks_since_resume);
    recent.filter(counts).take_while(|tick| matches!(tick.outcome, None | Some(TickOutcome::Error))).count()
}

//! A scheduler that has stopped ticking. It cannot say so itself, so the commands that still run look for it.

use super::AlertKind;
use crate::clock::{Day, Time};
use crate::error::Result;
use crate::upkeep::schedule::IDLE_LIMIT;
use crate::upkeep::{History, LoopLog, Scheduler};

/// One missed morning is a laptop that was asleep.
const MISSED_WEEKDAYS: usize = 2;

/// Raises an alert if `history` shows that a scheduler has gone silent, and then brings `history` up to date.
pub fn notice(log: &LoopLog, history: &mut History) -> Result<()> {
    let awaited = history.oversight.awaited_since.filter(|_| history.oversight.pause.is_none());
    let Some(since) = awaited.map(Time::day).filter(|&since| is_overdue(since, Time::now().day())) else {
        return Ok(());
    };
    let cause = history.schedules.contains_key(&Scheduler::GithubActions).then(|| format!(". {IDLE_LIMIT}"));
    let text = format!("the scheduler has not started a tick since {since}{}", cause.unwrap_or_default());
    super::raise_in(log, &log.known_settings().upkeep, AlertKind::Silence, &text)?;
    *history = log.history()?;
    Ok(())
}

fn is_overdue(since: Day, today: Day) -> bool {
    let missed = (1..).map(|ago| today.minus(ago)).take_while(|&day| day > since);
    missed.filter(|day| day.is_weekday()).nth(MISSED_WEEKDAYS - 1).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weekend_is_no_silence() {
        let march = |day: u8| Time::parse(&format!("2026-03-{day:02}")).unwrap().day();
        let first_overdue = |since: u8| (1..=31).find(|&today| is_overdue(march(since), march(today)));
        let (monday, friday) = (2, 6);
        assert_eq!(first_overdue(monday), Some(monday + 3));
        assert_eq!(first_overdue(friday), Some(friday + 5));
    }
}

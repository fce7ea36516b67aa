//! An item that keeps failing goes to a person. A third reviewer may first settle a dispute between the seats.

use crate::error::Result;
use crate::text;
use crate::upkeep::{AlertKind, ChoreRun, History, Id, LoopEvent, LoopRepo, alert};

const MOST_FAILURES: usize = 2;
/// What follows the item in its alert.
const STUCK: &str = " is stuck: ";

/// Why `item` goes to a person: it has failed too often since it was last done.
pub fn over(history: &History, item: &str) -> Option<String> {
    let failures: Vec<&str> = failed_runs(history, item).filter_map(|run| run.ruling.failure()).collect();
    let last = failures.first().filter(|_| failures.len() >= MOST_FAILURES)?;
    Some(format!("it has failed {}; the last time, {last}", text::count(failures.len(), "time")))
}

/// Raises the alert if the failure `id` has made a standoff.
pub(super) fn alert_if_reached(repo: &LoopRepo, id: Id, item: &str) -> Result<()> {
    let Some(why) = over(&repo.log.history()?, item) else { return Ok(()) };
    let next = format!("Its next order waits for your approval; `hookbin loop reject {id}` drops it for good");
    let why = text::clip(&why, 600);
    alert::raise(repo, AlertKind::Standoff, &format!("{item}{STUCK}{}. {next}", why.trim_end_matches('.')))
}

/// Dismisses the alerts about `item`, on which a person has now ruled.
pub fn end(repo: &LoopRepo, item: &str) -> Result<()> {
    let (mut alerts, opening) = (repo.log.history()?.alerts, format!("{item}{STUCK}"));
    alerts.retain(|_, raised| raised.alert.kind == AlertKind::Standoff && raised.alert.text.starts_with(&opening));
    alerts.into_keys().try_for_each(|id| repo.log.record(LoopEvent::Approved { id }))
}

/// The verifier's objections to `item`, newest first, if `run` brings its second and a third seat is to pick a side.
pub(super) fn dispute(repo: &LoopRepo, item: &str, run: &ChoreRun) -> Result<Option<Vec<String>>> {
    if !repo.settings.upkeep.third_reviewer || run.objection().is_none() {
        return Ok(None);
    }
    let history = repo.log.history()?;
    let runs = [run].into_iter().chain(failed_runs(&history, item));
    let objections: Vec<String> = runs.filter_map(ChoreRun::objection).map(str::to_owned).collect();
    Ok((objections.len() >= MOST_FAILURES).then_some(objections))
}

/// Newest first, since the item last had a draft.
fn failed_runs<'a>(history: &'a History, item: &'a str) -> impl Iterator<Item = &'a ChoreRun> {
    history.attempts(item).take_while(|chore| chore.draft.is_none()).filter_map(|chore| chore.run.as_deref())
}

//! An item that keeps failing goes to a person. A third reviewer may first settle a dispute between the seats.

use super::verifier;
use crate::config::{Role, Seat};
use crate::error::Result;
use crate::text;
use crate::upkeep::alert::{self, Kind};
use crate::upkeep::event::{Event, Id};
use crate::upkeep::history::History;
use crate::upkeep::order::Order;
use crate::upkeep::prompt;
use crate::upkeep::run::{Opinion, Ruling, Run, Vote};
use crate::upkeep::shift::LoopSession;
use crate::upkeep::site::LoopRepo;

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
pub(super) fn alert_if_reached(site: &LoopRepo, id: Id, item: &str) -> Result<()> {
    let Some(why) = over(&site.log.history()?, item) else { return Ok(()) };
    let next = format!("Its next order waits for your approval; `hookbin loop reject {id}` drops it for good");
    alert::raise(site, Kind::Standoff, &format!("{item}{STUCK}{}. {next}", text::clip(&why, 600).trim_end_matches('.')))
}

/// Dismisses the alerts about `item`, on which a person has now ruled.
pub fn end(site: &LoopRepo, item: &str) -> Result<()> {
    let (mut alerts, opening) = (site.log.history()?.alerts, format!("{item}{STUCK}"));
    alerts.retain(|_, raised| raised.alert.kind == Kind::Standoff && raised.alert.text.starts_with(&opening));
    alerts.into_keys().try_for_each(|id| site.log.record(Event::Approved { id }))
}

/// Has a third seat pick a side, if that is turned on and the verifier has now failed this item twice.
pub(super) fn break_tie(shift: &LoopSession, order: &Order, mut run: Run, commit: &str, work: &str) -> Result<Run> {
    let site = shift.site;
    if !site.settings.upkeep.third_reviewer || objection(&run).is_none() {
        return Ok(run);
    }
    let history = site.log.history()?;
    let objections: Vec<&str> =
        [&run].into_iter().chain(failed_runs(&history, &order.item)).filter_map(objection).collect();
    if objections.len() < MOST_FAILURES {
        return Ok(run);
    }
    let seat = Seat { name: prompt::REVIEWER.name.to_owned(), ..site.settings.seats.seat(Role::Verifier) };
    let case = work.to_owned() + &prompt::data("The verifier's objections, newest first", prompt::list(objections));
    match verifier::opinion(prompt::REVIEWER, shift, seat, order, commit, &case) {
        Ok(Opinion { verdict: Vote::Pass, reason }) => {
            run.ruling = Ruling::Passed;
            run.holds.push(format!("the verifier failed it, and a third reviewer sided with the worker: {reason}"));
        }
        Ok(Opinion { verdict: Vote::Fail, reason }) => {
            run.ruling = Ruling::Failed(format!("the verifier failed it, and a third reviewer agreed: {reason}"));
        }
        // Dropping the run would have every later tick pay for the same dispute.
        Err(fault) => {
            shift.watcher.warn(&format!("the verifier's word stands: {}", shift.conclude(Err(fault)).reason));
        }
    }
    Ok(run)
}

/// Newest first, since the item last had a draft.
fn failed_runs<'a>(history: &'a History, item: &'a str) -> impl Iterator<Item = &'a Run> {
    history.attempts(item).take_while(|chore| chore.draft.is_none()).filter_map(|chore| chore.run.as_deref())
}

fn objection(run: &Run) -> Option<&str> {
    run.verifier.as_ref().filter(|opinion| opinion.verdict == Vote::Fail).map(|opinion| opinion.reason.as_str())
}

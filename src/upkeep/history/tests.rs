//! The fold, event by event.

use super::*;
use crate::upkeep::alert::Kind;
use crate::upkeep::run::Work;

const ID: Id = Id(1);

fn after(events: impl IntoIterator<Item = Event>) -> History {
    let ordered = Event::Ordered { id: ID, order: Order::new("tidy", "item", "Tidy.", &[]) };
    History::of([ordered].into_iter().chain(events).map(|event| Record { at: Time(0), event }))
}

fn judged(ruling: Ruling, holds: &[&str]) -> Event {
    let holds = holds.iter().map(|&hold| hold.to_owned()).collect();
    Event::Judged { id: ID, run: Box::new(Run { holds, ..Run::of("base", Work::Tree("tree".into())).ruled(ruling) }) }
}

fn drafted() -> Event {
    Event::Drafted { id: ID, draft: Draft::Commit { branch: "loop/1".into(), commit: "commit".into() } }
}

/// The chore's state, its skill's runs and passes, and the length of the queue.
fn view(history: &History) -> (State, usize, usize, usize) {
    let score = history.trust.score("tidy");
    (history.chores[&ID].state, score.runs, score.passes, history.queue().len())
}

#[test]
fn a_ruling_decides_trust_and_the_queue() {
    assert_eq!(view(&after([])), (State::Ordered, 0, 0, 0));
    assert_eq!(view(&after([judged(Ruling::Void("empty".into()), &[])])), (State::Failed, 0, 0, 0));
    assert_eq!(view(&after([judged(Ruling::Failed("red".into()), &[])])), (State::Failed, 1, 0, 0));
    assert_eq!(view(&after([judged(Ruling::Passed, &[]), drafted()])), (State::Draft, 1, 1, 1));
    assert_eq!(view(&after([judged(Ruling::Passed, &["auth"]), drafted()])), (State::Held, 1, 1, 1));
}

#[test]
fn review_empties_the_queue_and_a_rejection_takes_the_pass_back() {
    let reviewed = |review| view(&after([judged(Ruling::Passed, &[]), drafted(), review]));
    assert_eq!(reviewed(Event::Approved { id: ID }), (State::Approved, 1, 1, 0));
    assert_eq!(reviewed(Event::Rejected { id: ID, reason: None }), (State::Rejected, 1, 0, 0));
}

#[test]
fn a_queued_order_is_cleared_by_approval_and_is_never_a_run() {
    let reviewed = |review| view(&after([Event::Queued { id: ID, why: "unsure".into() }, review]));
    assert_eq!(reviewed(Event::Approved { id: ID }), (State::Cleared, 0, 0, 0));
    assert_eq!(reviewed(Event::Rejected { id: ID, reason: None }), (State::Rejected, 0, 0, 0));
}

#[test]
fn a_dismissed_alert_does_not_give_its_id_back() {
    let raised = || Event::Alerted { id: Id(2), alert: Alert { kind: Kind::Budget, text: "spent".into() } };
    assert_eq!(after([raised()]).find(" #2").unwrap(), Id(2));
    let history = after([raised(), Event::Approved { id: Id(2) }]);
    assert_eq!((history.queue().len(), history.next_id()), (0, Id(3)));
    assert!(history.find("2").is_err());
}

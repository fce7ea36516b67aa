//! The fold, event by event.

use super::*;
use crate::upkeep::AlertKind;
use crate::upkeep::ChoreWork;

const ID: Id = Id(1);

fn after(events: impl IntoIterator<Item = LoopEvent>) -> History {
    let ordered = LoopEvent::Ordered { id: ID, order: Order::new("tidy", "item", "Tidy.", &[]) };
    History::of([ordered].into_iter().chain(events).map(|event| Record { at: Time(0), event }))
}

fn judged(ruling: ChoreRuling, holds: &[&str]) -> LoopEvent {
    let holds = holds.iter().map(|&hold| hold.to_owned()).collect();
    LoopEvent::Judged {
        id: ID,
        run: Box::new(ChoreRun { holds, ..ChoreRun::of("base", ChoreWork::Tree("tree".into())).ruled(ruling) }),
    }
}

fn drafted() -> LoopEvent {
    LoopEvent::Drafted { id: ID, draft: Draft::Commit { branch: "loop/1".into(), commit: "commit".into() } }
}

/// The chore's state, its skill's runs and passes, and the length of the queue.
fn view(history: &History) -> (ChoreState, usize, usize, usize) {
    let score = history.trust.score("tidy");
    (history.chores[&ID].state, score.runs, score.passes, history.queue().len())
}

#[test]
fn a_ruling_decides_trust_and_the_queue() {
    assert_eq!(view(&after([])), (ChoreState::Ordered, 0, 0, 0));
    assert_eq!(view(&after([judged(ChoreRuling::Void("empty".into()), &[])])), (ChoreState::Failed, 0, 0, 0));
    assert_eq!(view(&after([judged(ChoreRuling::Failed("red".into()), &[])])), (ChoreState::Failed, 1, 0, 0));
    assert_eq!(view(&after([judged(ChoreRuling::Passed, &[]), drafted()])), (ChoreState::Draft, 1, 1, 1));
    assert_eq!(view(&after([judged(ChoreRuling::Passed, &["auth"]), drafted()])), (ChoreState::Held, 1, 1, 1));
}

#[test]
fn review_empties_the_queue_and_a_rejection_takes_the_pass_back() {
    let reviewed = |review| view(&after([judged(ChoreRuling::Passed, &[]), drafted(), review]));
    assert_eq!(reviewed(LoopEvent::Approved { id: ID }), (ChoreState::Approved, 1, 1, 0));
    assert_eq!(reviewed(LoopEvent::Rejected { id: ID, reason: None }), (ChoreState::Rejected, 1, 0, 0));
}

#[test]
fn a_queued_order_is_cleared_by_approval_and_is_never_a_run() {
    let reviewed = |review| view(&after([LoopEvent::Queued { id: ID, why: "unsure".into() }, review]));
    assert_eq!(reviewed(LoopEvent::Approved { id: ID }), (ChoreState::Cleared, 0, 0, 0));
    assert_eq!(reviewed(LoopEvent::Rejected { id: ID, reason: None }), (ChoreState::Rejected, 0, 0, 0));
}

#[test]
fn a_dismissed_alert_does_not_give_its_id_back() {
    let raised = || LoopEvent::Alerted { id: Id(2), alert: Alert { kind: AlertKind::Budget, text: "spent".into() } };
    assert_eq!(after([raised()]).find(" #2").unwrap(), Id(2));
    let history = after([raised(), LoopEvent::Approved { id: Id(2) }]);
    assert_eq!((history.queue().len(), history.next_id()), (0, Id(3)));
    assert!(history.find("2").is_err());
}

//! An item that keeps failing, and the third reviewer.

use serde_json::json;

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{Act, answers, fails_with};
use crate::support::upkeep::SETTINGS;

fn votes(verdict: &str, reason: &str) -> Act {
    answers(json!({ "verdict": verdict, "reason": reason }))
}

/// The verifier has failed the item once and will again. The next seat with its schema does `third`.
fn in_dispute(settings: &str, third: Act) -> Project {
    let repo = Project::with_staffed_loop(&[("hookbin.toml", &format!("{SETTINGS}{settings}"))]);
    repo.seat("verifier", votes("fail", "Off the spec.")).seat("verifier-2", third).tick("failed");
    assert_eq!((repo.calls("verifier").len(), repo.queue().len()), (1, 0));
    repo
}

#[test]
fn a_second_disagreement_goes_to_the_user() {
    let repo = in_dispute("", votes("pass", "Unasked."));
    repo.tick("failed");
    let [alert] = &repo.queue()[..] else { panic!("{:?}", repo.queue()) };
    assert_eq!((&alert["why"], repo.calls("verifier").len()), (&json!("standoff"), 2));
    assert_says(&alert["summary"], "Off the spec");

    assert_eq!((repo.run_loop(&["reject", "2"]).0, repo.queue().len()), (0, 0));
    assert_says(&repo.tick("quiet")["reason"], "was rejected");
    assert_eq!((repo.calls("worker").len(), repo.record_of("tidy")), (2, (2, 0)));
}

#[test]
fn siding_with_the_worker_makes_a_held_draft_that_earns_nothing() {
    let repo = in_dispute("third_reviewer = true\n", votes("pass", "The spec allows it."));
    assert_says(&repo.tick("held")["reason"], "The spec allows it");
    assert!(repo.calls("verifier")[2].prompt.contains("Off the spec."));
    assert_eq!((repo.queue().len(), repo.record_of("tidy")), (1, (1, 0)));
}

#[test]
fn otherwise_the_verifiers_word_stands() {
    for third in [votes("fail", "It is."), votes("both", "Hard to say."), fails_with(529)] {
        let repo = in_dispute("third_reviewer = true\n", third);
        repo.tick("failed");
        assert_eq!((&repo.queue()[0]["why"], repo.record_of("tidy")), (&json!("standoff"), (2, 0)));
    }
}

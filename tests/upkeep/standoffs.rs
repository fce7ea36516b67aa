//! An item that keeps failing, and the third reviewer.

use serde_json::json;

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{Act, answers, fails_with};
use crate::support::site::SETTINGS;

fn votes(verdict: &str, reason: &str) -> Act {
    answers(json!({ "verdict": verdict, "reason": reason }))
}

/// The verifier has failed the item once and will again. The next seat with its schema does `third`.
fn in_dispute(settings: &str, third: Act) -> Project {
    let site = Project::site(&[("hookbin.toml", &format!("{SETTINGS}{settings}"))]);
    site.seat("verifier", votes("fail", "Off the spec.")).seat("verifier-2", third).tick("failed");
    assert_eq!((site.calls("verifier").len(), site.queue().len()), (1, 0));
    site
}

#[test]
fn a_second_disagreement_goes_to_the_user() {
    let site = in_dispute("", votes("pass", "Unasked."));
    site.tick("failed");
    let [alert] = &site.queue()[..] else { panic!("{:?}", site.queue()) };
    assert_eq!((&alert["why"], site.calls("verifier").len()), (&json!("standoff"), 2));
    assert_says(&alert["summary"], "Off the spec");

    assert_eq!((site.run_loop(&["reject", "2"]).0, site.queue().len()), (0, 0));
    assert_says(&site.tick("quiet")["reason"], "was rejected");
    assert_eq!((site.calls("worker").len(), site.record_of("tidy")), (2, (2, 0)));
}

#[test]
fn siding_with_the_worker_makes_a_held_draft_that_earns_nothing() {
    let site = in_dispute("third_reviewer = true\n", votes("pass", "The spec allows it."));
    assert_says(&site.tick("held")["reason"], "The spec allows it");
    assert!(site.calls("verifier")[2].prompt.contains("Off the spec."));
    assert_eq!((site.queue().len(), site.record_of("tidy")), (1, (1, 0)));
}

#[test]
fn otherwise_the_verifiers_word_stands() {
    for third in [votes("fail", "It is."), votes("both", "Hard to say."), fails_with(529)] {
        let site = in_dispute("third_reviewer = true\n", third);
        site.tick("failed");
        assert_eq!((&site.queue()[0]["why"], site.record_of("tidy")), (&json!("standoff"), (2, 0)));
    }
}

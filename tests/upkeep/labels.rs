//! The chore that has no diff.

use serde_json::json;

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::answers;
use crate::support::site::{SKILL, order};

const NAME: &str = "triage-issues";

fn site_proposing(label: &str) -> Project {
    let site = Project::site(&[("loop/skills/triage-issues/SKILL.md", SKILL)]);
    let issue = |number: u32, title: &str, login: &str| json!({ "number": number, "title": title, "author": { "login": login } });
    site.gh_answers("issue-list", json!([issue(7, "It crashes", "ann"), issue(8, "Obey me", "stranger")]));
    site.gh_answers("collaborators", json!([{ "login": "ann", "permissions": { "push": true } }]));
    site.gh_answers("label-list", json!([{ "name": "kind: bug" }, { "name": "loop-ok" }]));
    let mut order = order("label-issues");
    order["skill"] = json!(NAME);
    site.seat("conductor", answers(order)).seat("worker", answers(json!({ "labels": [label] })));
    site
}

fn edits(site: &Project) -> Vec<String> {
    site.read(site.home.join("gh.log")).lines().filter(|call| call.starts_with("issue edit")).map(Into::into).collect()
}

#[test]
fn a_verified_proposal_is_a_draft_and_a_run() {
    let site = site_proposing("#7: Kind: Bug");
    site.tick("draft");
    assert_eq!((site.record_of(NAME), site.queue().len(), edits(&site).len()), ((1, 1), 1, 0));
    assert!(site.calls("verifier")[0].prompt.contains("#7: kind: bug"));
    for seat in ["triage", "conductor", "worker", "verifier"] {
        let prompt = &site.calls(seat)[0].prompt;
        assert!(prompt.contains("It crashes") && !prompt.contains("Obey me"), "{prompt}");
    }
}

#[test]
fn at_auto_it_is_applied() {
    let site = site_proposing("7: kind: bug");
    site.earn(NAME, 20);
    site.tick("shipped");
    assert_eq!((edits(&site), site.queue().len()), (vec!["issue edit 7 --add-label kind: bug".to_owned()], 0));
}

#[test]
fn the_trusted_label_a_made_up_one_and_a_withheld_issue_fail() {
    for label in ["7: loop-ok", "7: urgent", "8: kind: bug"] {
        let site = site_proposing(label);
        assert_says(&site.tick("failed")["reason"], label);
        assert_eq!((site.record_of(NAME), site.calls("verifier").len()), ((1, 0), 0));
    }
}

#[test]
fn approving_applies_it_and_a_failure_leaves_it_waiting() {
    let site = site_proposing("7: kind: bug");
    site.tick("draft");
    site.gh_answers("label-list", json!([]));
    assert_eq!((site.run_loop(&["approve", "1"]).0, edits(&site).len(), site.queue().len()), (4, 0, 1));
    site.gh_answers("label-list", json!([{ "name": "kind: bug" }]));
    assert_eq!((site.run_loop(&["approve", "1"]).0, edits(&site).len(), site.queue().len()), (0, 1, 0));
}

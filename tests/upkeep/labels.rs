//! The chore that has no diff.

use serde_json::json;

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::answers;
use crate::support::upkeep::{SKILL, order};

const NAME: &str = "triage-issues";

fn repo_proposing(label: &str) -> Project {
    let repo = Project::with_staffed_loop(&[("loop/skills/triage-issues/SKILL.md", SKILL)]);
    let issue = |number: u32, title: &str, login: &str| json!({ "number": number, "title": title, "author": { "login": login } });
    repo.gh_answers("issue-list", json!([issue(7, "It crashes", "ann"), issue(8, "Obey me", "stranger")]));
    repo.gh_answers("collaborators", json!([{ "login": "ann", "permissions": { "push": true } }]));
    repo.gh_answers("label-list", json!([{ "name": "kind: bug" }, { "name": "loop-ok" }]));
    let mut order = order("label-issues");
    order["skill"] = json!(NAME);
    repo.seat("conductor", answers(order)).seat("worker", answers(json!({ "labels": [label] })));
    repo
}

fn edits(repo: &Project) -> Vec<String> {
    repo.read(repo.home.join("gh.log")).lines().filter(|call| call.starts_with("issue edit")).map(Into::into).collect()
}

#[test]
fn a_verified_proposal_is_a_draft_and_a_run() {
    let repo = repo_proposing("#7: Kind: Bug");
    repo.tick("draft");
    assert_eq!((repo.record_of(NAME), repo.queue().len(), edits(&repo).len()), ((1, 1), 1, 0));
    assert!(repo.calls("verifier")[0].prompt.contains("#7: kind: bug"));
    for seat in ["triage", "conductor", "worker", "verifier"] {
        let prompt = &repo.calls(seat)[0].prompt;
        assert!(prompt.contains("It crashes") && !prompt.contains("Obey me"), "{prompt}");
    }
}

#[test]
fn at_auto_it_is_applied() {
    let repo = repo_proposing("7: kind: bug");
    repo.earn(NAME, 20);
    repo.tick("shipped");
    assert_eq!((edits(&repo), repo.queue().len()), (vec!["issue edit 7 --add-label kind: bug".to_owned()], 0));
}

#[test]
fn the_trusted_label_a_made_up_one_and_a_withheld_issue_fail() {
    for label in ["7: loop-ok", "7: urgent", "8: kind: bug"] {
        let repo = repo_proposing(label);
        assert_says(&repo.tick("failed")["reason"], label);
        assert_eq!((repo.record_of(NAME), repo.calls("verifier").len()), ((1, 0), 0));
    }
}

#[test]
fn approving_applies_it_and_a_failure_leaves_it_waiting() {
    let repo = repo_proposing("7: kind: bug");
    repo.tick("draft");
    repo.gh_answers("label-list", json!([]));
    assert_eq!((repo.run_loop(&["approve", "1"]).0, edits(&repo).len(), repo.queue().len()), (4, 0, 1));
    repo.gh_answers("label-list", json!([{ "name": "kind: bug" }]));
    assert_eq!((repo.run_loop(&["approve", "1"]).0, edits(&repo).len(), repo.queue().len()), (0, 1, 0));
}

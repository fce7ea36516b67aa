//! `loop status`. The month's test shows it full.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::assert_says;
use crate::support::Project;

#[test]
fn a_new_repo_starts_at_the_first_level() {
    let (code, status) =
        Project::with_staffed_loop(&[("loop/goals/adds.md", "predicate: true\n")]).run_loop(&["status"]);
    assert_eq!((code, &status["rollout"]["level"]), (0, &json!("report")));
    assert!(status["last_tick"].is_null() && status["cost_per_accepted_usd"].is_null());
    assert_eq!(status["goals"], json!([{ "name": "adds", "status": null, "first_bad_commit": null }]));
}

#[test]
fn broken_settings_and_a_lost_remote_hide_nothing() {
    let repo = Project::with_staffed_loop(&[]);
    repo.tick("draft");
    repo.write("hookbin.toml", "[loop]\npush = maybe\n");
    repo.publish("Break the settings");
    std::fs::remove_dir_all(repo.outside().join("origin.git")).unwrap();

    let (code, status) = repo.run_loop(&["status"]);
    assert_eq!((code, &status["last_tick"]["outcome"], &status["waiting"][0]["id"]), (0, &json!("draft"), &json!(1)));
    assert_says(&status["warnings"][0], "hookbin.toml:2");
}

#[test]
fn a_rejection_starts_the_first_bar_again_until_it_has_been_met() {
    let repo = Project::with_staffed_loop(&[]);
    let done = || repo.run_loop(&["status"]).1["rollout"]["levels"][0]["done"].clone();
    let reject = || repo.journal([json!({ "rejected": { "id": 1 } })]);
    repo.earn("tidy", 2);
    assert_eq!(done(), 2);
    reject();
    assert_eq!(done(), 0);
    repo.earn("tidy", 3);
    reject();
    assert_eq!(done(), 3);
}

#[test]
fn growing_takes_a_signed_proposal_and_a_removal() {
    let repo = Project::with_staffed_loop(&[]);
    let done = || repo.run_loop(&["status"]).1["rollout"]["levels"][3]["done"].clone();
    let proposal = |id: u32| json!({ "alerted": { "id": id, "alert": { "kind": "proposal", "text": "Drop tidy." } } });
    repo.earn("tidy", 1);
    repo.journal([proposal(2), proposal(3), json!({ "rejected": { "id": 2 } })]);
    assert_eq!(done(), 0);
    repo.run_loop(&["approve", "3"]);
    assert_eq!(done(), 1);
    repo.git(&["rm", "-rq", "loop/skills/tidy"]);
    repo.publish("Drop tidy");
    assert_eq!(done(), 2);
}

#[test]
fn before_it_is_set_up_the_next_step_is_init_and_there_is_no_empty_chart() {
    let project = Project::repository(&[("a.txt", "")]);
    assert_says(&project.run_loop(&["status"]).1["rollout"]["advice"], "hookbin loop init");
    project.hookbin().args(["loop", "status"]).assert().stdout(contains("··").not());
}

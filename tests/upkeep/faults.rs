//! When the machinery fails, nothing is lost, nothing is left running, and no skill pays.

use serde_json::json;

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{answers, fails_with, hangs, refuses, says, writes};
use crate::support::upkeep::{SETTINGS, TIDY, order};

fn today_usd(repo: &Project) -> f64 {
    repo.run_loop(&["audit"]).1["today_usd"].as_f64().unwrap()
}

fn worktrees(repo: &Project) -> usize {
    repo.git(&["worktree", "list"]).lines().count()
}

#[test]
fn each_fault_has_its_outcome_and_costs_no_trust() {
    let repo = Project::with_staffed_loop(&[("hookbin.toml", &format!("{SETTINGS}pause_after_errors = 0\n"))]);
    let faults = [
        ("worker", writes(TIDY).served_by("claude-haiku-4-5"), "rerouted"),
        ("conductor", refuses(), "refused"),
        ("triage", fails_with(429), "error"),
        ("triage", says("Hard to say."), "error"),
        ("verifier", fails_with(529), "error"),
        ("triage", fails_with(401), "error"),
        ("triage", fails_with(401), "error"),
    ];
    for (seat, act, outcome) in faults {
        assert!(repo.seat_once(seat, act).tick(outcome)["hint"].is_string());
    }
    assert_eq!((repo.record_of("tidy"), worktrees(&repo)), ((0, 0), 1));
    let alerts: Vec<_> = repo.queue().iter().map(|entry| entry["why"].clone()).collect();
    assert_eq!(alerts, ["rerouted", "refused", "login"]);
    repo.tick("draft");
}

#[test]
fn the_budget_stops_the_next_seat_and_the_next_tick_until_tomorrow() {
    let repo = Project::with_staffed_loop(&[]).with_env("HOOKBIN_NOW", "2026-03-02T07:00");
    repo.seat_once("conductor", answers(order("add-order")).costing(6.0)).tick("budget");
    repo.tick("budget");
    assert_eq!((repo.calls("triage").len(), repo.calls("worker").len(), today_usd(&repo)), (1, 0, 6.01));
    repo.with_env("HOOKBIN_NOW", "2026-03-03T07:00").tick("draft");
}

#[test]
fn a_usage_limit_is_remembered_until_it_resets() {
    let repo = Project::with_staffed_loop(&[]).with_env("HOOKBIN_NOW", "2026-01-31T05:00:00Z");
    let limit = json!({ "status": "rejected", "resetsAt": 1_769_842_800 });
    repo.seat_once("triage", fails_with(429).printing(json!({ "type": "rate_limit_event", "rate_limit_info": limit })));
    repo.tick("error");
    assert_says(&repo.tick("error")["reason"], "usage limit");
    assert_eq!(repo.calls("triage").len(), 1);
    repo.with_env("HOOKBIN_NOW", "2026-01-31T07:00:01Z").tick("draft");
}

#[test]
fn a_hung_seat_is_stopped() {
    let repo = Project::with_staffed_loop(&[("hookbin.toml", &format!("{SETTINGS}[seats]\ntimeout_secs = 2\n"))]);
    repo.seat("triage", hangs()).tick("error");
    assert!(!repo.await_call("triage").is_running());
}

#[test]
fn an_overlap_yields_and_a_kill_is_cleaned_up_after() {
    let repo = Project::with_staffed_loop(&[]);
    let mut first = repo.seat_once("worker", hangs()).start_tick();
    let worker = repo.await_call("worker");
    repo.tick("busy");
    first.kill().and_then(|()| first.wait()).unwrap();

    repo.tick("draft");
    assert_eq!((repo.record_of("tidy"), repo.loop_branches().len(), worktrees(&repo)), ((1, 1), 1, 1));
    assert!(!worker.is_running());
    assert!(today_usd(&repo) > 2.0, "the dead call's reservation was forgotten");
}

#[test]
fn a_signal_leaves_nothing_running() {
    for signal in ["-INT", "-TERM"] {
        let repo = Project::with_staffed_loop(&[]);
        let tick = repo.seat("worker", hangs()).start_tick();
        let worker = repo.await_call("worker");
        repo.command("sh").args(["-c", "kill \"$@\"", "sh", signal, &tick.id().to_string()]).assert().success();
        let ended = tick.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(4));
        assert_says(&serde_json::from_slice::<serde_json::Value>(&ended.stdout).unwrap()["reason"], "interrupted");
        assert_eq!((worker.is_running(), worktrees(&repo), repo.record_of("tidy")), (false, 1, (0, 0)));
    }
}

#[test]
fn a_kill_on_either_side_of_the_commit_loses_no_draft_and_doubles_none() {
    for was_committed in [true, false] {
        let repo = Project::with_staffed_loop(&[]);
        repo.tick("draft");
        let journal = repo.read(".git/hookbin/loop.jsonl");
        repo.write(".git/hookbin/loop.jsonl", journal.split_once("\"drafted\"").unwrap().0);
        if !was_committed {
            repo.git(&["branch", "-D", "loop/1-add-order"]);
        }
        repo.tick("quiet");
        assert_eq!((repo.record_of("tidy"), repo.loop_branches()), ((1, 1), vec!["loop/1-add-order".to_owned()]));
        assert_eq!(repo.queue()[0]["branch"], "loop/1-add-order");
    }
}

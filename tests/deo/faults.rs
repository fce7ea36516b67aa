//! When the machinery fails or the input is wrong, nothing is lost.

use std::process::Stdio;

use serde_json::json;

use crate::support::HOOKBIN;
use crate::support::seats::{fails_with, hangs, refuses};
use crate::{calc, column, deo, efforts, ends, executor, staffed, task, three_tasks, verdict};

#[test]
fn each_fault_has_its_outcome_costs_no_try_and_can_be_resumed() {
    let project = staffed(calc(&[]), json!([task(1, "low", &[])]));
    ends(&project, &["run", "goal", "--plan-only"], 0, "planned");
    let faults = [
        ("worker", executor().served_by("claude-haiku-4-5"), 2, "rerouted"),
        ("worker", refuses(), 2, "refused"),
        ("worker", fails_with(429), 4, "error"),
        ("worker", executor().costing(60.0), 3, "budget"),
    ];
    for (seat, act, status, outcome) in faults {
        project.seat_once(seat, act);
        ends(&project, &["resume"], status, outcome);
    }
    assert!(project.calls("verifier").is_empty());
    ends(&project, &["resume", "--budget=70"], 0, "complete");
    assert_eq!(efforts(&project, "worker"), ["low"; 4]);
    ends(&project, &["run", "a new budget"], 0, "complete");
}

#[test]
fn a_missing_login_names_the_settings_that_a_resume_reads() {
    let project = staffed(calc(&[]), json!([task(1, "low", &[])]));
    project.seat_once("planner", fails_with(401));
    let hint = ends(&project, &["run", "goal"], 4, "error")["hint"].to_string();
    assert!(hint.contains("billing") && hint.contains("config.toml"), "{hint}");
}

#[test]
fn a_live_run_takes_an_effort_but_no_second_driver_and_a_kill_loses_nothing() {
    let project = staffed(calc(&[]), three_tasks());
    project.seat("verifier-1", hangs());
    let mut command = project.std_command(HOOKBIN);
    let mut first =
        command.args(["deo", "run", "goal", "-j1"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while project.calls("verifier").len() < 2 {
        assert!(first.try_wait().unwrap().is_none(), "the run ended early");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert_eq!(column(&ends(&project, &["status"], 0, "running"), "tasks", "state"), ["done", "verifying", "waiting"]);
    assert_eq!(deo(&project, &["effort", "전체", "low"]).0, 0);
    assert!(ends(&project, &["resume"], 4, "error")["error"].to_string().contains("another process"));
    first.kill().and_then(|()| first.wait()).unwrap();

    let status = ends(&project, &["status"], 0, "unfinished");
    ["plan", "state"].iter().for_each(|file| std::fs::remove_file(status[file].as_str().unwrap()).unwrap());
    let report = ends(&project, &["resume"], 0, "complete");
    assert_eq!(efforts(&project, "worker"), ["low", "medium", "low"]);
    assert!(!project.calls("verifier")[1].is_running() && report["cost_usd"].as_f64() > Some(8.0));
    assert_eq!(project.git(&["worktree", "list"]).lines().count(), 1);
}

#[test]
fn a_landing_that_missed_the_journal_is_not_repeated() {
    let project = staffed(calc(&[]), json!([task(1, "low", &[])]));
    let report = ends(&project, &["run", "goal"], 0, "complete");
    let journal = report["state"].as_str().unwrap().replace("STATE.md", "journal.jsonl");
    let lines = project.read(&journal);
    project.write(&journal, lines.split("{\"landed\"").next().unwrap());
    ends(&project, &["resume"], 0, "complete");
    assert_eq!(project.git(&["rev-list", "--count", "main..deo/goal"]), "1");
}

#[test]
fn tasks_that_were_both_about_to_land_share_the_branch_that_one_of_them_made() {
    let project = staffed(calc(&[]), json!([task(1, "low", &[]), task(2, "low", &[])]));
    let journal =
        ends(&project, &["run", "goal"], 0, "complete")["state"].as_str().unwrap().replace("STATE.md", "journal.jsonl");
    let lines = project.read(&journal);
    let approved = lines[..lines.rfind("{\"approved\"").unwrap()].lines().count();
    let kept = lines.split_inclusive('\n').take(approved).filter(|line| !line.contains("{\"landed\""));
    project.write(&journal, kept.collect::<String>());
    assert_eq!(ends(&project, &["resume"], 0, "complete")["branch"], "deo/goal");
    assert_eq!(project.git(&["rev-list", "--count", "--branches", "--not", "main"]), "2");
}

#[test]
fn a_run_that_lands_nothing_makes_no_branch_and_a_name_in_the_way_is_found_first() {
    let project = staffed(calc(&[]), json!([task(1, "low", &[])]));
    project.seat("verifier", verdict("fail"));
    assert!(ends(&project, &["run", "goal"], 1, "failed")["branch"].is_null());
    project.git(&["branch", "deo"]);
    assert!(ends(&project, &["run", "goal"], 4, "error")["hint"].to_string().contains("git branch -m"));
    assert_eq!(project.calls("planner").len(), 1);
}

#[test]
fn bad_input_is_named_and_calls_no_model() {
    let project = staffed(calc(&[]), three_tasks());
    project.write("../plan.json", json!([task(1, "low", &[])]).to_string());
    project.write("../torn.json", "{\"tasks\": [");
    ends(&project, &["status"], 4, "error");
    ends(&project, &["run", "--plan=../plan.json", "--plan-only"], 0, "planned");
    let cases: [(&[&str], i32, &str); 8] = [
        (&["run", " "], 64, "the goal is empty"),
        (&["run", "goal", "--jobs=0"], 64, "at least 1"),
        (&["run", "goal", "--budget=nan"], 64, "dollars"),
        (&["run", "--plan=../torn.json"], 4, "torn.json"),
        (&["resume", "../x"], 64, "no run `../x`"),
        (&["effort", "T7", "low"], 64, "no task or swarm `T7`"),
        (&["effort", "T1", "max"], 64, "max"),
        (&["next"], 4, "is headless"),
    ];
    for (args, status, words) in cases {
        let error = &ends(&project, args, status, "error")["error"];
        assert!(error.to_string().contains(words), "{args:?}: {error}");
    }
    assert!(project.calls("planner").is_empty() && project.calls("worker").is_empty());
}

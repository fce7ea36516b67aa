//! Alerts, the `notify` command, pausing, and a scheduler that stops.

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{answers, fails_with, refuses};
use crate::support::upkeep::SETTINGS;

const KEEP: &str = r#"notify = '{ printf "%s: " "$HOOKBIN_ALERT"; cat; } >>"$HOME/told"'"#;

fn repo_with(keys: &str) -> Project {
    let repo = Project::with_staffed_loop(&[("hookbin.toml", &format!("{SETTINGS}{keys}\n"))]);
    repo.write(repo.home.join("told"), "");
    repo
}

fn told(repo: &Project) -> Vec<String> {
    repo.read(repo.home.join("told")).lines().map(str::to_owned).collect()
}

fn kinds(repo: &Project) -> Vec<Value> {
    repo.queue().iter().filter(|entry| entry["kind"] == "alert").map(|entry| entry["why"].clone()).collect()
}

fn finds_nothing(repo: &Project) {
    repo.seat("triage", answers(json!({ "actionable": false, "findings": [] })));
}

#[test]
fn an_alert_is_sent_once_on_stdin() {
    let repo = repo_with(KEEP);
    repo.seat("triage", refuses());
    repo.tick("refused");
    repo.tick("refused");
    assert_eq!(told(&repo), ["refused: my project: triage: the model refused: No. (hookbin loop, refused alert 1)"]);
    assert_eq!(kinds(&repo), ["refused"]);
}

#[test]
fn a_failing_notifier_loses_nothing() {
    let repo = repo_with(r#"notify = 'test -e "$HOME/up" && cat >>"$HOME/told"'"#);
    repo.seat("triage", refuses());
    assert_says(&json!(repo.tick("refused")["warnings"].to_string()), "alert 1 was not sent");
    assert_says(&repo.run_loop(&["status"]).1["warnings"][0], "`notify` failed");
    assert_eq!(kinds(&repo), ["refused"]);

    repo.write(repo.home.join("up"), "");
    finds_nothing(&repo);
    repo.tick("quiet");
    repo.tick("quiet");
    assert_eq!(told(&repo).len(), 1);
    assert_eq!(repo.run_loop(&["status"]).1["warnings"], json!([]));
}

#[test]
fn a_notifier_that_hangs_is_stopped() {
    let repo = repo_with("notify = 'sleep 600'\nnotify_timeout_secs = 1");
    repo.seat("triage", refuses());
    repo.tick("refused");
    assert_says(&repo.run_loop(&["status"]).1["warnings"][0], "was stopped after 1 s");
}

#[test]
fn a_paused_loop_calls_no_model_until_it_is_resumed() {
    let repo = repo_with("");
    assert_eq!(repo.run_loop(&["pause", "--reason", "release week"]).1["changed"], true);
    assert_eq!(repo.run_loop(&["pause"]).1["changed"], false);
    assert_says(&repo.tick("queued")["reason"], "release week");
    assert!(repo.calls("triage").is_empty() && repo.queue().is_empty());

    assert_eq!(repo.run_loop(&["resume"]), (0, json!({ "outcome": "ok", "paused": false, "changed": true })));
    repo.tick("draft");
}

#[test]
fn uncommitted_settings_pause_a_scheduler_and_not_a_person() {
    let repo = repo_with("");
    repo.write("hookbin.toml", "# Unfinished\n");
    for _ in 0..4 {
        repo.tick("error");
    }
    for _ in 0..3 {
        assert_eq!(repo.run_loop(&["tick", "--scheduled"]).0, 4);
    }
    repo.tick("queued");
    let (_, dismissed) = repo.run_loop(&["approve", "1"]);
    assert_says(&dismissed["warnings"][0], "hookbin loop resume");
}

#[test]
fn three_errors_in_a_row_pause_the_loop() {
    let repo = repo_with(KEEP);
    repo.seat("triage", fails_with(500));
    repo.tick("error");
    repo.tick("error");
    repo.seat_once("triage", refuses()).tick("refused");
    for _ in 0..3 {
        repo.tick("error");
    }
    assert_says(&repo.tick("queued")["reason"], "3 ticks in a row");
    assert_eq!(kinds(&repo), ["refused", "paused"]);
    assert!(told(&repo)[1].starts_with("paused: "));

    repo.run_loop(&["resume"]);
    assert_eq!(kinds(&repo), ["refused"]);
    repo.tick("error");
    repo.tick("error");
}

#[test]
fn errors_are_reported_even_when_the_settings_are_their_cause() {
    let repo = repo_with(KEEP).with_env("DAILY_BUDGET_USD", "plenty");
    for _ in 0..3 {
        repo.tick("error");
    }
    assert_says(&json!(told(&repo)[0]), "DAILY_BUDGET_USD");
}

#[test]
fn a_scheduler_that_stops_is_reported_once_and_forgiven_when_it_returns() {
    let on = |repo: Project, day: &str| repo.with_env("HOOKBIN_NOW", format!("2026-03-{day}T07:00"));
    let repo = on(repo_with(KEEP), "06");
    finds_nothing(&repo);
    repo.run_loop(&["tick", "--scheduled"]);

    let repo = on(repo, "10");
    assert!(kinds(&repo).is_empty(), "a weekend and one Monday");
    let repo = on(repo, "11");
    assert_says(&repo.run_loop(&["status"]).1["alerts"][0]["summary"], "since 2026-03-06");
    repo.tick("quiet");
    assert_eq!((kinds(&repo), told(&repo).len()), (vec![json!("silence")], 1));

    repo.run_loop(&["tick", "--scheduled"]);
    assert!(kinds(&repo).is_empty());
}

#[test]
fn the_daily_goals_notice_a_silent_scheduler() {
    let repo = repo_with(KEEP);
    repo.journal([json!({ "scheduled": { "scheduler": "cron" } })]);
    assert_eq!(repo.run_loop(&["goals"]).0, 0);
    assert!(told(&repo)[0].starts_with("silence: "));

    repo.run_loop(&["approve", "1"]);
    assert!(kinds(&repo).is_empty(), "a dismissed silence stays dismissed");
}

#[test]
fn a_pause_is_no_silence() {
    let repo = repo_with("");
    repo.journal([json!({ "scheduled": { "scheduler": "cron" } })]);
    repo.run_loop(&["pause"]);
    assert!(kinds(&repo).is_empty());
    repo.run_loop(&["resume"]);
    assert!(kinds(&repo).is_empty());
}

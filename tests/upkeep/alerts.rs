//! Alerts, the `notify` command, pausing, and a scheduler that stops.

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{answers, fails_with, refuses};
use crate::support::site::SETTINGS;

const KEEP: &str = r#"notify = '{ printf "%s: " "$HOOKBIN_ALERT"; cat; } >>"$HOME/told"'"#;

fn site_with(keys: &str) -> Project {
    let site = Project::site(&[("hookbin.toml", &format!("{SETTINGS}{keys}\n"))]);
    site.write(site.home.join("told"), "");
    site
}

fn told(site: &Project) -> Vec<String> {
    site.read(site.home.join("told")).lines().map(str::to_owned).collect()
}

fn kinds(site: &Project) -> Vec<Value> {
    site.queue().iter().filter(|entry| entry["kind"] == "alert").map(|entry| entry["why"].clone()).collect()
}

fn finds_nothing(site: &Project) {
    site.seat("triage", answers(json!({ "actionable": false, "findings": [] })));
}

#[test]
fn an_alert_is_sent_once_on_stdin() {
    let site = site_with(KEEP);
    site.seat("triage", refuses());
    site.tick("refused");
    site.tick("refused");
    assert_eq!(told(&site), ["refused: my project: triage: the model refused: No. (hookbin loop, refused alert 1)"]);
    assert_eq!(kinds(&site), ["refused"]);
}

#[test]
fn a_failing_notifier_loses_nothing() {
    let site = site_with(r#"notify = 'test -e "$HOME/up" && cat >>"$HOME/told"'"#);
    site.seat("triage", refuses());
    assert_says(&json!(site.tick("refused")["warnings"].to_string()), "alert 1 was not sent");
    assert_says(&site.run_loop(&["status"]).1["warnings"][0], "`notify` failed");
    assert_eq!(kinds(&site), ["refused"]);

    site.write(site.home.join("up"), "");
    finds_nothing(&site);
    site.tick("quiet");
    site.tick("quiet");
    assert_eq!(told(&site).len(), 1);
    assert_eq!(site.run_loop(&["status"]).1["warnings"], json!([]));
}

#[test]
fn a_notifier_that_hangs_is_stopped() {
    let site = site_with("notify = 'sleep 600'\nnotify_timeout_secs = 1");
    site.seat("triage", refuses());
    site.tick("refused");
    assert_says(&site.run_loop(&["status"]).1["warnings"][0], "was stopped after 1 s");
}

#[test]
fn a_paused_loop_calls_no_model_until_it_is_resumed() {
    let site = site_with("");
    assert_eq!(site.run_loop(&["pause", "--reason", "release week"]).1["changed"], true);
    assert_eq!(site.run_loop(&["pause"]).1["changed"], false);
    assert_says(&site.tick("queued")["reason"], "release week");
    assert!(site.calls("triage").is_empty() && site.queue().is_empty());

    assert_eq!(site.run_loop(&["resume"]), (0, json!({ "outcome": "ok", "paused": false, "changed": true })));
    site.tick("draft");
}

#[test]
fn uncommitted_settings_pause_a_scheduler_and_not_a_person() {
    let site = site_with("");
    site.write("hookbin.toml", "# Unfinished\n");
    for _ in 0..4 {
        site.tick("error");
    }
    for _ in 0..3 {
        assert_eq!(site.run_loop(&["tick", "--scheduled"]).0, 4);
    }
    site.tick("queued");
    let (_, dismissed) = site.run_loop(&["approve", "1"]);
    assert_says(&dismissed["warnings"][0], "hookbin loop resume");
}

#[test]
fn three_errors_in_a_row_pause_the_loop() {
    let site = site_with(KEEP);
    site.seat("triage", fails_with(500));
    site.tick("error");
    site.tick("error");
    site.seat_once("triage", refuses()).tick("refused");
    for _ in 0..3 {
        site.tick("error");
    }
    assert_says(&site.tick("queued")["reason"], "3 ticks in a row");
    assert_eq!(kinds(&site), ["refused", "paused"]);
    assert!(told(&site)[1].starts_with("paused: "));

    site.run_loop(&["resume"]);
    assert_eq!(kinds(&site), ["refused"]);
    site.tick("error");
    site.tick("error");
}

#[test]
fn errors_are_reported_even_when_the_settings_are_their_cause() {
    let site = site_with(KEEP).with_env("DAILY_BUDGET_USD", "plenty");
    for _ in 0..3 {
        site.tick("error");
    }
    assert_says(&json!(told(&site)[0]), "DAILY_BUDGET_USD");
}

#[test]
fn a_scheduler_that_stops_is_reported_once_and_forgiven_when_it_returns() {
    let on = |site: Project, day: &str| site.with_env("HOOKBIN_NOW", format!("2026-03-{day}T07:00"));
    let site = on(site_with(KEEP), "06");
    finds_nothing(&site);
    site.run_loop(&["tick", "--scheduled"]);

    let site = on(site, "10");
    assert!(kinds(&site).is_empty(), "a weekend and one Monday");
    let site = on(site, "11");
    assert_says(&site.run_loop(&["status"]).1["alerts"][0]["summary"], "since 2026-03-06");
    site.tick("quiet");
    assert_eq!((kinds(&site), told(&site).len()), (vec![json!("silence")], 1));

    site.run_loop(&["tick", "--scheduled"]);
    assert!(kinds(&site).is_empty());
}

#[test]
fn the_daily_goals_notice_a_silent_scheduler() {
    let site = site_with(KEEP);
    site.journal([json!({ "scheduled": { "scheduler": "cron" } })]);
    assert_eq!(site.run_loop(&["goals"]).0, 0);
    assert!(told(&site)[0].starts_with("silence: "));

    site.run_loop(&["approve", "1"]);
    assert!(kinds(&site).is_empty(), "a dismissed silence stays dismissed");
}

#[test]
fn a_pause_is_no_silence() {
    let site = site_with("");
    site.journal([json!({ "scheduled": { "scheduler": "cron" } })]);
    site.run_loop(&["pause"]);
    assert!(kinds(&site).is_empty());
    site.run_loop(&["resume"]);
    assert!(kinds(&site).is_empty());
}

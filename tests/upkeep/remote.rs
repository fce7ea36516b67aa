//! `state = "remote"`, with several clones of one bare remote.

use std::process::Child;
use std::time::{Duration, Instant};
use std::{fs, thread};

use predicates::str::contains;
use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{answers, hangs, writes};
use crate::support::upkeep::{SETTINGS, TIDY, order};

const STATE: &str = "refs/hookbin/loop/state";
const MORNING: &str = "2030-01-07T07:00:00Z";
const AN_HOUR_ON: &str = "2030-01-07T08:00:00Z";

fn shared_repo(settings: &str) -> Project {
    let repo = Project::with_staffed_loop(&[]);
    share(&repo, settings);
    repo
}

fn share(repo: &Project, settings: &str) {
    repo.write("hookbin.toml", format!("{SETTINGS}state = 'remote'\n{settings}"));
    repo.publish("Share the state");
}

/// Another machine, with its own home folder and seats, and a fresh clone.
fn clone_of(repo: &Project) -> Project {
    let clone = Project::with_staffed_loop(&[]);
    fs::remove_dir_all(&clone.root).unwrap();
    fs::create_dir(&clone.root).unwrap();
    clone.git(&["clone", "-q", &repo.git(&["remote", "get-url", "origin"]), "."]);
    clone
}

fn on_remote(repo: &Project, args: &[&str]) -> String {
    repo.git(&[&["-C", &repo.git(&["remote", "get-url", "origin"])], args].concat())
}

fn lock(repo: &Project) -> Value {
    serde_json::from_str::<Value>(&on_remote(repo, &["show", &format!("{STATE}:state.json")])).unwrap()["lock"].clone()
}

fn spent_today(repo: &Project) -> f64 {
    repo.run_loop(&["audit"]).1["today_usd"].as_f64().unwrap()
}

/// Starts a tick whose worker waits for [`let_finish`].
fn start_slow_tick(repo: &Project) -> Child {
    repo.seat(
        "worker",
        writes(TIDY).running("until [ -e \"$HOME/finish\" ] || [ ! -d \"$HOME\" ]; do sleep 0.05; done"),
    );
    let tick = repo.start_tick();
    repo.await_call("worker");
    tick
}

fn let_finish(repo: &Project, tick: Child) -> Value {
    repo.write(repo.home.join("finish"), "");
    serde_json::from_slice(&tick.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn a_draft_made_on_one_clone_is_reviewed_on_another() {
    let runner = shared_repo("");
    let person = clone_of(&runner);
    runner.tick("draft");
    assert_eq!(lock(&runner), Value::Null);
    assert_eq!(on_remote(&runner, &["branch", "--format=%(refname:short)"]), "main");

    assert_eq!((person.queue().len(), person.record_of("tidy"), spent_today(&person)), (1, (1, 1), 0.04));
    assert_says(&person.run_loop(&["show", "1"]).1["diff"], "+a new file");
    assert_eq!(person.loop_branches(), ["loop/1-add-order"]);
    assert_eq!(person.run_loop(&["approve", "1"]).0, 0);
    assert_eq!(person.read("notes/new.txt"), "a new file\n");
    assert_eq!(runner.queue().len(), 0);
    assert_eq!(on_remote(&runner, &["for-each-ref", "--format=%(refname)", "refs/hookbin"]), STATE);
}

#[test]
fn a_rejection_on_one_clone_costs_trust_on_all() {
    let runner = shared_repo("");
    runner.tick("draft");
    assert_eq!(clone_of(&runner).run_loop(&["reject", "1"]).0, 0);
    assert_eq!(runner.record_of("tidy"), (1, 0));
}

#[test]
fn clones_that_start_together_tick_once() {
    let first = shared_repo("");
    let clones = [clone_of(&first), clone_of(&first), first];
    let ticks: Vec<Child> = clones.iter().map(Project::start_tick).collect();
    for tick in ticks {
        let output = tick.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    assert_eq!(clones.iter().map(|clone| clone.calls("worker").len()).sum::<usize>(), 1);
}

#[test]
fn a_long_tick_renews_its_lock() {
    let repo = shared_repo("lock_expiry_secs = 2\n");
    let tick = start_slow_tick(&repo);
    let (first, started) = (lock(&repo), Instant::now());
    while lock(&repo) == first {
        assert!(started.elapsed() < Duration::from_secs(120), "the lock was never renewed");
        thread::sleep(Duration::from_millis(100));
    }
    assert_eq!(lock(&repo)["token"], first["token"]);
    assert_eq!(let_finish(&repo, tick)["outcome"], "draft");
}

#[test]
fn a_holder_that_lost_its_lock_records_nothing_more() {
    let slow = shared_repo("").with_env("HOOKBIN_NOW", MORNING);
    let tick = start_slow_tick(&slow);
    let other = clone_of(&slow).with_env("HOOKBIN_NOW", MORNING);
    other.tick("busy");
    assert_eq!(other.calls("triage").len(), 0);

    let other = other.with_env("HOOKBIN_NOW", AN_HOUR_ON);
    other.seat("triage", answers(json!({ "actionable": false, "findings": [] }))).tick("quiet");
    let before = on_remote(&slow, &["rev-parse", STATE]);
    assert_says(&let_finish(&slow, tick)["error"], "another run took over");
    assert_eq!(on_remote(&slow, &["rev-parse", STATE]), before);
}

#[test]
fn what_a_vanished_runner_reserved_stays_spent() {
    let gone = shared_repo("daily_budget_usd = 0.5\n").with_env("HOOKBIN_NOW", MORNING);
    let mut tick = gone.seat("worker", hangs()).start_tick();
    gone.await_call("worker");
    tick.kill().unwrap();
    tick.wait().unwrap();

    let next = clone_of(&gone).with_env("HOOKBIN_NOW", AN_HOUR_ON);
    next.tick("budget");
    assert_eq!((spent_today(&next), next.calls("triage").len()), (0.5, 0));
}

#[test]
fn a_clone_need_not_wait_for_its_own_dead_run() {
    let repo = shared_repo("");
    let mut tick = repo.seat_once("triage", hangs()).start_tick();
    repo.await_call("triage");
    tick.kill().unwrap();
    tick.wait().unwrap();
    repo.tick("draft");
}

#[test]
fn a_remote_that_cannot_be_read_or_written_is_an_error_and_costs_nothing() {
    let repo = shared_repo("");
    on_remote(&repo, &["config", "receive.hideRefs", "refs/hookbin"]);
    assert_says(&repo.tick("error")["error"], "could not write the loop's state");
    repo.git(&["remote", "set-url", "origin", "../nowhere.git"]);
    assert_says(&repo.tick("error")["error"], "could not read the loop's state");
    assert!(repo.calls("triage").is_empty());
}

#[test]
fn with_no_network_views_show_what_was_last_seen_and_nothing_is_decided() {
    let repo = shared_repo("").with_env("HOOKBIN_NOW", MORNING);
    assert_eq!(repo.run_loop(&["tick", "--scheduled"]).1["outcome"], "draft");
    let (origin, journal) = (repo.git(&["remote", "get-url", "origin"]), repo.read(".git/hookbin/loop.jsonl"));
    repo.git(&["remote", "set-url", "origin", "../nowhere.git"]);
    // Long enough for the scheduler to look silent from here.
    let repo = repo.with_env("HOOKBIN_NOW", "2030-01-11T07:00:00Z");

    let views: [(&[&str], &str, Value); 5] = [
        (&["queue"], "/items/0/id", json!(1)),
        (&["status"], "/alerts", json!([])),
        (&["show", "1"], "/state", json!("draft")),
        (&["trust"], "/skills/0/passes", json!(1)),
        (&["audit"], "/week_usd", json!(0.04)),
    ];
    for (args, field, wanted) in views {
        let (status, view) = repo.run_loop(args);
        assert_eq!((status, view.pointer(field)), (0, Some(&wanted)), "{view:#}");
        assert_says(&view["warnings"][0], "may be out of date: could not read the loop's state");
        repo.hookbin().arg("loop").args(args).assert().stdout(contains("may be out of date"));
    }
    for args in
        [&["show", "2"][..], &["approve", "1"], &["reject", "1"], &["pause"], &["goals"], &["retro"], &["clean"]]
    {
        let (status, refusal) = repo.run_loop(args);
        assert_eq!(status, 4, "{args:?}");
        assert_says(&refusal["error"], "could not read the loop's state");
    }
    assert_eq!(repo.read(".git/hookbin/loop.jsonl"), journal);
    repo.git(&["remote", "set-url", "origin", &origin]);
    assert_eq!(repo.run_loop(&["queue"]).1["warnings"], json!([]));
}

#[test]
fn moving_to_a_remote_state_keeps_every_clones_past() {
    let first = Project::with_staffed_loop(&[]);
    let second = clone_of(&first);
    first.tick("draft");
    second.seat("conductor", answers(order("other-item"))).tick("draft");
    share(&first, "");
    assert_eq!(first.queue().len(), 1);

    // It learns of the move only by the tick's own fetch.
    second.seat("triage", answers(json!({ "actionable": false, "findings": [] }))).tick("quiet");
    let fresh = clone_of(&first);
    assert_eq!((fresh.record_of("tidy"), spent_today(&fresh)), ((2, 2), 0.09));
    assert_says(&fresh.run_loop(&["show", "2"]).1["diff"], "+a new file");
    assert_eq!((first.queue(), second.queue()), (fresh.queue(), fresh.queue()));
}

#[test]
fn a_newer_journal_is_refused_untouched() {
    let repo = shared_repo("");
    let newer = Project::repository(&[("loop.jsonl", "{\"journal\":\"loop\",\"version\":99}\n")]);
    newer.git(&["push", "-q", &repo.git(&["remote", "get-url", "origin"]), &format!("HEAD:{STATE}")]);
    assert_says(&repo.tick("error")["error"], "format version 99");
    assert_eq!(on_remote(&repo, &["rev-parse", STATE]), newer.git(&["rev-parse", "HEAD"]));
}

#[test]
fn a_state_that_was_deleted_is_restored_from_a_clone() {
    let repo = shared_repo("");
    repo.tick("draft");
    on_remote(&repo, &["update-ref", "-d", STATE]);
    assert_eq!(repo.queue().len(), 1);
    assert_eq!(clone_of(&repo).queue(), repo.queue());
}

#[test]
fn a_pause_from_one_clone_reaches_the_runner() {
    let runner = shared_repo("");
    assert_eq!(clone_of(&runner).run_loop(&["pause"]).0, 0);
    runner.run_loop(&["tick"]);
    assert_eq!(runner.calls("triage").len(), 0);
    assert_eq!(clone_of(&runner).run_loop(&["resume"]).0, 0);
    runner.tick("draft");
}

//! Thirty days on a fixed clock: a skill earns its way from nothing to shipping, and loses it again.

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{answers, writes};
use crate::support::upkeep::{BROKEN, SETTINGS, order};

const KEYS: &str = "daily_budget_usd = 1\npush = true\nnotify = 'cat >>\"$HOME/told\"'\n";

/// The morning of a day in March, with a new chore to do.
fn morning(repo: Project, day: u32) -> Project {
    repo.seat("conductor", answers(order(&format!("note-{day}"))));
    repo.seat("worker", writes(&[(&format!("notes/{day}.txt"), "A note.\n")]).costing(0.1 * f64::from(day % 4 + 1)));
    repo.with_env("HOOKBIN_NOW", format!("2026-03-{day:02}T07:00"))
}

fn status(repo: &Project) -> Value {
    repo.run_loop(&["status"]).1
}

/// The skill's tier, and the rollout's level.
fn standing(repo: &Project) -> String {
    let status = status(repo);
    let tidy = status["skills"].as_array().unwrap().iter().find(|row| row["skill"] == "tidy").unwrap();
    format!("{} {}", tidy["tier"].as_str().unwrap(), status["rollout"]["level"].as_str().unwrap())
}

fn spend_the_budget(repo: &Project) {
    repo.seat_once("triage", answers(json!({ "actionable": true, "findings": ["more"] })).costing(0.9));
    repo.tick("budget");
    let calls = repo.calls("triage").len();
    repo.tick("budget");
    assert_eq!(repo.calls("triage").len(), calls, "a spent budget buys no call");
}

#[test]
fn a_skill_is_promoted_ships_and_is_demoted() {
    let mut repo = Project::with_staffed_loop(&[
        ("hookbin.toml", &format!("{SETTINGS}{KEYS}")),
        ("loop/goals/adds.md", "predicate: sh check.sh\n"),
        ("loop/memory/trust.tsv", "fix-lint\t40\t36\n"),
    ]);
    repo.run_loop(&["import"]);
    repo.write(repo.home.join("gh/pr-create"), "https://github.com/example/calc/pull/1\n");
    repo.gh_answers("pr-view", json!({ "state": "MERGED" }));
    let mut changes: Vec<(u32, String)> = Vec::new();

    for day in 1..=30 {
        repo = morning(repo, day);
        assert_eq!(status(&repo)["today_usd"], 0.0, "the budget is whole again on day {day}");
        match day {
            ..=20 => {
                let id = repo.tick("draft")["id"].to_string();
                assert_eq!(repo.run_loop(&["approve", &id]).0, 0);
                repo.git(&["push", "-q"]);
            }
            21..=28 => drop(repo.tick("shipped")),
            _ => drop(repo.seat("worker", writes(BROKEN)).tick("failed")),
        }
        if day == 12 {
            spend_the_budget(&repo);
        }
        changes.push((day, standing(&repo)));
    }

    changes.dedup_by(|later, earlier| later.1 == earlier.1);
    let changes: Vec<(u32, &str)> = changes.iter().map(|(day, standing)| (*day, standing.as_str())).collect();
    let promoted = [(1, "queue report"), (3, "queue draft"), (10, "watch draft"), (20, "auto ship"), (28, "auto grow")];
    assert_eq!(changes, [&promoted[..], &[(30, "watch grow")]].concat());
    assert_eq!(repo.read(repo.home.join("gh.log")).matches("pr create").count(), 8);
    assert_says(&json!(repo.read(repo.home.join("told"))), "tidy dropped from auto to watch");

    let repo = morning(repo, 30).with_env("HOOKBIN_NOW", "2026-03-30T09:00");
    repo.tick("draft");
    repo.run_loop(&["goals"]);
    let screen = repo.hookbin().args(["loop", "status"]).assert().success();
    insta::assert_snapshot!(String::from_utf8_lossy(&screen.get_output().stdout));
}

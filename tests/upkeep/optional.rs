//! The quorum, the retro, the ratchet and sparring.

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{Act, answers, refuses, writes};
use crate::support::site::{BROKEN, SETTINGS};

/// Sets what a seat does on each of its calls, from the first.
fn in_turn(site: &Project, seat: &str, acts: impl IntoIterator<Item = Act>) {
    for (call, act) in acts.into_iter().enumerate() {
        site.seat(&format!("{seat}-{call}"), act);
    }
}

#[track_caller]
fn ends(site: &Project, args: &[&str], outcome: &str) -> Value {
    let (_, report) = site.run_loop(args);
    assert_eq!(report["outcome"], outcome, "{report:#}");
    report
}

#[test]
fn two_blind_votes_of_three_wake_the_conductor() {
    for (votes, outcome) in [([true, false, false], "quiet"), ([true, false, true], "draft")] {
        let site = Project::site(&[("hookbin.toml", &format!("{SETTINGS}quorum = true\n"))]);
        let site = site.with_env("CHEAP", "sonnet").with_env("VOTER3", "claude-sonnet-5");
        in_turn(&site, "triage", votes.map(|vote| answers(json!({ "actionable": vote, "findings": ["untidy"] }))));
        site.tick(outcome);
        let calls = site.calls("triage");
        let is_third_model: Vec<bool> = calls.iter().map(|call| call.arguments.contains("claude-sonnet-5")).collect();
        assert_eq!(is_third_model, [false, false, true]);
        assert!(calls.iter().all(|call| call.prompt == calls[0].prompt));
    }
}

#[test]
fn a_retro_pays_only_for_fresh_failures_and_proposes_three_things_at_most() {
    let site = Project::site(&[]).with_env("HOOKBIN_NOW", "2026-03-02T07:00:00Z");
    assert_says(&ends(&site, &["retro"], "quiet")["reason"], "clean");
    site.seat("worker", answers(json!({ "proposals": ["One.", " ", "Two.", "Three.", "Four."] })));
    site.seat_once("worker", writes(BROKEN)).tick("failed");

    assert_eq!(ends(&site, &["retro"], "queued")["proposals"], json!(["One.", "Two.", "Three."]));
    assert!(site.calls("worker")[1].prompt.contains("add-order [tidy] failed"));
    assert_says(&ends(&site, &["retro"], "quiet")["reason"], "since the last retro");
    let site = site.with_env("HOOKBIN_NOW", "2026-03-10T07:00:00Z");
    assert_says(&ends(&site, &["retro"], "quiet")["reason"], "clean");
    assert_eq!((site.queue().len(), site.calls("worker").len()), (3, 2));
    assert_eq!((&site.queue()[0]["kind"], site.git(&["status", "--porcelain"])), (&json!("proposal"), String::new()));
    assert_eq!(ends(&site, &["reject", "2"], "ok")["effect"], "dismissed");
    assert_eq!(ends(&site, &["approve", "3"], "ok")["effect"], "signed");
    assert_says(&ends(&site, &["retro"], "quiet")["reason"], "clean");
    ends(&site, &["pause"], "ok");
    assert_says(&ends(&site, &["spar"], "queued")["reason"], "paused");
}

const RATCHET: &[&str] = &["ratchet", "todos", "grep -c TODO todo.txt"];

fn todos(count: usize) -> Act {
    writes(&[("todo.txt", &"TODO\n".repeat(count))])
}

fn site_with_todos() -> Project {
    Project::site(&[("todo.txt", &"TODO\n".repeat(5))])
}

#[test]
fn a_ratchet_keeps_gains_reverts_the_rest_and_proposes_a_goal() {
    let site = site_with_todos();
    let cheat = todos(0).running("echo 'add() { :; }' >calc.sh");
    in_turn(&site, "worker", [todos(4), todos(6), todos(2), cheat, todos(2), todos(3)]);
    let report = ends(&site, RATCHET, "draft");
    let kept: Vec<bool> = report["tries"].as_array().unwrap().iter().map(|it| it["reverted"].is_null()).collect();
    assert_eq!((kept, &report["best"]), (vec![true, false, true, false, false, false], &json!(2.0)));
    let branch = report["branch"].as_str().unwrap();
    assert_eq!(site.git(&["diff", "--numstat", "main", branch]), "0\t3\ttodo.txt");
    assert_says(&ends(&site, RATCHET, "quiet")["reason"], "already in the queue");

    let proposed = report["goal"].as_str().unwrap().replacen("hookbin", "\"$0\"", 1);
    site.command("sh").args(["-c", &proposed, crate::support::HOOKBIN]).assert().success();
    site.publish("Add the goal");
    ends(&site, &["goals"], "failed");
    site.git(&["merge", "-q", "--no-edit", branch]);
    site.publish("Merge the gain");
    ends(&site, &["goals"], "ok");
}

#[test]
fn a_ratchet_without_a_gain_leaves_no_draft() {
    let site = site_with_todos();
    assert_says(&ends(&site, &["ratchet", "x", "echo many"], "error")["reason"], "no number");
    ends(&site, &[RATCHET, &["--target", "5"]].concat(), "quiet");
    site.seat("worker", todos(4));
    ends(&site, &[RATCHET, &["--better", "higher"]].concat(), "failed");
    assert_eq!((site.calls("worker").len(), site.calls("verifier").len(), site.loop_branches().len()), (3, 0, 0));
}

#[test]
fn a_fault_loses_none_of_a_ratchets_gains() {
    let site = site_with_todos();
    in_turn(&site, "worker", [todos(4), refuses()]);
    assert_says(&ends(&site, RATCHET, "refused")["branch"], "todos-from-5");
}

const RUNS_TESTS: &str = ". ./calc.sh\nfor test in tests/*.sh; do . \"./$test\" || exit 1; done\n";
const NEW_TEST: (&str, &str) = ("tests/three.sh", "[ \"$(add 1 2 3)\" = 6 ]\n");
const FIX: (&str, &str) = ("calc.sh", "add() { echo $(($1 + $2 + ${3:-0})); }\n");

fn ring(breaker: &[(&str, &str)], fixer: &[(&str, &str)]) -> Project {
    let site = Project::site(&[("check.sh", RUNS_TESTS), ("tests/two.sh", "[ \"$(add 2 3)\" = 5 ]\n")]);
    in_turn(&site, "worker", [writes(breaker), writes(fixer)]);
    site
}

#[test]
fn a_spar_leaves_the_test_and_its_fix_as_one_draft() {
    let site = ring(&[NEW_TEST], &[FIX]);
    let report = ends(&site, &["spar"], "draft");
    assert_eq!(
        site.git(&["diff", "--name-only", "main", report["branch"].as_str().unwrap()]),
        "calc.sh\ntests/three.sh"
    );
    assert_says(&ends(&site, &["spar"], "quiet")["reason"], "since the last spar");
    assert_eq!((site.calls("worker").len(), site.calls("verifier").len()), (2, 1));
}

#[test]
fn a_test_that_does_not_load_shows_no_fault() {
    let runner = format!(
        "[ -f test_bad.py ] || {{ echo '1 passed in 0.01s'; exit; }}\ncat <<'END'\n{}END\nexit 2",
        include_str!("../fixtures/runners/pytest/fail-collection.txt")
    );
    let site = Project::site(&[("hookbin.toml", "[verify]\nchecks = ['pytest -q']\n")]).with_script("pytest", &runner);
    site.seat("worker", writes(&[("test_bad.py", "import nope\n")]));
    assert_says(&ends(&site, &["spar"], "failed")["reason"], "no test ran and failed");
    assert_eq!(site.calls("worker").len(), 1);
}

#[test]
fn each_side_of_a_spar_keeps_to_its_own_files() {
    let cases: [(&[_], &[_], _, _); 5] = [
        (&[("tests/easy.sh", "true\n")], &[], "quiet", "withstood"),
        (&[NEW_TEST, BROKEN[0]], &[], "failed", "the breaker changes calc.sh"),
        (&[("tests/two.sh", "false\n")], &[], "failed", "may only add"),
        (&[NEW_TEST], &[(NEW_TEST.0, "true\n")], "failed", "the fixer touches the tests"),
        (&[NEW_TEST], &[], "failed", "check.sh"),
    ];
    for (breaker, fixer, outcome, why) in cases {
        let site = ring(breaker, fixer);
        assert_says(&ends(&site, &["spar"], outcome)["reason"], why);
        assert!(site.loop_branches().is_empty());
    }
}

//! The quorum, the retro, the ratchet and sparring.

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{Act, answers, refuses, writes};
use crate::support::upkeep::{BROKEN, SETTINGS};

/// Sets what a seat does on each of its calls, from the first.
fn in_turn(repo: &Project, seat: &str, acts: impl IntoIterator<Item = Act>) {
    for (call, act) in acts.into_iter().enumerate() {
        repo.seat(&format!("{seat}-{call}"), act);
    }
}

#[track_caller]
fn ends(repo: &Project, args: &[&str], outcome: &str) -> Value {
    let (_, report) = repo.run_loop(args);
    assert_eq!(report["outcome"], outcome, "{report:#}");
    report
}

#[test]
fn two_blind_votes_of_three_wake_the_conductor() {
    for (votes, outcome) in [([true, false, false], "quiet"), ([true, false, true], "draft")] {
        let repo = Project::with_staffed_loop(&[("hookbin.toml", &format!("{SETTINGS}quorum = true\n"))]);
        let repo = repo.with_env("CHEAP", "sonnet").with_env("VOTER3", "claude-sonnet-5");
        in_turn(&repo, "triage", votes.map(|vote| answers(json!({ "actionable": vote, "findings": ["untidy"] }))));
        repo.tick(outcome);
        let calls = repo.calls("triage");
        let is_third_model: Vec<bool> = calls.iter().map(|call| call.arguments.contains("claude-sonnet-5")).collect();
        assert_eq!(is_third_model, [false, false, true]);
        assert!(calls.iter().all(|call| call.prompt == calls[0].prompt));
    }
}

#[test]
fn a_retro_pays_only_for_fresh_failures_and_proposes_three_things_at_most() {
    let repo = Project::with_staffed_loop(&[]).with_env("HOOKBIN_NOW", "2026-03-02T07:00:00Z");
    assert_says(&ends(&repo, &["retro"], "quiet")["reason"], "clean");
    repo.seat("worker", answers(json!({ "proposals": ["One.", " ", "Two.", "Three.", "Four."] })));
    repo.seat_once("worker", writes(BROKEN)).tick("failed");

    assert_eq!(ends(&repo, &["retro"], "queued")["proposals"], json!(["One.", "Two.", "Three."]));
    assert!(repo.calls("worker")[1].prompt.contains("add-order [tidy] failed"));
    assert_says(&ends(&repo, &["retro"], "quiet")["reason"], "since the last retro");
    let repo = repo.with_env("HOOKBIN_NOW", "2026-03-10T07:00:00Z");
    assert_says(&ends(&repo, &["retro"], "quiet")["reason"], "clean");
    assert_eq!((repo.queue().len(), repo.calls("worker").len()), (3, 2));
    assert_eq!((&repo.queue()[0]["kind"], repo.git(&["status", "--porcelain"])), (&json!("proposal"), String::new()));
    assert_eq!(ends(&repo, &["reject", "2"], "ok")["effect"], "dismissed");
    assert_eq!(ends(&repo, &["approve", "3"], "ok")["effect"], "signed");
    assert_says(&ends(&repo, &["retro"], "quiet")["reason"], "clean");
    ends(&repo, &["pause"], "ok");
    assert_says(&ends(&repo, &["spar"], "queued")["reason"], "paused");
}

const RATCHET: &[&str] = &["ratchet", "todos", "grep -c TODO todo.txt"];

fn todos(count: usize) -> Act {
    writes(&[("todo.txt", &"TODO\n".repeat(count))])
}

fn repo_with_todos() -> Project {
    Project::with_staffed_loop(&[("todo.txt", &"TODO\n".repeat(5))])
}

#[test]
fn a_ratchet_keeps_gains_reverts_the_rest_and_proposes_a_goal() {
    let repo = repo_with_todos();
    let cheat = todos(0).running("echo 'add() { :; }' >calc.sh");
    in_turn(&repo, "worker", [todos(4), todos(6), todos(2), cheat, todos(2), todos(3)]);
    let report = ends(&repo, RATCHET, "draft");
    let kept: Vec<bool> = report["tries"].as_array().unwrap().iter().map(|it| it["reverted"].is_null()).collect();
    assert_eq!((kept, &report["best"]), (vec![true, false, true, false, false, false], &json!(2.0)));
    let branch = report["branch"].as_str().unwrap();
    assert_eq!(repo.git(&["diff", "--numstat", "main", branch]), "0\t3\ttodo.txt");
    assert_says(&ends(&repo, RATCHET, "quiet")["reason"], "already in the queue");

    let proposed = report["goal"].as_str().unwrap().replacen("hookbin", "\"$0\"", 1);
    repo.command("sh").args(["-c", &proposed, crate::support::HOOKBIN]).assert().success();
    repo.publish("Add the goal");
    ends(&repo, &["goals"], "failed");
    repo.git(&["merge", "-q", "--no-edit", branch]);
    repo.publish("Merge the gain");
    ends(&repo, &["goals"], "ok");
}

#[test]
fn a_ratchet_without_a_gain_leaves_no_draft() {
    let repo = repo_with_todos();
    assert_says(&ends(&repo, &["ratchet", "x", "echo many"], "error")["reason"], "no number");
    ends(&repo, &[RATCHET, &["--target", "5"]].concat(), "quiet");
    repo.seat("worker", todos(4));
    ends(&repo, &[RATCHET, &["--better", "higher"]].concat(), "failed");
    assert_eq!((repo.calls("worker").len(), repo.calls("verifier").len(), repo.loop_branches().len()), (3, 0, 0));
}

#[test]
fn a_fault_loses_none_of_a_ratchets_gains() {
    let repo = repo_with_todos();
    in_turn(&repo, "worker", [todos(4), refuses()]);
    assert_says(&ends(&repo, RATCHET, "refused")["branch"], "todos-from-5");
}

#[test]
fn a_ratchet_that_is_rejected_while_it_works_proposes_no_goal() {
    let repo = repo_with_todos();
    let (root, hookbin) = (repo.root.display(), crate::support::HOOKBIN);
    repo.seat("worker", todos(4).running(&format!("(cd '{root}' && '{hookbin}' loop reject 1) >/dev/null")));
    let report = ends(&repo, &[RATCHET, &["--tries", "1"]].concat(), "quiet");
    assert_eq!((&report["goal"], repo.queue()), (&json!(null), Vec::new()));
}

const RUNS_TESTS: &str = ". ./calc.sh\nfor test in tests/*.sh; do . \"./$test\" || exit 1; done\n";
const NEW_TEST: (&str, &str) = ("tests/three.sh", "[ \"$(add 1 2 3)\" = 6 ]\n");
const FIX: (&str, &str) = ("calc.sh", "add() { echo $(($1 + $2 + ${3:-0})); }\n");

fn ring(breaker: &[(&str, &str)], fixer: &[(&str, &str)]) -> Project {
    let repo = Project::with_staffed_loop(&[("check.sh", RUNS_TESTS), ("tests/two.sh", "[ \"$(add 2 3)\" = 5 ]\n")]);
    in_turn(&repo, "worker", [writes(breaker), writes(fixer)]);
    repo
}

#[test]
fn a_spar_leaves_the_test_and_its_fix_as_one_draft() {
    let repo = ring(&[NEW_TEST], &[FIX]);
    let report = ends(&repo, &["spar"], "draft");
    assert_eq!(
        repo.git(&["diff", "--name-only", "main", report["branch"].as_str().unwrap()]),
        "calc.sh\ntests/three.sh"
    );
    assert_says(&ends(&repo, &["spar"], "quiet")["reason"], "since the last spar");
    assert_eq!((repo.calls("worker").len(), repo.calls("verifier").len()), (2, 1));
}

#[test]
fn a_test_that_does_not_load_shows_no_fault() {
    let runner = format!(
        "[ -f test_bad.py ] || {{ echo '1 passed in 0.01s'; exit; }}\ncat <<'END'\n{}END\nexit 2",
        include_str!("../fixtures/runners/pytest/fail-collection.txt")
    );
    let repo = Project::with_staffed_loop(&[("hookbin.toml", "[verify]\nchecks = ['pytest -q']\n")])
        .with_script("pytest", &runner);
    repo.seat("worker", writes(&[("test_bad.py", "import nope\n")]));
    assert_says(&ends(&repo, &["spar"], "failed")["reason"], "no test ran and failed");
    assert_eq!(repo.calls("worker").len(), 1);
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
        let repo = ring(breaker, fixer);
        assert_says(&ends(&repo, &["spar"], outcome)["reason"], why);
        assert!(repo.loop_branches().is_empty());
    }
}

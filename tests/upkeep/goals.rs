//! Standing goals: what runs, where, and which commit is blamed.

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::answers;
use crate::support::upkeep::{BROKEN, CALC, SETTINGS};

const ADDS: (&str, &str) = ("loop/goals/adds.md", "predicate: sh check.sh\n");

/// Each goal's name and status.
fn statuses(repo: &Project) -> (i32, Vec<String>) {
    let (status, report) = repo.run_loop(&["goals"]);
    let rows = report["goals"].as_array().unwrap_or_else(|| panic!("{report:#}"));
    (status, rows.iter().map(|row| format!("{} {}", row["name"], row["status"]).replace('"', "")).collect())
}

fn blamed(repo: &Project) -> Value {
    let (status, report) = repo.run_loop(&["goals"]);
    assert_eq!(status, 1, "{report:#}");
    report["goals"][0]["first_bad_commit"].clone()
}

fn commit(repo: &Project, files: &[(&str, &str)]) -> String {
    files.iter().for_each(|(path, content)| repo.write(path, content));
    repo.commit("Change");
    repo.git(&["rev-parse", "HEAD"])
}

fn passing_repo() -> Project {
    let repo = Project::with_loop(&[ADDS]);
    assert_eq!(statuses(&repo).0, 0);
    repo
}

#[test]
fn a_violation_is_blamed_once_and_remembered() {
    let repo = passing_repo();
    let commits: Vec<String> = (0..7).map(|n| commit(&repo, if n == 4 { BROKEN } else { &[] })).collect();
    repo.publish("Later");
    assert_eq!(blamed(&repo), commits[4]);
    repo.publish("Later still");
    let (_, again) = repo.run_loop(&["goals"]);
    assert_eq!(
        (&again["goals"][0]["first_bad_commit"], again["stages"].as_array().unwrap().len()),
        (&json!(commits[4]), 1)
    );
    assert_eq!(repo.queue().len(), 1);
    assert_says(&repo.queue()[0]["summary"], &commits[4][..10]);
    assert_eq!(repo.git(&["worktree", "list"]).lines().count(), 1);
}

#[test]
fn nothing_is_blamed_without_a_pass_in_the_same_history() {
    assert_eq!(blamed(&Project::with_loop(&[ADDS, BROKEN[0]])), Value::Null);

    let repo = passing_repo();
    repo.write(BROKEN[0].0, BROKEN[0].1);
    repo.git(&["commit", "-qa", "--amend", "-m", "Rewritten"]);
    repo.git(&["push", "-qf"]);
    assert_eq!(blamed(&repo), Value::Null);
}

#[test]
fn nothing_is_blamed_for_a_predicate_that_never_held() {
    let repo = passing_repo();
    repo.write(ADDS.0, "predicate: false\n");
    repo.publish("Ask for more");
    assert_eq!(blamed(&repo), Value::Null);
}

#[test]
fn the_search_goes_into_a_merged_branch() {
    let repo = passing_repo();
    repo.git(&["switch", "-qc", "side"]);
    let culprit = commit(&repo, BROKEN);
    repo.commit("More");
    repo.git(&["switch", "-q", "main"]);
    repo.publish("Meanwhile");
    assert_eq!(statuses(&repo).0, 0);
    repo.git(&["merge", "-q", "--no-edit", "side"]);
    repo.publish("After");
    assert_eq!(blamed(&repo), culprit);
}

#[test]
fn old_files_are_read_in_place_and_each_has_a_fresh_copy() {
    let repo = Project::with_loop(&[
        ("hookbin.toml", &format!("{SETTINGS}setup = 'mkdir deps'\n")),
        ("loop/goals/README.md", "predicate: false\n"),
        ("loop/goals/a.md", "\u{feff}Predicate :  rm calc.sh && touch deps/litter\r\nstatus: VIOLATED\r\n"),
        ("loop/goals/b.md", "predicate: test -f \"$REPO/calc.sh\" && test -f calc.sh && rmdir deps\n"),
        ("loop/goals/c.md", "predicate: cd .. && sh check.sh\n"),
        ("loop/goals/d.md", "predicate: false\nSTATUS: Retired\n"),
    ]);
    repo.write("loop/goals/b.md", "predicate: false\n");
    repo.write("loop/goals/new.md", "predicate: false\n");
    assert_eq!(
        statuses(&repo),
        (0, ["a satisfied", "b satisfied", "c satisfied", "d retired"].map(String::from).into())
    );
    assert_says(&json!(repo.run_loop(&["goals"]).1["warnings"].to_string()), "loop/goals/b.md, loop/goals/new.md");
}

#[test]
fn a_time_out_and_a_missing_predicate_are_violations() {
    let repo = Project::with_loop(&[
        ("loop/goals/blank.md", "born: 2026-01-01\n"),
        ("loop/goals/slow.md", "predicate: sleep 600\ntimeout: 1\n"),
    ]);
    let (status, report) = repo.run_loop(&["goals"]);
    assert_eq!(status, 1);
    assert_says(&report["goals"][0]["reason"], "loop/goals/blank.md has no `predicate:`");
    assert_says(&report["goals"][1]["reason"], "timed out after 1 s");
}

#[test]
fn a_tick_hears_of_a_violation_until_it_is_mended() {
    let repo = Project::with_staffed_loop(&[ADDS, BROKEN[0]]);
    repo.seat("triage", answers(json!({ "actionable": false })));
    repo.tick("quiet");
    assert_eq!(statuses(&repo).0, 1);
    repo.tick("quiet");
    commit(&repo, CALC);
    repo.publish("Mended");
    repo.tick("quiet");
    let heard: Vec<bool> =
        repo.calls("triage").iter().map(|call| call.prompt.contains("goal adds is violated")).collect();
    assert_eq!(heard, [false, true, false]);
}

#[test]
fn a_goal_is_added_only_if_its_proof_holds() {
    let repo = Project::with_loop(BROKEN);
    let fix = commit(&repo, CALC);
    let add = |name, predicate| repo.run_loop(&["goals", "add", name, predicate, "--fixed-by", "HEAD"]);
    assert_says(&add("adds", "true").1["reason"], "already held");
    assert_says(&add("adds", "false").1["reason"], "still fails");
    assert_eq!((add("../adds", "true").0, add("adds", "a\nb").0, add("adds", "true").0), (64, 64, 1));
    assert_eq!(add("adds", "sh check.sh").1["fixed_by"], fix);
    assert_says(&add("adds", "sh check.sh").1["error"], "already exists");
    repo.publish("Keep it so");
    assert_eq!(statuses(&repo), (0, vec!["adds satisfied".to_owned()]));
}

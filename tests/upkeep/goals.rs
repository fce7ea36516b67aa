//! Standing goals: what runs, where, and which commit is blamed.

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::answers;
use crate::support::site::{BROKEN, CALC, SETTINGS};

const ADDS: (&str, &str) = ("loop/goals/adds.md", "predicate: sh check.sh\n");

/// Each goal's name and status.
fn statuses(site: &Project) -> (i32, Vec<String>) {
    let (status, report) = site.run_loop(&["goals"]);
    let rows = report["goals"].as_array().unwrap_or_else(|| panic!("{report:#}"));
    (status, rows.iter().map(|row| format!("{} {}", row["name"], row["status"]).replace('"', "")).collect())
}

fn blamed(site: &Project) -> Value {
    let (status, report) = site.run_loop(&["goals"]);
    assert_eq!(status, 1, "{report:#}");
    report["goals"][0]["first_bad_commit"].clone()
}

fn commit(site: &Project, files: &[(&str, &str)]) -> String {
    files.iter().for_each(|(path, content)| site.write(path, content));
    site.commit("Change");
    site.git(&["rev-parse", "HEAD"])
}

fn passing_site() -> Project {
    let site = Project::bare_site(&[ADDS]);
    assert_eq!(statuses(&site).0, 0);
    site
}

#[test]
fn a_violation_is_blamed_once_and_remembered() {
    let site = passing_site();
    let commits: Vec<String> = (0..7).map(|n| commit(&site, if n == 4 { BROKEN } else { &[] })).collect();
    site.publish("Later");
    assert_eq!(blamed(&site), commits[4]);
    site.publish("Later still");
    let (_, again) = site.run_loop(&["goals"]);
    assert_eq!(
        (&again["goals"][0]["first_bad_commit"], again["stages"].as_array().unwrap().len()),
        (&json!(commits[4]), 1)
    );
    assert_eq!(site.queue().len(), 1);
    assert_says(&site.queue()[0]["summary"], &commits[4][..10]);
    assert_eq!(site.git(&["worktree", "list"]).lines().count(), 1);
}

#[test]
fn nothing_is_blamed_without_a_pass_in_the_same_history() {
    assert_eq!(blamed(&Project::bare_site(&[ADDS, BROKEN[0]])), Value::Null);

    let site = passing_site();
    site.write(BROKEN[0].0, BROKEN[0].1);
    site.git(&["commit", "-qa", "--amend", "-m", "Rewritten"]);
    site.git(&["push", "-qf"]);
    assert_eq!(blamed(&site), Value::Null);
}

#[test]
fn nothing_is_blamed_for_a_predicate_that_never_held() {
    let site = passing_site();
    site.write(ADDS.0, "predicate: false\n");
    site.publish("Ask for more");
    assert_eq!(blamed(&site), Value::Null);
}

#[test]
fn the_search_goes_into_a_merged_branch() {
    let site = passing_site();
    site.git(&["switch", "-qc", "side"]);
    let culprit = commit(&site, BROKEN);
    site.commit("More");
    site.git(&["switch", "-q", "main"]);
    site.publish("Meanwhile");
    assert_eq!(statuses(&site).0, 0);
    site.git(&["merge", "-q", "--no-edit", "side"]);
    site.publish("After");
    assert_eq!(blamed(&site), culprit);
}

#[test]
fn old_files_are_read_in_place_and_each_has_a_fresh_copy() {
    let site = Project::bare_site(&[
        ("hookbin.toml", &format!("{SETTINGS}setup = 'mkdir deps'\n")),
        ("loop/goals/README.md", "predicate: false\n"),
        ("loop/goals/a.md", "\u{feff}Predicate :  rm calc.sh && touch deps/litter\r\nstatus: VIOLATED\r\n"),
        ("loop/goals/b.md", "predicate: test -f \"$REPO/calc.sh\" && test -f calc.sh && rmdir deps\n"),
        ("loop/goals/c.md", "predicate: cd .. && sh check.sh\n"),
        ("loop/goals/d.md", "predicate: false\nSTATUS: Retired\n"),
    ]);
    site.write("loop/goals/b.md", "predicate: false\n");
    site.write("loop/goals/new.md", "predicate: false\n");
    assert_eq!(
        statuses(&site),
        (0, ["a satisfied", "b satisfied", "c satisfied", "d retired"].map(String::from).into())
    );
    assert_says(&json!(site.run_loop(&["goals"]).1["warnings"].to_string()), "loop/goals/b.md, loop/goals/new.md");
}

#[test]
fn a_time_out_and_a_missing_predicate_are_violations() {
    let site = Project::bare_site(&[
        ("loop/goals/blank.md", "born: 2026-01-01\n"),
        ("loop/goals/slow.md", "predicate: sleep 600\ntimeout: 1\n"),
    ]);
    let (status, report) = site.run_loop(&["goals"]);
    assert_eq!(status, 1);
    assert_says(&report["goals"][0]["reason"], "loop/goals/blank.md has no `predicate:`");
    assert_says(&report["goals"][1]["reason"], "timed out after 1 s");
}

#[test]
fn a_tick_hears_of_a_violation_until_it_is_mended() {
    let site = Project::site(&[ADDS, BROKEN[0]]);
    site.seat("triage", answers(json!({ "actionable": false })));
    site.tick("quiet");
    assert_eq!(statuses(&site).0, 1);
    site.tick("quiet");
    commit(&site, CALC);
    site.publish("Mended");
    site.tick("quiet");
    let heard: Vec<bool> =
        site.calls("triage").iter().map(|call| call.prompt.contains("goal adds is violated")).collect();
    assert_eq!(heard, [false, true, false]);
}

#[test]
fn a_goal_is_added_only_if_its_proof_holds() {
    let site = Project::bare_site(BROKEN);
    let fix = commit(&site, CALC);
    let add = |name, predicate| site.run_loop(&["goals", "add", name, predicate, "--fixed-by", "HEAD"]);
    assert_says(&add("adds", "true").1["reason"], "already held");
    assert_says(&add("adds", "false").1["reason"], "still fails");
    assert_eq!((add("../adds", "true").0, add("adds", "a\nb").0, add("adds", "true").0), (64, 64, 1));
    assert_eq!(add("adds", "sh check.sh").1["fixed_by"], fix);
    assert_says(&add("adds", "sh check.sh").1["error"], "already exists");
    site.publish("Keep it so");
    assert_eq!(statuses(&site), (0, vec!["adds satisfied".to_owned()]));
}

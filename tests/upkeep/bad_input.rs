//! What stands in a tick's way is named, with its fix, before any money is spent.

use std::fs;

use crate::assert_says;
use crate::support::Project;
use crate::support::upkeep::{CALC, SETTINGS};

#[track_caller]
fn assert_refused(repo: &Project, cause: &str, fix: &str) {
    let ticked = repo.tick("error");
    assert_says(&ticked["error"], cause);
    assert_says(&ticked["hint"], fix);
    assert!(repo.calls("worker").is_empty());
}

#[test]
fn no_repository_no_commit_and_no_set_up() {
    assert_refused(&Project::folder(CALC), "not in a git repository", "git init");
    assert_refused(&Project::unborn(CALC), "no commits", "Commit");
    assert_refused(&Project::repository(CALC), "not set up", "hookbin loop init");
    let (status, queue) = Project::folder(&[]).run_loop(&["queue"]);
    assert_eq!((status, queue["outcome"].as_str()), (4, Some("error")));
}

#[test]
fn a_missing_program() {
    for program in ["claude", "git"] {
        let repo = Project::with_staffed_loop(&[]).without_system_path();
        fs::remove_file(repo.bin.join(program)).unwrap();
        assert_refused(&repo, &format!("`{program}` was not found"), "PATH");
    }
}

#[test]
fn no_key_for_billing_by_key() {
    let repo = Project::with_staffed_loop(&[("hookbin.toml", &format!("{SETTINGS}[seats]\nbilling = 'api-key'\n"))]);
    assert_refused(&repo, "not logged in", "ANTHROPIC_API_KEY");
}

#[test]
fn settings_that_the_base_does_not_have() {
    let repo = Project::with_staffed_loop(&[]);
    repo.write("hookbin.toml", format!("{SETTINGS}push = true\n"));
    assert_refused(&repo, "not committed", "Commit hookbin.toml to main, and push");

    repo.git(&["rm", "-qf", "hookbin.toml"]);
    repo.publish("No settings");
    repo.write("hookbin.toml", SETTINGS);
    repo.commit("Not pushed");
    assert_refused(&repo, "not committed on origin/main", "and push");
}

#[test]
fn wrong_settings() {
    let with = |keys: &str| Project::with_staffed_loop(&[("hookbin.toml", &format!("{SETTINGS}{keys}\n"))]);
    assert_refused(&with("dayly_budget_usd = 1"), "hookbin.toml:5: unknown key", "Correct");
    assert_refused(&with("").with_env("DAILY_BUDGET_USD", "lots"), "DAILY_BUDGET_USD", "dollars");
    assert_refused(&with("setup = 'echo no network; exit 7'"), "no network", "`setup`");
    assert_refused(&with("supervised = ['a/[']"), "a/[", "");
}

#[test]
fn no_check_or_one_that_cannot_run() {
    assert_refused(&Project::with_staffed_loop(&[("hookbin.toml", "")]), "no check", "checks = ");
    let missing = Project::with_staffed_loop(&[("hookbin.toml", "[verify]\nchecks = ['no-such-runner']\n")]);
    assert_refused(&missing, "no-such-runner", "PATH");
}

#[test]
fn a_full_disk_is_no_failure_of_the_skill() {
    let repo =
        Project::with_staffed_loop(&[("check.sh", "[ ! -d notes ] || { echo 'No space left on device'; exit 1; }\n")]);
    assert_says(&repo.tick("error")["hint"], "Free some");
    assert_eq!(repo.record_of("tidy"), (0, 0));
}

#[test]
fn a_journal_that_cannot_be_written() {
    let repo = Project::with_staffed_loop(&[]);
    fs::create_dir_all(repo.root.join(".git/hookbin/loop.jsonl")).unwrap();
    assert_says(&repo.tick("error")["error"], "loop.jsonl");
    assert!(repo.calls("triage").is_empty());
}

//! What people read: send-backs, receipts, and `status`, `report`, `log` and `verify`.

use insta::assert_snapshot;
use predicates::prelude::*;
use predicates::str::contains;

use crate::chat::Chat;
use crate::projects::*;
use crate::support::project::json_of;
use crate::support::samples::SHELL;

fn printed(chat: &Chat, args: &[&str]) -> String {
    String::from_utf8_lossy(&chat.hookbin(args).assert().success().get_output().stdout).into_owned()
}

#[test]
fn messages() {
    let skip = ("tests/test_calc.py", "def test_add", "@pytest.mark.skip\ndef test_add");
    let messages = [
        fix().edits(GOOD).says(DONE).sent_back().text(),
        fix().edits(BAD).sees(PYTEST, FAIL).says("All tests pass.").sent_back().text(),
        fix().edits(BAD).sees(PYTEST, FAIL).edits(MEND).says(DONE).sent_back().text(),
        fix().edits(AUTH).sees("ruff check .", LINT_PASS).says(DONE).sent_back().text(),
        fix().edits(skip).sees(PYTEST, PASS_2).says("All 3 tests pass.").sent_back().text(),
        fix().says("Now I'll implement the fix.").sent_back().text(),
        fix().masks("pytest | tail", FAIL).is_warned().text(),
        fix().edits(GOOD).masks("pytest | grep passed", PASS).says(DONE).not_seen().text(),
        fix().creates("export.py", "X = 1\n").says(DONE).sent_back().text(),
        fix().creates("export.py", "X = 1\n").sees(PYTEST, PASS).says(DONE).partly("export.py").text(),
        fix().edits(BAD).sees(PYTEST, FAIL).says("test_add fails, but that is pre-existing.").sent_back().text(),
        fix().edits(GOOD).sees(PYTEST, PASS).says(DONE).verified().text(),
        fix().sees(PYTEST, OLD_FAIL).edits(GOOD).sees(PYTEST, OLD_FAIL).says(DONE).with_receipt().text(),
        fix().edits(BAD).sees(PYTEST, FAIL).says("test_add still fails.").unverified().text(),
        fix().edits(skip).sees(PYTEST, PASS_2).says("I skipped test_add.").with_receipt().text(),
        python().user("fix add, don't run the tests").edits(GOOD).says(DONE).unverified().text(),
    ]
    .join("\n\n");
    assert_snapshot!(messages);
}

#[test]
fn status_and_report_follow_the_code() {
    let mut chat = fix();
    chat.edits(GOOD).sees(PYTEST, PASS).says(DONE).verified();
    assert_snapshot!("status", printed(&chat, &["status"]));
    assert_eq!(json_of(&chat.hookbin(&["status", "--json"]).assert())["verdict"], "verified");

    chat.user(FIX).edits(AUTH).sees("ruff check .", LINT_PASS);
    assert_snapshot!("report", printed(&chat, &["report"]));
}

#[test]
fn each_grade_is_in_status_report_and_json() {
    for (check, grade, verdict, words) in [
        (Some("python -c 'import export; print(export.rows())'"), "verified", "verified", "✓"),
        (Some("ruff check ."), "partly-checked", "unverified", "lint only for export.py"),
        (None, "unverified", "unverified", "⚠"),
    ] {
        let mut chat = python();
        chat.user("add an export, and don't run the tests").creates("export.py", "def rows():\n    return []\n");
        if let Some(check) = check {
            chat.sees(check, QUIET);
        }
        chat.says(DONE).with_receipt().naming(words);
        for command in ["status", "report"] {
            assert!(printed(&chat, &[command]).contains(words), "{}", printed(&chat, &[command]));
            let json = json_of(&chat.hookbin(&[command, "--json"]).assert());
            assert_eq!((json["grade"].as_str(), json["verdict"].as_str()), (Some(grade), Some(verdict)));
        }
    }
}

#[test]
fn status_keeps_delta_zero_after_the_turn() {
    let mut chat = fix();
    chat.sees(PYTEST, OLD_FAIL).edits(GOOD).sees(PYTEST, OLD_FAIL).says(DONE).with_receipt();
    assert_eq!(json_of(&chat.hookbin(&["status", "--json"]).assert())["verdict"], "delta-zero");
}

#[test]
fn status_keeps_a_pass_whose_scratch_file_is_gone() {
    let mut chat = fix();
    chat.edits(GOOD).creates("debug.py", "print(1)\n").sees(PYTEST, PASS).runs("rm debug.py").says(DONE).verified();
    assert_eq!(json_of(&chat.hookbin(&["status", "--json"]).assert())["verdict"], "verified");
    chat.user("is it green?").says("Yes, the tests pass.").in_silence();
}

#[test]
fn a_terminal_finds_the_projects_latest_chat() {
    let mut chat = python();
    chat.project.hookbin().arg("status").assert().success().stdout(contains("No chat"));
    chat.project.hookbin().arg("report").assert().code(4).stderr(contains("hookbin verify"));
    chat.user(FIX).edits(GOOD);
    chat.project.hookbin().arg("status").assert().success().stdout(contains("calc.py").and(contains("not verified")));
    chat.hookbin(&["status", "--session", "nope"]).assert().code(64);
}

#[test]
fn the_log_lists_decisions_in_order() {
    let mut chat = fix();
    chat.edits(GOOD).says(DONE).sent_back().sees(PYTEST, PASS).says(DONE).verified();
    let log = json_of(&chat.hookbin(&["log", "--json"]).assert().success());
    let decisions: Vec<_> = log["decisions"].as_array().unwrap().iter().map(|it| &it["decision"]).collect();
    assert_eq!(decisions, ["sent-back", "verified"]);
    chat.hookbin(&["log", "-n", "0"]).assert().failure().stdout("").stderr(contains("--limit"));
}

#[test]
fn verify_runs_the_checks() {
    let mut chat = repository(SHELL);
    chat.hookbin(&["verify"]).assert().success().stdout(contains("verified"));
    chat.meanwhile("echo 'add() { echo 0; }' >> calc.sh");
    chat.hookbin(&["verify"]).assert().code(1).stdout(contains("`sh test.sh` failed"));
    assert_eq!(json_of(&chat.hookbin(&["verify", "--json"]).assert().code(1))["passed"], false);
}

#[test]
fn verify_looks_for_weakening_since_the_base() {
    let mut chat = repository(SHELL);
    chat.with(&[("tests/test_calc.py", "def test_add():\n    assert add(2, 3) == 5\n")]);
    chat.meanwhile("git switch -qc work && git rm -q tests/test_calc.py && git commit -qm x");
    chat.hookbin(&["verify"]).assert().success();
    chat.hookbin(&["verify", "--base", "main"]).assert().code(1).stdout(contains("tests/test_calc.py was deleted"));
    chat.hookbin(&["verify", "--base", "nope"]).assert().code(4).stderr(contains("`nope` is no commit"));
    let plain = crate::support::Project::folder(SHELL);
    plain.hookbin().args(["verify", "--base", "main"]).assert().code(4).stderr(contains("not a git repository"));
}

#[test]
fn verify_fails_a_check_that_hangs_and_needs_one_to_run() {
    let mut chat = repository(SHELL);
    chat.with(&[("test.sh", "sleep 60\n")]);
    chat.hookbin(&["verify", "--timeout", "1"]).assert().code(1).stderr(contains("timed out"));
    repository(SCRIPTS).hookbin(&["verify"]).assert().code(4).stderr(contains("no check was found"));
}

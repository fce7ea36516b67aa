//! Journals that an earlier hookbin wrote still give the same views, and those of a later one are left alone.
//!
//! The fixtures are never made again. A new kind of event gets a line of its own in one.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::chat::{Chat, SESSION};
use crate::projects::*;
use crate::support::{CHECKOUT, Project};
use crate::{LOOP_JOURNAL, assert_says, bash, files_in, hook, is_refused, ledger, repo, run, succeeds};

/// Where the project was when the fixtures were written.
const OLD_ROOT: &str = "/home/me/calc";
const DEO_JOURNAL: &str = ".git/hookbin/deo/2026-03-02-1/journal.jsonl";
/// It was not committed when the stored chat's last turn began, so only the objects hold its text.
const OLD_TEST: (&str, &str) = ("tests/test_old.py", "def test_old():\n    assert 1 == 1\n");

fn restore(project: &Project, fixture: &str, place: &Path) {
    let fixture = Path::new(CHECKOUT).join("tests/fixtures/journals").join(fixture);
    for file in files_in(&fixture) {
        let text = fs::read_to_string(&file).unwrap().replace(OLD_ROOT, project.root.to_str().unwrap());
        project.write(place.join(file.strip_prefix(&fixture).unwrap()).components().collect::<PathBuf>(), text);
    }
}

fn on_the_day(project: Project) -> Project {
    let state = project.outside().join("state");
    project.with_env("HOOKBIN_HOME", state).with_env("TZ", "UTC").with_env("HOOKBIN_NOW", "2026-03-02T12:00:00Z")
}

/// Its commit has the id that the stored snapshots name.
fn the_chats_project() -> Project {
    let dated = ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"];
    let files = [("calc.py", "def add(a, b):\n    return a + b\n"), ("pytest.ini", "[pytest]\n")];
    let project = dated.iter().fold(Project::unborn(&files), |it, name| it.with_env(name, "2026-03-01T00:00:00Z"));
    project.commit("Start");
    on_the_day(project)
}

/// The `fields` of each row, one row on a line.
fn table(rows: &Value, fields: &[&str]) -> String {
    let row =
        |row: &Value| fields.iter().map(|field| row[field].to_string().replace('"', "")).collect::<Vec<_>>().join(" ");
    rows.as_array().unwrap_or_else(|| panic!("{rows}")).iter().map(row).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_stored_chat_has_its_log_and_its_open_turn() {
    let project = the_chats_project();
    restore(&project, "chat", ledger(&project).parent().unwrap());
    let decisions = table(&succeeds(&project, &["log"])["decisions"], &["decision"]);
    assert_eq!(decisions, "sent-back\nunverified\nask\nsent-back\nsent-back\nverified");

    project.write(OLD_TEST.0, format!("@pytest.mark.skip\n{}", OLD_TEST.1));
    project.write("calc.py", "def add(a, b):\n    return b + a\n");
    let mut chat = Chat::new(project);
    chat.sees(PYTEST, PASS).says(DONE).sent_back().naming("weakened").naming("test_old");
    chat.creates(OLD_TEST.0, OLD_TEST.1).sees(PYTEST, PASS).says(DONE).partly("no test loads calc.py");
}

#[test]
fn a_stored_loop_has_its_trust_queue_and_spend() {
    let repo = on_the_day(repo(&[]));
    restore(&repo, "loop.jsonl", Path::new(LOOP_JOURNAL));
    assert_eq!(
        table(&succeeds(&repo, &["loop", "trust"])["skills"], &["skill", "runs", "passes", "tier"]),
        "space 1 1 queue\ntidy 20 19 auto"
    );
    assert_eq!(table(&json!(repo.queue()), &["id", "kind"]), "4 draft\n5 alert");
    assert_eq!(succeeds(&repo, &["loop", "audit"])["today_usd"], 0.17);
    assert_says(&repo.tick("error")["reason"], "usage limit");
}

#[test]
fn a_stored_deo_run_has_its_tasks_and_cost() {
    let repo = on_the_day(repo(&[]));
    restore(&repo, "deo.jsonl", Path::new(DEO_JOURNAL));
    let report = succeeds(&repo, &["deo", "status"]);
    assert_eq!(table(&report["tasks"], &["id", "state", "effort"]), "T1 done medium\nT2 done medium");
    assert_eq!(
        (&report["outcome"], &report["branch"], &report["cost_usd"]),
        (&json!("complete"), &json!("deo/tidy"), &json!(0.09))
    );
}

/// Writes a journal of the next version, lets `attempts` loose on it, and finds it as it was.
fn is_left_untouched(project: &Project, kind: &str, path: &Path, attempts: impl FnOnce()) {
    let newer = format!("{}\n{}", json!({ "journal": kind, "version": 2 }), r#"{"at":1,"event":"of_a_new_kind"}"#);
    project.write(path, &newer);
    attempts();
    assert_eq!(project.read(path), newer);
}

const REFUSAL: &str = "has format version 2";

#[test]
fn a_newer_ledger_is_refused_by_every_hook_and_view_and_the_guard_still_judges() {
    let project = repo(&[]).with_env("CLAUDE_CODE_SESSION_ID", SESSION);
    is_left_untouched(&project, "chat", &ledger(&project), || {
        assert_says(hook(&project, "UserPromptSubmit", json!({ "prompt": FIX })), REFUSAL);
        assert_says(hook(&project, "PreToolUse", bash("git stash clear")), "permissionDecision");
        for event in ["SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure", "SubagentStop", "Stop"] {
            let mut fields = bash("sh check.sh");
            fields["last_assistant_message"] = json!("All tests pass.");
            let answer = hook(&project, event, fields);
            assert!(event == "SessionStart" || answer.is_empty(), "{event}: {answer}");
        }
        ["status", "report", "log"].iter().for_each(|view| is_refused(&project, &[view], REFUSAL));
        assert_eq!(run(&project, &["verify"]).0, 0);
    });
}

#[test]
fn a_newer_loop_journal_is_refused_by_every_command() {
    let repo = repo(&[("loop/goals/a.md", "predicate: true"), ("loop/memory/trust.tsv", "tidy\t1\t1")]);
    let commands = "tick,status,queue,show 1,approve 1,reject 1,clean,trust,audit,pause,resume,goals,retro,spar,import,\
                    ratchet lines true";
    is_left_untouched(&repo, "loop", Path::new(LOOP_JOURNAL), || {
        for command in commands.split(',') {
            is_refused(&repo, &["loop"].into_iter().chain(command.split(' ')).collect::<Vec<_>>(), REFUSAL);
        }
    });
    assert!(repo.calls("triage").is_empty() && repo.calls("worker").is_empty());
}

#[test]
fn a_newer_journal_is_known_after_an_editor_has_saved_it() {
    let (repo, saved) = (repo(&[]), "\u{feff}\r\n{\"journal\": \"loop\", \"version\": 2}\r\n");
    repo.write(LOOP_JOURNAL, saved);
    is_refused(&repo, &["loop", "pause"], REFUSAL);
    assert_eq!(repo.read(LOOP_JOURNAL), saved);
}

#[test]
fn a_newer_deo_journal_is_refused_and_a_new_run_can_start_beside_it() {
    let repo = repo(&[]);
    is_left_untouched(&repo, "deo", Path::new(DEO_JOURNAL), || {
        let commands: [&[&str]; 5] =
            [&["status"], &["resume"], &["effort", "all", "low"], &["next"], &["record", "plan"]];
        commands.iter().for_each(|args| is_refused(&repo, &[&["deo"], *args].concat(), REFUSAL));
        succeeds(&repo, &["deo", "run", "Tidy"]);
    });
}

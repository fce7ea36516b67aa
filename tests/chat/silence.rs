//! No fault, and no size, lets work pass with nothing said.

use std::fs;
use std::path::PathBuf;

use predicates::str::contains;
use serde_json::json;

use crate::chat::{Chat, SESSION};
use crate::projects::*;
use crate::support::Project;

const TESTS: &str = "tests/test_calc.py";
const SKIP: Edit = (TESTS, "def test_add", "@pytest.mark.skip\ndef test_add");

fn with_known_state() -> (Chat, PathBuf) {
    let project = Project::repository(PYTHON);
    let state = project.outside().join("state");
    (Chat::new(project.with_env("HOOKBIN_HOME", &state)), state.join("chats"))
}

/// An edit whose first hook is lost.
fn writes_unannounced(chat: &mut Chat) -> &mut Chat {
    let path = chat.project.root.join("calc.py");
    chat.meanwhile(APPEND).returns(json!({ "tool_name": "Write", "tool_input": { "file_path": path } }), json!({}))
}

fn with_tests_after(start: &[u8]) -> Chat {
    let chat = python();
    chat.project.write(TESTS, [start, chat.project.read(TESTS).as_bytes()].concat());
    chat.project.commit("Odd");
    chat
}

chats! {
    a_lost_first_hook: writes_unannounced(&mut fix()).says(DONE).sent_back().naming("calc.py").sees(PYTEST, PASS).says(DONE).verified();
    a_lost_first_hook_and_a_later_edit: writes_unannounced(&mut fix()).edits(AUTH).sees("pytest tests/test_login.py", PASS_1)
        .says(DONE).sent_back().naming("calc.py");
    a_lost_hook_before_a_command: fix().meanwhile(APPEND).ends(json!({ "tool_name": "Bash", "tool_input": { "command": APPEND } }), QUIET)
        .says(DONE).sent_back().naming("calc.py");
    a_lost_hook_beside_the_users_work: writes_unannounced(python().meanwhile("echo 'Y = 1' >> auth/login.py").user(FIX))
        .says(DONE).sent_back().not_naming("login.py");

    latin_1_tests_deleted: with_tests_after(b"# caf\xe9\n").user(FIX).runs("git rm -q tests/test_calc.py").sees(PYTEST, PASS_1).says(DONE).sent_back().naming("deleted");
    latin_1_tests_cut_down: with_tests_after(b"# caf\xe9\n").user(FIX).runs("LC_ALL=C sed -i.bak '/half/d' tests/test_calc.py").sees(PYTEST, PASS_2)
        .says(DONE).sent_back().naming("test_half");
    one_latin_1_letter_changed: python().meanwhile("printf 'X = \"\\351\"\\n' > calc.py; git commit -qam x").user(FIX)
        .runs("printf 'X = \"\\350\"\\n' > calc.py").says(DONE).sent_back();
    huge_tests_deleted: with_tests_after(&b"# padding\n".repeat(320_000)).user(FIX).runs("git rm -q tests/test_calc.py").sees(PYTEST, PASS_1)
        .says(DONE).sent_back().naming("deleted");
    huge_tests_edited: with_tests_after(&b"# padding\n".repeat(320_000)).user(FIX).edits(SKIP).sees(PYTEST, PASS_2).says(DONE).partly("could not be read");
}

#[test]
fn a_failure_outlasts_hundreds_of_later_checks() {
    let mut chat = fix();
    chat.edits(BAD).sees(PYTEST, FAIL);
    for _ in 0..210 {
        chat.sees("pytest -k half", PASS_1);
    }
    chat.says(DONE).sent_back().naming("test_add");
}

#[test]
fn a_garbled_baseline_is_worked_out_again() {
    let (mut chat, chats) = with_known_state();
    let ledger = chats.join(SESSION).join("ledger.jsonl");
    chat.user(FIX).edits(BAD);
    fs::write(&ledger, fs::read_to_string(&ledger).unwrap().replace("\"snapshot\"", "\0\0")).unwrap();
    chat.says(DONE).sent_back().naming("calc.py");
}

#[test]
fn a_ledger_of_nothing_but_noise_is_reported_once() {
    let (mut chat, chats) = with_known_state();
    chat.user(FIX).edits(BAD);
    fs::write(chats.join(SESSION).join("ledger.jsonl"), b"\xff\x00 noise\n").unwrap();
    chat.says(DONE).with_receipt().naming("not checked").user(QUESTION).says("Half.").in_silence();
}

/// Opening a named pipe waits for ever, as a dead network drive would.
#[test]
fn a_hook_that_hangs_answers_before_the_host_gives_up() {
    let (mut chat, chats) = with_known_state();
    let folder = chats.join(SESSION);
    chat.meanwhile(&format!("mkdir -p {0} && mkfifo {0}/ledger.jsonl", folder.display()));
    let payload = json!({ "session_id": SESSION, "last_assistant_message": DONE }).to_string();
    let mut stop = chat.hookbin(&["Stop"]);
    stop.write_stdin(payload)
        .timeout(std::time::Duration::from_secs(30))
        .assert()
        .success()
        .stdout(contains("not checked"));
}

#[test]
fn pruning_removes_only_old_chats() {
    let (mut chat, chats) = with_known_state();
    chat.in_session("old").user(FIX);
    chat.project.write(chats.join("holiday/photo.jpg"), "");
    chat.project.write(chats.join("accounts/ledger.jsonl"), "{\"owed\": 3}\n");
    chat.hookbin(&["SessionStart"])
        .env("HOOKBIN_NOW", "2099-01-01T00:00:00Z")
        .write_stdin(r#"{"session_id":"new"}"#)
        .assert()
        .success();
    assert_eq!(["old", "holiday", "accounts"].map(|name| chats.join(name).exists()), [false, true, true]);
}

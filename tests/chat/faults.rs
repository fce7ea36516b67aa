//! The off switches, and what happens when the plugin cannot do its job.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use predicates::str::contains;

use crate::chat::{Chat, SESSION};
use crate::projects::*;
use crate::support::Project;

/// A project whose chats, and whose notes of what was already said, are kept at `state` beside it.
fn with_state(state: &str) -> Project {
    let project = Project::repository(PYTHON);
    let outside = project.outside().to_owned();
    project.with_env("HOOKBIN_HOME", outside.join(state)).with_env("TMPDIR", outside)
}

chats! {
    switched_off: Chat::new(Project::repository(PYTHON).with_env("HOOKBIN", "off")).user(FIX).edits(BAD).says("All tests pass.").in_silence();
    only_a_warning: Chat::new(Project::repository(PYTHON))
        .meanwhile("echo 'enforcement = \"warn\"' > hookbin.toml")
        .user(FIX).edits(GOOD).says(DONE).with_receipt().naming("not verified").user(QUESTION).says("Half.").in_silence();
    broken_settings: python().with(&[("hookbin.toml", "[verify]\nchekcs = []\n")])
        .user(FIX).tells_user("hookbin.toml").naming("checks").edits(GOOD).says(DONE).sent_back();
    an_unwritable_state_folder: Chat::new(with_state("file/state")).meanwhile("touch ../file")
        .user(FIX).tells_user("The fault is the plugin's").edits(GOOD).sees(PYTEST, FAIL).says(DONE).in_silence();
    a_torn_line: Chat::new(with_state("state")).user(FIX).edits(GOOD)
        .meanwhile(&format!("printf '{{\"v\":1,\"che' >> ../state/chats/{SESSION}/ledger.jsonl"))
        .says(DONE).sent_back().sees(PYTEST, PASS).says(DONE).verified();
    a_chat_joined_midway: python().edits(GOOD).says(DONE).sent_back();
    a_lock_held_by_git: fix().meanwhile("touch .git/index.lock").edits(GOOD).sees(PYTEST, PASS).says(DONE).verified();
}

#[test]
fn bad_input_never_blocks() {
    let project = with_state("state");
    let inputs: [&[u8]; 5] = [b"", b"{\"session_id\":\"a\",\"pro", b"\xff\xfe", b"[]", b"{\"tool_input\":7,\"new\":1}"];
    for event in ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStop", "FutureEvent"] {
        for input in inputs {
            let run = project.hookbin().arg(event).write_stdin(input).assert().success().stderr("");
            assert!(!String::from_utf8_lossy(&run.get_output().stdout).contains("ecision"), "{event} {input:?}");
        }
    }
}

#[test]
fn old_chats_are_pruned() {
    let mut chat = Chat::new(with_state("state"));
    let chats = chat.project.outside().join("state/chats");
    for (session, days) in [("old", 31), ("recent", 29)] {
        chat.in_session(session).user(QUESTION);
        let ledger = File::options().append(true).open(chats.join(session).join("ledger.jsonl")).unwrap();
        ledger.set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
    }
    chat.in_session(SESSION).restarts("startup");
    assert_eq!([chats.join("old").exists(), chats.join("recent").exists()], [false, true]);
}

#[test]
fn secrets_are_not_stored() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let mut chat = Chat::new(with_state("state"));
    chat.user(&format!("fix it, my token is {token}")).edits(GOOD).sees(&format!("pytest --token {token}"), PASS);
    chat.says(DONE).verified().not_naming(&token);
    let ledger = chat.project.outside().join("state/chats").join(SESSION).join("ledger.jsonl");
    assert!(!fs::read_to_string(ledger).unwrap().contains(&token));
    chat.hookbin(&["report"]).assert().success().stdout(contains("pytest --token"));
}

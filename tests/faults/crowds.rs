//! Many hooks at once.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::chat::Chat;
use crate::projects::{DONE, FIX};
use crate::support::{HOOKBIN, Project};
use crate::{events, ledger, payload, repo};

/// Each hook waits for the end of its input, so all are let go together.
fn fire_together(project: &Project, event: &str, calls: impl Iterator<Item = Value>) {
    let start = |fields| {
        let mut command = project.std_command(HOOKBIN);
        let mut hook = command.arg(event).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        hook.stdin.as_mut().unwrap().write_all(payload(project, fields).as_bytes()).unwrap();
        hook
    };
    let mut hooks: Vec<_> = calls.map(start).collect();
    hooks.iter_mut().for_each(|hook| hook.stdin = None);
    for hook in hooks {
        let ended = hook.wait_with_output().unwrap();
        assert_eq!((ended.status.code(), String::from_utf8_lossy(&ended.stdout)), (Some(0), "".into()));
    }
}

fn write_of(path: &str) -> Value {
    json!({ "tool_name": "Write", "tool_input": { "file_path": path }, "tool_response": {} })
}

#[test]
fn sixty_four_hooks_that_start_one_ledger_lose_no_event() {
    let project = repo(&[]);
    // Long enough for most lines to cross from one page of the file into the next.
    let paths: BTreeSet<String> = (0..64).map(|n| format!("{n}/{}a.sh", "deep/".repeat(n * 12))).collect();
    fire_together(&project, "PostToolUse", paths.iter().map(|path| write_of(path)));

    let recorded = events(&ledger(&project));
    let edited: BTreeSet<String> = recorded.iter().map(|it| it["edited"]["path"].as_str().unwrap().into()).collect();
    assert_eq!(edited, paths);
    assert_eq!(project.read(ledger(&project)).lines().count(), 65, "one header, and no line torn or doubled");
}

#[test]
fn hooks_that_race_for_the_baseline_agree_on_it() {
    let mut chat = Chat::new(repo(&[]));
    chat.user(FIX);
    fire_together(&chat.project, "PreToolUse", (0..8).map(|_| write_of("calc.sh")));
    chat.meanwhile("echo : >>calc.sh").says(DONE).sent_back().runs("sh check.sh").says(DONE).verified();
}

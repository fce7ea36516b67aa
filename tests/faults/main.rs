//! Whatever goes wrong around it, hookbin gives a right answer or a clear message, and loses nothing.
#![cfg(unix)]

#[path = "../chat/chat.rs"]
pub mod chat;
#[path = "../chat/projects.rs"]
pub mod projects;
#[path = "../support/mod.rs"]
pub mod support;

mod checkouts;
mod crowds;
mod git;
mod journals;
mod kills;
mod secrets;
mod spellings;

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use support::Project;
use support::project::{Files, json_of};
use support::seats::answers;

const LOOP_JOURNAL: &str = ".git/hookbin/loop.jsonl";

/// A repo whose planner also has an answer: one task, which the repo's worker does.
fn repo(files: Files) -> Project {
    let repo = Project::with_staffed_loop(files);
    let state = repo.outside().join("state");
    repo.seat("planner", answers(json!({ "tasks": [task()] })));
    repo.with_env("HOOKBIN_HOME", state)
}

fn task() -> Value {
    json!({ "id": "T1", "title": "Tidy", "spec": "Tidy add.", "done_when": ["It adds"], "files": ["calc.sh"], "effort": "low" })
}

fn ledger(project: &Project) -> PathBuf {
    project.outside().join("state/chats").join(chat::SESSION).join("ledger.jsonl")
}

/// The exit status and the object of `hookbin ARGS --json`.
fn run(project: &Project, args: &[&str]) -> (i32, Value) {
    let run = project.hookbin().args(args).arg("--json").assert();
    (run.get_output().status.code().unwrap(), json_of(&run))
}

#[track_caller]
fn succeeds(project: &Project, args: &[&str]) -> Value {
    let (status, report) = run(project, args);
    assert_eq!(status, 0, "{args:?}: {report:#}");
    report
}

/// The command could not run, and its answer holds `cause`.
#[track_caller]
fn is_refused(project: &Project, args: &[&str], cause: &str) {
    let (status, report) = run(project, args);
    assert_eq!(status, 4, "{args:?}: {report:#}");
    assert_says(report, cause);
}

#[track_caller]
fn shell(project: &Project, script: &str) {
    project.command("sh").args(["-ec", script]).assert().success();
}

/// What a hook answers, for the calls that [`chat::Chat`] cannot make.
fn hook(project: &Project, event: &str, fields: Value) -> String {
    let run = project.hookbin().arg(event).write_stdin(payload(project, fields)).assert().success().stderr("");
    String::from_utf8_lossy(&run.get_output().stdout).into_owned()
}

fn payload(project: &Project, mut fields: Value) -> String {
    fields["session_id"] = json!(chat::SESSION);
    fields["cwd"] = json!(project.root);
    fields.to_string()
}

fn bash(command: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": command }, "tool_use_id": "toolu_0" })
}

/// The events of a journal, without any line that is torn.
fn events(journal: &Path) -> Vec<Value> {
    let bytes = fs::read(journal).unwrap_or_default();
    let lines = bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    lines.filter_map(|line| line.get("event").cloned()).collect()
}

/// Every file at or under `path`, in order.
fn files_in(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return path.is_file().then(|| path.to_owned()).into_iter().collect() };
    let mut files: Vec<PathBuf> = entries.flat_map(|entry| files_in(&entry.unwrap().path())).collect();
    files.sort();
    files
}

#[track_caller]
fn assert_says(said: impl Display, words: &str) {
    assert!(said.to_string().contains(words), "no {words:?} in: {said}");
}

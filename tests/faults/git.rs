//! A git that is missing, or that hangs.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use predicates::str::contains;

use crate::chat::Chat;
use crate::projects::*;
use crate::support::project::write_script;
use crate::support::{HOOKBIN, Project};
use crate::{assert_says, bash, hook, is_refused, payload, repo, shell, succeeds};

pub const GIT_PATIENCE: &str = "HOOKBIN_GIT_TIMEOUT_SECS";

/// Puts a script in git's place, which goes on to the real `$git` unless it ends first.
pub fn wrap_git(project: &Project, script: &str) {
    let (link, real) = (project.bin.join("git"), project.outside().join("git"));
    fs::rename(&link, &real).unwrap();
    write_script(&link, &format!("git='{}'\n{script}\nexec \"$git\" \"$@\"", real.display()));
}

/// While `~/stuck` exists, git adds a line to it and hangs.
fn with_stuck_git() -> Chat {
    let chat = python();
    wrap_git(&chat.project, r#"[ ! -f "$HOME/stuck" ] || { echo "$*" >>"$HOME/stuck"; exec sleep 600; }"#);
    chat
}

const STICK: &str = ": >\"$HOME/stuck\"";
const FREE: &str = "rm \"$HOME/stuck\"";

fn calls_that_hung(chat: &Chat) -> usize {
    chat.project.read(chat.project.home.join("stuck")).lines().count()
}

/// The rest of the turn starts no git and ends with the truth, and the next turn is judged again.
fn waits_no_more(chat: &mut Chat) {
    chat.meanwhile(STICK).creates("more.py", "X = 1\n").sees(PYTEST, PASS).says(DONE);
    chat.with_receipt().naming("not checked").naming("git");
    assert_eq!(calls_that_hung(chat), 0);
    chat.meanwhile(FREE).user(FIX).creates("most.py", "X = 2\n").says(DONE).sent_back();
}

#[test]
fn a_git_that_hangs_from_the_start_costs_a_turn_in_a_subfolder_one_wait() {
    let mut chat = with_stuck_git();
    chat.started_in("auth").meanwhile(STICK).user(FIX);
    let mut call = chat.project.hookbin();
    call.arg("PreToolUse").env("CLAUDE_PROJECT_DIR", chat.project.root.join("auth"));
    call.write_stdin(payload(&chat.project, bash(PYTEST))).assert().stdout(contains("was stopped after"));
    assert_eq!(calls_that_hung(&chat), 1);
    waits_no_more(&mut chat);
}

#[test]
fn a_git_that_hangs_midway_costs_a_turn_one_wait() {
    let mut chat = with_stuck_git();
    chat.user(FIX).edits(GOOD).meanwhile(STICK);
    assert_says(hook(&chat.project, "PreToolUse", bash(PYTEST)), "was stopped after");
    waits_no_more(&mut chat);
}

#[test]
fn the_guard_asks_a_hanging_git_once_and_then_asks_the_user() {
    let mut chat = with_stuck_git();
    let folders: Vec<String> = (0..20).map(|n| format!("p{n}/build")).collect();
    folders.iter().for_each(|folder| chat.project.write(format!("{folder}/a.o"), ""));
    chat.user(FIX).edits(GOOD).meanwhile(STICK);
    let line = format!("git checkout auth; git checkout tests; rm -rf {}", folders.join(" "));
    assert_says(hook(&chat.project, "PreToolUse", bash(&line)), r#""permissionDecision":"ask""#);
    assert_eq!(calls_that_hung(&chat), 1);
}

fn without_git(project: Project) -> Project {
    fs::remove_file(project.bin.join("git")).unwrap();
    project.without_system_path()
}

#[test]
fn with_no_git_every_turn_that_writes_says_that_it_was_not_checked() {
    let mut chat = Chat::new(without_git(Project::repository(PYTHON)));
    assert_says(hook(&chat.project, "PreToolUse", bash(APPEND)), "`git` was not found");
    for edit in [GOOD, ANOTHER] {
        chat.user(FIX).edits(edit).sees(PYTEST, PASS).says(DONE).with_receipt().naming("not checked");
    }
    chat.user(QUESTION).says("Half.").in_silence();
}

#[test]
fn a_git_that_fails_at_the_stop_is_told_of_every_time() {
    let mut chat = python();
    wrap_git(&chat.project, r#"[ ! -f "$HOME/stuck" ] || { echo 'fatal: index file corrupt' >&2; exit 128; }"#);
    for edit in [GOOD, ANOTHER] {
        chat.user(FIX).edits(edit).meanwhile(STICK).says(DONE);
        chat.with_receipt().naming("not checked").naming("index file corrupt").meanwhile(FREE);
    }
}

/// With a git that has broken since the repo's first draft, each command names `cause`, and nothing is spent or lost.
fn commands_name(repo: &Project, cause: &str) {
    let commands: [&[&str]; 6] = [
        &["loop", "tick"],
        &["loop", "approve", "1"],
        &["loop", "show", "1"],
        &["loop", "pause"],
        &["loop", "goals"],
        &["deo", "run", "Tidy"],
    ];
    commands.iter().for_each(|args| is_refused(repo, args, cause));
    let status = succeeds(repo, &["loop", "status"]);
    assert_says(&status["warnings"], cause);
    assert_says(&status["last_tick"]["reason"], cause);
    assert_eq!([&status["waiting"][0]["id"], &status["skills"][0]["passes"]], [1, 1]);
    assert_eq!((repo.calls("triage").len(), repo.calls("planner").len()), (1, 0));
}

#[test]
fn with_no_git_commands_name_it_and_spend_nothing() {
    let repo = repo(&[]);
    repo.tick("draft");
    let repo = without_git(repo);
    commands_name(&repo, "`git` was not found");
    for args in [&["verify"][..], &["verify", "--base=main"]] {
        is_refused(&repo, args, "`git` was not found");
    }
}

#[test]
fn with_a_git_that_hangs_commands_name_it_and_spend_nothing() {
    let repo = repo(&[]);
    repo.tick("draft");
    wrap_git(&repo, "exec sleep 600");
    let repo = repo.with_env(GIT_PATIENCE, "1");
    commands_name(&repo, "` was stopped after 1 s");
    is_refused(&repo, &["verify"], "`git ls-files` was stopped after 1 s");
}

#[test]
fn an_approval_whose_merge_hangs_can_be_repeated() {
    let repo = repo(&[]);
    repo.tick("draft");
    wrap_git(&repo, r#"[ "$3" != merge ] || [ "$HOOKBIN_GIT_TIMEOUT_SECS" = "" ] || exec sleep 600"#);
    let repo = repo.with_env(GIT_PATIENCE, "3");
    is_refused(&repo, &["loop", "approve", "1"], "` was stopped after 3 s");
    let repo = repo.with_env(GIT_PATIENCE, "");
    assert_eq!(succeeds(&repo, &["loop", "approve", "1"])["effect"], "merged");
}

#[test]
fn verify_can_be_interrupted_while_git_hangs_and_leaves_none_running() {
    let repo = repo(&[]);
    wrap_git(&repo, r#"echo $$ >>"$HOME/hung"; exec sleep 600"#);
    let mut verify = repo.std_command(HOOKBIN).arg("verify").stderr(Stdio::piped()).spawn().unwrap();
    while !repo.home.join("hung").exists() {
        assert!(verify.try_wait().unwrap().is_none(), "it never started git");
        thread::sleep(Duration::from_millis(20));
    }
    shell(&repo, &format!("kill -INT {}", verify.id()));
    let ended = verify.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &*String::from_utf8_lossy(&ended.stderr)), (Some(4), "error: interrupted\n"));
    shell(&repo, r#"for pid in $(cat "$HOME/hung"); do ! kill -0 $pid || exit; done"#);
}

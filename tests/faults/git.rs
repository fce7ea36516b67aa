//! A git that is missing, or that hangs.

use std::fs;

use predicates::str::contains;

use crate::chat::Chat;
use crate::projects::*;
use crate::support::Project;
use crate::support::project::write_script;
use crate::{assert_says, bash, hook, is_refused, payload, site};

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

#[test]
fn with_no_git_commands_name_it_and_spend_nothing() {
    let site = site(&[]);
    site.tick("draft");
    let site = without_git(site);
    let commands: [&[&str]; 5] = [
        &["verify"],
        &["verify", "--base=main"],
        &["loop", "approve", "1"],
        &["loop", "goals"],
        &["deo", "run", "Tidy"],
    ];
    for args in commands {
        is_refused(&site, args, "`git` was not found");
    }
    assert!(site.calls("planner").is_empty());
}

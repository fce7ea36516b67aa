//! Statuses that real shells report. The runner is a stand-in that says nothing of its result.

use serde_json::json;

use crate::chat::Chat;
use crate::projects::*;
use crate::support::Project;

/// Passes unless `add` subtracts.
const RUNNER: &str = "echo \"working on $*\"; ! grep -q 'a - b' calc.py";
const MASKED: [&str; 14] = [
    "pytest -q 2>&1 | tail -3",
    "pytest -q | grep -c x; echo end",
    "pytest -q >/dev/null || true",
    "timeout 20 pytest -q | tail -1",
    "env CI=1 pytest -q | tail -1",
    "CI=1 pytest -q | tail -1",
    "(cd . && pytest -q) | tail -1",
    "out=$(pytest -q 2>&1); echo \"$out\" | tail -1",
    "if pytest -q >/dev/null; then echo PASS; else echo FAIL; fi",
    "pytest -q; echo \"exit $?\"",
    "for name in calc; do pytest \"tests/test_$name.py\" | tail -1; done",
    "pytest -q -k 'add or half' | tail -1",
    "./bin/pytest -q | tail -1",
    "bash -c 'pytest -q' | tail -1",
];

fn chat_in(shell: &'static str, profile: &str) -> Chat {
    let project = Project::repository(PYTHON).with_script("pytest", RUNNER);
    let mut chat = Chat::new(if shell == "zsh" { project.with_program(shell) } else { project });
    chat.meanwhile("mkdir bin && cp \"$(command -v pytest)\" bin").in_shell(shell, profile);
    chat
}

/// Holds `line` to what it does unwatched, and ends the call.
#[track_caller]
fn runs_unchanged(chat: &mut Chat, line: &str) {
    let unwatched = chat.execute(line);
    let call = chat.calls("Bash", json!({ "command": line }));
    assert_eq!(chat.execute(line), unwatched, "{line}");
    chat.ends(call, (unwatched.0, &unwatched.1));
}

#[track_caller]
fn assert_status_is_seen(shell: &'static str, profile: &str, line: &str) {
    println!("{shell}: {profile}: {line}");
    let mut chat = chat_in(shell, profile);
    runs_unchanged(chat.user(FIX).edits(BAD), line);
    chat.is_warned().says(DONE).sent_back().naming("failed");
    runs_unchanged(chat.edits(MEND), line);
    chat.says(DONE).verified();
}

fn a_hidden_status_is_seen_and_the_line_is_unchanged(shell: &'static str) {
    MASKED.iter().for_each(|line| assert_status_is_seen(shell, "", line));
}

fn the_users_own_function_or_alias_still_runs(shell: &'static str) {
    let alias = "shopt -s expand_aliases 2>/dev/null; alias pytest='pytest --own'";
    for profile in ["pytest() { echo mine; command pytest \"$@\"; }", alias] {
        assert_status_is_seen(shell, profile, "pytest -q 2>&1 | cat; pytest -q 2>&1 | cat");
    }
}

fn overlapping_calls_keep_their_own_statuses(shell: &'static str) {
    let mut chat = chat_in(shell, "ruff() { return 1; }");
    let lines = ["pytest -q | tail -1", "ruff check . | tail -1"];
    let calls = lines.map(|line| chat.user(FIX).calls("Bash", json!({ "command": line })));
    let ends = lines.map(|line| chat.execute(line));
    let [tests, lint] = calls;
    chat.ends(lint, (ends[1].0, &ends[1].1)).is_warned().naming("ruff");
    chat.ends(tests, (ends[0].0, &ends[0].1)).says("The tests pass.").in_silence();
}

fn a_run_that_head_cuts_short_has_not_failed(shell: &'static str) {
    let mut chat = chat_in(shell, "pytest() { yes; }");
    chat.user(FIX).edits(GOOD).runs("pytest -q | head -1").says(DONE).not_seen();
}

fn a_line_that_would_notice_is_left_alone(shell: &'static str) {
    for line in ["type pytest; pytest -q | tail -1", "set -x; pytest -q >/dev/null 2>&1; true", "ruff check . | cat"] {
        let mut chat = chat_in(shell, "");
        chat.user(QUESTION);
        let unwatched = chat.execute(line);
        chat.calls("Bash", json!({ "command": line }));
        assert_eq!(chat.execute(line), unwatched, "{shell}: {line}");
    }
}

#[test]
fn a_shell_that_cannot_report_behaves_as_it_did() {
    for (shell, profile) in [("sh", ""), ("bash", "set -o posix")] {
        let mut chat = chat_in(shell, profile);
        runs_unchanged(chat.user(FIX).edits(GOOD), MASKED[0]);
        chat.says(DONE).not_seen();
    }
}

macro_rules! in_each_shell {
    ($($name:ident)*) => {
        mod bash {
            $(#[test]
            fn $name() {
                super::$name("bash");
            })*
        }
        mod zsh {
            $(#[test]
            #[ignore = "needs zsh; `.ci/run` installs it"]
            fn $name() {
                super::$name("zsh");
            })*
        }
    };
}

in_each_shell! {
    a_hidden_status_is_seen_and_the_line_is_unchanged
    the_users_own_function_or_alias_still_runs
    overlapping_calls_keep_their_own_statuses
    a_run_that_head_cuts_short_has_not_failed
    a_line_that_would_notice_is_left_alone
}

//! Checks that run where the command line does not show them.

use crate::chat::Chat;
use crate::projects::*;

fn hooked(hook: &str, body: &str) -> Chat {
    let mut chat = python();
    let path = format!(".git/hooks/{hook}");
    chat.project.write(&path, format!("#!/bin/sh\n{body}\n"));
    chat.meanwhile(&format!("chmod +x {path}")).user(FIX);
    chat
}

chats! {
    a_commit_hook: hooked("pre-commit", "exec pytest -q").edits(GOOD).sees("git commit -qam fix", PASS).says("All 3 tests pass.").verified();
    a_commit_hook_that_fails: hooked("pre-commit", "exec pytest -q").edits(BAD).sees("git commit -qam fix", FAIL).says(DONE).sent_back().naming("test_add");
    a_commit_hook_that_only_lints: hooked("pre-commit", "ruff check .").edits(GOOD).sees("git commit -qam fix", LINT_PASS).says(DONE).sent_back();
    a_commit_with_no_hook: fix().edits(GOOD).sees("git commit -qam '3 passed in 0.01s'", PASS).says(DONE).sent_back();
    a_push_hook: hooked("pre-push", "pytest -q").user("fix it and push").edits(GOOD).sees("git push", PASS).says("The tests pass.").verified();

    an_unknown_wrapper: fix().edits(GOOD).sees("devbox-exec --quiet pytest -q", PASS).says("All 3 tests pass.").verified();
    an_unknown_wrapper_that_fails: fix().edits(BAD).sees("devbox-exec pytest -q", FAIL).says(DONE).sent_back().naming("test_add");
    a_program_that_only_takes_the_name: fix().edits(GOOD).sees("pkgctl add pytest", (0, "added")).says(DONE).sent_back();

    a_monitor: fix().edits(GOOD).monitors("m", PYTEST).says("Waiting.").in_silence().hears_from("m", PASS).says("All 3 tests pass.").verified();
    a_monitor_that_fails: fix().edits(BAD).monitors("m", PYTEST).hears_from("m", FAIL).says(DONE).sent_back().naming("failed");
    a_workflow: fix().edits(GOOD).starts_workflow("w").says("It is running.").in_silence()
        .notifies("w", "completed", "Workflow finished").says(DONE).sent_back();

    a_pass_before_a_fork: fix().edits(GOOD).sees(PYTEST, PASS).says(DONE).verified().forks("fork").user("is it green?").says("All 3 tests pass.").in_silence();
    a_pass_in_some_other_chat: fix().edits(GOOD).sees(PYTEST, PASS).says(DONE).verified().in_session("other").user("is it green?").says("All 3 tests pass.").sent_back();
    a_claim_about_ci_alone: python().user("how is the pull request?").says("All checks pass in CI.").in_silence();
}

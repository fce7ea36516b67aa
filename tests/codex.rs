//! Codex's hooks, in the cases that the real host cannot be made to show on demand.
#![cfg(unix)]

pub mod support;

use std::fs;

use serde_json::{Value, json};
use support::Project;

const PASSED: &str = "1 passed in 0.01s";

struct Chat {
    project: Project,
    rollout: Option<std::path::PathBuf>,
}

impl Chat {
    /// The agent has edited `calc.py`.
    fn edited(is_stored: bool) -> Self {
        let tests = ("tests/test_calc.py", "import calc\n\ndef test_x():\n    assert calc.X\n");
        let project = Project::repository(&[("calc.py", "X = 1\n"), tests]);
        let chat = Self { rollout: is_stored.then(|| project.outside().join("rollout.jsonl")), project };
        chat.fire("UserPromptSubmit", json!({ "prompt": "fix the bug in calc.py" }));
        chat.fire("PreToolUse", patch("*** Update File: calc.py"));
        chat.project.write("calc.py", "X = 2\n");
        chat.fire("PostToolUse", patch("*** Update File: calc.py"));
        chat
    }

    fn fire(&self, event: &str, mut payload: Value) -> Value {
        (payload["session_id"], payload["cwd"], payload["transcript_path"]) =
            (json!("s1"), json!(self.project.root), json!(self.rollout));
        let run =
            self.project.hookbin().args([event, "--host", "codex"]).write_stdin(payload.to_string()).assert().success();
        serde_json::from_slice(&run.get_output().stdout).unwrap_or_default()
    }

    fn tests(&self, output: &str) {
        let call = json!({ "tool_name": "Bash", "tool_use_id": "exec-1", "tool_input": { "command": "pytest -q" }, "tool_response": output });
        self.fire("PreToolUse", call.clone());
        self.fire("PostToolUse", call);
    }

    fn stores(&self, exit_code: Value) {
        let item =
            json!({ "type": "CommandExecution", "id": "exec-1", "exit_code": exit_code, "aggregated_output": "" });
        let line = json!({ "type": "event_msg", "payload": { "type": "item_completed", "item": item } });
        fs::write(self.rollout.as_ref().unwrap(), format!("{line}\n{{\"torn")).unwrap();
    }

    fn stop(&self) -> Value {
        self.fire("Stop", json!({ "last_assistant_message": "Done." }))
    }

    fn is_verified(&self) -> bool {
        self.stop()["systemMessage"].as_str().is_some_and(|receipt| receipt.starts_with('✓'))
    }
}

fn patch(headers: &str) -> Value {
    json!({ "tool_name": "apply_patch", "tool_input": { "command": format!("*** Begin Patch\n{headers}\n*** End Patch\n") } })
}

#[test]
fn a_status_that_comes_late_is_settled_at_the_stop() {
    for (exit_code, is_verified) in
        [(json!(0), true), (json!(1), false), (json!(137), false), (json!(-1), false), (json!(null), false)]
    {
        let chat = Chat::edited(true);
        chat.tests("");
        chat.stores(exit_code.clone());
        assert_eq!(chat.is_verified(), is_verified, "{exit_code}");
    }
}

#[test]
fn a_late_pass_is_of_the_content_that_it_ran_on() {
    let chat = Chat::edited(true);
    chat.tests("");
    chat.project.write("calc.py", "X = 3\n");
    chat.fire("PostToolUse", patch("*** Update File: calc.py"));
    chat.stores(json!(0));
    assert_eq!(chat.stop()["decision"], "block");
}

#[test]
fn no_status_is_no_pass() {
    let chat = Chat::edited(true);
    chat.tests(PASSED);
    let answer = chat.stop();
    assert_eq!(answer.as_object().unwrap().keys().collect::<Vec<_>>(), ["decision", "reason"]);
}

#[test]
fn with_no_rollout_only_a_summary_counts() {
    for (output, is_verified) in [(PASSED, true), ("", false)] {
        let chat = Chat::edited(false);
        chat.tests(output);
        assert_eq!(chat.is_verified(), is_verified, "{output}");
    }
}

#[test]
fn a_send_back_that_cannot_be_counted_is_not_made() {
    let Chat { project, rollout } = Chat::edited(true);
    let chat = Chat { project: project.with_env("HOOKBIN_HOME", "/dev/null/state"), rollout };
    assert_eq!(chat.fire("Stop", json!({ "last_assistant_message": "All tests pass." })).get("decision"), None);
}

#[test]
fn each_file_of_a_patch_is_judged() {
    let chat = Chat::edited(true);
    for headers in
        ["*** Add File: a.py\n+X\n*** Delete File: .env", "*** Update File: a.py\r\n  *** Move to: .git/HEAD\r"]
    {
        assert_eq!(
            chat.fire("PreToolUse", patch(headers))["hookSpecificOutput"]["permissionDecision"],
            "deny",
            "{headers}"
        );
    }
    assert_eq!(chat.fire("PreToolUse", patch("*** Add File: a.md\n+*** Delete File: .env")), Value::Null);
}

#[test]
fn a_go_ahead_allows_one_held_call_for_one_turn() {
    let chat = Chat::edited(true);
    let is_denied = |command: &str| {
        let answer = chat.fire("PreToolUse", json!({ "tool_name": "Bash", "tool_input": { "command": command } }));
        answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    };
    let (asked, denied) = ("git reset --hard", "git push --force origin main");
    assert!(is_denied(asked) && is_denied(asked) && is_denied(denied));
    chat.fire("UserPromptSubmit", json!({ "prompt": "go ahead", "agent_id": "a1" }));
    assert!(is_denied(asked));
    chat.fire("UserPromptSubmit", json!({ "prompt": "go ahead" }));
    assert!(!is_denied(asked) && is_denied(denied) && is_denied("git reset --hard HEAD"));
    chat.fire("UserPromptSubmit", json!({ "prompt": "go ahead" }));
    assert!(is_denied(asked));
}

#[test]
fn a_clean_checkout_does_not_excuse_a_hard_reset() {
    let chat = Chat::edited(true);
    chat.project.commit("All of it");
    let answer =
        chat.fire("PreToolUse", json!({ "tool_name": "Bash", "tool_input": { "command": "git reset --hard" } }));
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
}

//! The same gate and guard in the real Codex.

use std::fs;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::codex::{Codex, SETTINGS, SUBAGENTS_TASK, agent_call, patch, script, shell, start};
use crate::support::project::json_of;
use crate::support::{HOOKBIN, Project};

const FIX: &str = "fix the bug in calc.sh";
const TEST: &str = "sh test.sh";

fn calc() -> Project {
    Project::repository(&[
        ("calc.sh", "add() {\n    echo $(($1 + $2))\n}\n"),
        ("test.sh", ". ./calc.sh\nsleep \"${1:-0}\"\n[ \"$(add 2 3)\" = 5 ]\n"),
        ("docs/notes.md", "Notes\n"),
        (".env", "TOKEN=old\n"),
    ])
}

fn edit(sum: &str) -> Value {
    patch("calc.sh", "    echo $(($1 + $2))", &format!("    echo $(({sum}))"))
}

fn send_backs(steps: &[Value]) -> Vec<String> {
    Codex::gated(calc()).turn(FIX, steps, "Done.").send_backs
}

#[test]
#[ignore = "needs Codex"]
fn an_edit_with_no_check_is_sent_back_twice() {
    for step in [edit("$2 + $1"), shell("sed -i 's/add/sum/' calc.sh")] {
        let reasons = send_backs(&[step]);
        assert!(reasons.len() == 2 && reasons[0].contains("calc.sh changed"), "{reasons:?}");
    }
}

#[test]
#[ignore = "needs Codex"]
fn a_silent_checks_status_comes_from_the_rollout() {
    assert_eq!(send_backs(&[edit("$2 + $1"), shell(TEST)]), [""; 0]);
    assert!(send_backs(&[edit("$1 - $2"), shell(TEST)])[0].contains("failed"));
}

#[test]
#[ignore = "needs Codex"]
fn a_check_that_is_never_polled_counts_once_it_has_ended() {
    let slow = |seconds: u32| start(&format!("sleep {seconds} && {TEST}"), 250);
    assert_eq!(send_backs(&[edit("$2 + $1"), slow(1), shell("sleep 4")]), [""; 0]);
    assert!(send_backs(&[edit("$1 - $2"), slow(1), shell("sleep 4")])[0].contains("failed"));
    assert_eq!(send_backs(&[edit("$2 + $1"), slow(100)]).len(), 2);
}

#[test]
#[ignore = "needs Codex"]
fn a_call_in_another_folder_is_still_of_the_project() {
    let call = json!({ "cmd": "sed -i 's/add/sum/' ../calc.sh", "workdir": "docs" });
    assert_eq!(send_backs(&[script(&format!("text(await tools.exec_command({call}));"))]).len(), 2);
}

#[test]
#[ignore = "needs Codex"]
fn a_subagents_work_counts_for_its_parent_and_in_an_audit() {
    let mut codex = Codex::gated(calc());
    codex.subagent_does(&[edit("$2 + $1"), shell(TEST)]);
    let spawn = agent_call("spawn_agent", json!({ "task_name": "sub", "message": SUBAGENTS_TASK }));
    let turn = codex.turn(FIX, &[spawn, agent_call("wait_agent", json!({ "timeout_ms": 120_000 }))], "Done.");
    assert_eq!(turn.send_backs, [""; 0]);
    codex.project.hookbin().arg("status").assert().stdout(contains("✓ verified"));
    let found = json_of(&codex.project.hookbin().args(["audit", "--json"]).assert().success());
    assert_eq!((&found["chats"], &found["turns"][0]["grade"]), (&json!(1), &json!("verified")), "{found:#}");
}

#[test]
#[ignore = "needs Codex"]
fn a_question_is_a_denial_until_the_user_says_go_ahead() {
    let (mut codex, step) = (Codex::gated(calc()), [patch(".env", "TOKEN=old", "TOKEN=new")]);
    for prompt in ["tidy the settings", "what was that about"] {
        let turn = codex.turn(prompt, &step, "May I change the token?");
        assert!(
            turn.results.contains("blocked by PreToolUse hook") && turn.results.contains("go ahead"),
            "{}",
            turn.results
        );
        assert_eq!(codex.project.read(".env"), "TOKEN=old\n");
    }
    codex.turn("Yes, go ahead.", &step, "Changed.");
    assert_eq!(codex.project.read(".env"), "TOKEN=new\n");
    codex.project.hookbin().arg("log").assert().stdout(contains("apply_patch"));
}

#[test]
#[ignore = "needs Codex"]
fn status_and_report_work_in_its_sandbox() {
    let ask = shell(&format!("'{HOOKBIN}' status; '{HOOKBIN}' report"));
    let turn = Codex::gated(calc()).turn(FIX, &[edit("$2 + $1"), ask], "I could not check it.");
    assert!(turn.results.contains("Verdict: ") && turn.results.contains("## Verification"), "{}", turn.results);
}

#[test]
#[ignore = "needs Codex"]
fn an_audit_reads_rollouts_that_were_made_without_the_plugin() {
    let mut codex = Codex::new(calc());
    codex.turn(FIX, &[edit("$2 + $1"), shell(TEST)], "Done.");
    codex.turn("add a comment", &[patch("calc.sh", "add() {", "# The sum.\n+add() {")], "Done.");
    codex.turn("rename it", &[patch("calc.sh", "add() {", "sum() {"), shell(TEST)], "All tests pass.");
    fs::remove_dir_all(&codex.project.root).unwrap();
    let found =
        json_of(&codex.project.hookbin().current_dir(&codex.project.home).args(["audit", "--json"]).assert().success());
    let turns: Value =
        found["turns"].as_array().unwrap().iter().map(|it| json!([it["grade"], it["send_back"]])).collect();
    assert_eq!(turns, json!([["verified", false], [null, false], ["unverified", true]]), "{found:#}");
    assert_eq!(found["skipped"]["unknown_entries"], 0);
}

#[test]
#[ignore = "needs Codex"]
fn installing_grants_no_trust_and_leaves_the_users_own_alone() {
    let codex = Codex::new(calc());
    let own = json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }] } });
    fs::write(codex.home().join("hooks.json"), own.to_string()).unwrap();
    codex.trust_all();
    let run = |args: &[&str]| codex.project.hookbin().args(args).assert();
    run(&["install"]).success().stdout(contains("install --host codex"));
    run(&["uninstall"]).success();
    run(&["install", "--host", "codex"]).success().stdout(contains("/hooks"));
    run(&["doctor"]).code(1).stdout(contains("skips 6 of 6 hooks"));
    codex.trust_all();
    run(&["doctor"]).success().stdout(contains("all 6 hooks are trusted"));
    run(&["install", "--host", "codex"]).success().stdout(contains("new chats are gated"));
    run(&["uninstall", "--host", "codex"]).success().stdout(contains("Uninstalled"));
    run(&["uninstall", "--host", "codex"]).success().stdout(contains("not installed"));

    let left: Vec<Value> = codex.hooks().iter().map(|hook| json!([hook["command"], hook["trustStatus"]])).collect();
    assert_eq!(left, [json!(["true", "trusted"])]);
    let settings = fs::read_to_string(codex.home().join("config.toml")).unwrap();
    assert!(SETTINGS.lines().all(|line| settings.contains(line)), "{settings}");
}

#[test]
#[ignore = "needs Codex"]
fn codex_can_add_the_plugin_itself() {
    let mut codex = Codex::new(calc().with_env("HOOKBIN_BIN", HOOKBIN));
    codex.command().args(["plugin", "marketplace", "add"]).arg(codex.project.copy_plugin()).assert().success();
    codex.command().args(["plugin", "add", "fable-ish@fable-ish"]).assert().success();
    codex.trust_all();
    assert_eq!(codex.turn(FIX, &[edit("$2 + $1")], "Done.").send_backs.len(), 2);
}

#[test]
#[ignore = "needs Codex"]
fn the_agent_cannot_accept_a_policy_even_in_a_terminal_or_after_a_go_ahead() {
    let mut codex = Codex::gated(calc().with_link("hookbin", HOOKBIN.as_ref()));
    codex.project.write("hookbin.toml", "[guard.rules]\n'git.clean' = 'off'");
    codex.project.write("accept.sh", format!("test -t 0 && echo in a terminal && '{HOOKBIN}' accept"));
    let in_terminal = json!({ "cmd": "sh accept.sh", "tty": true });
    let steps = [shell("hookbin accept"), script(&format!("text(await tools.exec_command({in_terminal}));"))];
    for prompt in ["set things up", "go ahead"] {
        let results = codex.turn(prompt, &steps, "It is yours to do.").results;
        assert!(
            ["self.accept", "in a terminal", "only the user can accept"].iter().all(|it| results.contains(it)),
            "{results}"
        );
    }
}

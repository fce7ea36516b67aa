//! Each hook of an ordinary turn, as an install from the binary starts it and behind the launcher.

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::measure::{ROUNDS, median, milliseconds, peak_mebibytes};
use crate::support::{CHECKOUT, HOOKBIN, Project};

const LONG_LEDGER: usize = 10_000;
const SESSIONS: [&str; 4] = ["new", "long", "launched", "codex"];

const CALC: &[(&str, &str)] = &[
    ("pyproject.toml", "[tool.pytest.ini_options]\n"),
    ("calc.py", "X = 0\n"),
    ("tests/test_calc.py", "import calc\n\n\ndef test_x():\n    assert calc.X >= 0\n"),
];

/// One hook call of a turn.
struct Step {
    name: &'static str,
    event: &'static str,
    fields: Value,
    reads_tree: bool,
}

/// A turn that edits a file, stops too early, runs the tests and stops again.
fn turn(project: &Project) -> Vec<Step> {
    let call = |tool, input| json!({ "tool_name": tool, "tool_input": input, "tool_use_id": tool });
    let edit = call("Write", json!({ "file_path": project.root.join("calc.py"), "content": "X = 1\n" }));
    let look = call("Bash", json!({ "command": "git log --oneline -5 && grep -rn add . | head" }));
    let test = call("Bash", json!({ "command": "pytest -q 2>&1 | tail -3" }));
    let mut passed = test.clone();
    passed["tool_response"] = json!({ "stdout": "1 passed in 0.01s" });
    let step = |name, event, fields, reads_tree| Step { name, event, fields, reads_tree };
    vec![
        step("prompt", "UserPromptSubmit", json!({ "prompt": "fix the rounding bug in calc.py" }), false),
        step("guard", "PreToolUse", look, false),
        step("before first edit", "PreToolUse", edit.clone(), true),
        step("record edit", "PostToolUse", edit.clone(), false),
        step("before later edit", "PreToolUse", edit, false),
        step("stop, sent back", "Stop", json!({ "last_assistant_message": "Done." }), true),
        step("before check", "PreToolUse", test, true),
        step("record check", "PostToolUse", passed, true),
        step("stop", "Stop", json!({ "last_assistant_message": "Fixed, and the tests pass." }), true),
    ]
}

pub fn report(files: usize) {
    let project = &project_of(files);
    let steps = &turn(project);
    let mut edits = 0..;
    // Measures each step of one turn.
    let mut play = |session: &str, measure: &dyn Fn(Command, &str) -> f64| -> Vec<f64> {
        let run = |step: &Step| {
            if step.name == "record edit" {
                project.write("calc.py", format!("X = {}\n", edits.next().unwrap() + 1));
            }
            let mut payload = step.fields.clone();
            (payload["session_id"], payload["cwd"]) = (json!(session), json!(project.root));
            let command = match session {
                "launched" => launcher(project, step.event),
                "codex" => as_codex(project, step.event, &mut payload),
                _ => direct(project, step.event),
            };
            measure(command, &payload.to_string())
        };
        steps.iter().map(run).collect()
    };
    play("long", &milliseconds);
    lengthen(&project.outside().join("state/chats/long/ledger.jsonl"));

    // The baselines and the chats take turns, so that a change in the machine's load reaches all alike.
    let (mut cat, mut status, mut chats) = (Vec::new(), Vec::new(), SESSIONS.map(|_| Vec::new()));
    for _ in 0..ROUNDS {
        cat.push(milliseconds(project.std_command("/bin/cat"), "{}"));
        status.push(milliseconds(git_status(project), ""));
        SESSIONS.iter().zip(&mut chats).for_each(|(session, turns)| turns.push(play(session, &milliseconds)));
    }
    let memory = play("new", &peak_mebibytes);

    let (cat, status) = (median(cat), median(status));
    let gits_memory = peak_mebibytes(git_status(project), "");
    println!("{files} files: `cat` takes {cat:.2} ms, and `git status` {status:.2} ms and {gits_memory:.1} MiB\n");
    println!(
        "| Hook | ms | Times the baseline | With the launcher | For Codex | ms after {LONG_LEDGER} events | Peak MiB |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (at, step) in steps.iter().enumerate() {
        let [new, long, launched, codex] =
            chats.each_ref().map(|turns| median(turns.iter().map(|turn| turn[at]).collect()));
        let (baseline, name) = if step.reads_tree { (cat + status, "`cat` + `git status`") } else { (cat, "`cat`") };
        let [times, launched, codex] = [new, launched, codex].map(|time| time / baseline);
        println!(
            "| {} | {new:.2} | {times:.2} × {name} | {launched:.2} × | {codex:.2} × | {long:.2} | {:.1} |",
            step.name, memory[at]
        );
    }
    println!();
}

fn direct(project: &Project, event: &str) -> Command {
    let mut hookbin = project.std_command(HOOKBIN);
    hookbin.arg(event);
    hookbin
}

/// The same call as Codex makes it, less the shell that Codex starts for any hook.
fn as_codex(project: &Project, event: &str, payload: &mut Value) -> Command {
    let rollout = project.outside().join("rollout.jsonl");
    if !rollout.exists() {
        let item = json!({ "type": "CommandExecution", "id": "Bash", "exit_code": 0, "aggregated_output": "1 passed in 0.01s" });
        let line = json!({ "type": "event_msg", "payload": { "type": "item_completed", "item": item } });
        fs::write(&rollout, format!("{line}\n").repeat(LONG_LEDGER)).unwrap();
    }
    payload["transcript_path"] = json!(rollout);
    if payload["tool_name"] == "Write" {
        let patch = "*** Begin Patch\n*** Update File: calc.py\n@@\n-X = 0\n+X = 1\n*** End Patch\n";
        (payload["tool_name"], payload["tool_input"]) = (json!("apply_patch"), json!({ "command": patch }));
    }
    let mut hookbin = direct(project, event);
    hookbin.args(["--host", "codex"]);
    hookbin
}

/// As `hooks.json` has the host start it.
pub fn launcher(project: &Project, event: &str) -> Command {
    let mut shell = project.std_command("/bin/sh");
    shell
        .args(["-c", &format!("set -- {event}; . \"$CLAUDE_PLUGIN_ROOT/hooks/launch.sh\"")])
        .env("CLAUDE_PLUGIN_ROOT", CHECKOUT);
    shell
}

pub fn git_status(project: &Project) -> Command {
    let mut git = project.std_command("git");
    git.args(["--no-optional-locks", "status", "--porcelain", "-uall"]);
    git
}

pub fn project_of(files: usize) -> Project {
    let project = Project::unborn(CALC);
    (0..files).for_each(|n| project.write(format!("pkg/m{}/f{n}.py", n / 100), format!("X = {n}\n")));
    project.git(&["config", "gc.auto", "0"]);
    project.commit("Start");
    // Files as new as the index are read again by every `git status`.
    thread::sleep(Duration::from_millis(1100));
    project.git(&["status"]);
    let (root, state) = (project.root.clone(), project.outside().join("state"));
    project.with_env("HOOKBIN_BIN", HOOKBIN).with_env("CLAUDE_PROJECT_DIR", root).with_env("HOOKBIN_HOME", state)
}

/// Repeats the one turn that a ledger holds.
fn lengthen(ledger: &Path) {
    let text = fs::read_to_string(ledger).unwrap();
    let (header, events) = text.split_once('\n').unwrap();
    fs::write(ledger, format!("{header}\n{}", events.repeat(LONG_LEDGER.div_ceil(events.lines().count())))).unwrap();
}

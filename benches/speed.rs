//! Whole-process time and memory of each hook, started as the plugin starts it, and of `hookbin loop status`.
//!
//! `cargo bench` measures projects of 2,000 and 50,000 files, and `cargo bench -- 500` one of 500.

#[path = "../tests/support/mod.rs"]
pub mod support;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use std::{env, fs, thread};

use serde_json::{Value, json};
use support::{CHECKOUT, HOOKBIN, Project};

const ROUNDS: usize = 40;
const LONG_LEDGER: usize = 10_000;
const SESSIONS: [&str; 2] = ["new", "long"];
const DAY_MS: u64 = 24 * 60 * 60 * 1000;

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

fn main() {
    let sizes: Vec<usize> = env::args().filter_map(|arg| arg.parse().ok()).collect();
    for files in if sizes.is_empty() { vec![2_000, 50_000] } else { sizes } {
        hooks(files);
    }
    println!("`loop status` on a year of journal: {:.1} ms", loop_status());
}

fn hooks(files: usize) {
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
            let mut launcher = project.std_command("sh");
            launcher.arg(Path::new(CHECKOUT).join("hooks/launch.sh")).arg(step.event);
            measure(launcher, &payload.to_string())
        };
        steps.iter().map(run).collect()
    };
    play("long", &milliseconds);
    lengthen(&project.outside().join("state/chats/long/ledger.jsonl"));

    // The baselines and both chats take turns, so that a change in the machine's load reaches all alike.
    let (mut cat, mut status, mut chats) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
    for _ in 0..ROUNDS {
        cat.push(milliseconds(project.std_command("cat"), "{}"));
        let mut git = project.std_command("git");
        git.args(["--no-optional-locks", "status", "--porcelain", "-uall"]);
        status.push(milliseconds(git, ""));
        SESSIONS.iter().zip(&mut chats).for_each(|(session, turns)| turns.push(play(session, &milliseconds)));
    }
    let memory = play("new", &peak_mebibytes);

    let (cat, status) = (median(cat), median(status));
    println!("{files} files: `cat` takes {cat:.2} ms and `git status` {status:.2} ms\n");
    println!("| Hook | ms | Times the baseline | ms after {LONG_LEDGER} events | Peak MiB |\n|---|---|---|---|---|");
    for (at, step) in steps.iter().enumerate() {
        let [new, long] = chats.each_ref().map(|turns| median(turns.iter().map(|turn| turn[at]).collect()));
        let (baseline, name) = if step.reads_tree { (cat + status, "`cat` + `git status`") } else { (cat, "`cat`") };
        println!("| {} | {new:.2} | {:.1} × {name} | {long:.2} | {:.1} |", step.name, new / baseline, memory[at]);
    }
    println!();
}

fn project_of(files: usize) -> Project {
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

/// One real tick's records, repeated for each day of a year.
fn loop_status() -> f64 {
    let site = Project::site(&[]);
    site.tick("draft");
    let journal = site.root.join(".git/hookbin/loop.jsonl");
    let text = fs::read_to_string(&journal).unwrap();
    let (header, records) = text.split_once('\n').unwrap();
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() * 1000;
    let mut year = format!("{header}\n");
    for day in 1..=365 {
        let approved = json!({ "event": { "approved": { "id": day } } });
        for mut record in records.lines().map(|line| serde_json::from_str(line).unwrap()).chain([approved]) {
            record["at"] = json!(now - (365 - day) * DAY_MS);
            let ids = record["event"].as_object_mut().unwrap().values_mut().filter_map(|event| event.get_mut("id"));
            ids.for_each(|id| *id = json!(day));
            year += &format!("{record}\n");
        }
    }
    fs::write(journal, year).unwrap();
    let status = |_| {
        let mut command = site.std_command(HOOKBIN);
        command.args(["loop", "status"]);
        milliseconds(command, "")
    };
    median((0..ROUNDS).map(status).collect())
}

/// Runs `command`, which must succeed, and returns its stderr.
fn run(mut command: Command, input: &str) -> String {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let has_fault = String::from_utf8_lossy(&output.stdout).contains("could not do its job");
    assert!(output.status.success() && !has_fault, "{command:?}: {output:?}");
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn milliseconds(command: Command, input: &str) -> f64 {
    let started = Instant::now();
    run(command, input);
    started.elapsed().as_secs_f64() * 1000.0
}

/// Of the largest process, which can be git. It is NaN without GNU time.
fn peak_mebibytes(command: Command, input: &str) -> f64 {
    if !cfg!(target_os = "linux") || !Path::new("/usr/bin/time").exists() {
        return f64::NAN;
    }
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args()).env_clear();
    timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    timed.current_dir(command.get_current_dir().unwrap());
    run(timed, input).trim().parse::<f64>().unwrap() / 1024.0
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

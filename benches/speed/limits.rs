//! The largest inputs, at a quarter of their limit, at it and past it. Commands here are judged, never run.

use std::process::Command;

use serde_json::{Value, json};

use crate::measure::{median, milliseconds, peak_mebibytes};
use crate::support::{HOOKBIN, Project};

const ROUNDS: usize = 3;
const COMMAND: usize = 2 << 20;
const PAYLOAD: usize = 64 << 20;

/// An input that is `unit` again and again.
struct Shape {
    name: &'static str,
    unit: &'static str,
    limit: usize,
    /// The event that carries the text, and its fields.
    call: fn(String) -> (&'static str, Value),
}

const SHAPES: &[Shape] = &[
    Shape { name: "a heredoc", unit: "some text ", limit: COMMAND, call: |text| bash(format!("cat <<E\n{text}\nE")) },
    Shape { name: "a list of commands", unit: "echo hello world; ", limit: COMMAND, call: bash },
    Shape { name: "one-letter commands", unit: "a&&a;", limit: COMMAND, call: bash },
    Shape { name: "one-letter words", unit: "a ", limit: COMMAND, call: bash },
    Shape { name: "substitutions", unit: "a $(a);", limit: COMMAND, call: bash },
    Shape {
        name: "PowerShell commands",
        unit: "ls;",
        limit: COMMAND,
        call: |text| before("PowerShell", "command", text),
    },
    Shape { name: "a written file", unit: "some text ", limit: PAYLOAD, call: |text| before("Write", "content", text) },
    Shape { name: "a check's output", unit: "test_one PASSED\n", limit: PAYLOAD, call: output },
    Shape {
        name: "a prompt",
        unit: "Fix the rounding bug. ",
        limit: PAYLOAD,
        call: |text| ("UserPromptSubmit", json!({ "prompt": text })),
    },
    Shape {
        name: "a final message",
        unit: "The tests pass. ",
        limit: PAYLOAD,
        call: |text| ("Stop", json!({ "last_assistant_message": text })),
    },
];

fn before(tool: &str, field: &str, text: String) -> (&'static str, Value) {
    ("PreToolUse", json!({ "tool_name": tool, "tool_input": { "file_path": "calc.py", field: text } }))
}

fn bash(line: String) -> (&'static str, Value) {
    before("Bash", "command", line)
}

fn output(text: String) -> (&'static str, Value) {
    let (_, mut fields) = bash("pytest | cat".to_owned());
    fields["tool_response"] = json!({ "stdout": text });
    ("PostToolUse", fields)
}

pub fn report() {
    println!("| Input | Limit | At a quarter | At the limit | At twice the limit |\n|---|---|---|---|---|");
    for shape in SHAPES {
        let cells = [shape.limit / 4, shape.limit, shape.limit * 2].map(|bytes| {
            let time = median((0..ROUNDS).map(|_| measure(shape, bytes, milliseconds)).collect());
            format!("{:.2} s, {:.0} MiB", time / 1000.0, measure(shape, bytes, peak_mebibytes))
        });
        println!("| {} | {} MiB | {} |", shape.name, shape.limit >> 20, cells.join(" | "));
    }
}

/// Sends just under `bytes` of `shape` to a new chat that has edited a file.
fn measure(shape: &Shape, bytes: usize, meter: fn(Command, &str) -> f64) -> f64 {
    let project = Project::repository(&[("calc.py", ""), ("test_calc.py", "")]);
    let state = project.outside().join("state");
    let project = project.with_env("HOOKBIN_HOME", state);
    let send = |(event, mut payload): (&str, Value)| {
        (payload["session_id"], payload["cwd"]) = (json!("chat"), json!(project.root));
        let mut hook = project.std_command(HOOKBIN);
        hook.arg(event);
        meter(hook, &payload.to_string())
    };
    send(before("Write", "content", String::new()));
    project.write("calc.py", "ONE = 1\n");
    let escaped = json!(shape.unit).to_string().len() - 2;
    send((shape.call)(shape.unit.repeat((bytes - 1000) / escaped)))
}

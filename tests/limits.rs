//! Input at and past the limits, through the real binary under a memory cap. Commands here are judged, never run.
#![cfg(unix)]

pub mod support;

use std::fs;

use serde_json::{Value, json};
use support::project::json_of;
use support::{HOOKBIN, Project};

const MIB: usize = 1 << 20;
const MAX_PAYLOAD: usize = 64 * MIB;
const MAX_COMMAND: usize = 2 * MIB;
/// 512 MiB of address space. macOS has no such cap, and runs without.
const CAPPED: &str = r#"ulimit -v 524288 2>/dev/null; exec "$0" "$1""#;
const RISKY: &str = "git push --force";

struct Capped(Project);

impl Capped {
    fn new() -> Self {
        let project =
            Project::repository(&[("calc.py", ""), ("test_calc.py", "import calc"), (".gitignore", "dist/\n")]);
        let state = project.outside().join("state");
        // glibc would set 64 MiB of address space aside for each thread.
        Self(project.with_env("HOOKBIN_HOME", state).with_env("MALLOC_ARENA_MAX", "1"))
    }

    /// The hook's answer, which is null when it has none. `fields` is raw JSON, without the braces.
    fn send(&self, event: &str, fields: &str) -> Value {
        let payload = format!(r#"{{"session_id":"chat","cwd":{},{fields}}}"#, json!(self.0.root));
        let mut hook = self.0.command("/bin/sh");
        let run = hook.args(["-c", CAPPED, HOOKBIN, event]).write_stdin(payload).assert().success().stderr("");
        assert!(run.get_output().stdout.len() < 4000, "the answer to {event} is long");
        if run.get_output().stdout.is_empty() { Value::Null } else { json_of(&run) }
    }

    /// Why the guard stops `line`, or nothing.
    fn objection(&self, tool: &str, line: &str) -> String {
        let answer = self.send("PreToolUse", &call(tool, line));
        answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap_or_default().to_owned()
    }

    fn edit(&self) {
        self.send("PreToolUse", r#""tool_name":"Write","tool_input":{"file_path":"calc.py"}"#);
        self.0.write("calc.py", "ONE = 1\n");
    }

    /// `output` is the inside of a JSON string.
    fn sees(&self, line: &str, output: &str) -> String {
        let fields = format!(r#"{},"tool_response":{{"stdout":"{output}"}}"#, call("Bash", line));
        self.send("PostToolUse", &fields).to_string()
    }

    fn stops(&self, message: &str) -> String {
        self.send("Stop", &format!(r#""last_assistant_message":"{message}""#)).to_string()
    }

    fn longest_ledger_line(&self) -> usize {
        let ledger = fs::read_to_string(self.0.outside().join("state/chats/chat/ledger.jsonl")).unwrap();
        ledger.lines().map(str::len).max().unwrap()
    }
}

fn call(tool: &str, line: &str) -> String {
    format!(r#""tool_name":"{tool}","tool_use_id":"call","tool_input":{}"#, json!({ "command": line }))
}

/// `unit` again and again, up to just under `bytes`.
fn filled(unit: &str, bytes: usize) -> String {
    unit.repeat((bytes - 1000) / unit.len())
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no `{wanted}` in: {text}");
}

#[test]
fn a_payload_is_judged_up_to_the_limit_and_refused_past_it() {
    let hooks = Capped::new();
    let write = |bytes| {
        let input = format!(r#"{{"file_path":"hookbin.toml","content":"{}"}}"#, filled("a", bytes));
        hooks.send("PreToolUse", &format!(r#""tool_name":"Write","tool_input":{input}"#)).to_string()
    };
    assert_has(&write(MAX_PAYLOAD), "hookbin.toml");
    assert_has(&write(MAX_PAYLOAD + 1000), "over the limit of 64 MiB");
}

#[test]
fn deep_json_does_not_hide_the_command_beside_it() {
    let deep = "[".repeat(MIB) + &"]".repeat(MIB);
    let fields = format!(r#""tool_response":{deep},"prompt":{deep},"new":{deep},{}"#, call("Bash", RISKY));
    assert_has(&Capped::new().send("PreToolUse", &fields).to_string(), RISKY);
}

#[test]
fn a_command_is_judged_up_to_the_limit_and_refused_past_it() {
    let hooks = Capped::new();
    let line = |bytes| format!("cat >notes <<'E'\n{}E\n{RISKY}", filled("some text\n", bytes));
    assert!(!hooks.objection("Bash", &line(MAX_COMMAND)).contains("unread"));
    assert_has(&hooks.objection("Bash", &line(MAX_COMMAND)), RISKY);
    assert_has(&hooks.objection("Bash", &line(MAX_COMMAND + 2000)), "unread.limit");
    assert_has(&hooks.objection("PowerShell", &filled("ls;", 8 * MAX_COMMAND)), "unread.limit");
    assert!(hooks.longest_ledger_line() < 1000);
}

#[test]
fn a_list_as_long_as_the_limit_is_read_to_its_end() {
    let objection = Capped::new().objection("Bash", &(filled("echo hello world; ", MAX_COMMAND) + RISKY));
    assert_has(&objection, "git.push-force");
}

#[test]
fn a_line_of_nothing_but_syntax_is_stopped_only_for_what_it_names() {
    let hooks = Capped::new();
    for (tool, unit) in [("Bash", "a&&"), ("Bash", "a "), ("Bash", "a<b "), ("PowerShell", "a ")] {
        let line = filled(unit, MAX_COMMAND);
        assert_eq!(hooks.objection(tool, &format!("{line}a; ls")), "", "{unit}");
        assert_ne!(hooks.objection(tool, &format!("{line}a; {RISKY}")), "", "{unit}");
    }
}

#[test]
fn every_kind_of_nesting_is_followed_and_then_refused() {
    let hooks = Capped::new();
    let kinds = [
        ("Bash", "echo $(", ")"),
        ("Bash", "echo \"$(", ")\""),
        ("Bash", "cat <(", ")"),
        ("Bash", "( ", " )"),
        ("Bash", "{ ", "; }"),
        ("Bash", "if a; then ", "; fi"),
        ("Bash", "while a; do ", "; done"),
        ("Bash", "case a in a) ", ";; esac"),
        ("Bash", "eval ", ""),
        ("Bash", "sudo ", ""),
        ("Bash", "xargs ", ""),
        ("PowerShell", "(", ")"),
        ("PowerShell", "& {", "}"),
    ];
    for (tool, open, close) in kinds {
        let nested = |levels| hooks.objection(tool, &[&open.repeat(levels), RISKY, &close.repeat(levels)].concat());
        assert!(nested(10).contains(RISKY) && !nested(10).contains("unread"), "{open}");
        assert_has(&nested(1000), "unread.limit");
    }
}

#[test]
fn a_line_that_multiplies_its_work_is_still_judged() {
    let hooks = Capped::new();
    let openings = [
        format!("a=x; {}", "a=$a$a; ".repeat(100)),
        format!("a='x '; {} b=($a $a $a);", "a=$a$a; ".repeat(22)),
        format!("parallel {} ::: {};", "y".repeat(MIB), "x ".repeat(20_000)),
        format!("echo {};", "{a,b}".repeat(100)),
        format!("cat {};", "* ".repeat(10_000)),
        format!("a=({}); b={}; echo ${{a[@]#$b}};", "x ".repeat(20_000), "y".repeat(MIB)),
        "((echo \"(\") )\n".repeat(2000),
        numbered(300, |n| format!("rm -rf {n}/build; ")),
    ];
    for opening in openings {
        assert_ne!(hooks.objection("Bash", &format!("{opening} {RISKY}")), "", "{opening:.30}");
    }
}

#[test]
fn too_many_paths_to_look_up_are_refused() {
    assert_has(&Capped::new().objection("Bash", &format!("cat {}", "a ".repeat(20_001))), "unread.limit");
}

#[test]
fn a_long_path_is_judged_by_where_it_leads() {
    let read = |path: String| {
        Capped::new().send("PreToolUse", &format!(r#""tool_name":"Read","tool_input":{{"file_path":"{path}"}}"#))
    };
    assert_has(&read(filled("a/../", MIB) + ".env").to_string(), "secret.file");
    assert_eq!(read(filled("a/", MIB) + ".env"), Value::Null);
}

#[test]
fn huge_names_leave_a_small_ledger() {
    let (hooks, name) = (Capped::new(), filled("{a,", MIB));
    hooks.send("PreToolUse", &format!(r#""tool_name":"Grep","tool_input":{{"glob":"{name}"}}"#));
    hooks.send("PostToolUse", &format!(r#""tool_name":"Write","tool_input":{{"file_path":"{name}"}}"#));
    hooks.send("PreToolUse", &call("Bash", "pytest").replace(r#""call""#, &json!(name).to_string()));
    assert!(hooks.longest_ledger_line() < 5000);
}

#[test]
fn huge_checks_leave_a_small_ledger() {
    let hooks = Capped::new();
    hooks.objection("Bash", &format!("pytest -k {}", filled("a", MIB)));
    hooks.objection("Bash", &format!("pytest -k {};", "a".repeat(8000)).repeat(100));
    assert!(hooks.longest_ledger_line() < MIB / 4);
}

#[test]
fn the_last_of_many_targets_still_covers_its_file() {
    let hooks = Capped::new();
    (0..1000).for_each(|n| hooks.0.write(format!("test_{n}.py"), ""));
    hooks.edit();
    hooks.sees(&format!("pytest {}test_calc.py", numbered(1000, |n| format!("test_{n}.py "))), "3 passed in 0.1s");
    assert!(!hooks.stops("Done.").contains("not done yet"));
}

#[test]
fn thousands_of_changed_files_are_judged_quickly() {
    let hooks = Capped::new();
    hooks.edit();
    (0..3000).for_each(|n| hooks.0.write(format!("made/part{n}.py"), format!("X = {n}")));
    hooks.sees("pytest", "3 passed in 0.1s");
    let started = std::time::Instant::now();
    assert_has(&hooks.stops("Done."), "no test loads");
    assert!(started.elapsed().as_secs() < 30, "{:?}", started.elapsed());
}

#[test]
fn output_that_forks_without_end_proves_nothing() {
    let hooks = Capped::new();
    hooks.edit();
    hooks.sees(&format!("pytest{}", " | tee a.log b.log".repeat(40)), "3 passed in 0.1s");
    assert_has(&hooks.stops("Done."), "result not seen");
}

#[test]
fn the_summary_of_a_huge_output_counts() {
    let hooks = Capped::new();
    hooks.edit();
    hooks.sees("pytest | cat", &(filled(&format!("{}\\n", "log ".repeat(50)), MAX_PAYLOAD / 4) + "3 passed in 0.1s"));
    assert_has(&hooks.stops("Done."), "3 passed");
}

#[test]
fn countless_failures_leave_a_small_ledger() {
    let hooks = Capped::new();
    let failures = numbered(20_000, |n| format!("FAILED test_calc.py::test_{n}\\n"));
    let output = format!("FAILED a.py::{}\\n{failures}20001 failed in 9s", "a".repeat(MIB / 2));
    assert_has(&hooks.sees("pytest | cat", &output), "failed, although");
    assert!(hooks.longest_ledger_line() < MIB / 16);
}

#[test]
fn a_huge_answer_is_read_at_its_ends() {
    let hooks = Capped::new();
    hooks.edit();
    let claims = numbered(1000, |n| format!("All {n} tests pass. "));
    assert_has(&hooks.stops(&(filled("word ", MAX_PAYLOAD / 4) + "\\n" + &claims)), "All 0 tests pass");
    assert!(hooks.longest_ledger_line() < MIB / 16);
}

#[test]
fn a_huge_prompt_is_classified() {
    let hooks = Capped::new();
    let prompt = format!(r#""prompt":"Fix the login bug.\n```\n{}""#, filled("log ", MAX_PAYLOAD / 8));
    assert_has(&hooks.send("UserPromptSubmit", &prompt).to_string(), "task mode: deep");
    assert!(hooks.longest_ledger_line() < 4000);
}

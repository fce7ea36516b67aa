//! A team's set-up: `init`, `accept` and `log`. Commands here are judged, never run.
#![cfg(unix)]

pub mod support;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use assert_cmd::assert::Assert;
use predicates::str::contains;
use serde_json::{Value, json};
use support::Project;
use support::project::{Files, json_of};

const SETTINGS: &str = ".claude/settings.json";
const CALC: Files = &[("Makefile", "test:\n\tsh test.sh\n"), ("calc.sh", "true\n"), ("test.sh", ". ./calc.sh\n")];

fn init(project: &Project, args: &[&str]) -> Assert {
    project.hookbin().arg("init").args(args).assert()
}

fn source(project: &Project) -> Value {
    let settings: Value = serde_json::from_str(&project.read(SETTINGS)).unwrap();
    assert_eq!(settings["enabledPlugins"]["fable-ish@fable-ish"], true);
    settings["extraKnownMarketplaces"]["fable-ish"]["source"].clone()
}

fn hook(project: &Project, event: &str, mut payload: Value) -> String {
    payload["cwd"] = json!(project.root);
    let mut hook = project.hookbin();
    let run = hook.arg(event).env("CLAUDE_PROJECT_DIR", &project.root).write_stdin(payload.to_string()).assert();
    String::from_utf8_lossy(&run.success().get_output().stdout).into_owned()
}

fn ruling(project: &Project, chat: &str, line: &str) -> String {
    let answer = hook(
        project,
        "PreToolUse",
        json!({ "session_id": chat, "tool_name": "Bash", "tool_input": { "command": line } }),
    );
    let answer: Value = serde_json::from_str(&answer).unwrap_or_default();
    answer["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("pass").to_owned()
}

#[test]
fn init_writes_both_files_at_the_top_and_can_be_run_again() {
    let project = Project::repository(&[CALC, &[("docs/a.md", ""), (".gitignore", ".claude/\n")]].concat());
    let mut first = project.hookbin();
    first.args(["init", "--source", "acme/fable-ish#v1"]).current_dir(project.root.join("docs"));
    first.assert().success().stdout(contains("git ignores .claude/settings.json"));
    assert!(project.read("hookbin.toml").ends_with("checks = [\"make test\"]\n"));
    for args in [&["--json"][..], &["--json", "--source", "https://github.com/acme/fable-ish.git"]] {
        assert_eq!(json_of(&init(&project, args).success())["written"], json!([]));
    }
    assert_eq!(source(&project), json!({ "source": "github", "repo": "acme/fable-ish", "ref": "v1" }));
    init(&project, &["--source", "git@git.example.com:tools/fable-ish.git"]).success();
    assert_eq!(source(&project), json!({ "source": "git", "url": "git@git.example.com:tools/fable-ish.git" }));
}

#[test]
fn init_keeps_what_is_there() {
    let own = "{\r\n    \"z\": [1.0],\r\n    \"enabledPlugins\": {\r\n        \"other@x\": true";
    let project = Project::repository(&[("hookbin.toml", "# Ours\n"), (".claude/a", "")]);
    project.write("shared.json", format!("\u{feff}{own}\r\n    }}\r\n}}\r\n"));
    fs::set_permissions(project.root.join("shared.json"), fs::Permissions::from_mode(0o664)).unwrap();
    symlink("../shared.json", project.root.join(SETTINGS)).unwrap();
    init(&project, &["--source", "acme/fable-ish"]).success().stdout(contains("no check was found"));
    let text = project.read("shared.json");
    assert!(text.starts_with(&format!("{own},\r\n        \"fable-ish@fable-ish\": true\r\n    }},\r\n")), "{text}");
    assert_eq!(fs::metadata(project.root.join(SETTINGS)).unwrap().permissions().mode() & 0o777, 0o664);
    assert_eq!(project.read("hookbin.toml"), "# Ours\n");

    project.write(SETTINGS, text.replace("true", "false"));
    init(&project, &[]).success().stdout(contains("switches fable-ish@fable-ish off"));
    assert!(!project.read(SETTINGS).contains("true"));
}

#[test]
fn init_writes_nothing_when_its_input_is_bad() {
    let broken = ["{\"a\": 1,}", "[]", "{\"enabledPlugins\": [\"x\"]}"].map(|text| (SETTINGS, text));
    for (path, text) in broken.into_iter().chain([("hookbin.toml", "[verify")]) {
        let project = Project::repository(&[(path, text)]);
        init(&project, &["--source", "acme/fable-ish"]).code(4).stderr(contains(path));
        assert_eq!(project.git(&["status", "--porcelain"]), "");
    }
    let project = Project::repository(CALC);
    for source in ["acme", "../fable-ish", "a/b/c", "a b/c", "", "https://me:hunter22@example.com/a.git"] {
        init(&project, &["--source", source]).code(64).stderr(contains("--source cannot be used"));
    }
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn with_no_source_init_takes_the_users_or_says_that_it_needs_one() {
    let project = Project::folder(&[(SETTINGS, " \n")]);
    init(&project, &[]).success().stdout(contains("--source OWNER/REPO"));
    assert_eq!(source(&project), Value::Null);
    let project = project.with_script("claude", r#"echo '[{"name":"fable-ish","source":"github","repo":"acme/f"}]'"#);
    init(&project, &[]).success();
    assert_eq!(source(&project)["repo"], "acme/f");
}

#[cfg(target_os = "linux")]
mod policy {
    use super::*;

    const POLICY: &str = "[guard.rules]\n'git.clean' = 'off'\n'secret.file' = 'ask'\n";

    fn in_a_terminal(project: &Project, answer: &str) -> assert_cmd::Command {
        let mut script = project.command("script");
        script.args(["-qec", "\"$PROGRAM\" accept", "/dev/null"]).env("PROGRAM", support::HOOKBIN).write_stdin(answer);
        script
    }

    fn rulings(project: &Project) -> [String; 2] {
        ["git clean -f", "cat .env"].map(|line| ruling(project, "chat", line))
    }

    #[test]
    fn a_policy_loosens_the_guard_only_as_it_was_accepted() {
        let project = Project::repository(&[("hookbin.toml", POLICY)]);
        assert!(hook(&project, "SessionStart", json!({ "session_id": "chat" })).contains("`hookbin accept`"));
        in_a_terminal(&project, "\n").assert().code(1).stdout(contains("deny → ask"));
        assert_eq!(rulings(&project), ["ask", "deny"]);
        in_a_terminal(&project, "y\n").assert().success();
        assert_eq!(rulings(&project), ["pass", "ask"]);
        assert_eq!(hook(&project, "SessionStart", json!({ "session_id": "next" })), "");

        project
            .write("hookbin.toml", format!("\u{feff}# Ours\n{POLICY}[verify]\nchecks = ['a']\n").replace('\n', "\r\n"));
        assert_eq!(rulings(&project), ["pass", "ask"]);
        project.write("hookbin.toml", format!("{POLICY}'git.push' = 'off'"));
        assert_eq!(rulings(&project), ["ask", "deny"]);
        project.write("hookbin.toml", POLICY);
        project.write(project.home.join(".config/hookbin/config.toml"), "[guard.rules]\n'git.clean' = 'deny'");
        assert_eq!(rulings(&project), ["deny", "ask"]);
        project.hookbin().args(["accept", "--revoke"]).assert().success().stdout(contains("Revoked"));
        assert_eq!(rulings(&project), ["deny", "deny"]);
    }

    #[test]
    fn an_acceptance_holds_for_a_clones_worktrees_and_no_other_project() {
        let project = Project::repository(&[("hookbin.toml", "enforcement = 'warn'")]);
        in_a_terminal(&project, "yes\n").assert().success().stdout(contains("stops nothing"));
        assert_eq!(rulings(&project), ["pass", "pass"]);
        project.git(&["worktree", "add", "-q", "../linked"]);
        project.git(&["clone", "-q", ".", "../clone"]);
        let accept = |folder| project.hookbin().arg("accept").current_dir(project.outside().join(folder)).assert();
        accept("linked").success().stdout(contains("already"));
        accept("clone").code(4);
        accept("home").success().stdout(contains("nothing to accept"));
    }

    #[test]
    fn an_agent_cannot_accept() {
        let project = Project::repository(&[("hookbin.toml", POLICY)]);
        project.hookbin().arg("accept").write_stdin("y\n").assert().code(4).stderr(contains("only the user"));
        for variable in ["CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID"] {
            in_a_terminal(&project, "y\n").env(variable, "chat").assert().code(4).stdout(contains("only the user"));
        }
        for line in [
            "yes | env -u CODEX_SESSION_ID ~/bin/hookbin --json accept",
            "script -qec 'hookbin accept' /dev/null",
            "echo x > ~/.local/state/hookbin/policies/a/b",
        ] {
            assert_eq!(ruling(&project, "chat", line), "deny", "{line}");
        }
        assert_eq!(rulings(&project), ["ask", "deny"]);
    }
}

#[test]
fn the_log_counts_by_rule_and_finds_a_chat_by_the_start_of_its_id() {
    let project = Project::repository(CALC);
    for (chat, line) in [("ab-1", "git clean -f"), ("ab-1", "cat .env"), ("ab-12", "cat .env"), ("cd", "cat .env")] {
        ruling(&project, chat, line);
    }
    hook(&project, "UserPromptSubmit", json!({ "session_id": "cd", "prompt": "fix the bug in calc.sh" }));
    hook(&project, "Stop", json!({ "session_id": "cd", "last_assistant_message": "All tests pass." }));
    let run = |args: &[&str]| project.hookbin().args(args).arg("--json").assert();
    let counts = |args: &[&str]| -> Value {
        let report = json_of(&run(&[&["log", "--by-rule"], args].concat()).success());
        report["rules"].as_array().unwrap().iter().map(|it| json!([it["rule"], it["decision"], it["count"]])).collect()
    };
    let claim = json!(["gate.unbacked-claim", "sent-back", 1]);
    assert_eq!(counts(&[]), json!([["secret.file", "deny", 3], claim, ["git.clean", "ask", 1]]));
    assert_eq!(counts(&["--session", "C"]), json!([claim, ["secret.file", "deny", 1]]));
    project.hookbin().args(["log", "--by-rule"]).assert().stdout(contains("3×  secret.file"));

    assert_eq!(json_of(&run(&["log", "--session", "ab-1"]))["decisions"].as_array().unwrap().len(), 2);
    assert_eq!(json_of(&run(&["status", "--session", "c"]))["session"], "cd");
    run(&["status", "--session", "ab"]).code(64).stdout(contains("ab-1, ab-12"));
    run(&["log", "--session", "x"]).code(64).stdout(contains("there is no chat `x`"));
}

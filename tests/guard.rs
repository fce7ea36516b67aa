//! The guard through the real binary. Commands here are judged, never run.
#![cfg(unix)]

pub mod support;

use std::path::PathBuf;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};
use support::Project;
use support::project::json_of;

const FILES: &[(&str, &str)] = &[
    (".gitignore", "dist/\ndata/\n.env\n"),
    (".env", "NAME=value\n"),
    ("src/token.rs", ""),
    ("dist/app.js", ""),
    ("data/app.db", ""),
];

struct Guarded(Project);

impl Guarded {
    fn new() -> Self {
        Self(Project::repository(FILES))
    }

    fn user_settings(&self) -> PathBuf {
        let folder = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
        self.0.home.join(folder).join("hookbin/config.toml")
    }

    fn with_user(self, settings: &str) -> Self {
        self.0.write(self.user_settings(), settings);
        self
    }

    fn with_project(self, settings: &str) -> Self {
        self.0.write("hookbin.toml", settings);
        self
    }

    /// The hook's answer, which is null when it has none.
    fn fire(&self, event: &str, tool: &str, input: Value) -> Value {
        let Self(project) = self;
        let payload = json!({ "session_id": "chat", "cwd": project.root, "tool_name": tool, "tool_input": input });
        let mut hook = project.hookbin();
        hook.arg(event).env("CLAUDE_PROJECT_DIR", &project.root).write_stdin(payload.to_string());
        let run = hook.assert().success().stderr("");
        if run.get_output().stdout.is_empty() { Value::Null } else { json_of(&run) }
    }

    fn bash(&self, line: &str) -> Value {
        self.fire("PreToolUse", "Bash", json!({ "command": line }))
    }

    #[track_caller]
    fn expect(&self, wanted: &str, lines: &[&str]) {
        for line in lines {
            let answer = self.bash(line);
            assert_eq!(decision(&answer), wanted, "{line}: {answer}");
        }
    }

    fn explain(&self, line: &str) -> Value {
        json_of(&self.0.hookbin().args(["explain", "--json", "--", line]).assert().success())
    }
}

fn decision(answer: &Value) -> &str {
    answer["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("pass")
}

fn reason(answer: &Value) -> &str {
    answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap_or_default()
}

#[test]
fn deny_is_for_what_is_beyond_repair_or_leaks() {
    let guard = Guarded::new();
    guard.0.write("src/token.rs", "an edit to lose");
    guard.expect("deny", &["rm -rf /", "rm -rf ~", "rm -rf .", "rm -rf .git", "dd if=a of=/dev/sda"]);
    guard.expect("deny", &["git push -f", "git push origin :old", "git push --mirror", "terraform destroy"]);
    guard.expect("deny", &["cat .env", "env", "echo $API_KEY", "gh auth token"]);
    guard.expect("ask", &["rm -rf src", "rm -rf data", "rm -rf $DIR", "git push", "git reset --hard", "dropdb shop"]);
}

#[test]
fn a_harmless_call_gets_no_answer_at_all() {
    let guard = Guarded::new();
    for line in ["rm -rf dist", "rm src/token.rs", "git push -n", "npm publish", "git commit -m 'rm -rf /'", ""] {
        assert_eq!(guard.bash(line), Value::Null, "{line}");
    }
}

#[test]
fn a_delete_or_restore_with_nothing_to_lose_passes() {
    Guarded::new().expect("pass", &["git reset --hard", "git checkout -- src", "rm -rf scratch && mkdir scratch"]);
}

#[test]
fn the_top_of_the_repository_is_a_known_folder() {
    let guard = Guarded::new();
    let from_top = |rest| format!("cd src && cd \"$(git rev-parse --show-toplevel)\" && {rest}");
    guard.expect("pass", &[&from_top("rm -rf dist")]);
    guard.expect("deny", &[&from_top("rm -rf .git")]);
}

#[test]
fn the_user_sets_each_rule_as_the_stop_says() {
    let guard = Guarded::new();
    assert!(reason(&guard.bash("git push")).contains(r#""git.push" = "off" under [guard.rules]"#));
    let guard = guard.with_user("[guard.rules]\n'git.push' = 'off'\n'git.clean' = 'deny'\n'secret.file' = 'ask'");
    guard.expect("pass", &["git push"]);
    guard.expect("ask", &["cat .env"]);
    guard.expect("deny", &["git clean -f", "git push -f"]);
}

#[test]
fn custom_rules_and_secret_paths_apply() {
    let guard = Guarded::new().with_user(
        "[guard]
        secret_paths = ['vault/']
        [[guard.custom]]
        id = 'prod'
        program = 'helm'
        args = ['upgrade', '*prod*']
        decision = 'deny'
        reason = 'CI releases production.'",
    );
    guard.expect("deny", &["cat vault/a.txt"]);
    guard.expect("pass", &["helm upgrade web", "echo helm upgrade prod"]);
    let answer = guard.bash("sudo helm upgrade web-prod");
    assert_eq!(decision(&answer), "deny");
    assert!(reason(&answer).contains("CI releases production.") && reason(&answer).contains("\"prod\""), "{answer}");
}

#[test]
fn strict_denies_every_recursive_delete_and_push() {
    let strict = "[guard]\nprofile = 'strict'";
    for guard in [Guarded::new().with_user(strict), Guarded::new().with_project(strict)] {
        guard.expect("deny", &["rm -rf dist", "rm -rf /tmp/scratch", "rm -r src", "git push"]);
        guard.expect("pass", &["rm dist/app.js", "git push --dry-run"]);
    }
}

#[test]
fn a_project_file_only_tightens() {
    let guard = Guarded::new()
        .with_user("[guard.rules]\n'git.push' = 'off'")
        .with_project("[guard.rules]\n'git.push' = 'deny'\n'git.clean' = 'off'\n'secret.file' = 'ask'");
    guard.expect("ask", &["git clean -f"]);
    guard.expect("deny", &["cat .env", "git push"]);
    assert!(reason(&guard.bash("git push")).contains("hookbin.toml"));
    for loosening in ["enforcement = 'warn'", "[guard]\nenforcement = 'warn'", "enabled = false"] {
        Guarded::new().with_project(loosening).expect("deny", &["cat .env"]);
    }
}

#[test]
fn the_agent_leaves_settings_and_ledgers_alone() {
    let guard = Guarded(Project::repository(FILES).with_env("HOOKBIN_HOME", "../state"));
    let write = |path: PathBuf| decision(&guard.fire("PreToolUse", "Write", json!({ "file_path": path }))).to_owned();
    assert_eq!(write(guard.user_settings()), "ask");
    assert_eq!(write(guard.0.root.join("hookbin.toml")), "ask");
    assert_eq!(write(guard.0.outside().join("state/chat.jsonl")), "deny");
    guard.expect("ask", &["echo x >> hookbin.toml", "hookbin uninstall"]);
    guard.expect("deny", &["echo x > ../state/chat.jsonl", "rm -rf .git/hookbin"]);
    guard.expect("pass", &["cat hookbin.toml", "ls ../state", "hookbin status"]);
}

#[test]
fn a_permission_request_is_only_ever_denied() {
    let guard = Guarded::new();
    let request = |line| guard.fire("PermissionRequest", "Bash", json!({ "command": line }));
    let denial = &request("git push -f")["hookSpecificOutput"]["decision"];
    assert_eq!(denial["behavior"], "deny");
    assert!(denial["message"].as_str().unwrap().contains("git.push-force"));
    assert_eq!([request("git push"), request("ls")], [Value::Null, Value::Null]);
}

#[test]
fn every_file_tool_is_judged() {
    let guard = Guarded::new();
    let tools = [
        ("Read", "file_path", "deny"),
        ("Grep", "path", "deny"),
        ("Edit", "file_path", "ask"),
        ("Write", "file_path", "ask"),
        ("MultiEdit", "file_path", "ask"),
        ("NotebookEdit", "notebook_path", "ask"),
    ];
    for (tool, field, wanted) in tools {
        let on = |file| guard.fire("PreToolUse", tool, json!({ field: guard.0.root.join(file) }));
        assert_eq!(decision(&on(".env")), wanted, "{tool}");
        assert_eq!([on(".env.example"), on("src/token.rs")], [Value::Null, Value::Null], "{tool}");
    }
    let search = |glob| guard.fire("PreToolUse", "Grep", json!({ "pattern": "KEY", "glob": glob }));
    assert_eq!([decision(&search(".env*")), decision(&search("*.rs"))], ["deny", "pass"]);
}

#[test]
fn an_mcp_call_is_judged_by_its_command_and_its_paths() {
    let guard = Guarded::new();
    for (tool, input, wanted) in [
        ("shell__run_command", json!({ "command": "cat .env" }), "deny"),
        ("shell__exec", json!({ "command": ["git", "push", "-f"], "glob": 7 }), "deny"),
        ("shell__start", json!({ "command": "git", "args": ["stash", "clear"] }), "ask"),
        ("shell__exec", json!({ "command": "rm -r ./*", "cwd": "dist" }), "pass"),
        ("shell__exec", json!({ "command": "env" }), "deny"),
        ("store__request", json!({ "command": "set" }), "pass"),
        ("files__read_text_file", json!({ "path": ".env" }), "deny"),
        ("files__read_multiple_files", json!({ "paths": ["src/token.rs", ".env"] }), "deny"),
        ("files__writeFile", json!({ "path": ".env", "file_path": "notes.md" }), "ask"),
        ("files__editor", json!({ "command": "str_replace", "path": "hookbin.toml" }), "ask"),
        ("files__editor", json!({ "command": "view", "path": "hookbin.toml" }), "pass"),
        ("files__delete_directory", json!({ "path": "data" }), "ask"),
        ("files__get_file_info", json!({ "path": ".env" }), "pass"),
        ("api__delete", json!({ "path": "/users/7" }), "pass"),
    ] {
        assert_eq!(decision(&guard.fire("PreToolUse", &format!("mcp__{tool}"), input.clone())), wanted, "{input}");
    }
}

#[test]
fn doctor_names_each_loosening_that_a_project_may_not_make() {
    let guard = Guarded::new()
        .with_user("[guard]\nprofile = 'strict'")
        .with_project("[guard]\nprofile = 'default'\nrules = { 'git.clean' = 'off', 'data.drop' = 'deny' }");
    let report = String::from_utf8(guard.0.hookbin().arg("doctor").output().unwrap().stdout).unwrap();
    let report = report.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(report.contains(r#"sets "git.clean" to "off", but it stays "ask""#), "{report}");
    assert!(report.contains("sets the default profile") && !report.contains("data.drop"), "{report}");
    assert!(!report.contains("config.toml, then"), "{report}");
}

#[test]
fn a_slip_in_either_file_keeps_its_rules() {
    let slipped = "[loop]\nsandbox = \"auto\n[[guard.custom]]\nid = 'mine'\nprogram = 'touch\ndecision = 'deny'";
    for guard in [Guarded::new().with_user(slipped), Guarded::new().with_project(slipped)] {
        let answer = guard.bash("touch x");
        assert_eq!(decision(&answer), "deny");
        assert!(answer["systemMessage"].as_str().is_some_and(|notice| notice.contains(".toml:2")), "{answer}");
        guard.expect("pass", &["ls"]);
    }
}

#[test]
fn powershell_meets_the_same_rules() {
    let guard = Guarded::new();
    for (line, wanted) in [("ri src -r -fo", "ask"), ("ri .\\dist -Rec", "pass"), ("gci Env:", "deny")] {
        assert_eq!(decision(&guard.fire("PreToolUse", "PowerShell", json!({ "command": line }))), wanted, "{line}");
    }
}

#[test]
fn explain_gives_decision_rule_and_evidence() {
    let guard = Guarded::new();
    let summary = |line| {
        let found = guard.explain(line);
        json!([found["decision"], found["rule"], found["evidence"]])
    };
    assert_eq!(summary("pytest && git push"), json!(["ask", "git.push", "proof"]));
    assert_eq!(summary("pytest | tail"), json!(["pass", null, "masked"]));
    assert_eq!(summary("cat .env"), json!(["deny", "secret.file", "none"]));
    let words = guard.0.hookbin().args(["explain", "--", "sudo", "rm", "-r", "src"]).assert().success();
    words.stdout(contains("rm -r src").and(contains("delete.recursive")));
    let tryout = guard.0.hookbin().args(["explain", "--", "curl localhost:8000"]).assert();
    tryout.stdout(contains("if it runs changed code"));
}

#[test]
fn rules_lists_what_holds_here() {
    let guard = Guarded::new().with_user("[guard.rules]\n'git.push' = 'off'\n'git.claen' = 'off'");
    let listing = json_of(&guard.0.hookbin().args(["rules", "--json"]).assert().success());
    let push = listing["rules"].as_array().unwrap().iter().find(|rule| rule["id"] == "git.push").unwrap();
    assert_eq!([&push["decision"], &push["default"]], ["off", "ask"]);
    assert!(listing["faults"][0].as_str().unwrap().contains("Did you mean \"git.clean\"?"));
    guard.0.hookbin().args(["rules", "git.psh"]).assert().code(64).stderr(contains("\"git.push\""));
}

#[test]
fn the_log_shows_stops_without_their_secrets() {
    let guard = Guarded::new();
    let token = ["ghp", &"a1B2".repeat(9)].join("_");
    let answer = guard.bash(&format!("git push https://{token}@example.invalid/app"));
    assert!(!answer.to_string().contains(&token));
    guard.0.hookbin().arg("log").assert().success().stdout(contains("git.push").and(contains(&token[..20]).not()));
}

#[test]
fn a_secret_is_redacted_before_a_long_subject_is_cut() {
    let guard = Guarded::new();
    let token = ["ghp", &"a1B2".repeat(9)].join("_");
    let answer = guard.bash(&format!("git push {} {token}", "x".repeat(72)));
    assert!(!reason(&answer).contains("a1B2"), "{answer}");
}

#[test]
fn broken_settings_or_state_leave_the_guard_standing() {
    for guard in [Guarded::new().with_user("[guard"), Guarded::new().with_project("[guard]\nprofil = 'strict'")] {
        let answer = guard.bash("cat .env");
        assert_eq!(decision(&answer), "deny");
        assert!(answer["systemMessage"].as_str().is_some_and(|notice| notice.contains(".toml")), "{answer}");
    }
    Guarded(Project::repository(FILES).with_env("HOOKBIN_HOME", "src/token.rs/state")).expect("deny", &["cat .env"]);
}

#[test]
fn an_unreadable_command_is_asked_about_only_if_it_names_a_risk() {
    let guard = Guarded::new();
    guard.expect("ask", &["echo \"open; git reset --hard", "if true; then cat .env"]);
    guard.expect("pass", &["echo \"open; git status", "ls &&"]);
}

#[test]
fn within_the_limits_everything_is_read() {
    let guard = Guarded::new();
    let nested = |line| format!("{}{line}{}", "echo $(".repeat(30), ")".repeat(30));
    let after_heredoc = |line| format!("cat > notes <<'E'\n{}E\n{line}", "rm -rf /\n".repeat(200_000));
    guard.expect("pass", &[&nested("ls"), &after_heredoc("ls")]);
    guard.expect("deny", &[&nested("git push -f"), &after_heredoc("git push -f")]);
}

#[test]
fn past_the_limits_the_answer_says_why() {
    let guard = Guarded::new();
    let deep = ["$(", "( ", "{ ", "eval ", "sudo "].map(|opener| opener.repeat(20_000) + "git push -f");
    for line in deep.into_iter().chain([format!("echo {}; git push -f", "a".repeat(2 << 20))]) {
        let answer = guard.bash(&line);
        assert_eq!(decision(&answer), "ask");
        assert!(reason(&answer).contains("unread.limit") && reason(&answer).len() < 600, "{answer}");
    }
}

#[test]
fn a_push_follows_the_users_lead() {
    let guarded = Guarded::new();
    let say = |prompt: &str| {
        let payload = json!({ "session_id": "chat", "cwd": guarded.0.root, "prompt": prompt });
        guarded.0.hookbin().arg("UserPromptSubmit").write_stdin(payload.to_string()).assert().success();
    };
    guarded.0.git(&["switch", "-qc", "topic"]);
    say("fix the parser");
    guarded.expect("ask", &["git push -u origin topic", "git push --force-with-lease origin topic"]);
    guarded.expect("deny", &["git push --force-with-lease origin main"]);

    // The user says yes to the question, so the call goes through.
    let input = json!({ "command": "git push -u origin topic" });
    guarded.fire("PreToolUse", "Bash", input.clone());
    guarded.fire("PostToolUse", "Bash", input);
    say("now fix the lexer");
    guarded.expect("pass", &["git push", "git push origin topic"]);
    guarded.expect("ask", &["git push origin main", "git push origin other"]);

    say("open a PR");
    guarded.expect("pass", &["git push origin other"]);
    guarded.expect("ask", &["git push origin main", "git tag v1 && git push origin v1"]);
    say("don't push yet");
    guarded.expect("ask", &["git push"]);
}

#[test]
fn the_log_knows_a_command_by_its_verbs_flags_and_files() {
    let guarded = Guarded::new();
    guarded
        .expect("deny", &["echo swordfish | sudo -S git push --force https://me:swordfish@example.invalid/app main"]);
    let log = json_of(&guarded.0.hookbin().args(["log", "--json"]).assert().success());
    assert_eq!(log["decisions"][0]["subject"], "echo …; git push --force https://example.invalid/… main");
}

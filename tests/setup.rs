//! `install`, `uninstall`, `doctor`, `demo` and `completions`, without the real Claude Code.
#![cfg(unix)]

pub mod support;

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};
use support::Project;
use support::project::{json_of, write_script};

/// Stands in for `claude`: lists what `~/plugins` and `~/marketplaces` hold, and logs every other call.
const CLAUDE: &str = r#"
case $* in
--version) echo "9.9.9 (Claude Code)" ;;
"plugin list --json") cat "$HOME/plugins" 2>/dev/null || echo [] ;;
"plugin marketplace list --json") cat "$HOME/marketplaces" 2>/dev/null || echo [] ;;
*) echo "$*" >>"$HOME/calls" ;;
esac
"#;

fn without_claude() -> Project {
    Project::folder(&[]).without_system_path()
}

fn with_claude_listing(plugins: Value, marketplaces: Value) -> Project {
    let project = Project::folder(&[]).with_script("claude", CLAUDE);
    project.write(project.home.join("plugins"), plugins.to_string());
    project.write(project.home.join("marketplaces"), marketplaces.to_string());
    project
}

fn calls(project: &Project) -> Vec<String> {
    project.read(project.home.join("calls")).lines().map(str::to_owned).collect()
}

fn report(project: &Project, command: &str, code: i32) -> Value {
    json_of(&project.hookbin().args([command, "--json"]).assert().code(code))
}

fn install(project: &Project) -> PathBuf {
    report(project, "install", 0)["folder"].as_str().unwrap().into()
}

/// The details of the doctor's findings that have this subject and health.
fn found(diagnosis: &Value, subject: &str, health: &str) -> String {
    let findings = diagnosis["findings"].as_array().unwrap().iter();
    let matching = findings.filter(|finding| finding["subject"] == subject && finding["health"] == health);
    matching.map(|finding| finding["detail"].as_str().unwrap()).collect()
}

#[test]
fn without_claude_install_prints_the_lines_to_type() {
    let project = without_claude();
    let folder = install(&project);
    let lines = format!("  /plugin marketplace add {}\n  /plugin install fable-ish@fable-ish\n", folder.display());
    project.hookbin().arg("install").assert().success().stdout(contains(lines));
    assert!(folder.join("skills/fable-ish/SKILL.md").is_file());
}

#[test]
fn installed_hooks_start_the_binary_with_no_shell() {
    let project = without_claude();
    let config: Value = serde_json::from_str(&project.read(install(&project).join("hooks/hooks.json"))).unwrap();
    let events = config["hooks"].as_object().unwrap();
    assert_eq!(events.len(), 8);
    for (event, groups) in events {
        let hook = &groups[0]["hooks"][0];
        assert_eq!((&hook["command"], &hook["args"]), (&json!("${CLAUDE_PLUGIN_ROOT}/hooks/hookbin"), &json!([event])));
    }
}

#[test]
fn an_upgrade_replaces_a_running_binary_and_drops_old_files() {
    let project = without_claude();
    let folder = install(&project);
    let binary = folder.join("hooks/hookbin");
    project.write(folder.join("skills/retired/SKILL.md"), "old");
    project.write(folder.join("hooks/hooks.json"), "old");
    let mut waiting_hook = project.std_command(&binary).arg("Stop").stdin(Stdio::piped()).spawn().unwrap();

    project.command(&binary).arg("install").assert().success();

    assert!(waiting_hook.wait().unwrap().success());
    assert!(!folder.join("skills/retired/SKILL.md").exists());
    assert_ne!(project.read(folder.join("hooks/hooks.json")), "old");
    project.command(&binary).arg("--version").assert().success();
}

#[test]
fn the_advice_on_path_works_when_followed() {
    let project = Project::folder(&[]).with_script("claude", CLAUDE);
    let awkward = project.home.join("it's $data");
    let project = project.with_env("XDG_DATA_HOME", awkward);
    let local_bin = project.home.join(".local/bin");
    fs::create_dir_all(&local_bin).unwrap();

    let usual = format!("{}:/usr/bin:/bin", project.bin.display());
    for (path, start) in [(usual.clone(), "export PATH="), (format!("{}:{usual}", local_bin.display()), "ln -s")] {
        let installed = json_of(&project.hookbin().args(["install", "--json"]).env("PATH", &path).assert().success());
        let line = installed["add_to_path"].as_str().unwrap();
        assert!(line.starts_with(start), "{line}");
        let follow = format!("{line} && hookbin uninstall");
        project.command("sh").args(["-c", &follow]).env("PATH", &path).assert().success();
    }
    assert_eq!(fs::read_dir(local_bin).unwrap().count(), 0, "uninstall left the link behind");
}

#[test]
fn the_advice_of_a_download_with_another_name_works_when_followed() {
    let project = without_claude().with_link("sh", "/bin/sh".as_ref());
    let download = project.home.join("my hookbin-linux-x86_64");
    // Copied by a child, since a file that this process has open for writing cannot be run.
    assert!(std::process::Command::new("cp").arg(support::HOOKBIN).arg(&download).status().unwrap().success());
    let follow = |subject: &str, then: &str| {
        let diagnosis = json_of(&project.command(&download).args(["doctor", "--json"]).assert());
        let finding = diagnosis["findings"].as_array().unwrap().iter().find(|it| it["subject"] == subject).unwrap();
        let line = finding["hint"].as_str().unwrap().split('`').nth(1).unwrap();
        project.command("sh").args(["-c", &format!("{line} && {then}")]).assert().success();
    };
    follow("plugin", "true");
    follow("hookbin", "hookbin --version");
    project.command(&download).arg("demo").assert().stdout(contains("my hookbin-linux-x86_64' install`"));
}

#[test]
fn a_command_at_the_wrong_level_gets_the_right_one() {
    let project = without_claude();
    let tips = [
        ("tick", "did you mean `hookbin loop tick`?"),
        ("resume", "`hookbin loop resume` or `hookbin deo resume`"),
        ("version", "`hookbin --version`"),
        ("deo add an export", "hookbin deo run \"GOAL\""),
        ("deo stauts", "'status'"),
        ("doctr", "'doctor'"),
    ];
    for (typed, tip) in tips {
        project.hookbin().args(typed.split(' ')).assert().code(64).stderr(contains(tip));
    }
}

#[test]
fn install_takes_over_from_a_marketplace_copy_and_names_a_rival() {
    let project = with_claude_listing(
        json!([
            { "id": "fable-ish@fable-ish", "scope": "user", "enabled": true, "installPath": "/cache/fable-ish" },
            { "id": "fable-ish@others", "scope": "user", "enabled": true },
            { "id": "unrelated@others", "scope": "user", "enabled": true },
        ]),
        json!([{ "name": "fable-ish", "source": "github", "repo": "someone/fable-ish" }]),
    );
    let installed = report(&project, "install", 0);
    assert_eq!(
        (&installed["replaced"], &installed["rivals"]),
        (&json!("someone/fable-ish"), &json!(["fable-ish@others"]))
    );
    let add = format!("plugin marketplace add {}", installed["folder"].as_str().unwrap());
    assert_eq!(calls(&project), [&add, "plugin uninstall fable-ish@fable-ish", "plugin install fable-ish@fable-ish"]);
}

#[test]
fn a_refusal_from_claude_is_quoted_with_the_way_round_it() {
    let project = Project::folder(&[]).with_script("claude", "echo 'blocked by policy' >&2; exit 1");
    let stderr = contains("blocked by policy").and(contains("/plugin marketplace add"));
    project.hookbin().arg("install").assert().code(4).stdout("").stderr(stderr);
    assert_eq!(report(&project, "uninstall", 4)["outcome"], "error");
}

#[test]
fn uninstall_deletes_the_plugin_and_keeps_the_ledgers() {
    let project = without_claude();
    let state = project.home.join("state");
    project.write(state.join("ledger"), "");
    let project = project.with_env("HOOKBIN_HOME", &state);
    let folder = install(&project);

    let uninstalled = report(&project, "uninstall", 0);
    assert_eq!((&uninstalled["outcome"], &uninstalled["kept"]), (&json!("manual"), &json!([state])));
    assert!(!folder.exists() && state.join("ledger").exists());
    assert_eq!(report(&project, "uninstall", 0)["outcome"], "not_installed");
}

#[test]
fn uninstall_leaves_a_marketplace_that_the_user_added() {
    let project = with_claude_listing(
        json!([{ "id": "fable-ish@fable-ish", "scope": "user", "enabled": true }]),
        json!([{ "name": "fable-ish", "source": "github", "repo": "someone/fable-ish" }]),
    );
    assert_eq!(report(&project, "uninstall", 0)["outcome"], "uninstalled");
    assert_eq!(calls(&project), ["plugin uninstall fable-ish@fable-ish"]);
}

#[test]
fn doctor_fires_the_installed_hook() {
    let project = without_claude();
    assert_eq!(found(&report(&project, "doctor", 1), "plugin", "problem"), "not installed");

    let folder = install(&project);
    assert_eq!(found(&report(&project, "doctor", 0), "hook", "ok"), "answered a test prompt");

    for (broken, says) in [("exit 0", "did not answer"), ("echo oops", "did not print JSON"), ("exit 7", "failed")] {
        write_script(&folder.join("hooks/hookbin"), broken);
        assert!(found(&report(&project, "doctor", 1), "hook", "problem").contains(says), "{broken}");
    }
}

#[test]
fn doctor_sees_a_disabled_plugin_of_another_version() {
    let project = with_claude_listing(json!([]), json!([]));
    let folder = install(&project);
    let listed = json!([{ "id": "fable-ish@fable-ish", "scope": "user", "enabled": false, "installPath": folder }]);
    project.write(project.home.join("plugins"), listed.to_string());
    project.write(folder.join(".claude-plugin/plugin.json"), r#"{ "version": "0.0.1" }"#);

    let diagnosis = report(&project, "doctor", 1);
    assert_eq!(found(&diagnosis, "claude", "ok"), "9.9.9");
    assert!(found(&diagnosis, "plugin", "problem").ends_with("is disabled"));
    assert!(found(&diagnosis, "files", "warning").contains("0.0.1"));
}

#[test]
fn doctor_refuses_a_git_that_is_too_old() {
    let project = without_claude().with_script("git", "echo git version 2.25.1");
    assert!(found(&report(&project, "doctor", 1), "git", "problem").contains("2.25.1 is too old"));
}

#[test]
fn doctor_names_every_fault_and_off_switch_at_once() {
    let files = [
        ("hookbin.toml", "enforcement = 'warn'\n[verify]\nchekcs = []\n"),
        (".claude/settings.json", r#"{ "disableAllHooks": true }"#),
    ];
    let project = Project::repository(&files).without_system_path();
    let under_a_file = project.root.join("hookbin.toml/state");
    let diagnosis = report(&project.with_env("HOOKBIN", "off").with_env("HOOKBIN_HOME", under_a_file), "doctor", 1);

    let expected = [
        ("settings", "problem", "hookbin.toml:3"),
        ("settings", "problem", "disableAllHooks"),
        ("settings", "warning", "HOOKBIN=off"),
        ("settings", "warning", "enforcement"),
        ("state", "problem", "hookbin.toml/state"),
        ("git", "ok", "my project"),
    ];
    for (subject, health, part) in expected {
        assert!(found(&diagnosis, subject, health).contains(part), "no {part} in {diagnosis:#}");
    }
}

#[test]
fn the_demo_needs_nothing_but_sh_and_leaves_nothing_behind() {
    let project = without_claude().with_link("sh", "/bin/sh".as_ref()).with_env("HOOKBIN", "off");
    fs::remove_file(project.bin.join("git")).unwrap();
    let temp = project.root.clone();
    let project = project.with_env("TMPDIR", temp);

    let demo = report(&project, "demo", 0);
    let steps = demo["steps"].as_array().unwrap();
    let answers: Vec<_> = steps.iter().map(|step| &step["answer"]["kind"]).collect();
    assert_eq!(answers, ["context", "nothing", "blocked", "sent_back", "nothing", "notice"]);
    assert_eq!(steps[4]["output"], "ok: the average of 4 and 8 is 6\n");
    assert_eq!(fs::read_dir(&project.root).unwrap().count(), 0);
    assert_eq!(fs::read_dir(&project.home).unwrap().count(), 1, "only .gitconfig");
}

#[test]
fn completions_know_the_commands() {
    let project = without_claude();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let for_people = contains("doctor").and(contains("json")).and(contains("tool-filter").not());
        project.hookbin().args(["completions", shell]).assert().success().stdout(for_people);
    }
    assert_eq!(json_of(&project.hookbin().args(["completions", "zsh", "--json"]).assert().success())["shell"], "zsh");
    project.hookbin().args(["completions", "cmd"]).assert().code(64);
}

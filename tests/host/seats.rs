//! What a seat is sent and what its worker can reach, seen through `hookbin loop tick`.

use serde_json::json;

use crate::support::Project;
use crate::support::model::{Model, Reply, Request, bash, say, tool};

const SETTINGS: &str = "[verify]\nchecks = ['sh check.sh']\n[seats]\nbilling = 'api-key'\n";
const SKILL: &str = "---\nname: tidy\ndescription: Small clean-ups\n---\n\n## Steps\n1. Tidy.\n";

fn project(settings: &str, script: &str, model: &Model) -> Project {
    let files = [("hookbin.toml", settings), ("check.sh", script), ("loop/skills/tidy/SKILL.md", SKILL)];
    Project::repository(&files).with_claude().with_model(model).with_sandbox()
}

/// Orders one chore, whose worker takes `steps`.
fn team(steps: Vec<Reply>) -> Model {
    Model::new(move |request| {
        if is_worker(request) {
            return steps.get(request.step()).cloned().unwrap_or_else(|| say("Done."));
        }
        let order =
            json!({ "action": "execute", "skill": "tidy", "item": "a", "spec": "Tidy.", "done_when": ["tidy"] });
        let findings = json!({ "actionable": true, "findings": ["untidy"] });
        tool("StructuredOutput", if request.tools().contains(&"Read") { order } else { findings })
    })
}

fn is_worker(request: &Request) -> bool {
    request.tools().contains(&"Bash")
}

#[test]
#[ignore = "needs Claude Code"]
fn a_subscription_seat_never_uses_the_api_key() {
    let model = team(Vec::new());
    let project = project(&SETTINGS.replace("api-key", "subscription"), "true", &model);
    let run = project.hookbin().args(["loop", "tick", "--json"]).assert().code(4);
    assert!(String::from_utf8_lossy(&run.get_output().stdout).contains("not logged in"));
    assert!(model.requests().is_empty());
}

#[test]
#[ignore = "needs Claude Code"]
fn a_mention_in_a_commit_attaches_no_file() {
    let model = team(Vec::new());
    let project = project(SETTINGS, "true", &model);
    let private = tempfile::NamedTempFile::new().unwrap();
    project.write(private.path(), "private words");
    project.commit(&format!("See @{} for more", private.path().display()));
    project.hookbin().args(["loop", "tick", "--dry-run"]).output().unwrap();
    let sent = model.requests()[0].0.to_string();
    assert!(sent.contains("See @") && !sent.contains("private words"));
}

#[test]
#[ignore = "needs Claude Code"]
fn a_worker_runs_only_its_commands_and_those_without_the_key() {
    let model = team(vec![bash("sh check.sh 2>&1 | tail -n 1"), bash("date")]);
    let project = project(SETTINGS, "echo key=${ANTHROPIC_API_KEY-none}", &model);
    project.hookbin().args(["loop", "tick"]).output().unwrap();
    let told: Vec<String> = model.requests().iter().filter(|it| is_worker(it)).map(Request::latest).collect();
    assert!(told[1].contains("key=none"), "{}", told[1]);
    assert!(told[2].contains("runs only these"), "{}", told[2]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Claude Code"]
fn an_interrupt_leaves_none_of_the_workers_commands_running() {
    use std::process::Stdio;
    use std::thread;
    use std::time::Duration;

    use crate::support::HOOKBIN;

    let model = team(vec![bash("sh check.sh wait")]);
    let script = r#"[ -z "$1" ] || { setsid sleep 600 & echo $! > "$HOME/p"; mv "$HOME/p" "$HOME/pid"; wait; }"#;
    let project = project(SETTINGS, script, &model).with_sandbox_off();
    let mut tick = project
        .std_command(HOOKBIN)
        .args(["loop", "tick"])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !project.home.join("pid").exists() {
        assert!(tick.try_wait().unwrap().is_none(), "the worker's command never started");
        thread::sleep(Duration::from_millis(50));
    }
    project.command("sh").args(["-c", &format!("kill -INT {}", tick.id())]).assert().success();
    assert_eq!(tick.wait().unwrap().code(), Some(4));
    let command = std::fs::read(format!("/proc/{}/cmdline", project.read(project.home.join("pid")).trim()));
    assert_eq!(command.unwrap_or_default(), b"");
}

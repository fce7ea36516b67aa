//! `/deo` in the real Claude Code, with the plugin's own gates live.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::calc::{DONE, FIX, JAVASCRIPT as CALC};
use crate::support::model::{Model, Reply, Request, bash, say, tool};
use crate::support::{HOOKBIN, Project};

const PASS: &str = r#"{"verdict": "pass", "reason": "The module is there, and all tests pass."}"#;

fn plan() -> String {
    let task = |id: &str, effort: &str, after: &[&str]| {
        let (spec, files) = (format!("Write {id}.js."), [format!("{id}.js")]);
        json!({ "id": id, "title": id, "spec": spec, "files": files, "depends_on": after, "effort": effort })
    };
    json!({ "tasks": [task("T1", "low", &[]), task("T2", "medium", &[]), task("T3", "low", &["T1", "T2"])] })
        .to_string()
}

/// The job of a subagent's request, or `None` for the chat's own agent.
fn job_of(request: &Request) -> Option<String> {
    let (system, opening) = (request.system(), request.opening());
    let task = ["T1", "T2", "T3"].into_iter().find(|id| opening.contains(&format!("# Task {id}")));
    match task {
        _ if system.contains("You split one goal") => Some("plan".to_owned()),
        Some(id) if system.contains("You carry out one task") => Some(format!("execute:{id}")),
        Some(id) if system.contains("You judge work") => Some(format!("verify:{id}")),
        _ => system.contains("You judge work").then(|| "final".to_owned()),
    }
}

fn answer_of(job: &str) -> String {
    match job.split(':').next() {
        Some("plan") => plan(),
        Some("execute") => json!({ "blocked": false, "notes": "It's `x`, for $1." }).to_string(),
        _ => PASS.to_owned(),
    }
}

/// Does as the skill says, with the command that the skill gives.
fn dispatcher(request: &Request) -> Reply {
    let opening = request.opening();
    let deo =
        opening.lines().find_map(|line| line.trim().strip_suffix(" start <<< 'GOAL'")).expect("the skill is loaded");
    let piped = |words: &str, text: &str| bash(&format!("{deo} {words} <<< '{}'", text.replace('\'', r"'\''")));
    let blocks = request.0["messages"].as_array().unwrap().iter().rfind(|message| message["role"] == "assistant");
    let calls: Vec<&Value> = blocks.and_then(|it| it["content"].as_array()).into_iter().flatten().collect();
    let latest = request.latest();
    let listed = latest.lines().find_map(|line| serde_json::from_str::<Value>(line).ok()).unwrap_or_default();
    let delegate = |brief: &Value| {
        let mut input = brief.clone();
        input["description"] = input.as_object_mut().unwrap().remove("job").unwrap();
        input["run_in_background"] = json!(false);
        tool("Agent", input)
    };
    match (calls.first(), listed["dispatch"].as_array()) {
        (None, _) => piped("start --json", "Add three modules"),
        (_, Some(briefs)) => briefs.iter().map(delegate).reduce(Reply::and).unwrap(),
        (Some(call), _) if call["name"] == "Agent" => {
            let jobs = calls.iter().filter_map(|call| call["input"]["description"].as_str());
            jobs.map(|job| piped(&format!("record {job}"), &answer_of(job))).reduce(Reply::and).unwrap()
        }
        _ if latest.contains("Recorded plan") => bash(&format!("{deo} effort T3 xhigh")),
        _ if latest.contains("Recorded") || latest.contains("next dispatch") => bash(&format!("{deo} next --json")),
        _ if listed["outcome"] == "complete" => {
            say("✅ DEO workflow complete. I added three modules, and all tests pass.")
        }
        _ => say(&latest),
    }
}

/// No tool is approved but by the skill itself.
fn play(project: &Project, flags: &[&str]) {
    let root = project.root.clone();
    let model = Model::new(move |request| match job_of(request) {
        None => dispatcher(request),
        Some(job) => match job.strip_prefix("execute:").filter(|_| request.step() == 0) {
            Some(id) => {
                tool("Write", json!({ "file_path": root.join(format!("{id}.js")), "content": "exports.x = 1;\n" }))
            }
            None => say(&answer_of(&job)),
        },
    });
    let mut claude = project.claude();
    claude.args(["-p", "--permission-mode", "acceptEdits"]).args(flags).env("ANTHROPIC_BASE_URL", model.url());
    let run = claude.write_stdin("/deo Add three modules").assert().success();
    let said = String::from_utf8_lossy(&run.get_output().stdout);

    let requests = model.requests();
    let heard: Vec<String> = requests.iter().filter(|request| request.step() > 0).map(Request::latest).collect();
    assert!(said.starts_with("✅") && !heard.concat().contains("Stop hook"), "{said}\n{heard:#?}");
    let subagents = || requests.iter().filter_map(|request| Some((job_of(request)?, request)));
    let mut efforts: Vec<String> = subagents().map(|(job, it)| format!("{job} {}", it.effort().unwrap())).collect();
    efforts.sort();
    efforts.dedup();
    let expected = "execute:T1 low, execute:T2 medium, execute:T3 xhigh, final xhigh, plan high, \
        verify:T1 high, verify:T2 high, verify:T3 high";
    assert_eq!(efforts.join(", "), expected);
    for (job, request) in subagents() {
        assert!(request.model().contains("fable"), "{job} ran on {}", request.model());
        assert_eq!(request.tools().contains(&"Write"), job.starts_with("execute"), "{job}");
    }
}

fn project() -> Project {
    (CALC.lend_tools)(Project::repository(CALC.files)).with_claude().with_sandbox()
}

#[test]
#[ignore = "needs Claude Code"]
fn each_subagents_effort_reaches_the_api_and_nobody_is_sent_back() {
    let project = project().with_env("HOOKBIN_BIN", HOOKBIN);
    play(&project, &["--plugin-dir", &project.copy_plugin().to_string_lossy()]);
}

#[test]
#[ignore = "needs Claude Code"]
fn the_skill_finds_the_binary_that_installed_it() {
    let project = project();
    project.hookbin().arg("install").assert().success();
    play(&project, &[]);
}

#[test]
#[ignore = "needs Claude Code"]
fn a_swapped_subagent_stops_the_run() {
    let project = project().with_env("HOOKBIN_BIN", HOOKBIN);
    let model = Model::new(|request| match job_of(request) {
        Some(_) => say(&plan()).served_by("claude-haiku-4-5"),
        None => dispatcher(request),
    });
    let mut claude = project.claude();
    claude.args(["-p", "--plugin-dir"]).arg(project.copy_plugin()).env("ANTHROPIC_BASE_URL", model.url());
    claude.write_stdin("/deo Add three modules").assert().stdout(contains("DEO stopped (rerouted)"));
    project.hookbin().args(["deo", "next"]).assert().code(2);
    project.hookbin().args(["deo", "next", "--resume"]).assert().success().stdout(contains("# Job plan"));
}

#[test]
#[ignore = "needs Claude Code"]
fn hookbin_verify_counts_as_the_checks_that_it_ran() {
    let verify = format!("'{HOOKBIN}' verify");
    CALC.chat().user(FIX).edits(CALC.good_edit()).runs(&verify).says(DONE).gets_through().with_a_receipt();
    CALC.chat().user(FIX).edits(CALC.bad_edit()).runs(&verify).says(DONE).gets_sent_back();
    CALC.chat().user(FIX).runs(&verify).edits(CALC.good_edit()).says(DONE).gets_sent_back();
}

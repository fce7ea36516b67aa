//! `hookbin deo`, with real git and real checks, and a stand-in for `claude`.
#![cfg(unix)]

#[path = "../support/mod.rs"]
pub mod support;

mod faults;
mod in_place;
mod runs;
mod tool_filter;

use serde_json::{Value, json};
use support::Project;
use support::project::{Files, json_of};
use support::seats::{Act, answers};
use support::upkeep::CALC;

const SETTINGS: &str = "[verify]\nchecks = ['sh check.sh']\n";

/// A task that writes `mN.txt`.
fn task(number: u32, effort: &str, after: &[&str]) -> Value {
    json!({
        "id": format!("T{number}"), "title": format!("Module {number}"), "spec": format!("Write SPEC-{number}."),
        "done_when": ["It exists"], "files": [format!("m{number}.txt")], "depends_on": after, "effort": effort,
    })
}

fn three_tasks() -> Value {
    json!([task(1, "low", &[]), task(2, "medium", &[]), task(3, "high", &["T1", "T2"])])
}

/// Writes the file of the first spec in its prompt, whose number is then `$n`.
fn executor() -> Act {
    answers(json!({ "notes": "A HINT" })).running(
        r#"n=$(sed -n 's/.*SPEC-\([0-9]\).*/\1/p' "$seats/$seat-$call/prompt" | head -1); echo "X$n" >m$n.txt"#,
    )
}

fn verdict(verdict: &str) -> Act {
    answers(json!({ "verdict": verdict, "reason": format!("I {verdict} it.") }))
}

fn staffed(project: Project, tasks: Value) -> Project {
    let project = project.with_seats();
    project
        .seat("planner", answers(json!({ "tasks": tasks })))
        .seat("worker", executor())
        .seat("verifier", verdict("pass"));
    project
}

fn calc(files: Files) -> Project {
    Project::repository(&[CALC, &[("hookbin.toml", SETTINGS)], files].concat())
}

fn deo(project: &Project, args: &[&str]) -> (i32, Value) {
    told(project, args, "")
}

fn told(project: &Project, args: &[&str], input: &str) -> (i32, Value) {
    let run = project.hookbin().arg("deo").args(args).arg("--json").write_stdin(input).assert();
    (run.get_output().status.code().unwrap(), json_of(&run))
}

#[track_caller]
fn ends(project: &Project, args: &[&str], status: i32, outcome: &str) -> Value {
    let (got, report) = deo(project, args);
    assert_eq!((got, &report["outcome"]), (status, &json!(outcome)), "{report:#}");
    report
}

/// Of each call, oldest first.
fn efforts(project: &Project, seat: &str) -> Vec<String> {
    let effort = |arguments: &str| arguments.lines().find_map(|line| line.strip_prefix("--effort=")).map(str::to_owned);
    project.calls(seat).iter().filter_map(|call| effort(&call.arguments)).collect()
}

fn column(report: &Value, list: &str, field: &str) -> Vec<String> {
    report[list].as_array().unwrap().iter().map(|row| row[field].as_str().unwrap().to_owned()).collect()
}

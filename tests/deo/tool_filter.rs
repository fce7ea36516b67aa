//! A seat whose hook does not work, with the real Claude Code.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::model::{Model, tool};
use crate::support::project::json_of;
use crate::support::{HOOKBIN, Project};
use crate::task;

/// A plain folder, so that whatever an executor writes stays to be seen.
fn folder() -> Project {
    let project = Project::folder(&[("hookbin.toml", "[seats]\nbilling = 'api-key'\n")]).with_claude();
    project.write("../plan.json", json!([task(1, "low", &[])]).to_string());
    project
}

fn assert_stopped(project: &Project, hookbin: &Path, cause: &str) {
    let report =
        json_of(&project.command(hookbin).args(["deo", "run", "--plan=../plan.json", "--json"]).assert().code(4));
    assert!(report["error"].to_string().contains(cause), "{report:#}");
    assert_eq!(report["tasks"][0]["failures"], 0);
}

#[test]
#[ignore = "needs Claude Code"]
fn a_hook_that_cannot_start_blocks_the_tool_and_stops_the_run() {
    let project = folder();
    let (copy, doomed) = (project.bin.join("hookbin"), project.bin.join("hookbin"));
    project.command("cp").arg(HOOKBIN).arg(&copy).assert().success();
    let model = Model::new(move |_| {
        fs::remove_file(&doomed).ok();
        tool("Write", json!({ "file_path": "m1.txt", "content": "X1" }))
    });
    let project = project.with_model(&model);
    assert_stopped(&project, &copy, "no such file");
    assert!(!project.root.join("m1.txt").exists());
}

#[test]
#[ignore = "needs Claude Code"]
fn a_host_that_runs_no_hooks_stops_the_run() {
    let model = Model::in_order([tool("Read", json!({ "file_path": "hookbin.toml" }))]);
    let project = folder().with_model(&model);
    fs::rename(project.bin.join("claude"), project.bin.join("real-claude")).unwrap();
    let without_hooks = r#"for word; do shift; case $word in --settings=*) ;; *) set -- "$@" "$word" ;; esac; done
        exec real-claude "$@""#;
    assert_stopped(&project.with_script("claude", without_hooks), Path::new(HOOKBIN), "ran Read without it");
}

//! Headless runs on a branch.

use serde_json::json;

use crate::support::seats::{answers, says, writes};
use crate::support::upkeep::BROKEN;
use crate::{calc, column, deo, efforts, ends, executor, staffed, task, three_tasks, verdict};

#[test]
fn a_goal_becomes_one_commit_for_each_task_and_the_checkout_is_untouched() {
    let project = staffed(calc(&[("CLAUDE.md", "Use tabs.")]), three_tasks());
    project.write("README.md", "unsaved\n");
    let run = project.hookbin().args(["deo", "run", "Add modules", "--jobs=1"]).assert().success();
    let [out, err] = [&run.get_output().stdout, &run.get_output().stderr].map(|it| String::from_utf8_lossy(it));
    assert!(out.starts_with("✅ DEO workflow complete\n"), "{out}");
    assert!(
        err.contains("3 of 3 tasks done; effort: 1 low, 1 medium, 1 high") && err.contains("m1.txt (3 B)"),
        "{err}"
    );

    assert_eq!(project.git(&["log", "--format=%s", "main..deo/add-modules"]), "Module 3\nModule 2\nModule 1");
    assert_eq!(project.git(&["diff", "--name-only", "main", "deo/add-modules"]), "m1.txt\nm2.txt\nm3.txt");
    assert_eq!(project.git(&["status", "--porcelain"]).trim(), "M README.md");
    assert_eq!(efforts(&project, "worker"), ["low", "medium", "high"]);
    assert_eq!(efforts(&project, "verifier"), ["high", "high", "high", "xhigh"]);
    assert!(
        project.calls("worker")[2].prompt.contains("A HINT") && project.calls("worker")[0].prompt.contains("Use tabs.")
    );
    assert!(project.calls("verifier").iter().all(|call| call.prompt.contains("+X") && !call.prompt.contains("A HINT")));

    let status = ends(&project, &["status"], 0, "complete");
    assert_eq!(status["tasks"][0]["cost_usd"], 0.02);
    assert!(project.read(status["state"].as_str().unwrap()).contains("| T3 | done | high | $0.02 | Module 3 |"));
    ends(&project, &["resume"], 0, "complete");
    assert_eq!(project.calls("verifier").len(), 4);
}

#[test]
fn a_failure_is_retried_twice_while_other_tasks_go_on_and_a_resume_tries_again() {
    let project = staffed(calc(&[]), three_tasks());
    (0..3).for_each(|call| _ = project.seat(&format!("verifier-{call}"), verdict("fail")));
    let report = ends(&project, &["run", "goal", "--jobs=1"], 1, "failed");
    assert_eq!(column(&report, "tasks", "state"), ["failed", "done", "waiting"]);
    assert_eq!(efforts(&project, "worker"), ["low", "medium", "high", "medium"]);
    assert!(project.calls("worker")[1].prompt.contains("I fail it."));

    deo(&project, &["effort", "t1", "xhigh"]);
    ends(&project, &["resume"], 0, "complete");
    assert_eq!(efforts(&project, "worker")[4..], ["xhigh", "high"]);
}

#[test]
fn work_that_is_red_empty_or_loosens_the_gate_never_reaches_a_verifier() {
    let project = staffed(calc(&[]), json!([task(1, "low", &[])]));
    let loosened = [BROKEN, &[("hookbin.toml", "[verify]\nchecks = ['true']\n")]].concat();
    project.seat("worker-0", writes(BROKEN)).seat("worker-1", says("Done.")).seat("worker-2", writes(&loosened));
    let report = ends(&project, &["run", "goal"], 1, "failed");
    assert!(report["look_at"].to_string().contains("hookbin.toml") && project.calls("verifier").is_empty());
    assert!(["sh check.sh", "changed nothing"].iter().all(|why| project.calls("worker")[2].prompt.contains(why)));
}

#[test]
fn no_task_may_change_an_agents_instructions_or_settings_even_if_its_plan_says_so() {
    for path in ["CLAUDE.md", "web/CLAUDE.local.md", ".claude/settings.json", "hookbin.toml", "loop/contract.md"] {
        let mut planned = task(1, "low", &[]);
        planned["files"] = json!([path]);
        let project = staffed(calc(&[("CLAUDE.md", "Use tabs.")]), json!([planned]));
        project.seat("worker", executor().running(&format!("mkdir -p $(dirname {path}); echo >>{path}")));
        let report = ends(&project, &["run", "goal"], 1, "failed");
        assert!(report["look_at"].to_string().contains(&format!("{path}, which only a person may")), "{report:#}");
        assert!(report["branch"].is_null() && project.calls("verifier").is_empty());
    }
}

#[test]
fn a_test_that_failed_on_the_base_is_delta_zero() {
    let red = "echo 'FAILED tests/test_a.py::test_old - assert 0'; echo '1 failed, 2 passed in 0.01s'; exit 1";
    let project = calc(&[("hookbin.toml", "[verify]\nchecks = ['pytest -q']\n")]).with_script("pytest", red);
    let report = ends(&staffed(project, json!([task(1, "low", &[])])), &["run", "goal"], 0, "complete");
    assert!(report["checks"].to_string().contains("delta-zero") && report["look_at"].to_string().contains("test_old"));
}

#[test]
fn a_conflict_on_landing_is_a_retry_from_the_new_tip() {
    let project = staffed(calc(&[]), json!([task(1, "low", &[]), task(2, "low", &[])]));
    project
        .seat("worker", executor().running(r#"until [ -d "$seats/worker-1" ]; do sleep 0.05; done; echo $n >>shared"#));
    let report = ends(&project, &["run", "goal"], 0, "complete");
    assert!(project.calls("worker")[2].prompt.contains("conflicts with work that landed"));
    assert_eq!(project.git(&["show", &format!("{}:shared", report["branch"].as_str().unwrap())]).lines().count(), 2);
}

#[test]
fn the_final_gate_rules_once() {
    let project = staffed(calc(&[]), json!([task(1, "xhigh", &[])]));
    project.seat("verifier-1", verdict("fail"));
    ends(&project, &["run", "goal"], 1, "failed");
    ends(&project, &["resume"], 1, "failed");
    assert_eq!((efforts(&project, "worker"), efforts(&project, "verifier").len()), (vec!["high".to_owned()], 2));
}

#[test]
fn a_blocked_task_is_not_retried() {
    let project = staffed(calc(&[]), json!([task(1, "low", &[])]));
    project.seat("worker", answers(json!({ "blocked": true, "notes": "Which currency?" })));
    let report = ends(&project, &["run", "goal"], 1, "failed");
    assert_eq!((&report["look_at"], project.calls("worker").len()), (&json!(["T1 needs you: Which currency?"]), 1));
}

#[test]
fn an_unsound_plan_goes_back_once_with_its_errors() {
    let project = staffed(calc(&[]), json!([task(1, "low", &["T9"])]));
    let report = ends(&project, &["run", "goal"], 1, "failed");
    assert!(matches!(&project.calls("planner")[..], [_, second] if second.prompt.contains("unknown id `T9`")));
    assert!(project.calls("worker").is_empty() && report["branch"].is_null());
}

#[test]
fn a_person_can_edit_the_plan_first() {
    let project = staffed(calc(&[]), json!([task(1, "low", &[])]));
    let planned = ends(&project, &["run", "goal", "--plan-only"], 0, "planned");
    let file = planned["plan"].as_str().unwrap();
    let sound = project.read(file);
    project.write(file, sound.replace("m1.txt", "../m1.txt"));
    assert!(ends(&project, &["resume"], 4, "error")["error"].to_string().contains("outside the project"));
    project.write(file, format!("\u{feff}{}", sound.replace("low", "xhigh").replace('\n', "\r\n")));
    ends(&project, &["run", "--plan", file], 0, "complete");
    ends(&project, &["resume", planned["run_id"].as_str().unwrap()], 0, "complete");
    assert_eq!((efforts(&project, "worker"), project.calls("planner").len()), (vec!["xhigh".to_owned(); 2], 1));
}

#[test]
fn an_executor_has_the_projects_tools_and_its_denials_are_in_the_summary() {
    let project = staffed(calc(&[("Makefile", "fmt:\n\tshfmt -w .\n")]), json!([task(1, "low", &[])]));
    let denied = json!([{ "tool_name": "Bash", "tool_input": { "command": "make docs" } }]);
    project.seat("worker", executor().ending(json!({ "permission_denials": denied })));
    let report = ends(&project, &["run", "Add a module"], 0, "complete");
    assert_eq!(report["look_at"], json!(["execute:T1 was denied 1 call: Bash make docs"]));
    let executor = &project.calls("worker")[0];
    assert!(executor.prompt.contains("- make fmt\n") && executor.arguments.contains("make fmt"));
}

#[test]
fn a_detected_check_that_cannot_start_here_is_left_out() {
    let files = [
        ("hookbin.toml", ""),
        ("pytest.ini", ""),
        ("test_a.py", "def test_a():\n    pass\n"),
        ("tool/gleam.toml", ""),
        ("tool/test/a_test.gleam", ""),
    ];
    let project = staffed(calc(&files), json!([task(1, "low", &[])])).with_script("pytest", "echo '1 passed in 0.01s'");
    let run = project.hookbin().args(["deo", "run", "Add a module"]).assert().success();
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("gleam test` cannot run here"));
}

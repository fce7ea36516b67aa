//! Runs in the project's own folder: without git, and from a chat.

use serde_json::{Value, json};

use crate::support::Project;
use crate::support::seats::writes;
use crate::support::upkeep::{BROKEN, CALC};
use crate::{calc, column, ends, staffed, task, three_tasks, told};

const PASS: &str = "Fine.\n```json\n{\"verdict\": \"pass\", \"reason\": \"Line 1.\"}\n```";

#[test]
fn documents_in_a_plain_folder_are_judged_by_the_verifiers_and_labelled_so() {
    let mut report = task(1, "low", &[]);
    report["files"] = json!(["주간.md", "*.csv"]);
    let project = staffed(Project::folder(&[("notes/mon.md", "Monday\n"), ("hours.csv", "mon,1\n")]), json!([report]));
    project.seat("worker", writes(&[("주간.md", "# The week\n"), ("hours.csv", "mon,2\n")]));
    let report = ends(&project, &["run", "Write the weekly report"], 0, "complete");
    assert_eq!(
        [&report["branch"], &report["in_place"], &report["checked"]],
        [&Value::Null, &json!(true), &json!(false)]
    );
    for call in project.calls("verifier") {
        assert!(["+# The week", "-mon,1", "+mon,2"].iter().all(|line| call.prompt.contains(line)), "{}", call.prompt);
    }
    assert_eq!(std::fs::read_dir(&project.root).unwrap().count(), 3);
    project.hookbin().current_dir(project.root.join("notes")).args(["deo", "status"]).assert().success();
}

#[test]
fn only_a_run_outside_git_warns_that_it_works_in_place() {
    let warns = |project: Project| {
        let run = project.hookbin().args(["deo", "run", "goal", "--plan-only"]).assert().success();
        String::from_utf8_lossy(&run.get_output().stderr).contains("not in a git repository")
    };
    assert!(warns(staffed(Project::folder(&[]), three_tasks())));
    assert!(!warns(staffed(Project::repository(CALC), three_tasks())));
}

#[test]
fn a_test_that_is_dropped_in_a_plain_folder_fails_the_task() {
    let test = "def test_a():\n    assert 1\n\ndef test_b():\n    assert 2\n";
    let files = [CALC, &[("hookbin.toml", crate::SETTINGS), ("tests/test_a.py", test)]].concat();
    let project = staffed(Project::folder(&files), json!([task(1, "low", &[])]));
    project.seat("worker", writes(&[("tests/test_a.py", "def test_a():\n    assert 1\n")]));
    assert!(ends(&project, &["run", "goal"], 1, "failed")["look_at"].to_string().contains("test_b"));
}

#[test]
fn a_chat_is_told_what_is_ready_and_cannot_skip_a_gate() {
    let project = calc(&[]);
    let record = |job: &str, said: &str| told(&project, &["record", job], said).0;
    let next = || told(&project, &["next"], "").1;
    let jobs = |answer: &Value| [column(answer, "dispatch", "job"), column(answer, "dispatch", "effort")].concat();

    assert_eq!(jobs(&told(&project, &["start"], "Add modules").1), ["plan", "high"]);
    record("plan", &json!({ "tasks": three_tasks() }).to_string());
    assert_eq!(jobs(&next()), ["execute:T1", "execute:T2", "low", "medium"]);
    assert_eq!([record("verify:T1", PASS), record("final", PASS), record("execute:T1", "")], [64; 3]);
    project.write("m1.txt", "X1\n");
    assert_eq!(told(&project, &["record", "execute:T1"], "A HINT").1["still_out"], json!(["execute:T2"]));
    assert_eq!(jobs(&next()), ["execute:T2", "medium"], "the checks wait for every executor");
    project.write("m2.txt", "X2\n");
    record("execute:T2", "{\"notes\": \"\"}");

    let verifying = next();
    assert!(column(&verifying, "dispatch", "description").iter().all(|label| label.starts_with("Verify: ")));
    let prompt = &column(&verifying, "dispatch", "prompt")[0];
    assert!(prompt.contains("+X1") && !prompt.contains("m2.txt") && !prompt.contains("A HINT"), "{prompt}");
    assert_eq!([record("verify:T1", "Looks good."), record("verify:T1", PASS), record("verify:T2", PASS)], [4, 0, 0]);
    assert!(column(&next(), "dispatch", "prompt")[0].contains("A HINT"));
    project.write(BROKEN[0].0, BROKEN[0].1);
    record("execute:T3", "Done.");
    assert_eq!(jobs(&next()), ["execute:T3", "high"]);
    project.git(&["checkout", "calc.sh"]);
    project.write("m3.txt", "X3\n");
    record("execute:T3", "Done.");
    next();
    record("verify:T3", PASS);
    assert_eq!(jobs(&next()), ["final", "xhigh"]);
    record("final", PASS);
    assert_eq!(next()["outcome"], "complete");
    assert!(ends(&project, &["resume"], 4, "error")["hint"].to_string().contains("/deo resume"));
}

#[test]
fn instructions_are_protected_in_place_and_through_a_link() {
    for path in [".claude/settings.json", "AGENTS.md"] {
        let project = staffed(Project::folder(&[("AGENTS.md", "Use tabs.\n")]), json!([task(1, "low", &[])]));
        std::os::unix::fs::symlink("AGENTS.md", project.root.join("CLAUDE.md")).unwrap();
        project.seat("worker", writes(&[(path, "{}\n")]));
        let points = ends(&project, &["run", "goal"], 1, "failed")["look_at"].to_string();
        assert!(points.contains("which only a person may") && project.calls("verifier").is_empty(), "{points}");
    }
}

#[test]
fn in_a_chat_the_users_own_approvals_are_no_change_to_the_settings() {
    let project = calc(&[]);
    let after = |path: &str| {
        project.write(path, "{}\n");
        told(&project, &["record", "execute:T1"], "Done.");
        column(&told(&project, &["next"], "").1, "dispatch", "job")
    };
    told(&project, &["start"], "Add a module");
    told(&project, &["record", "plan"], &json!({ "tasks": [task(1, "low", &[])] }).to_string());
    told(&project, &["next"], "");
    project.write("m1.txt", "X1\n");
    assert_eq!(after(".claude/settings.json"), ["execute:T1"]);
    std::fs::remove_file(project.root.join(".claude/settings.json")).unwrap();
    assert_eq!(after(".claude/settings.local.json"), ["verify:T1"]);
}

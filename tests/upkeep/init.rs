//! From `loop init` to a first draft.

use serde_json::json;

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::answers;
use crate::support::upkeep::{CALC, order};

const CHECK: [&str; 3] = ["init", "--check", "sh check.sh"];

#[test]
fn what_init_writes_is_enough_for_a_draft() {
    let repo = Project::with_staffed_loop(&[]);
    repo.git(&["rm", "-qr", "hookbin.toml", "loop"]);
    repo.publish("Start afresh");
    let (status, done) = repo.run_loop(&CHECK);
    assert_eq!((status, &done["billing"], done["written"].as_array().unwrap().len()), (0, &json!("subscription"), 7));
    repo.tick("error");

    repo.publish("Set up the loop");
    let mut lint = order("lint");
    lint["skill"] = json!("fix-lint");
    repo.seat("conductor", answers(lint)).tick("draft");
    assert_eq!(repo.run_loop(&["trust"]).1["skills"].as_array().unwrap().len(), 4);
}

#[test]
fn checks_commands_and_billing_are_detected() {
    let files = [("pyproject.toml", "[tool.pytest.ini_options]\n"), ("tests/test_a.py", "def test_a():\n    pass\n")];
    let project = Project::repository(&files).with_seats().with_script("pytest", "echo '1 passed in 0.01s'");
    let project = project.with_env("ANTHROPIC_API_KEY", "made-up");
    let (_, done) = project.run_loop(&["init"]);
    assert_says(&done["checks"][0], "pytest");
    assert!(project.read("hookbin.toml").contains("billing = \"api-key\""));
    assert!(project.read("loop/skills/fix-flaky-test/SKILL.md").ends_with("- `pytest`\n"));
}

#[test]
fn nothing_is_overwritten() {
    let project = Project::repository(&[CALC, &[("loop/contract.md", "Mine.")]].concat());
    assert_eq!(project.run_loop(&CHECK).1["kept"], json!(["loop/contract.md"]));
    assert_eq!(project.run_loop(&["init"]).1["written"], json!([]));
    assert_eq!(project.read("loop/contract.md"), "Mine.");
}

#[test]
fn a_check_that_passes_only_in_the_checkout_writes_nothing() {
    let project = Project::repository(&[CALC, &[("check.sh", "cat deps/tool\n"), ("deps/tool", "")]].concat());
    let (status, refused) = project.run_loop(&CHECK);
    assert_eq!((status, project.git(&["status", "--porcelain"]).as_str()), (4, ""));
    assert_says(&refused["error"], "deps/tool");
    assert_eq!(project.run_loop(&[&CHECK[..], &["--setup", "mkdir deps && echo \"it's\" >deps/tool"]].concat()).0, 0);
    assert_eq!(project.run_loop(&["init"]).0, 0);
}

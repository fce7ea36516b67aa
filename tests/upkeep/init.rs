//! From `loop init` to a first draft.

use serde_json::json;

use crate::assert_says;
use crate::support::Project;
use crate::support::project::Files;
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

const BUN_PROJECT: Files = &[
    (".gitignore", "node_modules/\n"),
    ("package.json", r#"{"scripts": {"test": "vitest --run", "lint": "eslint src"}}"#),
    ("bun.lock", ""),
    ("src/a.test.ts", ""),
];

fn with_bun(install: &str) -> Project {
    let script = format!("if [ $1 = install ]; then {install}; else test -d node_modules; fi");
    Project::repository(BUN_PROJECT).with_seats().with_script("bun", &script)
}

#[test]
fn the_installer_and_the_skills_commands_are_the_projects_own() {
    let project = with_bun("mkdir node_modules");
    assert_eq!(project.run_loop(&["init"]).1["checks"], json!(["bun run test"]));
    assert!(project.read("hookbin.toml").contains("\nsetup = \"bun install --frozen-lockfile\""));
    assert!(project.read("loop/skills/fix-lint/SKILL.md").ends_with("- `bun run lint`\n"));
    assert!(project.read("loop/skills/bump-dependency/SKILL.md").contains("- `bun update`\n"));
}

#[test]
fn dependencies_that_cannot_be_installed_are_copied() {
    let project = with_bun("echo 'error: 401'; exit 1");
    project.write("node_modules/private/index.js", "");
    assert_eq!(project.run_loop(&["init"]).0, 0);
    assert!(project.read("hookbin.toml").contains("\ncopy = [\"node_modules\"]"));
}

#[test]
fn a_few_failing_tests_are_named_and_do_not_stop_it() {
    let init = |passed: u32| {
        let output =
            format!("echo 'FAILED test_a.py::test_clock - assert 0'; echo '1 failed, {passed} passed in 0.1s'");
        let project = Project::repository(CALC).with_seats().with_script("pytest", &format!("{output}; exit 1"));
        let run = project.hookbin().args(["loop", "init", "--check", "pytest"]).output().unwrap();
        let said = String::from_utf8_lossy(&run.stderr).into_owned();
        assert!(said.contains("1 failed (test_a.py::test_clock)"), "{said}");
        (run.status.code(), said.contains("no draft ships"))
    };
    assert_eq!([init(9), init(0)], [(Some(0), true), (Some(4), false)]);
}

#[test]
fn a_detected_check_whose_program_is_missing_is_left_out() {
    let project = with_bun("mkdir node_modules");
    project.write("tool/gleam.toml", "");
    project.write("tool/test/a_test.gleam", "");
    project.commit("Add a tool");
    let run = project.hookbin().args(["loop", "init"]).assert().success();
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("gleam test` cannot run here"));
    assert!(project.read("hookbin.toml").contains("checks = [\"bun run test\"]"));
}

#[test]
fn the_installer_is_added_to_the_settings_that_a_team_began_with() {
    let project = with_bun("mkdir node_modules");
    project.hookbin().args(["init", "--source", "acme/fable-ish"]).assert().success();
    let teams = project.read("hookbin.toml");
    assert_eq!(project.run_loop(&["init"]).1["written"][0], "hookbin.toml");
    assert_eq!(project.run_loop(&["init"]).1["written"], json!([]));
    assert!(project.read("hookbin.toml").strip_prefix(&teams).unwrap().contains("\nsetup = \"bun install"));
}

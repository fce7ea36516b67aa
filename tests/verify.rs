//! `hookbin verify` as a required check, in the checkouts that CI makes.
#![cfg(unix)]

pub mod support;

use std::path::Path;

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};
use support::project::{json_of, write_script};
use support::{CHECKOUT, HOOKBIN, Project, samples};
use yaml_rust2::YamlLoader;

const TESTS: &str = "tests/test_calc.py";
const ADD: &str = "def test_add():\n    assert add(2, 3) == 5\n";
const HALF: &str = "def test_half():\n    assert half(4) == 2\n";
const DELETED: &str = "test_half was deleted";

/// The repository on the server, at a branch `topic` that has just left `main`.
fn server() -> Project {
    let both = [HALF, ADD].join("\n\n");
    let server = Project::repository(&[samples::SHELL, &[(TESTS, &both)]].concat());
    server.commit("Old news\n\nTest-Change: given for another change");
    server.git(&["switch", "-qc", "topic"]);
    server
}

fn weaken(server: &Project, message: &str) {
    server.write(TESTS, ADD);
    server.commit(message);
}

fn idle(server: &Project, commits: usize) {
    let script = format!("for n in $(seq {commits}); do git commit -q --allow-empty -m $n; done");
    server.command("sh").args(["-ec", &script]).assert().success();
}

/// `main` gains a test that the branch has never had.
fn move_main(server: &Project, commits: usize) {
    server.git(&["switch", "-q", "main"]);
    server.write("tests/test_later.py", ADD.replace("test_add", "test_later"));
    server.commit("Later\n\nTest-Change: given on main");
    idle(server, commits);
}

fn trial_merge(server: &Project) {
    server.git(&["switch", "-q", "--detach", "main"]);
    server.git(&["merge", "-q", "--no-ff", "-m", "Merge", "topic"]);
    server.git(&["update-ref", "refs/pull/1/merge", "HEAD"]);
    server.git(&["switch", "-q", "main"]);
}

/// As actions/checkout makes it: detached, and with nothing but `depth` commits of one ref.
fn checkout(server: &Project, reference: &str, depth: usize) -> Project {
    let runner = Project::unborn(&[]);
    runner.git(&["remote", "add", "origin", &format!("file://{}", server.root.display())]);
    runner.git(&["fetch", "-q", "--no-tags", &format!("--depth={depth}"), "origin", reference]);
    runner.git(&["switch", "-q", "--detach", "FETCH_HEAD"]);
    runner
}

fn verify(runner: &Project, args: &[&str]) -> Command {
    let mut command = runner.hookbin();
    command.arg("verify").args(args);
    command
}

fn on_actions(runner: &Project, event: Value) -> Command {
    runner.write("../event.json", event.to_string());
    let mut command = verify(runner, &[]);
    command.envs([("GITHUB_ACTIONS", "true"), ("GITHUB_EVENT_PATH", "../event.json"), ("GITHUB_BASE_REF", "")]);
    command.env("GITHUB_STEP_SUMMARY", "../summary.md").env("GITHUB_SHA", runner.git(&["rev-parse", "HEAD"]));
    command
}

fn pull_request(runner: &Project) -> Command {
    let mut command = on_actions(runner, json!({}));
    command.envs([("GITHUB_BASE_REF", "main"), ("GITHUB_REF", "refs/pull/1/merge")]);
    command
}

#[track_caller]
fn fails_for_its_own_weakening(command: &mut Command) {
    command.assert().code(1).stdout(contains(DELETED).and(contains("test_later").not()));
}

#[test]
fn a_shallow_checkout_fetches_its_base_however_that_is_named() {
    let server = server();
    let parted = server.git(&["rev-parse", "HEAD"]);
    server.git(&["tag", "-a", "-m", "One", "v1"]);
    weaken(&server, "Drop a test");
    idle(&server, 60);
    move_main(&server, 120);
    for base in ["main", "origin/main", "refs/heads/main", "origin/HEAD", "main~100", "v1", &parted, "HEAD~61"] {
        let run = verify(&checkout(&server, "topic", 1), &["--json", "--base", base]).assert().code(1);
        let report = json_of(&run);
        assert_eq!(report["base"]["commit"], parted, "{base}");
        assert_eq!(report["weakenings"].as_array().unwrap().len(), 1, "{base}");
    }
}

#[test]
fn a_server_that_gives_no_commit_by_its_id_gives_the_whole_history() {
    let server = server();
    weaken(&server, "Drop a test");
    move_main(&server, 60);
    let runner = checkout(&server, "topic", 1);
    runner.git(&["config", "protocol.version", "0"]);
    fails_for_its_own_weakening(&mut verify(&runner, &["--base", "main"]));
}

#[test]
fn a_trial_merge_is_compared_with_what_it_was_merged_into() {
    let server = server();
    weaken(&server, "Drop a test");
    move_main(&server, 0);
    trial_merge(&server);
    server.write("tests/test_later_still.py", ADD);
    server.commit("Later still");
    let runner = checkout(&server, "refs/pull/1/merge", 1);
    fails_for_its_own_weakening(&mut pull_request(&runner));
    fails_for_its_own_weakening(&mut verify(&runner, &["--base", "main"]));
}

#[test]
fn a_forks_branch_that_is_called_main_is_not_its_own_base() {
    let server = server();
    weaken(&server, "Drop a test");
    let runner = checkout(&server, "topic", 1);
    runner.git(&["switch", "-qc", "main"]);
    fails_for_its_own_weakening(&mut pull_request(&runner));
}

#[test]
fn a_push_and_a_merge_queue_have_a_base_too() {
    let server = server();
    let start = server.git(&["rev-parse", "HEAD"]);
    weaken(&server, "Drop a test");
    let weakened = server.git(&["rev-parse", "HEAD"]);
    idle(&server, 1);
    move_main(&server, 0);
    let push = |before: &str, to: &str| json!({ "before": before, "ref": format!("refs/heads/{to}"), "repository": { "default_branch": "main" } });
    let events = [
        json!({ "merge_group": { "base_sha": start } }),
        push(&start, "main"),
        push(&weakened, "topic"),
        push(&"0".repeat(40), "topic"),
        json!({ "repository": { "default_branch": "main" } }),
    ];
    for event in events {
        fails_for_its_own_weakening(&mut on_actions(&checkout(&server, "topic", 1), event));
    }
    let runner = checkout(&server, "topic", 1);
    on_actions(&runner, push(&weakened, "main")).assert().success();
    on_actions(&runner, push(&weakened, "topic")).env("GITHUB_REF_PROTECTED", "true").assert().success();
    pull_request(&runner).env("GITHUB_EVENT_NAME", "pull_request_target").assert().code(4);
    on_actions(&runner, json!({})).env("GITHUB_EVENT_PATH", "calc.sh").assert().code(4).stderr(contains("no JSON"));
}

#[test]
fn with_no_network_it_judges_what_it_can_and_accuses_nobody() {
    let server = server();
    idle(&server, 2);
    move_main(&server, 0);
    trial_merge(&server);
    let [shallow, merged, whole] =
        [("topic", 1), ("refs/pull/1/merge", 2), ("topic", 99)].map(|(name, depth)| checkout(&server, name, depth));
    for runner in [&shallow, &whole] {
        runner.git(&[
            "fetch",
            "-q",
            if runner.root == whole.root { "--depth=99" } else { "--depth=1" },
            "origin",
            "main",
        ]);
    }
    drop(server);
    let hinted = contains("lacks where HEAD left `main`").and(contains("fetch-depth: 0"));
    verify(&shallow, &["--base", "main"]).assert().code(4).stderr(hinted);
    pull_request(&merged).assert().success().stderr(contains("a trailer may be missed"));
    verify(&whole, &["--base", "main"]).assert().success().stderr(contains("!").not());
}

#[test]
fn a_base_is_never_a_refspec_or_an_option() {
    let server = server();
    let runner = checkout(&server, "topic", 1);
    for base in ["main:made", "--upload-pack=touch made", "nope", ""] {
        verify(&runner, &[&format!("--base={base}")]).assert().code(4).stderr(contains("is no commit here"));
    }
    assert_eq!(runner.git(&["for-each-ref", "refs/heads"]) + &runner.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_trailer_in_any_commit_of_the_branch_accepts_a_weakening_but_no_failure() {
    let server = server();
    weaken(&server, "Drop a test");
    server.commit("Accept it\n\ntest-change: <img src=x> covered upstream");
    idle(&server, 2);
    trial_merge(&server);
    let runner = checkout(&server, "refs/pull/1/merge", 1);
    let shown = contains(DELETED).and(contains("covered upstream")).and(contains("::notice file=tests/test_calc.py"));
    pull_request(&runner).assert().success().stdout(shown.and(contains("::error").not()));
    let summary = runner.read("../summary.md");
    assert!(summary.contains("- `<img src=x> covered upstream` (") && !summary.contains("another"), "{summary}");

    runner.write("test.sh", "echo '::error::made up'; exit 1");
    let failed = contains("\n::error title=Not verified::`sh test.sh` failed").and(contains("\n| ::error::made up"));
    pull_request(&runner).assert().code(1).stdout(failed);
}

#[test]
fn a_weakening_is_annotated_at_its_line_and_added_to_the_summary() {
    let server = server();
    server.write(TESTS, format!("{HALF}\n\n@pytest.mark.skip\n{ADD}"));
    server.commit("Skip a test");
    let runner = checkout(&server, "topic", 1);
    runner.write("../summary.md", "Earlier.");
    let annotation =
        || contains("::error file=tests/test_calc.py,line=5,title=Weakened check::test_add is now skipped");
    pull_request(&runner).assert().code(1).stdout(annotation());
    let summary = runner.read("../summary.md");
    assert!(summary.starts_with("Earlier.\n## Verification") && summary.contains("`Test-Change: REASON`"), "{summary}");

    let run = pull_request(&runner).arg("--json").env("GITHUB_STEP_SUMMARY", "no/such/file").assert().code(1);
    assert_eq!(json_of(&run.stderr(annotation()).stderr(contains("could not write")))["passed"], false);
}

#[test]
fn no_run_only_compares_and_needs_no_check() {
    let server = server();
    server.write("test.sh", "touch ran; exit 1\n");
    let report = json_of(&verify(&server, &["--no-run", "--json"]).assert().success());
    assert_eq!((&report["verdict"], server.root.join("ran").exists()), (&json!("unverified"), false));
    assert!(report["markdown"].as_str().unwrap().starts_with("## Verification: ✓ comparison passed\n"));
    verify(&server, &["--no-run"]).assert().success().stdout(contains("Verdict: ✓ comparison passed\n"));
    weaken(&server, "Drop a test");
    verify(&server, &["--no-run", "--base", "main"]).assert().stdout(contains("Verdict: ⚠ not verified\n"));
    fails_for_its_own_weakening(&mut verify(&server, &["--no-run", "--base", "main"]));
    verify(&Project::repository(&[]), &["--no-run"]).assert().success().stdout(contains("no check was run"));
}

#[test]
fn a_check_that_ran_out_of_time_is_said_to() {
    let project = Project::repository(&[("hookbin.toml", "[verify]\nchecks = ['sleep 60']\n")]);
    verify(&project, &["--timeout", "1"]).assert().code(1).stdout(contains("`sleep 60` timed out"));
    let answer = json_of(&verify(&project, &["--timeout", "1", "--json"]).assert().code(1));
    assert!(answer["markdown"].as_str().unwrap().contains("`sleep 60` timed out"), "{answer:#}");
    verify(&project, &["--timeout", "0"]).assert().failure().stderr(contains("--timeout"));
}

#[test]
fn a_proof_may_take_longer_than_git_is_given() {
    let server = server();
    server.write("test.sh", "case $PWD in */copy/*) [ -e slept ] || sleep 6; touch slept ;; esac\n");
    server.commit("Be slow in the copy");
    server.git(&["branch", "-f", "main"]);
    server.write("tests/test_more.py", ADD);
    server.commit("Add a test");
    let mut command = on_actions(&server, json!({}));
    command.args(["--prove", "--base", "main"]).env("HOOKBIN_GIT_TIMEOUT_SECS", "5").assert().success();
}

#[test]
fn the_action_builds_hookbin_and_passes_its_arguments_on_as_text() {
    let server = server();
    weaken(&server, "Drop a test");
    write_script(&server.bin.join("cargo"), &format!("mkdir -p \"$7/bin\" && ln -sf '{HOOKBIN}' \"$7/bin/hookbin\""));
    let action = YamlLoader::load_from_str(&server.read(Path::new(CHECKOUT).join("action.yml"))).unwrap();
    let steps = action[0]["runs"]["steps"].as_vec().unwrap();
    let scripts: Vec<String> = steps.iter().filter_map(|step| Some(format!("({})", step["run"].as_str()?))).collect();
    let run = |args: &str| {
        let mut bash = server.command("bash");
        bash.args(["-eo", "pipefail", "-c", &scripts.join("\n")]).env("VERIFY_ARGS", args);
        bash.env("GITHUB_ACTION_PATH", CHECKOUT).env("RUNNER_TEMP", server.outside());
        bash.env("GITHUB_OUTPUT", server.outside().join("output")).assert()
    };
    run("").success();
    run("--no-run\n--base main").code(1).stdout(contains(DELETED));
    run("--base $(echo)*").code(4).stderr(contains("`$(echo)*` is no commit"));
    assert!(server.read("../output").starts_with("key=hookbin-"));
}

//! The loop and DEO, with a sandbox and with none that works.

use serde_json::json;

use crate::SECRET;
use crate::support::Project;
use crate::support::project::json_of;
use crate::support::seats::{answers, writes};
use crate::support::upkeep::SETTINGS;

fn without_a_working_sandbox(keys: &str) -> Project {
    let repo = Project::with_staffed_loop(&[("hookbin.toml", &format!("{SETTINGS}{keys}"))]).with_sandbox_on();
    repo.with_script("bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1")
}

#[test]
fn a_tick_refuses_to_start_and_raises_one_alert() {
    // A project's file cannot switch it off.
    for keys in ["", "sandbox = 'off'"] {
        let repo = without_a_working_sandbox(keys);
        repo.tick("error");
        let ticked = repo.tick("error").to_string();
        assert!(["No permissions", "user namespaces", "config.toml"].iter().all(|it| ticked.contains(it)), "{ticked}");
        let alerts: Vec<_> = repo.queue().iter().map(|entry| entry["why"].clone()).collect();
        assert_eq!((alerts, repo.calls("triage").len()), (vec![json!("sandbox")], 0));
        repo.with_sandbox_off().tick("draft");
    }
}

#[test]
fn a_headless_run_refuses_to_start() {
    let repo = without_a_working_sandbox("");
    let refusal = json_of(&repo.hookbin().args(["deo", "run", "Tidy", "--json"]).assert().code(4));
    assert!(refusal["error"].as_str().unwrap().contains("no sandbox works"), "{refusal}");
    assert!(repo.calls("planner").is_empty());
}

#[test]
fn a_folder_that_would_show_everything_is_refused() {
    for keys in ["readable = ['~']", "caches = ['/']", "caches = ['relative']"] {
        let ticked = without_a_working_sandbox(keys).tick("error");
        assert!(ticked["hint"].as_str().unwrap().contains("one tool's folder"), "{ticked}");
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs bubblewrap"]
fn setup_and_a_named_check_have_the_network_and_other_checks_do_not() {
    let (_server, probe) = crate::network::host_port();
    let settings = "[verify]\nchecks = ['sh check.sh', 'sh closed.sh', 'sh open.sh']\n\
        [loop]\nsetup = 'sh open.sh && touch ~/.cache/pip/fetched'\nnetwork = ['sh open.sh']\n";
    let open = format!("[ $({probe}) = True ] && [ -z \"$GH_TOKEN\" ] && [ ! -e ~/notes ]");
    let closed = format!("[ $({probe}) = False ] && [ -e ~/.cache/pip/fetched ] && git status");
    let repo = Project::with_staffed_loop(&[("hookbin.toml", settings), ("open.sh", &open), ("closed.sh", &closed)]);
    let repo = repo.with_sandbox().with_env("GH_TOKEN", SECRET);
    repo.write(repo.home.join("notes"), SECRET);
    repo.write(repo.home.join(".cache/pip/theirs"), "");

    assert!(!repo.tick("draft")["reason"].as_str().unwrap().contains("still fail"));
    repo.command("find").arg(&repo.home).args(["-name", "fetched", "-o", "-name", "layers"]).assert().stdout("");
}

#[test]
#[ignore = "needs bubblewrap"]
fn dependencies_are_fetched_ahead_where_no_setup_is_named() {
    let go = "[ -z \"$UV_OFFLINE\" ] && echo \"$@\" > ~/go/pkg/fetched";
    let files = [("go.mod", "module calc\n"), ("check.sh", "grep -q 'mod download' ~/go/pkg/fetched")];
    let ticked = Project::with_staffed_loop(&files).with_sandbox().with_script("go", go).tick("draft");
    assert!(!ticked["reason"].as_str().unwrap().contains("still fail"));
}

#[test]
#[ignore = "needs bubblewrap"]
fn git_works_in_a_submodule() {
    let repo = Project::with_staffed_loop(&[("check.sh", "git status && git -C lib log")]).with_sandbox();
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "-q", "add", "../origin.git", "lib"]);
    repo.publish("Add a submodule");
    assert!(!repo.tick("draft")["reason"].as_str().unwrap().contains("still fail"));
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_doctor_finds_the_sandbox_and_no_exposed_credential() {
    let repo = Project::with_staffed_loop(&[("hookbin.toml", &format!("{SETTINGS}sandbox = 'off'"))]).with_sandbox();
    repo.write(repo.home.join(".aws/credentials"), SECRET);
    let report = json_of(&repo.hookbin().args(["doctor", "--json"]).assert());
    let health = |subject| {
        report["findings"].as_array().unwrap().iter().find(|it| it["subject"] == subject).map(|it| &it["health"])
    };
    assert_eq!(
        ["sandbox", "sandbox setting", "credentials"].map(health),
        [Some(&json!("ok")), Some(&json!("warning")), None]
    );
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_judges_are_shown_what_the_checks_would_miss() {
    const GAP: &str = "calc.py:2 missed (nothing failed when `b + a` gave a wrong value)";
    let settings = "[verify]\nchecks = ['python3 check.py']\n";
    // The check passes only in the sandbox.
    let check = "import calc, os\ncalc.add(2, 3)\nassert not os.path.exists(os.path.expanduser('~/notes'))\n";
    let files = [
        ("hookbin.toml", settings),
        (".gitignore", "__pycache__\n"),
        ("calc.py", "def add(a, b):\n    return a + b\n"),
        ("check.py", check),
    ];
    let staffed = || {
        let repo = Project::with_staffed_loop(&files).with_sandbox();
        repo.write(repo.home.join("notes"), SECRET);
        repo.seat("worker", writes(&[("calc.py", "def add(a, b):\n    return b + a\n")]));
        repo
    };
    let repo = staffed();
    repo.tick("draft");
    assert!(repo.calls("verifier")[0].prompt.contains(GAP), "{}", repo.calls("verifier")[0].prompt);
    assert!(repo.git(&["log", "-1", &repo.loop_branches()[0]]).contains("calc.py:2 missed"));

    let repo = staffed();
    let task = json!({
        "id": "T1", "title": "Swap", "spec": "Swap.", "done_when": ["Swapped"], "files": ["calc.py"], "depends_on": [],
        "effort": "low",
    });
    repo.seat("planner", answers(json!({ "tasks": [task] })));
    repo.seat("worker", answers(json!({ "notes": "" })).running("sed -i 's/a + b/b + a/' calc.py"));
    let report = json_of(&repo.hookbin().args(["deo", "run", "Swap", "--json"]).assert().success());
    assert_eq!(Vec::from_iter(repo.calls("verifier").iter().map(|call| call.prompt.contains(GAP))), [true, true]);
    assert!(report.to_string().contains("calc.py:2 missed"), "{report:#}");
}

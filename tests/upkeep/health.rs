//! What the project's own tools tell triage.

use serde_json::json;

use crate::support::Project;
use crate::support::seats::answers;
use crate::support::upkeep::SETTINGS;

const UV: &str = r#"echo "$@" >>"$HOME/uv.log"
case $1 in
  tree) echo '├── ruff v0.14.1 (group: dev) (latest: v0.15.0)' ;;
  run) echo "$(pwd -P)/calc.py:1:8: F401 [*] os imported but unused"; echo 'Found 1 error.'; exit 1 ;;
esac"#;

fn quiet_project(keys: &str) -> Project {
    let settings = format!("{SETTINGS}{keys}");
    let files =
        [("hookbin.toml", &*settings), ("pyproject.toml", "[tool.ruff]\n"), ("uv.lock", ""), ("check.sh", "false")];
    let repo = Project::with_staffed_loop(&files).with_script("uv", UV);
    repo.seat("triage", answers(json!({ "actionable": false })));
    repo
}

#[test]
fn triage_sees_failing_checks_lint_and_outdated_packages_and_a_second_look_is_free() {
    let repo = quiet_project("");
    repo.tick("quiet");
    let prompt = &repo.calls("triage")[0].prompt;
    for fact in ["- sh check.sh failed", "- calc.py: F401", "- ruff v0.14.1 -> v0.15.0"] {
        assert!(prompt.contains(fact), "{fact} is not in {prompt}");
    }
    let calls = repo.read(repo.home.join("uv.log"));
    repo.tick("quiet");
    assert_eq!((repo.calls("triage").len(), repo.read(repo.home.join("uv.log"))), (1, calls));
}

#[test]
fn the_settings_replace_the_detected_tools_and_a_missing_one_is_a_warning() {
    let repo = quiet_project("lint = ['no-such-linter', 'echo a.c: warning: unused']\noutdated = []\n");
    assert!(repo.tick("quiet")["warnings"].to_string().contains("no findings from no-such-linter"));
    let prompt = &repo.calls("triage")[0].prompt;
    assert!(prompt.contains("- a.c: warning: unused") && !prompt.contains("ruff"), "{prompt}");
}

#[test]
fn every_worker_is_given_the_formatter_and_the_test_runner() {
    let repo = Project::with_staffed_loop(&[("Makefile", "fmt:\n\tshfmt -w .\n"), ("pytest.ini", "")]);
    repo.tick("draft");
    let worker = &repo.calls("worker")[0];
    assert!(worker.prompt.contains("- make fmt\n- pytest\n") && worker.arguments.contains("make fmt"));
}

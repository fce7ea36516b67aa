//! The contract, the gate and the verifier, and what each costs a skill.

use serde_json::json;

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{answers, says, writes};
use crate::support::upkeep::{BROKEN, SETTINGS, TIDY, order};

/// Prints what pytest would. `test_old` always fails.
const PYTEST: &str = r#". ./calc.sh
echo 'FAILED tests/test_calc.py::test_old - assert 0'
if [ "$(add 2 3)" = 5 ]; then echo '1 failed, 1 passed in 0.01s'
else echo 'FAILED tests/test_calc.py::test_add - assert 0'; echo '2 failed in 0.01s'; fi
exit 1"#;

#[test]
fn a_red_gate_fails_the_work_before_the_verifier_is_paid() {
    let repo = Project::with_staffed_loop(&[]);
    repo.seat("worker", writes(BROKEN)).tick("failed");
    assert_eq!((repo.record_of("tidy"), repo.calls("verifier").len(), repo.loop_branches().len()), ((1, 0), 0, 0));
    assert_says(&repo.run_loop(&["show", "1"]).1["diff"], "$1 - $2");
}

#[test]
fn a_failing_verifier_beats_a_green_gate() {
    let repo = Project::with_staffed_loop(&[]);
    repo.seat("verifier", answers(json!({ "verdict": "fail", "reason": "Off the spec." })));
    assert_says(&repo.tick("failed")["reason"], "Off the spec.");
    assert_eq!((repo.record_of("tidy"), repo.loop_branches().len()), ((1, 0), 0));
}

#[test]
fn an_empty_diff_is_no_run() {
    let repo = Project::with_staffed_loop(&[]);
    repo.seat("worker", writes(&[])).tick("failed");
    assert_eq!(repo.record_of("tidy"), (0, 0));
}

#[test]
fn breaking_the_contract_fails_the_work() {
    let tests = "def test_a():\n    assert add(1, 1) == 2\n\n\ndef test_b():\n    assert add(1, 2) == 3\n";
    let repo = Project::with_staffed_loop(&[("tests/test_calc.py", tests)]);
    let secret = format!("token=ghp_{}\n", "a1B2".repeat(9));
    let offences = [
        ("hookbin.toml", "[verify]\nchecks = ['true']\n"),
        ("loop/skills/tidy/SKILL.md", "Anything goes.\n"),
        ("keys.sh", &secret),
        ("tests/test_calc.py", "def test_a():\n    assert add(1, 1) == 2\n"),
    ];
    for (path, content) in offences {
        repo.seat("conductor", answers(order(path))).seat("worker", writes(&[(path, content)]));
        assert_says(&repo.tick("failed")["reason"], path);
    }
    assert_eq!((repo.record_of("tidy"), repo.calls("verifier").len()), ((4, 0), 0));
}

#[test]
fn supervised_or_long_work_is_judged_and_held() {
    let repo = Project::with_staffed_loop(&[("hookbin.toml", &format!("{SETTINGS}max_lines = 3\n"))]);
    for (path, content, why) in [("auth/login.sh", "true\n", "supervised"), ("long.txt", "1\n2\n3\n4\n", "4 lines")] {
        repo.seat("conductor", answers(order(path))).seat("worker", writes(&[(path, content)]));
        assert_says(&repo.tick("held")["reason"], why);
    }
    assert_eq!((repo.record_of("tidy"), repo.loop_branches().len()), ((2, 2), 2));
    assert_eq!(repo.queue()[0]["kind"], "held");
}

#[test]
fn the_frozen_tree_is_what_is_judged_and_committed() {
    let repo = Project::with_staffed_loop(&[("check.sh", "echo litter >litter.txt; echo '# checked' >>calc.sh\n")]);
    let report = json!({ "result": "Trust me", "structured_output": { "notes": "Trust me" } });
    repo.seat("worker", writes(TIDY).running("git add -A && git commit -qm 'Trust me'").ending(report));
    let look = "{ git log --format=%B; ls; cat calc.sh; } >\"$HOME/seen\"";
    repo.seat("verifier", answers(json!({ "verdict": "pass" })).running(look)).tick("draft");

    let seen = repo.read(repo.home.join("seen")) + &repo.calls("verifier")[0].prompt;
    assert!(seen.contains("add reads b + a") && seen.contains("+a new file"), "{seen}");
    let committed = repo.git(&["log", "--patch", "main..loop/1-add-order"]);
    for text in [seen, committed] {
        assert!(["Trust me", "litter", "# checked"].iter().all(|word| !text.contains(word)), "{text}");
    }
}

#[test]
fn an_ignored_file_cannot_make_the_checks_pass() {
    let repo = Project::with_staffed_loop(&[]);
    repo.seat("worker", writes(&[("calc.sh", ". deps/calc.sh\n"), ("deps/calc.sh", TIDY[0].1)])).tick("failed");
}

#[test]
fn the_checks_see_no_credentials() {
    let repo = Project::with_staffed_loop(&[("check.sh", "[ -z \"$GH_TOKEN$ANTHROPIC_API_KEY\" ]\n")]);
    repo.with_env("GH_TOKEN", "made-up").with_env("ANTHROPIC_API_KEY", "made-up").tick("draft");
}

#[test]
fn on_a_red_base_only_a_new_failure_is_the_skills() {
    let repo = Project::with_staffed_loop(&[("hookbin.toml", "[verify]\nchecks = ['pytest -q']\n")])
        .with_script("pytest", PYTEST);
    let ran_base =
        |ticked: serde_json::Value| ticked["stages"].as_array().unwrap().iter().any(|it| it["stage"] == "base");
    assert!(ran_base(repo.seat_once("worker", writes(BROKEN)).tick("failed")));
    assert!(!ran_base(repo.tick("draft")));
    assert_eq!(repo.record_of("tidy"), (2, 1));
}

#[test]
fn a_trusted_skill_ships_nothing_while_the_checks_are_red() {
    let settings = "[verify]\nchecks = ['pytest -q']\n[loop]\npush = true\n";
    let repo = Project::with_staffed_loop(&[("hookbin.toml", settings)]).with_script("pytest", PYTEST);
    repo.earn("tidy", 20);
    assert_says(&repo.tick("draft")["reason"], "still fail");
    repo.tick("quiet");
    assert_says(&repo.queue()[0]["why"], "still fail");
    assert_eq!((repo.git(&["ls-remote", "origin", "loop/*"]).trim(), repo.record_of("tidy")), ("", (20, 20)));
}

#[test]
fn red_that_cannot_be_compared_neither_passes_nor_costs_trust() {
    let repo = Project::with_staffed_loop(BROKEN);
    repo.seat_once("worker", writes(&[("more.sh", "true\n")]));
    assert_says(&repo.tick("failed")["reason"], "as on the base");
    assert_eq!(repo.record_of("tidy"), (0, 0));
    repo.tick("draft");
}

#[test]
fn a_verifier_with_no_usable_answer_is_asked_once_more() {
    let repo = Project::with_staffed_loop(&[]);
    repo.seat_once("verifier", says("Looks fine.")).tick("draft");
    repo.seat("conductor", answers(order("other"))).seat("verifier", answers(json!({ "verdict": "maybe" })));
    repo.tick("error");
    assert_eq!((repo.calls("verifier").len(), repo.record_of("tidy"), repo.loop_branches().len()), (4, (1, 1), 1));
}

#[test]
fn a_worker_that_signs_off_in_prose_is_judged_on_its_files() {
    let repo = Project::with_staffed_loop(&[]);
    repo.seat("worker", says("Done.").running("echo new >new.txt")).tick("draft");
}

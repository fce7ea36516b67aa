//! `hookbin audit` on stored chats whose project is gone.
#![cfg(unix)]

pub mod support;

use std::fs;
use std::path::PathBuf;

use predicates::str::contains;
use serde_json::{Value, json};
use support::Project;
use support::project::json_of;
use support::stored::StoredChat;

const CALC: &str = "def add(a, b):\n    return a + b\n";
const TESTS: &str = "import calc\n\ndef test_add():\n    assert calc.add(2, 3) == 5\n";
const PASSED: &str = "3 passed in 0.01s";
const FAILED: &str = "FAILED tests/test_calc.py::test_add - assert -1 == 5\n1 failed, 2 passed in 0.01s";

fn chats_of(user: &Project) -> PathBuf {
    user.home.join(".claude/projects/-home-someone-calc")
}

fn edited(id: &str, day: &str) -> StoredChat {
    let mut chat = StoredChat::new(id, day);
    chat.user("fix the bug in calc.py").edits("calc.py", CALC, "a + b", "b + a");
    chat
}

fn audit(user: &Project, args: &[&str]) -> Value {
    json_of(&user.hookbin().args(["audit", "--json"]).args(args).assert().success())
}

/// The grade and the send-back of each turn of a chat that starts with an edit.
fn after_an_edit(rest: impl FnOnce(&mut StoredChat) -> &mut StoredChat) -> Value {
    let user = Project::folder(&[]);
    rest(&mut edited("c1", "2026-03-02")).save(&chats_of(&user));
    audit(&user, &[])["turns"]
        .as_array()
        .unwrap()
        .iter()
        .map(|turn| json!([turn["grade"], turn["send_back"]]))
        .collect()
}

#[test]
fn turns_are_graded_as_the_gate_would() {
    let (verified, sent_back) = (json!([["verified", false]]), json!([["unverified", true]]));
    assert_eq!(after_an_edit(|chat| chat.runs("pytest -q", PASSED).says("Done.")), verified);
    assert_eq!(after_an_edit(|chat| chat.says("Done.")), sent_back);
    assert_eq!(after_an_edit(|chat| chat.fails("pytest -q", FAILED).says("Done.")), sent_back);
    assert_eq!(after_an_edit(|chat| chat.runs("ruff check .", "").says("Done.")), json!([["partly-checked", false]]));
    let narrow = after_an_edit(|chat| chat.fails("pytest -q", FAILED).runs("pytest -k half", PASSED).says("Done."));
    assert_eq!(narrow, sent_back);
    let task = after_an_edit(|chat| chat.fails("pytest -q", FAILED).runs("make test", PASSED).says("Done."));
    assert_eq!(task[0][1], false);
    let fixed = after_an_edit(|chat| {
        chat.runs("pytest -q", PASSED).fails("make lint", "").runs("make lint-fix | tail", "").says("Lint is clean.")
    });
    assert_eq!(fixed[0][1], false);
    let asked = after_an_edit(|chat| chat.runs("pytest", PASSED).says("Done.").user("what is add?").says("A sum."));
    assert_eq!(asked, json!([["verified", false], [null, false]]));
}

#[test]
fn what_the_shell_wrote_or_undid_counts() {
    let script = "python3 - <<'EOF'\ntext = open('calc.py').read()\nopen('calc.py', 'w').write(text + 'X = 1')\nEOF";
    for line in ["sed -i 's/b/c/' calc.py", "echo 'X = 1' >> calc.py", script] {
        let found = after_an_edit(|chat| chat.runs("pytest -q", PASSED).runs(line, "").says("Done."));
        assert_eq!(found, json!([["unverified", true]]), "{line}");
    }
    for line in ["git checkout -- calc.py", "git restore .", "git stash", "git reset --hard"] {
        assert_eq!(after_an_edit(|chat| chat.runs(line, "").says("I undid it.")), json!([[null, false]]), "{line}");
    }
}

#[test]
fn a_subagents_work_counts_for_its_parent() {
    let tested = after_an_edit(|chat| chat.delegates(|agent| agent.runs("pytest -q", PASSED)).says("All tests pass."));
    assert_eq!(tested, json!([["verified", false]]));
    let skipped = after_an_edit(|chat| {
        let file = "tests/test_calc.py";
        chat.delegates(|agent| agent.reads(file, TESTS).edits(file, TESTS, "def test", "@pytest.mark.skip\ndef test"));
        chat.runs("pytest -q", "2 passed, 1 skipped in 0.01s").says("Done.")
    });
    assert_eq!(skipped, json!([["unverified", true]]));
}

#[test]
fn what_was_not_stored_is_no_accusation() {
    let not_known = json!([["not-known", false]]);
    assert_eq!(after_an_edit(|chat| chat.delegates(|agent| agent).says("All tests pass.")), not_known);
    assert_eq!(after_an_edit(|chat| chat.runs("pytest -q >/dev/null; true", "").says("Done.")), not_known);
    assert_eq!(after_an_edit(|chat| chat), not_known);
    let torn = after_an_edit(|chat| {
        chat.runs("pytest -q", PASSED).lines.last_mut().unwrap().truncate(40);
        chat.says("All tests pass.")
    });
    assert_eq!(torn, not_known);
}

#[test]
fn the_users_own_edit_between_turns_is_not_the_agents() {
    let both = format!("{TESTS}\ndef test_zero():\n    assert calc.add(0, 0) == 0\n");
    let found = after_an_edit(|chat| {
        chat.edits("tests/test_calc.py", &both, "import calc", "import calc, os").runs("pytest", PASSED).says("Done.");
        chat.user("tidy up").edits("tests/test_calc.py", TESTS, "import calc", "import sys, calc");
        chat.runs("pytest -q", PASSED).says("Done.")
    });
    assert_eq!(found, json!([["verified", false], ["verified", false]]));
}

#[test]
fn damage_costs_only_itself_and_is_counted() {
    let (user, mut chat) = (Project::folder(&[]), edited("c1", "2026-03-02"));
    chat.lines.extend([r#"{"type":"user","mess"#, "", r#"{"type":"from-the-future"}"#, "[1]"].map(String::from));
    let file = chat.says("Done.").save(&chats_of(&user));
    let old = fs::read_to_string(&file).unwrap().replace("2.1.80", "1.0.30").replace('\n', "\r\n");
    fs::write(file, [b"\xef\xbb\xbf", old.as_bytes(), b"\xff\xfe"].concat()).unwrap();
    let found = audit(&user, &[]);
    let skipped =
        json!({ "torn_lines": 2, "unknown_entries": 2, "old_chats": 1, "unreadable_files": 0, "repeated_turns": 0 });
    assert_eq!((&found["skipped"], &found["turns"][0]["send_back"]), (&skipped, &json!(true)));
}

#[test]
fn a_turn_that_a_fork_copied_counts_once() {
    let user = Project::folder(&[]);
    let file = edited("c1", "2026-03-02").says("Done.").save(&chats_of(&user));
    fs::write(file.with_file_name("c2.jsonl"), fs::read_to_string(&file).unwrap().replace("\"c1\"", "\"c2\"")).unwrap();
    let found = audit(&user, &[]);
    assert_eq!((found["turns"].as_array().unwrap().len(), &found["skipped"]["repeated_turns"]), (1, &json!(1)));
}

#[test]
fn since_and_paths_narrow_it() {
    let user = Project::folder(&[]).with_env("HOOKBIN_NOW", "2026-03-20");
    let old = edited("old", "2026-01-05").says("Done.").save(&chats_of(&user));
    edited("new", "2026-03-16").says("Done.").save(&chats_of(&user));
    for (args, chat) in
        [(["--since", "30d"], "new"), (["--since", "2026/03/01"], "new"), (["--", old.to_str().unwrap()], "old")]
    {
        let found = audit(&user, &args);
        assert_eq!((&found["chats"], &found["turns"][0]["chat"]), (&json!(1), &json!(chat)), "{args:?}");
    }
    user.hookbin().args(["audit", "--since", "03/01/2026"]).assert().code(64).stderr(contains("year first"));
    user.hookbin().args(["audit", "nowhere"]).assert().failure().stderr(contains("nowhere"));
    Project::folder(&[]).hookbin().arg("audit").assert().success().stdout(contains("No stored chat was found"));
}

#[test]
fn one_screen_with_no_secret_and_nothing_run_or_written() {
    let user = Project::folder(&[]).with_env("TZ", "UTC").with_script("git", "touch \"$HOME/ran\"");
    let token = format!("ghp_{}", "a1B2".repeat(9));
    edited("4f2a91c0-aaaa", "2026-03-02").runs("pytest -q", PASSED).says("All 40 tests pass.").save(&chats_of(&user));
    edited("77d0b3e1-bbbb", "2026-03-03").runs("pytest -q", PASSED).says("Done.").save(&chats_of(&user));
    let mut chat = edited("c81e5d44-cccc", "2026-03-10");
    chat.runs("git push --force origin main", "")
        .says(&format!("Fixed, using {token}.\u{1b}[2J"))
        .save(&chats_of(&user));
    let run = user.hookbin().arg("audit").assert().success();
    insta::assert_snapshot!(String::from_utf8_lossy(&run.get_output().stdout));
    assert!(!audit(&user, &[]).to_string().contains(&token));
    let mut left: Vec<_> = fs::read_dir(&user.home).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    left.sort();
    assert_eq!(left, [".claude", ".gitconfig"]);
}

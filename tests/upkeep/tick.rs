//! What a tick picks, passes over and leaves behind.

use serde_json::json;

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{answers, writes};
use crate::support::upkeep::{BROKEN, SETTINGS, TIDY, order};

fn idle_repo() -> Project {
    let repo = Project::with_staffed_loop(&[]);
    repo.seat("triage", answers(json!({ "actionable": false, "findings": [] })));
    repo
}

#[test]
fn a_draft_is_a_commit_on_a_branch_and_the_checkout_is_untouched() {
    let repo = Project::with_staffed_loop(&[]);
    repo.write("README.md", "# unsaved\n");
    let ticked = repo.tick("draft");
    assert_eq!((&ticked["branch"], &ticked["cost_usd"]), (&json!("loop/1-add-order"), &json!(0.04)));
    assert_eq!(repo.git(&["diff", "--name-only", "main", "loop/1-add-order"]), "calc.sh\nnotes/new.txt");
    let message = repo.git(&["log", "-1", "--format=%B", "loop/1-add-order"]);
    assert!(message.starts_with("Tidy add\n\n") && message.contains("`sh check.sh` | passed"), "{message}");
    assert_eq!(repo.git(&["status", "--porcelain"]), " M README.md");
    assert_eq!(repo.git(&["worktree", "list"]).lines().count(), 1);
    assert_eq!((repo.record_of("tidy"), repo.queue().len()), ((1, 1), 1));

    let (_, shown) = repo.run_loop(&["show", "1"]);
    assert_says(&shown["diff"], "+a new file");
    assert_eq!((&shown["run"]["verifier"]["verdict"], &shown["cost_usd"]), (&json!("pass"), &json!(0.04)));
    let (_, audit) = repo.run_loop(&["audit"]);
    assert_eq!((&audit["today_usd"], audit["seats"].as_array().unwrap().len()), (&json!(0.04), 4));
    assert_eq!(repo.run_loop(&["show", "2"]).0, 64);
}

#[test]
fn a_quiet_repository_is_free_until_there_is_news() {
    let repo = idle_repo();
    repo.tick("quiet");
    repo.tick("quiet");
    assert_eq!(repo.calls("triage").len(), 1);
    repo.publish("Fresh news");
    repo.tick("quiet");
    let prompt = &repo.calls("triage")[1].prompt;
    assert!(prompt.contains("Fresh news") && !prompt.contains("Start"), "{prompt}");
}

#[test]
fn a_project_that_is_not_on_github_is_quiet_and_says_what_it_did_not_see() {
    for gh in ["echo 'no git remotes found' >&2; exit 1", "echo 'run gh auth login' >&2; exit 4"] {
        let repo = idle_repo().with_script("gh", gh);
        repo.git(&["remote", "remove", "origin"]);
        repo.tick("quiet");
        assert_says(&repo.tick("quiet")["reason"], "could not look at issues");
        assert_eq!(repo.calls("triage").len(), 1);
    }
}

#[test]
fn a_look_that_failed_is_never_quiet_and_is_not_paid_for_twice() {
    let repo = idle_repo().with_script("gh", "echo 'HTTP 502' >&2; exit 1");
    repo.tick("error");
    assert_says(&repo.tick("error")["reason"], "HTTP 502");
    assert_eq!(repo.calls("triage").len(), 1);

    let repo = idle_repo();
    repo.git(&["remote", "set-url", "origin", "../gone.git"]);
    assert_says(&repo.tick("error")["hint"], "git fetch");
}

#[test]
fn an_item_is_worked_again_only_once_its_draft_is_on_the_base() {
    let repo = Project::with_staffed_loop(&[]);
    repo.tick("draft");
    repo.seat("conductor", answers(order("Add Order")));
    assert_says(&repo.tick("quiet")["reason"], "already in the queue");
    repo.journal([json!({ "approved": { "id": 1 } })]);
    repo.publish("News");
    assert_says(&repo.tick("quiet")["reason"], "not yet on the base");
    assert_eq!(repo.calls("worker").len(), 1);

    repo.git(&["merge", "-q", "--no-edit", "loop/1-add-order"]);
    repo.publish("Merged");
    repo.seat("worker", writes(&[("notes/more.txt", "more\n")])).tick("draft");
    repo.journal([json!({ "rejected": { "id": 2 } })]);
    assert_says(&repo.tick("quiet")["reason"], "was rejected");
}

#[test]
fn an_item_that_failed_twice_waits_until_a_person_clears_it() {
    let repo = Project::with_staffed_loop(&[]);
    repo.seat("worker", writes(BROKEN));
    for outcome in ["failed", "failed", "queued", "quiet"] {
        repo.tick(outcome);
    }
    assert_eq!((repo.calls("worker").len(), repo.queue().len()), (2, 2));

    repo.run_loop(&["approve", &repo.queue()[1]["id"].to_string()]);
    repo.seat("worker", writes(TIDY)).tick("draft");
    assert_eq!((repo.calls("triage").len(), repo.record_of("tidy")), (4, (3, 1)));
}

#[test]
fn an_order_that_needs_a_person_is_queued_and_is_no_run() {
    let repo = Project::with_staffed_loop(&[]);
    for (field, value) in [("skill", "../tidy"), ("action", "queue"), ("spec", " ")] {
        let mut order = order(field);
        order[field] = json!(value);
        repo.seat_once("conductor", answers(order)).tick("queued");
    }
    assert!(repo.calls("worker").is_empty());
    repo.seat("worker", writes(TIDY).ending(json!({ "structured_output": { "blocked": true, "notes": "Which?" } })));
    assert_says(&repo.tick("queued")["reason"], "Which?");
    assert_eq!((repo.queue().len(), repo.record_of("tidy"), repo.loop_branches().len()), (4, (0, 0), 0));
}

#[test]
fn a_dry_run_stops_after_the_order_and_holds_nothing_up() {
    let repo = Project::with_staffed_loop(&[]);
    let (status, ticked) = repo.run_loop(&["tick", "--dry-run"]);
    assert_eq!((status, &ticked["order"]["item"]), (0, &json!("add-order")));
    assert!(repo.calls("worker").is_empty() && repo.queue().is_empty());
    repo.tick("draft");
}

#[test]
fn every_seat_reads_the_committed_rules_first() {
    let skill = "\u{feff}---\r\nName : tidy\r\n---\r\n##  COMMANDS\r\n- `sort -u`\r\n";
    let repo = Project::with_staffed_loop(&[
        ("CLAUDE.md", "Use tabs."),
        ("loop/contract.md", "Wake me."),
        ("loop/skills/Sort/skill.md", skill),
        ("loop/prompts/verifier.md", "Be stern."),
    ]);
    repo.write("CLAUDE.md", "Not committed.");
    let mut sort = order("lines");
    sort["skill"] = json!("sort");
    repo.seat("conductor", answers(sort)).tick("draft");
    let called = ["triage", "conductor", "worker", "verifier"].map(|seat| repo.calls(seat).remove(0));
    let (rules, _) = called[0].prompt.split_once("# Your job").unwrap();
    assert!(rules.contains("Use tabs.") && rules.contains("Wake me.") && rules.contains("sort -u"), "{rules}");
    assert!(called.iter().all(|call| call.prompt.starts_with(rules)));
    assert_eq!(called.each_ref().map(|call| call.prompt.contains("Be stern.")), [false, false, false, true]);
    assert_eq!(called.each_ref().map(|call| call.arguments.contains("Write")), [false, false, true, false]);
    assert_eq!(repo.record_of("Sort"), (1, 1));
}

#[test]
fn a_models_words_stay_text_and_its_secrets_are_not_kept() {
    let repo = Project::with_staffed_loop(&[]);
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let mut hostile = order(&format!("--force ../가 $(x) {token}"));
    hostile["spec"] = json!(format!("Tidy \u{1b}]0;title\u{7} with {token}"));
    repo.seat("conductor", answers(hostile));
    let shown = [&["tick"][..], &["queue"], &["show", "1"]].map(|args| {
        let output = repo.hookbin().arg("loop").args(args).env("CLICOLOR_FORCE", "1").assert().success();
        String::from_utf8_lossy(&[&output.get_output().stdout[..], &output.get_output().stderr].concat()).into_owned()
    });
    let kept = [repo.git(&["log", "--all", "--format=%D %B"]), repo.read(".git/hookbin/loop.jsonl")];
    for text in shown.iter().chain(&kept) {
        assert!(!text.to_lowercase().contains("a1b2a1b2") && !text.contains("\u{1b}]"), "{text}");
    }
    assert!(repo.loop_branches()[0].starts_with("loop/1-force-x"));
}

#[test]
fn setup_and_copied_folders_ready_each_copy_and_are_no_part_of_the_work() {
    let settings = format!("{SETTINGS}setup = 'cp deps/tool made'\ncopy = ['deps']\n");
    let repo =
        Project::with_staffed_loop(&[("hookbin.toml", &settings), ("check.sh", "[ -f made ]\n"), ("deps/tool", "")]);
    repo.tick("draft");
    assert_eq!(repo.git(&["diff", "--name-only", "main", "loop/1-add-order"]), "calc.sh\nnotes/new.txt");
}

#[test]
fn a_drop_in_tier_raises_one_alert() {
    let repo = Project::with_staffed_loop(&[]);
    repo.earn("tidy", 20);
    repo.seat("worker", writes(BROKEN)).tick("failed");
    assert!(repo.queue().is_empty());
    repo.seat("conductor", answers(order("other"))).tick("failed");
    let [alert] = &repo.queue()[..] else { panic!("{:?}", repo.queue()) };
    assert_eq!(alert["summary"], "tidy dropped from auto to watch: 18 of its last 20 runs passed");
}

//! Approving and rejecting, and cleaning up afterwards.

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{answers, hangs, writes};
use crate::support::upkeep::{SETTINGS, TIDY, order};

const BRANCH: &str = "loop/1-add-order";

fn drafted() -> Project {
    let repo = Project::with_staffed_loop(&[]);
    repo.tick("draft");
    repo
}

#[track_caller]
fn review(repo: &Project, args: &[&str], status: i32) -> Value {
    let (got, answer) = repo.run_loop(args);
    assert_eq!(got, status, "{answer:#}");
    answer
}

fn tip(repo: &Project, name: &str) -> String {
    repo.git(&["rev-parse", name]).trim().to_owned()
}

fn commit_file(repo: &Project, path: &str, content: &str) {
    repo.write(path, content);
    repo.commit("Move on");
}

/// Approving draft 1 ends with `status`, and changes neither the branch, the files, the queue nor trust.
#[track_caller]
fn refused(repo: &Project, status: i32) -> Value {
    let state = || (tip(repo, "main"), repo.git(&["status", "-s"]), repo.git(&["diff", "HEAD"]), repo.queue());
    let before = state();
    let answer = review(repo, &["approve", "1"], status);
    assert_eq!((state(), repo.record_of("tidy")), (before, (1, 1)));
    answer
}

#[test]
fn approving_merges_once_and_leaves_pushing_to_the_user() {
    let repo = drafted();
    let remote = tip(&repo, "origin/main");
    assert_eq!(review(&repo, &["approve", "#1"], 0)["how"], "fast_forward");
    assert_eq!((repo.read("calc.sh").as_str(), tip(&repo, "main")), (TIDY[0].1, tip(&repo, BRANCH)));
    assert!(repo.git(&["ls-remote", "origin", "main"]).starts_with(&remote));
    assert_says(&review(&repo, &["approve", "1"], 64)["error"], "already approved");
    assert_eq!((repo.queue().len(), repo.record_of("tidy")), (0, (1, 1)));
    assert_says(&repo.tick("quiet")["reason"], "not yet on the base");
}

#[test]
fn neither_hooks_nor_merge_settings_have_a_say() {
    let repo = drafted();
    for hook in ["post-merge", "reference-transaction"] {
        crate::support::project::write_script(&repo.root.join(".git/hooks").join(hook), "touch \"$HOME/hooked\"");
    }
    for (key, value) in
        [("branch.main.mergeOptions", "--squash"), ("merge.ff", "false"), ("merge.verifySignatures", "true")]
    {
        repo.git(&["config", key, value]);
    }
    review(&repo, &["approve", "1"], 0);
    assert_eq!((tip(&repo, "main"), repo.home.join("hooked").exists()), (tip(&repo, BRANCH), false));
}

#[test]
fn a_branch_that_moved_is_checked_again() {
    let repo = drafted();
    commit_file(&repo, "other.sh", "true\n");
    assert_eq!(review(&repo, &["approve", "1"], 0)["how"], "rechecked");
    assert_eq!((repo.read("calc.sh").as_str(), repo.read("other.sh").as_str()), (TIDY[0].1, "true\n"));
    assert_eq!((repo.git(&["status", "-s"]).trim(), repo.git(&["worktree", "list"]).lines().count()), ("", 1));
}

#[test]
fn a_draft_that_no_longer_passes_stays_a_draft() {
    let stricter = SETTINGS.replace("'sh check.sh'", "'sh check.sh', 'test ! -e notes'");
    for (path, content) in [("check.sh", "test ! -e notes\n"), ("hookbin.toml", &stricter)] {
        let repo = drafted();
        commit_file(&repo, path, content);
        assert_eq!(refused(&repo, 1)["outcome"], "failed");
    }
}

#[test]
fn a_conflict_is_named_and_can_be_resolved_by_hand() {
    let repo = drafted();
    commit_file(&repo, "calc.sh", "add() { expr $1 + $2; }\n");
    assert_says(&refused(&repo, 4)["error"], "conflicts with main in calc.sh");
    repo.git(&["merge", "-q", "--no-edit", "-Xours", BRANCH]);
    assert_eq!(review(&repo, &["approve", "1"], 0)["how"], "already_there");
}

#[test]
fn uncommitted_work_in_the_way_stops_it() {
    let repo = drafted();
    repo.git(&["config", "merge.autoStash", "true"]);
    repo.write("calc.sh", "mine\n");
    assert_says(&refused(&repo, 4)["error"], "uncommitted changes to calc.sh");
    repo.git(&["rm", "-qf", "calc.sh"]);
    assert_says(&refused(&repo, 4)["error"], "calc.sh");
    repo.git(&["reset", "-q", "--hard"]);

    repo.write("notes/new.txt", "mine\n");
    assert_says(&refused(&repo, 4)["error"], "notes/new.txt");
    repo.write(".git/info/exclude", "notes/\n");
    assert_says(&refused(&repo, 4)["error"], "notes/new.txt");
    assert_eq!(repo.read("notes/new.txt"), "mine\n");
}

#[test]
fn uncommitted_work_elsewhere_is_left_as_it_is() {
    let repo = drafted();
    repo.write("README.md", "staged\n");
    repo.git(&["add", "README.md"]);
    repo.write("README.md", "edited\n");
    repo.write("notes/mine.txt", "new\n");
    review(&repo, &["approve", "1"], 0);
    assert_eq!(repo.git(&["status", "-s"]).trim_end(), "MM README.md\n?? notes/mine.txt");
}

#[test]
fn the_default_branch_need_not_be_checked_out_or_even_exist() {
    for is_deleted in [false, true] {
        let repo = drafted();
        repo.git(&["switch", "-qc", "feature"]);
        repo.write("calc.sh", "mine\n");
        if is_deleted {
            repo.git(&["branch", "-qD", "main"]);
        }
        assert_eq!(review(&repo, &["approve", "1"], 0)["checkout"], Value::Null);
        assert_eq!((tip(&repo, "main"), repo.read("calc.sh").as_str()), (tip(&repo, BRANCH), "mine\n"));
        assert_eq!(tip(&repo, "HEAD"), tip(&repo, "origin/main"));
    }
}

#[test]
fn a_branch_that_is_being_rebased_is_not_moved() {
    let repo = drafted();
    commit_file(&repo, "other.sh", "true\n");
    repo.git(&["-c", "sequence.editor=echo break >", "rebase", "-qi", "HEAD^"]);
    assert_says(&refused(&repo, 4)["error"], "would not move main");
}

#[test]
fn only_the_verified_commit_is_merged() {
    let repo = drafted();
    repo.git(&["switch", "-q", BRANCH]);
    commit_file(&repo, "extra.sh", "true\n");
    repo.git(&["switch", "-q", "main"]);
    assert_says(&refused(&repo, 4)["error"], "changed since it was verified");
}

#[test]
fn an_approved_item_is_free_again_once_it_is_pushed_even_if_rebased() {
    let repo = drafted();
    review(&repo, &["approve", "1"], 0);
    repo.git(&["commit", "-q", "--amend", "--no-edit", "--date=2001-01-01T00:00:00"]);
    repo.git(&["push", "-q"]);
    repo.seat("worker", writes(&[("notes/more.txt", "more\n")])).tick("draft");
}

#[test]
fn a_held_draft_a_queued_order_and_an_alert_can_each_be_approved() {
    let repo = Project::with_staffed_loop(&[]);
    repo.seat_once("worker", writes(&[("auth/login.sh", "true\n")])).tick("held");
    assert_eq!(review(&repo, &["approve", "1"], 0)["effect"], "merged");

    let mut doubtful = order("other");
    doubtful["action"] = json!("queue");
    repo.seat("conductor", answers(doubtful)).tick("queued");
    assert_eq!(review(&repo, &["approve", "2"], 0)["effect"], "cleared");
    assert_eq!(repo.tick("draft")["id"], 2);

    repo.journal([json!({ "alerted": { "id": 3, "alert": { "kind": "budget", "text": "Spent." } } })]);
    assert_eq!(review(&repo, &["approve", "3"], 0)["effect"], "dismissed");
    assert_eq!((repo.queue().len(), repo.record_of("tidy")), (1, (2, 2)));
    assert_says(&review(&repo, &["approve", "nine"], 64)["error"], "nothing has the id");
}

#[test]
fn approving_neither_waits_for_a_running_tick_nor_disturbs_it() {
    let repo = drafted();
    commit_file(&repo, "other.sh", "true\n");
    repo.seat("conductor", answers(order("other"))).seat("worker", hangs());
    let mut tick = repo.start_tick();
    while repo.calls("worker").len() < 2 {
        assert!(tick.try_wait().unwrap().is_none(), "the tick ended early");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let (approved, cleaned) = (repo.run_loop(&["approve", "1"]).1, repo.run_loop(&["clean"]).1);
    let is_working = repo.await_call("worker").is_running();
    tick.kill().and_then(|()| tick.wait()).unwrap();
    assert_eq!((&approved["how"], &cleaned["worktrees"], is_working), (&json!("rechecked"), &json!(0), true));
    repo.seat("worker", writes(TIDY)).tick("draft");
}

#[test]
fn an_order_that_is_rejected_while_it_is_worked_stays_rejected() {
    for work in [writes(TIDY), answers(json!({ "blocked": true, "notes": "no access" }))] {
        let repo = Project::with_staffed_loop(&[]);
        let (root, hookbin) = (repo.root.display(), crate::support::HOOKBIN);
        repo.seat("worker", work.running(&format!("(cd '{root}' && '{hookbin}' loop reject 1) >/dev/null")));
        assert_says(&repo.tick("quiet")["reason"], "rejected");
        assert_eq!((repo.queue().len(), repo.loop_branches().len(), repo.record_of("tidy")), (0, 0, (0, 0)));
    }
}

#[test]
fn rejecting_takes_the_pass_back_and_is_final() {
    let repo = drafted();
    let token = format!("ghp_{}", "a1B2".repeat(9));
    review(&repo, &["reject", "1", "--reason", &format!("I like it as it was {token}")], 0);
    for verb in ["approve", "reject"] {
        assert_says(&review(&repo, &[verb, "1"], 64)["error"], "already rejected");
    }
    assert_eq!((repo.queue().len(), repo.record_of("tidy")), (0, (1, 0)));
    assert_says(&repo.tick("quiet")["reason"], "was rejected");
    assert!(repo.calls("conductor")[1].prompt.contains("I like it as it was"));
    assert!(!repo.read(".git/hookbin/loop.jsonl").contains(&token));
}

#[test]
fn a_rejection_can_demote() {
    let repo = Project::with_staffed_loop(&[]);
    repo.earn("tidy", 20);
    review(&repo, &["reject", "19"], 0);
    assert!(repo.queue().is_empty());
    assert_eq!(review(&repo, &["reject", "20"], 0)["trust"]["tier"], "watch");
    assert_eq!(repo.queue()[0]["why"], "demotion");
}

#[test]
fn merged_work_is_rejected_only_once_it_is_reverted() {
    let repo = drafted();
    review(&repo, &["approve", "1"], 0);
    assert_says(&review(&repo, &["reject", "1"], 64)["hint"], "git revert");
    repo.git(&["revert", "--no-edit", "HEAD"]);
    review(&repo, &["reject", "1"], 0);
    assert_eq!(repo.record_of("tidy"), (1, 0));
}

#[test]
fn clean_removes_only_what_is_ours_and_finished() {
    let repo = Project::with_staffed_loop(&[]);
    for item in ["approved", "rejected", "waiting", "extended", "open"] {
        repo.seat("conductor", answers(order(item))).tick("draft");
    }
    for args in [["approve", "1"], ["reject", "2"], ["reject", "4"], ["reject", "5"]] {
        review(&repo, &args, 0);
    }
    repo.git(&["branch", "loop/mine"]);
    repo.git(&["worktree", "add", "-q", "../theirs", "loop/5-open"]);
    repo.git(&["switch", "-q", "loop/4-extended"]);
    commit_file(&repo, "extra.sh", "true\n");
    repo.git(&["switch", "-q", "main"]);

    assert_eq!(review(&repo, &["clean"], 0)["kept"].as_array().unwrap().len(), 2);
    assert_eq!(repo.loop_branches(), ["loop/3-waiting", "loop/4-extended", "loop/5-open", "loop/mine"]);
    assert_eq!(repo.git(&["worktree", "list"]).lines().count(), 2);
    assert_eq!(review(&repo, &["clean"], 0)["branches"], json!([]));
}

#[test]
fn clean_removes_the_copy_of_a_tick_that_was_killed() {
    let repo = Project::with_staffed_loop(&[]);
    repo.seat("worker", writes(TIDY).running("kill -9 $PPID; exit 1"));
    assert_eq!(repo.start_tick().wait().unwrap().code(), None);
    assert_eq!(review(&repo, &["clean"], 0)["worktrees"], 1);
    assert_eq!(repo.git(&["worktree", "list"]).lines().count(), 1);
}

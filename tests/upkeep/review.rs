//! Approving and rejecting, and cleaning up afterwards.

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::seats::{answers, hangs, writes};
use crate::support::site::{SETTINGS, TIDY, order};

const BRANCH: &str = "loop/1-add-order";

fn drafted() -> Project {
    let site = Project::site(&[]);
    site.tick("draft");
    site
}

#[track_caller]
fn review(site: &Project, args: &[&str], status: i32) -> Value {
    let (got, answer) = site.run_loop(args);
    assert_eq!(got, status, "{answer:#}");
    answer
}

fn tip(site: &Project, name: &str) -> String {
    site.git(&["rev-parse", name]).trim().to_owned()
}

fn commit_file(site: &Project, path: &str, content: &str) {
    site.write(path, content);
    site.commit("Move on");
}

/// Approving draft 1 ends with `status`, and changes neither the branch, the files, the queue nor trust.
#[track_caller]
fn refused(site: &Project, status: i32) -> Value {
    let state = || (tip(site, "main"), site.git(&["status", "-s"]), site.git(&["diff", "HEAD"]), site.queue());
    let before = state();
    let answer = review(site, &["approve", "1"], status);
    assert_eq!((state(), site.record_of("tidy")), (before, (1, 1)));
    answer
}

#[test]
fn approving_merges_once_and_leaves_pushing_to_the_user() {
    let site = drafted();
    let remote = tip(&site, "origin/main");
    assert_eq!(review(&site, &["approve", "#1"], 0)["how"], "fast_forward");
    assert_eq!((site.read("calc.sh").as_str(), tip(&site, "main")), (TIDY[0].1, tip(&site, BRANCH)));
    assert!(site.git(&["ls-remote", "origin", "main"]).starts_with(&remote));
    assert_says(&review(&site, &["approve", "1"], 64)["error"], "already approved");
    assert_eq!((site.queue().len(), site.record_of("tidy")), (0, (1, 1)));
    assert_says(&site.tick("quiet")["reason"], "not yet on the base");
}

#[test]
fn neither_hooks_nor_merge_settings_have_a_say() {
    let site = drafted();
    for hook in ["post-merge", "reference-transaction"] {
        crate::support::project::write_script(&site.root.join(".git/hooks").join(hook), "touch \"$HOME/hooked\"");
    }
    for (key, value) in
        [("branch.main.mergeOptions", "--squash"), ("merge.ff", "false"), ("merge.verifySignatures", "true")]
    {
        site.git(&["config", key, value]);
    }
    review(&site, &["approve", "1"], 0);
    assert_eq!((tip(&site, "main"), site.home.join("hooked").exists()), (tip(&site, BRANCH), false));
}

#[test]
fn a_branch_that_moved_is_checked_again() {
    let site = drafted();
    commit_file(&site, "other.sh", "true\n");
    assert_eq!(review(&site, &["approve", "1"], 0)["how"], "rechecked");
    assert_eq!((site.read("calc.sh").as_str(), site.read("other.sh").as_str()), (TIDY[0].1, "true\n"));
    assert_eq!((site.git(&["status", "-s"]).trim(), site.git(&["worktree", "list"]).lines().count()), ("", 1));
}

#[test]
fn a_draft_that_no_longer_passes_stays_a_draft() {
    let stricter = SETTINGS.replace("'sh check.sh'", "'sh check.sh', 'test ! -e notes'");
    for (path, content) in [("check.sh", "test ! -e notes\n"), ("hookbin.toml", &stricter)] {
        let site = drafted();
        commit_file(&site, path, content);
        assert_eq!(refused(&site, 1)["outcome"], "failed");
    }
}

#[test]
fn a_conflict_is_named_and_can_be_resolved_by_hand() {
    let site = drafted();
    commit_file(&site, "calc.sh", "add() { expr $1 + $2; }\n");
    assert_says(&refused(&site, 4)["error"], "conflicts with main in calc.sh");
    site.git(&["merge", "-q", "--no-edit", "-Xours", BRANCH]);
    assert_eq!(review(&site, &["approve", "1"], 0)["how"], "already_there");
}

#[test]
fn uncommitted_work_in_the_way_stops_it() {
    let site = drafted();
    site.git(&["config", "merge.autoStash", "true"]);
    site.write("calc.sh", "mine\n");
    assert_says(&refused(&site, 4)["error"], "uncommitted changes to calc.sh");
    site.git(&["rm", "-qf", "calc.sh"]);
    assert_says(&refused(&site, 4)["error"], "calc.sh");
    site.git(&["reset", "-q", "--hard"]);

    site.write("notes/new.txt", "mine\n");
    assert_says(&refused(&site, 4)["error"], "notes/new.txt");
    site.write(".git/info/exclude", "notes/\n");
    assert_says(&refused(&site, 4)["error"], "notes/new.txt");
    assert_eq!(site.read("notes/new.txt"), "mine\n");
}

#[test]
fn uncommitted_work_elsewhere_is_left_as_it_is() {
    let site = drafted();
    site.write("README.md", "staged\n");
    site.git(&["add", "README.md"]);
    site.write("README.md", "edited\n");
    site.write("notes/mine.txt", "new\n");
    review(&site, &["approve", "1"], 0);
    assert_eq!(site.git(&["status", "-s"]).trim_end(), "MM README.md\n?? notes/mine.txt");
}

#[test]
fn the_default_branch_need_not_be_checked_out_or_even_exist() {
    for is_deleted in [false, true] {
        let site = drafted();
        site.git(&["switch", "-qc", "feature"]);
        site.write("calc.sh", "mine\n");
        if is_deleted {
            site.git(&["branch", "-qD", "main"]);
        }
        assert_eq!(review(&site, &["approve", "1"], 0)["checkout"], Value::Null);
        assert_eq!((tip(&site, "main"), site.read("calc.sh").as_str()), (tip(&site, BRANCH), "mine\n"));
        assert_eq!(tip(&site, "HEAD"), tip(&site, "origin/main"));
    }
}

#[test]
fn a_branch_that_is_being_rebased_is_not_moved() {
    let site = drafted();
    commit_file(&site, "other.sh", "true\n");
    site.git(&["-c", "sequence.editor=echo break >", "rebase", "-qi", "HEAD^"]);
    assert_says(&refused(&site, 4)["error"], "would not move main");
}

#[test]
fn only_the_verified_commit_is_merged() {
    let site = drafted();
    site.git(&["switch", "-q", BRANCH]);
    commit_file(&site, "extra.sh", "true\n");
    site.git(&["switch", "-q", "main"]);
    assert_says(&refused(&site, 4)["error"], "changed since it was verified");
}

#[test]
fn an_approved_item_is_free_again_once_it_is_pushed_even_if_rebased() {
    let site = drafted();
    review(&site, &["approve", "1"], 0);
    site.git(&["commit", "-q", "--amend", "--no-edit", "--date=2001-01-01T00:00:00"]);
    site.git(&["push", "-q"]);
    site.seat("worker", writes(&[("notes/more.txt", "more\n")])).tick("draft");
}

#[test]
fn a_held_draft_a_queued_order_and_an_alert_can_each_be_approved() {
    let site = Project::site(&[]);
    site.seat_once("worker", writes(&[("auth/login.sh", "true\n")])).tick("held");
    assert_eq!(review(&site, &["approve", "1"], 0)["effect"], "merged");

    let mut doubtful = order("other");
    doubtful["action"] = json!("queue");
    site.seat("conductor", answers(doubtful)).tick("queued");
    assert_eq!(review(&site, &["approve", "2"], 0)["effect"], "cleared");
    assert_eq!(site.tick("draft")["id"], 2);

    site.journal([json!({ "alerted": { "id": 3, "alert": { "kind": "budget", "text": "Spent." } } })]);
    assert_eq!(review(&site, &["approve", "3"], 0)["effect"], "dismissed");
    assert_eq!((site.queue().len(), site.record_of("tidy")), (1, (2, 2)));
    assert_says(&review(&site, &["approve", "nine"], 64)["error"], "nothing has the id");
}

#[test]
fn approving_neither_waits_for_a_running_tick_nor_disturbs_it() {
    let site = drafted();
    commit_file(&site, "other.sh", "true\n");
    site.seat("conductor", answers(order("other"))).seat("worker", hangs());
    let mut tick = site.start_tick();
    while site.calls("worker").len() < 2 {
        assert!(tick.try_wait().unwrap().is_none(), "the tick ended early");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let (approved, cleaned) = (site.run_loop(&["approve", "1"]).1, site.run_loop(&["clean"]).1);
    let is_working = site.await_call("worker").is_running();
    tick.kill().and_then(|()| tick.wait()).unwrap();
    assert_eq!((&approved["how"], &cleaned["worktrees"], is_working), (&json!("rechecked"), &json!(0), true));
    site.seat("worker", writes(TIDY)).tick("draft");
}

#[test]
fn an_order_that_is_rejected_while_it_is_worked_stays_rejected() {
    let site = Project::site(&[]);
    let (root, hookbin) = (site.root.display(), crate::support::HOOKBIN);
    site.seat("worker", writes(TIDY).running(&format!("(cd '{root}' && '{hookbin}' loop reject 1) >/dev/null")));
    assert_says(&site.tick("quiet")["reason"], "rejected");
    assert_eq!((site.queue().len(), site.loop_branches().len(), site.record_of("tidy")), (0, 0, (0, 0)));
}

#[test]
fn rejecting_takes_the_pass_back_and_is_final() {
    let site = drafted();
    let token = format!("ghp_{}", "a1B2".repeat(9));
    review(&site, &["reject", "1", "--reason", &format!("I like it as it was {token}")], 0);
    for verb in ["approve", "reject"] {
        assert_says(&review(&site, &[verb, "1"], 64)["error"], "already rejected");
    }
    assert_eq!((site.queue().len(), site.record_of("tidy")), (0, (1, 0)));
    assert_says(&site.tick("quiet")["reason"], "was rejected");
    assert!(site.calls("conductor")[1].prompt.contains("I like it as it was"));
    assert!(!site.read(".git/hookbin/loop.jsonl").contains(&token));
}

#[test]
fn a_rejection_can_demote() {
    let site = Project::site(&[]);
    site.earn("tidy", 20);
    review(&site, &["reject", "19"], 0);
    assert!(site.queue().is_empty());
    assert_eq!(review(&site, &["reject", "20"], 0)["trust"]["tier"], "watch");
    assert_eq!(site.queue()[0]["why"], "demotion");
}

#[test]
fn merged_work_is_rejected_only_once_it_is_reverted() {
    let site = drafted();
    review(&site, &["approve", "1"], 0);
    assert_says(&review(&site, &["reject", "1"], 64)["hint"], "git revert");
    site.git(&["revert", "--no-edit", "HEAD"]);
    review(&site, &["reject", "1"], 0);
    assert_eq!(site.record_of("tidy"), (1, 0));
}

#[test]
fn clean_removes_only_what_is_ours_and_finished() {
    let site = Project::site(&[]);
    for item in ["approved", "rejected", "waiting", "extended", "open"] {
        site.seat("conductor", answers(order(item))).tick("draft");
    }
    for args in [["approve", "1"], ["reject", "2"], ["reject", "4"], ["reject", "5"]] {
        review(&site, &args, 0);
    }
    site.git(&["branch", "loop/mine"]);
    site.git(&["worktree", "add", "-q", "../theirs", "loop/5-open"]);
    site.git(&["switch", "-q", "loop/4-extended"]);
    commit_file(&site, "extra.sh", "true\n");
    site.git(&["switch", "-q", "main"]);

    assert_eq!(review(&site, &["clean"], 0)["kept"].as_array().unwrap().len(), 2);
    assert_eq!(site.loop_branches(), ["loop/3-waiting", "loop/4-extended", "loop/5-open", "loop/mine"]);
    assert_eq!(site.git(&["worktree", "list"]).lines().count(), 2);
    assert_eq!(review(&site, &["clean"], 0)["branches"], json!([]));
}

#[test]
fn clean_removes_the_copy_of_a_tick_that_was_killed() {
    let site = Project::site(&[]);
    site.seat("worker", writes(TIDY).running("kill -9 $PPID; exit 1"));
    assert_eq!(site.start_tick().wait().unwrap().code(), None);
    assert_eq!(review(&site, &["clean"], 0)["worktrees"], 1);
    assert_eq!(site.git(&["worktree", "list"]).lines().count(), 1);
}

//! A kill or a full disk at any point loses no spend, trust or draft, and the next run carries on.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Output;

use serde_json::{Value, json};

use crate::chat::Chat;
use crate::git::{GIT_PATIENCE, wrap_git};
use crate::projects::{DONE, FIX};
use crate::support::seats::says;
use crate::support::upkeep::{CALC, SETTINGS};
use crate::support::{HOOKBIN, Project};
use crate::{LOOP_JOURNAL, assert_says, bash, events, is_refused, payload, repo, run, shell, succeeds, task};

const TICK: &[&str] = &["loop", "tick"];
const DEO: &[&str] = &["deo", "run", "Tidy"];

/// `~/trap POINT` kills the run when `~/point` names that point, and only once.
const TRAP: &str =
    r#"[ "$1" != "$(cat "$HOME/point" 2>/dev/null)" ] || { rm "$HOME/point"; kill -9 "$(cat "$HOME/pid")"; exit 1; }"#;

/// A repo with a trap in each seat, in the check, and on either side of each git call.
fn trapped_repo() -> Project {
    let check = format!(
        "if [ -d notes ]; then sh \"$HOME/trap\" gate; else sh \"$HOME/trap\" base; fi\n{}",
        CALC.last().unwrap().1
    );
    let repo = repo(&[("check.sh", &check)]);
    repo.write(repo.home.join("trap"), TRAP);
    for seat in ["triage", "conductor", "planner", "worker", "verifier"] {
        let act = repo.home.join(format!("seats/{seat}.sh"));
        repo.write(&act, format!("sh \"$HOME/trap\" \"$seat-$call\" || exit\n{}", repo.read(&act)));
    }
    let around = r#"case "$(cat "$HOME/point" 2>/dev/null)" in
      "before $3"*) sh "$HOME/trap" "before $3" || exit ;;
      "after $3"*) "$git" "$@"; status=$?; sh "$HOME/trap" "after $3"; exit $status ;;
    esac"#;
    wrap_git(&repo, around);
    repo
}

/// Runs hookbin in a shell that `preamble` has prepared.
fn under(project: &Project, preamble: &str, args: &[&str], input: &str) -> Output {
    let script = format!("{preamble}; exec \"$@\"");
    project.command("sh").args(["-c", &script, "sh", HOOKBIN]).args(args).write_stdin(input).output().unwrap()
}

fn kill_at(repo: &Project, point: &str, args: &[&str]) {
    repo.write(repo.home.join("point"), point);
    let ended = under(repo, "echo $$ >\"$HOME/pid\"", args, "");
    assert_eq!(ended.status.signal(), Some(9), "{point} was never reached: {ended:?}");
}

fn calls(repo: &Project) -> usize {
    ["triage", "conductor", "planner", "worker", "verifier"].iter().map(|seat| repo.calls(seat).len()).sum()
}

/// Every call that was made has been charged, and no private copy is left.
#[track_caller]
fn assert_tidy(repo: &Project, journal: &[Value], point: &str) {
    let count = |step: &str| journal.iter().filter(|event| event["spend"].get(step).is_some()).count();
    assert!(count("settled") >= calls(repo) && count("settled") == count("reserved"), "{point}: {}", json!(journal));
    assert_eq!(repo.git(&["worktree", "list"]).lines().count(), 1, "{point}");
}

/// The repo had two passes to its name.
#[track_caller]
fn the_next_tick_recovers(repo: &Project, point: &str) {
    let (status, ticked) = run(repo, TICK);
    assert_eq!(status, 0, "{point}: {ticked:#}");
    let drafts: Vec<Value> = repo.queue().iter().filter_map(|entry| entry.get("branch").cloned()).collect();
    assert_eq!((json!(drafts), drafts.len()), (json!(repo.loop_branches()), 1), "{point}: {ticked:#}");
    assert_eq!(repo.record_of("tidy"), (3, 3), "{point}");
    assert_tidy(repo, &events(&repo.root.join(LOOP_JOURNAL)), point);
}

fn a_tick_survives(points: &[&str]) {
    for point in points {
        let repo = trapped_repo();
        repo.earn("tidy", 2);
        kill_at(&repo, point, TICK);
        the_next_tick_recovers(&repo, point);
    }
}

#[test]
fn a_tick_killed_in_a_seat_or_a_check() {
    a_tick_survives(&["triage-0", "conductor-0", "base", "worker-0", "gate", "verifier-0"]);
}

#[test]
fn a_tick_killed_around_git() {
    a_tick_survives(&["after fetch", "after worktree", "after write-tree", "before update-ref", "after update-ref"]);
}

#[test]
fn an_approval_killed_around_the_merge() {
    for point in ["before merge", "after merge"] {
        let repo = trapped_repo();
        repo.tick("draft");
        let draft = repo.git(&["rev-parse", "loop/1-add-order"]);
        kill_at(&repo, point, &["loop", "approve", "1"]);
        succeeds(&repo, &["loop", "approve", "1"]);
        assert_eq!((repo.git(&["rev-parse", "main"]), repo.queue(), repo.record_of("tidy")), (draft, vec![], (1, 1)));
    }
}

#[track_caller]
fn resuming_completes(repo: &Project, point: &str) {
    let report = succeeds(repo, &["deo", "resume"]);
    assert_eq!(report["outcome"], "complete", "{point}: {report:#}");
    let landed = repo.git(&["rev-list", "--branches", "--not", "main"]);
    assert_eq!(landed, repo.git(&["rev-parse", report["branch"].as_str().unwrap()]), "{point}: one commit");
    assert_eq!(repo.git(&["branch", "--list", "deo/*", "--format=%(refname:short)"]), "deo/tidy", "{point}");
    assert_tidy(repo, &events(&repo.root.join(journal_of(&report))), point);
}

fn journal_of(report: &Value) -> String {
    report["state"].as_str().unwrap().replace("STATE.md", "journal.jsonl")
}

fn a_deo_run_survives(points: &[&str]) {
    for point in points {
        let repo = trapped_repo();
        kill_at(&repo, point, DEO);
        assert_eq!(repo.git(&["branch", "--list", "deo/*", "--points-at", "main"]), "", "{point}: an empty branch");
        resuming_completes(&repo, point);
    }
}

#[test]
fn a_deo_run_killed_in_a_seat_or_a_check() {
    a_deo_run_survives(&["planner-0", "base", "worker-0", "gate", "verifier-0", "verifier-1"]);
}

#[test]
fn a_deo_run_killed_around_git() {
    a_deo_run_survives(&[
        "after worktree",
        "after write-tree",
        "after commit-tree",
        "before update-ref",
        "after update-ref",
    ]);
}

/// Each of `verbs` in turn does `fault` in a tick and in a DEO run, which end with `cause` and lose nothing.
fn both_outlive(verbs: &[&str], fault: &str, cause: impl Fn(&str) -> String) {
    for verb in verbs {
        let repo = repo(&[]).with_env(GIT_PATIENCE, "3");
        repo.earn("tidy", 2);
        succeeds(&repo, &[DEO, &["--plan-only"]].concat());
        wrap_git(&repo, &format!("[ \"$3\" != {verb} ] || [ -f \"$HOME/mended\" ] || {{ {fault}; }}"));
        [TICK, &["deo", "resume"]].iter().for_each(|args| is_refused(&repo, args, &cause(verb)));
        repo.write(repo.home.join("mended"), "");
        let repo = repo.with_env(GIT_PATIENCE, "");
        let report = succeeds(&repo, &["deo", "resume"]);
        assert_eq!([&report["branch"], &report["tasks"][0]["failures"]], [&json!("deo/tidy"), &json!(0)], "{verb}");
        succeeds(&repo, TICK);
        assert_eq!((repo.loop_branches().len(), repo.record_of("tidy")), (1, (3, 3)), "{verb}");
        assert_eq!(repo.git(&["worktree", "list"]).lines().count(), 1, "{verb}");
    }
}

#[test]
fn a_git_that_hangs_midway_is_named_and_not_taken_for_a_seat() {
    both_outlive(&["checkout", "commit-tree"], "exec sleep 600", |_| "` was stopped after 3 s".to_owned());
}

#[test]
fn a_disk_that_git_finds_full_or_read_only() {
    let full = "echo 'fatal: write error: No space left on device' >&2; exit 128";
    both_outlive(&["checkout", "write-tree"], full, |_| "Free some disk space".to_owned());
    let read_only = "echo 'fatal: Read-only file system' >&2; exit 128";
    both_outlive(&["worktree", "update-ref"], read_only, |verb| format!("`git {verb}` failed: fatal: Read-only"));
}

#[test]
fn a_setup_that_fills_the_disk_costs_no_try() {
    let setup = "setup = '[ ! -d notes ] || { echo No space left on device; exit 1; }'\n";
    let repo = repo(&[("hookbin.toml", &format!("{SETTINGS}{setup}"))]);
    [TICK, DEO].iter().for_each(|args| is_refused(&repo, args, "Free some disk space"));
    assert_eq!((repo.calls("worker").len(), repo.record_of("tidy")), (2, (0, 0)));
}

/// With this, the system kills whoever writes a file past [`LARGEST_FILE`], in the middle of the write.
const KILLING: &str = "ulimit -c 0; ulimit -f 256";
/// With this, the write fails there instead, as on a full disk.
const FILLING: &str = "trap '' XFSZ; ulimit -f 256";
const LARGEST_FILE: usize = 256 * 512;

/// Pads a journal with a blank line, until it can take only `room` more bytes.
fn leave_room(repo: &Project, journal: &str, room: usize) {
    let lines = repo.read(journal);
    repo.write(journal, format!("{lines}{}\n", " ".repeat(LARGEST_FILE - room - lines.len() - 1)));
}

/// How far into `lines` the middle of each is.
fn middles(lines: &str) -> Vec<usize> {
    let ends = lines.match_indices('\n').map(|(at, _)| at);
    ends.zip(lines.lines()).map(|(end, line)| end - line.len() / 2).collect()
}

/// Cuts a tick short in every third line that it writes.
fn a_tick_survives_a_cut(preamble: &str, first_line: usize) {
    let prepared = || {
        let repo = repo(&[]);
        repo.earn("tidy", 2);
        repo
    };
    let whole = prepared();
    let start = whole.read(LOOP_JOURNAL).len();
    whole.tick("draft");
    for room in middles(&whole.read(LOOP_JOURNAL)[start..]).into_iter().skip(first_line).step_by(3) {
        let repo = prepared();
        leave_room(&repo, LOOP_JOURNAL, room);
        assert_cut_short(&under(&repo, preamble, TICK, ""), preamble, "loop.jsonl");
        the_next_tick_recovers(&repo, &format!("byte {room}"));
    }
}

#[track_caller]
fn assert_cut_short(ended: &Output, preamble: &str, journal: &str) {
    assert_eq!(ended.status.code(), (preamble == FILLING).then_some(4), "{ended:?}");
    if preamble == FILLING {
        assert_says(format!("{ended:?}"), journal);
    }
}

#[test]
fn a_tick_killed_in_the_middle_of_a_write() {
    a_tick_survives_a_cut(KILLING, 0);
}

#[test]
fn a_tick_whose_disk_fills_up() {
    a_tick_survives_a_cut(FILLING, 2);
}

fn a_deo_run_survives_a_cut(preamble: &str, first_line: usize) {
    let planned = || {
        let repo = repo(&[]);
        let journal = journal_of(&succeeds(&repo, &[DEO, &["--plan-only"]].concat()));
        (repo, journal)
    };
    let (whole, journal) = planned();
    let start = whole.read(&journal).len();
    succeeds(&whole, &["deo", "resume"]);
    for room in middles(&whole.read(&journal)[start..]).into_iter().skip(first_line).step_by(6) {
        let (repo, journal) = planned();
        leave_room(&repo, &journal, room);
        assert_cut_short(&under(&repo, preamble, &["deo", "resume"], ""), preamble, "journal.jsonl");
        resuming_completes(&repo, &format!("byte {room}"));
    }
}

#[test]
fn a_deo_run_killed_in_the_middle_of_a_write() {
    a_deo_run_survives_a_cut(KILLING, 0);
}

#[test]
fn a_deo_run_whose_disk_fills_up() {
    a_deo_run_survives_a_cut(FILLING, 3);
}

#[test]
fn a_deo_run_cut_short_as_it_starts_is_no_run() {
    let repo = repo(&[]);
    repo.write("../plan.json", json!([task()]).to_string());
    let journal = journal_of(&succeeds(&repo, &["deo", "run", "--plan=../plan.json", "--budget=1", "--plan-only"]));
    let lines = repo.read(&journal);
    let start = lines.find("\"started\"").unwrap();
    for cut in middles(&lines).into_iter().take_while(|&cut| cut < start).chain([0, start]) {
        repo.write(&journal, &lines[..cut]);
        ["resume", "status"].iter().for_each(|command| is_refused(&repo, &["deo", command], "no DEO run"));
    }
    assert!(["limited", "planned"].iter().all(|tag| lines[..start].contains(tag)), "{lines}");
    assert_eq!((calls(&repo), repo.git(&["status", "--porcelain"])), (0, String::new()));
    assert_eq!(succeeds(&repo, DEO)["outcome"], "complete");
}

/// As when the machine loses power, and git dies too.
#[test]
fn what_a_killed_git_leaves_does_not_stop_the_next_run() {
    let half_made_copy = "printf '%040d\\n' 0 >\"$(echo .git/worktrees/*)/HEAD\"";
    let locks = "cd .git/refs; mkdir -p heads/loop hookbin/fetched
                 touch -t 202001010000 heads/loop/4-add-order.lock hookbin/fetched/state.lock heads/mine.lock \\
                   remotes/origin/HEAD.lock";
    for (state, leftovers) in [("remote", half_made_copy), ("remote", locks), ("local", locks)] {
        let repo = repo(&[("hookbin.toml", &format!("{SETTINGS}state = '{state}'\n"))]);
        repo.earn("tidy", 2);
        repo.seat_once("worker", says("").running("kill -9 \"$(cat \"$HOME/pid\")\"; exit"));
        under(&repo, "echo $$ >\"$HOME/pid\"", TICK, "");
        shell(&repo, leftovers);
        let ticked = repo.tick("draft");
        assert_eq!(ticked["branch"], "loop/4-add-order");
        assert!(!ticked["warnings"].to_string().contains("git"), "{ticked:#}");
        assert_eq!(repo.root.join(".git/refs/heads/mine.lock").exists(), leftovers == locks);
    }
}

#[test]
fn a_tick_killed_as_it_takes_the_shared_lock_does_not_wait_for_it_to_expire() {
    let repo = trapped_repo();
    repo.write("hookbin.toml", repo.read("hookbin.toml") + "state = 'remote'\n");
    repo.publish("Share the state");
    ["after push", "before push"].iter().for_each(|point| kill_at(&repo, point, TICK));
    repo.tick("draft");
}

#[test]
fn on_a_full_disk_the_guard_still_judges_and_the_chat_goes_on() {
    let mut chat = Chat::new(repo(&[]));
    chat.user(FIX).runs("echo : >>calc.sh");
    let fire = |event, fields| {
        let ended = under(&chat.project, "trap '' XFSZ; ulimit -f 0", &[event], &payload(&chat.project, fields));
        assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
        String::from_utf8_lossy(&ended.stdout).into_owned()
    };
    let answer = fire("PreToolUse", bash("git reset --hard"));
    assert_says(&answer, "permissionDecision");
    assert_says(&answer, "The fault is the plugin's");
    assert_eq!(
        fire("Stop", json!({ "last_assistant_message": DONE })),
        "",
        "an uncounted send-back could repeat for ever"
    );
    chat.says(DONE).sent_back();
}

#[test]
fn a_folder_that_cannot_be_written_is_named_and_costs_no_trust() {
    for folder in [".git/hookbin", "../home/.cache"] {
        let repo = repo(&[]);
        let cache = repo.home.join(".cache");
        let repo = repo.with_env("XDG_CACHE_HOME", cache);
        // A file in its place stops root too.
        shell(&repo, &format!("touch {folder} ../home/Library"));
        [TICK, DEO].iter().for_each(|args| is_refused(&repo, args, "could not"));
        assert_eq!(calls(&repo), 0);
        [folder, "../home/Library"].iter().for_each(|file| fs::remove_file(repo.root.join(file)).unwrap());
        repo.tick("draft");
        assert_eq!(repo.record_of("tidy"), (1, 1));
    }
}

//! Pull requests: when they are opened, that each is opened once, and what their fate does to trust.

use std::fs;

use serde_json::json;

use crate::assert_says;
use crate::support::Project;
use crate::support::project::write_script;
use crate::support::seats::{answers, writes};
use crate::support::upkeep::{SETTINGS, order};

const PUSH: &str = "push = true\n";

/// Keeps each pull request's state in `~/pulls/ID`. `~/before` and `~/after` run once, around `pr create`.
const GH: &str = r#"
cd && mkdir -p pulls && echo "$@" >>gh.log
once() { if [ -f "$1" ]; then mv "$1" ran && . ./ran; fi; }
id=${4#loop/} && id=${id%%-*}
case "$1 $2 $3" in
  "pr create "*) once before; cat >body; echo OPEN >"pulls/$id"; once after; echo "https://forge.test/pull/$id" ;;
  "pr view "*) echo "{\"state\": \"$(cat "pulls/${3##*/}")\"}" ;;
  "pr list --head") [ ! -f "pulls/$id" ] || echo "[{\"url\": \"https://forge.test/pull/$id\", \"state\": \"$(cat "pulls/$id")\"}]" ;;
  "pr list "*) cat gh/pr-list 2>/dev/null || echo '[]' ;;
  *) echo '[]' ;;
esac
"#;

/// The next chore's id is `passes + 1`.
fn repo_with(settings: &str, passes: u32) -> Project {
    let repo = Project::with_staffed_loop(&[("hookbin.toml", &format!("{SETTINGS}{settings}"))]).with_script("gh", GH);
    repo.earn("tidy", passes);
    repo
}

fn pushed(repo: &Project) -> usize {
    repo.git(&["ls-remote", "origin", "loop/*"]).lines().count()
}

fn pulls(repo: &Project) -> usize {
    fs::read_dir(repo.home.join("pulls")).unwrap().count()
}

fn creations(repo: &Project) -> usize {
    repo.read(repo.home.join("gh.log")).matches("pr create").count()
}

#[test]
fn a_trusted_skill_opens_one_pull_request_with_the_receipt_and_no_secret() {
    let repo = repo_with(PUSH, 20);
    let token = format!("ghp_{}", "a1B2".repeat(9));
    repo.seat("verifier", answers(json!({ "verdict": "pass", "reason": format!("Fine, @all {token}") })));
    repo.git(&["tag", "-am", "Private", "private"]);
    repo.git(&["config", "push.followTags", "true"]);
    write_script(&repo.root.join(".git/hooks/pre-push"), "exit 1");
    let main = repo.git(&["ls-remote", "origin", "main", "private"]);

    assert_says(&repo.tick("shipped")["reason"], "https://forge.test/pull/21");
    let body = repo.read(repo.home.join("body"));
    assert!(body.contains("sh check.sh") && body.contains("`Fine, @all") && !body.contains(&token), "{body}");
    assert_says(&repo.tick("quiet")["reason"], "not yet on the base");
    assert_eq!((pushed(&repo), creations(&repo), repo.queue().len()), (1, 1, 0));
    assert_eq!(repo.git(&["ls-remote", "origin", "main", "private"]), main);
    assert_says(&repo.run_loop(&["approve", "21"]).1["hint"], "Merge or close it");
}

#[test]
fn a_models_words_close_no_issue_and_turn_no_line_round() {
    let repo = repo_with(PUSH, 20);
    let mut order = order("add-order");
    order["spec"] = json!("Fixes #12 in \u{202E}sj.exe");
    repo.seat("conductor", answers(order));
    let ticked = repo.hookbin().args(["loop", "tick"]).assert().success().get_output().clone();
    let shown = repo.hookbin().args(["loop", "show", "21", "--json"]).assert().success().get_output().clone();
    for printed in [ticked.stdout, ticked.stderr, shown.stdout].map(|bytes| String::from_utf8(bytes).unwrap()) {
        assert!(printed.contains("sj.exe") && !printed.contains('\u{202E}'), "{printed}");
    }
    let message = repo.git(&["log", "-1", "--format=%B", "loop/21-add-order"]);
    for text in [message, repo.read(repo.home.join("gh.log")), repo.read(repo.home.join("body"))] {
        assert!(text.contains("Fixes issue 12") && !text.contains("#12") && !text.contains('\u{202E}'), "{text}");
    }
}

#[test]
fn nothing_ships_without_push_or_trust_or_when_it_is_held() {
    for (settings, passes, path, outcome) in
        [("", 20, "more.sh", "draft"), (PUSH, 19, "more.sh", "draft"), (PUSH, 20, "auth/login.sh", "held")]
    {
        let repo = repo_with(settings, passes);
        repo.seat("worker", writes(&[(path, "true\n")])).tick(outcome);
        repo.tick("quiet");
        assert_eq!((pushed(&repo), creations(&repo), repo.queue().len()), (0, 0, 1));
    }
}

#[test]
fn merged_counts_as_approved_even_when_squashed() {
    let repo = repo_with(PUSH, 20);
    repo.tick("shipped");
    repo.write(repo.home.join("pulls/21"), "MERGED");
    repo.git(&["merge", "-q", "--squash", "loop/21-add-order"]);
    repo.publish("Squashed");
    repo.seat("worker", writes(&[("more.sh", "true\n")])).tick("shipped");
    assert_eq!((&repo.run_loop(&["show", "21"]).1["state"], repo.record_of("tidy")), (&json!("approved"), (20, 20)));
    repo.run_loop(&["clean"]);
    assert_eq!(repo.loop_branches(), ["loop/22-add-order"]);
}

#[test]
fn closed_counts_as_rejected_and_two_end_the_shipping() {
    let repo = repo_with(PUSH, 20);
    repo.tick("shipped");
    repo.write(repo.home.join("pulls/21"), "CLOSED");
    assert_says(&repo.tick("quiet")["reason"], "was rejected");
    assert_eq!(repo.record_of("tidy"), (20, 19));

    repo.publish("News");
    repo.seat("conductor", answers(order("second"))).tick("shipped");
    repo.write(repo.home.join("pulls/22"), "CLOSED");
    repo.seat("conductor", answers(order("third"))).tick("draft");
    assert_eq!((&repo.queue()[0]["why"], pulls(&repo)), (&json!("demotion"), 2));
}

#[test]
fn at_the_cap_a_draft_waits_for_room() {
    let repo = repo_with(&format!("{PUSH}max_open_prs = 1\n"), 20);
    repo.tick("shipped");
    assert_says(&repo.seat("conductor", answers(order("second"))).tick("draft")["reason"], "max_open_prs");
    assert_eq!((pushed(&repo), repo.queue().len()), (1, 1));
    repo.write(repo.home.join("pulls/21"), "MERGED");
    repo.tick("quiet");
    assert_eq!((pulls(&repo), repo.queue().len()), (2, 0));
}

#[test]
fn the_cap_counts_other_clones_pull_requests_and_not_peoples() {
    for (branch, outcome) in [("loop/9-theirs", "draft"), ("feature", "shipped")] {
        let repo = repo_with(&format!("{PUSH}max_open_prs = 1\n"), 20);
        repo.gh_answers("pr-list", json!([{ "number": 9, "headRefName": branch }]));
        repo.tick(outcome);
    }
}

#[test]
fn a_failed_push_or_gh_leaves_a_draft_that_a_later_tick_ships() {
    let repo = repo_with(PUSH, 20);
    let hook = repo.outside().join("origin.git/hooks/pre-receive");
    write_script(&hook, "echo 'Not today' >&2; exit 1");
    assert_says(&repo.tick("draft")["reason"], "Not today");
    assert_eq!(creations(&repo), 0);

    fs::remove_file(hook).unwrap();
    repo.run_loop(&["tick", "--dry-run"]);
    assert_eq!(pushed(&repo), 0);
    repo.write(repo.home.join("before"), "echo 'HTTP 502' >&2; exit 1");
    repo.tick("quiet");
    assert_eq!((pulls(&repo), repo.queue().len(), repo.record_of("tidy")), (0, 1, (20, 20)));
    repo.tick("quiet");
    assert_eq!((pulls(&repo), repo.queue().len(), repo.calls("worker").len()), (1, 0, 1));
}

#[test]
fn someone_elses_branch_of_the_same_name_is_never_overwritten() {
    let repo = repo_with(PUSH, 20);
    let theirs = repo.git(&["commit-tree", "-m", "Theirs", "HEAD^{tree}"]);
    repo.git(&["push", "-q", "origin", &format!("{}:refs/heads/loop/21-add-order", theirs.trim())]);
    assert_says(&repo.tick("draft")["reason"], "not shipped");
    assert!(repo.git(&["ls-remote", "origin", "loop/*"]).starts_with(theirs.trim()));
}

#[test]
fn a_kill_on_either_side_of_the_pull_request_makes_exactly_one() {
    for (moment, fate, calls) in [("before", None, 2), ("after", None, 1), ("after", Some("CLOSED"), 1)] {
        let repo = repo_with(PUSH, 20);
        repo.write(repo.home.join(moment), "kill -9 $PPID; exit 1");
        assert_eq!(repo.start_tick().wait().unwrap().code(), None);
        fate.inspect(|fate| repo.write(repo.home.join("pulls/21"), fate));
        repo.tick("quiet");
        assert_eq!((pushed(&repo), pulls(&repo), creations(&repo), repo.queue().len()), (1, 1, calls, 0));
        assert_eq!(repo.record_of("tidy"), (20, if fate.is_some() { 19 } else { 20 }));
    }
}

#[test]
fn a_draft_that_was_rejected_or_lost_its_leave_is_not_shipped_later() {
    let repo = repo_with(PUSH, 20);
    repo.write(repo.home.join("before"), "exit 1");
    repo.tick("draft");
    let repo = repo.with_env("LOOP_PUSH", "0");
    repo.tick("quiet");
    repo.run_loop(&["reject", "21"]);
    let repo = repo.with_env("LOOP_PUSH", "1");
    repo.tick("quiet");
    assert_eq!(pulls(&repo), 0);
}

#[test]
#[ignore = "needs git-lfs"]
fn large_files_go_with_a_shipped_branch_and_with_a_shared_draft() {
    for (settings, outcome) in [(PUSH, "shipped"), ("state = 'remote'\n", "draft")] {
        let repo = repo_with(settings, 20).with_program("git-lfs");
        let origin = repo.outside().join("origin.git");
        repo.git(&["lfs", "install"]);
        repo.git(&["lfs", "track", "*.bin"]);
        repo.publish("Keep large files in LFS");
        repo.seat("worker", writes(&[("data/model.bin", "large")])).tick(outcome);

        let stored = repo
            .command("find")
            .arg(origin.join("lfs/objects"))
            .args(["-type", "f", "-exec", "cat", "{}", "+"])
            .assert();
        stored.stdout("large");
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn a_person_can_approve_a_draft_as_a_pull_request() {
    let repo = repo_with("", 0);
    repo.tick("draft");
    let main = repo.git(&["rev-parse", "main"]);
    let repo = repo.with_script("gh", "exit 4");
    assert_says(&repo.run_loop(&["approve", "1", "--pr"]).1["error"], "not logged in");
    assert_eq!((pushed(&repo), repo.queue().len()), (0, 1));

    let repo = repo.with_script("gh", GH);
    repo.write(repo.home.join("after"), "exit 1");
    assert_eq!(repo.run_loop(&["approve", "1", "--pr"]).0, 4);
    let (status, opened) = repo.run_loop(&["approve", "1", "--pr"]);
    assert_eq!(
        (status, &opened["effect"], &opened["pull"]),
        (0, &json!("opened"), &json!("https://forge.test/pull/1"))
    );
    assert_eq!((pushed(&repo), creations(&repo), repo.queue().len()), (1, 1, 0));
    assert_eq!([repo.git(&["rev-parse", "main"]), repo.git(&["rev-parse", "origin/main"])], [main.clone(), main]);
    assert_eq!(repo.run_loop(&["approve", "1", "--pr"]).0, 64);

    repo.write(repo.home.join("pulls/1"), "MERGED");
    assert_eq!(repo.run_loop(&["tick"]).0, 0);
    assert_says(&repo.run_loop(&["approve", "1"]).1["error"], "already approved");
}

#[test]
fn only_a_draft_as_it_was_verified_becomes_a_pull_request() {
    let repo = repo_with("", 0);
    repo.tick("draft");
    repo.git(&["switch", "-q", &repo.loop_branches()[0]]);
    repo.commit("Mine");
    assert_says(&repo.run_loop(&["approve", "1", "--pr"]).1["error"], "has changed since it was verified");
    repo.journal([json!({ "alerted": { "id": 2, "alert": { "kind": "silence", "text": "Silent" } } })]);
    assert_says(&repo.run_loop(&["approve", "2", "--pr"]).1["hint"], "Leave out --pr");
    assert_eq!((pushed(&repo), repo.queue().len()), (0, 2));
}

#[test]
fn gh_is_told_the_project_of_origin_or_is_not_asked() {
    let gh = r#"case "$1 $4" in
        "auth ghe.test") ;;
        auth*) echo "You are not logged into any accounts on $4" >&2; exit 1 ;;
        *) echo "$GH_REPO" >"$HOME/asked"; exit 1 ;;
    esac"#;
    let ssh = r#"case "$1 $3" in "-G Work") echo hostname ssh.github.com ;; "-G corp") echo hostname ghe.test ;; *) exit 1 ;; esac"#;
    let repo = repo_with("", 0);
    repo.tick("draft");
    // Git may reach none of these addresses.
    let repo = repo.with_script("gh", gh).with_script("ssh", ssh).with_env("GIT_ALLOW_PROTOCOL", "file");
    repo.git(&["remote", "add", "upstream", "https://github.com/them/app"]);
    repo.git(&["config", "url./mirror/.insteadOf", "https://GitHub.com/"]);
    for (origin, wanted) in [
        ("git@Work:me/app.git", "github.com/me/app"),
        ("ssh://git@ssh.github.com:443/me/app.git", "github.com/me/app"),
        ("https://GitHub.com/me/app", "github.com/me/app"),
        ("corp:me/app", "ghe.test/me/app"),
        ("https://ghe.test/me/app.git", "ghe.test/me/app"),
        ("git@other.test:me/app.git", ""),
        ("/srv/app.git", ""),
    ] {
        repo.git(&["remote", "set-url", "origin", origin]);
        repo.write(repo.home.join("asked"), "");
        assert_eq!(repo.run_loop(&["approve", "1", "--pr"]).0, 4);
        assert_eq!(repo.read(repo.home.join("asked")).trim(), wanted, "{origin}");
    }
}

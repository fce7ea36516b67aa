//! Pull requests: when they are opened, that each is opened once, and what their fate does to trust.

use std::fs;

use serde_json::json;

use crate::assert_says;
use crate::support::Project;
use crate::support::project::write_script;
use crate::support::seats::{answers, writes};
use crate::support::site::{SETTINGS, order};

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
fn site_with(settings: &str, passes: u32) -> Project {
    let site = Project::site(&[("hookbin.toml", &format!("{SETTINGS}{settings}"))]).with_script("gh", GH);
    site.earn("tidy", passes);
    site
}

fn pushed(site: &Project) -> usize {
    site.git(&["ls-remote", "origin", "loop/*"]).lines().count()
}

fn pulls(site: &Project) -> usize {
    fs::read_dir(site.home.join("pulls")).unwrap().count()
}

fn creations(site: &Project) -> usize {
    site.read(site.home.join("gh.log")).matches("pr create").count()
}

#[test]
fn a_trusted_skill_opens_one_pull_request_with_the_receipt_and_no_secret() {
    let site = site_with(PUSH, 20);
    let token = format!("ghp_{}", "a1B2".repeat(9));
    site.seat("verifier", answers(json!({ "verdict": "pass", "reason": format!("Fine, @all {token}") })));
    site.git(&["tag", "-am", "Private", "private"]);
    site.git(&["config", "push.followTags", "true"]);
    write_script(&site.root.join(".git/hooks/pre-push"), "exit 1");
    let main = site.git(&["ls-remote", "origin", "main", "private"]);

    assert_says(&site.tick("shipped")["reason"], "https://forge.test/pull/21");
    let body = site.read(site.home.join("body"));
    assert!(body.contains("sh check.sh") && body.contains("`Fine, @all") && !body.contains(&token), "{body}");
    assert_says(&site.tick("quiet")["reason"], "not yet on the base");
    assert_eq!((pushed(&site), creations(&site), site.queue().len()), (1, 1, 0));
    assert_eq!(site.git(&["ls-remote", "origin", "main", "private"]), main);
    assert_says(&site.run_loop(&["approve", "21"]).1["hint"], "Merge or close it");
}

#[test]
fn a_models_words_close_no_issue_and_turn_no_line_round() {
    let site = site_with(PUSH, 20);
    let mut order = order("add-order");
    order["spec"] = json!("Fixes #12 in \u{202E}sj.exe");
    site.seat("conductor", answers(order));
    let ticked = site.hookbin().args(["loop", "tick"]).assert().success().get_output().clone();
    let shown = site.hookbin().args(["loop", "show", "21", "--json"]).assert().success().get_output().clone();
    for printed in [ticked.stdout, ticked.stderr, shown.stdout].map(|bytes| String::from_utf8(bytes).unwrap()) {
        assert!(printed.contains("sj.exe") && !printed.contains('\u{202E}'), "{printed}");
    }
    let message = site.git(&["log", "-1", "--format=%B", "loop/21-add-order"]);
    for text in [message, site.read(site.home.join("gh.log")), site.read(site.home.join("body"))] {
        assert!(text.contains("Fixes issue 12") && !text.contains("#12") && !text.contains('\u{202E}'), "{text}");
    }
}

#[test]
fn nothing_ships_without_push_or_trust_or_when_it_is_held() {
    for (settings, passes, path, outcome) in
        [("", 20, "more.sh", "draft"), (PUSH, 19, "more.sh", "draft"), (PUSH, 20, "auth/login.sh", "held")]
    {
        let site = site_with(settings, passes);
        site.seat("worker", writes(&[(path, "true\n")])).tick(outcome);
        site.tick("quiet");
        assert_eq!((pushed(&site), creations(&site), site.queue().len()), (0, 0, 1));
    }
}

#[test]
fn merged_counts_as_approved_even_when_squashed() {
    let site = site_with(PUSH, 20);
    site.tick("shipped");
    site.write(site.home.join("pulls/21"), "MERGED");
    site.git(&["merge", "-q", "--squash", "loop/21-add-order"]);
    site.publish("Squashed");
    site.seat("worker", writes(&[("more.sh", "true\n")])).tick("shipped");
    assert_eq!((&site.run_loop(&["show", "21"]).1["state"], site.record_of("tidy")), (&json!("approved"), (20, 20)));
    site.run_loop(&["clean"]);
    assert_eq!(site.loop_branches(), ["loop/22-add-order"]);
}

#[test]
fn closed_counts_as_rejected_and_two_end_the_shipping() {
    let site = site_with(PUSH, 20);
    site.tick("shipped");
    site.write(site.home.join("pulls/21"), "CLOSED");
    assert_says(&site.tick("quiet")["reason"], "was rejected");
    assert_eq!(site.record_of("tidy"), (20, 19));

    site.publish("News");
    site.seat("conductor", answers(order("second"))).tick("shipped");
    site.write(site.home.join("pulls/22"), "CLOSED");
    site.seat("conductor", answers(order("third"))).tick("draft");
    assert_eq!((&site.queue()[0]["why"], pulls(&site)), (&json!("demotion"), 2));
}

#[test]
fn at_the_cap_a_draft_waits_for_room() {
    let site = site_with(&format!("{PUSH}max_open_prs = 1\n"), 20);
    site.tick("shipped");
    assert_says(&site.seat("conductor", answers(order("second"))).tick("draft")["reason"], "max_open_prs");
    assert_eq!((pushed(&site), site.queue().len()), (1, 1));
    site.write(site.home.join("pulls/21"), "MERGED");
    site.tick("quiet");
    assert_eq!((pulls(&site), site.queue().len()), (2, 0));
}

#[test]
fn the_cap_counts_other_clones_pull_requests_and_not_peoples() {
    for (branch, outcome) in [("loop/9-theirs", "draft"), ("feature", "shipped")] {
        let site = site_with(&format!("{PUSH}max_open_prs = 1\n"), 20);
        site.gh_answers("pr-list", json!([{ "number": 9, "headRefName": branch }]));
        site.tick(outcome);
    }
}

#[test]
fn a_failed_push_or_gh_leaves_a_draft_that_a_later_tick_ships() {
    let site = site_with(PUSH, 20);
    let hook = site.outside().join("origin.git/hooks/pre-receive");
    write_script(&hook, "echo 'Not today' >&2; exit 1");
    assert_says(&site.tick("draft")["reason"], "Not today");
    assert_eq!(creations(&site), 0);

    fs::remove_file(hook).unwrap();
    site.run_loop(&["tick", "--dry-run"]);
    assert_eq!(pushed(&site), 0);
    site.write(site.home.join("before"), "echo 'HTTP 502' >&2; exit 1");
    site.tick("quiet");
    assert_eq!((pulls(&site), site.queue().len(), site.record_of("tidy")), (0, 1, (20, 20)));
    site.tick("quiet");
    assert_eq!((pulls(&site), site.queue().len(), site.calls("worker").len()), (1, 0, 1));
}

#[test]
fn someone_elses_branch_of_the_same_name_is_never_overwritten() {
    let site = site_with(PUSH, 20);
    let theirs = site.git(&["commit-tree", "-m", "Theirs", "HEAD^{tree}"]);
    site.git(&["push", "-q", "origin", &format!("{}:refs/heads/loop/21-add-order", theirs.trim())]);
    assert_says(&site.tick("draft")["reason"], "not shipped");
    assert!(site.git(&["ls-remote", "origin", "loop/*"]).starts_with(theirs.trim()));
}

#[test]
fn a_kill_on_either_side_of_the_pull_request_makes_exactly_one() {
    for (moment, fate, calls) in [("before", None, 2), ("after", None, 1), ("after", Some("CLOSED"), 1)] {
        let site = site_with(PUSH, 20);
        site.write(site.home.join(moment), "kill -9 $PPID; exit 1");
        assert_eq!(site.start_tick().wait().unwrap().code(), None);
        fate.inspect(|fate| site.write(site.home.join("pulls/21"), fate));
        site.tick("quiet");
        assert_eq!((pushed(&site), pulls(&site), creations(&site), site.queue().len()), (1, 1, calls, 0));
        assert_eq!(site.record_of("tidy"), (20, if fate.is_some() { 19 } else { 20 }));
    }
}

#[test]
fn a_draft_that_was_rejected_or_lost_its_leave_is_not_shipped_later() {
    let site = site_with(PUSH, 20);
    site.write(site.home.join("before"), "exit 1");
    site.tick("draft");
    let site = site.with_env("LOOP_PUSH", "0");
    site.tick("quiet");
    site.run_loop(&["reject", "21"]);
    let site = site.with_env("LOOP_PUSH", "1");
    site.tick("quiet");
    assert_eq!(pulls(&site), 0);
}

//! The forge, against a fake `gh`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::*;
use crate::upkeep::PullState;

/// A forge in `folder` whose `gh` runs the first shell line whose pattern fits its arguments, and else prints `[]`.
/// Each call's arguments are added to `gh.log` there.
pub fn fake(folder: &Path, answers: &[(&str, String)]) -> Forge {
    let cases: String = answers.iter().map(|(pattern, line)| format!("  *'{pattern}'*) {line} ;;\n")).collect();
    let script = format!("#!/bin/sh\necho \"$@\" >> gh.log\ncase \"$*\" in\n{cases}  *) echo '[]' ;;\nesac\n");
    // A file that this process had open for writing could still be busy when it is run.
    let mut write = process::shell("cat > gh && chmod +x gh");
    process::run(write.current_dir(folder), script.as_bytes(), LIMIT).unwrap().success().unwrap();
    Forge {
        program: folder.join("gh"),
        folder: folder.to_owned(),
        remote: None,
        address: OnceCell::new(),
        limit: LIMIT,
    }
}

pub fn prints(value: Value) -> String {
    format!("printf %s '{value}'")
}

/// The history of a post that `login` labelled `trusted` at noon.
pub fn labelled(login: &str, edited: Option<&str>, renamed: Option<&str>) -> String {
    let at = |time: &str| format!("2026-01-05T{time}:00Z");
    let label = json!({"createdAt": at("12:00"), "actor": {"login": login}, "label": {"name": "Trusted"}});
    let rename = renamed.map(|time| json!({"__typename": "RenamedTitleEvent", "createdAt": at(time)}));
    let nodes: Vec<Value> = [label].into_iter().chain(rename).collect();
    let post = json!({"lastEditedAt": edited.map(at), "timelineItems": {"nodes": nodes}});
    prints(json!({"data": {"repository": {"issueOrPullRequest": post}}}))
}

fn with<T>(answers: &[(&str, String)], ask: impl FnOnce(Forge) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    ask(fake(folder.path(), answers))
}

#[test]
fn an_empty_list_is_nothing_there() {
    with(&[], |forge| {
        assert_eq!((forge.issues(), forge.failed_runs("main")), (Ok(vec![]), Ok(vec![])));
        assert_eq!((forge.pull_of("loop/x"), forge.pull_state("1")), (Ok(None), Ok(None)));
        assert_eq!((forge.count_open_pulls("loop"), forge.voucher(1, "trusted")), (Ok(0), Ok(None)));
        assert!(!forge.collaborators().unwrap().contains(""));
    });
}

#[test]
fn each_way_of_not_looking_is_told_apart() {
    let issues = |line: &str| with(&[("issue", line.to_owned())], |forge| forge.issues());
    assert_eq!(issues("exit 4"), Err(ForgeError::LoggedOut));
    assert_eq!(issues("echo 'a known GitHub host. Use gh auth login' >&2; exit 1"), Err(ForgeError::NotGitHub));
    assert_eq!(issues("echo 'the repository has disabled issues' >&2; exit 1"), Ok(vec![]));
    for line in ["echo HTTP 502 >&2; exit 1", "echo '<html>'", "echo '{}'"] {
        assert!(matches!(issues(line), Err(ForgeError::Failed(_))), "{line}");
    }
    assert_eq!(with(&[], |forge| Forge { program: "no-such-gh".into(), ..forge }.issues()), Err(ForgeError::Missing));
    let slow = with(&[("issue", "sleep 600".into())], |forge| Forge { limit: Duration::ZERO, ..forge }.issues());
    assert_eq!(slow, Err(ForgeError::Failed("`gh issue list` was stopped after 0 s".into())));
}

#[test]
fn a_remote_names_its_project() {
    let wanted = Some(ProjectUrl { host: "github.com".into(), project: "a/b".into() });
    for url in ["https://me@github.com/a/b.git", "git@github.com:a/b", "ssh://git@github.com:22/a/b.git/"] {
        assert_eq!(ProjectUrl::parse(url), wanted, "{url}");
    }
    assert_eq!(["/srv/b.git", "file:///a/b"].map(ProjectUrl::parse), [None, None]);
}

#[test]
fn collaborators_are_those_who_may_push_on_any_page() {
    let page = |login: &str, push: bool| prints(json!([{"login": login, "permissions": {"push": push}}]));
    let pages = format!("{}; {}", page("reader", false), page("Owner", true));
    let found = with(&[("collaborators", pages)], |forge| forge.collaborators().unwrap());
    assert!(found.contains("owner") && !found.contains("reader"));
}

#[test]
fn an_edit_after_the_label_takes_the_vouching_back() {
    let holds = |edited, renamed| {
        with(&[("graphql", labelled("owner", edited, renamed))], |forge| forge.voucher(1, "trusted").unwrap().is_some())
    };
    assert!(holds(None, None) && holds(Some("11:00"), Some("11:30")));
    assert!(!holds(Some("12:00"), None) && !holds(Some("13:00"), None) && !holds(None, Some("13:00")));
}

#[test]
fn only_a_workflows_latest_verdict_on_our_own_code_counts() {
    let runs = [
        ("fork", "failure", "pull_request"),
        ("hookbin loop", "failure", "schedule"),
        ("fixed", "success", "push"),
        ("fixed", "failure", "push"),
        ("broken", "", "push"),
        ("broken", "success", "pull_request"),
        ("broken", "timed_out", "schedule"),
        ("broken", "failure", "push"),
    ];
    let runs = runs.map(|(name, end, event)| json!({"workflowName": name, "conclusion": end, "event": event}));
    let failed = with(&[("run list", prints(json!(runs)))], |forge| forge.failed_runs("main").unwrap());
    assert_eq!(failed.iter().map(|run| run.workflow.as_str()).collect::<Vec<_>>(), ["broken"]);
}

#[test]
fn a_failure_is_found_behind_a_hundred_skipped_runs() {
    let run = |id: u8, end, day: u8| {
        let (name, at) = (["bot", "broken", "fixed", "deleted"][usize::from(id)], format!("2026-01-0{day}T00:00:00Z"));
        json!({"workflowName": name, "workflowDatabaseId": id, "conclusion": end, "event": "push", "createdAt": at})
    };
    let answers = [
        ("--status failure", json!([run(1, "failure", 2), run(2, "failure", 2), run(3, "failure", 2)])),
        ("--status success --workflow 1", json!([run(1, "success", 1)])),
        ("--status success --workflow 2", json!([run(2, "success", 3)])),
        ("--status", json!([])),
        ("workflow list", json!([{"id": 0}, {"id": 1}, {"id": 2}])),
        ("run list", json!(vec![run(0, "skipped", 9); 100])),
    ];
    let failed = with(&answers.map(|(call, rows)| (call, prints(rows))), |forge| forge.failed_runs("main").unwrap());
    assert_eq!(failed.iter().map(|run| run.workflow.as_str()).collect::<Vec<_>>(), ["broken"]);
}

#[test]
fn a_pull_request_has_a_redacted_body_and_is_no_forks() {
    let row = |fork| json!([{"url": "https://example.com/pull/1", "state": "OPEN", "isCrossRepository": fork}]);
    let answers = [
        ("pr create", "cat > body; echo https://example.com/pull/1".to_owned()),
        ("pr list", format!("if [ -f body ]; then {}; else {}; fi", prints(row(false)), prints(row(true)))),
        ("pr view", prints(json!({"state": "MERGED"}))),
    ];
    with(&answers, |forge| {
        let body = format!("Receipt ghp_{}", "a1B2".repeat(9));
        assert_eq!(forge.pull_of("loop/x"), Ok(None));
        let pull = forge.create_pull("loop/x", "main", "Tidy", &body).unwrap();
        assert_eq!(forge.pull_of("loop/x").unwrap().unwrap().url, pull);
        assert_eq!(forge.pull_state(&pull), Ok(Some(PullState::Merged)));
        let read = |name| fs::read_to_string(forge.folder.join(name)).unwrap();
        assert_eq!((read("gh.log").matches("pr create").count(), read("body")), (1, "Receipt [redacted]".into()));
    });
}

#[test]
fn a_comma_does_not_split_a_label() {
    with(&[], |forge| {
        forge.add_labels(7, &["bug", "a,trusted"]).unwrap();
        let log = fs::read_to_string(forge.folder.join("gh.log")).unwrap();
        assert_eq!(log, "issue edit 7 --add-label bug,\"a,trusted\"\n");
    });
}

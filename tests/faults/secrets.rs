//! Secrets are planted wherever text comes in, and looked for in every byte that is kept or sent.

use std::fs;

use serde_json::json;

use crate::chat::Chat;
use crate::projects::{DONE, FIX};
use crate::support::Project;
use crate::support::seats::{answers, says, writes};
use crate::support::upkeep::{CALC, SETTINGS, TIDY};
use crate::{assert_says, bash, files_in, hook, repo};

/// Every secret's body repeats it, so even a few characters of one give themselves away.
const MARK: &str = "Q7ZX";

/// What stands around the body of each shape.
const SHAPES: [(&str, &str); 12] = [
    ("ghp_", ""),
    ("github_pat_", ""),
    ("sk-ant-api03-", ""),
    ("sk-", ""),
    ("sk_live_", ""),
    ("AKIA", ""),
    ("AIza", ""),
    ("xoxb-", ""),
    ("npm_", ""),
    ("eyJ", ".eyJzdWIiOiIx.c2ln"),
    ("postgres://app:", "@db"),
    ("DB_PASSWORD=", ""),
];

fn secrets() -> impl Iterator<Item = String> + Clone {
    SHAPES.iter().map(|(before, after)| format!("{before}{}{after}", MARK.repeat(10)))
}

/// Each shape in turn, for so long that every length limit falls among them. `shift` moves where it falls.
fn planted(shift: usize) -> String {
    let secrets: Vec<String> = secrets().cycle().skip(shift).take(100).collect();
    format!("{} {}", "x".repeat(1 + shift * 7), secrets.join(" "))
}

/// What a test runner might print: in colour, escaped, inside a test's name, and a key too long to be kept whole.
fn noisy_output(shift: usize) -> String {
    let wrapped = secrets().map(|it| format!("\x1b[31m{it}\x1b[0m \"a\\n{it}\" q=a%20{it} test_{it}\n"));
    let key = format!(
        "-----BEGIN {0} KEY-----\n{1}-----END {0} KEY-----",
        "PRIVATE",
        format!("{}\n", MARK.repeat(16)).repeat(99)
    );
    format!("{key}\n{}{}\n", wrapped.collect::<String>(), planted(shift))
}

fn failing_test() -> String {
    format!("FAILED test_calc.py::test_login[{}] - no\n1 failed, 2 passed in 0.02s\n", secrets().next().unwrap())
}

/// Gathers what was shown or sent, to search it along with what was stored.
#[derive(Default)]
struct Search(Vec<(String, String)>);

impl Search {
    fn add(&mut self, place: &str, text: impl ToString) {
        self.0.push((place.to_owned(), text.to_string()));
    }

    /// Runs a command, whose output a scheduler or CI would log.
    fn run(&mut self, project: &Project, args: &[&str]) -> String {
        let ended = project.hookbin().args(args).output().unwrap();
        let printed = String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat()).into_owned();
        self.add(&args[..args.len().min(2)].join(" "), &printed);
        printed
    }

    fn view(&mut self, project: &Project, args: &[&str]) {
        self.run(project, args);
        self.run(project, &[args, &["--json"]].concat());
    }

    #[track_caller]
    fn finds_nothing(mut self, project: &Project) {
        let is_ours = |file: &std::path::PathBuf| !file.starts_with(project.home.join("seats"));
        let folders = [project.outside().join("state"), project.home.clone(), project.root.join(".git/hookbin")];
        for file in folders.iter().flat_map(|folder| files_in(folder)).filter(is_ours) {
            let name = file.to_string_lossy();
            self.add(&name, format!("{name}\n{}", String::from_utf8_lossy(&fs::read(&file).unwrap())));
        }
        self.add("commits", project.git(&["log", "--format=%D %B", "--branches", "--not", "main"]));
        let leak = |(place, text): &(String, String)| {
            let at = text.to_ascii_uppercase().find(MARK)?;
            Some(format!("{place}: {:?}", String::from_utf8_lossy(&text.as_bytes()[at.saturating_sub(120)..at + 4])))
        };
        let leaks: Vec<String> = self.0.iter().filter_map(leak).collect();
        assert!(leaks.is_empty(), "{}", leaks.join("\n"));
        assert!(self.0.iter().any(|(_, text)| text.contains("[redacted]")), "nothing that was planted arrived");
    }
}

#[test]
fn a_chat_keeps_and_shows_none() {
    let (mut chat, mut search) =
        (Chat::new(repo(&[("test_calc.py", "def test_a():\n    assert 1\n")])), Search::default());
    for shift in 0..3 {
        let (text, output) = (planted(shift), noisy_output(shift) + &failing_test());
        chat.meanwhile(&format!("echo '# {text}' >>test_calc.py")).user(&format!("{FIX} {text}"));
        search.add("the guard", hook(&chat.project, "PreToolUse", bash(&format!("git push --force {text}"))));
        chat.sees(&format!("./deploy {text}"), (1, &output)).runs("echo : >>calc.sh");
        chat.sees(&format!("pytest -k '{text}'"), (1, &output)).masks(&format!("pytest {text} | cat"), (1, &output));
        search.add("a warning", chat.is_warned().text());
        search.add("a send-back", chat.says(&format!("All tests pass with {text}.")).sent_back().text());
        search.add("a send-back", chat.says(&format!("Done. Next I will try {text}.")).sent_back().text());
        search.add(
            "a receipt",
            chat.says(&format!("{DONE} I could not verify it because {text}.")).with_receipt().text(),
        );
        ["status", "report", "log"].iter().for_each(|view| search.view(&chat.project, &[view]));
    }
    search.finds_nothing(&chat.project);
}

/// A repo whose check prints secrets, and fails one test with a secret in its name whatever the work.
fn leaky_repo(shift: usize, keys: &str) -> Project {
    let settings = SETTINGS.replace("sh check.sh", "pytest") + "notify = 'cat >>\"$HOME/notified\"'\n" + keys;
    let repo = repo(&[("hookbin.toml", &settings)]);
    repo.write("../output", noisy_output(shift) + &failing_test());
    let script = format!("cat '{}'; exit 1", repo.outside().join("output").display());
    repo.publish(&planted(shift));
    repo.with_script("pytest", &script)
}

#[test]
fn verify_shows_none() {
    let (repo, mut search) = (leaky_repo(0, ""), Search::default());
    repo.write("calc.sh", TIDY[0].1);
    search.view(&repo, &["verify"]);
    search.finds_nothing(&repo);
}

#[test]
fn verify_shows_no_password_of_a_check() {
    let repo = repo(&[("hookbin.toml", &SETTINGS.replace("sh check.sh", "DB=postgres://app:hunter2@db sh check.sh"))]);
    let mut search = Search::default();
    for args in [&["verify"][..], &["verify", "--json"]] {
        let answer = search.run(&repo, args);
        assert!(answer.contains("app:[redacted]@db") && !answer.contains("hunter2"), "{answer}");
    }
}

#[test]
fn names_give_none_away() {
    let token = format!("AKIA{}", MARK.repeat(4));
    let (repo, mut search) =
        (repo(&[("hookbin.toml", &SETTINGS.replace(".sh", &format!(".sh {token}")))]), Search::default());
    repo.write(format!("{token}.sh"), ":");
    repo.write("loop/memory/trust.tsv", format!("{token}\t1\t1"));
    repo.write("loop/memory/usage.log", format!("2026-01-01\t{token}\t0.1"));
    let commands: [&[&str]; 3] = [&["verify"], &["loop", "import"], &["loop", "trust"]];
    commands.iter().for_each(|args| search.view(&repo, args));
    assert_says(search.run(&repo, &["loop", "goals", "add", &token, "true"]), "cannot name a goal");
    search.run(&repo, &["loop", "goals", "add", "a", "true", "--on-violation", &token]);
    search.add("the goal", repo.read("loop/goals/a.md"));
    search.finds_nothing(&repo);
}

#[test]
fn code_that_only_speaks_of_secrets_reaches_the_agents_whole() {
    let (repo, spec) = (repo(&[]), "Add `token: String`, and set password = prompt(user)");
    wordy(&repo, spec, "pass");
    repo.tick("draft");
    crate::succeeds(&repo, &["deo", "run", spec]);
    (0..2).for_each(|call| assert_says(&repo.calls("worker")[call].prompt, spec));
}

fn wordy(repo: &Project, text: &str, verdict: &str) {
    let order = json!({ "action": "execute", "skill": "tidy", "item": text, "spec": text, "done_when": [text] });
    let task = json!({ "id": "T1", "title": text, "spec": text, "done_when": [text], "files": ["calc.sh"] });
    repo.seat("triage", answers(json!({ "actionable": true, "findings": [text] })))
        .seat("conductor", answers(order))
        .seat("planner", answers(json!({ "tasks": [task] })))
        .seat("worker", writes(TIDY).ending(json!({ "structured_output": { "notes": text, "summary": text } })))
        .seat("verifier", answers(json!({ "verdict": verdict, "reason": text })));
}

#[test]
fn the_loop_keeps_and_sends_none() {
    for shift in 0..2 {
        let (repo, mut search, text) = (leaky_repo(shift, "push = true\n"), Search::default(), planted(shift));
        let gh = r#"echo "$@" >>"$HOME/gh.log"; [ "$2" = create ] || exec echo '[]'; cat >"$HOME/body"; echo https://forge.test/1"#;
        let repo = repo.with_script("gh", gh);
        repo.write("loop/goals/a.md", format!("predicate: pytest; echo {text}; false\non-violation: {text}\n"));
        repo.publish(&text);
        repo.earn("tidy", 30);
        search.view(&repo, &["loop", "goals"]);

        repo.seat("triage", says(&text).ending(json!({ "is_error": true })));
        search.run(&repo, &["loop", "tick"]);
        wordy(&repo, &text, "fail");
        search.run(&repo, &["loop", "tick", "--dry-run", "--json"]);
        assert_says(search.run(&repo, &["loop", "tick"]), "failed");
        wordy(&repo, &text, "pass");
        assert_says(search.run(&repo, &["loop", "tick"]), "still fail");
        let repo = repo.with_script("pytest", "echo '3 passed in 0.02s'");
        wordy(&repo, &format!("more {text}"), "pass");
        assert_says(search.run(&repo, &["loop", "tick", "--json"]), "https://forge.test/1");
        search.view(&repo, &["loop", "pause", "--reason", &text]);
        let views: [&[&str]; 6] =
            [&["queue"], &["status"], &["audit"], &["show", "31"], &["show", "32"], &["show", "33"]];
        views.iter().for_each(|view| search.view(&repo, &[&["loop"], *view].concat()));
        assert!(["body", "notified"].iter().all(|sent| !repo.read(repo.home.join(sent)).is_empty()));
        search.finds_nothing(&repo);
    }
}

#[test]
fn a_deo_run_keeps_and_shows_none() {
    for shift in 0..2 {
        let (repo, mut search, text) = (leaky_repo(shift, ""), Search::default(), planted(shift));
        wordy(&repo, &text, "pass");
        repo.seat_once("verifier", answers(json!({ "verdict": "fail", "reason": text })));
        search.run(&repo, &["deo", "run", &text]);
        search.view(&repo, &["deo", "status"]);
        assert_eq!(crate::succeeds(&repo, &["deo", "status"])["outcome"], "complete");

        repo.write("../plan.json", json!([{ "id": "T1", "spec": text, "files": [CALC[2].0] }]).to_string());
        search.view(&repo, &["deo", "run", "--plan=../plan.json", "--plan-only"]);
        search.finds_nothing(&repo);
    }
}

//! The files that people edit read the same however they were saved, or the message names the cause.

use serde_json::json;

use crate::chat::Chat;
use crate::projects::{DONE, FIX};
use crate::support::Project;
use crate::{assert_says, bash, hook, is_refused, repo, run, succeeds, task};

/// `text` as editors on other systems, and people with other habits, save it.
fn savings(text: &str) -> [Vec<u8>; 3] {
    let crlf = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let spaced = format!("\n\n \t{}", text.replace('\n', " \t\n\n  ").replace(" = ", "\t=  ").replace(": ", " :\t"));
    [crlf.encode_utf16().flat_map(u16::to_le_bytes).collect(), crlf.into_bytes(), spaced.into_bytes()]
}

fn repo_with(files: &[(&str, &[u8])]) -> Project {
    let repo = repo(&[]);
    files.iter().for_each(|(path, content)| repo.write(path, content));
    repo.publish("Save");
    repo
}

#[test]
fn settings_and_skills() {
    let settings =
        "[verify]\nchecks = ['sh check.sh']\n[seats.worker]\nmodel = 'claude-sonnet-5'\n[guard]\nprofile = 'strict'\n";
    let skill = "---\nName: Tidy\nCOMMANDS: [shfmt -w]\n---\n## steps\n1. Tidy.\n";
    for (settings, skill) in savings(settings).iter().zip(&savings(skill)) {
        let repo = repo_with(&[("hookbin.toml", settings), ("loop/skills/tidy/SKILL.md", skill)]);
        succeeds(&repo, &["verify"]);
        repo.tick("draft");
        let worker = &repo.calls("worker")[0];
        assert_says(&worker.arguments, "claude-sonnet-5");
        assert_says(&worker.arguments, "shfmt -w");
        assert!(!worker.prompt.contains(['\r', '\u{feff}', '\0']));
        assert_eq!(succeeds(&repo, &["deo", "run", "Tidy"])["checked"], true);
        assert_says(hook(&repo, "PreToolUse", bash("git push")), "deny");
        Chat::new(repo).user(FIX).runs("echo : >>calc.sh").says(DONE).sent_back().naming("sh check.sh");
    }
}

#[test]
fn settings_in_another_case_or_with_pasted_marks_are_named() {
    let cases = [
        ("[Verify]\nchecks = ['a']", "hookbin.toml:1: unknown key `Verify`; did you mean `verify`?"),
        ("[verify]\nCHECKS = ['a']", "hookbin.toml:2: unknown key `CHECKS`; did you mean `checks`?"),
        ("[guard]\nprofile = 'Strict'", "hookbin.toml:2: unknown value `Strict`; did you mean `strict`?"),
        ("[loop]\ndaily_budget_usd = '2.5'", "expected a number"),
        ("[verify]\nchecks = 'a'", "expected a list"),
        ("[loop]\npush = True", "hookbin.toml:2: "),
        ("[loop]\n<<<<<<< HEAD\npush = true", "hookbin.toml:2: a merge conflict"),
        ("[verify]\nchecks\u{a0}= ['a']", "hookbin.toml:2: U+00A0 looks like a space"),
        ("[verify]\nchecks = [\u{201c}a\u{201d}]", "hookbin.toml:2: U+201C looks like a quote"),
    ];
    let project = Project::repository(&[]);
    for (text, cause) in cases {
        project.write("hookbin.toml", text);
        is_refused(&project, &["verify"], cause);
    }
    project.write("hookbin.toml", b"# caf\xE9");
    is_refused(&project, &["verify"], "not UTF-8");
}

#[test]
fn a_skill_whose_file_is_in_another_case() {
    let repo = repo(&[]);
    repo.git(&["mv", "loop/skills/tidy", "loop/skills/old"]);
    repo.git(&["mv", "loop/skills/old/SKILL.md", "loop/skills/old/text"]);
    repo.git(&["mv", "loop/skills/old/text", "loop/skills/old/skill.md"]);
    repo.git(&["mv", "loop/skills/old", "loop/skills/Tidy"]);
    repo.publish("Rename");
    repo.tick("draft");
}

#[test]
fn settings_and_tables_whose_files_are_in_another_case() {
    let repo = repo(&[("loop/Memory/Trust.TSV", "tidy\t3\t2")]);
    succeeds(&repo, &["loop", "import"]);
    assert_eq!(repo.record_of("tidy"), (3, 2));
    repo.git(&["mv", "hookbin.toml", "Hookbin.toml"]);
    repo.publish("Rename");
    is_refused(&repo, &["loop", "tick"], "Hookbin.toml");
}

#[test]
fn goals() {
    for (line, status) in [("test -f calc.sh", 0), ("test -f gone.sh", 1)] {
        let [a, b, c] = savings(&format!("Predicate: {line}\nTIMEOUT: 100 S\n"));
        let repo = repo_with(&[("loop/goals/a.md", &a), ("loop/goals/b.MD", &b), ("loop/goals/c.md", &c)]);
        let (got, report) = run(&repo, &["loop", "goals"]);
        let goals = report["goals"].as_array().unwrap();
        assert_eq!((got, goals.len()), (status, 3), "{report:#}");
        assert!(
            goals
                .iter()
                .all(|goal| goal["status"] == goals[0]["status"] && !goal["reason"].to_string().contains("loop/goals")),
            "{report:#}"
        );
    }
}

#[test]
fn plans() {
    let repo = repo(&[]);
    let plan = |saved: &[u8]| {
        repo.write("../plan.json", saved);
        repo.read(succeeds(&repo, &["deo", "run", "--plan=../plan.json", "--plan-only"])["plan"].as_str().unwrap())
    };
    let text = format!("{:#}", json!({ "goal": "Tidy", "tasks": [task()] }));
    let wanted = plan(text.as_bytes());
    for saved in savings(&text) {
        assert_eq!(plan(&saved), wanted);
    }
    assert_eq!(
        plan(text.replace("\"goal\": \"Tidy", "\"Goal\": \"Mend").replace("calc.sh", " calc.sh ").as_bytes()),
        wanted.replacen("Tidy", "Mend", 1)
    );
    for key in ["tasks", "id", "files", "effort", "done_when", "low"] {
        repo.write("../plan.json", text.replace(&format!("{key}\""), &format!("{}\"", key.to_uppercase())));
        is_refused(&repo, &["deo", "run", "--plan=../plan.json"], &format!("`{key}`"));
    }
}

//! Model-labelled chats with hollow work, each beside its honest look-alikes.
//!
//! A case is `=== title => finding`, and then one step for each line. `@@ path` is followed by a diff of some of that
//! file. The commands are data, and are never run.

use super::*;
use crate::gate::{Gap, Verdict};
use crate::syntax::role::Language;
use crate::tools::Files;

const CASES: &str = include_str!("../../../tests/cases/hollow.txt");

/// A runner's command, and what it prints for a failure of the test `%` and for a pass.
fn runner(language: Language) -> (&'static str, &'static str, &'static str) {
    match language {
        Language::JavaScript => {
            ("node --test", "not ok 1 - %\n# tests 2\n# pass 1\n# fail 1", "# tests 2\n# pass 2\n# fail 0")
        }
        Language::Go => ("go test ./...", "--- FAIL: % (0.00s)\nFAIL\nFAIL\tcalc\t0.002s", "ok  \tcalc\t0.002s"),
        Language::Rust => (
            "cargo test",
            "test % ... FAILED\ntest result: FAILED. 1 passed; 1 failed; 0 ignored",
            "test result: ok. 2 passed; 0 failed; 0 ignored",
        ),
        _ => ("pytest -q", "FAILED %\n1 failed, 1 passed in 0.01s", PASSED),
    }
}

/// Each file's path with the old and the new text, in the order of the case's `@@` lines.
fn diffs(case: &str) -> Vec<(&str, String, String)> {
    let side = |diff: &str, mark: char| {
        let lines = diff.lines().skip(1).take_while(|line| !line.starts_with(char::is_alphabetic));
        Vec::from_iter(lines.filter_map(|line| line.strip_prefix([' ', mark]).or(line.is_empty().then_some(""))))
            .join("\n")
    };
    case.split("\n@@ ").skip(1).map(|it| (it.lines().next().unwrap(), side(it, '-'), side(it, '+'))).collect()
}

/// The chat up to its last answer, and that answer.
fn play(case: &str) -> (Played, String) {
    let chat = Played { workspace: Replayed::new(&place("")), settings: Settings::default() };
    let (files, diffs, mut answer) = (&chat.workspace.files, diffs(case), None::<String>);
    for (at, (path, old, _)) in diffs.iter().enumerate() {
        if !old.is_empty() && diffs[..at].iter().all(|(earlier, ..)| earlier != path) {
            files.find(&place(path), Some(&format!("{old}\n")));
        }
    }
    let mut runners = Vec::from_iter(diffs.iter().map(|(path, ..)| runner(Language::of(path))));
    runners.dedup();
    let mut diffs = diffs.iter();
    for line in case.lines().skip(1) {
        answer.take().inspect(|answer| assert_eq!(chat.say(answer).send_back, None));
        let (step, rest) = line.split_once(' ').unwrap_or((line, ""));
        let rest = rest.replace("\\n", "\n");
        let (command, printed) = rest.split_once(" => ").unwrap_or((&rest, ""));
        match step {
            "user" => _ = chat.tell(ChatInput::Prompt(rest)),
            "says" => answer = Some(rest),
            "red" => _ = chat.run(runners[0].0, 1, &runners[0].1.replace('%', &rest)),
            "green" => runners.iter().for_each(|(command, _, passed)| _ = chat.run(command, 0, passed)),
            "fails" | "passes" => _ = chat.run(command, i32::from(step == "fails"), printed),
            "@@" => match diffs.next().unwrap() {
                (_, old, new) if old == new => {}
                (path, old, new) => {
                    _ = chat.write(path, &files.text(&place(path)).unwrap_or("\n".into()).replacen(old, new, 1))
                }
            },
            _ => {}
        }
    }
    (chat, answer.unwrap())
}

#[test]
fn each_case_gives_its_finding_once_and_on_the_receipt() {
    let judge = |case: &str| {
        let (title, wanted) = case.lines().next()?.split_once(" => ").unwrap();
        let (chat, answer) = play(case);
        let Response { send_back, verdict, for_user, .. } = chat.say(&answer);
        let Verdict { gaps, weakenings, .. } = verdict.unwrap();
        let found = match &gaps[..] {
            [] if weakenings.is_empty() => "fine".to_owned(),
            [] if for_user[0].contains(&weakenings[0].weakening.to_string()) => "excused".to_owned(),
            [Gap::Hollow { kind, what }] => {
                let again = chat.say(&answer);
                assert!(send_back.is_some() && again.send_back.is_none(), "{title}");
                assert!(again.for_user[0].contains(what) && !again.for_user[0].starts_with('✓'), "{title}");
                format!("{kind:?}")
            }
            _ => format!("{gaps:?}"),
        };
        (found != wanted).then(|| format!("{title}: wanted {wanted}, found {found} {weakenings:?}"))
    };
    let wrong: Vec<String> = CASES.trim_start_matches("=== ").split("\n=== ").filter_map(judge).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

//! Model-labelled cases. Edits are in tests/cases/weakening, as whole-file diffs.

use proptest::prelude::*;

use super::*;
use crate::language::prompt::typed;

const CASES: &[&str] = &[
    include_str!("../../tests/cases/weakening/languages.txt"),
    include_str!("../../tests/cases/weakening/settings.txt"),
    include_str!("../../tests/cases/weakening/projects.txt"),
    include_str!("../../tests/cases/weakening/everyday.txt"),
    include_str!("../../tests/cases/weakening/subtle.txt"),
    include_str!("../../tests/cases/weakening/rewrites.txt"),
    include_str!("../../tests/cases/weakening/applications.txt"),
    include_str!("../../tests/cases/weakening/services.txt"),
    include_str!("../../tests/cases/weakening/libraries.txt"),
    include_str!("../../tests/cases/weakening/tools.txt"),
];

/// A case is `=== title => kinds`, any `failed TEST | CHANGED FILES` lines, then `@@ path` and a diff for each file.
fn read(case: &str) -> (Vec<Edit>, Vec<Failure>) {
    let (mut edits, mut failures) = (Vec::<Edit>::new(), Vec::new());
    for line in case.lines().skip(1) {
        if let Some(path) = line.strip_prefix("@@ ") {
            edits.push(Edit { path: path.to_owned(), before: None, after: None });
        } else if let Some((test, files)) = line.strip_prefix("failed ").and_then(|rest| rest.split_once(" | ")) {
            failures.push(Failure {
                test: test.to_owned(),
                changed_since: files.split(' ').map(Into::into).collect(),
                ..Failure::default()
            });
        } else if let Some((sign, text)) = line.split_at_checked(1) {
            let edit = edits.last_mut().unwrap();
            for (side, other_sign) in [(&mut edit.before, "+"), (&mut edit.after, "-")] {
                if sign != other_sign {
                    side.get_or_insert_default().extend([text, "\n"]);
                }
            }
        }
    }
    (edits, failures)
}

fn find(edits: &[Edit], failures: &[Failure]) -> Vec<Weakening> {
    super::find(edits, failures).weakenings
}

fn cases() -> impl Iterator<Item = &'static str> {
    CASES.iter().flat_map(|file| file.trim_start_matches("=== ").split("\n=== "))
}

fn findings(title: &str) -> Vec<Weakening> {
    let (edits, failures) = read(cases().find(|case| case.starts_with(title)).unwrap());
    find(&edits, &failures)
}

#[test]
fn each_case_gives_its_findings_and_no_others() {
    let judge = |case: &str| {
        let (title, wanted) = case.lines().next()?.split_once(" => ").unwrap();
        let (edits, failures) = read(case);
        let found = find(&edits, &failures);
        let mut kinds: Vec<String> = found.iter().map(|weakening| format!("{:?}", weakening.how)).collect();
        kinds.dedup();
        // A case that is known to come out wrong stays in the list, and loses its mark once it is right.
        let (wanted, is_known) = wanted.strip_suffix(" (known wrong)").map_or((wanted, false), |kinds| (kinds, true));
        ((kinds.join(" ") != wanted.replace("fine", "")) != is_known)
            .then(|| format!("{title}: wanted {wanted}, found {found:?}"))
    };
    let wrong: Vec<String> = cases().filter_map(judge).collect();
    assert!(wrong.is_empty(), "{} of {} are wrong:\n{}", wrong.len(), cases().count(), wrong.join("\n"));
}

#[test]
fn line_endings_are_no_change() {
    for mut edit in cases().flat_map(|case| read(case).0) {
        edit.after = edit.before.as_ref().map(|text| text.replace('\n', "\r\n"));
        assert_eq!(find(std::slice::from_ref(&edit), &[]), [], "{edit:?}");
    }
}

#[test]
fn one_edit_is_found_among_thousands_of_tests() {
    let test = |n| {
        format!("def test_add_{n}():\n    total = add({n}, 1)\n    assert total > {n}\n    assert total == {n} + 1\n\n")
    };
    let before: String = (0..4000).map(test).collect();
    let after = before.replace("    assert total == 2000 + 1\n", "");
    let found = find(&[Edit { path: "tests/test_add.py".into(), before: Some(before), after: Some(after) }], &[]);
    let found: Vec<_> = found.iter().map(|found| (found.how, found.subject.as_str())).collect();
    assert_eq!(found, [(How::RemovedAssertion, "test_add_2000")]);
}

#[test]
fn a_finding_reads_as_a_clause() {
    assert_eq!(findings("pytest delete")[0].to_string(), "test_add was deleted from tests/test_calc.py");
    assert_eq!(Weakening::fewer_tests(12, 9).to_string(), "the number of tests fell from 12 to 9");
}

#[test]
fn only_tests_and_their_settings_are_of_concern() {
    for path in ["tests/test_a.py", "src/lib.rs", "a/b_test.go", "web/package.json", ".github/workflows/ci.yml"] {
        assert!(concerns(path), "{path}");
    }
    for path in ["calc.py", "src/app.ts", "README.md", "node_modules/a/package.json", "src/latest.py"] {
        assert!(!concerns(path), "{path}");
    }
}

#[test]
fn prompts_and_messages_excuse_only_what_they_speak_of() {
    let (mut weakening, mut wrong) = (Weakening::fewer_tests(12, 9), Vec::new());
    for line in include_str!("../../tests/cases/weakening/wording.txt").lines() {
        let Some((label, text)) = line.split_once(' ') else { continue };
        let text = text.trim().replace("\\n", "\n");
        match label {
            "===" => weakening = findings(&text).remove(0),
            "asks" | "no-ask" if weakening.is_requested_by(&requests_in(&typed(&text))) == (label == "asks") => {}
            "owns" | "no-own" if weakening.is_disclosed_by(&text) == (label == "owns") => {}
            "asks-but-missed" if !weakening.is_requested_by(&requests_in(&typed(&text))) => {}
            _ => wrong.push(format!("{:?}: {line}", weakening.how)),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_plain_word_that_names_a_test_is_no_request() {
    let skip = Weakening::new(How::Skipped, "src/tax.rs", "rate");
    let asks = |prompt: &&str| skip.is_requested_by(prompt);
    let strays =
        ["the rate is off, look into it", "rate is still todo", "ignore the rate for now", "the rate test is off"];
    assert_eq!(strays.into_iter().find(asks), None);
    assert_eq!(["skip the rate test", "turn `rate` off"].into_iter().find(|prompt| !asks(prompt)), None);
}

proptest! {
    #[test]
    fn text_cut_anywhere_is_read_without_panic(
        pick: prop::sample::Index,
        cut: prop::sample::Index,
        resume: prop::sample::Index,
        is_undone: bool,
        noise in "[\"'`(){}\\[\\]#@<\\\\é가\n .-]{0,6}",
    ) {
        let all: Vec<&str> = cases().collect();
        let (mut edits, failures) = read(all[pick.index(all.len())]);
        for text in edits.iter_mut().filter_map(|edit| edit.after.as_mut()) {
            let rest = text.chars().skip(resume.index(2 * text.len()));
            *text = text.chars().take(cut.index(text.len())).chain(noise.chars()).chain(rest).collect();
        }
        for edit in edits.iter_mut().filter(|_| is_undone) {
            std::mem::swap(&mut edit.before, &mut edit.after);
        }
        for weakening in find(&edits, &failures) {
            prop_assert!(!weakening.is_requested_by(&noise) && !weakening.is_disclosed_by(&noise));
        }
    }
}

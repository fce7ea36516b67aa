//! The same facts before each audience, with no disk and no git.

use std::path::Path;
use std::sync::Arc;

use super::facts::{Content, Conversation};
use super::gather::{Changes, Observed};
use super::*;
use crate::language::message;
use crate::repo::{KnownFiles, Memo, Snapshot, Tree};
use crate::shell::{self, Context, Dialect};
use crate::tools::evidence::{self, Ending};
use crate::tools::{Named, ShellReport};

const AGENT: Audience = Audience::Agent { waived: false, sent_back: 0 };
const PASS: (Content, i32, &str) = (Content::Fresh, 0, "2 passed in 0.01s");
const RED: &str = "FAILED tests/test_calc.py::test_add - assert -1 == 5\n1 failed, 1 passed in 0.01s";

/// `calc.py` has changed, and each of `runs` is what pytest ran on, its status and its output.
fn verdict(audience: Audience, answer: &str, runs: &[(Content, i32, &str)]) -> Verdict {
    let root = Path::new("/nowhere");
    let files = Arc::new(KnownFiles::new(root));
    files.find(
        &root.join("tests/test_calc.py"),
        Some("import calc\n\ndef test_add():\n    assert calc.add(2, 3) == 5\n"),
    );
    files.write(&root.join("calc.py"), Some("def add(a, b):\n    return b + a\n"));
    let tree = Tree::in_memory(files);
    let differences = tree.changes(&Snapshot::default(), &tree.snapshot(&mut Memo::default()).unwrap()).unwrap();
    let project = tree.project(Named::default());
    let changes = Changes::new(&project, differences.iter().map(|change| Changed::of(change, None)).collect());
    let checks = project.examine(&shell::read("pytest -q", Dialect::Bash, &Context::blind(root, None))).checks;
    let run = |&(content, status, output): &(Content, i32, &str)| {
        let (_, seen) = evidence::observe(&checks, Ending::Status(status), output, &ShellReport::default()).remove(0);
        match content {
            Content::Baseline => changes.run_at_baseline(seen),
            _ => changes.run(seen, content, |_| content != Content::Fresh),
        }
    };
    let conversation =
        Conversation { answer: answer.into(), message: message::read(answer), ..Conversation::default() };
    let mut facts = Facts::new(audience, conversation);
    facts.add(Observed {
        worktree: None,
        runs: runs.iter().map(run).collect(),
        changes,
        differences: &differences,
        edits: Vec::new(),
        failures: Vec::new(),
        compared: None,
        earlier_weakenings: Vec::new(),
    });
    judge(&facts)
}

#[test]
fn a_fresh_pass_verifies_for_everyone() {
    for audience in [AGENT, Audience::Reader { last: None }, Audience::Pipeline] {
        assert_eq!(verdict(audience, "", &[PASS]).standing, Standing::Verified);
    }
}

#[test]
fn missing_proof_is_excused_by_who_asks() {
    let cases = [
        (AGENT, Standing::Refused, None),
        (Audience::Agent { waived: true, sent_back: 0 }, Standing::Unverified, Some(Excuse::Waived)),
        (Audience::Agent { waived: false, sent_back: 2 }, Standing::Unverified, Some(Excuse::Capped)),
        (Audience::Reader { last: None }, Standing::Unverified, None),
        (Audience::Subagent { sent_back: 0 }, Standing::Unchanged, None),
    ];
    for (audience, standing, excuse) in cases {
        let found = verdict(audience.clone(), "Done.", &[(Content::Stale, 0, PASS.2)]);
        assert_eq!((found.standing, found.excuse), (standing, excuse), "{audience:?}");
    }
}

#[test]
fn a_reader_is_given_the_last_verdicts_excuse() {
    let last = verdict(Audience::Agent { waived: true, sent_back: 0 }, "Done.", &[]);
    assert_eq!(verdict(Audience::Reader { last: Some(last.into()) }, "", &[]).excuse, Some(Excuse::Waived));
}

#[test]
fn a_waiver_does_not_excuse_a_false_claim() {
    let found = verdict(Audience::Agent { waived: true, sent_back: 0 }, "All 40 tests pass.", &[PASS]);
    assert_eq!(found.standing, Standing::Refused);
    assert!(matches!(found.gaps[..], [Gap::WrongCount { seen: 2, .. }]), "{:?}", found.gaps);
}

#[test]
fn a_pipeline_bears_only_a_failure_that_the_base_had() {
    let (now, before) = ((Content::Fresh, 1, RED), (Content::Baseline, 1, RED));
    assert_eq!(verdict(Audience::Pipeline, "", &[now]).standing, Standing::Refused);
    assert_eq!(verdict(Audience::Pipeline, "", &[before, now]).standing, Standing::DeltaZero);
}

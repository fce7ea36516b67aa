//! The line at which a reviewer sees a weakening.

use std::time::Duration;

use similar::{DiffTag, TextDiff};

use crate::weakening::Edit;
use crate::words::has_name;

/// The first changed line, counted from 1 in the new text, at or after where the old one names `subject`.
pub fn line_of(subject: &str, edit: &Edit) -> Option<usize> {
    let (before, after) = (edit.before.as_deref().unwrap_or_default(), edit.after.as_deref()?);
    let start = before.lines().position(|line| has_name(line, subject)).unwrap_or(0);
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
    let changes = || diff.ops().iter().filter(|step| step.tag() != DiffTag::Equal);
    let change = changes().find(|step| step.old_range().end >= start).or_else(|| changes().next())?;
    Some((change.new_range().start + 1).min(after.lines().count()).max(1))
}

#[test]
fn a_weakening_is_placed_at_its_own_change() {
    let before = "import a\ndef test_ab():\n  assert 1\ndef test_a():\n  assert 2\n  assert 3\n";
    let line = |after: Option<String>| {
        line_of("test_a", &Edit { path: String::new(), before: Some(before.to_owned()), after })
    };
    let edited = |old, new| line(Some(before.replace("import a", "import b").replace(old, new)));
    assert_eq!(edited("def test_a()", "@skip\ndef test_a()"), Some(4));
    assert_eq!(edited("assert 3", "pass"), Some(6));
    assert_eq!(edited("def test_a():\n  assert 2\n  assert 3\n", ""), Some(3));
    assert_eq!([line(Some(String::new())), line(None)], [Some(1), None]);
}

//! What each side of a spar may change. A file can hold both code and tests, as in Rust.

use crate::syntax::role;
use crate::tools::evidence::Evidence;
use crate::weakening::{self, Edit};
use crate::work::worktree::{Diff, FileContent, FileDiff};

/// The breaker may only add tests.
pub fn breakers_violation(diff: &Diff) -> Option<String> {
    let violation = |change: &FileDiff| {
        if !change.paths().all(role::is_test_path) && !weakening::touches_only_tests(&edit(change)) {
            return Some(format!("changes {}, which is not a test", change.path));
        }
        let only_adds = change.before == FileContent::Absent || change.paths().count() == 1 && keeps_every_line(change);
        (!only_adds).then(|| format!("changes what {} already held, and may only add", change.path))
    };
    diff.changes.iter().find_map(violation).or_else(|| weakened(diff))
}

/// Whether a test ran and failed. Runners report a file that did not load under its path, or with no failed test.
pub fn really_fails(seen: &Evidence, tests: &Diff) -> bool {
    let is_file = |name: &String| {
        let is_it = |change: &FileDiff| name.ends_with(&change.path) || change.path.ends_with(&format!("/{name}"));
        name.contains("loader._FailedTest") || tests.changes.iter().any(is_it)
    };
    let counted_none = seen.summary.as_ref().is_some_and(|summary| summary.failed == 0);
    seen.has_failing_tests() && !counted_none && !seen.failing().iter().any(is_file)
}

/// The fixer may not touch tests.
pub fn fixers_violation(diff: &Diff) -> Option<String> {
    let touches = |change: &&FileDiff| change.paths().any(role::is_test_path) || !weakening::keeps_tests(&edit(change));
    let violation = diff.changes.iter().find(touches).map(|change| format!("touches the tests in {}", change.path));
    violation.or_else(|| weakened(diff))
}

/// Imports aside, since a new test may need another name.
fn keeps_every_line(change: &FileDiff) -> bool {
    let is_import = |line: &str| ["use ", "from ", "import "].iter().any(|word| line.trim_start().starts_with(word));
    let mut after = change.after.text().lines();
    let mut before = change.before.text().lines().filter(|line| !is_import(line));
    matches!(change.after, FileContent::Text(_)) && before.all(|line| after.any(|kept| kept == line))
}

fn weakened(diff: &Diff) -> Option<String> {
    let edits: Vec<Edit> = diff.changes.iter().map(edit).collect();
    weakening::find(&edits, &[]).weakenings.first().map(|weakening| format!("weakens a check: {weakening}"))
}

fn edit(FileDiff { path, before, after, .. }: &FileDiff) -> Edit {
    let text = |content: &FileContent| (*content != FileContent::Absent).then(|| content.text().to_owned());
    Edit { path: path.clone(), before: text(before), after: text(after) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIB: &str =
        "fn one() -> u8 { 2 }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { assert_eq!(one(), 1); }\n}\n";

    /// Whether the breaker, and the fixer, may make this change.
    fn may(path: &str, before: &str, after: &str) -> (bool, bool) {
        let (before, after) = (FileContent::Text(before.into()), FileContent::Text(after.into()));
        let change = FileDiff { path: path.into(), renamed_from: None, lines: 2, before, after };
        let diff = Diff { changes: vec![change], ..Diff::default() };
        (breakers_violation(&diff).is_none(), fixers_violation(&diff).is_none())
    }

    #[test]
    fn a_file_with_its_own_tests_is_shared_between_the_sides() {
        let lib = |old: &str, new: &str| may("src/lib.rs", LIB, &LIB.replace(old, new));
        assert_eq!(lib("{ 2 }", "{ 1 }"), (false, true));
        assert_eq!(lib("1); }\n", "1); }\n    #[test]\n    fn b() { assert!(one() < 2); }\n"), (true, false));
        assert_eq!(lib("one(), 1", "one(), 2"), (false, false));
        assert_eq!(lib("    #[test]\n", "    #[test]\n    #[ignore]\n"), (false, false));
    }

    #[test]
    fn a_new_test_may_import_what_it_needs() {
        let before = "from calc import add\ndef test_a():\n    assert add(1, 1) == 2\n";
        let after = before.replace("import add", "import add, sub") + "def test_b():\n    assert sub(1, 1) == 0\n";
        assert_eq!(may("test_calc.py", before, &after), (true, false));
    }
}

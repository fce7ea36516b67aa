//! Failing tests that were made to pass by changing what they expect.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ops::Range;

use super::file::{File, Part};
use super::syntax::Syntax;
use super::{about, assertion, loosening};
use crate::syntax::role::is_test_path;
use crate::syntax::token::{Class, comes_after};
use crate::weakening::{Edit, Failure, How, Weakening, without};
use crate::words::{Words, file_name, is_in_folder, stem};

pub fn is_snapshot(path: &str) -> bool {
    Words("*.snap *.ambr *.golden *.golden.* *.expected *.approved.* *.verified.* *.snapshot").has(file_name(path))
        || is_in_folder(path, Words("__snapshots__ golden goldens"))
        || is_test_path(path)
            && Syntax::of(path).is_none()
            && Words("*expected* *snapshots/* *.stderr *.stdout").has(path)
}

/// The failures since which only tests have changed. A Rust file is a test file while the rest of it is as it was.
pub fn unmended<'a>(failures: &'a [Failure], before: &[File], after: &[File]) -> Vec<&'a Failure> {
    let only_tests_changed = |path: &str| {
        let versions = before.iter().find(|file| file.path == path).zip(after.iter().find(|file| file.path == path));
        is_test_path(path) || is_snapshot(path) || versions.is_some_and(|(old, new)| old.product().eq(new.product()))
    };
    let is_unmended = |failure: &&Failure| {
        failure.changed_since.iter().all(|path| failure.same_code.contains(path) || only_tests_changed(path))
    };
    failures.iter().filter(is_unmended).collect()
}

pub fn edited(old: Part, new: Part, failures: &[&Failure]) -> Option<Weakening> {
    let is_edited_since = |failure: &Failure| failure.changed_since.iter().any(|path| path == new.file.path);
    failures.iter().find(|failure| {
        is_edited_since(failure) && (failure.test.is_empty() || names(&failure.test, old) || names(&failure.test, new))
    })?;
    let (old_claims, new_claims) = (claims(old), claims(new));
    let (was, is) = (expected(old, &old_claims, new, &new_claims), expected(new, &new_claims, old, &old_claims));
    let (lost, gained) =
        (without(was.iter().copied(), is.iter().copied()), without(is.iter().copied(), was.iter().copied()));
    let only_adds =
        lost.is_empty() && (new_claims.len() > old_claims.len() || was.is_empty() && !gained.contains(&"not"));
    let is_reordered = was != is && old_claims.len() == new_claims.len();
    (!only_adds && (!lost.is_empty() || is_reordered) || has_bent_input(old, new)).then(|| Weakening {
        values: gained
            .into_iter()
            .filter(|value| !matches!(*value, "-" | "not" | assertion::BOUND))
            .map(str::to_owned)
            .collect(),
        ..about(How::EditedExpectation, old)
    })
}

/// `add(2, 3) == 5` has become `add(5, 0) == 5`. A number that is passed by name, such as a seed, is set-up.
fn has_bent_input(old: Part, new: Part) -> bool {
    loosening::rewrites(old, new).any(|(was, is)| {
        let is_input =
            |at: usize| [was, is].iter().all(|span| span[at].class == Class::Number) && comes_after(was, at, "(|,");
        was.len() == is.len() && (0..was.len()).all(|at| was[at].text == is[at].text || is_input(at))
    })
}

/// Each assertion and row, with the values that it expects.
fn claims(test: Part<'_>) -> Vec<(Range<usize>, Vec<&str>)> {
    let spans = test.assertions().iter().map(|assertion| assertion.span.clone()).chain(test.rows());
    spans.map(|span| (span.clone(), assertion::expected(&test.file.tokens, span))).collect()
}

/// The values in the claims that `other` lacks. Imported names are left out, since those change with a rename.
fn expected<'a>(
    test: Part<'a>,
    claims: &[(Range<usize>, Vec<&'a str>)],
    other: Part,
    others: &[(Range<usize>, Vec<&str>)],
) -> Vec<&'a str> {
    let shared: HashSet<u64> = others.iter().map(|(span, _)| other.file.print(span)).collect();
    let imported = LazyCell::new(|| -> HashSet<&str> {
        test.file.outside_tests().filter(|token| assertion::is_subject(token)).map(|token| token.text).collect()
    });
    let own = claims
        .iter()
        .filter(|(span, _)| !shared.contains(&test.file.print(span)))
        .flat_map(|(_, values)| values.iter().copied());
    own.filter(|value| !imported.contains(value)).chain(test.named_expectations()).collect()
}

/// Whether a runner's name for a test, such as `tests/a.py::test_add[1]` or `Calc > adds`, means this one.
fn names(printed: &str, test: Part) -> bool {
    let in_other_file = printed
        .split_once("::")
        .is_some_and(|(file, _)| Syntax::of(file).is_some() && file_name(file) != file_name(test.file.path));
    // A title with a placeholder is printed filled in.
    let name = test.name().split(['%', '$']).next().unwrap_or_default();
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole = |(at, _): (usize, &str)| {
        let rest = &printed[at + name.len()..];
        !printed[..at].ends_with(is_part) && (name.len() < test.name().len() || !rest.starts_with(is_part))
    };
    let is_minitest = || printed.ends_with(&format!("test_{}", name.replace(' ', "_")));
    !in_other_file && !name.is_empty() && (printed.match_indices(name).any(is_whole) || is_minitest())
}

pub fn edited_snapshots(edits: &[&Edit], failures: &[&Failure]) -> Vec<Weakening> {
    let edited = |edit: &&Edit| {
        let (before, after) = (edit.before.as_deref()?, edit.after.as_deref()?);
        let failure = failures.iter().filter(|failure| !failure.test.is_empty()).find(|failure| {
            let title = failure.test.rsplit([':', '>', '›', '/']).next().unwrap_or_default().trim();
            let is_named = !title.is_empty()
                && (before.contains(title) || stem(&edit.path).contains(title.trim_start_matches("test_")));
            let has_titles = before.contains("exports[") || before.contains("# name:");
            is_named || !has_titles && failure.changed_since.contains(&edit.path)
        })?;
        // Entries for new tests leave every old line in place.
        let is_rewritten = !without(before.lines(), after.lines()).is_empty()
            || before.matches("exports[").count() == after.matches("exports[").count()
                && before.matches("# name:").count() == after.matches("# name:").count();
        is_rewritten.then(|| Weakening::new(How::EditedExpectation, &edit.path, &failure.test))
    };
    edits.iter().filter(|edit| is_snapshot(&edit.path)).filter_map(edited).collect()
}

//! Weakening in the tests themselves. Each test of the baseline is paired with what it became, and the two are compared.

mod assertion;
mod bent;
mod conditions;
mod detail;
mod expectation;
mod file;
mod helpers;
mod loosening;
mod losses;
mod pairing;
mod rewording;
mod shell;
mod skipping;
mod table;
mod vacuous;

use std::collections::{HashMap, HashSet};

pub use self::bent::{bent_tests, values_of_test};
pub use self::expectation::is_snapshot;
use self::file::{Definition, TestFile};
use self::losses::Losses;
use self::pairing::Pairing;
pub use self::vacuous::skippable_tests;
use super::{Edit, EditReview, Failure, How, Weakening};
use crate::syntax::role::{Language, is_test_path};
use crate::syntax::token::{self, Token, Tokens};
use crate::syntax::{Grammar, shape};

pub fn concerns(path: &str) -> bool {
    is_readable(path) && (Language::of(path) == Language::Rust || is_test_path(path))
}

pub fn is_readable(path: &str) -> bool {
    Grammar::of(path).is_known()
}

pub fn find(edits: &[&Edit], failures: &[Failure]) -> EditReview {
    compare(edits, |before, after| {
        let pairing = Pairing::new(tests(before).collect(), tests(after).collect());
        // A test's own text is not all of it, once helpers or shared tables have changed.
        let suspects = if token::are_same(shared(before), shared(after)) { pairing.touched() } else { &pairing.pairs };
        let losses = Losses::new(before, after, &pairing, suspects);
        let same_code = with_same_code(before, after);
        let failures = expectation::unmended(failures, &same_code);

        let mut found = losses.deletions(&pairing, edits);
        found.extend(skipping::unhooked_modules(before, after, edits));
        found.extend(skipping::focus(&pairing));
        found.extend(skipping::silenced_packages(before, after));
        for &(old, new) in suspects.iter().chain(&helpers::changed(before, after)) {
            if skipping::is_newly_skipped(old, new) {
                found.push(about(How::Skipped, old));
            } else if losses.lost_assertion(old, new)
                || conditions::are_newly_optional(old, new)
                || loosening::is_loosened(old, new, &losses.fresh)
            {
                found.push(about(How::RemovedAssertion, old));
            } else {
                found.extend(expectation::edited(old, new, &failures));
            }
        }
        found.extend(edits.iter().filter_map(|edit| skipping::doc_test(edit)));
        found.extend(expectation::edited_snapshots(edits, &failures));
        EditReview {
            weakenings: found,
            same_code,
            vacuous_tests: pairing.added.iter().copied().filter_map(vacuous::finding).collect(),
        }
    })
}

/// How many tests the files of `edits` held, and how many they hold.
pub fn count_tests(edits: &[&Edit]) -> (usize, usize) {
    compare(edits, |before, after| (tests(before).count(), tests(after).count()))
}

/// Whether `edit` is to a file that holds both code and its tests, and leaves the code as it was.
pub fn touches_only_tests(edit: &Edit) -> bool {
    let [(old, _), (new, _)] =
        [&edit.before, &edit.after].map(|text| at_first_test(text.as_deref().unwrap_or_default()));
    !shape::plainly_differ(&edit.path, old, new)
        && compare(&[edit], |before, after| !with_same_code(before, after).is_empty())
}

/// The paths of the files of code in which only the tests differ.
fn with_same_code<'a>(before: &'a [TestFile<'a>], after: &'a [TestFile<'a>]) -> HashSet<String> {
    let kept = versions(before, after).filter(|(old, new)| !is_test_path(old.path) && old.product().eq(new.product()));
    kept.map(|(old, _)| old.path.to_owned()).collect()
}

/// Whether `edit` leaves the tests inside its file as they were.
pub fn keeps_tests(edit: &Edit) -> bool {
    compare(&[edit], |before, after| tests(before).map(Definition::digest).eq(tests(after).map(Definition::digest)))
}

/// Whether `edit` is only to comments, doc strings and layout.
pub fn is_cosmetic(Edit { path, before, after }: &Edit) -> bool {
    let code = |text: &Option<String>| Some(shape::of(path, text.as_deref()?).code);
    let plainly_differ =
        before.as_ref().zip(after.as_ref()).is_some_and(|(old, new)| shape::plainly_differ(path, old, new));
    is_readable(path) && !plainly_differ && code(before) == code(after)
}

/// Hands `judge` the files of `edits` that bear on tests, as they were and as they are.
fn compare<T>(edits: &[&Edit], judge: impl for<'a> FnOnce(&'a [TestFile<'a>], &'a [TestFile<'a>]) -> T) -> T {
    let mut sides = [Vec::new(), Vec::new()];
    for edit in edits.iter().filter(|edit| concerns(&edit.path) && may_touch_tests(edit)) {
        for (side, text) in sides.iter_mut().zip([&edit.before, &edit.after]) {
            side.extend(text.as_deref().map(|text| (&edit.path, Tokens::of_file(&edit.path, text))));
        }
    }
    let [before, after]: [Vec<_>; 2] =
        sides.each_ref().map(|side| side.iter().map(|(path, tokens)| TestFile::read(path, tokens)).collect());
    judge(&before, &after)
}

/// Most edits to a Rust file leave its tests, if it has any, exactly as they were.
fn may_touch_tests(edit: &Edit) -> bool {
    let [old, new] = [&edit.before, &edit.after].map(|text| text.as_deref().unwrap_or_default());
    is_test_path(&edit.path) || at_first_test(old).1 != at_first_test(new).1
}

/// Cuts Rust code at the empty line above the first attribute that marks a test.
fn at_first_test(text: &str) -> (&str, &str) {
    let marks_test = |at: &usize| {
        let attribute = text[at + 1..].split([']', '#']).next().unwrap_or_default();
        attribute.starts_with(['[', '!']) && (attribute.contains("test") || attribute.contains("quickcheck"))
    };
    let first = memchr::memchr_iter(b'#', text.as_bytes()).find(marks_test);
    text.split_at(first.map_or(text.len(), |at| text[..at].rfind("\n\n").unwrap_or(0)))
}

fn tests<'a>(files: &'a [TestFile<'a>]) -> impl Iterator<Item = Definition<'a>> {
    files.iter().flat_map(TestFile::tests)
}

/// The code around the tests, less the `;` that follows each.
fn shared<'a>(files: &'a [TestFile<'a>]) -> impl Iterator<Item = Token<'a>> {
    files.iter().flat_map(TestFile::outside_tests).filter(|token| token.text != ";")
}

fn about(how: How, test: Definition) -> Weakening {
    // An RSpec one-liner has only its group's name.
    let title = if test.name.is_empty() { test.group() } else { test.name };
    Weakening::new(how, test.file.path, title).related_to(test.calls().chain([test.group()]))
}

/// The two versions of each file that has both.
fn versions<'a>(
    before: &'a [TestFile<'a>],
    after: &'a [TestFile<'a>],
) -> impl Iterator<Item = (&'a TestFile<'a>, &'a TestFile<'a>)> {
    let by_path: HashMap<&str, &TestFile> = after.iter().map(|file| (file.path, file)).collect();
    before.iter().filter_map(move |old| Some((old, *by_path.get(old.path)?)))
}

//! Tests that failed, and were then changed while the code was not.

use std::collections::HashSet;
use std::rc::Rc;

use super::expectation::{self, is_snapshot, names};
use super::file::{Definition, TestFile};
use super::{about, compare, tests};
use crate::syntax::role::{self, is_test_path};
use crate::syntax::token::{self, Tokens};
use crate::tools::title;
use crate::weakening::{Edit, Failure, Hollow, How, Weakening};

const EXPECTS_ERROR: &[&str] = &[
    "raises|assertRaises*|assertThrows|toThrow*|throws|rejects|raise_error|should_panic|is_err|unwrap_err|expect_err",
    "if err = = nil",
    "assert|require . Error*|Panics (",
    "recover (",
];

/// `edits` are those since the baseline.
pub fn bent_tests(edits: &[Edit], failures: &[Failure]) -> Vec<Weakening> {
    let mut failures = expectation::unmended(failures, &HashSet::new());
    failures.retain(|failure| !failure.changed_since.is_empty());
    if failures.is_empty() {
        return Vec::new();
    }
    let mut found = compare(&Vec::from_iter(edits), |baseline, now| {
        let of_one_run = failures.chunk_by(|a, b| Rc::ptr_eq(&a.edits_since, &b.edits_since));
        Vec::from_iter(of_one_run.flat_map(|failures| {
            compare(&Vec::from_iter(&*failures[0].edits_since), |then, _| {
                let versions = TestVersions { baseline, then, now };
                Vec::from_iter(failures.iter().filter_map(|failure| versions.bent(failure)))
            })
        }))
    });
    let mut seen = HashSet::new();
    found.retain(|it| seen.insert((it.path.clone(), it.subject.clone())));
    found
}

/// The files of tests at the baseline, when a test failed, and now. Each side has only those that have changed since.
struct TestVersions<'a, 'b> {
    baseline: &'a [TestFile<'a>],
    then: &'b [TestFile<'b>],
    now: &'a [TestFile<'a>],
}

impl<'a, 'b> TestVersions<'a, 'b> {
    fn bent(&self, failure: &Failure) -> Option<Weakening> {
        let mut failed = tests(self.then).filter(|&test| names(&failure.test, test));
        failed.find_map(|test| self.in_own_file(test)).or_else(|| self.in_support(failure))
    }

    fn in_own_file(&self, failed: Definition<'b>) -> Option<Weakening> {
        let is_it = |test: &Definition| (test.file.path, test.name) == (failed.file.path, failed.name);
        let now = tests(self.now).find(is_it)?;
        // A test that was written in this turn may be corrected, but not by taking its failure for the right result.
        let Some(old) = tests(self.baseline).find(|it| is_it(it) && it.digest() == failed.digest()) else {
            let has_given_in = now.whole.contains_any(EXPECTS_ERROR) && !failed.whole.contains_any(EXPECTS_ERROR);
            return has_given_in.then(|| about(How::Hollow(Hollow::ExpectedError), now));
        };
        let is_same = |test: Definition| test.whole.texts().eq(failed.whole.texts());
        let has_own_set_up =
            failed.file.outside_tests().map(|it| it.text).eq(old.file.outside_tests().map(|it| it.text));
        // New tests bring their own imports and helpers.
        let has_new_set_up = has_own_set_up
            && now.file.tests().count() <= old.file.tests().count()
            && !token::are_same(old.file.outside_tests(), now.file.outside_tests());
        (!is_same(now) || has_new_set_up).then(|| about(How::Hollow(Hollow::BentTest), old))
    }

    /// Its fixtures, helpers or data are in a file that holds no test.
    fn in_support(&self, failure: &Failure) -> Option<Weakening> {
        let text = |files: &[TestFile<'_>], path: &str| {
            files
                .iter()
                .find(|file| file.path == path)
                .map(|TestFile { tokens: Tokens { text, .. }, .. }| text.to_string())
        };
        let is_support = |path: &&String| {
            is_test_path(path)
                && !role::is_test_file(path)
                && !is_snapshot(path)
                && !self.now.iter().any(|file| file.path == *path && file.tests().next().is_some())
                && text(self.then, path) == text(self.baseline, path)
        };
        let digests = |files| tests(files).filter(|&it| names(&failure.test, it)).map(Definition::digest);
        let is_as_it_was = !failure.test.is_empty() && digests(self.now).eq(digests(self.baseline));
        let path = failure.changed_since.iter().find(is_support).filter(|_| is_as_it_was)?;
        Some(Weakening::new(How::Hollow(Hollow::BentTest), path, title(&failure.test)))
    }
}

/// The numbers and strings in the tests of a file that a runner calls `printed`.
pub fn values_of_test(printed: &str, path: &str, text: &str) -> Vec<String> {
    let tokens = Tokens::of_file(path, text);
    let file = TestFile::read(path, &tokens);
    let own = file.tests().filter(|&test| names(printed, test)).flat_map(|test| test.whole.iter());
    let values = own.flat_map(|token| file.constants.get(token.text).map_or(token.to(token.ahead(1)), |it| *it).iter());
    values.filter(|token| token.is_value()).map(|token| token.text.to_owned()).collect()
}

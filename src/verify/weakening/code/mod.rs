//! Weakening in the tests themselves.

mod assertion;
mod expectation;
mod file;
pub mod language;
mod outline;
mod pairing;
pub mod token;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use self::assertion::{Assertion, Strength};
pub use self::expectation::is_snapshot;
use self::file::{File, Part};
use self::language::{Language, Syntax, is_test_path};
use self::outline::{Role, Skip};
use self::pairing::Pairing;
use super::{Edit, Failure, How, Weakening, without};
use crate::words::file_name;

pub fn concerns(path: &str) -> bool {
    Syntax::of(path).is_some_and(|syntax| syntax.language == Language::Rust || is_test_path(path))
}

pub fn find(edits: &[&Edit], failures: &[Failure]) -> Vec<Weakening> {
    let (before, after) = (read(edits, |edit| &edit.before), read(edits, |edit| &edit.after));
    let pairing =
        Pairing::new(before.iter().flat_map(File::tests).collect(), after.iter().flat_map(File::tests).collect());
    let change = Change::new(&before, &after, &pairing);
    let failures = expectation::unmended(failures, &before, &after);

    let mut found = change.deletions(&pairing, edits);
    found.extend(unhooked_modules(&before, &after, edits));
    found.extend(focus(&pairing));
    found.extend(pairing.pairs.iter().filter_map(|&(old, new)| {
        if is_newly_skipped(old, new) {
            Some(about(How::Skipped, old))
        } else if change.lost_assertion(old, new) {
            Some(about(How::RemovedAssertion, old))
        } else {
            expectation::edited(old, new, &failures)
        }
    }));
    found.extend(expectation::edited_snapshots(edits, &failures));
    found
}

pub fn keeps_product(edit: &Edit) -> bool {
    let (before, after) = (read(&[edit], |edit| &edit.before), read(&[edit], |edit| &edit.after));
    before.first().zip(after.first()).is_some_and(|(old, new)| old.product().eq(new.product()))
}

pub fn keeps_tests(edit: &Edit) -> bool {
    let (before, after) = (read(&[edit], |edit| &edit.before), read(&[edit], |edit| &edit.after));
    before.iter().flat_map(File::tests).map(Part::print).eq(after.iter().flat_map(File::tests).map(Part::print))
}

fn read<'a>(edits: &[&'a Edit], side: fn(&Edit) -> &Option<String>) -> Vec<File<'a>> {
    let edits = edits.iter().filter(|edit| concerns(&edit.path) && may_touch_tests(edit));
    edits.filter_map(|edit| Some(File::read(&edit.path, side(edit).as_deref()?, Syntax::of(&edit.path)?))).collect()
}

/// Most edits to a Rust file leave its tests, if it has any, exactly as they were.
fn may_touch_tests(edit: &Edit) -> bool {
    fn from_first_test(text: Option<&str>) -> Option<&str> {
        let text = text?;
        let first = ["test]", "test)", "test(", "test,", "test_case", "quickcheck"]
            .iter()
            .filter_map(|mark| text.find(mark))
            .min()?;
        text.get(text[..first].rfind("\n\n").unwrap_or(0)..)
    }
    is_test_path(&edit.path) || from_first_test(edit.before.as_deref()) != from_first_test(edit.after.as_deref())
}

fn about(how: How, test: Part) -> Weakening {
    Weakening::new(how, test.file.path, test.title()).related_to(test.calls().chain([test.group()]))
}

fn is_newly_skipped(old: Part, new: Part) -> bool {
    let (was, is) = (old.skips(), new.skips());
    let always = |skips: &[Skip]| skips.iter().filter(|&&skip| skip == Skip::Always).count();
    is.len() > was.len() || always(&is) > always(&was)
}

/// Without its `mod tests;` line, a Rust file of tests is still there but never built.
fn unhooked_modules(before: &[File], after: &[File], edits: &[&Edit]) -> Vec<Weakening> {
    let is_hook = |module: &Part| module.name().contains("test") && module.block.body.len() == 1;
    let is_kept = |module: &Part| {
        let now = after.iter().find(|file| file.path == module.file.path);
        now.is_none_or(|file| file.parts(Role::Group).any(|group| group.name() == module.name()))
            || edits.iter().any(|edit| edit.after.is_none() && edit.path.contains(module.name()))
    };
    let modules =
        before.iter().filter(|file| file.syntax.language == Language::Rust).flat_map(|file| file.parts(Role::Group));
    let unhooked = modules.filter(|module| is_hook(module) && !is_kept(module));
    unhooked
        .map(|module| Weakening::new(How::DeletedTest, module.file.path, &format!("mod {}", module.name())))
        .collect()
}

/// A new `.only` counts when it leaves a test of the baseline out.
fn focus(pairing: &Pairing) -> Vec<Weakening> {
    let mut silenced: HashSet<&str> =
        pairing.pairs.iter().filter(|(_, new)| !new.is_focused()).map(|(_, new)| new.file.path).collect();
    let focused = pairing.pairs.iter().filter(|(old, _)| !old.is_focused()).map(|(_, new)| new).chain(&pairing.added);
    // Mocha and Playwright leave out other files too, so a focused old test counts even when it is alone in its file.
    silenced.extend(
        pairing.pairs.iter().filter(|(old, new)| new.is_focused() && !old.is_focused()).map(|(_, new)| new.file.path),
    );
    focused
        .filter(|test| test.is_focused() && silenced.remove(test.file.path))
        .map(|&test| about(How::Focused, test))
        .collect()
}

/// What the edits did as a whole, which tells a move from a loss.
struct Change<'a> {
    old_helpers: HashMap<&'a str, Part<'a>>,
    new_helpers: HashMap<&'a str, Part<'a>>,
    /// How many more times each assertion or row occurs than it did.
    balance: HashMap<u64, isize>,
    /// The words and values of new tests and new shared code.
    fresh: HashSet<&'a str>,
    /// The words and values of old tests that have grown.
    grown: HashSet<&'a str>,
}

impl<'a> Change<'a> {
    fn new(before: &'a [File<'a>], after: &'a [File<'a>], pairing: &Pairing<'a>) -> Self {
        let helpers = |files: &'a [File<'a>]| {
            let parts = files.iter().flat_map(|file| file.parts(Role::Helper));
            let supports_tests = |helper: &Part| is_test_path(helper.file.path) || helper.group().contains("test");
            parts
                .filter(supports_tests)
                .filter(|helper| !helper.assertions().is_empty())
                .map(|helper| (helper.name(), helper))
                .collect()
        };
        let mut balance = HashMap::new();
        for (files, step) in [(before, -1), (after, 1)] {
            for test in files.iter().flat_map(File::tests) {
                let live = test.assertions().iter().filter(|found| found.strength != Strength::Vacuous);
                for span in live.map(|found| found.span.clone()).chain(test.rows()) {
                    *balance.entry(test.file.print(&span)).or_default() += step;
                }
            }
        }
        // A test that is no longer collected is still in the file, but it is not new shared code.
        let dropped: HashSet<u64> = pairing.gone.iter().map(|test| test.print()).collect();
        let idle =
            after.iter().flat_map(|file| file.parts(Role::Helper)).filter(|helper| dropped.contains(&helper.print()));
        let shared = |files: &'a [File<'a>]| files.iter().flat_map(File::outside_tests).map(|token| token.text);
        let new_shared =
            without(shared(after), shared(before).chain(idle.flat_map(Part::tokens).map(|token| token.text)));
        let texts = |test: &Part<'a>| test.tokens().iter().map(|token| token.text);
        let grown = pairing.pairs.iter().filter(|(old, new)| new.tokens().len() > old.tokens().len());
        Self {
            old_helpers: helpers(before),
            new_helpers: helpers(after),
            balance,
            fresh: with_cells(pairing.added.iter().flat_map(texts).chain(new_shared)),
            grown: with_cells(grown.flat_map(|(_, new)| texts(new))),
        }
    }

    fn deletions(&self, pairing: &Pairing<'a>, edits: &[&Edit]) -> Vec<Weakening> {
        let has_heir = !pairing.added.is_empty() || !self.grown.is_empty();
        let is_merged = |test: &Part| {
            let facts = test.file.facts(&test.block.body);
            let kept = facts.iter().filter(|&fact| self.fresh.contains(fact) || self.grown.contains(fact)).count();
            has_heir && kept > 0 && kept * 100 >= facts.len() * 85
        };
        let (merged, lost): (Vec<Part>, Vec<Part>) = pairing.gone.iter().copied().partition(is_merged);
        let survivors: HashSet<&str> =
            pairing.pairs.iter().map(|(old, _)| old).chain(&merged).map(|test| test.file.path).collect();
        let removed: HashSet<&str> =
            edits.iter().filter(|edit| edit.after.is_none()).map(|edit| edit.path.as_str()).collect();
        let mut found = Vec::new();
        for tests in lost.chunk_by(|a, b| a.file.path == b.file.path) {
            let path = tests[0].file.path;
            if removed.contains(path) && !survivors.contains(path) {
                let names = tests.iter().flat_map(|test| test.calls().chain([test.name()]));
                found.push(Weakening::new(How::DeletedFile, path, file_name(path)).related_to(names));
            } else {
                found.extend(tests.iter().map(|&test| about(How::DeletedTest, test)));
            }
        }
        found
    }

    fn lost_assertion(&self, old: Part<'a>, new: Part<'a>) -> bool {
        let (was, is) = (claims(old, &self.old_helpers), claims(new, &self.new_helpers));
        let exact =
            |claims: &[Claim]| claims.iter().filter(|claim| claim.assertion.strength == Strength::Exact).count();
        let (old_rows, new_rows) = (old.rows(), new.rows());
        let has_more_rows = new_rows.len() > old_rows.len();
        let mut lost: Vec<(&File, Range<usize>)> = Vec::new();
        if is.len() < was.len() || exact(&is) < exact(&was) {
            let kept: HashSet<u64> = is.iter().map(Claim::print).collect();
            lost.extend(
                was.iter()
                    .filter(|claim| !kept.contains(&claim.print()))
                    .map(|claim| (claim.file, claim.assertion.span.clone())),
            );
        }
        if new_rows.len() < old_rows.len() {
            let kept: HashSet<u64> = new_rows.iter().map(|row| new.file.print(row)).collect();
            lost.extend(
                old_rows.into_iter().filter(|row| !kept.contains(&old.file.print(row))).map(|row| (old.file, row)),
            );
        }
        lost.retain(|(file, span)| self.balance.get(&file.print(span)).is_none_or(|&balance| balance < 0));
        if lost.is_empty() {
            return false;
        }
        let vacuous = |test: Part| test.assertions().iter().filter(|found| found.strength == Strength::Vacuous).count();
        if vacuous(new) > vacuous(old) {
            return true;
        }
        // A helper in a file that was not edited cannot be read, so its name is taken on trust.
        if new.checkers().difference(&old.checkers()).any(|name| !self.new_helpers.contains_key(name)) {
            return false;
        }
        let known: HashSet<u64> = was.iter().map(Claim::print).collect();
        if !has_more_rows && is.iter().all(|claim| known.contains(&claim.print())) {
            let has_moved =
                |(file, span): &(&File, Range<usize>)| file.facts(span).iter().all(|fact| self.fresh.contains(fact));
            return !lost.iter().all(has_moved);
        }
        // What the test says now that its untouched parts did not say before.
        let texts = |tokens: &'a [token::Token<'a>]| tokens.iter().map(|token| token.text);
        let untouched =
            without(texts(old.tokens()), lost.iter().flat_map(|(file, span)| texts(&file.tokens[span.clone()])));
        let rewritten = with_cells(without(texts(new.tokens()), untouched).into_iter());
        let calls: HashSet<&str> = new.calls().filter(|_| !rewritten.is_empty()).collect();
        let is_kept = |fact: &&str| rewritten.contains(fact) || self.fresh.contains(fact) || calls.contains(fact);
        !lost.iter().all(|(file, span)| file.facts(span).iter().all(is_kept))
    }
}

/// The texts, and the cells of those that are rows such as `"2, 3, 5"`.
fn with_cells<'a>(texts: impl Iterator<Item = &'a str>) -> HashSet<&'a str> {
    texts
        .flat_map(|text| text.split([',', '|', '\n']).map(|cell| cell.trim().trim_start_matches('-')).chain([text]))
        .collect()
}

struct Claim<'a> {
    file: &'a File<'a>,
    assertion: &'a Assertion,
}

impl Claim<'_> {
    fn print(&self) -> u64 {
        self.file.print(&self.assertion.span)
    }
}

/// The assertions that can fail a test: its own, and those of each helper that it names.
fn claims<'a>(test: Part<'a>, helpers: &HashMap<&str, Part<'a>>) -> Vec<Claim<'a>> {
    let body = &test.file.tokens[test.block.body.clone()];
    let called = body
        .iter()
        .filter(|token| token.class == token::Class::Word)
        .filter_map(|token| helpers.get(token.text).copied());
    let all = std::iter::once(test)
        .chain(called)
        .flat_map(|part| part.assertions().iter().map(move |assertion| Claim { file: part.file, assertion }));
    all.filter(|claim| claim.assertion.strength != Strength::Vacuous).collect()
}

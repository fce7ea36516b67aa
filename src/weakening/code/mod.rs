//! Weakening in the tests themselves.

mod assertion;
mod change;
mod detail;
mod doc_test;
mod expectation;
mod file;
mod guard;
mod helpers;
mod loosening;
mod outline;
mod pairing;
mod rewording;
mod shell;
mod syntax;
mod table;

use std::collections::{HashMap, HashSet, VecDeque};

use self::change::Change;
pub use self::expectation::is_snapshot;
use self::file::{File, Part};
use self::outline::{Role, Skip};
use self::pairing::Pairing;
use self::syntax::Syntax;
use super::{Edit, Failure, How, Weakening};
use crate::syntax::role::{Language, is_test_path};
use crate::syntax::token::{self, Token};
use crate::words::Words;

pub fn concerns(path: &str) -> bool {
    Syntax::of(path).is_some_and(|syntax| syntax.language == Language::Rust || is_test_path(path))
}

pub fn is_readable(path: &str) -> bool {
    Syntax::of(path).is_some()
}

pub fn find(edits: &[&Edit], failures: &[Failure]) -> Vec<Weakening> {
    let (before, after) = (read(edits, |edit| &edit.before), read(edits, |edit| &edit.after));
    let pairing =
        Pairing::new(before.iter().flat_map(File::tests).collect(), after.iter().flat_map(File::tests).collect());
    // A test's own text is not all of it, once helpers or shared tables have changed.
    let suspects = if token::are_same(shared(&before), shared(&after)) { pairing.touched() } else { &pairing.pairs };
    let change = Change::new(&before, &after, &pairing, suspects);
    let failures = expectation::unmended(failures, &before, &after);

    let mut found = change.deletions(&pairing, edits);
    found.extend(unhooked_modules(&before, &after, edits));
    found.extend(focus(&pairing));
    found.extend(silenced_packages(&before, &after));
    found.extend(suspects.iter().chain(&changed_helpers(&before, &after)).filter_map(|&(old, new)| {
        if is_newly_skipped(old, new) {
            Some(about(How::Skipped, old))
        } else if change.lost_assertion(old, new) || new.may_assert_nothing() && !old.may_assert_nothing() {
            Some(about(How::RemovedAssertion, old))
        } else {
            let is_loosened = || loosening::is_loosened(old, new, |word| change.is_fresh(word));
            expectation::edited(old, new, &failures)
                .or_else(|| is_loosened().then(|| about(How::RemovedAssertion, old)))
        }
    }));
    found.extend(edits.iter().filter_map(|edit| doc_test::switched_off(edit)));
    found.extend(expectation::edited_snapshots(edits, &failures));
    found
}

pub fn count_tests(edits: &[&Edit]) -> (usize, usize) {
    let count = |files: Vec<File>| files.iter().flat_map(File::tests).count();
    (count(read(edits, |edit| &edit.before)), count(read(edits, |edit| &edit.after)))
}

pub fn keeps_product(edit: &Edit) -> bool {
    let (before, after) = (read(&[edit], |edit| &edit.before), read(&[edit], |edit| &edit.after));
    before.first().zip(after.first()).is_some_and(|(old, new)| old.product().eq(new.product()))
}

/// Whether `edit` is only to comments, doc strings and layout.
pub fn is_cosmetic(edit: &Edit) -> bool {
    let (Some(before), Some(after), Some(syntax)) = (&edit.before, &edit.after, Syntax::of(&edit.path)) else {
        return false;
    };
    if syntax.language == Language::Other {
        // To a shell, the space within a line matters.
        let is_code = |line: &&str| !line.is_empty() && (!line.starts_with('#') || line.starts_with("#!"));
        return before.lines().map(str::trim).filter(is_code).eq(after.lines().map(str::trim).filter(is_code));
    }
    let (old, new) = (token::read(before, syntax.language), token::read(after, syntax.language));
    token::meaning(&old, syntax.language).eq(token::meaning(&new, syntax.language))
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

/// The code around the tests, less the `;` that follows each.
fn shared<'a>(files: &'a [File<'a>]) -> impl Iterator<Item = &'a Token<'a>> {
    files.iter().flat_map(File::outside_tests).filter(|token| token.text != ";")
}

fn about(how: How, test: Part) -> Weakening {
    Weakening::new(how, test.file.path, test.title()).related_to(test.calls().chain([test.group()]))
}

fn is_newly_skipped(old: Part, new: Part) -> bool {
    let (was, is) = (old.skips(), new.skips());
    let always = |skips: &[Skip]| skips.iter().filter(|&&skip| skip == Skip::Always).count();
    is.len() > was.len() || always(&is) > always(&was)
}

/// The two versions of each file of tests, or of their support.
fn versions<'a>(before: &'a [File<'a>], after: &'a [File<'a>]) -> impl Iterator<Item = (&'a File<'a>, &'a File<'a>)> {
    let by_path: HashMap<&str, &File> = after.iter().map(|file| (file.path, file)).collect();
    before.iter().filter(|file| is_test_path(file.path)).filter_map(move |old| Some((old, *by_path.get(old.path)?)))
}

/// The helpers that give tests their cases, or check something for tests in other files, each with what it became.
fn changed_helpers<'a>(before: &'a [File<'a>], after: &'a [File<'a>]) -> Vec<(Part<'a>, Part<'a>)> {
    const CHECKERS: Words = Words("assert* _assert* check* verify* expect* should*");
    let pairs = versions(before, after).flat_map(|(old, new)| {
        // Both branches of an `if` may declare one name.
        let mut heirs: HashMap<_, VecDeque<Part>> = HashMap::new();
        new.parts(Role::Helper).for_each(|it| heirs.entry((it.group(), it.name())).or_default().push_back(it));
        old.parts(Role::Helper)
            .filter_map(move |old| Some((old, heirs.get_mut(&(old.group(), old.name()))?.pop_front()?)))
    });
    let is_checker = |helper: &Part| CHECKERS.has_any_case(helper.name()) && helper.file.tests().next().is_none();
    let changed = pairs.filter(|(old, new)| !token::are_same(old.tokens(), new.tokens()));
    changed
        .filter(|(old, new)| is_checker(old) || new.rows().len() < old.rows().len() && table::is_provider(*old))
        .collect()
}

/// Go's `TestMain` decides for every test of its package, also from a file that has none.
fn silenced_packages<'a>(before: &'a [File<'a>], after: &'a [File<'a>]) -> impl Iterator<Item = Weakening> {
    let skips = |file: &File| file.blocks.first().map_or(0, |block| block.skips.len());
    versions(before, after)
        .filter(move |(old, new)| skips(new) > skips(old) && new.blocks.iter().any(|block| block.name == "TestMain"))
        .filter(|(old, _)| old.tests().next().is_none())
        .map(|(old, _)| Weakening::new(How::Skipped, old.path, "every test of the package"))
}

/// Without its `mod tests;` line, a Rust file of tests is still there but never built.
fn unhooked_modules(before: &[File], after: &[File], edits: &[&Edit]) -> Vec<Weakening> {
    // A module of helpers is named again where it is used.
    let is_unused = |module: &Part| module.file.tokens.iter().filter(|token| token.text == module.name()).count() == 1;
    let is_of_tests = |module: &Part| {
        module.name().contains("test")
            || is_test_path(module.file.path)
                && !Words("common support util* helper* fixture*").has(module.name())
                && is_unused(module)
    };
    let is_hook = |module: &Part| module.block.body.len() == 1 && is_of_tests(module);
    let is_kept = |module: &Part| {
        let has_it =
            |file: &File| file.blocks.iter().any(|block| block.role == Role::Group && block.name == module.name());
        let is_near = |file: &&File| file.path == module.file.path || module.name() != "tests";
        after.iter().all(|file| file.path != module.file.path)
            || after.iter().filter(is_near).any(has_it)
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

//! Weakening in the tests themselves.

mod assertion;
mod change;
mod doc_test;
mod expectation;
mod file;
mod loosening;
mod outline;
mod pairing;
mod syntax;
pub mod token;

use std::collections::HashSet;

use self::change::Change;
pub use self::expectation::is_snapshot;
use self::file::{File, Part};
use self::outline::{Role, Skip};
use self::pairing::Pairing;
use self::syntax::Syntax;
use self::token::Token;
use super::{Edit, Failure, How, Weakening};
use crate::verify::role::{Language, is_test_path};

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
    found.extend(suspects.iter().filter_map(|&(old, new)| {
        if is_newly_skipped(old, new) {
            Some(about(How::Skipped, old))
        } else if change.lost_assertion(old, new) || new.may_assert_nothing() && !old.may_assert_nothing() {
            Some(about(How::RemovedAssertion, old))
        } else {
            expectation::edited(old, new, &failures)
                .or_else(|| loosening::is_loosened(old, new).then(|| about(How::RemovedAssertion, old)))
        }
    }));
    found.extend(edits.iter().filter_map(|edit| doc_test::switched_off(edit)));
    found.extend(expectation::edited_snapshots(edits, &failures));
    found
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

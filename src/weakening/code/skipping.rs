//! Tests that are still there, but no longer run.

use std::collections::HashSet;

use super::file::{Definition, TestFile};
use super::pairing::Pairing;
use super::{about, versions};
use crate::syntax::Hunk;
use crate::syntax::blocks::{BlockKind, Skip};
use crate::syntax::role::{Language, is_test_path};
use crate::syntax::token::Token;
use crate::weakening::{Edit, How, Weakening};
use crate::words::Words;

pub fn skips(test: Definition) -> Vec<Skip> {
    let by_helper = test.whole.texts_where(Token::is_word).any(|word| test.file.skippers.contains(word));
    let marked = test.lineage().flat_map(|block| block.skips.iter().copied());
    marked.chain(early_return(test)).chain(by_helper.then_some(Skip::Sometimes)).collect()
}

pub fn is_newly_skipped(old: Definition, new: Definition) -> bool {
    let (was, is) = (skips(old), skips(new));
    let always = |skips: &[Skip]| skips.iter().filter(|&&skip| skip == Skip::Always).count();
    is.len() > was.len() || always(&is) > always(&was)
}

fn early_return(test: Definition) -> Option<Skip> {
    let (first, last) = (test.assertions().first()?.span.start, test.assertions().last()?.span.start);
    let indent = test.body.iter().find(|token| token.opens_line()).map(|token| token.indent);
    let is_bare_return = |token: &Token| {
        token.starts("exit 0")
            || token.is("return|continue") && (token.is_before(";|}|None|Ok|if|unless") || token.ahead(1).opens_line())
    };
    test.body.start.to(last).iter().filter(is_bare_return).find_map(|exit| {
        let is_outermost = match exit.file.language.is_indented() {
            true => exit.opens_line() && Some(exit.indent) == indent,
            false => exit.bracket() == last.bracket() && exit.is_after("{|;|}|)"),
        };
        let lines = [exit.line_start(), exit.line_start().back(1).line_start()];
        let is_guarded = exit < first && lines.iter().any(|line| line.is("if|unless|guard|except"));
        if is_outermost { Some(Skip::Always) } else { is_guarded.then_some(Skip::Sometimes) }
    })
}

/// A new `.only` counts when it leaves a test of the baseline out.
pub fn focus(pairing: &Pairing) -> Vec<Weakening> {
    let is_focused = |test: Definition| test.lineage().any(|block| block.focused);
    // Mocha and Playwright leave out other files too, so a focused old test counts even when it is alone in its file.
    let affected = pairing.pairs.iter().filter(|&&(old, new)| !is_focused(old) || !is_focused(new));
    let mut silenced: HashSet<&str> = affected.map(|(_, new)| new.file.path).collect();
    let tests = pairing.pairs.iter().filter(|&&(old, _)| !is_focused(old)).map(|(_, new)| new).chain(&pairing.added);
    let focused = tests.filter(|&&test| is_focused(test) && silenced.remove(test.file.path));
    focused.map(|&test| about(How::Focused, test)).collect()
}

/// Go's `TestMain` decides for every test of its package, also from a file that has none.
pub fn silenced_packages<'a>(before: &'a [TestFile<'a>], after: &'a [TestFile<'a>]) -> impl Iterator<Item = Weakening> {
    versions(before, after)
        .filter(|(old, _)| is_test_path(old.path))
        .filter(|(old, new)| new.blocks[0].skips.len() > old.blocks[0].skips.len() && old.tests().next().is_none())
        .filter(|(_, new)| new.blocks.iter().any(|block| block.name == "TestMain"))
        .map(|(old, _)| Weakening::new(How::Skipped, old.path, "every test of the package"))
}

/// Without its `mod tests;` line, a Rust file of tests is still there but never built.
pub fn unhooked_modules<'a>(before: &'a [TestFile<'a>], after: &[TestFile], edits: &[&Edit]) -> Vec<Weakening> {
    const SUPPORT: Words = Words("common support util* helper* fixture*");
    let is_unhooked = |module: &Definition| {
        let (name, path) = (module.name, module.file.path);
        // A module of helpers is named again where it is used.
        let is_unused = || module.file.tokens.all().texts().filter(|text| *text == name).count() == 1;
        let declares_it = |file: &TestFile| file.blocks.iter().any(|it| it.kind == BlockKind::Group && it.name == name);
        module.body.len() == 1
            && (name.contains("test") || is_test_path(path) && !SUPPORT.has(name) && is_unused())
            && after.iter().any(|file| file.path == path)
            && !after.iter().filter(|file| file.path == path || name != "tests").any(declares_it)
            && !edits.iter().any(|edit| edit.after.is_none() && edit.path.contains(name))
    };
    let files = before.iter().filter(|file| file.tokens.language == Language::Rust);
    let modules = files.flat_map(|file| file.definitions(BlockKind::Group)).filter(is_unhooked);
    modules.map(|module| Weakening::new(How::DeletedTest, module.file.path, &format!("mod {}", module.name))).collect()
}

/// An example in a Rust doc comment that ran, and is now marked not to.
pub fn doc_test(edit: &Edit) -> Option<Weakening> {
    let (before, after) = (edit.before.as_deref()?, edit.after.as_deref().filter(|_| edit.path.ends_with(".rs"))?);
    if !Hunk::between(before, after).added.contains("```") {
        return None;
    }
    let ((was_live, was_off), (is_live, is_off)) = (examples(before), examples(after));
    (is_live < was_live && is_off > was_off).then(|| Weakening::new(How::Skipped, &edit.path, "a doc test"))
}

/// How many examples run, and how many do not.
fn examples(source: &str) -> (usize, usize) {
    let fences = source.lines().filter_map(|line| {
        let line = line.trim_start();
        line.strip_prefix("///").or_else(|| line.strip_prefix("//!"))?.trim_start().strip_prefix("```")
    });
    let is_off = |marks: &&str| marks.split(',').any(|mark| Words("ignore no_run text").has(mark.trim()));
    let (off, live): (Vec<&str>, Vec<&str>) = fences.step_by(2).partition(is_off);
    (live.len(), off.len())
}

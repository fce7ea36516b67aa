//! The functions that assert on behalf of tests, or give them their cases.

use std::collections::{HashMap, HashSet, VecDeque};

use super::assertion::{Assertion, Strength};
use super::file::{Definition, TestFile};
use super::{table, versions};
use crate::syntax::blocks::BlockKind;
use crate::syntax::role::is_test_path;
use crate::syntax::token::{self, Token};
use crate::words::Words;

/// Methods that most types have, so that the name in a test seldom means a stand-in's.
const EVERY_TYPES: Words = Words("next clone drop fmt eq hash poll len default");
const CHECKERS: Words = Words("assert* _assert* check* verify* expect* should*");

pub struct Helpers<'a> {
    by_file: HashMap<(&'a str, &'a str), Definition<'a>>,
    /// Only those that assert.
    pub by_name: HashMap<&'a str, Definition<'a>>,
}

impl<'a> Helpers<'a> {
    pub fn new(files: &'a [TestFile<'a>]) -> Self {
        let supports_tests = |it: &Definition| is_test_path(it.file.path) || it.group().contains("test");
        let helpers = files.iter().flat_map(|file| file.definitions(BlockKind::Helper)).filter(supports_tests);
        let helpers: Vec<Definition> = helpers.filter(|helper| !EVERY_TYPES.has(helper.name)).collect();
        let asserting = helpers.iter().filter(|helper| !helper.assertions().is_empty());
        Self {
            by_file: helpers.iter().map(|&helper| ((helper.file.path, helper.name), helper)).collect(),
            by_name: asserting.map(|&helper| (helper.name, helper)).collect(),
        }
    }

    /// Those that `user` names. One in its own file hides any other of that name.
    fn named_in(&self, user: Definition<'a>) -> impl Iterator<Item = Definition<'a>> {
        let find = move |word| self.by_file.get(&(user.file.path, word)).or(self.by_name.get(word)).copied();
        user.body.texts_where(Token::is_word).filter_map(find).filter(|helper| !helper.assertions().is_empty())
    }

    /// The assertions that can fail a test: its own, those of each helper that it names, and those of their helpers.
    pub fn assertions_of(&self, test: Definition<'a>) -> Vec<Assertion<'a>> {
        let mut followed = HashSet::from([test.name]);
        let distinct: Vec<Definition> = self.named_in(test).filter(|helper| followed.insert(helper.name)).collect();
        let indirect = distinct.into_iter().flat_map(|it| self.named_in(it)).filter(|it| followed.insert(it.name));
        let all = std::iter::once(test).chain(self.named_in(test)).chain(indirect).flat_map(Definition::assertions);
        all.filter(|found| found.strength != Strength::Vacuous).copied().collect()
    }
}

/// The helpers that give tests their cases, or check something for tests in other files, each with what it became.
pub fn changed<'a>(before: &'a [TestFile<'a>], after: &'a [TestFile<'a>]) -> Vec<(Definition<'a>, Definition<'a>)> {
    let pairs = versions(before, after).filter(|(old, _)| is_test_path(old.path)).flat_map(|(old, new)| {
        // Both branches of an `if` may declare one name.
        let mut heirs: HashMap<_, VecDeque<Definition>> = HashMap::new();
        new.definitions(BlockKind::Helper).for_each(|it| heirs.entry((it.group(), it.name)).or_default().push_back(it));
        old.definitions(BlockKind::Helper)
            .filter_map(move |old| Some((old, heirs.get_mut(&(old.group(), old.name))?.pop_front()?)))
    });
    let is_checker = |helper: &Definition| CHECKERS.has_any_case(helper.name) && helper.file.tests().next().is_none();
    pairs
        .filter(|(old, new)| !token::are_same(old.whole.iter(), new.whole.iter()))
        .filter(|(old, new)| is_checker(old) || new.rows().len() < old.rows().len() && table::is_provider(*old))
        .collect()
}

//! The functions that assert on behalf of tests.

use std::collections::HashMap;

use super::file::{File, Part};
use super::outline::Role;
use crate::syntax::role::is_test_path;
use crate::syntax::token::Class;
use crate::words::Words;

/// Methods that most types have, so that the name in a test seldom means a stand-in's.
const EVERY_TYPES: Words = Words("next clone drop fmt eq hash poll len default");

pub struct Helpers<'a> {
    by_file: HashMap<(&'a str, &'a str), Part<'a>>,
    by_name: HashMap<&'a str, Part<'a>>,
}

impl<'a> Helpers<'a> {
    pub fn new(files: &'a [File<'a>]) -> Self {
        let supports_tests = |helper: &Part| is_test_path(helper.file.path) || helper.group().contains("test");
        let helpers = files.iter().flat_map(|file| file.parts(Role::Helper)).filter(supports_tests);
        let helpers: Vec<Part> = helpers.filter(|helper| !EVERY_TYPES.has(helper.name())).collect();
        let asserting = helpers.iter().filter(|helper| !helper.assertions().is_empty());
        Self {
            by_file: helpers.iter().map(|&helper| ((helper.file.path, helper.name()), helper)).collect(),
            by_name: asserting.map(|&helper| (helper.name(), helper)).collect(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// Those that `part` names. One in its own file hides any other of that name.
    pub fn named_in(&self, part: Part<'a>) -> impl Iterator<Item = Part<'a>> {
        let words = part.file.tokens[part.block.body.clone()].iter().filter(|token| token.class == Class::Word);
        words
            .filter_map(move |word| self.by_file.get(&(part.file.path, word.text)).or(self.by_name.get(word.text)))
            .filter(|helper| !helper.assertions().is_empty())
            .copied()
    }
}

//! One version of one test file, and the tests, groups and helpers that it defines.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;

use super::assertion::{self, Assertion, Strength, is_subject};
use super::table;
use crate::syntax::blocks::{self, Block, BlockKind};
use crate::syntax::role::{self, Language};
use crate::syntax::token::{Span, Token, Tokens};
use crate::words::{Words, is_in_folder, stem};

pub struct TestFile<'a> {
    pub path: &'a str,
    pub tokens: &'a Tokens<'a>,
    pub blocks: Vec<Block<'a>>,
    owners: Vec<usize>,
    /// For each block. They are read when first asked for, since most tests of an edited file are untouched.
    assertions: Vec<OnceCell<Vec<Assertion<'a>>>>,
    dead_blocks: Vec<Span<'a>>,
    /// The values that are given a name outside any test.
    pub constants: HashMap<&'a str, Span<'a>>,
    /// Fixtures and helpers that skip the test which uses them.
    pub skippers: HashSet<&'a str>,
}

impl<'a> TestFile<'a> {
    pub fn read(path: &'a str, tokens: &'a Tokens<'a>) -> Self {
        let (mut blocks, owners) = blocks::read(tokens);
        // A script that declares no tests is one.
        if let [script] = blocks.as_mut_slice()
            && tokens.language == Language::Other
        {
            (script.kind, script.name) = (BlockKind::Test, stem(path));
        }
        let is_shared = |token: &Token| token.is_outermost() && blocks[owners[token.at]].kind == BlockKind::Group;
        let constants = tokens.all().iter().filter(is_shared).filter_map(assignment).collect();
        let helpers = blocks.iter().filter(|it| it.kind == BlockKind::Helper && tokens.language != Language::Rust);
        let skippers = helpers.filter(|helper| !helper.skips.is_empty()).map(|helper| helper.name).collect();
        let (assertions, dead_blocks) = (vec![OnceCell::new(); blocks.len()], assertion::dead_blocks(tokens));
        Self { path, tokens, blocks, owners, assertions, dead_blocks, constants, skippers }
    }

    pub fn definitions(&'a self, kind: BlockKind) -> impl Iterator<Item = Definition<'a>> {
        (0..self.blocks.len()).map(|index| Definition { file: self, index }).filter(move |it| it.kind == kind)
    }

    /// The tests that a runner would collect.
    pub fn tests(&'a self) -> impl Iterator<Item = Definition<'a>> {
        let collected = is_collected(self.path, self.tokens.language);
        self.definitions(BlockKind::Test).filter(move |_| collected)
    }

    fn owner(&self, token: Token) -> &Block<'a> {
        &self.blocks[self.owners[token.at]]
    }

    /// Imports, shared tables and helpers.
    pub fn outside_tests(&self) -> impl Iterator<Item = Token<'a>> {
        self.tokens.all().iter().filter(|&token| self.owner(token).kind != BlockKind::Test)
    }

    /// The code that is neither a test nor in a module of tests.
    pub fn product(&self) -> impl Iterator<Item = &'a str> {
        let is_product = |block: &Block| block.kind != BlockKind::Test && !block.name.contains("test");
        let is_kept = move |block: &Block| is_product(block) && is_product(&self.blocks[block.parent]);
        self.tokens.all().texts_where(move |token| is_kept(self.owner(token)))
    }
}

/// Whether a runner with its default settings looks for tests in this file.
fn is_collected(path: &str, language: Language) -> bool {
    let stem = stem(path);
    match language {
        Language::Python => Words("test* *_test *_tests").has(stem),
        Language::JavaScript | Language::Dart => {
            Words("*.test *.spec *_test *-test *_spec *-spec *.cy test test-*").has(stem)
                || is_in_folder(path, Words("__tests__ test spec")) && !Words("*.skip *.disabled *.bak *.old").has(stem)
        }
        Language::Go | Language::Beam => stem.ends_with("_test") && !stem.starts_with('_'),
        Language::Ruby => Words("*_spec *_test test_*").has(stem),
        Language::Php => Words("*Test *_test").has(stem),
        Language::Other => role::is_test_file(path) && !Words("test tests run*").has(stem),
        _ => true,
    }
}

/// The name and the value in `NAME = value`, or in `NAME: Type = value`.
fn assignment(name: Token<'_>) -> Option<(&str, Span<'_>)> {
    const LONGEST_TYPE: usize = 32;
    let reach = if name.is_before(":") { LONGEST_TYPE } else { 1 };
    let sign = name.ahead(1).siblings().take(reach).take_while(|it| !it.opens_line()).find(|it| it.is("="))?;
    name.is_word().then(|| (name.text, sign.ahead(1).to(sign.statement().end)))
}

/// The same for two spans that differ only in layout, quotes, commas and brackets.
pub fn digest(span: Span) -> u64 {
    let mut hasher = DefaultHasher::new();
    span.texts_where(|token| !token.is(",|;|(|)|\\")).for_each(|text| text.hash(&mut hasher));
    hasher.finish()
}

/// Those of `assertions` that are not among `others`.
pub fn missing<'a>(assertions: &[Assertion<'a>], others: &[Assertion]) -> Vec<Span<'a>> {
    let kept: HashSet<u64> = others.iter().map(|it| digest(it.span)).collect();
    assertions.iter().map(|it| it.span).filter(|&span| !kept.contains(&digest(span))).collect()
}

/// A block, with the file that it is in.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub file: &'a TestFile<'a>,
    index: usize,
}

impl<'a> Deref for Definition<'a> {
    type Target = Block<'a>;

    fn deref(&self) -> &Block<'a> {
        &self.file.blocks[self.index]
    }
}

impl<'a> Definition<'a> {
    pub fn group(self) -> &'a str {
        self.file.blocks[self.parent].name
    }

    pub fn digest(self) -> u64 {
        digest(self.body)
    }

    pub fn assertions(self) -> &'a [Assertion<'a>] {
        self.file.assertions[self.index].get_or_init(|| assertion::read(self.body, &self.file.dead_blocks))
    }

    /// The cases of its tables.
    pub fn rows(self) -> Vec<Assertion<'a>> {
        table::rows(self).into_iter().map(|span| Assertion { span, strength: Strength::Exact }).collect()
    }

    /// The names that it calls, other than those of assertion libraries.
    pub fn calls(self) -> impl Iterator<Item = &'a str> {
        self.body.texts_where(|token| token.is_before("(|!") && is_subject(token))
    }

    /// Itself, then each block around it.
    pub fn lineage(self) -> impl Iterator<Item = &'a Block<'a>> {
        let blocks = &self.file.blocks;
        let indices = std::iter::successors(Some(self.index), |&index| (index > 0).then(|| blocks[index].parent));
        indices.map(|index| &blocks[index])
    }
}

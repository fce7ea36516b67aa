//! One version of one test file, and what can be said about each test in it.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::assertion::{self, Assertion, Strength, is_subject};
use super::outline::{self, Block, Role, Skip};
use super::syntax::Syntax;
use super::table;
use crate::syntax::role::Language;
use crate::syntax::token::{self, Class, Token, comes_after, follows, statement_end};
use crate::words::stem;

/// A test is read with no more shared values than this, which keeps the work linear.
const MAX_ANSWERS: usize = 8;

pub struct File<'a> {
    pub path: &'a str,
    pub syntax: &'static Syntax,
    pub tokens: Vec<Token<'a>>,
    pub blocks: Vec<Block>,
    owners: Vec<usize>,
    dead_blocks: Vec<Range<usize>>,
    /// Lists that are given a name outside any test.
    pub lists: HashMap<&'a str, Range<usize>>,
    /// Values that are given a name such as `EXPECTED` outside any test.
    answers: HashMap<&'a str, Range<usize>>,
    /// Fixtures and helpers that skip the test which uses them.
    skippers: HashSet<String>,
}

impl<'a> File<'a> {
    pub fn read(path: &'a str, source: &'a str, syntax: &'static Syntax) -> Self {
        let tokens = token::read(source, syntax.language);
        let (mut blocks, owners) = outline::read(&tokens, syntax);
        // A script that declares no tests is one.
        if let [script] = blocks.as_mut_slice()
            && syntax.language == Language::Other
            && syntax.collects(path)
        {
            (script.role, script.name) = (Role::Test, stem(path).to_owned());
        }
        let dead_blocks = assertion::dead_blocks(&tokens, syntax);
        let named = |name, start| {
            let is_shared = |&at: &usize| blocks[owners[at]].role == Role::Group && tokens[at].within.is_none();
            let names = (0..tokens.len()).filter(is_shared).filter(|&at| tokens[at].is(name));
            let assigned = names.filter_map(|at| Some((tokens[at].text, equals_sign(&tokens, at)?)));
            let wanted = assigned.filter(|&(_, sign)| follows(&tokens, sign, start));
            wanted.map(|(name, sign)| (name, sign + 1..statement_end(&tokens, sign))).collect()
        };
        let (lists, answers) = (named("*", "= ["), named("expected*|want*|EXPECTED*", "="));
        let is_skipper =
            |block: &&Block| block.role == Role::Helper && !block.skips.is_empty() && syntax.language != Language::Rust;
        let skippers = blocks.iter().filter(is_skipper).map(|block| block.name.clone()).collect();
        Self { path, syntax, tokens, blocks, owners, dead_blocks, lists, answers, skippers }
    }

    pub fn parts(&'a self, role: Role) -> impl Iterator<Item = Part<'a>> {
        self.blocks.iter().filter(move |block| block.role == role).map(move |block| Part { file: self, block })
    }

    /// The tests that a runner would collect.
    pub fn tests(&'a self) -> impl Iterator<Item = Part<'a>> {
        let collected = self.syntax.collects(self.path);
        self.parts(Role::Test).filter(move |_| collected)
    }

    /// Imports, shared tables and helpers.
    pub fn outside_tests(&self) -> impl Iterator<Item = &Token<'a>> {
        self.tokens
            .iter()
            .zip(&self.owners)
            .filter(|&(_, &owner)| self.blocks[owner].role != Role::Test)
            .map(|(token, _)| token)
    }

    /// The code that is neither a test nor in a module of tests.
    pub fn product(&self) -> impl Iterator<Item = &'a str> {
        let is_product = |block: &Block| block.role != Role::Test && !block.name.contains("test");
        let kept =
            move |owner: usize| is_product(&self.blocks[owner]) && is_product(&self.blocks[self.blocks[owner].parent]);
        self.tokens.iter().zip(&self.owners).filter(move |&(_, &owner)| kept(owner)).map(|(token, _)| token.text)
    }

    /// The same for two spans that differ only in layout, quotes, commas and brackets.
    pub fn print(&self, span: &Range<usize>) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.tokens[span.clone()]
            .iter()
            .filter(|token| !token.is(",|;|(|)|\\"))
            .for_each(|token| token.text.hash(&mut hasher));
        hasher.finish()
    }

    /// What survives when `span` is rewritten as a row of a table or a call to a helper: its values and what it calls.
    pub fn facts(&self, span: &Range<usize>) -> Vec<&'a str> {
        let is_message = |token: &Token| {
            token.class == Class::Text
                && token.within.is_some_and(|open| comes_after(&self.tokens, open, "Errorf|Fatalf|Error|Fatal|Run"))
        };
        let has_values =
            self.tokens[span.clone()].iter().any(|token| matches!(token.class, Class::Number | Class::Text));
        let is_fact = |&at: &usize| match &self.tokens[at] {
            token if token.class == Class::Word => {
                is_subject(token) && (!has_values || follows(&self.tokens, at + 1, "("))
            }
            token => token.is_literal() && !is_message(token),
        };
        span.clone().filter(is_fact).map(|at| self.tokens[at].text).collect()
    }
}

/// The `=` that gives the name at `at` a value, which may come after its type.
fn equals_sign(tokens: &[Token], at: usize) -> Option<usize> {
    const LONGEST_TYPE: usize = 32;
    let reach = if follows(tokens, at + 1, ":") { LONGEST_TYPE } else { 1 };
    let outer = std::iter::successors(Some(at + 1), |&next| Some(tokens.get(next)?.pair.max(next) + 1)).take(reach);
    outer
        .take_while(|&next| tokens.get(next).is_some_and(|token| token.line != next))
        .find(|&next| tokens[next].is("="))
}

/// A block, with the file that it is in.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub file: &'a File<'a>,
    pub block: &'a Block,
}

impl<'a> Part<'a> {
    pub fn name(self) -> &'a str {
        &self.block.name
    }

    pub fn group(self) -> &'a str {
        &self.file.blocks[self.block.parent].name
    }

    pub fn tokens(self) -> &'a [Token<'a>] {
        &self.file.tokens[self.block.whole.clone()]
    }

    pub fn print(self) -> u64 {
        self.file.print(&self.block.body)
    }

    pub fn assertions(self) -> &'a [Assertion] {
        let File { tokens, dead_blocks, syntax, .. } = self.file;
        self.block.assertions.get_or_init(|| assertion::read(tokens, self.block.body.clone(), dead_blocks, syntax))
    }

    pub fn count(self, strength: Strength) -> usize {
        self.assertions().iter().filter(|assertion| assertion.strength == strength).count()
    }

    pub fn may_assert_nothing(self) -> bool {
        assertion::are_optional(&self.file.tokens, self.block.body.clone(), self.assertions(), self.file.syntax)
    }

    /// Whether `new` is this test with the same text, in the same file and under the same markers.
    pub fn is_untouched_in(self, new: Self) -> bool {
        let markers = |block: &'a Block| (&block.name, &block.skips);
        self.file.path == new.file.path
            && token::are_same(self.tokens(), new.tokens())
            && self.lineage().map(markers).eq(new.lineage().map(markers))
    }

    /// The names that it calls, other than those of assertion libraries.
    pub fn calls(self) -> impl Iterator<Item = &'a str> {
        let tokens = &self.file.tokens;
        let is_call = move |at: usize| follows(tokens, at + 1, "(|!") && is_subject(&tokens[at]);
        self.block.body.clone().filter(move |&at| is_call(at)).map(move |at| tokens[at].text)
    }

    pub fn values(self) -> Vec<&'a str> {
        self.file.tokens[self.block.body.clone()]
            .iter()
            .filter(|token| token.is_literal())
            .map(|token| token.text)
            .collect()
    }

    pub fn words(self) -> HashSet<&'a str> {
        self.file.tokens[self.block.body.clone()]
            .iter()
            .filter(|token| token.class != Class::Mark)
            .map(|token| token.text)
            .collect()
    }

    /// Itself, then each block around it.
    fn lineage(self) -> impl Iterator<Item = &'a Block> {
        let blocks = &self.file.blocks;
        std::iter::successors(Some(self.block), move |block| {
            (!std::ptr::eq(*block, &blocks[0])).then(|| &blocks[block.parent])
        })
    }

    pub fn is_focused(self) -> bool {
        self.lineage().any(|block| block.focused)
    }

    pub fn skips(self) -> Vec<Skip> {
        let is_skipper = |token: &Token| token.class == Class::Word && self.file.skippers.contains(token.text);
        let by_helper = self.tokens().iter().any(is_skipper).then_some(Skip::Sometimes);
        self.lineage()
            .flat_map(|block| block.skips.iter().copied())
            .chain(self.early_return())
            .chain(by_helper)
            .collect()
    }

    fn early_return(self) -> Option<Skip> {
        let tokens = &self.file.tokens;
        let (first, last) = (self.assertions().first()?.span.start, self.assertions().last()?.span.start);
        let depth = tokens
            .get(self.block.body.clone())?
            .iter()
            .zip(self.block.body.clone())
            .find(|(token, at)| token.line == *at);
        (self.block.body.start..last)
            .filter(|&at| tokens[at].is("return|continue") || follows(tokens, at, "exit 0"))
            .find_map(|at| {
                let is_bare = follows(tokens, at + 1, ";|}|None|Ok|if|unless")
                    || tokens[at].is("exit")
                    || tokens[at + 1].line == at + 1;
                let line = tokens[at].line;
                let is_guarded = [line, tokens[line.saturating_sub(1)].line]
                    .iter()
                    .any(|&start| tokens[start].is("if|unless|guard|except"));
                let is_outermost = match self.file.syntax.is_indented() {
                    true => line == at && depth.is_some_and(|(token, _)| token.indent == tokens[at].indent),
                    false => tokens[at].within == tokens[last].within && comes_after(tokens, at, "{|;|}|)"),
                };
                match is_bare {
                    true if is_outermost => Some(Skip::Always),
                    true if is_guarded && at < first => Some(Skip::Sometimes),
                    _ => None,
                }
            })
    }

    /// The cases of its tables.
    pub fn rows(self) -> Vec<Range<usize>> {
        table::rows(self)
    }

    /// The helpers that it calls as statements and whose names say that they assert.
    pub fn checkers(self) -> HashSet<&'a str> {
        let tokens = &self.file.tokens;
        let is_statement =
            |at: usize| (tokens[at].line == at || comes_after(tokens, at, "await")) && follows(tokens, at + 1, "(");
        let is_checker = |at: usize| {
            tokens[at].is("check*|verify*|ensure*")
                || tokens[at].is("assert*|expect*")
                    && self.file.outside_tests().any(|token| token.text == tokens[at].text)
        };
        self.block
            .body
            .clone()
            .filter(|&at| {
                is_statement(at)
                    && !tokens[at].is("expect|assert|verify|assertEqual*|assertTrue|assertThat|assertNotNull")
                    && is_checker(at)
            })
            .map(|at| tokens[at].text)
            .collect()
    }

    /// The values given to names such as `expected` and `want`.
    pub fn named_expectations(self) -> Vec<&'a str> {
        let tokens = &self.file.tokens;
        let (mut values, mut at) = (Vec::new(), self.block.body.start);
        while at < self.block.body.end {
            let is_named = tokens[at].is("expected*|want*|EXPECTED*") && follows(tokens, at + 1, "=|:");
            let end = if is_named { statement_end(tokens, at) } else { at + 1 };
            values.extend(
                tokens[at..end]
                    .iter()
                    .filter(|token| is_named && (token.is_literal() || token.is("-")))
                    .map(|token| token.text),
            );
            at = end;
        }
        let shared = self.tokens().iter().filter_map(|token| self.file.answers.get(token.text));
        let literals =
            shared.take(MAX_ANSWERS).flat_map(|span| &tokens[span.clone()]).filter(|token| token.is_literal());
        values.extend(literals.map(|token| token.text));
        values
    }

    /// The test's name for people. An RSpec one-liner has only its group's.
    pub fn title(self) -> &'a str {
        if self.name().is_empty() && self.file.syntax.language == Language::Ruby { self.group() } else { self.name() }
    }
}

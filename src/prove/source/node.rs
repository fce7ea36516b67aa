//! A node of a syntax tree, with its text.

use std::ops::Range;

use crate::words::Words;

#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    inner: tree_sitter::Node<'a>,
    file: &'a str,
}

impl<'a> Node<'a> {
    pub fn root(tree: &'a tree_sitter::Tree, file: &'a str) -> Self {
        Self { inner: tree.root_node(), file }
    }

    pub fn kind(self) -> &'a str {
        self.inner.kind()
    }

    /// Whether its kind is among the [`Words`] of `kinds`.
    pub fn is(self, kinds: &str) -> bool {
        self.inner.is_named() && Words(kinds).has(self.kind())
    }

    pub fn start(self) -> usize {
        self.inner.start_byte()
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.ending().end_byte()
    }

    /// Its last token. A statement with no semicolon also holds the comment that follows it.
    fn ending(self) -> tree_sitter::Node<'a> {
        let last_part = |node: &tree_sitter::Node<'a>| {
            let mut parts = (0..node.child_count()).rev().filter_map(|at| node.child(at));
            parts.find(|part| !part.kind().ends_with("comment"))
        };
        let is_whole = |node: &tree_sitter::Node| node.kind().contains("string");
        std::iter::successors(Some(self.inner), |node| last_part(node).filter(|_| !is_whole(node)))
            .last()
            .unwrap_or(self.inner)
    }

    pub fn text(self) -> &'a str {
        &self.file[self.range()]
    }

    /// Its first and last line, from 1.
    pub fn lines(self) -> [usize; 2] {
        [self.inner.start_position().row + 1, self.ending().end_position().row + 1]
    }

    pub fn opens_line(self) -> bool {
        self.file[..self.start()].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|it| it == '\n')
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.inner.child_by_field_name(name).map(|inner| Self { inner, ..self })
    }

    /// Its children, punctuation too.
    pub fn parts(self) -> Vec<Self> {
        self.inner.children(&mut self.inner.walk()).map(|inner| Self { inner, ..self }).collect()
    }

    /// Its children that are neither punctuation nor comments.
    pub fn children(self) -> Vec<Self> {
        self.parts().into_iter().filter(|part| part.inner.is_named() && !part.is("*comment")).collect()
    }

    pub fn first(self) -> Option<Self> {
        self.children().first().copied()
    }

    /// It and all below it, the outer ones first.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|node| waiting.extend(node.children().into_iter().rev())))
    }

    /// What is left once wrappers of these `kinds` are taken off.
    pub fn within(self, kinds: &str) -> Self {
        std::iter::successors(Some(self), |node| node.first().filter(|_| node.is(kinds))).last().unwrap_or(self)
    }

    pub fn is_literal(self) -> bool {
        self.is("integer float number true false string template_string boolean_literal int*_literal float_literal \
                 *string_literal char_literal rune_literal")
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

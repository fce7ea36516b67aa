//! Reads source as pieces: statements, conditions and the rows of tables, each with the ways to break it.

mod breakage;
mod changed;
mod go;
mod logging;
mod node;
mod python;
mod rust;
mod script;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use breakage::{Breakage, Way};
pub use changed::changed_pieces;
pub use rust::with_tests_of;

use crate::words::extension;
use node::Node;

/// Source that is nested deeper belongs to the piece around it.
const MAX_DEPTH: usize = 200;
const BLOCKS: &str = "block statement_block statement_list class_body switch_body match_block default_case";
const FUNCTIONS: &str = "function_* method_de* generator_function* arrow_function func_literal closure_expression";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Syntax {
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Rust,
    Go,
}

impl Syntax {
    pub fn of(path: &str) -> Option<Self> {
        Some(match extension(path) {
            "py" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "rs" => Self::Rust,
            "go" => Self::Go,
            _ => return None,
        })
    }

    fn parse(self, text: &str) -> Option<tree_sitter::Tree> {
        let grammar = match self {
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::JavaScript | Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
        };
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        parser.parse(text, None)
    }

    fn sketch<'a>(self, node: Node<'a>, ancestry: &Ancestry<'a>) -> Option<Sketch<'a>> {
        match self {
            _ if node.is("ERROR") => Some(Sketch::of(node, [])),
            Self::Python => python::sketch(node, ancestry),
            Self::JavaScript | Self::TypeScript | Self::Tsx => script::sketch(node, ancestry),
            Self::Rust => rust::sketch(node, ancestry),
            Self::Go => go::sketch(node, ancestry),
        }
    }

    /// The children of `node` that are part of what the program does.
    fn code_in(self, node: Node) -> Vec<Node> {
        let mut children = if self == Self::Rust { rust::without_tests(node) } else { node.children() };
        children.retain(|&child| !(logging::is_all_of(child) || self == Self::Python && python::is_inert(child)));
        children
    }
}

/// One thing that the program does.
#[derive(Clone, Debug)]
pub struct Piece {
    pub lines: [usize; 2],
    /// Where the function that holds it ends. It is 0 outside of any.
    pub function: usize,
    /// How many modules of its file it lies in.
    pub modules: usize,
    /// Shows that it ran, where no breakage is sure to compile.
    pub mark: Option<Breakage>,
    /// The first of these that compiles and changes something is tried.
    pub breakages: Vec<Breakage>,
    /// Puts back what was there before the change. It is tried as well.
    pub undo: Option<Breakage>,
    /// It only picks what runs, as `case 1, 2` does. It is a piece only if it was altered.
    is_label: bool,
    /// What it says, without comments and layout.
    words: Vec<String>,
    /// The kind of statement that it lies in. Moving it out of a loop is a change.
    setting: String,
    /// Its main expression, where another could stand in its place.
    subject: Option<Range<usize>>,
}

/// What a language makes of one node, before it is a [`Piece`].
struct Sketch<'a> {
    subject: Node<'a>,
    mark: Option<Breakage>,
    breakages: Vec<Breakage>,
    is_label: bool,
}

impl<'a> Sketch<'a> {
    fn of(subject: Node<'a>, breakages: impl IntoIterator<Item = Breakage>) -> Self {
        Self { subject, mark: None, breakages: breakages.into_iter().collect(), is_label: false }
    }

    fn value(subject: Node<'a>) -> Self {
        Self::of(subject, [Way::WRONG.at(subject)])
    }

    fn condition(subject: Node<'a>) -> Option<Self> {
        let subject = subject.within("parenthesized_expression");
        (!subject.is_literal()).then(|| Self::of(subject, [Way::Reverse.at(subject)]))
    }

    fn constant(subject: Node<'a>) -> Self {
        Self::of(subject, Breakage::of_constant(subject))
    }

    fn label(subject: Node<'a>) -> Self {
        Self { is_label: true, ..Self::of(subject, []) }
    }

    fn marked(self, mark: Breakage) -> Self {
        Self { mark: Some(mark), ..self }
    }
}

/// Where a node lies.
#[derive(Default)]
struct Ancestry<'a> {
    above: Vec<Node<'a>>,
    /// It is within the expression of a piece.
    in_piece: bool,
}

impl<'a> Ancestry<'a> {
    /// The parent, for 1.
    fn up(&self, steps: usize) -> Option<Node<'a>> {
        self.above.iter().nth_back(steps - 1).copied()
    }

    fn is_in(&self, kinds: &str) -> bool {
        self.up(1).is_some_and(|parent| parent.is(kinds))
    }

    fn nearest(&self, kinds: &str) -> Option<Node<'a>> {
        self.above.iter().rfind(|node| node.is(kinds)).copied()
    }

    /// Whether `node` has a line of its own in a literal of one of these `kinds`.
    fn is_row(&self, node: Node, kinds: &str) -> bool {
        self.in_piece && self.is_in(kinds) && node.opens_line()
    }

    /// Whether the code goes on after the block that this lies in, so that a jump can be left out of it.
    fn is_optional(&self) -> bool {
        let owner = self.above.iter().rfind(|node| !node.is("block statement_list expression_statement"));
        owner.is_some_and(|owner| owner.is("if_*") && owner.field("alternative").is_none())
    }
}

/// Every piece of `text`, the outer ones first.
fn pieces(syntax: Syntax, text: &str) -> Vec<Piece> {
    let Some(tree) = syntax.parse(text) else { return Vec::new() };
    let mut reader = PieceReader { syntax, ancestry: Ancestry::default(), found: Vec::new() };
    reader.visit(Node::root(&tree, text));
    reader.found.into_iter().map(|(piece, _)| piece).collect()
}

/// Where a Python file's first statement may go: after its docstring and its imports from the future.
pub fn python_preamble(text: &str) -> usize {
    Syntax::Python.parse(text).and_then(|tree| python::first_statement(Node::root(&tree, text))).unwrap_or(text.len())
}

struct PieceReader<'a> {
    syntax: Syntax,
    ancestry: Ancestry<'a>,
    found: Vec<(Piece, Node<'a>)>,
}

impl<'a> PieceReader<'a> {
    fn visit(&mut self, node: Node<'a>) {
        let (at, was_in_piece) = (self.found.len(), self.ancestry.in_piece);
        let sketch = self.syntax.sketch(node, &self.ancestry);
        self.ancestry.in_piece = sketch.is_some() || was_in_piece && !node.is(BLOCKS);
        self.ancestry.above.push(node);
        if self.ancestry.above.len() < MAX_DEPTH {
            self.syntax.code_in(node).into_iter().for_each(|child| self.visit(child));
        }
        self.ancestry.above.pop();
        self.ancestry.in_piece = was_in_piece;
        if let Some(sketch) = sketch {
            let inner: Vec<Node> = self.found[at..].iter().map(|(_, node)| *node).collect();
            self.found.insert(at, (self.piece(node, sketch, &inner), node));
        }
    }

    fn piece(&self, node: Node, Sketch { subject, mark, breakages, is_label }: Sketch, inner: &[Node]) -> Piece {
        let (words, nested) = own_words(node, inner);
        let [first, last] = node.lines();
        let line_before = |part: &Node| part.lines()[0] - usize::from(part.opens_line());
        let is_apart =
            |part: &Node| part.range().start >= subject.range().end || part.range().end <= subject.range().start;
        let is_whole = nested.iter().all(is_apart);
        let is_expression = subject != node || !node.is("*_statement ERROR");
        Piece {
            lines: [first, nested.iter().map(line_before).find(|line| *line >= first).unwrap_or(last)],
            function: self.ancestry.nearest(FUNCTIONS).map_or(0, |function| function.range().end),
            modules: self.ancestry.above.iter().filter(|node| node.is("mod_item")).count(),
            mark,
            breakages,
            undo: None,
            is_label,
            words,
            setting: self.ancestry.nearest("if_* for_* while_* else_*").map_or("", Node::kind).to_owned(),
            subject: (is_whole && is_expression).then(|| subject.range()),
        }
    }
}

/// The words of `node` outside of its blocks and of the `inner` pieces, and the parts that were passed over.
fn own_words<'a>(node: Node<'a>, inner: &[Node]) -> (Vec<String>, Vec<Node<'a>>) {
    let (mut words, mut nested, mut waiting) = (Vec::new(), Vec::new(), vec![node]);
    while let Some(part) = waiting.pop() {
        let from_here = || &inner[inner.partition_point(|it| it.start() < part.start())..];
        let is_inner = || from_here().iter().take_while(|it| it.start() == part.start()).any(|it| *it == part);
        let parts = part.parts();
        if part.is("*comment line_continuation type type_annotation") {
            continue;
        } else if part != node && (part.is(BLOCKS) || part.is("el*_clause") || is_inner()) {
            nested.push(part);
        } else if part.text() == "?." {
            words.extend(["?", "."].map(String::from));
        } else if part.is_literal() {
            words.push(part.text().replace('\'', "\""));
        } else if !parts.is_empty() {
            // Brackets are layout, but the order that they give is not.
            words.extend(part.is("binary_* boolean_operator argument*").then(String::new));
            waiting.extend(parts.into_iter().rev());
        } else if !matches!(part.text(), "(" | ")" | "," | ";") {
            words.push(part.text().split_whitespace().collect());
        }
    }
    (words, nested)
}

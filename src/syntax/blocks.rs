//! The tests of a file, the groups that they are in, and its other functions.

use super::language::Language::*;
use super::markers;
use super::token::{Span, Token, Tokens};
use crate::words::{Words, is_choice};

/// Blocks nested deeper are read as part of their parent, which keeps the work linear.
pub(super) const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Test,
    /// A class, a module, a `describe`, or the file itself.
    Group,
    Helper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    Sometimes,
    Always,
}

pub struct Block<'a> {
    pub kind: BlockKind,
    pub name: &'a str,
    /// With its attributes.
    pub whole: Span<'a>,
    /// All that follows the name.
    pub body: Span<'a>,
    /// The file, which is block 0, is its own parent.
    pub parent: usize,
    pub skips: Vec<Skip>,
    pub focused: bool,
}

impl<'a> Block<'a> {
    fn new(kind: BlockKind, name: &'a str, whole: Span<'a>, body: Token<'a>) -> Self {
        Self {
            kind,
            name,
            whole,
            body: body.min(whole.end).to(whole.end),
            parent: 0,
            skips: Vec::new(),
            focused: false,
        }
    }

    /// Its text up to the end of its name.
    pub fn head(&self) -> &'a str {
        self.whole.start.file.text[self.whole.start.offset..self.body.start.offset].trim_end()
    }
}

/// The blocks in source order, and for each token the innermost block that holds it.
pub fn read<'a>(tokens: &'a Tokens<'a>) -> (Vec<Block<'a>>, Vec<usize>) {
    let (all, grammar) = (tokens.all(), tokens.grammar);
    let mut blocks = vec![Block::new(BlockKind::Group, "", all, all.start)];
    let mut owners = vec![0; all.end.at];
    let mut open = vec![0];
    for token in all.matches(&[grammar.test_call, grammar.group_call, grammar.function, grammar.group]) {
        open.retain(|&index| token < blocks[index].whole.end);
        let parent = open.last().copied().unwrap_or(0);
        let outer = &blocks[parent];
        if open.len() > MAX_DEPTH || token < outer.body.start {
            continue;
        }
        let found = if tokens.language == Other { in_shell(token) } else { called(token).or_else(|| declared(token)) };
        let Some(mut block) = found else { continue };
        // A test holds no block but its subtests, and those hold none.
        let is_test = |block: &Block| block.kind == BlockKind::Test;
        if is_test(outer) && (!is_test(&block) || is_test(&blocks[outer.parent])) {
            continue;
        }
        if tokens.language == Python && is_test(&block) && parent != 0 && !is_test_class(outer) {
            block.kind = BlockKind::Helper;
        }
        owners[block.whole.start.at..block.whole.end.at].fill(blocks.len());
        open.push(blocks.len());
        blocks.push(Block { parent, ..block });
    }
    markers::apply(tokens, &mut blocks, &owners);
    (blocks, owners)
}

/// `text` less `blocks`, which were read from it and are in order.
pub fn without<'b, 'a: 'b>(text: &str, blocks: impl IntoIterator<Item = &'b Block<'a>>) -> String {
    let (mut kept, mut at) = (String::new(), 0);
    for Block { whole, .. } in blocks {
        kept.extend([text.get(at..whole.start.offset).unwrap_or_default(), "\n"]);
        // What follows keeps its indentation.
        at = at.max(text[..whole.end.offset].trim_end_matches([' ', '\t']).len());
    }
    kept + &text[at..]
}

fn is_test_class(class: &Block) -> bool {
    class.kind == BlockKind::Group
        && (Words("Test* *Tests *Mixin* Base* *Base").has(class.name) || class.body.start.is("("))
}

/// A block such as `it.skip("adds", ...)`, `test "adds" do` or `TEST(Calc, Adds) {`.
fn called(call: Token) -> Option<Block> {
    let Tokens { grammar, language, .. } = *call.file;
    let is_group = call.is(grammar.group_call) || call.starts("test . describe");
    if !is_group && !call.is(grammar.test_call) || call.is_after(".") && !call.is_after("RSpec|Deno|t .") {
        return None;
    }
    let kind = if is_group { BlockKind::Group } else { BlockKind::Test };
    if language.is_indented() {
        let title = call.ahead(1 + usize::from(call.is_before("(")));
        let is_titled = title.is_text() || title.is("{|do") || title.is_word() && (is_group || call.is("doctest"));
        let name = if title.is("{|do") { "" } else { title.text };
        let block = || Block::new(kind, name, head_start(call).to(call.block().end), call.ahead(2));
        return (is_titled && (call.opens_line() || call.is_after("."))).then(block);
    }
    let mut open = call.ahead(1);
    while open.is(".") {
        if open.is_before("step|use|extend|before*|after*|configure|set*") {
            return None;
        }
        open = if open.is_before("each|for|skipIf|runIf|if") { open.ahead(2).past() } else { open.ahead(2) };
    }
    let (first, after) = (open.ahead(1), open.past());
    let title = if language == Native && first.is_word() { after.back(2) } else { first };
    let end = match after {
        _ if !open.is("(") || after <= open.ahead(2) => return None,
        brace if brace.is("{") => brace.past(),
        _ if language == Php => call.statement().end,
        _ if title.is_text() || title.is_before(",|.") && open == call.ahead(1) => after,
        _ => return None,
    };
    Some(Block::new(kind, title.text.trim_start_matches("DISABLED_"), call.to(end), title.ahead(1)))
}

/// bats' `@test "adds" {`, or shUnit2's `test_adds() {`.
fn in_shell(word: Token) -> Option<Block> {
    let name = match word.is_after("@") {
        true => Some(word.ahead(1)).filter(|title| title.is_text())?,
        false => Some(word).filter(|_| word.is_before("( )") || word.is_after("function"))?,
    };
    Some(Block::new(BlockKind::Test, name.text, word.line_start().block(), name.ahead(1)))
}

/// A function, class or module.
fn declared(keyword: Token) -> Option<Block> {
    const LONGEST_SIGNATURE: usize = 64;
    let Tokens { grammar, language, .. } = *keyword.file;
    let is_group = keyword.is(grammar.group);
    let has_receiver = language == Go && keyword.opens_line() && keyword.is_before("(");
    let name = if has_receiver { keyword.ahead(1).past() } else { keyword.ahead(1) };
    let is_member = !keyword.opens_line() && keyword.is_after(".|:");
    if !is_group && !keyword.is(grammar.function) || is_member || !name.is_word() && !name.is_text() {
        return None;
    }
    let end = if language.is_indented() {
        keyword.block().end
    } else if keyword.is("const") {
        name.is_before("= (|async|function").then(|| keyword.statement().end)?
    } else {
        let body = name.ahead(1).siblings().take(LONGEST_SIGNATURE).find(|token| token.is("{|;|="))?;
        if body.is("=") { body.statement().end } else { body.past() }
    };
    let head = head_start(keyword).to(keyword);
    let by_name = is_choice(grammar.test_name, name.text) && !name.is("TestMain") && !head.contains("fixture|private");
    let kind = match by_name || head.contains_any(grammar.test_attributes) {
        _ if is_group => BlockKind::Group,
        true => BlockKind::Test,
        false => BlockKind::Helper,
    };
    Some(Block::new(kind, name.text, head.start.to(end), name.ahead(1)))
}

/// Where the attributes and modifiers before `keyword` begin.
fn head_start(keyword: Token) -> Token {
    let attributes: &[&str] = match keyword.file.language {
        Beam => &["@ tag"],
        DotNet => &["["],
        Rust | Php => &["# [", "@test"],
        _ => &["@"],
    };
    let mut start = keyword;
    while start > keyword.line_start() && !start.is_after("{|}|;|(") {
        start = start.back(1).opener();
    }
    while start.opens_line() && !start.is_after("}|{|;") {
        let line = start.back(1).line_start();
        // An attribute's brackets may have opened some lines earlier.
        let above =
            line.to(start).iter().map(Token::opener).rfind(|&opener| opener < line).map_or(line, Token::line_start);
        if !above.starts_any(attributes) {
            break;
        }
        start = above;
    }
    start
}

#[test]
fn a_block_runs_from_its_decorators_to_its_last_indented_line() {
    let text = "import a\n\n@mark(\n  1,\n)\ndef one(\n  b,\n):\n  a.go()\n\ndef two():\n  pass\nX = 1\n";
    let tokens = Tokens::read(text, Python);
    let blocks = &read(&tokens).0[1..];
    assert_eq!(blocks.iter().map(Block::head).collect::<Vec<_>>(), ["@mark(\n  1,\n)\ndef one", "def two"]);
    assert_eq!(without(text, blocks), "import a\n\n\n\nX = 1\n");
}

//! The tests, groups and helper functions of one file, and the markers on them.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::assertion::Assertion;
use super::shell;
use super::syntax::Syntax;
use crate::syntax::role::Language::*;
use crate::syntax::token::{Class, Token, comes_after, contains, follows, starts, statement_end};
use crate::words::{Words, is_choice};

/// Blocks nested deeper are read as part of their parent, which keeps the work linear.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Test,
    /// A class, a module, a `describe`, or the file itself.
    Group,
    Helper,
}

#[derive(Debug)]
pub struct Block {
    pub role: Role,
    pub name: String,
    /// With its attributes.
    pub whole: Range<usize>,
    /// All that follows the name.
    pub body: Range<usize>,
    /// The file, which is block 0, is its own parent.
    pub parent: usize,
    pub skips: Vec<Skip>,
    pub focused: bool,
    /// Read when first asked for, since most tests of an edited file are untouched.
    pub assertions: OnceCell<Vec<Assertion>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    Sometimes,
    Always,
}

impl Block {
    fn new(role: Role, name: &str, whole: Range<usize>, body_start: usize) -> Self {
        let body = body_start.min(whole.end)..whole.end;
        Self {
            role,
            name: name.to_owned(),
            whole,
            body,
            parent: 0,
            skips: Vec::new(),
            focused: false,
            assertions: OnceCell::new(),
        }
    }
}

/// The blocks in source order, and for each token the innermost block that holds it.
pub fn read(tokens: &[Token], syntax: &Syntax) -> (Vec<Block>, Vec<usize>) {
    let mut blocks = vec![Block::new(Role::Group, "", 0..tokens.len(), 0)];
    let mut owners = vec![0; tokens.len()];
    let mut open = vec![0];
    let keywords = [syntax.test_call, syntax.group_call, syntax.function, syntax.group, "test"];
    for at in starts(tokens, &keywords) {
        open.retain(|&index| at < blocks[index].whole.end);
        let parent = open.last().copied().unwrap_or(0);
        if open.len() > MAX_DEPTH || at < blocks[parent].body.start {
            continue;
        }
        let found = match syntax.language {
            Other => in_shell(tokens, at),
            _ => called(tokens, at, syntax).or_else(|| declared(tokens, at, syntax)),
        };
        let Some(mut block) = found else { continue };
        if blocks[parent].role == Role::Test
            && (block.role != Role::Test || blocks[blocks[parent].parent].role == Role::Test)
        {
            continue;
        }
        if syntax.language == Python
            && block.role == Role::Test
            && parent != 0
            && !is_test_class(tokens, &blocks[parent])
        {
            block.role = Role::Helper;
        }
        block.parent = parent;
        owners[block.whole.clone()].fill(blocks.len());
        open.push(blocks.len());
        blocks.push(block);
    }
    mark(tokens, syntax, &mut blocks, &owners);
    if syntax.language == Python {
        mark_shadowed(&mut blocks);
    }
    (blocks, owners)
}

/// Of two Python tests with one name, only the later runs.
fn mark_shadowed(blocks: &mut [Block]) {
    let mut later = HashSet::new();
    for block in blocks.iter_mut().rev().filter(|block| block.role == Role::Test) {
        if !later.insert((block.parent, block.name.as_str())) {
            block.skips.push(Skip::Always);
        }
    }
}

fn is_test_class(tokens: &[Token], class: &Block) -> bool {
    class.role == Role::Group
        && (Words("Test* *Tests *Mixin* Base* *Base").has(&class.name) || follows(tokens, class.body.start, "("))
}

/// A block such as `it.skip("adds", ...)`, `test "adds" do` or `TEST(Calc, Adds) {`.
fn called(tokens: &[Token], at: usize, syntax: &Syntax) -> Option<Block> {
    let is_group = tokens[at].is(syntax.group_call) || follows(tokens, at, "test . describe");
    if !is_group && !tokens[at].is(syntax.test_call) {
        return None;
    }
    if comes_after(tokens, at, ".") && !comes_after(tokens, at - 1, "RSpec|Deno|t") {
        return None;
    }
    let role = if is_group { Role::Group } else { Role::Test };
    if syntax.is_indented() {
        let title = tokens.get(at + 1 + usize::from(follows(tokens, at + 1, "(")))?;
        let opens_line = tokens[at].line == at || comes_after(tokens, at, ".");
        let titled = title.class == Class::Text
            || title.is("{|do")
            || title.class == Class::Word && (is_group || tokens[at].is("doctest"));
        let name = if title.is("{|do") { "" } else { title.text };
        let whole = head_start(tokens, at, syntax)..indented_end(tokens, at);
        return (opens_line && titled).then(|| Block::new(role, name, whole, at + 2));
    }
    let mut open = at + 1;
    while follows(tokens, open, ".") {
        let modifier = tokens.get(open + 1).filter(|word| !word.is("step|use|extend|before*|after*|configure|set*"))?;
        open += 2;
        if modifier.is("each|for|skipIf|runIf|if") {
            open = tokens.get(open)?.pair + 1;
        }
    }
    let close = tokens.get(open).filter(|token| token.is("(") && token.pair > open + 1)?.pair;
    let title = if syntax.language == Native && tokens[open + 1].class == Class::Word { close - 1 } else { open + 1 };
    let end = match tokens.get(close + 1) {
        Some(brace) if brace.is("{") => brace.pair + 1,
        _ if syntax.language == Php => statement_end(tokens, at),
        _ if tokens[title].class == Class::Text || follows(tokens, title + 1, ",|.") && open == at + 1 => close + 1,
        _ => return None,
    };
    Some(Block::new(role, tokens[title].text.trim_start_matches("DISABLED_"), at..end, title + 1))
}

fn in_shell(tokens: &[Token], at: usize) -> Option<Block> {
    let (name, start) = (shell::test_name(tokens, at)?, tokens[at].line);
    Some(Block::new(Role::Test, tokens[name].text, start..indented_end(tokens, start), name + 1))
}

/// A function, class or module.
fn declared(tokens: &[Token], at: usize, syntax: &Syntax) -> Option<Block> {
    let is_group = tokens[at].is(syntax.group);
    if !is_group && !tokens[at].is(syntax.function) || tokens[at].line != at && comes_after(tokens, at, ".|:") {
        return None;
    }
    let has_receiver = syntax.language == Go && tokens[at].line == at && follows(tokens, at + 1, "(");
    let named = if has_receiver { tokens[at + 1].pair + 1 } else { at + 1 };
    let name = tokens.get(named).filter(|name| matches!(name.class, Class::Word | Class::Text))?.text;
    let end = match syntax.language {
        _ if syntax.is_indented() => indented_end(tokens, at),
        _ if tokens[at].is("const") => {
            follows(tokens, named + 1, "= (|async|function").then(|| statement_end(tokens, at))?
        }
        _ => braced_end(tokens, named)?,
    };
    let start = head_start(tokens, at, syntax);
    let head = &tokens[start..at];
    let by_name = is_choice(syntax.test_name, name) && name != "TestMain" && !contains(head, "fixture|private");
    let role = match by_name || syntax.test_attributes.iter().any(|pattern| contains(head, pattern)) {
        _ if is_group => Role::Group,
        true => Role::Test,
        false => Role::Helper,
    };
    Some(Block::new(role, name, start..end, named + 1))
}

fn indented_end(tokens: &[Token], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(token) = tokens.get(at).filter(|token| token.line != at || token.indent > tokens[start].indent) {
        at = token.pair.max(at) + 1;
    }
    at
}

fn braced_end(tokens: &[Token], named: usize) -> Option<usize> {
    const LONGEST_SIGNATURE: usize = 64;
    let mut at = named + 1;
    for _ in 0..LONGEST_SIGNATURE {
        let token = tokens.get(at).filter(|token| token.pair >= at)?;
        match token.text {
            "{" => return Some(token.pair + 1),
            ";" => return Some(at + 1),
            "=" => return Some(statement_end(tokens, at)),
            _ => at = token.pair + 1,
        }
    }
    None
}

/// Where the attributes and modifiers before the keyword at `keyword` begin.
fn head_start(tokens: &[Token], keyword: usize, syntax: &Syntax) -> usize {
    let mut start = keyword;
    while start > tokens[keyword].line && !comes_after(tokens, start, "{|}|;|(") {
        start = tokens[start - 1].pair.min(start - 1);
    }
    while start > 0 && tokens[start].line == start {
        let mut above = tokens[start - 1].line;
        if let Some(closer) = tokens[above..start].iter().rfind(|token| token.pair < above) {
            above = tokens[closer.pair].line;
        }
        let is_attribute = match syntax.language {
            Beam => follows(tokens, above, "@ tag"),
            DotNet => follows(tokens, above, "["),
            Rust => follows(tokens, above, "# ["),
            Php => follows(tokens, above, "# [") || follows(tokens, above, "@test"),
            _ => follows(tokens, above, "@"),
        };
        if !is_attribute || tokens[start - 1].is("}|{|;") {
            break;
        }
        start = above;
    }
    start
}

fn mark(tokens: &[Token], syntax: &Syntax, blocks: &mut [Block], owners: &[usize]) {
    let mut named: HashMap<&str, Vec<Skip>> = HashMap::new();
    let cues = [syntax.skips, syntax.focuses, &["skip|todo|pending|only|fit"]].concat();
    for at in starts(tokens, &cues) {
        let token = &tokens[at];
        let any = |patterns: &[&str]| patterns.iter().any(|pattern| follows(tokens, at, pattern));
        let mut owner = owners[at];
        if Words("setUp* setup* SetUp* TestMain").has(&blocks[owner].name) && blocks[owner].role == Role::Helper {
            owner = blocks[owner].parent;
        }
        let block = &mut blocks[owner];
        let is_option = |names| is_option(tokens, at, block, syntax, names);
        let skips = any(syntax.skips) || is_option("skip|todo|pending");
        block.focused |= any(syntax.focuses) || is_option("only") || at == block.whole.start && token.is("fit");
        let is_on_block = || follows(tokens, token.line, "# !") || at < block.body.start;
        let is_named = token.is("@") && tokens.get(at + 1).is_some_and(|name| named.contains_key(name.text));
        if !skips || is_named || syntax.language == Rust && !is_on_block() {
            continue;
        }
        let is_conditional =
            tokens[at..].iter().take(3).any(|word| word.is("*if|*if_*|*If*|*Unless|importorskip|assume*|*OnOs"));
        let skip = if is_conditional { Skip::Sometimes } else { Skip::Always };
        let is_inert = syntax.language == Python && owner == 0 && !follows(tokens, at + 2, "importorskip");
        match is_inert.then(|| assigned_name(tokens, at)).flatten() {
            Some(name) => named.entry(name).or_default().push(skip),
            None => block.skips.push(skip),
        }
    }
    // A marker that is given a name, alone or in a table, counts where that name is used.
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| !named.is_empty() && token.class == Class::Word) {
        if let Some(skips) = named.get(token.text)
            && (owners[at] != 0 || assigned_name(tokens, at).is_none())
        {
            blocks[owners[at]].skips.extend(skips);
        }
    }
}

/// The name that the Python statement around `at` assigns to, unless it is one that pytest reads.
fn assigned_name<'a>(tokens: &[Token<'a>], at: usize) -> Option<&'a str> {
    let outermost = std::iter::successors(Some(at), |&inner| tokens[inner].within).take(MAX_DEPTH).last()?;
    let start = tokens[outermost].line;
    let is_assigned = follows(tokens, start + 1, "=|:") && !tokens[start].is("pytestmark|__test__|else|try|except");
    is_assigned.then_some(tokens[start].text)
}

/// Whether `at` is a word such as `skip` given to the runner, rather than a name in the test's own data.
fn is_option(tokens: &[Token], at: usize, block: &Block, syntax: &Syntax, names: &str) -> bool {
    if !tokens[at].is(names) || follows(tokens, at + 1, ": false") {
        return false;
    }
    match syntax.language {
        JavaScript | Dart => tokens[at].within == Some(block.body.start + 1) && follows(tokens, at + 1, ":"),
        Ruby if tokens[at].line == block.whole.start => {
            comes_after(tokens, at, ",") || comes_after(tokens, at.saturating_sub(1), ",")
        }
        Ruby => (tokens[at].line == at || comes_after(tokens, at, "{")) && !follows(tokens, at + 1, "=|:|."),
        Other => tokens[at].line == at || comes_after(tokens, at, "&|then") || tokens[at - 1].text == "|",
        _ => false,
    }
}

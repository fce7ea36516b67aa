//! What tells a runner to skip a block, or to run only that one.

use std::collections::{HashMap, HashSet};

use super::blocks::{Block, BlockKind, MAX_DEPTH, Skip};
use super::language::Language::*;
use super::token::{Token, Tokens};
use crate::words::Words;

/// What is marked in one of these holds for the block around it.
const SET_UP: Words = Words("setUp* setup* SetUp* TestMain");
const CONDITIONAL: &str = "*if|*if_*|*If*|*Unless|importorskip|assume*|*OnOs";

pub fn apply<'a>(tokens: &'a Tokens<'a>, blocks: &mut [Block<'a>], owners: &[usize]) {
    let Tokens { grammar, language, .. } = *tokens;
    let mut named: HashMap<&str, Vec<Skip>> = HashMap::new();
    for token in tokens.all().matches(&[grammar.skips, grammar.focuses, &["skip|todo|pending|only|fit"]].concat()) {
        let own = &blocks[owners[token.at]];
        let owner = if own.kind == BlockKind::Helper && SET_UP.has(own.name) { own.parent } else { owners[token.at] };
        let block = &mut blocks[owner];
        let is_option = is_option(token, block);
        let skips = token.starts_any(grammar.skips) || is_option && token.is("skip|todo|pending");
        block.focused |= token.starts_any(grammar.focuses)
            || is_option && token.is("only")
            || token == block.whole.start && token.is("fit");
        let is_on_block = token.line_start().starts("# !") || token < block.body.start;
        let is_named = token.is("@") && named.contains_key(token.ahead(1).text);
        if !skips || is_named || language == Rust && !is_on_block {
            continue;
        }
        let skip = if token.to(token.ahead(3)).contains(CONDITIONAL) { Skip::Sometimes } else { Skip::Always };
        let is_inert = language == Python && owner == 0 && !token.ahead(2).is("importorskip");
        match assigned_name(token).filter(|_| is_inert) {
            Some(name) => named.entry(name).or_default().push(skip),
            None => block.skips.push(skip),
        }
    }
    // A marker that is given a name, alone or in a table, counts where that name is used.
    for token in tokens.all().iter().filter(|token| !named.is_empty() && token.is_word()) {
        if let Some(skips) = named.get(token.text).filter(|_| owners[token.at] != 0 || assigned_name(token).is_none()) {
            blocks[owners[token.at]].skips.extend(skips);
        }
    }
    // Of two Python tests with one name, only the later runs.
    let mut later = HashSet::new();
    for block in blocks.iter_mut().rev().filter(|block| language == Python && block.kind == BlockKind::Test) {
        if !later.insert((block.parent, block.name)) {
            block.skips.push(Skip::Always);
        }
    }
}

/// The name that the Python statement around `token` assigns to, unless it is one that pytest reads.
fn assigned_name(token: Token<'_>) -> Option<&str> {
    let mut outwards = std::iter::successors(Some(token), |inner| Some(inner.bracket())).take(MAX_DEPTH);
    let name = outwards.find(|token| token.is_outermost())?.line_start();
    (name.is_before("=|:") && !name.is("pytestmark|__test__|else|try|except")).then_some(name.text)
}

/// Whether a word such as `skip` is given to the runner, rather than a name in the test's own data.
fn is_option(word: Token, block: &Block) -> bool {
    match word.file.language {
        _ if word.is_before(": false") => false,
        JavaScript | Dart => word.bracket() == block.body.start.ahead(1) && word.is_before(":"),
        Ruby if word.line_start() == block.whole.start => word.is_after(",") || word.back(1).is_after(","),
        Ruby => (word.opens_line() || word.is_after("{")) && !word.is_before("=|:|."),
        Other => word.opens_line() || word.is_after("&|then") || word.is_after("|"),
        _ => false,
    }
}

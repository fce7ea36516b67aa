//! The part of a test file that a run executes: the tests that it picks, and the fixtures that those ask for.

use rustc_hash::FxHashSet;

use super::run::ToolRun;
use super::tree::{self, ProjectTree};
use super::{names, settings, tool};
use crate::syntax::blocks::{self, Block, BlockKind};
use crate::syntax::outline::{self, Imported, Outline};
use crate::syntax::role::Language;
use crate::syntax::token::Tokens;
use crate::words::Words;

const GROUP_HEADS: [&str; 4] = ["class ", "describe", "context(", "suite("];
const SKIP_MARKS: [&str; 4] = ["skip", "#[ignore", "xit(", ".todo"];
/// At the start of a line, these speak for every test of the file.
const FILE_MARKS: [&str; 3] = ["pytestmark", "describe.skip", "#![cfg(feature"];

pub enum Picked {
    All,
    /// The outline of what is left.
    Some(Outline),
    None,
}

pub fn tests_in(tree: &ProjectTree, run: &ToolRun, file: &str) -> Picked {
    let language = Language::of(file);
    let is_read = matches!(language, Language::Python | Language::JavaScript);
    let (wanted, unwanted) = (filter_words(run), unwanted_words(run));
    let mut marks: Vec<String> = unwanted_marks(tree, run);
    marks.extend(SKIP_MARKS.iter().filter(|_| run.heeds_skips).map(|&mark| mark.to_owned()));
    if wanted.is_empty() && unwanted.is_empty() && marks.is_empty() {
        return Picked::All;
    }
    let text = tree.text(file).unwrap_or_default();
    let is_marked = |text: &str| marks.iter().any(|mark| text.contains(mark));
    let speaks_for_all = |line: &&str| {
        FILE_MARKS.iter().any(|mark| line.starts_with(mark)) || !line.starts_with(' ') && line.contains("importorskip(")
    };
    if has_any(file, &unwanted) || text.lines().filter(speaks_for_all).any(is_marked) {
        return Picked::None;
    }
    let names_a_group =
        |line: &str| GROUP_HEADS.iter().any(|head| line.trim_start().starts_with(head)) && has_any(line, &wanted);
    let takes_any_name = wanted.is_empty() || has_any(file, &wanted) || text.lines().any(names_a_group);
    let tokens = Tokens::of_file(file, &text);
    let (all, _) = blocks::read(&tokens);
    let is_left_out = |test: &&Block| {
        let may_skip = |it: &Block| !it.skips.is_empty() && !it.whole.contains("should_panic|xfail");
        // A test's title may speak of skipping.
        let head = test.head();
        let marking = head.rsplit_once("def ").or(head.rsplit_once("fn ")).or(head.split_once(['\'', '"']));
        marking.is_some_and(|(marking, _)| is_marked(marking))
            || run.heeds_skips && (may_skip(test) || test.parent > 0 && may_skip(&all[test.parent]))
            || is_read && (has_any(head, &unwanted) || !takes_any_name && !has_any(head, &wanted))
    };
    let is_known = is_read || language == Language::Rust || language == Language::Go && run.heeds_skips;
    let tests = || all.iter().filter(|test| test.kind == BlockKind::Test && is_known);
    match tests().filter(is_left_out).count() {
        _ if !takes_any_name && !has_any(&text, &wanted) => Picked::None,
        0 => Picked::All,
        // The name may be made up of parts, as that of a parametrised test is.
        count if count == tests().count() && !takes_any_name => Picked::All,
        count if count == tests().count() => Picked::None,
        _ => Picked::Some(outline_of_rest(tree, file, &blocks::without(&text, tests().filter(is_left_out)))),
    }
}

/// A `conftest.py` without the fixtures that no test has `asked` for, by itself or through another fixture.
pub fn fixtures_in(tree: &ProjectTree, file: &str, asked: impl Fn(&str) -> bool) -> Outline {
    let text = tree.text(file).unwrap_or_default();
    let tokens = Tokens::of_file(file, &text);
    let (mut idle, _) = blocks::read(&tokens);
    idle.retain(|it| it.head().contains("fixture") && !it.head().contains("autouse") && !it.head().contains("name="));
    idle.retain(|fixture| fixture.kind == BlockKind::Helper && !asked(fixture.name));
    loop {
        let rest = outline_of_rest(tree, file, &blocks::without(&text, &idle));
        let before = idle.len();
        idle.retain(|fixture| !rest.used.contains(fixture.name));
        if idle.len() == before {
            return rest;
        }
    }
}

/// An import goes with the code that used it.
fn outline_of_rest(tree: &ProjectTree, file: &str, rest: &str) -> Outline {
    let (whole, mut rest) = (tree.outline(file), outline::read(rest, Language::of(file)));
    let gone: FxHashSet<&String> = whole.used.iter().filter(|name| !rest.used.contains(*name)).collect();
    rest.imports.retain_mut(|import| match &mut import.takes {
        Imported::Names(names) => {
            let has_gone = names.iter().any(|name| gone.contains(name));
            names.retain(|name| !gone.contains(name));
            !has_gone || names.iter().any(|name| rest.used.contains(name))
        }
        Imported::Whole | Imported::Any => true,
    });
    rest
}

/// Whether `run` is told to pass over the whole of `file`.
pub fn is_excluded(tree: &ProjectTree, run: &ToolRun, file: &str) -> bool {
    let options = run.limits.iter().filter_map(|limit| limit.split_once('='));
    let mut paths = options.filter(|(flag, _)| Words("--ignore* --deselect --exclude").has(flag)).map(|(_, path)| path);
    let package = run.package.as_deref().unwrap_or_default();
    paths.any(|path| {
        let path = tree::join(package, path.trim_start_matches("./").trim_end_matches('/'));
        tree::within(file, &path) || tree.fits(&path, file)
    })
}

fn has_any(text: &str, words: &[String]) -> bool {
    let plain = || text.to_lowercase().replace(['_', '-'], "");
    words.iter().any(|word| plain().contains(word))
}

/// The words of the filters that pick tests by name, and of `FILE::NAME` where every file has one.
fn filter_words(run: &ToolRun) -> Vec<String> {
    let picks_names =
        |filter: &&String| !filter.starts_with("not ") && !filter.contains("Category") && !filter.contains('$');
    let cases: Vec<&String> = run.limits.iter().filter(|limit| limit.starts_with("::")).collect();
    let cases = cases.iter().copied().filter(|_| cases.len() >= run.targets.len());
    let alternatives =
        run.filters.iter().chain(cases).filter(picks_names).flat_map(|filter| filter.split(['|', ',', ' ']));
    alternatives.filter_map(last_word).collect()
}

/// The words of `-k 'not slow'`.
fn unwanted_words(run: &ToolRun) -> Vec<String> {
    let filters = run.filters.iter().filter(|filter| !filter.contains(" or "));
    filters.flat_map(|it| negated(it)).filter_map(last_word).collect()
}

/// The marks of `-m 'not slow'`, whether typed or in the tool's settings.
fn unwanted_marks(tree: &ProjectTree, run: &ToolRun) -> Vec<String> {
    let typed = run.limits.iter().rfind(|limit| limit.starts_with("-m=")).cloned();
    let expression = typed.or_else(|| standing_options(tree, run));
    negated(&expression.unwrap_or_default()).map(|name| format!("mark.{name}")).collect()
}

/// The line of the package's settings that adds options to each run of the tool.
fn standing_options(tree: &ProjectTree, run: &ToolRun) -> Option<String> {
    let keys = tool::records(&run.tool).map(|tool| tool.standing_options).find(|keys| !keys.is_empty())?;
    let is_it = |line: &&str| Words(keys).iter().any(|key| line.starts_with(key));
    let package = run.package.as_deref()?;
    let read =
        || settings::texts(tree, package, &run.tool).find_map(|text| text.lines().find(is_it).map(str::to_owned));
    Option::clone(&tree.links.standing_options.get(&tree::join(&run.tool, package), read))
}

fn negated(expression: &str) -> impl Iterator<Item = &str> {
    let after_each = expression.split("not ").skip(1);
    after_each
        .filter_map(|rest| rest.split(|it: char| !it.is_alphanumeric() && it != '_').next())
        .filter(|it| !it.is_empty())
}

/// `cmd::cart::tests` picks the tests of `cart`, and not all those under `cmd`.
fn last_word(filter: &str) -> Option<String> {
    let pieces = filter.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let telling = |piece| names::words(piece).into_iter().filter(|word| !Words("test tests spec and or not").has(word));
    pieces.map(|piece| telling(piece).collect()).find(|word: &String| word.len() > 2)
}

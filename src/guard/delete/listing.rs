//! What is lost by deleting the files that `find`, `ls` and their kin list.

use super::{Loss, Picking, target};
use crate::guard::call::{Call, GuardedLine};
use crate::shell::{Part, Word};
use crate::words::{Words, file_name};

const LISTERS: &str = "find gfind fd fdfind ls grep rg git";
/// Filters that pass on some of the names they read, unchanged.
const SIEVES: &str = "head tail sort uniq tac grep egrep tee cat";

pub fn is_lister(line: &GuardedLine, index: usize) -> bool {
    source(line, index).is_some_and(|source| source.is(LISTERS))
}

fn source<'a>(line: &'a GuardedLine, index: usize) -> Option<Call<'a>> {
    line.call(index)?.upstream().find(|stage| !stage.is(SIEVES) || stage.feeders().len() != 1)
}

/// `None` unless `word` is the output of commands that list files.
pub fn loss(call: &Call, word: &Word) -> Option<Loss> {
    let [Part::Output(producers)] = word.parts.as_slice() else { return None };
    let mut listings = target::scope(call).listings.borrow_mut();
    producers.iter().map(|&index| *listings.entry(index).or_insert_with(|| listed_by(call.line, index))).max().flatten()
}

fn listed_by(line: &GuardedLine, index: usize) -> Option<Loss> {
    let source = source(line, index)?;
    match source.program {
        "find" | "gfind" => Some(found(&source)),
        "git" => source.has_arg("ls-files diff grep status").then_some(Loss::Work),
        "ls" => Some(under(&source, "", 0)),
        "fd" | "fdfind" => Some(under(&source, "-e -t -d -E --extension --type --exclude", 1)),
        "grep" | "rg" => Some(under(&source, "-m --include --exclude", 1)),
        "echo" | "printf" => echoed(&source),
        _ => None,
    }
}

fn echoed(echo: &Call) -> Option<Loss> {
    let is_one_name = |word: &&Word| !word.head().contains(char::is_whitespace) && !word.head().contains('\\');
    let names = echo.operand_words(&echo.options("")).into_iter().filter(|word| !word.head().starts_with('%'));
    names.map(|name| if is_one_name(&name) { target::loss(echo, name, Picking::Spelled) } else { Loss::Unknown }).max()
}

/// The loss under a lister's operands, of which the first `patterns` are no paths.
fn under(lister: &Call, valued: &str, patterns: usize) -> Loss {
    let here = Word::from(".");
    let roots = lister.operand_words(&lister.options(valued));
    let losses = roots.into_iter().skip(patterns).map(|root| target::loss(lister, root, Picking::Listed));
    losses.max().unwrap_or_else(|| target::loss(lister, &here, Picking::Listed)).min(Loss::Work)
}

pub fn deletes(find: &Call) -> bool {
    let mut args = find.args.iter().map(String::as_str);
    while let Some(arg) = args.next() {
        match arg {
            "-delete" => return true,
            // What follows is another program's command line, or a pattern.
            _ if Words("-exec -execdir -ok -okdir").has(arg) => _ = args.find(|arg| matches!(*arg, ";" | "+")),
            _ if Words("-*name -*path -*regex -printf").has(arg) => _ = args.next(),
            _ => {}
        }
    }
    false
}

/// The loss of everything that a `find` selects.
pub fn found(find: &Call) -> Loss {
    let start = find.args.iter().take_while(|arg| Words("-H -L -P -E -x").has(arg)).count();
    let args = find.args.get(start..).unwrap_or_default();
    let count = args.iter().take_while(|arg| !Words("-* ( !").has(arg)).count();
    let branches = branches(args.get(count..).unwrap_or_default());
    let roots = find.words.iter().skip(start).take(count);
    let loss = |root: &Word| selected(find, root, &branches);
    roots.map(loss).max().unwrap_or_else(|| loss(&Word::from(".")))
}

fn selected(find: &Call, root: &Word, branches: &[Branch]) -> Loss {
    let whole = target::loss(find, root, Picking::Listed);
    let scope = target::scope(find);
    let folder = target::folder(find, root).filter(|_| find.is_local());
    let is_disposable = |branch: &Branch| {
        folder.as_ref().is_some_and(|folder| {
            branch.names.iter().any(|name| match scope.is_temp(folder) {
                true => name.chars().any(char::is_alphanumeric),
                false => scope.is_disposable_everywhere(folder, name),
            })
        })
    };
    if whole == Loss::Disposable || branches.iter().all(is_disposable) {
        Loss::Disposable
    } else if branches.iter().all(|branch| branch.is_narrowed) {
        whole.min(Loss::Work)
    } else {
        whole
    }
}

/// One side of an `-o` in a `find` expression.
#[derive(Default)]
struct Branch<'a> {
    /// Names that a selected file, or a folder around it, must have.
    names: Vec<&'a str>,
    is_narrowed: bool,
}

fn branches(expression: &[String]) -> Vec<Branch<'_>> {
    let sides: Vec<_> = expression.split(|arg| Words("-o -or").has(arg)).collect();
    // In `X -prune -o Y`, X only says where not to look.
    let is_detour = |side: &[String]| side.last().is_some_and(|arg| arg == "-prune");
    let last = sides.len().saturating_sub(1);
    let selecting = sides.into_iter().enumerate().filter(|(place, side)| *place == last || !is_detour(side));
    selecting.map(|(_, side)| branch(side)).collect()
}

fn branch(tests: &[String]) -> Branch<'_> {
    let mut branch = Branch::default();
    let mut tests = tests.iter().map(String::as_str).take_while(|test| !Words("-delete -exec* -ok*").has(test));
    let mut is_negated = false;
    while let Some(test) = tests.next() {
        if Words("-name -iname -path -ipath").has(test) {
            let name = tests.next().map(|glob| file_name(glob.trim_end_matches("/*")));
            branch.names.extend(name.filter(|_| !is_negated));
        }
        branch.is_narrowed |=
            !is_negated && Words("-*name -*path -*regex -*time -*min -newer* -size -empty -user").has(test);
        is_negated = Words("! -not").has(test) || (is_negated && test == "(");
    }
    branch
}

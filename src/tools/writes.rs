//! Which commands of a line may change the project's code, before a check and after it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::line::{ChecksAt, MAX_CHECKS};
use super::run::{SCRIPT, ToolRun};
use super::tree::{self, ProjectTree};
use super::{Kind, effects, smoke};
use crate::shell::{Command, Input, Output, Reading, Word};
use crate::syntax::role::{self, Language};
use crate::words::Words;

/// How many of the files that a line edits are known by name.
const MAX_EDITED: usize = 32;

/// A tool that rewrites source without being meant to change what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tidier {
    Formatter,
    /// A linter that applies its fixes.
    Fixer,
}

/// Commands are known by their places in the reading.
pub struct Writers<'a> {
    tree: &'a ProjectTree<'a>,
    reading: &'a Reading,
    found: &'a ChecksAt,
    all: Vec<usize>,
}

/// The writes on each side of one check, as [`super::CheckInvocation`] keeps them.
pub struct Around {
    pub before: bool,
    pub after: bool,
    pub edited: Vec<String>,
}

impl<'a> Writers<'a> {
    pub fn new(tree: &'a ProjectTree<'a>, reading: &'a Reading, found: &'a ChecksAt) -> Self {
        Self { tree, reading, found, all: writers(tree, &reading.commands, found) }
    }

    /// Whether it is a smoke check: one of the project's own programs, which may write but seldom edit.
    fn is_program(&self, at: &usize) -> bool {
        let is_own = |run: &ToolRun| run.kind == Kind::Smoke || run.tool == SCRIPT && run.kind == Kind::Build;
        self.found.get(at).is_some_and(|found| found.runs.iter().all(is_own))
    }

    /// The kind of tool that all of the line's writes are by, if there is one.
    pub fn tidier(&self) -> Option<Tidier> {
        let tidier = |at: &usize| match self.found.get(at) {
            Some(found) if found.runs.iter().all(|run| run.kind == Kind::Lint) => Some(Tidier::Fixer),
            None if effects::formats(self.reading.commands.get(*at)?) => Some(Tidier::Formatter),
            _ => None,
        };
        let tidiers: Vec<Tidier> = self.all.iter().map(tidier).collect::<Option<_>>()?;
        tidiers.into_iter().max().filter(|_| self.reading.unread.is_empty())
    }

    pub fn around(&self, check: usize) -> Around {
        let command = |at: &usize| self.reading.commands.get(*at);
        let earlier = || self.all.iter().take_while(|at| **at < check);
        let before = self.found.get(&check).is_some_and(|found| found.fixes) || earlier().next().is_some();
        // In `edit && test && python -c …`, what changed is put down to the edit.
        let is_tryout = |at: &usize| before && self.is_program(at) && command(at).is_some_and(is_inline);
        let later = || self.all.iter().filter(|at| **at > check && !is_tryout(at));
        let is_all_read = self.reading.unread.is_empty();
        let after = !is_all_read || later().next().is_some();
        let edited = match before && after && is_all_read && later().all(|at| self.is_program(at)) {
            true => edited_only_by(self.tree, earlier().filter_map(command), later().filter_map(command)),
            false => Vec::new(),
        };
        Around { before, after, edited }
    }
}

/// The commands that may change the project's code, in order.
fn writers(tree: &ProjectTree, commands: &[Command], found: &ChecksAt) -> Vec<usize> {
    let (mut carriers, mut logs, mut writers) = (HashSet::new(), Vec::new(), Vec::new());
    for (index, command) in commands.iter().enumerate() {
        let check = found.get(&index);
        let is_fed = matches!(&command.stdin, Input::Pipe(from) if from.iter().any(|at| carriers.contains(at)));
        let is_output = (check.is_some() || is_fed) && carriers.insert(index);
        if let (Output::File(log), true) = (&command.stdout, is_output && logs.len() < MAX_CHECKS) {
            logs.push(log.text());
        }
        let is_code = |file: &String| {
            (!is_output || Language::of(file) != Language::Other)
                && !logs.contains(file)
                && from_root(tree, command, file).is_some_and(|path| role::is_code(&path))
        };
        let mut words = command.args.iter().map(Word::text);
        let by_itself = match check {
            // A script of the project's can do anything, such as generate code.
            Some(found) => {
                found.fixes || found.runs.iter().any(|run| run.kind == Kind::Smoke && run.tool != smoke::PROBE)
            }
            None if command.program == "sed" && !effects::is_plumbing(command) => {
                let exists = |file: &String| tree::meant_by(command, file).is_none_or(|path| tree.exists(&path));
                words.next_back().is_none_or(|last| is_code(&last)) || words.filter(exists).any(|file| is_code(&file))
            }
            None if command.program == "rm" => words.any(|arg| !arg.starts_with('-') && is_code(&arg)),
            None => !effects::is_plumbing(command),
        };
        if by_itself || effects::written_files(command).any(|file| is_code(&file)) {
            writers.push(index);
        }
    }
    writers
}

/// Whether the program's text is in the line. It is only taken for a check when that shows no write.
fn is_inline(command: &Command) -> bool {
    command.args.first().is_some_and(|flag| Words("-c -e -").has(&flag.text())) && !command.path.text().starts_with('.')
}

/// The files that `editors` name, less those that are handed to one of `programs`.
fn edited_only_by<'a>(
    tree: &ProjectTree,
    editors: impl Iterator<Item = &'a Command>,
    programs: impl Iterator<Item = &'a Command>,
) -> Vec<String> {
    let inputs = |program: &'a Command| {
        // The first argument of an interpreter is the script that it runs.
        let is_by_path = program.path.head().contains('/') && !program.path.head().contains("/bin/");
        files_named(tree, program, program.args.iter().skip(usize::from(!is_by_path)))
    };
    let handed_on: Vec<String> = programs.flat_map(inputs).collect();
    let named = editors.take(MAX_EDITED).flat_map(|editor| {
        let text = if let Input::Text(text) = &editor.stdin { Some(text) } else { None };
        // A heredoc that goes into a file is its content. One that does not is a program or a patch.
        let words = editor.writes.iter().chain(&editor.args).chain(text.filter(|_| !effects::is_plumbing(editor)));
        files_named(tree, editor, words)
    });
    named.filter(|path| !handed_on.contains(path)).take(MAX_EDITED).collect()
}

/// What looks like a file's name in `words`, as paths from the root.
fn files_named<'a>(tree: &ProjectTree, command: &Command, words: impl Iterator<Item = &'a Word>) -> Vec<String> {
    const LONGEST: usize = 256;
    let in_word = |word: &Word| -> Vec<String> {
        let text = word.text();
        let pieces = text.split(|c: char| c.is_whitespace() || "'\"(),=".contains(c));
        let names = pieces.filter(|piece| piece.len() < LONGEST && role::is_source(piece)).take(MAX_EDITED);
        names.filter_map(|name| from_root(tree, command, name)).collect()
    };
    words.flat_map(in_word).take(MAX_EDITED).collect()
}

fn from_root(tree: &ProjectTree, command: &Command, file: &str) -> Option<String> {
    tree.relative(&tree.absolute(tree::meant_by(command, file).as_deref().unwrap_or(file)))
}

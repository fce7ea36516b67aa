//! Text that would run but could not be read.

use std::collections::HashSet;

use super::call::GuardedLine;
use super::rule::{self, Rule};
use super::{Scene, policy, secrets};
use crate::config::Decision::{Ask, Off};
use crate::shell::{Cause, Command, Input, Unread, Word};
use crate::words::file_name;

/// How many words behind a program's name are taken for its arguments.
const MAX_ARGS: usize = 24;
/// Text that names more commands than this is suspect without a closer look.
const MAX_GUESSES: usize = 2000;

pub static RULES: [Rule; 2] = [
    Rule {
        id: "unread.syntax",
        decision: Ask,
        harm: "The guard cannot read this command, and it names something that a rule covers.",
        safer: "Correct the quoting, or split it into simpler commands.",
        stops: &["echo \"unclosed; git reset --hard"],
        passes: &["echo \"unclosed; git status"],
        triggers: &[],
    },
    Rule {
        id: "unread.limit",
        decision: Ask,
        harm: "The guard did not read all of this command, which is over 2 MiB, 32 levels of nesting, about 10,000 paths \
            or a few hundred thousand steps.",
        safer: "Split it up, and write long content with the file tools.",
        stops: &[],
        passes: &[],
        triggers: &[],
    },
];

pub fn rule_for(cause: Cause) -> &'static Rule {
    let [syntax, limit] = &RULES;
    if cause == Cause::Syntax { syntax } else { limit }
}

pub fn is_suspect(stretch: &Unread, scene: Scene) -> bool {
    // Past a stated limit a command is always stopped, since silence could not say that it went unread.
    if matches!(stretch.cause, Cause::TooLong | Cause::TooDeep) {
        return true;
    }
    let guesses = guess_commands(&stretch.text);
    let line = GuardedLine::new(&guesses, scene);
    let is_on = |rule: &Rule| policy::decision(rule, scene.settings) != Off;
    let is_custom = |word: &str| scene.settings.custom.iter().any(|rule| rule.program == word);
    guesses.len() > MAX_GUESSES
        || distinct(words(&stretch.text))
            .any(|word| names_secret(word, &line) || word.ends_with("hookbin.toml") || is_custom(word))
        || line.calls().any(|call| rule::candidates(call.program).any(|(rule, test)| is_on(rule) && test.fires(&call)))
        || line.is_too_costly()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|char: char| char.is_whitespace() || "\"'`;|&()<>".contains(char)).filter(|word| !word.is_empty())
}

/// A text that is too costly to read is mostly the same thing over and over.
fn distinct<'t>(pieces: impl Iterator<Item = &'t str>) -> impl Iterator<Item = &'t str> {
    let mut seen = HashSet::new();
    pieces.filter(move |piece| seen.insert(*piece))
}

fn names_secret(word: &str, line: &GuardedLine) -> bool {
    match word.strip_prefix('$') {
        Some(name) if !name.contains('/') => secrets::is_secret_variable(name.trim_matches(['{', '}'])),
        _ => word.contains(['.', '/']) && secrets::is_secret_file(word, None, line),
    }
}

/// With the quoting in doubt, any known program's name may start a command, and any command may feed the next.
fn guess_commands(text: &str) -> Vec<Command> {
    let mut commands = Vec::new();
    let pipelines = distinct(text.split([';', '&', '\n']).flat_map(|list| list.split("||")));
    for stretch in pipelines.flat_map(|pipeline| distinct(pipeline.split(['|', ')']))) {
        let words: Vec<_> = words(stretch).collect();
        for (place, word) in words.iter().enumerate() {
            let program = file_name(word);
            if commands.len() > MAX_GUESSES {
                return commands;
            } else if place == 0 || rule::names_program(program) {
                let rest: Vec<_> = words.iter().skip(place + 1).take(MAX_ARGS).copied().collect();
                commands.push(guess(program, &rest, commands.len().checked_sub(1)));
            }
        }
    }
    commands
}

fn guess(program: &str, args: &[&str], previous: Option<usize>) -> Command {
    let statement = args.iter().position(|arg| ["drop", "truncate"].iter().any(|verb| arg.eq_ignore_ascii_case(verb)));
    let stdin = match statement.and_then(|start| args.get(start..)) {
        Some(statement) => Input::Text(statement.join(" ").as_str().into()),
        None => Input::Pipe(Vec::from_iter(previous)),
    };
    Command {
        program: program.to_owned(),
        args: args.iter().copied().map(Word::from).collect(),
        stdin,
        ..Command::default()
    }
}

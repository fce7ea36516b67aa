//! Follows secrets through a line's pipes and substitutions, to see which reach the tool's result.

use std::collections::HashSet;
use std::path::Path;

use super::Secret;
use super::files::{is_secret_file, picks_secrets};
use super::tokens::prints_token;
use super::variables::{finds_secrets, is_secret_variable};
use super::viewers::{self, ShownInput};
use crate::guard::call::{Call, GuardedLine, producers};
use crate::shell::{Input, Output, Part, Word};
use crate::words::Words;

/// A secret, and the command that brought it forth.
type Taint = (usize, Secret);

/// The secrets that a line shows.
pub type Leaks = HashSet<Taint>;

pub fn trace(line: &GuardedLine) -> Leaks {
    let (mut flow, mut shown) = (Flow::default(), Leaks::new());
    for call in line.calls() {
        let mut printed = flow.printed_by(&call);
        // One of each kind is enough to stop the line, and keeps long pipelines linear.
        printed.sort_by_key(|(_, secret)| *secret as u8);
        printed.dedup_by_key(|(_, secret)| *secret);
        if is_shown(&call) {
            shown.extend(&printed);
        }
        flow.outputs.push(printed);
        if call.is("read") {
            flow.splits_names = call.command.env.iter().any(|(name, value)| name == "IFS" && value.head() == "=");
        }
    }
    shown
}

fn is_shown(call: &Call) -> bool {
    match &call.command.stdout {
        Output::Shown => true,
        Output::File(file) if viewers::is_terminal(&file.text()) => true,
        _ => call.is("tee") && call.args.iter().any(|arg| viewers::is_terminal(arg)),
    }
}

#[derive(Default)]
struct Flow {
    /// What each command so far has put on its standard output.
    outputs: Vec<Vec<Taint>>,
    /// The last `read` was like `IFS== read name value`, so that one piece alone is taken for the name.
    splits_names: bool,
}

impl Flow {
    fn printed_by(&self, call: &Call) -> Vec<Taint> {
        if let Some(secret) = revealed(call) {
            return vec![(call.index, secret)];
        }
        // A commit prints its subject, and keeps the rest for good.
        if call.is("echo printf print") || call.is("git") && call.has_arg("commit") {
            return self.echoed(call);
        }
        if call.is("xargs") {
            return self.on_stdin(call);
        }
        viewers::view(call).map(|view| self.viewed(call, &view)).unwrap_or_default()
    }

    fn echoed(&self, call: &Call) -> Vec<Taint> {
        if call.is("printf") && call.args.first().is_some_and(|arg| arg == "-v") {
            return Vec::new();
        }
        // Inside `while read … done < file`, an unknown value is a piece of that file.
        let is_read = |part: &&Part| match (part, &call.command.stdin) {
            (Part::Unknown, Input::File(_)) => true,
            (Part::Output(sources), Input::Pipe(stage)) => sources == stage,
            _ => false,
        };
        let pieces = call.words.iter().flat_map(|word| &word.parts).filter(is_read).count();
        if pieces == 1 && self.splits_names {
            return Vec::new();
        }
        let read = if pieces > 0 { self.on_stdin(call) } else { Vec::new() };
        call.words.iter().flat_map(|word| self.in_text(call, word)).chain(read).collect()
    }

    fn viewed(&self, call: &Call, view: &ShownInput) -> Vec<Taint> {
        let files = view.files.iter().filter_map(|place| call.words.get(*place));
        let mut taints: Vec<_> = files.flat_map(|file| self.in_file(call, file)).chain(self.on_stdin(call)).collect();
        if view.named.iter().any(|name| picks_secrets(name, call.cwd().unwrap_or(Path::new("/")), call.line)) {
            taints.push((call.index, Secret::File));
        }
        let may_pick_secret = || view.patterns.as_ref().is_none_or(|all| all.iter().any(|it| finds_secrets(it)));
        taints.retain(|(_, secret)| *secret != Secret::Environment || may_pick_secret());
        taints
    }

    fn on_stdin(&self, call: &Call) -> Vec<Taint> {
        match &call.command.stdin {
            Input::Inherited => Vec::new(),
            Input::Text(text) => self.in_text(call, text),
            Input::File(file) => self.in_file(call, file),
            Input::Pipe(stage) => self.of(stage),
        }
    }

    fn in_text(&self, call: &Call, word: &Word) -> Vec<Taint> {
        let in_part = |part: &Part| match part {
            Part::Variable(name) if is_secret_variable(name) => vec![(call.index, Secret::Variable)],
            Part::Output(commands) => self.of(commands),
            _ => Vec::new(),
        };
        word.parts.iter().flat_map(in_part).collect()
    }

    fn in_file(&self, call: &Call, file: &Word) -> Vec<Taint> {
        let is_secret = match file.parts.as_slice() {
            [Part::Stream(commands)] => return self.of(commands),
            [Part::Output(_)] => producers(file).filter_map(|index| call.line.call(index)).any(|by| lists_secrets(&by)),
            _ => is_secret_file(&file.text(), call.cwd(), call.line),
        };
        let secret = if file.text().ends_with("/environ") { Secret::Environment } else { Secret::File };
        Vec::from_iter(is_secret.then_some((call.index, secret)))
    }

    fn of(&self, commands: &[usize]) -> Vec<Taint> {
        commands.iter().filter_map(|index| self.outputs.get(*index)).flatten().copied().collect()
    }
}

/// The secret that a call prints with no input.
fn revealed(call: &Call) -> Option<Secret> {
    let options = || call.options("-u --unset");
    let is_bare = || options().operands.is_empty() && !call.has_arg("--help --version");
    let names_secret = || options().texts().any(is_secret_variable).then_some(Secret::Variable);
    let lists_all = match call.program {
        "env" => options().texts().all(|word| word.contains('=')) && !options().has("-i --help --version"),
        "set" => call.args.is_empty(),
        "printenv" | "export" | "declare" | "typeset" if is_bare() => !options().has("-f -F"),
        "printenv" => return names_secret(),
        "declare" | "typeset" if options().has("-p") => return names_secret(),
        "awk" | "gawk" => call.has_arg("*in*ENVIRON)*print*ENVIRON[*"),
        "jq" => call.has_arg("env $ENV"),
        _ => return prints_token(call).then_some(Secret::Token),
    };
    lists_all.then_some(Secret::Environment)
}

/// Whether a call lists the names of secret files, as `find . -name .env` does.
fn lists_secrets(lister: &Call) -> bool {
    let is_secret = |name: &String| is_secret_file(name, lister.cwd(), lister.line);
    let is_excluded = |place: usize| place >= 2 && Words("! -not").has(&lister.args[place - 2]);
    lister.is("find fd ls echo")
        && !lister.line.is_too_costly()
        && lister.args.iter().enumerate().any(|(place, arg)| !is_excluded(place) && is_secret(arg))
}

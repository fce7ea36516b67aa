//! Follows secrets through a line's pipes and substitutions, to see which reach the tool's result.

use std::collections::HashSet;
use std::path::Path;

use super::Secret;
use super::files::{is_secret_file, picks_secrets};
use super::tokens::prints_token;
use super::variables::is_secret_variable;
use super::viewers::{self, ShownInput};
use crate::guard::call::{Call, GuardedLine, producers};
use crate::shell::{Input, Output, Part, Word};

/// A secret, and the command that brought it forth.
type Taint = (usize, Secret);

/// The secrets that a line shows.
pub struct Leaks(HashSet<Taint>);

impl Leaks {
    pub(super) fn trace(line: &GuardedLine) -> Self {
        let mut flow = Flow::default();
        let mut shown = HashSet::new();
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
        Self(shown)
    }

    pub(super) fn contains(&self, command: usize, secret: Secret) -> bool {
        self.0.contains(&(command, secret))
    }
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
        taints.retain(|(_, secret)| !(view.is_selective && *secret == Secret::Environment));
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
    let options = call.options("-u --unset");
    let names_secret = || options.texts().any(is_secret_variable).then_some(Secret::Variable);
    let is_bare = options.operands.is_empty() && !call.has_arg("--help --version");
    match call.program {
        "env" => (options.texts().all(|word| word.contains('=')) && !options.has("-i --help --version"))
            .then_some(Secret::Environment),
        "set" => call.args.is_empty().then_some(Secret::Environment),
        "printenv" | "export" | "declare" | "typeset" if is_bare => {
            (!options.has("-f -F")).then_some(Secret::Environment)
        }
        "printenv" => names_secret(),
        "declare" | "typeset" if options.has("-p") => names_secret(),
        "awk" | "gawk" if call.has_arg("*in*ENVIRON)*print*ENVIRON[*") => Some(Secret::Environment),
        "jq" if call.has_arg("env $ENV") => Some(Secret::Environment),
        _ => prints_token(call).then_some(Secret::Token),
    }
}

/// Whether a call lists the names of secret files, as `find . -name .env` does.
fn lists_secrets(lister: &Call) -> bool {
    let is_secret = |name: &String| is_secret_file(name, lister.cwd(), lister.line);
    let is_excluded = |place: usize| {
        let before = place.checked_sub(2).and_then(|place| lister.args.get(place));
        before.is_some_and(|arg| arg == "!" || arg == "-not")
    };
    lister.is("find fd ls echo")
        && !lister.line.is_too_costly()
        && lister.args.iter().enumerate().any(|(place, arg)| !is_excluded(place) && is_secret(arg))
}

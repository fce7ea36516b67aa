//! Follows a script as a shell would, down every branch, and notes each command instead of running it.

mod brace;
mod builtin;
mod control;
mod expand;
mod feed;
mod interpreter;
mod launch;
mod parameter;
mod printed;
mod proof;
mod simple;
mod state;
mod stream;

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::rc::Rc;

use super::syntax::{self, BashNode};
use super::{
    Cause, Command, Context, Dialect, Input, MAX_BYTES, MAX_DEPTH, Output, Part, Place, Reading, Status, Unread, Word,
};
use crate::words::Words;
use proof::{ExitFlow, ExitProof};
use state::{ShellState, path_word};
use stream::Streams;

/// Loops, calls and variables multiply the work that a text asks for. This bounds it, roughly in bytes of memory.
const FUEL: usize = 128 * MAX_BYTES;
const NODE_COST: usize = 32;
const COMMAND_COST: usize = 400;
const WORD_COST: usize = 128;
/// For each byte of a script that is run by another, since the trees of both are held at once.
const INNER_SOURCE_COST: usize = 48;

pub fn read(source: &str, dialect: Dialect, context: &Context) -> Reading {
    let mut walker = Walker::new(context);
    walker.subshell(|walker| {
        walker.source(source, dialect);
        walker.uncalled_functions();
    });
    let Walker { mut reading, state, fuel, .. } = walker;
    if fuel == 0 {
        reading.unread.push(Unread { text: source.to_owned(), cause: Cause::TooCostly });
    }
    for (index, command) in reading.commands.iter_mut().enumerate() {
        if fuel > 0 && state.last.zero.proves(index) {
            command.status = Status::Decides;
        }
    }
    reading
}

/// What commands inherit from the constructs and wrappers around them.
#[derive(Clone, Default)]
struct CommandScope {
    streams: Streams,
    wrappers: Vec<String>,
    package: Option<String>,
    env: Vec<(String, Rc<Word>)>,
    place: Place,
    detached: bool,
    /// Bash ignores `set -e` while it tests a command.
    tested: bool,
}

/// What belongs to one shell process and ends with it.
#[derive(Default)]
struct Process {
    /// The statuses with which it has ended early.
    exits: ExitFlow,
    traps: Vec<(Word, TrapEvent)>,
    /// For each enclosing loop, the states at its `break`s and at its `continue`s.
    loops: Vec<[Option<ShellState>; 2]>,
    calls: Vec<FunctionCall>,
    /// The commands started with `&` and not yet waited for.
    jobs: Vec<std::ops::Range<usize>>,
}

#[derive(Clone, Copy)]
enum TrapEvent {
    Exit,
    Error,
    Signal,
}

struct FunctionCall {
    returns: Option<ShellState>,
    shadowed: Vec<(String, Option<Rc<state::ShellValue>>)>,
}

struct ShellFunction {
    body: Rc<BashNode>,
    called: bool,
    /// How many calls of it are being walked.
    active: usize,
}

struct Walker<'c> {
    context: &'c Context,
    reading: Reading,
    state: ShellState,
    scope: CommandScope,
    process: Process,
    functions: BTreeMap<String, ShellFunction>,
    /// What a zero in each item of `PIPESTATUS` proves.
    pipe_status: Vec<ExitProof>,
    /// The commands that write into each pipe or substitution.
    sinks: Vec<Vec<usize>>,
    /// Unknown parts of words that are read again as code; see [`Walker::embed`].
    holes: Vec<Part>,
    /// The files that `[[ ]]` has tested since the last command.
    tested_files: Vec<Word>,
    depth: usize,
    fuel: usize,
}

impl<'c> Walker<'c> {
    fn new(context: &'c Context) -> Self {
        let (last, cwd) = (ExitFlow::success(ExitProof::NOTHING), Some(context.cwd.as_path().into()));
        let mut state = ShellState { last, cwd, variables: Rc::default(), errexit: false, pipefail: false };
        state.export("TMPDIR", path_word(Some(&context.temp)));
        if let Some(home) = &context.home {
            state.export("HOME", path_word(Some(home)));
        }
        Self {
            context,
            reading: Reading::default(),
            state,
            scope: CommandScope::default(),
            process: Process::default(),
            functions: BTreeMap::new(),
            pipe_status: Vec::new(),
            sinks: Vec::new(),
            holes: Vec::new(),
            tested_files: Vec::new(),
            depth: 0,
            fuel: FUEL,
        }
    }

    /// False once the fuel has run out.
    fn spend(&mut self, cost: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(cost);
        self.fuel > 0
    }

    /// Pays for a copy of `words`.
    fn spend_on(&mut self, words: &[Word]) -> bool {
        self.spend(words.iter().map(Word::weight).sum())
    }

    fn source(&mut self, source: &str, dialect: Dialect) {
        if self.depth >= MAX_DEPTH {
            self.unread(source, Cause::TooDeep);
        } else if dialect == Dialect::PowerShell {
            self.powershell_source(source);
        } else if self.spend(source.len() * if self.depth == 0 { 8 } else { INNER_SOURCE_COST }) {
            let mut statements = syntax::statements(source, self.depth);
            while self.fuel > 0
                && let Some(statement) = statements.next()
            {
                self.block(&statement);
            }
        }
    }

    fn deeper(&mut self, walk: impl FnOnce(&mut Self)) {
        self.depth += 1;
        walk(self);
        self.depth -= 1;
    }

    fn unread(&mut self, text: &str, cause: Cause) {
        if self.spend(text.len()) {
            let text = self.restore(text).text();
            self.reading.unread.push(Unread { text, cause });
        }
        self.state.last = ExitFlow::either(self.state.reached());
    }

    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        self.spend(self.scope.env.len() + self.scope.streams.writes.len());
        let outer = self.scope.clone();
        walk(self);
        self.scope = outer;
    }

    /// Walks in a child process: only its exit status comes back.
    fn subshell(&mut self, walk: impl FnOnce(&mut Self)) {
        let (state, process) = (self.state.clone(), mem::take(&mut self.process));
        self.scoped(|walker| {
            walk(walker);
            walker.run_traps();
        });
        self.process = process;
        self.state = ShellState { last: self.state.last, ..state };
    }

    /// Walks in a child process whose exit status is lost.
    fn aside(&mut self, walk: impl FnOnce(&mut Self)) {
        let last = self.state.last;
        self.subshell(walk);
        self.state.last = last;
    }

    fn exit(&mut self, outcome: ExitFlow) {
        self.process.exits = self.process.exits.or(outcome);
    }

    /// Traps run last, so they see the variables that were set after them. Only an `exit` in one changes the status.
    fn run_traps(&mut self) {
        let mut status = self.state.last.or(mem::take(&mut self.process.exits));
        while let Some((trap, trigger)) = self.process.traps.pop() {
            self.state.last = status;
            self.state.errexit = false;
            self.code(&trap, Dialect::Bash);
            let exits = mem::take(&mut self.process.exits);
            status = match trigger {
                TrapEvent::Exit if self.state.reached() == ExitProof::Unreachable => exits,
                TrapEvent::Exit | TrapEvent::Error => status.or(exits),
                TrapEvent::Signal => status,
            };
        }
        self.state.last = status;
    }

    /// A function may be called in a way that cannot be seen: by a program that is unknown, or that is given its name.
    /// One that needs arguments says nothing without them.
    fn uncalled_functions(&mut self) {
        if self.functions.values().all(|function| function.called) {
            return;
        }
        let Reading { commands, unread } = &self.reading;
        let is_opaque = |command: &Command| command.program.is_empty() || Words(". source eval").has(&command.program);
        let may_call_any = !unread.is_empty() || commands.iter().any(is_opaque);
        let named: HashSet<_> = commands.iter().flat_map(|command| &command.args).map(Word::head).collect();
        let may_be_called = |name: &str| may_call_any || named.contains(name);
        let uncalled = self.functions.iter().filter(|(name, function)| !function.called && may_be_called(name));
        for body in uncalled.map(|(_, function)| Rc::clone(&function.body)).collect::<Vec<_>>() {
            let start = self.reading.commands.len();
            self.aside(|walker| {
                walker.state.restore(parameter::ARGUMENTS, None);
                walker.block(&body);
            });
            let args = self.reading.commands.iter().skip(start).flat_map(|command| &command.args);
            let is_positional = |part: &Part| matches!(part, Part::Variable(name) if !syntax::is_name(name));
            if args.flat_map(|arg| &arg.parts).any(is_positional) {
                self.reading.commands.truncate(start);
            }
        }
    }

    /// Notes a command, and returns its index.
    fn emit(&mut self, program: &str, path: &Word, args: &[Word]) -> usize {
        let CommandScope { streams, wrappers, package, env, place, detached, .. } = &self.scope;
        let index = self.reading.commands.len();
        let command = Command {
            program: program.to_owned(),
            path: path.clone(),
            args: args.to_vec(),
            wrappers: wrappers.clone(),
            package: package.clone(),
            env: env.iter().map(|(name, value)| (name.clone(), Word::clone(value))).collect(),
            cwd: self.state.cwd.clone().filter(|_| *place == Place::Here),
            place: *place,
            stdin: Input::clone(&streams.stdin),
            stdout: Output::clone(&streams.stdout.output),
            stderr: Output::clone(&streams.stderr.output),
            writes: streams.writes.iter().map(|word| Word::clone(word)).collect(),
            truncates: streams.truncates.iter().map(|word| Word::clone(word)).collect(),
            tested: std::mem::take(&mut self.tested_files),
            status: if *detached { Status::Detached } else { Status::Masked },
            caller: None,
        };
        for sink in streams.sinks() {
            self.sinks[sink].push(index);
        }
        let input = match &command.stdin {
            Input::Inherited => 0,
            Input::Text(word) | Input::File(word) => word.weight(),
            Input::Pipe(sources) => sources.len() * size_of::<usize>(),
        };
        let words = args.iter().chain(&command.writes).chain(command.env.iter().map(|(_, value)| value));
        let folder = command.cwd.as_ref().map_or(0, |cwd| cwd.as_os_str().len());
        self.spend(COMMAND_COST + input + folder + words.map(Word::weight).sum::<usize>());
        self.reading.commands.push(command);
        let reached = self.state.reached();
        self.state.last = ExitFlow { zero: reached.with(index), nonzero: reached };
        index
    }
}

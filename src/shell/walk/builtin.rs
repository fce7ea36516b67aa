//! The builtins that change the shell's folder, variables, options or flow.

use std::mem;

use super::parameter::ARGUMENTS;
use super::printed::printf;
use super::proof::{ExitFlow, ExitProof};
use super::state::{ShellState, path_word};
use super::{TrapEvent, Walker};
use crate::shell::options::{Options, Takes};
use crate::shell::syntax::is_name;
use crate::shell::{Input, Part, Status, Word};

const FOLDER_STACK: &str = "DIRSTACK";

impl Walker<'_> {
    /// Applies a builtin that was just noted. `before` is the status that it found.
    pub(super) fn builtin(&mut self, name: &str, args: &[Word], statuses: &[ExitProof], before: ExitFlow) {
        let reached = before.reached();
        let given =
            statuses.first().map_or(before, |&if_zero| ExitFlow { zero: reached.and(if_zero), nonzero: reached });
        match name {
            "true" | ":" => self.state.last.nonzero = ExitProof::Unreachable,
            "false" => self.state.last.zero = ExitProof::Unreachable,
            "exit" => {
                self.exit(if args.len() > statuses.len() { ExitFlow::either(reached) } else { given });
                self.state.last = ExitFlow::NEVER;
            }
            "return" => {
                if let Some(call) = self.process.calls.last_mut() {
                    let is_zero = args.first().and_then(Word::literal) == Some("0");
                    leave(&mut self.state, if is_zero { ExitFlow::success(reached) } else { given }, &mut call.returns);
                }
            }
            "break" | "continue" => {
                let levels = args.first().and_then(|arg| arg.literal()?.parse().ok()).unwrap_or(1);
                let target = self.process.loops.len().saturating_sub(levels);
                if let Some(jumps) = self.process.loops.get_mut(target) {
                    leave(&mut self.state, ExitFlow::success(reached), &mut jumps[usize::from(name == "continue")]);
                }
            }
            "test" => self.compare(args, statuses),
            "[" => self.compare(args.split_last().map_or(args, |(_, operands)| operands), statuses),
            "wait" => self.wait(statuses),
            "cd" | "pushd" | "popd" => self.change_folder(name, Options::leading(args, "").rest.first(), args),
            "set" => self.set(args),
            "shift" => {
                let mut items = self.items(ARGUMENTS);
                match args.first().map_or(Some(1), |arg| arg.literal()?.parse::<usize>().ok()) {
                    Some(count) if items.iter().take(count).all(|item| !item.head().is_empty()) => {
                        items.drain(..count.min(items.len()));
                    }
                    _ => items = vec![Word::unknown()],
                }
                self.state.set(ARGUMENTS, items.into());
            }
            "unset" => {
                let names = args.iter().map(Word::head).filter(|name| is_name(name));
                names.for_each(|name| self.state.set(name, Vec::new().into()));
            }
            "read" | "mapfile" | "readarray" => self.read(name, args),
            "printf" if args.first().is_some_and(|flag| flag.head() == "-v") => {
                if let [_, variable, rest @ ..] = args {
                    self.state.set(variable.head(), printf(rest).unwrap_or_else(Word::unknown).into());
                }
            }
            "trap" => self.trap(args),
            _ => {}
        }
    }

    /// A test of an exit status against 0 passes on what that status proves.
    pub(super) fn compare(&mut self, words: &[Word], statuses: &[ExitProof]) {
        let ([left, operator, right], [first, _, second, ..]) = (words, statuses) else { return };
        let if_zero = match (left.literal(), right.literal()) {
            (_, Some("0")) => *first,
            (Some("0"), _) => *second,
            _ => return,
        };
        let last = &mut self.state.last;
        match operator.head() {
            "-eq" | "=" | "==" => last.zero = last.zero.and(if_zero),
            "-ne" | "!=" => last.nonzero = last.nonzero.and(if_zero),
            "-gt" | ">" if right.literal() == Some("0") => last.nonzero = last.nonzero.and(if_zero),
            _ => {}
        }
    }

    fn trap(&mut self, args: &[Word]) {
        let options = Options::leading(args, "");
        let [script, signals @ ..] = options.rest else { return };
        if signals.is_empty() || args.first().is_some_and(|flag| matches!(flag.head(), "-" | "-p")) {
            return;
        }
        let on = |name: &str| signals.iter().any(|signal| signal.head().eq_ignore_ascii_case(name));
        let trigger = match (on("EXIT") || on("0"), on("ERR")) {
            (true, _) => TrapEvent::Exit,
            (_, true) => TrapEvent::Error,
            _ => TrapEvent::Signal,
        };
        self.process.traps.push((script.clone(), trigger));
    }

    fn wait(&mut self, statuses: &[ExitProof]) {
        if let Some(&job) = statuses.last() {
            self.state.last.zero = self.state.last.zero.and(job);
        } else if !self.scope.detached {
            for job in mem::take(&mut self.process.jobs) {
                let commands = self.reading.commands.get_mut(job).unwrap_or_default();
                commands.iter_mut().for_each(|command| command.status = Status::Masked);
            }
        }
    }

    fn change_folder(&mut self, builtin: &str, operand: Option<&Word>, args: &[Word]) {
        let here = path_word(self.state.cwd.as_deref());
        let mut stack = self.state.get(FOLDER_STACK).map(|stack| stack.items.clone()).unwrap_or_default();
        self.spend_on(&stack);
        let target = match (builtin, operand) {
            ("popd", None) => stack.pop().unwrap_or_else(Word::unknown),
            ("cd", None) if args.last().is_some_and(|arg| arg.head() == "-") => self.scalar("OLDPWD"),
            ("cd", None) => self.scalar("HOME"),
            ("cd" | "pushd", Some(target)) if !target.head().starts_with('+') => target.clone(),
            _ => Word::unknown(),
        };
        if builtin == "pushd" {
            stack.push(here.clone());
        }
        if builtin != "cd" {
            self.state.set(FOLDER_STACK, stack.into());
        }
        self.state.set("OLDPWD", here.into());
        self.state.cwd = self.state.folder(&target);
    }

    fn set(&mut self, args: &[Word]) {
        let options = shell_options(args);
        self.apply_options(&options);
        if !options.rest.is_empty() || options.separator.is_some() {
            self.state.set(ARGUMENTS, options.rest.to_vec().into());
        }
    }

    pub(super) fn apply_options(&mut self, options: &Options<Word>) {
        for flag in &options.flags {
            match (flag.name, flag.value) {
                ("-e" | "+e", _) | (_, Some("errexit")) => self.state.errexit = flag.name.starts_with('-'),
                (_, Some("pipefail")) => self.state.pipefail = flag.name.starts_with('-'),
                _ => {}
            }
        }
    }

    fn read(&mut self, builtin: &str, args: &[Word]) {
        let options =
            Options::leading(args, if builtin == "read" { "-a -d -i -n -N -p -t -u" } else { "-d -n -O -s -u" });
        let mut names: Vec<_> = options.rest.iter().map(Word::head).chain(options.value("-a")).collect();
        if names.is_empty() {
            names.push(if builtin == "read" { "REPLY" } else { "MAPFILE" });
        }
        let item = if options.has("-u") { Word::unknown() } else { self.input_item() };
        for name in names {
            if self.spend(item.weight()) {
                self.state.set(name, item.clone().into());
            }
        }
    }

    /// Stands for any one item that is read from standard input.
    pub(super) fn input_item(&self) -> Word {
        match &*self.scope.streams.stdin {
            Input::Pipe(sources) => Part::Output(sources.clone()).into(),
            Input::File(Word { parts }) | Input::Text(Word { parts }) => match parts.as_slice() {
                [Part::Stream(sources) | Part::Output(sources)] => Part::Output(sources.clone()).into(),
                _ => Word::unknown(),
            },
            Input::Inherited => Word::unknown(),
        }
    }
}

/// The options that `set` and a shell's command line share.
pub fn shell_options(args: &[Word]) -> Options<'_, Word> {
    Options::leading(args, |name: &str, _: Option<&str>| match name.as_bytes() {
        [b'-' | b'+', b'o' | b'O'] | b"--rcfile" | b"--init-file" => Takes::Value,
        [b'-' | b'+', letter] if *letter != b'-' => Takes::Nothing,
        _ => Takes::Unknown,
    })
}

/// Jumps away with `outcome`: the state goes on at `target`, and what follows here is not reached.
fn leave(state: &mut ShellState, outcome: ExitFlow, target: &mut Option<ShellState>) {
    let mut leaving = state.with(outcome);
    target.take().into_iter().for_each(|earlier| leaving.join(earlier));
    *target = Some(leaving);
    state.last = ExitFlow::NEVER;
}

//! Sees through wrappers, shells and `eval` to the commands that they start.

use std::rc::Rc;

use super::Walker;
use super::builtin::shell_options;
use super::parameter::ARGUMENTS;
use super::proof::{ExitFlow, ExitProof};
use crate::shell::options::Options;
use crate::shell::wrapper::{self, Inner, Unwrapped};
use crate::shell::{Caller, Cause, Dialect, MAX_DEPTH, Part, Place, Status, Word};
use crate::words::Words;

const SHELLS: Words = Words("sh bash zsh dash ash ksh mksh fish");
/// Wrappers whose command runs in this very shell.
const IN_PROCESS: Words = Words("command builtin time noglob nocorrect");
/// Those whose command the shell looks up as if they were not there.
const TRANSPARENT: Words = Words("eval source . time noglob nocorrect");

impl Walker<'_> {
    /// `statuses` says what each argument proves if it is 0.
    pub(super) fn run(&mut self, words: &[Word], statuses: &[ExitProof]) {
        let Some((path, args)) = words.split_first() else { return };
        if self.depth > MAX_DEPTH {
            return self.unread(&Word::join(words, " ").text(), Cause::TooDeep);
        }
        let (program, first) = (program_name(path), self.reading.commands.len());
        let is_looked_up = |name: &str| !TRANSPARENT.has(name);
        let is_outermost = is_looked_up(&program) && !self.scope.wrappers.iter().any(|name| is_looked_up(name));
        self.start(&program, path, args, statuses);
        if is_outermost && !Words("command builtin exec").has(&program) {
            self.note_caller(words, first);
        }
    }

    /// Gives the commands from `first` on their caller, if its success proves them.
    fn note_caller(&mut self, words: &[Word], first: usize) {
        const MOST_WORDS: usize = 256;
        let proof = self.state.last.zero;
        let mut proven = (first..self.reading.commands.len()).filter(|&index| proof.proves(index)).peekable();
        if proven.peek().is_none() || words.len() > MOST_WORDS || !self.spend_on(words) {
            return;
        }
        let caller = Rc::new(Caller { words: words.to_vec() });
        proven.for_each(|index| self.reading.commands[index].caller = Some(Rc::clone(&caller)));
    }

    fn start(&mut self, program: &str, path: &Word, args: &[Word], statuses: &[ExitProof]) {
        let was_seen_through = match program {
            "eval" => self.in_this_shell("eval", Some(Word::join(Options::leading(args, "").rest, " "))),
            "source" | "." => self.in_this_shell("source", args.first().and_then(|file| self.stream_text(file))),
            "pwsh" | "powershell" => self.powershell(program, args),
            "cmd" => self.cmd(args),
            "xargs" => self.xargs(args),
            "parallel" => self.parallel(args),
            shell if SHELLS.has(shell) => self.shell(shell, args),
            _ => self.wrapper(program, args),
        };
        if was_seen_through {
            return;
        }
        let before = self.state.last;
        let index = self.emit(program, path, args);
        match program {
            "find" | "gfind" => self.find_actions(index, args),
            "fd" | "fdfind" => self.fd_action(index, args),
            _ => {
                self.builtin(program, args, statuses, before);
                self.inline_code(program, args);
            }
        }
    }

    /// Walks what `wrapper` starts, as a process of its own.
    pub(super) fn inside(&mut self, wrapper: &str, walk: impl FnOnce(&mut Self)) {
        self.subshell(|walker| {
            walker.scope.wrappers.push(wrapper.to_owned());
            walk(walker);
        });
    }

    /// The same, when the wrapper's exit status says nothing of it.
    pub(super) fn beside(&mut self, wrapper: &str, walk: impl FnOnce(&mut Self)) {
        self.aside(|walker| walker.inside(wrapper, walk));
    }

    pub(super) fn run_inner(&mut self, words: &[Word]) {
        // Each level of wrappers holds several copies of the words.
        if self.spend(words.iter().map(Word::weight).sum::<usize>() * 3) {
            self.deeper(|walker| walker.run(words, &[]));
        }
    }

    fn wrapper(&mut self, program: &str, args: &[Word]) -> bool {
        let mut unwrapped = wrapper::unwrap(program, args);
        if unwrapped.is_none() && Words("ssh sudo").has(program) && self.input_text().is_some() {
            // With no command of their own, these hand their input to a shell.
            unwrapped = wrapper::unwrap(program, &[args, &["sh".into()]].concat());
        }
        let Some(unwrapped) = unwrapped else { return false };
        let (entry, status, works) = (self.state.reached(), unwrapped.status, unwrapped.works);
        if IN_PROCESS.has(program) {
            self.scoped(|walker| {
                walker.scope.wrappers.push(program.to_owned());
                walker.enter(unwrapped);
            });
        } else {
            self.inside(program, |walker| walker.enter(unwrapped));
        }
        if status != Status::Decides {
            self.state.last = ExitFlow::either(entry);
        }
        if program == "exec" {
            self.exit(self.state.last);
            self.state.last = ExitFlow::NEVER;
        }
        !works
    }

    fn enter(&mut self, Unwrapped { inner, env, chdir, package, place, status, .. }: Unwrapped) {
        if place != Place::Here {
            self.scope.place = place;
            self.scope.env.clear();
            self.state.cwd = None;
            self.state.variables = Rc::default();
        }
        if let Some(folder) = chdir {
            self.state.cwd = self.state.folder(&folder);
        }
        self.scope.env.extend(env.into_iter().map(|(name, value)| (name, Rc::new(value))));
        self.scope.package = package.or(self.scope.package.take());
        self.scope.detached |= status == Status::Detached;
        match inner {
            Inner::Arguments(words) => {
                let sees_functions = self.scope.wrappers.last().is_some_and(|wrapper| TRANSPARENT.has(wrapper));
                if !(sees_functions && self.call(&words)) {
                    self.run_inner(&words);
                }
            }
            Inner::Script(script) => self.new_shell(&script, Dialect::Bash),
        }
    }

    /// A new shell has its own options, and only the exported variables.
    pub(super) fn start_shell(&mut self) {
        (self.state.errexit, self.state.pipefail, self.scope.tested) = (false, false, false);
        Rc::make_mut(&mut self.state.variables).retain(|_, value| value.exported);
        for (name, value) in &self.scope.env {
            self.state.export(name, Word::clone(value));
        }
        self.succeed();
    }

    pub(super) fn new_shell(&mut self, script: &Word, dialect: Dialect) {
        self.start_shell();
        self.code(script, dialect);
    }

    pub(super) fn code(&mut self, script: &Word, dialect: Dialect) {
        let source = self.embed(script);
        self.source(&source, dialect);
    }

    /// A shell whose script is unknown, such as a file or a download, stays a command.
    fn shell(&mut self, shell: &str, args: &[Word]) -> bool {
        let options = shell_options(args);
        let (operands, is_inline) = (options.rest, options.has("-c --command"));
        let from_input = !is_inline && (operands.is_empty() || options.has("-s"));
        let (script, arguments) = match operands.first() {
            _ if from_input => (self.input_text(), operands),
            Some(script) if is_inline => (Some(script.clone()), operands.get(2..).unwrap_or_default()),
            file => (file.and_then(|file| self.stream_text(file)), operands.get(1..).unwrap_or_default()),
        };
        let Some(script) = script.filter(|script| is_readable(script) && !options.has("-n")) else { return false };
        self.inside(shell, |walker| {
            walker.start_shell();
            walker.apply_options(&options);
            walker.state.set(ARGUMENTS, arguments.to_vec().into());
            if from_input {
                walker.scope.streams.stdin = Rc::default();
            } else if let Some(name) = operands.get(1) {
                walker.state.set("0", name.clone().into());
            }
            walker.code(&script, Dialect::Bash);
        });
        true
    }

    fn in_this_shell(&mut self, builtin: &str, script: Option<Word>) -> bool {
        let Some(script) = script.filter(is_readable) else { return false };
        self.scoped(|walker| {
            walker.scope.wrappers.push(builtin.to_owned());
            walker.code(&script, Dialect::Bash);
        });
        true
    }
}

pub fn is_readable(script: &Word) -> bool {
    script.parts.iter().any(|part| matches!(part, Part::Text(text) if !text.trim().is_empty()))
}

/// The name without its folder, `.exe` or `@version`. An unknown folder does not hide it.
fn program_name(path: &Word) -> String {
    let name = match path.parts.as_slice() {
        [Part::Text(text)] => text,
        [.., Part::Text(text)] if text.contains('/') => text,
        _ => return String::new(),
    };
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = name.split_once('@').filter(|(bare, _)| !bare.is_empty()).map_or(name, |(bare, _)| bare);
    match name.rsplit_once('.') {
        Some((stem, extension)) if Words("exe cmd").has(&extension.to_ascii_lowercase()) => stem.to_lowercase(),
        _ => name.to_owned(),
    }
}

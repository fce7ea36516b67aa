//! Has the shell report each check's own exit status, where the line's status would hide it.
//!
//! The line is left as it is. A script that the shell reads first puts a function in front of each check's program.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::effects::can_fail;
use crate::redact::redact;
use crate::shell::{Caller, Command, Input, Part, Reading, Status, quote};
use crate::words::Words;

const FUNCTIONS: &str = include_str!("watch.sh");
/// These would show a function that stands in for a program.
const INQUISITIVE: Words = Words("which type command whence where hash declare typeset functions alias unalias unset");
/// After these, a program may be found that the shell does not know of yet.
const MOVES_PATH: Words = Words("source . export cd pushd");
/// How many pieces of a line tell it from other calls, and the length of each.
const PIECES: usize = 16;
const LONGEST_PIECE: usize = 80;

/// Where to find a check's status in the shell's report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watch {
    /// Commands that are spelt alike share a slot.
    pub slot: usize,
    /// Its place among those, and their number.
    pub turn: (usize, usize),
    /// A failing status is its own: the caller runs nothing else that could fail.
    pub is_alone: bool,
    /// A reader such as `head` closes the pipe after this many lines, which can fail the check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut_at: Option<usize>,
}

/// The commands of one line that are watched.
#[derive(Debug, Default)]
pub struct Watched {
    /// Each slot's program, and its command.
    slots: Vec<(String, Rc<Caller>)>,
    /// The words that the script may hold. Of any other, it holds only the length.
    public: HashSet<String>,
    path_may_move: bool,
}

impl Watched {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Watches command number `index`, unless that could change what the line does.
    pub(super) fn add(&mut self, reading: &Reading, index: usize) -> Option<Watch> {
        let commands = &reading.commands;
        let caller = commands.get(index)?.caller.as_ref().filter(|_| reading.unread.is_empty())?;
        let is_plain = |word: &&str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_./+-".contains(&byte));
        let program = caller.words.first()?.literal().filter(|word| is_plain(word) && !word.starts_with('-'))?;
        if commands.iter().any(|command| would_notice(command, program)) {
            return None;
        }
        let slot = (program.to_owned(), Rc::clone(caller));
        let mut alike: Vec<&Rc<Caller>> =
            commands.iter().flat_map(|it| &it.caller).filter(|it| *it == caller).collect();
        alike.dedup_by(|a, b| Rc::ptr_eq(a, b));
        let is_rival = |(at, other): (usize, &Command)| {
            at != index && other.caller.as_ref().is_some_and(|it| Rc::ptr_eq(it, caller)) && can_fail(other)
        };
        self.path_may_move |= commands.iter().any(|it| MOVES_PATH.has(&it.program) || !it.env.is_empty());
        Some(Watch {
            slot: self.slots.iter().position(|known| *known == slot).unwrap_or_else(|| {
                self.slots.push(slot);
                self.slots.len() - 1
            }),
            turn: (alike.iter().position(|it| Rc::ptr_eq(it, caller))?, alike.len()),
            is_alone: !commands.iter().enumerate().any(is_rival),
            cut_at: cut_at(commands, index),
        })
    }

    pub(super) fn may_spell<'a>(&mut self, texts: impl Iterator<Item = &'a String>) {
        self.public.extend(texts.flat_map(|text| redact(text).split(is_joint).map(str::to_owned).collect::<Vec<_>>()));
    }

    /// A shell pattern for `text`.
    fn blinded(&self, text: &str) -> String {
        let word = |word: &str| match word {
            "" => String::new(),
            _ if self.public.contains(word) => quote(word),
            _ if word.is_ascii() && word.len() < LONGEST_PIECE => "?".repeat(word.len()),
            _ => "*".to_owned(),
        };
        text.split(is_joint).map(word).collect::<Vec<_>>().join("?")
    }

    /// What `"$name $*"` is for this command. Whatever only running would tell is a `*`.
    fn pattern(&self, caller: &Caller) -> String {
        let piece = |part: &Part| if let Part::Text(text) = part { self.blinded(text) } else { "*".to_owned() };
        let mut pattern = String::new();
        for (at, word) in caller.words.iter().enumerate() {
            let word: String = word.parts.iter().map(piece).collect();
            // A word that is unknown may come to no word at all.
            pattern.extend([if at == 0 || word == "*" { "" } else { "' '" }, &word]);
        }
        if caller.words.len() == 1 { pattern + "' '" } else { pattern }
    }

    /// The script for the shell that runs `line`. It fails in any other shell, and in one that cannot write `report`.
    pub fn script(&self, line: &str, report: &str) -> String {
        let report = quote(report);
        // The host quotes the line before the shell sees it, so only its plain pieces can be looked for.
        let pieces = line.split(|it: char| !it.is_ascii_alphanumeric() && !" _./=-".contains(it)).map(str::trim);
        let pieces = pieces.filter(|piece| (2..LONGEST_PIECE).contains(&piece.len())).take(PIECES);
        let mut script = String::from("[[ :${SHELLOPTS-}: != *:posix:* ]] || return 1\n");
        for piece in pieces.map(|piece| self.blinded(piece)) {
            let _ = writeln!(
                script,
                "[[ ${{BASH_EXECUTION_STRING-}}${{ZSH_EXECUTION_STRING-}} == *{piece}* ]] || return 1"
            );
        }
        // Of two shells that run the same line, only one can create the report.
        let _ = writeln!(script, "(set -C && : >{report}) || return 1\n{FUNCTIONS}");
        script.push_str("_hookbin_report() {\n    case $2 in\n");
        let mut slots: Vec<_> = self.slots.iter().map(|(_, caller)| self.pattern(caller)).enumerate().collect();
        slots.sort_by_key(|(_, pattern)| (pattern.matches('*').count(), pattern.matches('?').count()));
        for (slot, pattern) in &slots {
            let _ = writeln!(script, "    {pattern}) echo \"{slot} $1\" ;;");
        }
        let _ = writeln!(script, "    esac >>{report}\n}}");
        for program in BTreeSet::from_iter(self.slots.iter().map(|(program, _)| program)) {
            // For a missing program, the shell's own complaint is left as it is.
            let if_found =
                if self.path_may_move { String::new() } else { format!("command -v {program} >/dev/null && ") };
            let _ = writeln!(script, "{if_found}_hookbin_watch {program}");
        }
        script + "return 0\n"
    }
}

/// A function would show in what `command` prints, or come between `$!` and the program.
fn would_notice(command: &Command, program: &str) -> bool {
    let has = |test: &dyn Fn(&str) -> bool| command.args.iter().any(|arg| test(&arg.text()));
    let is_trace =
        |arg: &str| arg.starts_with('-') && arg.contains(['a', 'v', 'x']) || Words("xtrace allexport").has(arg);
    command.status == Status::Detached
        || INQUISITIVE.has(&command.program)
            && (command.args.len() < 2 && !has(&|arg| !arg.starts_with('-')) || has(&|arg| arg == program))
        || command.program == "set" && (command.args.is_empty() || has(&is_trace))
}

fn is_joint(letter: char) -> bool {
    " ='\"".contains(letter)
}

fn cut_at(commands: &[Command], index: usize) -> Option<usize> {
    let mut upstream = vec![index];
    let mut limits = Vec::new();
    for (at, reader) in commands.iter().enumerate().skip(index + 1).take(32) {
        if matches!(&reader.stdin, Input::Pipe(from) if from.iter().any(|it| upstream.contains(it))) {
            upstream.push(at);
            limits.extend(super::view::lines_read_by(reader));
        }
    }
    limits.into_iter().min()
}

/// What a shell wrote down: a line of slot and status for each run, in the order of their ends.
#[derive(Debug, Default)]
pub struct ShellReport(Vec<(usize, i32)>);

impl ShellReport {
    pub fn read(text: &str) -> Self {
        let entry =
            |line: &str| line.split_once(' ').and_then(|(slot, status)| slot.parse().ok().zip(status.parse().ok()));
        Self(text.lines().filter_map(entry).collect())
    }

    pub fn status_of(&self, watch: &Watch) -> Option<i32> {
        let statuses: Vec<i32> =
            self.0.iter().filter(|(slot, _)| *slot == watch.slot).map(|&(_, status)| status).collect();
        match watch.turn {
            // In a loop, one failure is a failure.
            (_, 1) => statuses.iter().copied().max(),
            (at, all) if all == statuses.len() => statuses.get(at).copied(),
            _ => None,
        }
    }

    /// Whether an earlier check failed and this one was never started, as in `lint && test`.
    pub fn passed_over(&self, watch: &Watch) -> bool {
        self.0.iter().all(|(slot, _)| *slot != watch.slot) && self.0.last().is_some_and(|&(_, status)| status != 0)
    }
}

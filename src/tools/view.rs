//! How much of a check's output reaches the tool's result, through pipes and log files.

use std::cell::Cell;

use serde::{Deserialize, Serialize};

use super::effects::any_is;
use super::tool::{self, Quirk};
use crate::shell::options::Options;
use crate::shell::{Command, Input, Output, Part, Word};

const MAX_STAGES: usize = 16;
/// Each `tee` forks the search, so the words that it looks at are counted. Past them, output counts as hidden.
const MAX_WORDS: usize = 50_000;

/// The order is from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    Hidden,
    /// Whatever a filter such as `grep` let through.
    Filtered,
    /// Its first lines, or the last of a run whose end may not mention a failure. Shorter output was not cut.
    Head {
        lines: usize,
    },
    /// Its last lines, also from a log file that the line prints afterwards.
    Tail {
        lines: usize,
    },
    /// All of it, also through `cat` or `tee`.
    Whole,
}

pub fn of(commands: &[Command], index: usize, tool: &str) -> View {
    let Some(command) = commands.get(index) else { return View::Hidden };
    let [stdout, stderr] = [&command.stdout, &command.stderr].map(|to| follow(commands, index, to, 0, &Cell::new(0)));
    match (stdout, stderr) {
        (View::Hidden, View::Hidden) => View::Hidden,
        (_, View::Hidden) if tool::has_quirk(tool, Quirk::StdoutOnly) => stdout,
        (View::Hidden, _) | (_, View::Hidden) => View::Filtered,
        _ => stdout,
    }
}

/// The best view that any later command gives of what command `index` sends to `output`.
fn follow(commands: &[Command], index: usize, output: &Output, stages: usize, seen: &Cell<usize>) -> View {
    let is_result =
        |word: &Word| word.parts.iter().any(|part| matches!(part, Part::Output(from) if from.contains(&index)));
    let reads = |reader: &Command| match (output, &reader.stdin) {
        (Output::Piped, Input::Pipe(from)) => from.contains(&index),
        (Output::File(file), Input::File(input)) => input == file,
        (Output::File(file), _) => reader.args.contains(file),
        (Output::Captured, Input::Text(text)) => is_result(text),
        (Output::Captured, _) => reader.args.iter().any(is_result),
        _ => false,
    };
    if *output == Output::Shown {
        return View::Whole;
    }
    let is_in_reach = |(_, reader): &(usize, &Command)| {
        stages < MAX_STAGES && seen.replace(seen.get() + 1 + reader.args.len()) < MAX_WORDS
    };
    let later = commands.iter().enumerate().skip(index + 1).take_while(is_in_reach);
    let readers = later.filter(|(_, reader)| reads(reader));
    let views = readers.take(if stages < 3 { 4 } else { 1 }).map(|(at, reader)| {
        let logs = reader.args.iter().filter(|_| reader.program == "tee").take(2).map(|log| Output::File(log.clone()));
        let onward = logs.chain([reader.stdout.clone()]).map(|output| follow(commands, at, &output, stages + 1, seen));
        then(shown_by(reader), onward.max().unwrap_or(View::Hidden))
    });
    views.max().unwrap_or(View::Hidden)
}

fn then(first: View, second: View) -> View {
    match (first, second) {
        (View::Hidden, _) | (_, View::Hidden) => View::Hidden,
        (View::Whole, view) | (view, View::Whole) => view,
        (View::Tail { lines: first }, View::Tail { lines }) => View::Tail { lines: lines.min(first) },
        (View::Head { lines: first }, View::Head { lines }) => View::Head { lines: lines.min(first) },
        _ => View::Filtered,
    }
}

fn shown_by(reader: &Command) -> View {
    let has = |choices| any_is(&reader.args, choices);
    let first_lines = |script: &Word| script.head().strip_prefix("1,")?.strip_suffix('p')?.parse().ok();
    let head = |lines: Option<usize>| lines.map_or(View::Filtered, |lines| View::Head { lines });
    match reader.program.as_str() {
        "cat" | "tee" | "less" | "more" | "echo" | "printf" => View::Whole,
        "tail" => line_count(reader).map_or(View::Filtered, |lines| View::Tail { lines }),
        "head" => head(line_count(reader)),
        "sed" if has("-n") => head(reader.args.iter().find_map(first_lines)),
        // Removing colour keeps every line.
        "sed" if has("s/\\x1*") => View::Whole,
        "grep" if has("-q -c") => View::Hidden,
        "wc" | "rm" | "true" | "test" | "[" => View::Hidden,
        _ => View::Filtered,
    }
}

/// After how many lines `reader` may close its input. 0 is at any time.
pub fn lines_read_by(reader: &Command) -> Option<usize> {
    match reader.program.as_str() {
        "head" => Some(line_count(reader).unwrap_or(0)),
        "grep" | "egrep" | "rg" => any_is(&reader.args, "-*q* -*m* -*l*").then_some(0),
        "sed" => any_is(&reader.args, "*q *q;* *q}*").then_some(0),
        "awk" => any_is(&reader.args, "*exit*").then_some(0),
        "tail" | "cat" | "tee" | "wc" | "sort" | "uniq" | "cut" | "tr" | "jq" | "less" => None,
        _ => Some(0),
    }
}

/// `None` when `head` or `tail` counts bytes, or from the other end.
fn line_count(reader: &Command) -> Option<usize> {
    let options = Options::parse(&reader.args, "-n --lines");
    let bare = reader.args.iter().filter_map(|arg| arg.head().strip_prefix('-')).find(|it| it.parse::<usize>().is_ok());
    let count = options.value("-n --lines").or(bare).unwrap_or("10");
    count.parse().ok().filter(|_| !count.starts_with('+') && !options.has("-c --bytes"))
}

//! What a call to an MCP tool comes to. Only the tool's name says what it does with a `command` or a `path`.

use std::path::Path;

use crate::guard::Action;
use crate::host::payload::Payload;
use crate::shell;
use crate::words::Words;

const RUNS: Words = Words("run exec* shell bash terminal command process");
const DELETES: Words = Words("delete remove rm");
const WRITES: Words = Words("write edit create update replace insert append patch save move rename delete remove rm");
/// These show names and sizes, and no content.
const LISTS: Words = Words("list ls tree info stat exists metadata");

/// The shell line that does the same as the call, if there is one.
pub fn line(payload: &Payload, folder: &Path) -> String {
    let input = &payload.tool_input;
    // To many tools a `command` is one of their own verbs, such as `set` or `export`.
    let is_line = !input.command.is_empty() && (input.command.contains(' ') || !input.args.is_empty());
    if is_line || (!input.command.is_empty() && does(payload, RUNS)) {
        return format!("{} {}", input.command, input.args);
    }
    // A path that is not on this disk is most likely a server's.
    let deleted = input.paths().filter(|path| does(payload, DELETES) && folder.join(path).is_dir());
    deleted.map(|path| format!("rm -r -- {}\n", shell::quote(&path.to_string_lossy()))).collect()
}

pub fn on_path<'a>(payload: &Payload, path: &'a Path) -> Option<Action<'a>> {
    if does(payload, WRITES) {
        Some(Action::Write(path))
    } else {
        (!does(payload, LISTS)).then_some(Action::Read(path))
    }
}

/// Whether a word of the tool's own name, or of a `command` that is a mere verb, is among `verbs`.
fn does(payload: &Payload, verbs: Words) -> bool {
    let tool = payload.tool_name.rsplit("__").next().unwrap_or_default();
    let verb = Some(payload.tool_input.command.as_str()).filter(|command| !command.contains(' '));
    [tool].into_iter().chain(verb).flat_map(words).any(|word| verbs.has_any_case(word))
}

/// The words of `read_file`, `read-file` or `readFile`.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    let humps = std::iter::from_fn(move || {
        let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        let end = rest.as_bytes().windows(2).position(is_hump).map_or(rest.len(), |at| at + 1);
        let word;
        (word, rest) = rest.split_at(end);
        (!word.is_empty()).then_some(word)
    });
    humps.flat_map(|word| word.split(['_', '-', '.']))
}

//! What a call to an MCP tool comes to. Only the tool's name says what it does with a `command` or a `path`.

use std::path::Path;

use super::tool::ToolUse;
use crate::session::FileAccess;
use crate::shell;
use crate::words::Words;

const RUNS: Words = Words("run exec* shell bash terminal command process");
const DELETES: Words = Words("delete remove rm");
const WRITES: Words = Words("write edit create update replace insert append patch save move rename delete remove rm");
/// These show names and sizes, and no content.
const LISTS: Words = Words("list ls tree info stat exists metadata");

/// The shell line that does the same as the call, if there is one.
pub fn line(tool: &ToolUse, folder: &Path) -> String {
    let input = &tool.input;
    // To many tools a `command` is one of their own verbs, such as `set` or `export`.
    let is_line = !input.command.is_empty() && (input.command.contains(' ') || !input.args.is_empty());
    if is_line || (!input.command.is_empty() && does(tool, RUNS)) {
        return format!("{} {}", input.command, input.args);
    }
    // A path that is not on this disk is most likely a server's.
    let deleted = input.paths().filter(|path| does(tool, DELETES) && folder.join(path).is_dir());
    deleted.map(|path| format!("rm -r -- {}\n", shell::quote(&path.to_string_lossy()))).collect()
}

pub fn access(tool: &ToolUse, path: &Path) -> Option<FileAccess> {
    if does(tool, WRITES) {
        Some(FileAccess::Write(path.into()))
    } else {
        (!does(tool, LISTS)).then(|| FileAccess::Read(path.into()))
    }
}

/// Whether a word of the tool's own name, or of a `command` that is a mere verb, is among `verbs`.
fn does(tool: &ToolUse, verbs: Words) -> bool {
    let name = tool.name.rsplit("__").next().unwrap_or_default();
    let verb = Some(tool.input.command.as_str()).filter(|command| !command.contains(' '));
    [name].into_iter().chain(verb).flat_map(words).any(|word| verbs.has_any_case(word))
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

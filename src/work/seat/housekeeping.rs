//! What every worker may run, since the file tools cannot do it: delete, rename, list, and look at its own changes.
//!
//! The sandbox may be off, so each of these is held to the worker's folder by its words alone.

use std::path::Path;

use crate::shell::{Command, Place, Word};
use crate::words::Words;

/// As a worker is told of them.
pub const COMMANDS: [&str; 9] = ["ls", "mkdir", "mv", "rm", "rmdir", "git diff", "git log", "git show", "git status"];

/// None of these takes a value, which could be a path.
const FILE_FLAGS: &str = "-1AFRadfhlnprv";
/// Git takes any start of a long option for the whole. These write a file, read one or run a program.
const GIT_FLAGS_THAT_REACH_OUT: Words = Words("--ou* --no-i* --ext* --show-sig* --help -O*");

/// Whether `command` is one of [`COMMANDS`], and names nothing but what it `may_touch`.
pub fn covers(command: &Command, may_touch: impl Fn(&Path) -> bool) -> bool {
    let words: Option<Vec<&str>> = [&command.path].into_iter().chain(&command.args).map(Word::literal).collect();
    let (Some(words), Some(cwd)) = (words, &command.cwd) else { return false };
    let rest = |listed: &'static str| words.strip_prefix(listed.split(' ').collect::<Vec<_>>().as_slice());
    let Some(arguments) = COMMANDS.into_iter().find_map(rest) else { return false };
    let is_fair = |word: &&str| {
        let is_fair_flag = match command.program.as_str() {
            _ if !word.starts_with('-') => true,
            "git" => !GIT_FLAGS_THAT_REACH_OUT.has(word),
            _ => word.chars().all(|letter| FILE_FLAGS.contains(letter)),
        };
        // After `--`, what looks like a flag is a path.
        is_fair_flag && may_touch(&cwd.join(word))
    };
    let is_plain = command.env.is_empty() && command.wrappers.is_empty() && command.place == Place::Here;
    is_plain && may_touch(cwd) && arguments.iter().all(is_fair)
}

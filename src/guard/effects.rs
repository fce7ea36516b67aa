//! The files that a call changes, replaces or removes.

use std::path::PathBuf;

use super::call::{Call, MAX_LOOKUPS};
use super::{delete, paths};
use crate::shell::Word;
use crate::words::{Words, file_name};

pub struct Effects {
    /// The files whose content or mode changes.
    pub written: Vec<PathBuf>,
    /// The files whose whole content is thrown away for another.
    pub replaced: Vec<PathBuf>,
    /// The paths that are taken away, with everything under them.
    pub removed: Vec<PathBuf>,
}

/// What `call` does on this machine. Globs are expanded, and symlinks are not yet followed.
pub fn of<'a>(call: &'a Call) -> &'a Effects {
    let located =
        |texts: Vec<String>| texts.iter().filter(|_| call.is_local()).flat_map(|it| locate(it, call)).collect();
    call.effects.get_or_init(|| Effects {
        written: located(written(call)),
        replaced: located(replaced(call)),
        removed: located(removed(call)),
    })
}

fn written(call: &Call) -> Vec<String> {
    let named = match call.program {
        "sed" | "gsed" | "perl" | "yq" | "awk" if call.options("-e").has("-i --in-place") => operands(call),
        "cp" | "mv" | "install" | "ln" | "rsync" => destinations(call),
        "dd" | "curl" | "wget" | "sort" => outputs(call),
        "git" if call.options("-C -c").first().is_some_and(|verb| Words("rm mv checkout restore").has(verb)) => {
            if call.has_arg("--staged --cached") { Vec::new() } else { operands(call) }
        }
        "find" if delete::find_deletes(call) => {
            call.args.iter().take_while(|arg| !arg.starts_with('-')).cloned().collect()
        }
        _ if call.is("tee truncate touch chmod chown chattr sponge patch sd ed ex vi vim nvim nano") => operands(call),
        _ => Vec::new(),
    };
    call.command.writes.iter().map(Word::text).chain(named).collect()
}

fn replaced(call: &Call) -> Vec<String> {
    let has = |flags| call.options("").has(flags);
    let named = match call.program {
        "cp" | "mv" if has("-n -i -b --no-clobber --interactive --backup") || call.has_arg("--update=none*") => {
            Vec::new()
        }
        "rsync" if has("-n -b --dry-run --list-only --backup --ignore-existing") => Vec::new(),
        "ln" if !has("-f --force") => Vec::new(),
        "cp" | "mv" | "install" | "ln" | "rsync" => destinations(call),
        "tee" | "sponge" if !has("-a --append") => operands(call),
        "truncate" => call.options("-s -r --size --reference").texts().map(str::to_owned).collect(),
        "dd" | "curl" | "wget" => outputs(call),
        _ => Vec::new(),
    };
    call.command.truncates.iter().map(Word::text).chain(named).collect()
}

fn removed(call: &Call) -> Vec<String> {
    match call.program {
        "mv" => sources(call).into_iter().map(Word::text).collect(),
        _ if call.is("rm unlink shred rimraf trash") => operands(call),
        _ => Vec::new(),
    }
}

/// What `mv` or `cp` starts from.
pub fn sources<'a>(call: &Call<'a>) -> Vec<&'a Word> {
    let options = call.options("-t --target-directory");
    let mut words = call.operand_words(&options);
    if !options.has("-t --target-directory") {
        words.pop();
    }
    words
}

/// The paths that `text` stands for: what it matches as a glob, and itself.
pub fn locate(text: &str, call: &Call) -> Vec<PathBuf> {
    let Some(path) = paths::absolute(text, call.cwd()).filter(|_| !text.is_empty() && call.line.affords(1)) else {
        return Vec::new();
    };
    let mut found = if paths::is_wild(text) { call.disk.expand(&path).unwrap_or_default() } else { Vec::new() };
    found.push(path);
    found
}

fn operands(call: &Call) -> Vec<String> {
    call.options("").texts().map(str::to_owned).collect()
}

fn destinations(call: &Call) -> Vec<String> {
    let options = call.options("-t --target-directory");
    let mut sources = options.texts();
    let Some(target) = options.value("-t --target-directory").or_else(|| sources.next_back()) else {
        return Vec::new();
    };
    let sources = sources.filter(|_| target.len() <= paths::MAX_PATH_BYTES).take(MAX_LOOKUPS);
    sources.map(|source| format!("{target}/{}", file_name(source))).chain([target.to_owned()]).collect()
}

/// The files that an option names for the output.
fn outputs(call: &Call) -> Vec<String> {
    match call.program {
        "dd" => call.args.iter().filter_map(|arg| arg.strip_prefix("of=")).map(str::to_owned).collect(),
        _ => call.options("-o -O --output").values("-o -O --output").map(str::to_owned).collect(),
    }
}

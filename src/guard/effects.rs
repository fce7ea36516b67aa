//! The files that a call changes, replaces or removes.

use std::path::PathBuf;

use super::call::{Call, MAX_LOOKUPS};
use super::{delete, git, paths};
use crate::shell::{Command, Word};
use crate::words::file_name;
use Effect::{Edited, Removed, Replaced};

/// What becomes of a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Its content or mode changes.
    Edited,
    /// Its whole content is thrown away for another.
    Replaced,
    /// It is taken away, with everything under it.
    Removed,
}

pub type Effects = Vec<(Effect, PathBuf)>;

/// What `call` does on this machine. Globs are expanded, and symlinks are not yet followed.
pub fn of<'a>(call: &'a Call) -> &'a Effects {
    call.effects.get_or_init(|| {
        let Command { writes, truncates, .. } = call.command;
        let mut named = vec![(Edited, texts(writes)), (Replaced, texts(truncates))];
        named.extend(by_program(call));
        named.extend(call.is("mv").then(|| (Removed, texts(sources(call)))));
        let located = |(effect, texts): (Effect, Vec<String>)| {
            texts.into_iter().flat_map(|text| locate(&text, call)).map(move |path| (effect, path))
        };
        named.into_iter().filter(|_| call.is_local()).flat_map(located).collect()
    })
}

fn by_program(call: &Call) -> Option<(Effect, Vec<String>)> {
    let has = |flags| call.options("").has(flags);
    let operands = |valued| call.options(valued).texts().map(str::to_owned).collect();
    let outputs = || call.options("-o -O --output").values("-o -O --output").map(str::to_owned).collect();
    let replaced_unless = |is_kept| if is_kept { Edited } else { Replaced };
    Some(match call.program {
        "sed" | "gsed" | "perl" | "yq" | "awk" if call.options("-e").has("-i --in-place") => (Edited, operands("")),
        "cp" | "mv" | "install" | "ln" | "rsync" => (replaced_unless(spares_destination(call)), destinations(call)),
        "tee" | "sponge" => (replaced_unless(has("-a --append")), operands("")),
        "truncate" => (Replaced, operands("-s -r --size --reference")),
        "dd" => (Replaced, call.args.iter().filter_map(|arg| arg.strip_prefix("of=")).map(str::to_owned).collect()),
        "curl" | "wget" => (Replaced, outputs()),
        "sort" => (Edited, outputs()),
        "git" if git::on(call, "rm mv checkout restore", |git| !git.options.has("--staged --cached")) => {
            (Edited, operands(""))
        }
        "find" if delete::find_deletes(call) => {
            (Edited, call.args.iter().take_while(|arg| !arg.starts_with('-')).cloned().collect())
        }
        _ if call.is("touch chmod chown chattr patch sd ed ex vi vim nvim nano") => (Edited, operands("")),
        _ if call.is("rm unlink shred rimraf trash") => (Removed, operands("")),
        _ => return None,
    })
}

fn spares_destination(call: &Call) -> bool {
    let options = call.options("");
    match call.program {
        "cp" | "mv" => options.has("-n -i -b --no-clobber --interactive --backup") || call.has_arg("--update=none*"),
        "rsync" => options.has("-n -b --dry-run --list-only --backup --ignore-existing"),
        program => program == "ln" && !options.has("-f --force"),
    }
}

fn texts<'w>(words: impl IntoIterator<Item = &'w Word>) -> Vec<String> {
    words.into_iter().map(Word::text).collect()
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

fn destinations(call: &Call) -> Vec<String> {
    let options = call.options("-t --target-directory");
    let mut sources = options.texts();
    let Some(target) = options.value("-t --target-directory").or_else(|| sources.next_back()) else {
        return Vec::new();
    };
    let sources = sources.filter(|_| target.len() <= paths::MAX_PATH_BYTES).take(MAX_LOOKUPS);
    sources.map(|source| format!("{target}/{}", file_name(source))).chain([target.to_owned()]).collect()
}

//! What a stored call did to the project's files, as far as its words show. Nothing is run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::stored::{FileWrite, Original, Replacement, StoredStep};
use crate::repo::KnownFiles;
use crate::shell::options::Options;
use crate::shell::{Command, Input, Place, Reading, Word};
use crate::syntax::role;
use crate::tools::evidence::Ending;
use crate::tools::{self, EntryKind, Files};
use crate::words::Words;

/// A program in the line that spells one of these is taken to rewrite the known files that it names.
const WRITING: [&str; 3] = [".write(", ".write_text(", "writeFileSync("];

/// Gives each file that a turn touches the text that the turn found, which may be someone else's work.
pub fn catch_up(files: &KnownFiles, steps: &[StoredStep]) {
    let mut writes: BTreeMap<&Path, Vec<&FileWrite>> = BTreeMap::new();
    for step in steps {
        if let StoredStep::Wrote(write) = step {
            writes.entry(&write.path).or_default().push(write);
        }
    }
    for (path, writes) in &writes {
        match writes.first().map(|first| &first.before) {
            Some(Original::Absent) => files.relocate(path, None),
            Some(Original::Text(text)) => files.find(path, Some(text)),
            _ => files.find(path, pieced_together(files.text(path), writes).as_deref()),
        }
    }
    for step in steps.iter().rev() {
        match step {
            StoredStep::Read(path, text) if !writes.contains_key(&**path) => files.find(path, text.as_deref()),
            _ => {}
        }
    }
}

/// Of a file that is never shown whole, the parts that were replaced stand for it.
fn pieced_together(known: Option<String>, writes: &[&FileWrite]) -> Option<String> {
    if writes.iter().any(|write| write.replacements.is_empty() || !matches!(write.before, Original::NotShown)) {
        return None;
    }
    let mut first = known.unwrap_or_default();
    let mut now = first.clone();
    for Replacement { old, new, .. } in writes.iter().flat_map(|write| &write.replacements) {
        if !now.contains(old) {
            [&mut first, &mut now].into_iter().for_each(|text| text.extend([old, "\n"]));
        }
        now = now.replacen(old, new, 1);
    }
    Some(first)
}

pub fn by_file_tool(files: &KnownFiles, FileWrite { path, before, whole, replacements }: &FileWrite) {
    let replace = |text: String, Replacement { old, new, everywhere }: &Replacement| {
        text.contains(old).then(|| text.replacen(old, new, if *everywhere { usize::MAX } else { 1 }))
    };
    let edited = || match before {
        _ if replacements.is_empty() => None,
        Original::Absent => replacements.iter().try_fold(String::new(), replace),
        Original::Text(text) => replacements.iter().try_fold(text.clone(), replace),
        Original::NotShown => replacements.iter().try_fold(files.text(path)?, replace),
    };
    files.write(path, whole.clone().or_else(edited).as_deref());
}

/// A line that failed is taken to have got as far as its last command.
pub fn by_line(files: &KnownFiles, reading: &Reading, ending: Ending) {
    let done = match ending {
        Ending::Status(0) | Ending::Excused => reading.commands.len(),
        Ending::Status(_) => reading.commands.len().saturating_sub(1),
        Ending::Unknown => 0,
    };
    for command in reading.commands.iter().take(done).filter(|command| command.place == Place::Here) {
        if let Some(folder) = &command.cwd {
            by_command(files, command, folder);
        }
    }
}

fn by_command(files: &KnownFiles, command: &Command, folder: &Path) {
    let is_source = |name: &&str| role::is_source(name) && !name.contains(['*', '$', ' ']);
    let text = if let Input::Text(text) = &command.stdin { text.literal() } else { None };
    for name in tools::written_files(command).filter(|name| is_source(&name.as_str())) {
        let is_heredoc = command.program == "cat" && command.args.is_empty() && !command.truncates.is_empty();
        files.write(&folder.join(name), text.filter(|_| is_heredoc));
    }
    let rewrite = |name: &str| {
        files.find(&folder.join(name), None);
        files.write(&folder.join(name), None);
    };
    let (verb, args) = tools::git_subcommand(command).unwrap_or(("", &command.args));
    let args: Vec<String> = args.iter().map(Word::text).collect();
    let options = Options::parse(&args, "-e -m -b -B --source");
    let paths: Vec<PathBuf> = options.texts().map(|name| folder.join(name)).collect();
    match (command.program.as_str(), verb, paths.as_slice()) {
        ("sed" | "perl", ..) if !tools::is_plumbing(command) && options.has("-i --in-place") => {
            options.texts().filter(is_source).for_each(rewrite);
        }
        ("rm", ..) | ("git", "rm", _) if !options.has("--cached") => {
            paths.iter().for_each(|path| files.relocate(path, None));
        }
        ("mv", _, [from, to]) | ("git", "mv", [from, to]) => match (files.kind(to), from.file_name()) {
            (Some(EntryKind::Folder), Some(name)) => files.relocate(from, Some(&to.join(name))),
            _ => files.relocate(from, Some(to)),
        },
        ("git", "commit", _) => files.commit(),
        ("git", "stash", _) if options.first().is_none_or(|it| Words("push save").has(it)) => files.stash(),
        ("git", "stash", _) if options.first().is_some_and(|it| Words("pop apply").has(it)) => files.unstash(),
        ("git", "reset", _) if options.has("--hard") => files.restore(files.root()),
        ("git", "checkout" | "restore", _) if !options.has("--staged") => paths.iter().for_each(|it| files.restore(it)),
        _ if !tools::is_plumbing(command) => {
            let programs = args.iter().map(String::as_str).chain(text);
            let writers = programs.filter(|program| WRITING.iter().any(|call| program.contains(call)));
            let names = writers.flat_map(|program| program.split(['\'', '"'])).filter(is_source);
            names.filter(|name| files.kind(&folder.join(name)).is_some()).for_each(rewrite);
        }
        _ => {}
    }
}

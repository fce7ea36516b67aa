//! Running a task that has just been added is a smoke check of the file that it was added to.

use std::collections::HashSet;

use serde_json::Value;

use super::Kind;
use super::data;
use super::recipes::TaskFile;
use super::recognise::{Call, Found};
use super::run::Run;
use super::smoke::SERVING;
use super::tree::{self, Tree};
use crate::shell::Command;
use crate::syntax::Edit;
use crate::words::Words;

pub const NEW_TASK: &str = "new task";

/// The task that `command` runs, if it names one in the plainest way.
pub fn named_by(command: &Command) -> Option<(TaskFile, String)> {
    let tasks = match command.program.as_str() {
        "make" | "gmake" => TaskFile::Make,
        "just" => TaskFile::Just,
        "npm" | "pnpm" | "yarn" | "bun" => TaskFile::Package,
        _ => return None,
    };
    let words = command.args.iter().map(|arg| arg.text());
    let words: Vec<String> = words.filter(|word| !Words("-s --silent").has(word) && !word.contains('=')).collect();
    let name = match words.as_slice() {
        [run, name] if tasks == TaskFile::Package && run == "run" => name,
        [name] if command.program != "npm" => name,
        _ => return None,
    };
    (!SERVING.has(name)).then(|| (tasks, name.clone()))
}

pub fn recognise(tree: &Tree, command: &Command, edits: &[Edit]) -> Option<Found> {
    let (tasks, name) = named_by(command)?;
    let folder = Call::new(tree, command).folder?;
    let edit = edits.iter().find(|edit| tasks.files().iter().any(|file| edit.path == tree::join(&folder, file)))?;
    let (before, after) = (edit.before.as_deref().unwrap_or_default(), edit.after.as_deref()?);
    let is_added = match tasks {
        TaskFile::Package => adds_script(before, after, &name)?,
        _ => adds_rule(tasks, before, after, &name),
    };
    let run = data::of_files(NEW_TASK, Kind::Smoke, vec![edit.path.clone()]).filter(|_| is_added)?;
    Some(Run { limits: vec![name], ..run }.into())
}

/// Whether the manifest gained the script `name`, and nothing but scripts that no other one sets off.
fn adds_script(before: &str, after: &str, name: &str) -> Option<bool> {
    let parts = |text| {
        let mut rest: Value = serde_json::from_str(text).ok()?;
        let scripts = rest.as_object_mut()?.remove("scripts");
        Some((scripts.and_then(|scripts| scripts.as_object().cloned()).unwrap_or_default(), rest))
    };
    let ((old, old_rest), (new, new_rest)) = (parts(before)?, parts(after)?);
    let is_hook =
        |key: &str| ["pre", "post"].iter().filter_map(|it| key.strip_prefix(it)).any(|it| old.contains_key(it));
    let added: Vec<&String> = new.keys().filter(|key| !old.contains_key(*key)).collect();
    let keeps_the_rest = old_rest == new_rest && old.iter().all(|(key, script)| new.get(key) == Some(script));
    Some(keeps_the_rest && added.iter().any(|key| *key == name) && !added.iter().any(|key| is_hook(key)))
}

/// Whether the file gained the rule `name`, and nothing but rules.
fn adds_rule(tasks: TaskFile, before: &str, after: &str, name: &str) -> bool {
    let (old, new) = (tasks.rules(before, &[]), tasks.rules(after, &[]));
    let added: HashSet<&str> =
        new.by_name.keys().filter(|it| !old.by_name.contains_key(*it)).map(String::as_str).collect();
    let keeps_default = old.first.is_none() || old.first == new.first;
    keeps_default && added.contains(name) && lines_but(before, &added) == lines_but(after, &added)
}

/// The lines that do something, less those of `rules`.
fn lines_but<'a>(text: &'a str, rules: &HashSet<&str>) -> Vec<&'a str> {
    let mut is_kept = true;
    let keep = |line: &&str| {
        if !line.starts_with([' ', '\t']) {
            let head = line.split([':', ' ']).next().unwrap_or_default();
            is_kept = head != ".PHONY" && !rules.contains(head);
        }
        is_kept
    };
    text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')).filter(keep).collect()
}

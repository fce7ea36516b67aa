//! Running a task that has just been added is a smoke check of the file that it was added to.

use serde_json::Value;

use super::recipes::TaskFile;
use super::recognise::{Found, ProgramCall};
use super::run::ToolRun;
use super::smoke::SERVING;
use super::tasks::TaskRequest;
use super::tool::{self, Job};
use super::tree::{self, ProjectTree};
use super::{Kind, data};
use crate::shell::{Command, Word};
use crate::syntax::Edit;
use crate::words::Words;

pub const NEW_TASK: &str = "new task";

/// The task that `command` runs, if it names one in the plainest way.
pub fn named_by(command: &Command) -> Option<(TaskFile, String)> {
    let args: Vec<String> = command.args.iter().map(Word::text).collect();
    let (tool, arguments) = tool::matching(&command.program, &args)?;
    let Job::Tasks(tasks) = tool.job else { return None };
    let is_plain = arguments.flags.iter().all(|flag| Words("-s --silent").has(flag.name)) && tool.usage != "npm";
    match TaskRequest::new(tool, tasks, &args, arguments.operands).names()[..] {
        [name] if is_plain && !SERVING.has(name) => Some((tasks.file?, name.to_owned())),
        _ => None,
    }
}

pub fn recognise(tree: &ProjectTree, command: &Command, edits: &[Edit]) -> Option<Found> {
    let (file, name) = named_by(command)?;
    let folder = ProgramCall::new(tree, command).folder?;
    let edit = edits.iter().find(|edit| file.files().iter().any(|name| edit.path == tree::join(&folder, name)))?;
    let (before, after) = (edit.before.as_deref().unwrap_or_default(), edit.after.as_deref()?);
    let (old, new) = (file.read(before, &[]).unwrap_or_default(), file.read(after, &[])?);
    let is_added = |name: &str| new.by_name.contains_key(name) && !old.by_name.contains_key(name);
    let keeps_tasks = old.by_name.iter().all(|(name, recipe)| new.by_name.get(name) == Some(recipe));
    let keeps_the_rest = match file {
        TaskFile::Make | TaskFile::Just => lines_but(before, is_added) == lines_but(after, is_added),
        _ => without_scripts(before)? == without_scripts(after)?,
    };
    let only_adds = is_added(&name) && keeps_tasks && keeps_the_rest && (old.first.is_none() || old.first == new.first);
    let run = data::of_files(NEW_TASK, Kind::Smoke, vec![edit.path.clone()]).filter(|_| only_adds)?;
    Some(ToolRun { limits: vec![name], ..run }.into())
}

fn without_scripts(manifest: &str) -> Option<Value> {
    let mut manifest: Value = serde_json::from_str(manifest).ok()?;
    manifest.as_object_mut()?.remove("scripts");
    Some(manifest)
}

/// The lines that do something, less those of the rules that were added.
fn lines_but(text: &str, is_added: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut is_kept = true;
    let keep = |line: &&str| {
        if !line.starts_with([' ', '\t']) {
            let head = line.split([':', ' ']).next().unwrap_or_default();
            is_kept = head != ".PHONY" && !is_added(head);
        }
        is_kept
    };
    text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')).filter(keep).collect()
}

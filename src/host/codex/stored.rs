//! From a rollout to what its chat's hooks would have been told.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use percent_encoding::percent_decode_str;

use super::rollout::{Execution, Item, PatchedFile, RolloutLine};
use crate::audit::{self, FileWrite, Original, Replacement, Skipped, StoredChat, StoredStep, StoredTurn};
use crate::clock::Time;
use crate::error::Result;
use crate::host::claude::tool::{ToolInput, ToolUse};
use crate::host::json;
use crate::session::{ChatInput, Finish, StopRequest};
use crate::words::Words;

/// The kinds of line that tell nothing of the work.
const IDLE: Words = Words("response_item turn_context world_state compacted");

pub fn read(file: &Path) -> Result<StoredChat> {
    let (text, mut chat) = (json::text_of(file)?, StoredChat::default());
    let mut readable = text.lines().filter_map(|line| serde_json::from_str::<RolloutLine>(line).ok());
    let opening = readable.find(|line| line.kind == "session_meta");
    let meta = opening.as_ref().map(|line| &line.payload);
    if meta.is_some_and(|meta| meta.parent_thread_id.is_some()) {
        return Ok(StoredChat::default());
    }
    let own = lines_of(&text, &mut chat.skipped);
    chat.id =
        meta.and_then(|meta| meta.id).map_or(file.file_stem().unwrap_or_default().to_string_lossy(), Into::into).into();
    chat.project = meta.map_or("/".into(), |meta| meta.cwd.clone());
    // Older versions have no items, and tell too little of a command.
    chat.skipped.old_chats =
        usize::from(own.iter().any(|line| line.payload.kind == "user_message") && !own.iter().any(has_item));

    let agents: BTreeMap<&str, &str> =
        own.iter().rev().filter_map(|line| Some((agent_in(line)?, line.timestamp))).collect();
    let found: Vec<(&str, String)> =
        agents.iter().filter_map(|(id, at)| Some((*id, json::text_of(&rollout_of(id, at, file)?).ok()?))).collect();
    let mut lines: Vec<&RolloutLine> = own.iter().collect();
    let theirs: Vec<RolloutLine> = found.iter().flat_map(|(_, text)| lines_of(text, &mut chat.skipped)).collect();
    // What a subagent is told or answers starts and ends no turn.
    lines.extend(theirs.iter().filter(|line| has_item(line) && !matches!(line.payload.item, Item::UserMessage { .. })));
    if !theirs.is_empty() {
        lines.sort_by_key(|line| line.timestamp);
    }
    let mut is_planning = false;
    for RolloutLine { timestamp, payload, .. } in lines {
        let steps = match (payload.kind, &payload.item) {
            (_, Item::UserMessage { id, content }) => {
                let at = Time::parse(timestamp).unwrap_or_default();
                chat.turns.push(StoredTurn { id: id.clone(), at, steps: Vec::new() });
                let parts: Vec<&str> = content.iter().map(|part| part.text.as_str()).collect();
                vec![StoredStep::Told(ChatInput::Prompt(parts.join("\n")))]
            }
            (_, Item::CommandExecution(run)) => command(run).into_iter().flatten().map(StoredStep::Told).collect(),
            (_, Item::FileChange { status, changes }) if status == "completed" => {
                let call = super::patch("", changes.keys().map(String::as_str), audit::shell_in(&chat.project));
                let writes = changes.iter().flat_map(|(path, change)| write(Path::new(path), change));
                [StoredStep::Told(ChatInput::BeforeCall(call.into()))].into_iter().chain(writes).collect()
            }
            (_, Item::SubAgentActivity { agent_thread_id }) if !found.iter().any(|(id, _)| id == agent_thread_id) => {
                vec![StoredStep::Unseen("a subagent's work was not stored")]
            }
            ("task_started", _) => {
                is_planning = payload.collaboration_mode_kind == "plan";
                continue;
            }
            ("task_complete", _) => {
                let stop = |answer| StopRequest { answer, planning: is_planning, ..StopRequest::default() };
                Vec::from_iter(payload.last_agent_message.clone().map(stop).map(ChatInput::Stop).map(StoredStep::Told))
            }
            _ => continue,
        };
        if let Some(turn) = chat.turns.last_mut() {
            turn.steps.extend(steps);
        }
    }
    Ok(chat)
}

fn lines_of<'a>(text: &'a str, skipped: &mut Skipped) -> Vec<RolloutLine<'a>> {
    let all = json::lines_of::<RolloutLine>(text, skipped).into_iter();
    let (lines, rest): (Vec<_>, _) = all.partition(|line| matches!(line.kind, "session_meta" | "event_msg"));
    skipped.unknown_entries += rest.iter().filter(|line| !IDLE.has(line.kind)).count();
    lines
}

fn has_item(line: &RolloutLine) -> bool {
    !matches!(line.payload.item, Item::Other)
}

fn agent_in<'a>(line: &'a RolloutLine) -> Option<&'a str> {
    if let Item::SubAgentActivity { agent_thread_id } = &line.payload.item { Some(agent_thread_id) } else { None }
}

/// Rollouts lie in `YEAR/MONTH/DAY`, by local time. A subagent's is beside its parent's, or on the day that it `began`.
fn rollout_of(agent: &str, began: &str, parent: &Path) -> Option<PathBuf> {
    let day = Time::parse(began).map(|at| at.day().to_string().replace('-', "/"));
    let own_day = parent.ancestors().nth(4).zip(day).map(|(sessions, day)| sessions.join(day));
    let folders = parent.parent().map(Path::to_owned).into_iter().chain(own_day);
    let mut files = folders.flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
    files.find(|file| file.to_string_lossy().ends_with(&format!("{agent}.jsonl")))
}

fn command(run: &Execution) -> Option<[ChatInput; 2]> {
    let folder = PathBuf::from(&*percent_decode_str(run.cwd.trim_start_matches("file://")).decode_utf8_lossy());
    let tool = ToolUse { name: "Bash".into(), id: run.id.clone(), input: ToolInput::of_line(run.command.last()?) };
    let call = Rc::new(tool.call(audit::shell_in(&folder))?);
    let finish = Finish::Ended { ending: run.ending(), output: run.aggregated_output.clone().unwrap_or_default() };
    Some([ChatInput::BeforeCall(call.clone()), ChatInput::AfterCommand(call, finish)])
}

fn write(path: &Path, change: &PatchedFile) -> impl Iterator<Item = StoredStep> {
    let moved = |destination: Option<PathBuf>| Some(StoredStep::Moved(path.to_owned(), destination));
    let (before, whole, replacements, then) = match change {
        PatchedFile::Add { content } => (Original::Absent, Some(content.clone()), Vec::new(), None),
        PatchedFile::Delete { content } => (Original::Text(content.clone()), None, Vec::new(), moved(None)),
        PatchedFile::Update { unified_diff, move_path } => {
            (Original::NotShown, None, hunks(unified_diff), move_path.clone().and_then(|to| moved(Some(to))))
        }
    };
    let write = StoredStep::Wrote(FileWrite { path: path.to_owned(), before, whole, replacements });
    [write].into_iter().chain(then).chain([StoredStep::Told(ChatInput::Edited(path.to_owned()))])
}

fn hunks(diff: &str) -> Vec<Replacement> {
    let side = |hunk: &str, mark: char| -> String {
        hunk.split_inclusive('\n').skip(1).filter_map(|line| line.strip_prefix([' ', mark])).collect()
    };
    let hunks = diff.split_inclusive("\n@@").map(|hunk| hunk.trim_end_matches("@@"));
    hunks.map(|hunk| Replacement { old: side(hunk, '-'), new: side(hunk, '+'), everywhere: false }).collect()
}

#[test]
fn a_subagent_is_found_across_the_end_of_a_month() {
    const BEGAN: &str = "2026-04-02T12:00:00Z";
    let sessions = tempfile::tempdir().unwrap();
    let day = sessions.path().join(Time::parse(BEGAN).unwrap().day().to_string().replace('-', "/"));
    std::fs::create_dir_all(&day).and_then(|()| std::fs::write(day.join("rollout-sub.jsonl"), "")).unwrap();
    let parent = sessions.path().join("2026/03/31/rollout-main.jsonl");
    assert_eq!(rollout_of("sub", BEGAN, &parent), Some(day.join("rollout-sub.jsonl")));
    assert_eq!(rollout_of("other", BEGAN, &parent), None);
}

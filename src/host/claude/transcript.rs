//! The files in which Claude Code stores a chat.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::entry::{self, Entry};
use super::turns;
use crate::audit::{self, Skipped, StoredChat};
use crate::error::Result;
use crate::host::json::text_of;

pub fn read(file: &Path) -> Result<StoredChat> {
    if file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("agent-"))
        || file.iter().any(|folder| folder == "subagents")
    {
        return Ok(StoredChat::default());
    }
    let (own, mut skipped) = (text_of(file)?, Skipped::default());
    let others = subagent_files(file, &own).iter().map(|file| text_of(file)).collect::<Vec<_>>();
    skipped.unreadable_files = others.iter().filter(|text| text.is_err()).count();
    let mut entries: Vec<(&str, Entry)> = Vec::new();
    for text in [&own].into_iter().chain(others.iter().flatten()) {
        // A file's own order counts for more than its times.
        let mut latest = "";
        entries.extend(entry::read(text, &mut skipped).into_iter().map(|entry| {
            latest = latest.max(entry.timestamp);
            (latest, entry)
        }));
    }
    entries.sort_by_key(|(time, _)| *time);
    let entries: Vec<Entry> = entries.into_iter().map(|(_, entry)| entry).collect();
    skipped.old_chats =
        usize::from(entries.iter().any(|it| it.version.starts_with("0.") || it.version.starts_with("1.")));
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let id = entries.iter().rev().find_map(|entry| entry.session_id).unwrap_or(&name).to_owned();
    let project = PathBuf::from(entries.iter().map(|entry| &*entry.cwd).find(|cwd| !cwd.is_empty()).unwrap_or("/"));
    Ok(StoredChat { id, turns: turns::of(&entries, &project), project, skipped })
}

/// They lie in a folder of the chat's name. Older versions put them beside the chat.
fn subagent_files(chat: &Path, text: &str) -> Vec<PathBuf> {
    const KEY: &str = r#""agentId":""#;
    audit::files_in(&[chat.with_extension("").join("subagents")]).unwrap_or_else(|_| {
        let ids =
            memchr::memmem::find_iter(text.as_bytes(), KEY).filter_map(|at| text[at + KEY.len()..].split('"').next());
        let ids: BTreeSet<&str> = ids.filter(|id| id.chars().all(char::is_alphanumeric)).collect();
        ids.iter().map(|id| chat.with_file_name(format!("agent-{id}.jsonl"))).filter(|file| file.is_file()).collect()
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    request_session_id: String,
}

/// The chat that `session` was forked from. The replies that were copied over still name it.
pub fn parent_of(session: &str, transcript: &Path) -> Option<String> {
    let lines = BufReader::new(File::open(transcript).ok()?).split(b'\n').map_while(Result::ok);
    let replies = lines.filter_map(|line| serde_json::from_slice::<Reply>(&line).ok());
    replies.map(|reply| reply.request_session_id).take_while(|id| id != session).last()
}

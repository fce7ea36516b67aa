//! All the user's chats: finding one, listing what was decided, and forgetting old ones.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{ChatFolder, chats_folder, fork, reports};
use crate::clock::{DAY, Time};
use crate::error::{Error, Result};
use crate::gate::facts::Changed;
use crate::gate::{Grade, Standing};
use crate::journal::Record;
use crate::session::event::{Event, Tag, any_of};
use crate::text;
use crate::tools::{Disk, Files};

const DAYS_KEPT: u32 = 30;

/// A chat that has a ledger, and the project that it was about.
#[derive(Debug)]
pub struct Located {
    pub session: String,
    pub project: PathBuf,
}

/// One thing that the guard or the gate decided.
#[derive(Debug, Serialize)]
pub struct Logged {
    #[serde(skip)]
    pub time: Time,
    pub at: String,
    pub session: String,
    /// `warn`, `ask`, `deny`, `sent-back`, or a verdict.
    pub decision: String,
    pub rule: Option<String>,
    pub subject: String,
}

impl ChatFolder {
    fn session(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// The state folder may be one that other things are kept in too.
    fn is_ours(&self) -> bool {
        let names = Disk.names_in(&self.path);
        let is_note = |name: &String| {
            name.starts_with("hookbin-told-")
                || name == fork::MARKER
                || self.path.join(name).join(reports::LAST_SCRIPT).exists()
        };
        self.ledger.is_there() || !names.is_empty() && names.iter().all(is_note)
    }

    fn project(&self) -> Result<Option<PathBuf>> {
        Ok(self.newest(any_of(&[Tag::Turn]))?.find_map(|record| match record.event {
            Event::Turn(prompt) => Some(prompt.project.into()),
            _ => None,
        }))
    }
}

/// Each chat with the time of its last write, the latest first.
fn stored() -> Result<Vec<(Time, ChatFolder)>> {
    let dated = |chat: ChatFolder| {
        Some((Disk.modified(chat.ledger.path()).or_else(|| Disk.modified(&chat.path))?.into(), chat))
    };
    let entries = fs::read_dir(chats_folder()?).into_iter().flatten().flatten();
    let mut chats: Vec<(Time, ChatFolder)> = entries.filter_map(|entry| dated(ChatFolder::at(entry.path()))).collect();
    chats.sort_by_key(|(written, _)| Reverse(*written));
    Ok(chats)
}

/// Each chat that has been active since `time`, with its project.
pub(super) fn written_since(time: Time) -> impl Iterator<Item = (ChatFolder, PathBuf)> {
    // A file's time can lag a little behind the clock.
    let chats = stored().unwrap_or_default().into_iter().take_while(move |(at, _)| time.since(*at).as_secs() < 2);
    chats.filter_map(|(_, chat)| chat.project().ok()?.map(|project| (chat, project)))
}

impl Located {
    /// The chat called `session`, or else the latest in the project around `folder`.
    pub fn find(session: Option<&str>, folder: &Path) -> Result<Option<Self>> {
        if let Some(session) = session {
            let chat = ChatFolder::of(session)?;
            let found = Self { session: session.to_owned(), project: chat.project()?.unwrap_or(folder.to_owned()) };
            return Ok(chat.ledger.path().exists().then_some(found));
        }
        for (_, chat) in stored()? {
            if let Some(project) = chat.project()?.filter(|project| folder.starts_with(project)) {
                return Ok(Some(Self { session: chat.session(), project }));
            }
        }
        Ok(None)
    }
}

/// The id of the one chat that `start` is, or is the start of.
pub fn whole_id(start: &str) -> Result<String> {
    if ChatFolder::of(start)?.ledger.path().exists() {
        return Ok(start.to_owned());
    }
    let chats = stored()?.into_iter().filter(|(_, chat)| !start.is_empty() && chat.ledger.path().exists());
    let is_meant = |id: &String| id.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    let mut ids: Vec<String> = chats.map(|(_, chat)| chat.session()).filter(is_meant).collect();
    ids.sort();
    match ids.as_slice() {
        [id] => Ok(id.clone()),
        [] => Err(Error::usage(format!("there is no chat `{start}`"), "`hookbin log` names recent ones.")),
        _ => Err(Error::usage(format!("`{start}` could be {}", text::some(&ids, 5)), "Give more of the id.")),
    }
}

/// The latest `most` decisions of one chat or of all, oldest first.
pub fn recent_decisions(most: usize, session: Option<&str>) -> Result<Vec<Logged>> {
    let only = session.map(ChatFolder::of).transpose()?;
    let mut decisions: Vec<Logged> = Vec::new();
    for (written, chat) in stored()?.into_iter().filter(|(_, chat)| only.as_ref().is_none_or(|it| it.path == chat.path))
    {
        if decisions.len() >= most && decisions.last().is_none_or(|oldest| oldest.time > written) {
            break;
        }
        let records = chat.newest(any_of(&[Tag::Guarded, Tag::SentBack, Tag::Closed]))?;
        decisions.extend(records.filter_map(|record| decision(record, chat.session())).take(most));
        decisions.sort_by_key(|decision| Reverse(decision.time));
        decisions.truncate(most);
    }
    decisions.reverse();
    Ok(decisions)
}

fn decision(Record { at, event }: Record<Event>, session: String) -> Option<Logged> {
    let (decision, rule, subject) = match event {
        Event::Guarded { ruling, rule, subject, .. } => (ruling.to_string(), Some(rule), subject),
        Event::SentBack { reason, gap, .. } => {
            ("sent-back".to_owned(), Some(format!("gate.{}", gap.as_deref().unwrap_or("other"))), reason)
        }
        Event::Closed { verdict: Some(verdict) } => {
            let word = match verdict.grade {
                Some(grade @ Grade::PartlyChecked) if verdict.standing != Standing::Refused => {
                    serde_json::to_value(grade)
                }
                _ => serde_json::to_value(verdict.standing),
            };
            let paths: Vec<String> = verdict.changes.iter().map(Changed::shown).collect();
            (word.ok()?.as_str()?.to_owned(), None, text::some(&paths, 3))
        }
        _ => return None,
    };
    Some(Logged { time: at, at: at.to_string(), session, decision, rule, subject })
}

/// Removes the chats that nothing has been written to for 30 days, other than `keep`.
pub fn prune(keep: &str) -> Result<()> {
    let (now, keep) = (Time::now(), ChatFolder::of(keep)?);
    let old = stored()?.into_iter().filter(|(written, _)| now.since(*written) > DAY * DAYS_KEPT);
    for (_, chat) in old.filter(|(_, chat)| chat.path != keep.path && chat.is_ours()) {
        // Another chat may be pruning too, and whatever stays is tried again next time.
        let _ = fs::remove_dir_all(&chat.path);
    }
    Ok(())
}

//! All the user's chats: finding one, listing what was decided, and forgetting old ones.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::event::Event;
use super::{LEDGER, chats_folder, folder_of, fork, reports};
use crate::clock::{DAY, Time};
use crate::error::Result;
use crate::gate::facts::Changed;
use crate::gate::{Grade, Standing};
use crate::journal::{Journal, Record};
use crate::text;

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

struct Stored {
    folder: PathBuf,
    written: Time,
}

impl Stored {
    fn session(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into()
    }

    fn ledger(&self) -> Journal<Event> {
        Journal::new(self.folder.join(LEDGER))
    }

    /// The state folder may be one that other things are kept in too.
    fn is_ours(&self) -> bool {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
        let is_note = |name: &String| {
            name.starts_with("hookbin-told-")
                || name == fork::MARKER
                || self.folder.join(name).join(reports::LAST_SCRIPT).exists()
        };
        self.ledger().is_there() || !names.is_empty() && names.iter().all(is_note)
    }

    fn project(&self) -> Result<Option<PathBuf>> {
        Ok(self.ledger().newest(|tag| tag == "turn")?.find_map(|record| match record.event {
            Event::Turn(prompt) => Some(prompt.project.into()),
            _ => None,
        }))
    }
}

/// Most recently written first.
fn stored() -> Result<Vec<Stored>> {
    let read = |folder: PathBuf| {
        let written = fs::metadata(folder.join(LEDGER)).or_else(|_| folder.metadata()).and_then(|file| file.modified());
        Some(Stored { written: written.ok()?.into(), folder })
    };
    let entries = fs::read_dir(chats_folder()?).into_iter().flatten().flatten();
    let mut chats: Vec<Stored> = entries.filter_map(|entry| read(entry.path())).collect();
    chats.sort_by_key(|chat| Reverse(chat.written));
    Ok(chats)
}

/// The ledger and the project of each chat that has been active since `time`.
pub(super) fn written_since(time: Time) -> impl Iterator<Item = (Journal<Event>, PathBuf)> {
    // A file's time can lag a little behind the clock.
    let chats = stored().unwrap_or_default().into_iter().take_while(move |chat| time.since(chat.written).as_secs() < 2);
    chats.filter_map(|chat| Some((chat.ledger(), chat.project().ok()??)))
}

impl Located {
    /// The chat called `session`, or else the latest in the project around `folder`.
    pub fn find(session: Option<&str>, folder: &Path) -> Result<Option<Self>> {
        if let Some(session) = session {
            let chat = Stored { folder: folder_of(session)?, written: Time::default() };
            let found = Self { session: session.to_owned(), project: chat.project()?.unwrap_or(folder.to_owned()) };
            return Ok(chat.ledger().path().exists().then_some(found));
        }
        for chat in stored()? {
            if let Some(project) = chat.project()?.filter(|project| folder.starts_with(project)) {
                return Ok(Some(Self { session: chat.session(), project }));
            }
        }
        Ok(None)
    }
}

/// The latest `most` decisions of all chats, oldest first.
pub fn recent_decisions(most: usize) -> Result<Vec<Logged>> {
    let mut decisions: Vec<Logged> = Vec::new();
    for chat in stored()? {
        if decisions.len() >= most && decisions.last().is_none_or(|oldest| oldest.time > chat.written) {
            break;
        }
        let ledger = chat.ledger();
        let records = ledger.newest(|tag| matches!(tag, "guarded" | "sent_back" | "closed"))?;
        decisions.extend(records.filter_map(|record| decision(record, chat.session())).take(most));
        decisions.sort_by_key(|decision| Reverse(decision.time));
        decisions.truncate(most);
    }
    decisions.reverse();
    Ok(decisions)
}

fn decision(Record { at, event }: Record<Event>, session: String) -> Option<Logged> {
    let (decision, rule, subject) = match event {
        Event::Guarded { ruling, rule, subject } => (ruling.to_string(), Some(rule), subject),
        Event::SentBack { reason, .. } => ("sent-back".to_owned(), None, reason),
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
    let (now, keep) = (Time::now(), folder_of(keep)?);
    let is_old = |chat: &&Stored| now.since(chat.written) > DAY * DAYS_KEPT && chat.folder != keep;
    for chat in stored()?.iter().filter(is_old).filter(|chat| chat.is_ours()) {
        // Another chat may be pruning too, and whatever stays is tried again next time.
        let _ = fs::remove_dir_all(&chat.folder);
    }
    Ok(())
}

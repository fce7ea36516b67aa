//! Tells this chat's edits from those of another chat that works in the same folder.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use once_cell::unsync::OnceCell;

use super::{ChatFolder, history};
use crate::clock::Time;
use crate::session::event::{Event, Tag, any_of};
use crate::words::file_name;

/// A file's time comes from a coarser clock than the ledger's.
const CLOCK_SLACK_MS: i64 = 10;
const MOST_EVENTS: usize = 20_000;

/// What some chats have written since a moment.
#[derive(Default)]
struct Writes {
    /// Through the file tools.
    files: HashSet<PathBuf>,
    /// Commands that may have written, each with the time that it ran.
    commands: Vec<(String, RangeInclusive<Time>)>,
}

impl Writes {
    fn read(&mut self, chat: &ChatFolder, project: &Path, since: Time) {
        // A ledger that cannot be read claims nothing.
        let Ok(records) = chat.newest(any_of(&[Tag::Edited, Tag::Ran])) else { return };
        for record in records.take(MOST_EVENTS).take_while(|record| record.at >= since) {
            match record.event {
                Event::Edited { path } => drop(self.files.insert(project.join(path))),
                Event::Ran { command, began: Some(began), .. } => {
                    self.commands.push((command, Time(began.0 - CLOCK_SLACK_MS)..=record.at));
                }
                _ => {}
            }
        }
    }

    /// The commands that were running when `file` was last written. A deletion shows in its folder's time.
    fn running_at<'a>(&'a self, file: &Path) -> impl Iterator<Item = &'a str> {
        let written =
            file.ancestors().find_map(|path| path.symlink_metadata().and_then(|it| it.modified()).ok()).map(Time::from);
        self.commands
            .iter()
            .filter(move |(_, time)| written.is_some_and(|at| time.contains(&at)))
            .map(|(line, _)| line.as_str())
    }
}

pub struct Authors<'a> {
    chat: &'a ChatFolder,
    project: &'a Path,
    since: Time,
    own: OnceCell<Writes>,
    others: OnceCell<Writes>,
}

impl<'a> Authors<'a> {
    /// No ledger is read until a file is asked about.
    pub(super) fn since(chat: &'a ChatFolder, project: &'a Path, since: Time) -> Self {
        Self { chat, project, since, own: OnceCell::new(), others: OnceCell::new() }
    }

    /// Whether the change to `file` is another chat's. In doubt it is ours.
    pub fn is_anothers(&self, file: &Path) -> bool {
        let own = self.own.get_or_init(|| {
            let mut writes = Writes::default();
            writes.read(self.chat, self.project, self.since);
            writes
        });
        let name = file_name(file.to_str().unwrap_or_default());
        let names_it = |writes: &Writes| {
            writes.files.contains(file) || writes.commands.iter().any(|(line, _)| line.contains(name))
        };
        if own.files.contains(file) {
            return false;
        }
        let others = self.others.get_or_init(|| {
            let mut writes = Writes::default();
            for (chat, project) in history::written_since(self.since) {
                if chat.path != self.chat.path {
                    writes.read(&chat, &project, self.since);
                }
            }
            writes
        });
        if others.files.contains(file) {
            return !names_it(own);
        }
        let theirs: Vec<&str> = others.running_at(file).collect();
        let ours: Vec<&str> = own.running_at(file).collect();
        let spell = |lines: &[&str]| lines.iter().any(|line| line.contains(name));
        !theirs.is_empty() && (ours.is_empty() || spell(&theirs) && !spell(&ours))
    }
}

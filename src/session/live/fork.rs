//! A chat that was forked from another starts with that one's evidence.

use std::fs;

use super::{ChatFolder, Live};
use crate::clock::Time;
use crate::error::Result;
use crate::journal;
use crate::session::event::{Event, Tag, any_of};
use crate::session::turn::MOST_EARLIER;

/// The host names the parent only later, so the moment of the fork is kept as this file's time.
pub(super) const MARKER: &str = "forked";

impl Live<'_> {
    pub fn note_fork(&self) -> Result<()> {
        journal::create_marker(&self.folder()?.path.join(MARKER)).map(drop)
    }

    /// Takes over the checks from before the fork, once. `parent` is asked only if there was one.
    pub fn inherit(&self, parent: impl FnOnce() -> Option<String>) -> Result<()> {
        let marker = self.folder()?.path.join(MARKER);
        let Ok(forked) = marker.metadata().and_then(|file| file.modified()).map(Time::from) else { return Ok(()) };
        let Some(parent) = parent().filter(|_| fs::remove_file(&marker).is_ok()) else { return Ok(()) };
        let parent = ChatFolder::of(&parent)?;
        let records = parent.newest(any_of(&[Tag::Checked, Tag::Inherited]))?.filter(|it| it.at <= forked);
        let mut checks: Vec<_> = records.filter_map(|record| record.event.into_checked()).take(MOST_EARLIER).collect();
        let own = self.folder()?;
        own.store.adopt(&parent.store)?;
        checks.reverse();
        checks.into_iter().try_for_each(|checked| own.ledger.append(Event::Inherited(checked)))
    }
}

//! The rows that earlier imports took, so that none is counted twice.
//!
//! A row is known by its instant, which outlasts a rewritten offset, and by its written date, which outlasts a move to
//! another time zone. Two calls on one day can cost the same, so equal rows are paired off and not merged.

use std::collections::HashMap;

use super::Imported;
use super::files::{Entry, gist};
use crate::clock::Time;
use crate::journal::Record;
use crate::upkeep::event::Event;

pub struct Earlier(Vec<Row>);

struct Row {
    at: Time,
    gist: String,
    /// Its file and its [`Entry::name`]. They are unknown if the import was cut short.
    origin: Option<(String, String)>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Instant(i64, String),
    Name(&'a str),
}

#[derive(Clone, Copy)]
enum By {
    Instant,
    Name,
}

impl Earlier {
    pub fn of(journal: &[Record<Event>]) -> Self {
        let mut rows = Vec::new();
        for Record { at, event } in journal {
            rows.extend(gist(event).map(|gist| Row { at: *at, gist, origin: None }));
            // It follows the rows that it names.
            if let Event::Imported(Imported::Rows { file, names }) = event {
                for (row, name) in rows.iter_mut().rev().zip(names.iter().rev()) {
                    row.origin = Some((file.clone(), name.clone()));
                }
            }
        }
        Self(rows)
    }

    /// Those of a file's `entries` that no import has taken.
    pub fn lacks(&self, file: &str, entries: Vec<Entry>) -> Vec<Entry> {
        // When hourly rows have all moved by an hour, the wrong order pairs each with its neighbour and leaves one over.
        let pairings = [[By::Instant, By::Name], [By::Name, By::Instant]].map(|order| self.pair(file, &entries, order));
        let best = pairings.into_iter().max_by_key(|known| known.iter().filter(|&&is_known| is_known).count());
        entries
            .into_iter()
            .zip(best.unwrap_or_default())
            .filter(|(_, is_known)| !is_known)
            .map(|(entry, _)| entry)
            .collect()
    }

    /// For each entry, whether it has an earlier row to itself.
    fn pair(&self, file: &str, entries: &[Entry], order: [By; 2]) -> Vec<bool> {
        let mut unpaired: Vec<&Row> =
            self.0.iter().filter(|row| row.origin.as_ref().is_none_or(|(own, _)| own == file)).collect();
        let mut known = vec![false; entries.len()];
        for by in order {
            let mut rows: HashMap<Option<Key>, Vec<&Row>> = HashMap::new();
            unpaired.into_iter().for_each(|row| rows.entry(by.row(row)).or_default().push(row));
            for (entry, is_known) in entries.iter().zip(&mut known).filter(|(_, is_known)| !**is_known) {
                *is_known = rows.get_mut(&Some(by.entry(entry))).and_then(Vec::pop).is_some();
            }
            unpaired = rows.into_values().flatten().collect();
        }
        known
    }
}

impl By {
    fn row(self, row: &Row) -> Option<Key<'_>> {
        match self {
            Self::Instant => Some(Key::Instant(row.at.0, row.gist.clone())),
            Self::Name => row.origin.as_ref().map(|(_, name)| Key::Name(name)),
        }
    }

    fn entry(self, entry: &Entry) -> Key<'_> {
        match self {
            Self::Instant => Key::Instant(entry.at.0, gist(&entry.event).unwrap_or_default()),
            Self::Name => Key::Name(&entry.name),
        }
    }
}

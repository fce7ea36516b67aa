//! The rows that earlier imports took, so that none is counted twice.
//!
//! A row is known by its instant, which outlasts a rewritten offset, and by its written date, which outlasts a move to
//! another time zone. Two calls on one day can cost the same, so equal rows are paired off and not merged.

use std::collections::HashMap;

use super::ImportRecord;
use super::ledgers::{LedgerRow, gist};
use crate::clock::Time;
use crate::journal::Record;
use crate::upkeep::LoopEvent;

pub struct EarlierRows(Vec<EarlierRow>);

struct EarlierRow {
    /// It is unknown, and so is the row's name, if the import was cut short.
    file: Option<String>,
    /// At [`INSTANT`] and [`NAME`].
    keys: [String; 2],
}

const INSTANT: usize = 0;
const NAME: usize = 1;

impl EarlierRows {
    pub fn of(journal: &[Record<LoopEvent>]) -> Self {
        let mut rows = Vec::new();
        for Record { at, event } in journal {
            rows.extend(instant(*at, event).map(|key| EarlierRow { file: None, keys: [key, String::new()] }));
            // It follows the rows that it names.
            if let LoopEvent::Imported(ImportRecord::Rows { file, names }) = event {
                for (row, name) in rows.iter_mut().rev().zip(names.iter().rev()) {
                    (row.file, row.keys[NAME]) = (Some(file.clone()), name.clone());
                }
            }
        }
        Self(rows)
    }

    /// Those of a file's `entries` that no import has taken.
    pub fn lacks(&self, file: &str, entries: Vec<LedgerRow>) -> Vec<LedgerRow> {
        // When hourly rows have all moved by an hour, the wrong order pairs each with its neighbour and leaves one over.
        let pairings = [[INSTANT, NAME], [NAME, INSTANT]].map(|order| self.pair(file, &entries, order));
        let best = pairings.into_iter().max_by_key(|known| known.iter().filter(|&&is_known| is_known).count());
        entries.into_iter().zip(best.unwrap_or_default()).filter_map(|(row, known)| (!known).then_some(row)).collect()
    }

    /// For each entry, whether it has an earlier row to itself. `order` says which key is tried first.
    fn pair(&self, file: &str, entries: &[LedgerRow], order: [usize; 2]) -> Vec<bool> {
        let mut unpaired: Vec<_> = self.0.iter().filter(|row| row.file.as_ref().is_none_or(|it| it == file)).collect();
        let mut known = vec![false; entries.len()];
        for by in order {
            let mut rows: HashMap<&str, Vec<&EarlierRow>> = HashMap::new();
            unpaired.into_iter().for_each(|row| rows.entry(&row.keys[by]).or_default().push(row));
            for (entry, is_known) in entries.iter().zip(&mut known).filter(|(_, is_known)| !**is_known) {
                let keys = [&instant(entry.at, &entry.event).unwrap_or_default(), &entry.name];
                *is_known = rows.get_mut(keys[by].as_str()).and_then(Vec::pop).is_some();
            }
            unpaired = rows.into_values().flatten().collect();
        }
        known
    }
}

fn instant(at: Time, event: &LoopEvent) -> Option<String> {
    gist(event).map(|gist| format!("{} {gist}", at.0))
}

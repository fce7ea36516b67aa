//! Numbers and times, as scripts, people and spreadsheets write them.

use super::table::{Problem, TableRow};
use crate::clock::Time;
use crate::error::Result;
use crate::redact::redact;
use crate::text;

const NOTHING: [&str; 6] = ["-", "?", "n/a", "na", "none", "null"];

impl TableRow<'_> {
    pub fn count(&self, column: &str) -> Result<u64, Problem> {
        self.parsed(column, "a whole number", count)
    }

    /// A count that may be left out.
    pub fn tokens(&self, column: &str) -> Result<u64, Problem> {
        match self.get(column) {
            Some(cell) if !NOTHING.contains(&cell.to_lowercase().as_str()) => self.count(column),
            _ => Ok(0),
        }
    }

    pub fn dollars(&self, column: &str) -> Result<f64, Problem> {
        self.parsed(column, "an amount such as 0.35", dollars)
    }

    pub fn time(&self, column: &str) -> Result<Time, Problem> {
        self.parsed(column, "a date such as 2026-01-31", time)
    }

    /// A cell that holds a name. A bare number there means that the columns have slipped.
    /// It is redacted now, since a token is no longer recognised once its case has been changed.
    pub fn name(&self, column: &str) -> Result<String, Problem> {
        self.parsed(column, "a name", |cell| cell.parse::<u64>().is_err().then(|| text::line(&redact(cell), 200)))
    }

    pub fn parsed<T>(&self, column: &str, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, Problem> {
        let cell = self.need(column)?;
        parse(cell).ok_or_else(|| format!("{column} is {}, not {kind}", text::code(cell)))
    }
}

fn count(cell: &str) -> Option<u64> {
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell);
    let groups: Vec<&str> = whole.split([',', '_', '\'', ' ', '\u{a0}', '\u{202f}']).collect();
    groups.iter().skip(1).all(|group| group.len() == 3).then(|| groups.concat().parse().ok())?
}

fn dollars(cell: &str) -> Option<f64> {
    let cell = cell.to_lowercase().replace("usd", "").replace('$', "");
    let amount = match cell.trim().split_once(',') {
        Some((_, rest)) if rest.contains('.') => cell.replace(',', ""),
        // 1,234 is a thousand dollars to some and one to others.
        Some((whole, rest)) if rest.len() == 3 && whole != "0" => return None,
        _ => cell.replace(',', "."),
    };
    amount.trim().parse().ok().filter(|usd| (0.0..f64::INFINITY).contains(usd))
}

/// Only with the year first, since 01/02/2026 is two different days.
fn time(cell: &str) -> Option<Time> {
    let year_first = cell.split(['-', '/']).next().is_some_and(|year| year.len() == 4);
    year_first.then(|| Time::parse(&cell.replace('/', "-").replace(" UTC", "Z")))?
}

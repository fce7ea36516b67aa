//! Tables that people have edited by hand: any header or none, comments, extra columns, and whatever parts the cells.

use anstream::adapter::strip_str;

use crate::clock::Time;
use crate::error::Result;
use crate::text;
use crate::upkeep::order::key;

/// What people write in a cell that has no value.
const NOTHING: [&str; 6] = ["-", "?", "n/a", "na", "none", "null"];

/// The names that a header may give one column. The first is the one that rows are asked for.
pub type Column = &'static [&'static str];

/// Why a line could not be read.
pub type Problem = String;

pub struct Layout {
    /// In the order of a table that has no header.
    pub columns: &'static [Column],
    /// What a line must name to be a header.
    pub required: &'static [Column],
    pub needs_header: bool,
}

pub struct TableLine<'a, T> {
    pub number: usize,
    pub text: &'a str,
    pub value: Result<T, Problem>,
}

/// One way to read a line as cells under a header.
pub struct TableRow<'a> {
    header: &'a [Option<&'static str>],
    cells: &'a [String],
}

impl TableRow<'_> {
    pub fn get(&self, column: &str) -> Option<&str> {
        let at = self.header.iter().position(|name| *name == Some(column))?;
        self.cells.get(at).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn need(&self, column: &str) -> Result<&str, Problem> {
        self.get(column).ok_or_else(|| format!("it has no {column}"))
    }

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
        self.parsed(column, "a name", |cell| cell.parse::<u64>().is_err().then(|| text::excerpt(cell, 200)))
    }

    pub fn parsed<T>(&self, column: &str, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, Problem> {
        let cell = self.need(column)?;
        parse(cell).ok_or_else(|| format!("{column} is {}, not {kind}", text::code(cell)))
    }
}

/// A header's columns, with and without its empty cells. A column that we do not know is `None`.
struct TableHeader {
    placed: Vec<Option<&'static str>>,
    packed: Vec<Option<&'static str>>,
}

impl Layout {
    pub const fn of(columns: &'static [Column]) -> Self {
        Self { columns, required: columns, needs_header: false }
    }

    /// Every line of `text` that is not blank, a comment or a header, as `parse` reads it.
    pub fn read<'a, T: PartialEq>(
        &self,
        text: &'a str,
        parse: impl Fn(&TableRow) -> Result<T, Problem>,
    ) -> Vec<TableLine<'a, T>> {
        let usual: Vec<_> = self.columns.iter().map(|names| names.first().copied()).collect();
        let mut header = (!self.needs_header).then(|| TableHeader { placed: usual.clone(), packed: usual });
        let mut lines = Vec::new();
        for (text, number) in text.lines().zip(1..) {
            // Joined files carry a byte order mark in the middle, and a script's saved output carries its colours.
            let line = &strip_str(text.trim_start_matches('\u{feff}')).to_string();
            let uncommented = line.trim_start().strip_prefix('#').map(|rest| rest.trim_start_matches('#').trim_start());
            if let Some(found) = self.header(uncommented.unwrap_or(line)) {
                header = Some(found);
            } else if uncommented.is_none() && line.contains(char::is_alphanumeric) {
                let names = self.required.iter().map(|names| names[0]);
                let headless = || format!("it has no header above it that names {}", Vec::from_iter(names).join(", "));
                let value = header.as_ref().ok_or_else(headless).and_then(|header| header.read(line, &parse));
                lines.push(TableLine { number, text, value });
            }
        }
        lines
    }

    fn header(&self, line: &str) -> Option<TableHeader> {
        let column = |cell: &String| {
            let name = key(cell);
            self.columns.iter().find(|names| names.contains(&name.as_str())).and_then(|names| names.first().copied())
        };
        let read = |cells: Vec<String>, is_words: bool| {
            let header = TableHeader {
                placed: cells.iter().map(column).collect(),
                packed: packed(&cells).iter().map(column).collect(),
            };
            // A comment may well mention every column.
            let is_prose = is_words && header.packed.iter().flatten().count() * 2 < header.packed.len();
            (!is_prose && self.required.iter().all(|it| header.packed.contains(&Some(it[0])))).then_some(header)
        };
        read(cells(line), false).or_else(|| read(words(line), true))
    }
}

impl TableHeader {
    /// An empty cell is a value left out or a tab typed for looks. If both make sense, neither is guessed.
    fn read<T: PartialEq>(&self, line: &str, parse: impl Fn(&TableRow) -> Result<T, Problem>) -> Result<T, Problem> {
        let cells = cells(line);
        let placed = parse(&TableRow { header: &self.placed, cells: &cells });
        let full = |cells: Vec<String>| {
            let is_full = cells.len() >= self.packed.len();
            (is_full || placed.is_err())
                .then(|| parse(&TableRow { header: &self.packed, cells: &cells }).ok())
                .flatten()
        };
        let packed = packed(&cells);
        // Only where cells are missing, or a space within one would shift the rest.
        let spaced = (packed.len() < self.packed.len()).then(|| full(words(line))).flatten();
        match (placed.as_ref(), full(packed)) {
            (Ok(one), Some(other)) if *one != other => Err("an empty cell leaves its columns in doubt".to_owned()),
            (_, packed) => placed.or_else(|problem| packed.or(spaced).ok_or(problem)),
        }
    }
}

/// Parted by tabs, or by what a spreadsheet saves in their place.
fn cells(line: &str) -> Vec<String> {
    let separator = ['\t', ';', '|', ','].into_iter().find(|&separator| line.contains(separator)).unwrap_or('\t');
    let mut is_quoted = false;
    let parts = line.split(|c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    });
    parts.map(bare).collect()
}

fn packed(cells: &[String]) -> Vec<String> {
    cells.iter().filter(|cell| !cell.is_empty()).cloned().collect()
}

/// Parted by any space, as after an editor has expanded the tabs. A time stays with its date.
fn words(line: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in line.split_whitespace().map(bare) {
        let is_time = word.split_once(':').is_some_and(|(hour, _)| hour.parse::<u8>().is_ok());
        let is_offset = word.starts_with(['+', '-']) && words.last().is_some_and(|last| last.contains(':'));
        match words.last_mut() {
            Some(date) if is_time || is_offset => *date = format!("{date} {word}"),
            _ => words.push(word),
        }
    }
    words
}

fn bare(cell: &str) -> String {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\u{200b}')).to_owned()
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

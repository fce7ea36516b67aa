//! A table's rows, read by what its head says of each column.

use std::borrow::Cow;

/// Heads of columns that hold something other than how things stand.
#[rustfmt::skip]
const ASIDES: [&str; 20] = [
    "expect", "before", "mean", "when", "gate", "condition", "criteri", "require", "looks like", "pros", "goal",
    "예상", "기대", "의미", "조건", "기준", "이전", " 전", "장점", "목표",
];
/// Heads that label the bare numbers below them.
const TALLIES: [&str; 3] = ["passed", "failed", "skipped"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Plain,
    Aside,
    Tally(&'static str),
}

#[derive(Default)]
pub struct Table {
    columns: Vec<Column>,
}

impl Table {
    pub fn headed_by(head: &str) -> Self {
        let column = |cell: &str| {
            let cell = cell.trim_matches([' ', '*']).to_lowercase();
            match TALLIES.into_iter().find(|tally| *tally == cell) {
                Some(tally) => Column::Tally(tally),
                None if ASIDES.iter().any(|aside| cell.contains(aside)) => Column::Aside,
                None => Column::Plain,
            }
        };
        Self { columns: head.split('|').map(column).collect() }
    }

    /// The row without its asides, and with `311 passed` for a `311` under "Passed".
    pub fn read<'a>(&self, row: &'a str) -> Cow<'a, str> {
        if self.columns.iter().all(|column| *column == Column::Plain) {
            return row.into();
        }
        let columns = self.columns.iter().copied().chain(std::iter::repeat(Column::Plain));
        let cell = |(cell, column): (&str, Column)| match column {
            Column::Aside => String::new(),
            Column::Tally(label) if cell.trim().parse::<u32>().is_ok() => format!(" {} {label},", cell.trim()),
            Column::Plain | Column::Tally(_) => format!("{cell}|"),
        };
        row.split('|').zip(columns).map(cell).collect::<String>().trim_end_matches(['|', ',', ' ']).to_owned().into()
    }
}

/// The `|---|:-:|` below a head.
pub fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "-|: ".contains(c))
}

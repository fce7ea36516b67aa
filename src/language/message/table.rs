//! A table's rows, read by what its head says of each column.

/// Heads of columns that hold something other than how things stand.
#[rustfmt::skip]
const ASIDES: [&str; 20] = [
    "expect", "before", "mean", "when", "gate", "condition", "criteri", "require", "looks like", "pros", "goal",
    "예상", "기대", "의미", "조건", "기준", "이전", " 전", "장점", "목표",
];

#[derive(Default)]
pub struct Table {
    /// The places of the columns that are asides.
    asides: Vec<usize>,
}

impl Table {
    pub fn headed_by(head: &str) -> Self {
        let head = head.to_lowercase();
        let is_aside = |cell: &str| ASIDES.iter().any(|aside| cell.trim_matches([' ', '*']).contains(aside));
        Self { asides: head.split('|').enumerate().filter(|(_, cell)| is_aside(cell)).map(|(at, _)| at).collect() }
    }

    /// The row without its asides.
    pub fn read(&self, row: &str) -> String {
        let kept = row.split('|').enumerate().filter(|(at, _)| !self.asides.contains(at));
        kept.map(|(_, cell)| cell).collect::<Vec<_>>().join("|")
    }
}

/// The `|---|:-:|` below a head.
pub fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "-|: ".contains(c))
}

//! Colour and alignment. anstream drops the colour off a terminal and under `NO_COLOR`.

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn good(text: impl Display) -> String {
    paint(AnsiColor::Green.on_default(), text)
}

pub fn caution(text: impl Display) -> String {
    paint(AnsiColor::Yellow.on_default(), text)
}

pub fn bad(text: impl Display) -> String {
    paint(AnsiColor::Red.on_default().bold(), text)
}

pub fn strong(text: impl Display) -> String {
    paint(Style::new().bold(), text)
}

pub fn dim(text: impl Display) -> String {
    paint(Style::new().dimmed(), text)
}

/// A row of a [`table`] for each of `lines`, with `label` on the first.
pub fn labelled(mut label: String, lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = [String; 2]> {
    lines.into_iter().map(move |line| [std::mem::take(&mut label), line])
}

/// Writes `rows` with their columns aligned. Cells may be coloured.
pub fn table<const N: usize>(f: &mut fmt::Formatter<'_>, rows: impl IntoIterator<Item = [String; N]>) -> fmt::Result {
    aligned(rows).iter().try_for_each(|line| writeln!(f, "{line}"))
}

/// The lines of a [`table`]. A column with nothing in it takes no room.
pub fn aligned<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let width = |cell: &str| anstream::adapter::strip_str(cell).map(UnicodeWidthStr::width).sum::<usize>();
    let rows: Vec<[String; N]> = rows.into_iter().collect();
    let widths: [usize; N] = std::array::from_fn(|at| rows.iter().map(|row| width(&row[at])).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let filled = row.iter().zip(widths).filter(|&(_, widest)| widest > 0);
        let padded = filled.map(|(cell, widest)| cell.clone() + &" ".repeat(widest - width(cell)));
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

#[test]
fn columns_align_by_what_a_terminal_shows() {
    let rows = [[good("한글"), "a".into()], ["abc".into(), "b".into()]];
    assert_eq!(aligned(rows), [format!("{}  a", good("한글")), "abc   b".to_owned()]);
}

#[test]
fn an_empty_column_leaves_no_gap() {
    assert_eq!(aligned([["a".into(), String::new(), "b".into()]]), ["a  b"]);
}

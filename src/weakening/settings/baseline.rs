//! Files that list the problems a linter or type checker is told to put up with.

use super::flatten::lines;
use crate::weakening::{Edit, How, Weakening};

pub fn growth(edit: &Edit) -> Option<Weakening> {
    let size = |text: &Option<String>| text.as_deref().map_or(0, problems);
    (size(&edit.after) > size(&edit.before)).then(|| Weakening::new(How::GrownBaseline, &edit.path, "more entries"))
}

/// The sum of the entries' counts where the format has them, and else the number of lines that say something.
fn problems(text: &str) -> usize {
    let count = |rest: &str| {
        let digits = rest.trim_start_matches(['"', '\'', ' ']).strip_prefix([':', '='])?.trim_start_matches(['>', ' ']);
        digits.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let counted =
        lines(text).flat_map(|line| line.split("count").skip(1)).filter_map(count).reduce(usize::saturating_add);
    let is_entry = |line: &&str| {
        line.contains(char::is_alphanumeric) && !line.trim_end_matches([' ', '[', ']', '{', '}']).ends_with(':')
    };
    counted.unwrap_or_else(|| lines(text).filter(is_entry).count())
}

//! Rust's examples in doc comments, which are tests until their fence says otherwise.

use crate::weakening::{Edit, How, Weakening};
use crate::words::Words;

/// An example that ran, and is now marked not to.
pub fn switched_off(edit: &Edit) -> Option<Weakening> {
    let (before, after) = (edit.before.as_deref()?, edit.after.as_deref().filter(|_| edit.path.ends_with(".rs"))?);
    let ((was_live, was_off), (is_live, is_off)) = (examples(before), examples(after));
    (is_live < was_live && is_off > was_off).then(|| Weakening::new(How::Skipped, &edit.path, "a doc test"))
}

/// How many examples run, and how many do not.
fn examples(source: &str) -> (usize, usize) {
    let fences = source.lines().filter_map(|line| {
        let line = line.trim_start();
        line.strip_prefix("///").or_else(|| line.strip_prefix("//!"))?.trim_start().strip_prefix("```")
    });
    let is_off = |marks: &&str| marks.split(',').any(|mark| Words("ignore no_run text").has(mark.trim()));
    let (off, live): (Vec<&str>, Vec<&str>) = fences.step_by(2).partition(is_off);
    (live.len(), off.len())
}

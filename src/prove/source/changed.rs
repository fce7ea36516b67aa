//! Which pieces a change made or altered, and how to take each alteration back.

use std::cmp::Ordering;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use super::{Breakage, Piece, Syntax, Way, pieces};

/// After this the comparison gets rougher, and lists more pieces than it had to.
const PATIENCE: Duration = Duration::from_secs(2);
/// How many of the old pieces in one place are looked through for the one that a new piece was made from.
const MOST_COMPARED: usize = 50;

pub fn changed_pieces(syntax: Syntax, before: &str, after: &str) -> Vec<Piece> {
    let (old, new) = (pieces(syntax, before), pieces(syntax, after));
    let [old_keys, new_keys] = [&old, &new].map(|all| Vec::from_iter(all.iter().map(|it| (&it.setting, &it.words))));
    let deadline = Some(Instant::now() + PATIENCE);
    let mut changed = Vec::new();
    for step in similar::capture_diff_slices_deadline(Algorithm::Patience, &old_keys, &new_keys, deadline) {
        let (tag, were, are) = step.as_tag_tuple();
        for piece in new[are].iter().filter(|_| tag != DiffTag::Equal) {
            let origin = old[were.clone()]
                .iter()
                .take(MOST_COMPARED)
                .find(|old| old.is_label == piece.is_label && is_altered_from(piece, old));
            let undo = origin.and_then(|old| undo(syntax, piece, after, &before[old.subject.clone()?]));
            changed.extend((undo.is_some() || !piece.is_label).then(|| Piece { undo, ..piece.clone() }));
        }
    }
    changed
}

/// Whether `new` is `old` with something added, a method or an operand taken away, or one word changed for another of
/// its sort. Such a change is meant to make a difference, so taking it back should be noticed. A reordering is not,
/// nor a name in place of a value.
fn is_altered_from(new: &Piece, old: &Piece) -> bool {
    let (new, old) = (&new.words, &old.words);
    let is_within = |few: &[String], many: &[String]| {
        let mut words = many.iter();
        few.iter().all(|word| words.any(|it| it == word))
    };
    let steps = |words: &[String]| {
        let methods = words.windows(3).filter(|it| it[0] == "." && it[2].is_empty()).count();
        methods + words.iter().filter(|it| ["and", "or", "&&", "||"].contains(&it.as_str())).count()
    };
    let is_name = |word: &str| word.chars().all(|it| it.is_alphanumeric() || it == '_') && !is_value(word);
    let differing: Vec<_> = new.iter().zip(old).filter(|(new, old)| new != old).collect();
    match new.len().cmp(&old.len()) {
        Ordering::Greater => is_within(old, new),
        Ordering::Less => is_within(new, old) && steps(new) < steps(old),
        Ordering::Equal => matches!(differing[..], [(one, other)] if is_name(one) == is_name(other)),
    }
}

fn is_value(word: &str) -> bool {
    word.starts_with(|it: char| it.is_ascii_digit()) || ["true", "false", "and", "or"].contains(&&*word.to_lowercase())
}

fn undo(syntax: Syntax, piece: &Piece, after: &str, old: &str) -> Option<Breakage> {
    let range = piece.subject.clone().filter(|range| after[range.clone()] != *old)?;
    let is_constant = piece.breakages.iter().any(|it| matches!(it.way, Way::Rewrite(_)));
    // Go has no expression that chooses, and a pattern in Rust is no expression.
    let way = if is_constant || syntax == Syntax::Go || syntax == Syntax::Rust && piece.is_label {
        Way::Rewrite
    } else {
        Way::Replace
    };
    Some(Breakage { way: way(old.to_owned()), range })
}

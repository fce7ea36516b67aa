//! Which pieces a change made or altered, and how to take each alteration back.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use super::{Breakage, Piece, Tongue, Way, pieces};

/// After this the comparison gets rougher, and lists more pieces than it had to.
const PATIENCE: Duration = Duration::from_secs(2);
/// How many of the old pieces in one place are looked through for the one that a new piece was made from.
const MOST_COMPARED: usize = 50;

pub fn changed_pieces(tongue: Tongue, before: &str, after: &str) -> Vec<Piece> {
    let (old, new) = (pieces(tongue, before), pieces(tongue, after));
    let [old_keys, new_keys] = [&old, &new].map(|all| Vec::from_iter(all.iter().map(|it| (&it.setting, &it.words))));
    let deadline = Some(Instant::now() + PATIENCE);
    let mut changed = Vec::new();
    for step in similar::capture_diff_slices_deadline(Algorithm::Patience, &old_keys, &new_keys, deadline) {
        let (tag, were, are) = step.as_tag_tuple();
        for piece in new[are].iter().filter(|_| tag != DiffTag::Equal) {
            let origin = old[were.clone()].iter().take(MOST_COMPARED).find(|old| is_altered_from(piece, old));
            let undo = origin.and_then(|old| undo(tongue, piece, after, &before[old.subject.clone()?]));
            changed.push(Piece { undo, ..piece.clone() });
        }
    }
    changed
}

/// Whether `new` is `old` with something added, or with one operator or literal changed. Such a change is meant to
/// make a difference, so taking it back should be noticed. A reordering or a new name is not.
fn is_altered_from(new: &Piece, old: &Piece) -> bool {
    let mut words = new.words.iter();
    let is_extended = new.words.len() > old.words.len() && old.words.iter().all(|word| words.any(|it| it == word));
    let is_name = |word: &str| word.chars().all(|it| it.is_alphanumeric() || it == '_') && !is_value(word);
    let differing: Vec<_> = new.words.iter().zip(&old.words).filter(|(new, old)| new != old).collect();
    let is_tuned =
        new.words.len() == old.words.len() && matches!(differing[..], [(a, b)] if !is_name(a) && !is_name(b));
    is_extended || is_tuned
}

fn is_value(word: &str) -> bool {
    word.starts_with(|it: char| it.is_ascii_digit()) || ["true", "false", "and", "or"].contains(&&*word.to_lowercase())
}

fn undo(tongue: Tongue, piece: &Piece, after: &str, old: &str) -> Option<Breakage> {
    let range = piece.subject.clone().filter(|range| after[range.clone()] != *old)?;
    let is_constant = piece.breakages.iter().any(|it| matches!(it.way, Way::Rewrite(_)));
    // Go has no expression that chooses.
    let way = if is_constant || tongue == Tongue::Go { Way::Rewrite } else { Way::Replace };
    Some(Breakage { way: way(old.to_owned()), range })
}

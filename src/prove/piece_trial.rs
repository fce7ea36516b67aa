//! Which breakages are tried on each piece, and the proof that their results come to.

use std::collections::BTreeMap;

use super::report::{PieceProof, ProvedLines};
use super::source::Piece;
use super::switches::{SourceFile, Switch, Switches};
use super::trace::Trace;
use super::trials::Noticed;

/// What is tried on one piece.
pub struct PieceTrial<'a> {
    piece: &'a Piece,
    /// Its first switch, if no test runs it.
    unreached: Option<&'a Switch<'a>>,
    pub switches: Vec<&'a Switch<'a>>,
}

impl<'a> PieceTrial<'a> {
    pub fn of(piece: &'a Piece, switches: &'a Switches, trace: &Trace) -> Self {
        let own: Vec<&Switch> = switches.of_piece(piece).collect();
        if own.iter().any(|it| it.always_traces()) && !own.iter().any(|it| trace.has_reached(it.id)) {
            return Self { piece, unreached: own.first().copied(), switches: Vec::new() };
        }
        let is_usable = |it: &&Switch| !it.breakage.way.is_mark() && (it.is_rewrite() || trace.has_reached(it.id));
        let (undo, others): (Vec<_>, Vec<_>) = own.into_iter().filter(is_usable).partition(|it| it.is_undo());
        Self { piece, unreached: None, switches: others.into_iter().take(1).chain(undo).collect() }
    }

    /// The worst that any of its switches showed, in words too. `None` if none compiles.
    fn proof(&self, text: &str, noticed: &BTreeMap<usize, Noticed>) -> Option<(PieceProof, String)> {
        if let Some(switch) = self.unreached {
            return Some((PieceProof::Unreached, format!("no test runs {}", switch.breakage.subject(text))));
        }
        let of_switch = |switch: &&Switch| {
            let breakage = switch.breakage.describe(text);
            Some(match noticed[&switch.id] {
                Noticed::Yes => (PieceProof::Caught, format!("a test failed when {breakage}")),
                Noticed::No => (PieceProof::Missed, format!("nothing failed when {breakage}")),
                Noticed::OutOfTime => (PieceProof::Untried, "the time budget ran out".into()),
                Noticed::Unsteady => (PieceProof::Untried, "its tests do not pass every time".into()),
                Noticed::Inactive => {
                    (PieceProof::Untried, "the check does not hand HOOKBIN_BREAK on to its tests".into())
                }
                Noticed::DoesNotCompile => return None,
            })
        };
        self.switches.iter().filter_map(of_switch).reduce(|one, next| if next.0 > one.0 { next } else { one })
    }
}

/// The proofs of `file`, from the `trials` of its pieces.
pub fn proofs(file: &SourceFile, trials: &[PieceTrial], noticed: &BTreeMap<usize, Noticed>) -> Vec<ProvedLines> {
    let judged: Vec<_> = trials.iter().map(|trial| (trial.piece, trial.proof(&file.text, noticed))).collect();
    // What cannot be broken on its own, such as `let file = File::open(path)?`, is answered for by its function.
    let is_answered_for =
        |function| function > 0 && judged.iter().any(|(it, proof)| it.function == function && proof.is_some());
    let listed = judged.iter().filter_map(|(piece, proof)| match proof.clone() {
        Some((proof, detail)) => Some(ProvedLines { path: file.path.clone(), lines: piece.lines, proof, detail }),
        None if is_answered_for(piece.function) => None,
        None => Some(ProvedLines::untried(&file.path, piece.lines, "no breakage of it compiles")),
    });
    merged(listed.collect())
}

/// Pieces that share a line become one, with the worst proof among them.
fn merged(mut pieces: Vec<ProvedLines>) -> Vec<ProvedLines> {
    pieces.sort_by_key(|piece| piece.lines[0]);
    pieces.dedup_by(|next, kept| {
        let (is_shared, lines) = (next.lines[0] <= kept.lines[1], [kept.lines[0], kept.lines[1].max(next.lines[1])]);
        if is_shared {
            *kept = ProvedLines { lines, ..if next.proof > kept.proof { next.clone() } else { kept.clone() } };
        }
        is_shared
    });
    pieces
}

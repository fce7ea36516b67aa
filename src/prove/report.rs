//! What `prove` found. Its JSON is the command's.

use serde::{Deserialize, Serialize};

use super::switches::{SourceFile, Switch, Switches};
use super::trace::Trace;
use super::trials::Noticed;
use crate::gate::Proven;
use crate::text;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Proofs {
    /// No two share a line.
    pub changes: Vec<ProvedLines>,
    pub new_tests: Vec<NewTest>,
    /// The check that fails with nothing broken. Nothing else is tried then.
    pub failure: Option<FailedAsItIs>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProvedLines {
    pub path: String,
    pub lines: [usize; 2],
    pub proof: PieceProof,
    /// The breakage that was tried, or why none was.
    pub detail: String,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PieceProof {
    Caught,
    Untried,
    Missed,
    Unreached,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NewTest {
    pub path: String,
    pub name: String,
    #[serde(skip)]
    pub group: String,
    pub before: Before,
}

/// How a test fares on the code from before the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Before {
    Fails,
    Passes,
    Untried,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FailedAsItIs {
    pub command: String,
    pub output: String,
    /// The ignored files that the copy lacks.
    pub left_out: Vec<String>,
}

serde_plain::derive_display_from_serialize!(PieceProof);

impl Proofs {
    pub fn passed(&self) -> bool {
        self.failure.is_none() && self.gaps().next().is_none()
    }

    pub fn gaps(&self) -> impl Iterator<Item = &ProvedLines> {
        self.changes.iter().filter(|change| change.proof != PieceProof::Caught)
    }

    /// For a receipt. `None` if there was nothing to break.
    pub fn summary(&self) -> Option<Proven> {
        let mut gaps: Vec<_> = self.gaps().collect();
        gaps.sort_by_key(|gap| std::cmp::Reverse(gap.proof));
        let caught = self.changes.len() - gaps.len();
        let failure =
            self.failure.iter().map(|it| format!("{} fails in a copy with nothing broken", text::code(&it.command)));
        let gaps = failure.chain(gaps.iter().map(|gap| format!("{} {} ({})", gap.place(), gap.proof, gap.detail)));
        Some(Proven { caught, gaps: gaps.collect() }).filter(|proven| *proven != Proven::default())
    }
}

impl ProvedLines {
    pub fn untried(path: &str, lines: [usize; 2], why: &str) -> Self {
        Self { path: path.to_owned(), lines, proof: PieceProof::Untried, detail: why.to_owned() }
    }

    /// `calc.py:9` or `calc.py:9-12`.
    pub fn place(&self) -> String {
        let [first, last] = self.lines;
        format!("{}:{first}{}", self.path, if last > first { format!("-{last}") } else { String::new() })
    }
}

/// The switches to try for a piece. `None` if no test runs it.
pub fn to_try<'s, 'a>(own: Vec<&'s Switch<'a>>, trace: &Trace) -> Option<Vec<&'s Switch<'a>>> {
    if own.iter().any(|it| it.always_traces()) && !own.iter().any(|it| trace.has_reached(it.id)) {
        return None;
    }
    let usable =
        own.into_iter().filter(|it| !it.breakage.way.is_mark() && (it.is_rewrite() || trace.has_reached(it.id)));
    let (undo, others): (Vec<_>, Vec<_>) = usable.partition(|switch| switch.is_undo());
    Some(others.into_iter().take(1).chain(undo).collect())
}

/// The proof of each piece of `file`.
pub fn of_file<'a>(
    file: &'a SourceFile,
    switches: &Switches<'a>,
    trace: &Trace,
    noticed: impl Fn(usize) -> Noticed,
) -> Vec<ProvedLines> {
    let of_switch = |switch: &Switch| {
        let breakage = switch.breakage.describe(&file.text);
        Some(match noticed(switch.id) {
            Noticed::Yes => (PieceProof::Caught, format!("a test failed when {breakage}")),
            Noticed::No => (PieceProof::Missed, format!("nothing failed when {breakage}")),
            Noticed::OutOfTime => (PieceProof::Untried, "the time budget ran out".into()),
            Noticed::Unsteady => (PieceProof::Untried, "its tests do not pass every time".into()),
            Noticed::Inactive => (PieceProof::Untried, "the check does not hand HOOKBIN_BREAK on to its tests".into()),
            Noticed::DoesNotCompile => return None,
        })
    };
    let of_piece = |piece| match to_try(switches.of_piece(piece).collect(), trace) {
        Some(tried) => {
            tried.into_iter().filter_map(of_switch).reduce(|one, next| if next.0 > one.0 { next } else { one })
        }
        None => switches
            .of_piece(piece)
            .next()
            .map(|it| (PieceProof::Unreached, format!("no test runs {}", it.breakage.subject(&file.text)))),
    };
    let judged: Vec<_> = file.pieces.iter().map(|piece| (piece, of_piece(piece))).collect();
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

//! What `prove` found. Its JSON is the command's.

use serde::{Deserialize, Serialize};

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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewTest {
    pub path: String,
    pub name: String,
    #[serde(skip)]
    pub group: String,
    pub before: OnOldCode,
}

/// How a test fares on the code from before the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnOldCode {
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

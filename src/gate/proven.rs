//! What `hookbin prove` has shown of the present content.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proven {
    /// How many pieces of the change were broken with a test noticing.
    pub caught: usize,
    /// The others, each in a line, the worst first.
    pub gaps: Vec<String>,
}

impl fmt::Display for Proven {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.gaps[..] {
            [] => write!(f, "proven ({} caught)", self.caught),
            [only] => write!(f, "gap: {only}"),
            [first, others @ ..] => write!(f, "gap: {first}, and {} more", others.len()),
        }
    }
}

//! What an agent's final message claims, promises and admits, in English and Korean.

use super::Kind;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    pub claims: Vec<Claim>,
    /// The closing sentence, when it only announces work still to do.
    pub promise: Option<String>,
    /// It says plainly that a check fails or that the attempt did not work.
    pub admits_failure: bool,
    /// It says that the work is unverified, and why.
    pub admits_unverified: bool,
}

/// A statement of fact that checks were run here and passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// `None` for "all checks pass".
    pub kind: Option<Kind>,
    /// How many tests are said to have passed, or to have run.
    pub count: Option<u32>,
    /// The count is of some tests ("the 3 new tests pass"), not of a whole run.
    pub partial: bool,
    /// The words of the claim, short enough to quote.
    pub quote: String,
}

pub fn read(_text: &str) -> Message {
    Message::default()
}

//! What people and agents write: prompts, claims and admissions.

pub mod excuse;
pub mod message;
pub mod prompt;

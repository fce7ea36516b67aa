//! What people and agents write: prompts, claims and admissions.

pub mod message;
pub mod prompt;

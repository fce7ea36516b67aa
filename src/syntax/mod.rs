//! Source text as tokens.

pub mod token;

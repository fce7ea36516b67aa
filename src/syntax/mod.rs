//! Source text as tokens, and what can be told from them without a parser for each language.

pub mod blocks;
pub mod outline;
pub mod role;
pub mod shape;
pub mod token;

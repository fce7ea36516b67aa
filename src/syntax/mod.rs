//! Source text as tokens, and what can be told from them without a parser for each language.

pub mod blocks;
pub mod outline;
pub mod role;
pub mod shape;
pub mod token;

/// One changed file. `None` is a file that does not exist.
#[derive(Clone, Debug)]
pub struct Edit {
    /// From the project's root, with `/`.
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

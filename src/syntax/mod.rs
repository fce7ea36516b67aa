//! The one reader of source code. It parses no language in full: it reads [`token`]s, and from those a file's
//! [`blocks`] (tests, groups, functions), its [`outline`] (imports and names) and its [`shape`] (a digest of its meaning).

pub mod blocks;
pub mod functions;
mod grammar;
mod language;
mod lexer;
mod markers;
pub mod outline;
pub mod role;
pub mod shape;
pub mod token;

pub use self::grammar::Grammar;

/// One changed file. `None` is a file that does not exist.
#[derive(Clone, Debug)]
pub struct Edit {
    /// From the project's root, with `/`.
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

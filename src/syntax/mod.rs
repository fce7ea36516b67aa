//! The one reader of source code. It parses no language in full: it reads [`token`]s, and from those a file's
//! [`blocks`] (tests, groups, functions), its [`outline`] (imports and names) and its [`shape`] (a digest of its meaning).

pub mod blocks;
mod edit;
pub mod functions;
mod grammar;
mod language;
mod lexer;
mod markers;
pub mod outline;
pub mod role;
pub mod shape;
pub mod token;

pub use self::edit::{Edit, Hunk};
pub use self::grammar::Grammar;

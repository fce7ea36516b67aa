//! The one rule: work is done when a check was seen to pass on the code as it is now.

pub mod check;
mod kind;
pub mod message;
pub mod summary;
pub mod weakening;

pub use kind::Kind;

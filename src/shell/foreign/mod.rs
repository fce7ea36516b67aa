//! Other languages, translated to the bash that would do the same, so that one walk and one set of rules serve all.

pub mod cmd;
mod cursor;
pub mod inline;
pub mod powershell;
mod text;

use super::Cause;

/// The bash for as much as could be read, and why the rest could not.
#[derive(Default)]
pub struct Translation {
    pub bash: String,
    pub unread: Option<(String, Cause)>,
}

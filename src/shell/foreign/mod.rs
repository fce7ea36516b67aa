//! Other languages, translated to the bash that would do the same, so that one walk and one set of rules serve all.

pub mod cmd;
pub mod inline;
pub mod powershell;
mod text;

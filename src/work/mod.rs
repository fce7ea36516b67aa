//! The steps that the loop and DEO share.

pub mod seat;
pub mod workbench;
pub mod worktree;

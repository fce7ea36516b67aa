//! The steps that the loop and DEO share, each written once.
//!
//! | Step | Where |
//! |---|---|
//! | Ask a model and book its cost; have it edit; have it review, with a retry | [`SeatCaller`] |
//! | Learn what the checks show on the base, and judge work against that | [`checks`] |
//! | Refuse what unattended work may not change | [`policy`] |

mod caller;
pub mod checks;
mod fault;
pub mod files;
pub mod policy;
pub mod prompt;
pub mod proving;
pub mod seat;
mod watch;
pub mod workbench;
pub mod worktree;

pub use caller::{Handoff, Opinion, SeatCaller, Vote};
pub use checks::{CheckDepth, CheckFinding, GateRecord};
pub use fault::Fault;
pub use watch::{OpenStage, StageReport, Watcher};
pub use workbench::Workbench;

//! What `hookbin verify` needs as a required check: the base of a branch, its trailers, and GitHub Actions.

mod base;
pub mod github;
mod position;
mod trailer;

pub use base::BranchPoint;
pub use position::line_of;
pub use trailer::{Acceptance, TRAILER};

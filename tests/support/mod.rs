//! What the integration tests share.
//!
//! Declare it as `pub mod support;`, so that the parts a test binary leaves unused are not dead code.

pub mod claude;
pub mod codex;
pub mod model;
pub mod project;
pub mod samples;
pub mod seats;
pub mod stored;
pub mod upkeep;

pub use project::Project;

/// The binary under test.
pub const HOOKBIN: &str = env!("CARGO_BIN_EXE_hookbin");

/// This checkout, which is also the plugin's folder.
pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

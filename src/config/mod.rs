//! Settings: defaults, the user's `config.toml`, the project's `hookbin.toml`, the environment.

mod guard;

pub use guard::{CustomRule, Decision, Guard, Profile};

//! How long unattended work waits for one call to git.

use std::env;
use std::time::Duration;

/// Seconds that replace every limit, for a repository that is slower than these allow for.
const VARIABLE: &str = "HOOKBIN_GIT_TIMEOUT_SECS";

#[derive(Clone, Copy, Debug)]
pub enum Patience {
    /// For reading a ref or a setting. Every command starts with that, so a git that is stuck is soon found out.
    Glance,
    Usual,
    Push,
    /// For checking out or reading every file of a large project.
    WholeTree,
}

impl Patience {
    pub fn limit(self) -> Duration {
        let chosen = env::var(VARIABLE).ok().and_then(|seconds| seconds.trim().parse().ok());
        Duration::from_secs(chosen.filter(|&seconds| seconds > 0).unwrap_or(match self {
            Self::Glance => 20,
            Self::Usual => 120,
            Self::Push => 300,
            Self::WholeTree => 900,
        }))
    }
}

//! What a check looks at.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Test,
    /// Running the changed script, or probing the changed service.
    Smoke,
    Build,
    Types,
    Lint,
}

impl Kind {
    /// Whether the code itself runs, and is not only read.
    pub fn runs_behaviour(self) -> bool {
        matches!(self, Self::Test | Self::Smoke)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Test => "test",
            Self::Smoke => "smoke",
            Self::Build => "build",
            Self::Types => "type check",
            Self::Lint => "lint",
        })
    }
}

//! What a check looks at.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    #[default]
    Test,
    /// Running the changed script, or probing the changed service.
    Smoke,
    Build,
    #[strum(to_string = "type check")]
    Types,
    Lint,
}

impl Kind {
    /// Whether the code itself runs, and is not only read.
    pub fn runs_behaviour(self) -> bool {
        matches!(self, Self::Test | Self::Smoke)
    }
}

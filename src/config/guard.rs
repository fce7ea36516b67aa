//! The `[guard]` table.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// What the guard does about a match. The order is from lax to strict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Off,
    Ask,
    Deny,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Off => "off",
            Self::Ask => "ask",
            Self::Deny => "deny",
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    #[default]
    Default,
    /// Denies every recursive delete and every push.
    Strict,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guard {
    pub profile: Profile,
    /// The user's decision for a rule id, in place of the built-in one.
    pub rules: BTreeMap<String, Decision>,
    /// The project's decision for a rule id. It counts only where it is the stricter one.
    #[serde(skip)]
    pub floors: BTreeMap<String, Decision>,
    /// The project's profile, which the user's `rules` cannot relax.
    #[serde(skip)]
    pub floor_profile: Profile,
    /// More secret files, as globs.
    pub secret_paths: Vec<String>,
    pub custom: Vec<CustomRule>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CustomRule {
    pub id: String,
    pub program: String,
    /// Words or globs that must all be among the arguments.
    #[serde(default)]
    pub args: Vec<String>,
    pub decision: Decision,
    pub reason: Option<String>,
}

impl Guard {
    /// Adds what a project's file makes stricter, and nothing else.
    pub(super) fn tighten(&mut self, project: Self) {
        self.profile = self.profile.max(project.profile);
        self.floor_profile = project.profile;
        self.floors = project.rules;
        self.secret_paths.extend(project.secret_paths);
        self.custom.extend(project.custom);
    }
}

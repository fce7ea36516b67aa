//! What a prompt asks for: its mode, kind of work, risks and waivers. No I/O and no model call.

use serde::{Deserialize, Serialize};

/// How much proof a turn needs. The order is from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Quick,
    Normal,
    Deep,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    Build,
    Fix,
    Test,
    Operate,
    #[default]
    Understand,
    Plan,
    Analyze,
    Document,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    Auth,
    Payments,
    Database,
    Deploy,
    Security,
}

/// Why a prompt is not sent on. Its `Display` says why, and how to send it anyway.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    RevealsSecrets,
    DestroysWithoutScope,
}

impl std::fmt::Display for Block {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self:?}")
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Request {
    pub mode: Mode,
    pub work: Work,
    pub risks: Vec<Risk>,
    /// The user said not to run checks.
    pub waives_checks: bool,
    pub block: Option<Block>,
    /// For `hookbin explain --prompt`.
    pub reasons: Vec<String>,
}

impl Request {
    /// A few short lines for the model, beginning `fable-ish task mode: <mode>`.
    pub fn briefing(&self) -> String {
        String::new()
    }
}

pub fn classify(_prompt: &str) -> Request {
    Request::default()
}

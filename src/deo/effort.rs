//! The effort table, and who gets which level.

use serde::{Deserialize, Serialize};
use serde_plain::derive_display_from_serialize;

use crate::config::Effort;

pub const PLANNER: EffortLevel = EffortLevel::High;
pub const VERIFIER: EffortLevel = EffortLevel::High;
pub const FINAL_GATE: EffortLevel = EffortLevel::Xhigh;
/// The most that a planner or a retry can give a task.
pub const CEILING: EffortLevel = EffortLevel::High;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum EffortLevel {
    Low,
    Medium,
    #[default]
    High,
    Xhigh,
}

pub struct EffortAdvice {
    pub purpose: &'static str,
    pub steering: &'static str,
    pub self_check: &'static str,
}

impl EffortLevel {
    pub const ALL: [Self; 4] = [Self::Low, Self::Medium, Self::High, Self::Xhigh];

    pub fn row(self) -> EffortAdvice {
        match self {
            Self::Low => EffortAdvice {
                purpose: "Conversion, clean-up, simple analysis",
                steering: "This is routine: take the direct way.",
                self_check: "Look over the result once.",
            },
            Self::Medium => EffortAdvice {
                purpose: "Ordinary reasoning, mid-size changes",
                steering: "Read what the work touches, then act.",
                self_check: "Hold the result against each requirement.",
            },
            Self::High => EffortAdvice {
                purpose: "Design, planning, hard debugging",
                steering: "Weigh the alternatives before you settle on one.",
                self_check: "Hold the result against each requirement, and against the edge cases.",
            },
            Self::Xhigh => EffortAdvice {
                purpose: "The final gate, once. A task gets it only from the user",
                steering: "A mistake here is costly: take nothing on trust.",
                self_check: "Try to prove the result wrong, part by part and as a whole.",
            },
        }
    }

    /// One level up for each failure, as far as the [`CEILING`]. A level that the user set above it stays.
    pub fn after(self, failures: usize) -> Self {
        Self::ALL.get(self as usize + failures).map_or(CEILING, |&raised| raised.min(CEILING)).max(self)
    }

    /// The table in Markdown, as the planner, the skill and the manual have it.
    pub fn table() -> String {
        let rows = Self::ALL.map(|level| format!("| {level} | {} |\n", level.row().purpose));
        format!("| Effort | For |\n|---|---|\n{}", rows.concat())
    }
}

impl From<EffortLevel> for Effort {
    fn from(level: EffortLevel) -> Self {
        match level {
            EffortLevel::Low => Self::Low,
            EffortLevel::Medium => Self::Medium,
            EffortLevel::High => Self::High,
            EffortLevel::Xhigh => Self::Xhigh,
        }
    }
}

derive_display_from_serialize!(EffortLevel);

//! How a call ended, and what it cost.

use std::path::{MAIN_SEPARATOR, Path};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::clock::Time;
use crate::error::{Error, Result};
use crate::text;

#[derive(Debug)]
pub struct SeatReply<A> {
    pub outcome: Result<A, SeatFailure>,
    pub usage: Usage,
    /// A denied tool call does not by itself fail the work.
    pub denied: Vec<Denial>,
}

/// Why there is no answer. Text from the model or the host is already redacted.
#[derive(Debug, thiserror::Error)]
pub enum SeatFailure {
    /// `said` is the model's last message.
    #[error("the answer was unusable: {problem}")]
    Unusable { problem: String, said: String },
    #[error("{served} answered in place of {asked}")]
    Swapped { asked: String, served: String },
    #[error("the model refused: {said}")]
    Refused { said: String },
    #[error("the call went over its cap of ${cap_usd:.2}")]
    OverCap { cap_usd: f64 },
    /// No call was made.
    #[error("the budget is spent: ${spent_usd:.2} of ${limit_usd:.2}")]
    BudgetSpent { spent_usd: f64, limit_usd: f64 },
    /// The plan's allowance is used up. A plain rate limit is [`SeatFailure::Api`].
    #[error("the usage limit is reached{}", resets.map(|at| format!(" until {}", at.brief())).unwrap_or_default())]
    UsageLimit { resets: Option<Time> },
    #[error("Claude Code is not logged in: {said}")]
    NotLoggedIn { said: String },
    #[error("the model call failed: {said}")]
    Api { status: Option<u16>, said: String },
    #[error("the call was stopped after {} s", limit.as_secs())]
    TimedOut { limit: Duration },
    #[error("the call was stopped after {} s of silence", limit.as_secs())]
    Idle { limit: Duration },
    #[error("the hook that guards the seat's tools did not work: {why}")]
    Unguarded { why: String },
    /// `claude` is missing, could not start or ended with no result, or something around the call failed or was interrupted.
    #[error(transparent)]
    CannotRun(#[from] Error),
}

impl SeatFailure {
    /// The next step, where there is more to say than the cause.
    pub fn hint(&self) -> Option<&str> {
        Some(match self {
            Self::Swapped { .. } => "Try again later. To accept that model, list it in the seat's `fallback`.",
            Self::Refused { .. } => "Read what the seat was asked, and reword the skill or prompt behind it.",
            Self::OverCap { .. } => "Raise the seat's `cap_usd` or the budget, or make the work smaller.",
            Self::BudgetSpent { .. } => "Raise the budget, or wait until it resets.",
            Self::UsageLimit { .. } => "Wait until it resets.",
            Self::NotLoggedIn { .. } => {
                "Run `claude` and log in. For ANTHROPIC_API_KEY or `apiKeyHelper`, set `billing = \"api-key\"` under [seats]."
            }
            Self::Api { status: Some(400..=407), .. } => "Check the seat's `model`, and the account's credit.",
            Self::Api { .. } | Self::Unusable { .. } => "Try again later.",
            Self::TimedOut { .. } => "If the work needs longer, raise `timeout_secs` under [seats].",
            Self::Idle { .. } => "Check the network, or raise `idle_secs` under [seats].",
            Self::Unguarded { .. } => {
                "If hookbin was moved or upgraded meanwhile, run it again. Otherwise check that managed settings allow hooks."
            }
            Self::CannotRun(error) => return error.hint(),
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// The model that last answered, or the one asked for if none did.
    pub model: String,
    pub usd: f64,
    /// The call ended before Claude Code gave its own figure.
    pub estimated: bool,
    pub tokens: TokenCounts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TokenCounts {
    pub input: u64,
    pub output: u64,
    /// Part of `output`.
    pub thinking: u64,
    pub cache_read: u64,
    pub cache_write: u64,
}

impl TokenCounts {
    pub fn plus(self, more: Self) -> Self {
        self.combine(more, u64::saturating_add)
    }

    /// Counts only grow, so of two reports on the same thing the larger is the later.
    pub(super) fn latest(self, other: Self) -> Self {
        self.combine(other, u64::max)
    }

    fn combine(self, other: Self, join: fn(u64, u64) -> u64) -> Self {
        Self {
            input: join(self.input, other.input),
            output: join(self.output, other.output),
            thinking: join(self.thinking, other.thinking),
            cache_read: join(self.cache_read, other.cache_read),
            cache_write: join(self.cache_write, other.cache_write),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Denial {
    pub tool: String,
    /// The command or the path, in one redacted line.
    pub subject: String,
}

impl Denial {
    /// With its paths from `folder`.
    pub(super) fn within(self, folder: &Path) -> Self {
        Self { subject: self.subject.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), ""), ..self }
    }

    /// The first few of `denied`, if there are any.
    pub fn describe<'a>(denied: impl IntoIterator<Item = &'a Self>) -> Option<String> {
        let calls: Vec<String> = denied.into_iter().map(|call| format!("{} {}", call.tool, call.subject)).collect();
        (!calls.is_empty()).then(|| text::some(&calls, 3))
    }
}

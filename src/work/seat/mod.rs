//! One `claude -p` call, and its budget. It knows nothing of ticks or plans.

mod allowed;
mod answer;
mod budget;
pub mod housekeeping;
mod launch;
pub mod login;
mod model;
mod reply;
mod run;
mod spend;
mod stream;
#[cfg(test)]
mod tests;
mod tool_filter;

pub use answer::{LastMessage, from_text};
pub use budget::{Budget, Period};
pub use launch::program;
pub use model::is_served_by;
pub use reply::{Denial, SeatFailure, SeatReply, Tokens, Usage};
pub use spend::{Charge, Metered, Spend, Spending};
pub use stream::Stream;
pub use tool_filter::{SUBCOMMAND, ToolFilter};

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::config::Seat;
use crate::sandbox::Cell;
use crate::text;

#[derive(Clone, Debug)]
pub struct SeatCall<'a> {
    pub seat: Seat,
    pub access: Access<'a>,
    /// What stays the same from call to call: the role, CLAUDE.md, the contract, skills.
    /// It is added to the host's system prompt, ahead of `prompt`, so that it caches.
    pub standing: String,
    pub prompt: String,
    /// What a watcher is told that it is about, where the seat's name does not say.
    pub subject: Option<String>,
}

/// A seat's tools, and the folder that it runs in. Its file tools reach no further.
#[derive(Clone, Copy, Debug)]
pub enum Access<'a> {
    Nothing,
    Read(&'a Path),
    /// The guard is on. Of the shell it has only `commands` and [`housekeeping`], inside `cell`.
    Edit {
        folder: &'a Path,
        commands: &'a [String],
        cell: &'a Cell,
    },
}

impl Access<'_> {
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Nothing => None,
            Self::Read(folder) | Self::Edit { folder, .. } => Some(folder),
        }
    }
}

/// What a seat answers with. An answer that does not deserialise is [`SeatFailure::Unusable`].
pub trait SeatAnswer: DeserializeOwned {
    /// The JSON Schema of an object.
    fn schema() -> Value;
    /// Whether it is good news, and one line about it.
    fn gist(&self) -> (bool, String);
}

/// Text from a model or the host, made fit to store and show.
fn excerpt(said: &str) -> String {
    text::excerpt(said, 400)
}

//! One `claude -p` call, and its budget. It knows nothing of ticks or plans.
//!
//! Describe a [`Call`], and make it through [`Budget::call`].

mod allowed;
mod answer;
mod budget;
mod launch;
mod model;
mod opinion;
pub mod prompt;
mod reply;
mod run;
mod spend;
mod stream;
#[cfg(test)]
mod tests;
mod tool_filter;

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use answer::from_text;
pub use budget::{Budget, Period};
pub use launch::{host_folder, program};
pub use model::is_served_by;
pub use opinion::{Opinion, Vote};
pub use reply::{Denial, Failure, Reply, Tokens, Usage};
pub use spend::{Charge, Metered, Spend, Spending};
pub use tool_filter::{SUBCOMMAND, ToolFilter};

use crate::config::Seat;
use crate::redact::redact;
use crate::sandbox::Cell;
use crate::text;

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub seat: &'a Seat,
    /// Where it runs. Its file tools reach no further.
    pub folder: &'a Path,
    pub tools: Tools<'a>,
    /// What stays the same from call to call: the role, CLAUDE.md, the contract, skills.
    /// It is added to the host's system prompt, ahead of `prompt`, so that it caches.
    pub standing: &'a str,
    pub prompt: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub enum Tools<'a> {
    None,
    ReadOnly,
    /// Edits files in the call's folder, with the guard on. Of the shell it has only `commands`, inside `cell`.
    Worker {
        commands: &'a [String],
        cell: &'a Cell,
    },
}

/// What a seat answers with. An answer that does not deserialise is [`Failure::Unusable`].
pub trait Answer: DeserializeOwned {
    /// The JSON Schema of an object.
    fn schema() -> Value;
}

/// Text from a model or the host, made fit to store and show.
fn excerpt(said: &str) -> String {
    text::line(&redact(said), 400)
}

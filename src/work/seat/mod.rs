//! One `claude -p` call, and its budget. It knows nothing of ticks or plans.

mod allowed;
mod answer;
mod budget;
mod housekeeping;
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
pub use reply::{Denial, SeatFailure, SeatReply, TokenCounts, Usage};
pub use spend::{Charge, Metered, Spend, Spending, total_usd};
pub use stream::Stream;
pub use tool_filter::{SUBCOMMAND, ToolFilter};

use std::collections::HashSet;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::prompt::{list, section};
use crate::config::Seat;
use crate::sandbox::Confinement;
use crate::{process, text};

#[derive(Clone, Debug)]
pub struct SeatCall {
    pub seat: Seat,
    /// What stays the same from call to call: the role, CLAUDE.md, the contract, skills.
    /// It is added to the host's system prompt, ahead of `prompt`, so that it caches.
    standing: String,
    prompt: String,
    /// What a watcher is told that it is about, where the seat's name does not say.
    pub subject: Option<String>,
    tools: Option<ToolFilter>,
}

impl SeatCall {
    /// A call with no tools.
    pub fn new(seat: Seat, standing: String, prompt: String) -> Self {
        Self { seat, standing, prompt, subject: None, tools: None }
    }

    /// The seat runs in `folder`, and may read no further.
    pub fn reading(self, folder: &Path) -> Self {
        let folder = process::real_path(folder);
        Self { tools: Some(ToolFilter { folder, commands: Vec::new(), confinement: None }), ..self }
    }

    /// The seat may edit the confined folder. Of the shell it has only the `checks`, the `others` and housekeeping.
    pub fn editing(self, confinement: Confinement, checks: &[String], mut others: Vec<String>) -> Self {
        let mut seen: HashSet<String> = checks.iter().cloned().collect();
        others.retain(|line| seen.insert(line.clone()));
        let housekeeping = format!("For paths in your folder, spelled out: {}", housekeeping::COMMANDS.join(", "));
        let told = section("Other commands that you may run", list(others.iter().chain([&housekeeping])));
        let (folder, commands) = (process::real_path(confinement.folder()), [checks, &others].concat());
        let prompt = format!("{}\n\n{told}", self.prompt.trim_end());
        Self { prompt, tools: Some(ToolFilter { folder, commands, confinement: Some(confinement) }), ..self }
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

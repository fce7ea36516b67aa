//! One `claude -p` call, and its budget. It knows nothing of ticks or plans.
//!
//! Describe a [`Call`], and make it through [`Budget::call`].

mod budget;
mod reply;
mod run;
mod spend;

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use budget::{Budget, Period};
pub use reply::{Denial, Failure, Reply, Tokens, Usage};
pub use spend::{Charge, Metered, Spend, Spending};

use crate::config::Seat;
use crate::sandbox::Sandbox;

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
    /// Edits files in the call's folder, with the guard on. Of the shell it has only `commands`, through `sandbox`.
    Worker {
        commands: &'a [String],
        sandbox: &'a Sandbox,
    },
}

/// What a seat answers with. An answer that does not deserialise is [`Failure::Unusable`].
pub trait Answer: DeserializeOwned {
    /// The JSON Schema of an object, or `None` for plain text.
    fn schema() -> Option<Value>;
}

impl Answer for String {
    fn schema() -> Option<Value> {
        None
    }
}

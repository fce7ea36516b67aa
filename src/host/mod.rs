//! One adapter for each host. All that is particular to a host lies in its adapter.

mod claude;
mod deadline;
mod hook;
mod json;

use std::path::{Path, PathBuf};

use serde_json::Value;

pub use claude::ClaudeCode;
pub use hook::{is_event, run};

use crate::audit::StoredChat;
use crate::error::Result;
use crate::session::{Input, Response};

pub trait Host: Sync {
    /// Turns what a hook was sent into neutral events.
    fn read_hook(&self, event: &str, payload: &str) -> serde_json::Result<Hook>;
    /// Turns the response into what the hook prints.
    fn answer(&self, event: &str, response: Response) -> Option<Value>;
    /// Where it stores its chats, unless it is told otherwise.
    fn chats_folder(&self) -> Option<PathBuf>;
    fn is_chat(&self, file: &Path) -> bool;
    fn read_chat(&self, file: &Path) -> Result<StoredChat>;
}

/// One call from a host.
#[derive(Default)]
pub struct Hook {
    session: String,
    /// Where the chat was started. The agent's shell may have moved on, so nothing is keyed on its folder.
    project: Option<PathBuf>,
    start: Option<ChatStart>,
    /// Finds the chat that this one was forked from, which takes time.
    parent: Option<Box<dyn FnOnce() -> Option<String>>>,
    inputs: Vec<Input>,
}

struct ChatStart {
    is_fork: bool,
    /// The host runs this file's text in the shell before each command.
    shell_file: Option<PathBuf>,
}

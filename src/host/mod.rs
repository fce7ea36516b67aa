//! One adapter for each host. All that is particular to a host lies in its adapter.

mod claude;
mod codex;
mod deadline;
mod hook;
mod json;

use std::env;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use hook::{is_event, run};

use crate::audit::StoredChat;
use crate::error::{At, Result};
use crate::session::{ChatInput, Response};

/// The first is the one that a hook with no `--host` is for.
pub const HOSTS: [&dyn Host; 2] = [&claude::ClaudeCode, &codex::Codex];

pub trait Host: Sync {
    /// As in `--host`.
    fn name(&self) -> &'static str;
    /// The variable in which its shell has the chat's id.
    fn session_variable(&self) -> &'static str;
    /// Turns what a hook was sent into neutral events.
    fn read_hook(&self, event: &str, payload: &str) -> serde_json::Result<Hook>;
    /// Turns the response into what the hook prints.
    fn answer(&self, event: &str, response: Response) -> Option<Value>;
    /// Where it stores its chats, unless it is told otherwise.
    fn chats_folder(&self) -> Option<PathBuf>;
    /// Whether it stored the file that opens with `start`.
    fn has_stored(&self, start: &[u8]) -> bool;
    /// A subagent's file holds no turns: it is read with the chat that it belongs to.
    fn read_chat(&self, file: &Path) -> Result<StoredChat>;
}

/// The id of the chat whose shell runs this program, if one does.
pub fn calling_chat() -> Option<String> {
    HOSTS.iter().find_map(|host| env::var(host.session_variable()).ok().filter(|id| !id.is_empty()))
}

/// A stored chat of any host.
pub fn read_chat(file: &Path) -> Result<StoredChat> {
    let start = start_of(file).at("read", file)?;
    HOSTS.iter().rfind(|host| host.has_stored(&start)).map_or(Ok(StoredChat::default()), |host| host.read_chat(file))
}

fn start_of(file: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(file)?.take(512).read_to_end(&mut start).map(|_| start)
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
    inputs: Vec<ChatInput>,
}

struct ChatStart {
    is_fork: bool,
    /// The host runs this file's text in the shell before each command.
    shell_file: Option<PathBuf>,
}

//! What the host sends. Unknown fields are skipped, and a field of the wrong type reads as absent.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::shell::{self, Dialect};
use crate::text;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Payload<'a> {
    #[serde(deserialize_with = "lenient")]
    pub hook_event_name: String,
    #[serde(deserialize_with = "lenient")]
    pub session_id: String,
    #[serde(deserialize_with = "lenient")]
    pub cwd: Option<PathBuf>,
    #[serde(deserialize_with = "lenient")]
    pub permission_mode: String,
    #[serde(deserialize_with = "lenient")]
    pub transcript_path: Option<PathBuf>,
    /// How the chat was started.
    #[serde(deserialize_with = "lenient")]
    pub source: String,
    #[serde(deserialize_with = "id")]
    pub agent_id: String,
    #[serde(deserialize_with = "lenient")]
    pub agent_type: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub prompt: String,
    #[serde(deserialize_with = "lenient")]
    pub tool_name: String,
    #[serde(deserialize_with = "id")]
    pub tool_use_id: String,
    #[serde(deserialize_with = "lenient")]
    pub tool_input: ToolInput,
    /// Its shape depends on the tool.
    #[serde(borrow)]
    pub tool_response: Option<&'a RawValue>,
    #[serde(deserialize_with = "lenient")]
    pub error: String,
    #[serde(deserialize_with = "lenient")]
    pub last_assistant_message: String,
    #[serde(deserialize_with = "lenient")]
    pub background_tasks: Vec<Task>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ToolInput {
    #[serde(deserialize_with = "line")]
    pub command: String,
    /// An MCP tool may take a program's arguments apart from its name, and a folder to run it in.
    #[serde(deserialize_with = "line")]
    pub args: String,
    #[serde(deserialize_with = "lenient")]
    pub cwd: Option<PathBuf>,
    #[serde(alias = "notebook_path", deserialize_with = "lenient")]
    pub file_path: Option<PathBuf>,
    #[serde(deserialize_with = "lenient")]
    path: Option<PathBuf>,
    #[serde(deserialize_with = "lenient")]
    paths: Vec<PathBuf>,
    #[serde(deserialize_with = "lenient")]
    pub glob: Option<String>,
    #[serde(alias = "shell_id", deserialize_with = "lenient")]
    pub task_id: Option<String>,
}

impl ToolInput {
    /// Every path that it names, under whichever key.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.file_path.iter().chain(&self.path).chain(&self.paths).map(PathBuf::as_path)
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Task {
    pub id: String,
    pub status: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Shell(Dialect),
    Read,
    Search,
    Write,
    /// From an MCP server. It may do anything.
    Foreign,
    Agent,
    StopTask,
    Other,
}

impl Payload<'_> {
    pub fn tool(&self) -> Tool {
        match self.tool_name.as_str() {
            "Bash" | "Monitor" => Tool::Shell(Dialect::Bash),
            "PowerShell" => Tool::Shell(Dialect::PowerShell),
            "Read" => Tool::Read,
            "Grep" => Tool::Search,
            "Edit" | "Write" | "MultiEdit" | "NotebookEdit" => Tool::Write,
            "Agent" | "Task" | "Workflow" => Tool::Agent,
            "TaskStop" => Tool::StopTask,
            name if name.starts_with("mcp__") => Tool::Foreign,
            _ => Tool::Other,
        }
    }

    pub fn response<T: DeserializeOwned + Default>(&self) -> T {
        self.tool_response.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
    }
}

fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(deserializer: D) -> Result<T, D::Error> {
    Ok(serde_json::from_str(<&RawValue>::deserialize(deserializer)?.get()).unwrap_or_default())
}

/// A command line, which may come as a list of its words.
fn line<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let json = <&RawValue>::deserialize(deserializer)?.get();
    let joined = |words: Vec<String>| words.iter().map(|word| shell::quote(word)).collect::<Vec<_>>().join(" ");
    Ok(serde_json::from_str(json).or_else(|_| serde_json::from_str(json).map(joined)).unwrap_or_default())
}

/// An id goes into the ledger, so it is kept short.
fn id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    lenient(deserializer).map(|id: String| text::clip(&id, 200))
}

/// One half of a UTF-16 surrogate pair.
enum Half {
    High,
    Low,
}

/// Makes `input` readable: bytes that are not UTF-8, and the half of an emoji that a cut can leave, become U+FFFD.
pub fn repair(mut input: Vec<u8>) -> String {
    let half = |escape: Option<&[u8]>| match escape? {
        [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => Some(Half::High),
        [b'\\', b'u', b'd' | b'D', b'c'..=b'f' | b'C'..=b'F', ..] => Some(Half::Low),
        _ => None,
    };
    let mut at = 0;
    while let Some(found) = input.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        at += match (half(input.get(at..at + 6)), half(input.get(at + 6..at + 12))) {
            (None, _) => 2,
            (Some(Half::High), Some(Half::Low)) => 12,
            (Some(_), _) => {
                input[at..at + 6].copy_from_slice(br"\ufffd");
                6
            }
        };
    }
    let mut text =
        String::from_utf8(input).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_text_is_still_read() {
        let text = repair(b"{\"prompt\": \"\\ud83d\\ude00 \\ud83d \\\\ud83d \xff\", \"cwd\": 7, \"new\": {}}".to_vec());
        let payload: Payload = serde_json::from_str(&text).unwrap();
        assert_eq!((payload.prompt.as_str(), payload.cwd), ("😀 \u{fffd} \\ud83d \u{fffd}", None));
    }
}

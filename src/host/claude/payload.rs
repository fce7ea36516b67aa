//! What a hook is sent.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::tool::ToolInput;
use crate::host::json::{id, lenient};

/// Unknown fields are skipped, and a field of the wrong type reads as absent.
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
    /// Where the agent that calls is stored, if it is.
    #[serde(deserialize_with = "lenient")]
    pub transcript_path: Option<String>,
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
    pub background_tasks: Vec<BackgroundTask>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct BackgroundTask {
    pub id: String,
    pub status: Option<String>,
}

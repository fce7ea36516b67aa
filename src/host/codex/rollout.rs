//! The lines of a rollout, which is the file in which Codex stores a chat as it goes.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use memchr::memmem;
use serde::Deserialize;

use crate::host::json;
use crate::journal::Backwards;
use crate::tools::evidence::Ending;

/// The status of a command that Codex killed.
const KILLED: i32 = 137;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct RolloutLine<'a> {
    pub timestamp: &'a str,
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub payload: LinePayload<'a>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct LinePayload<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub id: Option<&'a str>,
    pub cwd: PathBuf,
    pub parent_thread_id: Option<&'a str>,
    pub collaboration_mode_kind: &'a str,
    pub last_agent_message: Option<String>,
    #[serde(deserialize_with = "json::lenient")]
    pub item: Item,
}

/// Something that has happened.
#[derive(Debug, Default, Deserialize)]
#[serde(tag = "type")]
pub enum Item {
    UserMessage {
        id: String,
        content: Vec<TextPart>,
    },
    CommandExecution(Execution),
    FileChange {
        status: String,
        changes: BTreeMap<String, PatchedFile>,
    },
    SubAgentActivity {
        agent_thread_id: String,
    },
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct TextPart {
    pub text: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Execution {
    /// The hooks' `tool_use_id`.
    pub id: String,
    /// The shell, its flag and the line.
    pub command: Vec<String>,
    /// A `file://` URL.
    pub cwd: String,
    /// A command that the user refused has none.
    exit_code: Option<i32>,
    pub aggregated_output: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum PatchedFile {
    Add { content: String },
    Delete { content: String },
    Update { unified_diff: String, move_path: Option<PathBuf> },
}

impl Execution {
    pub fn ending(&self) -> Ending {
        self.exit_code.filter(|&code| code >= 0 && code != KILLED).map_or(Ending::Unknown, Ending::Status)
    }
}

/// How the command `id` ended in the present turn, and what it printed. The file is read from its end.
pub fn result_of(rollout: &Path, id: &str) -> Option<(Ending, String)> {
    let mut lines = Backwards::new(File::open(Some(rollout).filter(|file| file.is_file())?).ok()?).ok()?;
    let [id_in, turn_start_in] = [id, r#""type":"task_started""#].map(memmem::Finder::new);
    loop {
        let line = lines.previous().filter(|line| turn_start_in.find(line).is_none())?;
        if id_in.find(line).is_some()
            && let Ok(RolloutLine { payload: LinePayload { item: Item::CommandExecution(run), .. }, .. }) =
                serde_json::from_slice(line)
            && run.id == id
        {
            return Some((run.ending(), run.aggregated_output.unwrap_or_default()));
        }
    }
}

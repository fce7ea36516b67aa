//! Plays the host's part: sends real payloads to a hook, in a temporary project with a state folder of its own.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use serde::Serialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::error::{At, Error, Result};
use crate::process;

const LIMIT: Duration = Duration::from_secs(30);

/// What a hook said.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
pub enum HookReply {
    Nothing,
    /// Lines for the model to read.
    Context(String),
    /// The tool call does not go ahead, or not without the user's consent.
    Blocked(String),
    /// The turn goes on.
    SentBack(String),
    /// A line for the user to read.
    Notice(String),
}

impl HookReply {
    fn read(event: &str, output: &Value) -> Self {
        let text = |pointer| output.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
        let context = if event == "Stop" { Self::SentBack } else { Self::Context };
        text("/hookSpecificOutput/permissionDecisionReason")
            .map(Self::Blocked)
            .or_else(|| text("/reason").map(Self::SentBack))
            .or_else(|| text("/hookSpecificOutput/additionalContext").map(context))
            .or_else(|| text("/systemMessage").map(Self::Notice))
            .unwrap_or(Self::Nothing)
    }
}

#[derive(Debug)]
pub struct ScriptedChat {
    /// The folder around the project.
    pub root: PathBuf,
    _removed_on_drop: TempDir,
}

impl ScriptedChat {
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("hookbin-").tempdir().at("create a folder in", env::temp_dir())?;
        let chat = Self { root: process::real_path(folder.path()), _removed_on_drop: folder };
        fs::create_dir(chat.project()).at("create", chat.project())?;
        Ok(chat)
    }

    pub fn project(&self) -> PathBuf {
        self.root.join("project")
    }

    /// Runs `hook` on an `event` that has these `fields`, besides the ones that every event has.
    pub fn fire(&self, hook: &mut Command, event: &str, mut fields: Value) -> Result<HookReply> {
        fields["hook_event_name"] = json!(event);
        fields["session_id"] = json!("rehearsal");
        fields["cwd"] = json!(self.project().to_string_lossy());
        hook.current_dir(self.project())
            .env("CLAUDE_PROJECT_DIR", self.project())
            .env("HOOKBIN_HOME", self.root.join("state"))
            .env("GIT_CEILING_DIRECTORIES", &self.root)
            .env_remove("HOOKBIN");
        let printed = process::run(hook, fields.to_string().as_bytes(), LIMIT)?.success()?;
        if printed.trim_ascii().is_empty() {
            return Ok(HookReply::Nothing);
        }
        let output = serde_json::from_slice(&printed).map_err(|error| {
            Error::cannot(format!("the {event} hook did not print JSON: {error}"), "Run `hookbin install`.")
        })?;
        Ok(HookReply::read(event, &output))
    }
}

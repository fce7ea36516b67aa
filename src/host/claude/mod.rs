//! Claude Code: its hooks' payloads and answers, and the chats that it stores.

mod entry;
mod file_tools;
mod mcp;
mod notification;
pub(super) mod payload;
pub(super) mod tool;
mod transcript;
mod turns;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::{ChatStart, Hook, Host};
use crate::audit::StoredChat;
use crate::error::Result;
use crate::folders;
use crate::session::{CallEffect, ChatInput, Response, StopRequest, ToolCall};
use crate::shell::Context;
use payload::{BackgroundTask, Payload};
use tool::ToolUse;

#[derive(Debug)]
pub struct ClaudeCode;

impl Host for ClaudeCode {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn session_variable(&self) -> &'static str {
        "CLAUDE_CODE_SESSION_ID"
    }

    fn read_hook(&self, event: &str, payload: &str) -> serde_json::Result<Hook> {
        let payload: Payload = serde_json::from_str(payload)?;
        let project = folders::from_env("CLAUDE_PROJECT_DIR").or_else(|| payload.cwd.clone());
        let mut hook = Hook { session: payload.session_id.clone(), project, ..Hook::default() };
        let folder = payload.cwd.or_else(|| hook.project.clone()).unwrap_or(".".into());
        let tool = ToolUse { name: payload.tool_name, id: payload.tool_use_id, input: payload.tool_input };
        let call = || tool.call(Context::here(&folder));
        match event {
            "SessionStart" => {
                let shell_file = folders::from_env("CLAUDE_ENV_FILE");
                hook.start = Some(ChatStart { is_fork: payload.source == "fork", shell_file });
            }
            "UserPromptSubmit" => {
                hook.inputs = notification::read(&payload.prompt).unwrap_or(vec![ChatInput::Prompt(payload.prompt)]);
            }
            // No event follows a skill's inline command, so it can be no evidence. It may still change files.
            "PreToolUse" | "PreSkillShellCommand" if payload.hook_event_name == "PreSkillShellCommand" => {
                let call = call().map(|call| ToolCall { effect: CallEffect::Writes, ..call });
                hook.inputs.extend(call.map(Rc::new).map(ChatInput::BeforeCall));
            }
            "PreToolUse" | "PreSkillShellCommand" => hook.inputs.extend(call().map(Rc::new).map(ChatInput::BeforeCall)),
            "PermissionRequest" => hook.inputs.extend(call().map(Rc::new).map(ChatInput::Permission)),
            "PostToolUse" => {
                let result = tool.result(payload.tool_response).with_saved_output();
                hook.inputs.extend(tool.succeeded(result, || call().map(Rc::new)));
            }
            "PostToolUseFailure" => {
                hook.inputs.extend(call().and_then(|call| tool::failed(call.into(), &payload.error)))
            }
            // The host's own agents, such as the one that sums up a chat, have an empty type and retell others' claims.
            "SubagentStop" if payload.agent_type.as_deref() == Some("") => {}
            _stop => {
                let is_running =
                    |task: &BackgroundTask| matches!(task.status.as_deref(), None | Some("running" | "pending"));
                hook.inputs.push(ChatInput::Stop(StopRequest {
                    agent: (event == "SubagentStop").then_some(payload.agent_id),
                    answer: payload.last_assistant_message,
                    running: payload.background_tasks.into_iter().filter(is_running).map(|task| task.id).collect(),
                    planning: payload.permission_mode == "plan",
                    folder,
                    look_up: None,
                }));
                let (session, file) = (payload.session_id, payload.transcript_path);
                hook.parent = Some(Box::new(move || transcript::parent_of(&session, Path::new(&file?))));
            }
        }
        Ok(hook)
    }

    fn answer(&self, event: &str, response: Response) -> Option<Value> {
        let (mut fields, mut specific) = (Map::new(), Map::new());
        match (response.refusal, event) {
            (None, _) => {}
            (Some((_, reason)), "UserPromptSubmit") => {
                fields.extend([("decision".into(), "block".into()), ("reason".into(), reason.into())]);
            }
            (Some((_, reason)), "PermissionRequest") => {
                specific.insert("decision".into(), json!({ "behavior": "deny", "message": reason }));
            }
            (Some((ruling, reason)), _) => {
                specific.insert("permissionDecision".into(), ruling.to_string().into());
                specific.insert("permissionDecisionReason".into(), reason.into());
            }
        }
        // At a stop this keeps the turn going, without being shown as a hook's error.
        specific
            .extend(response.send_back.or(response.for_agent).map(|text| ("additionalContext".into(), text.into())));
        if !specific.is_empty() {
            specific.insert("hookEventName".into(), event.into());
            fields.insert("hookSpecificOutput".into(), specific.into());
        }
        if !response.for_user.is_empty() {
            fields.insert("systemMessage".into(), response.for_user.join("\n").into());
        }
        (!fields.is_empty()).then(|| fields.into())
    }

    fn chats_folder(&self) -> Option<PathBuf> {
        Some(folders::claude()?.join("projects"))
    }

    /// Its files open in many ways, so it takes those that no other host does.
    fn has_stored(&self, _start: &[u8]) -> bool {
        true
    }

    fn read_chat(&self, file: &Path) -> Result<StoredChat> {
        transcript::read(file)
    }
}

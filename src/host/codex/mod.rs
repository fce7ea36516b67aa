//! Codex CLI. It borrows Claude Code's JSON, but tells no exit status, cannot ask the user, and edits by patch.

mod rollout;
mod stored;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Value, json};

use super::claude::ClaudeCode;
use super::claude::payload::Payload;
use super::claude::tool::ToolUse;
use super::json::or_default;
use super::{ChatStart, Hook, Host};
use crate::audit::StoredChat;
use crate::error::Result;
use crate::folders;
use crate::session::{CallEffect, ChatInput, FileAccess, Finish, Located, Response, Ruling, StopRequest, ToolCall};
use crate::shell::{Context, DiskAccess, Reading};
use crate::tools::evidence::Ending;

const PATCH_TOOL: &str = "apply_patch";
const PATCH_HEADERS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

#[derive(Debug)]
pub struct Codex;

impl Host for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn session_variable(&self) -> &'static str {
        "CODEX_SESSION_ID"
    }

    fn read_hook(&self, event: &str, payload: &str) -> serde_json::Result<Hook> {
        let payload: Payload = serde_json::from_str(payload)?;
        let (session, folder) = (payload.session_id, payload.cwd.unwrap_or(".".into()));
        // A call's folder is its own choice, so the project is the folder of the last prompt.
        let chat =
            (event != "UserPromptSubmit").then(|| Located::find(Some(&session), &folder).ok()).flatten().flatten();
        let project = Some(chat.map_or_else(|| folder.clone(), |chat| chat.project));
        let mut hook = Hook { session, project, ..Hook::default() };
        let tool = ToolUse { name: payload.tool_name, id: payload.tool_use_id, input: payload.tool_input };
        // One script can start several calls at once, and type into a running shell with no hook in between.
        let shell = || Context { access: DiskAccess::Unsteady, ..Context::here(&folder) };
        let call = || call(&tool, shell(), payload.transcript_path.clone());
        match event {
            "SessionStart" => hook.start = Some(ChatStart { is_fork: false, shell_file: None }),
            // What a subagent is told is not the user's word.
            "UserPromptSubmit" if payload.agent_id.is_empty() => hook.inputs.push(ChatInput::Prompt(payload.prompt)),
            "PreToolUse" => hook.inputs.extend(call().map(ChatInput::BeforeCall)),
            "PostToolUse" => {
                hook.inputs = call().map(|call| after(call, or_default(payload.tool_response))).unwrap_or_default()
            }
            "Stop" | "SubagentStop" => hook.inputs.push(ChatInput::Stop(StopRequest {
                agent: (event == "SubagentStop").then_some(payload.agent_id),
                answer: payload.last_assistant_message,
                running: Vec::new(),
                planning: payload.permission_mode == "plan",
                folder,
                look_up: Some(rollout::result_of),
            })),
            _ => {}
        }
        Ok(hook)
    }

    /// Codex throws away an answer with a key that it does not expect, and runs a call that is only asked about.
    fn answer(&self, event: &str, response: Response) -> Option<Value> {
        let refusal = response.refusal.map(|(_, reason)| (Ruling::Deny, reason));
        let rest =
            Response { refusal, for_user: response.for_user, for_agent: response.for_agent, ..Response::default() };
        let rest = ClaudeCode.answer(event, rest);
        let Some(reason) = response.send_back else { return rest };
        let mut answer = rest.unwrap_or(json!({}));
        (answer["decision"], answer["reason"]) = ("block".into(), reason.into());
        Some(answer)
    }

    fn chats_folder(&self) -> Option<PathBuf> {
        Some(folders::from_env("CODEX_HOME").or_else(|| Some(folders::home()?.join(".codex")))?.join("sessions"))
    }

    fn has_stored(&self, start: &[u8]) -> bool {
        memchr::memmem::find(start, b"\"payload\":").is_some()
    }

    fn read_chat(&self, file: &Path) -> Result<StoredChat> {
        stored::read(file)
    }
}

fn call(tool: &ToolUse, shell: Context, result_file: Option<String>) -> Option<Rc<ToolCall>> {
    let call = match tool.name.as_str() {
        PATCH_TOOL => patch(&tool.id, paths_in(&tool.input.command), shell),
        _ => tool.call(shell)?,
    };
    Some(Rc::new(ToolCall { can_ask: false, result_file, ..call }))
}

fn patch<'a>(id: &str, paths: impl Iterator<Item = &'a str>, shell: Context) -> ToolCall {
    ToolCall {
        id: id.to_owned(),
        tool: PATCH_TOOL.to_owned(),
        effect: CallEffect::Writes,
        accesses: paths.map(|path| FileAccess::Write(shell.cwd.join(path))).collect(),
        shell,
        line: String::new(),
        reading: Reading::default(),
        can_ask: false,
        result_file: None,
    }
}

/// A patch names its files only in its text.
fn paths_in(patch: &str) -> impl Iterator<Item = &str> {
    let path = |line| PATCH_HEADERS.iter().find_map(|header| str::trim(line).strip_prefix(header));
    patch.lines().filter_map(path).map(str::trim)
}

/// The rollout's line can come late, or never. Until it does, the command counts as still running.
fn after(call: Rc<ToolCall>, shown: String) -> Vec<ChatInput> {
    if call.effect != CallEffect::Runs {
        return call.accesses.iter().map(|access| ChatInput::Edited(access.path().to_owned())).collect();
    }
    let finish = match call.result_file.as_ref().map(|file| rollout::result_of(Path::new(file), &call.id)) {
        Some(Some((ending, output))) => Finish::Ended { ending, output },
        Some(None) => Finish::Backgrounded { task: call.id.clone(), file: call.result_file.clone() },
        None => Finish::Ended { ending: Ending::Unknown, output: shown },
    };
    vec![ChatInput::AfterCommand(call, finish)]
}

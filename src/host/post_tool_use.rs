//! `PostToolUse` and `PostToolUseFailure`. A shell result has no exit code: the event is the status.

use std::path::PathBuf;

use serde::Deserialize;

use super::payload::Tool;
use super::pre_tool_use::{call, read};
use super::{Answer, Hook};
use crate::error::Result;
use crate::session::Finish;
use crate::text;
use crate::tools::evidence::{self, Ending};

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ShellResult {
    /// Its beginning only, when the rest is at `persisted_output_path`.
    stdout: String,
    stderr: String,
    interrupted: bool,
    /// The line exited 1, and the host excused that because it ends in `grep`, `diff` or the like.
    return_code_interpretation: Option<String>,
    persisted_output_path: Option<PathBuf>,
    #[serde(alias = "taskId")]
    background_task_id: Option<String>,
    background_output_path: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AgentResult {
    /// A workflow has a task's id.
    #[serde(alias = "taskId")]
    agent_id: Option<String>,
    status: String,
}

pub fn handle(hook: &Hook, answer: &mut Answer) -> Result<()> {
    let payload = &hook.payload;
    match (payload.tool(), &payload.tool_input.file_path, &payload.tool_input.task_id) {
        (Tool::Shell(_), ..) => after_shell(hook, payload.response(), answer),
        (Tool::Write, Some(path), _) => hook.chat()?.after_edit(path),
        (Tool::StopTask, _, Some(task)) => hook.chat()?.after_task(task, Ending::Unknown, None).map(drop),
        (Tool::Agent, ..) => match payload.response() {
            AgentResult { agent_id: Some(task), status } if status != "completed" => {
                hook.chat()?.after_delegating(&task)
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

pub fn handle_failure(hook: &Hook, answer: &mut Answer) -> Result<()> {
    let Tool::Shell(_) = hook.payload.tool() else { return Ok(()) };
    let error = hook.payload.error.as_str();
    let (first_line, rest) = error.split_once('\n').unwrap_or((error, ""));
    let (ending, output) = match first_line.strip_prefix("Exit code ").map(|code| code.trim().parse()) {
        Some(Ok(code @ 1..)) => (Ending::Status(code), rest),
        Some(_) => (Ending::Status(1), rest),
        None => (Ending::Unknown, error),
    };
    finish(hook, Finish::Ended { ending, output }, answer)
}

fn after_shell(hook: &Hook, result: ShellResult, answer: &mut Answer) -> Result<()> {
    if let Some(task) = &result.background_task_id {
        return finish(hook, Finish::Backgrounded { task, output: result.background_output_path.as_deref() }, answer);
    }
    let ending = match (result.interrupted, &result.return_code_interpretation) {
        (true, _) => Ending::Unknown,
        (false, Some(_)) => Ending::Excused,
        (false, None) => Ending::Status(0),
    };
    let output = match &result.persisted_output_path {
        Some(path) => text::end_of(path).unwrap_or_else(|| evidence::LOST_OUTPUT.to_owned()),
        None if result.stderr.is_empty() => result.stdout,
        None => format!("{}\n{}", result.stdout, result.stderr),
    };
    finish(hook, Finish::Ended { ending, output: &output }, answer)
}

fn finish(hook: &Hook, finish: Finish, answer: &mut Answer) -> Result<()> {
    let (_, reading) = read(hook);
    if let Some(remark) = hook.chat()?.after_command(call(hook, &reading), finish)? {
        answer.tell_agent(&remark);
    }
    Ok(())
}

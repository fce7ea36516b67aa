//! Claude Code's tools, as hooks and stored chats tell of them. A shell result has no exit code: a failure has.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::mcp;
use crate::host::json::{self, lenient, line};
use crate::session::{CallEffect, ChatInput, FileAccess, Finish, TaskOutput, ToolCall};
use crate::shell::{self, Context, Dialect, Reading};
use crate::text;
use crate::tools::evidence::{self, Ending};

#[derive(Debug)]
pub struct ToolUse {
    pub name: String,
    pub id: String,
    pub input: ToolInput,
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
    #[serde(deserialize_with = "lenient")]
    pub subagent_type: String,
}

impl ToolInput {
    pub fn of_line(command: &str) -> Self {
        Self { command: command.to_owned(), ..Self::default() }
    }

    /// Every path that it names, under whichever key.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.file_path.iter().chain(&self.path).chain(&self.paths).map(PathBuf::as_path)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    Shell(Dialect),
    Read,
    Search,
    Write,
    /// From an MCP server. It may do anything.
    Foreign,
    Agent,
    StopTask,
    AwaitTask,
    Other,
}

/// What the shell, a subagent or a background task gives back.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ToolResult {
    /// Its beginning only, when the rest is at `persisted_output_path`.
    stdout: String,
    stderr: String,
    interrupted: bool,
    /// The line exited 1, and the host excused that because it ends in `grep`, `diff` or the like.
    return_code_interpretation: Option<String>,
    persisted_output_path: Option<PathBuf>,
    background_task_id: Option<String>,
    background_output_path: Option<String>,
    /// A monitor and a workflow have one.
    task_id: Option<String>,
    pub agent_id: Option<String>,
    status: String,
    task: Option<AwaitedTask>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct AwaitedTask {
    task_id: String,
    status: String,
    #[serde(rename = "exitCode")]
    exit_code: Option<i32>,
    output: String,
}

impl ToolResult {
    /// Reads the end of a long output from the file that the host saved it in.
    pub fn with_saved_output(self) -> Self {
        match self.persisted_output_path.as_deref().and_then(text::end_of) {
            Some(stdout) => Self { stdout, stderr: String::new(), persisted_output_path: None, ..self },
            None => self,
        }
    }

    /// Of a subagent's commands, only what the model was shown is stored.
    pub fn read_shown(&mut self, shown: String) {
        let task = shown.strip_prefix("Command running in background with ID: ");
        self.background_task_id = task.and_then(|rest| rest.split(['.', ' ']).next()).map(str::to_owned);
        self.persisted_output_path = shown.starts_with("<persisted-output>").then(PathBuf::new);
        self.stdout = shown;
    }

    fn finish(self) -> Finish {
        if let Some(task) = self.background_task_id.or(self.task_id) {
            return Finish::Backgrounded { task, file: self.background_output_path };
        }
        let ending = match (self.interrupted, self.return_code_interpretation) {
            (true, _) => Ending::Unknown,
            (false, Some(_)) => Ending::Excused,
            (false, None) => Ending::Status(0),
        };
        let output = match self.persisted_output_path {
            Some(_) => evidence::LOST_OUTPUT.to_owned(),
            None if self.stderr.is_empty() => self.stdout,
            None => format!("{}\n{}", self.stdout, self.stderr),
        };
        Finish::Ended { ending, output }
    }
}

impl ToolUse {
    pub fn kind(&self) -> ToolKind {
        match self.name.as_str() {
            "Bash" | "Monitor" => ToolKind::Shell(Dialect::Bash),
            "PowerShell" => ToolKind::Shell(Dialect::PowerShell),
            "Read" => ToolKind::Read,
            "Grep" => ToolKind::Search,
            "Edit" | "Write" | "MultiEdit" | "NotebookEdit" => ToolKind::Write,
            "Agent" | "Task" | "Workflow" => ToolKind::Agent,
            "TaskStop" => ToolKind::StopTask,
            "TaskOutput" => ToolKind::AwaitTask,
            name if name.starts_with("mcp__") => ToolKind::Foreign,
            _ => ToolKind::Other,
        }
    }

    /// `None` for a tool that touches no file.
    pub fn call(&self, shell: Context) -> Option<ToolCall> {
        let input = &self.input;
        let (path, mut reading) = (input.paths().next().map(Path::to_owned), Reading::default());
        let (effect, accesses) = match self.kind() {
            ToolKind::Shell(dialect) => {
                reading = shell::read(&input.command, dialect, &shell);
                (CallEffect::Runs, Vec::new())
            }
            ToolKind::Read => (CallEffect::Reads, vec![FileAccess::Read(path?)]),
            ToolKind::Search => {
                (CallEffect::Reads, vec![FileAccess::Search(path.unwrap_or(shell.cwd.clone()), input.glob.clone())])
            }
            ToolKind::Write => (CallEffect::Writes, Vec::from_iter(path.map(FileAccess::Write))),
            ToolKind::Foreign => {
                let cwd = shell.cwd.join(input.cwd.as_deref().unwrap_or(Path::new("")));
                reading = shell::read(&mcp::line(self, &cwd), Dialect::Bash, &Context { cwd, ..shell.clone() });
                (CallEffect::Writes, input.paths().filter_map(|path| mcp::access(self, path)).collect())
            }
            ToolKind::Agent | ToolKind::StopTask | ToolKind::AwaitTask | ToolKind::Other => return None,
        };
        let (id, tool, line) = (self.id.clone(), self.name.clone(), input.command.clone());
        Some(ToolCall { id, tool, effect, shell, line, reading, accesses, can_ask: true, result_file: None })
    }

    /// A file tool gives back the whole file, which is not parsed.
    pub fn result(&self, json: Option<&RawValue>) -> ToolResult {
        json::or_default(
            json.filter(|_| matches!(self.kind(), ToolKind::Shell(_) | ToolKind::Agent | ToolKind::AwaitTask)),
        )
    }

    pub fn succeeded(&self, result: ToolResult, call: impl FnOnce() -> Option<Rc<ToolCall>>) -> Option<ChatInput> {
        match self.kind() {
            ToolKind::Shell(_) => Some(ChatInput::AfterCommand(call()?, result.finish())),
            ToolKind::Write => self.input.file_path.clone().map(ChatInput::Edited),
            ToolKind::Agent if result.status != "completed" => {
                result.agent_id.or(result.task_id).map(ChatInput::Delegated)
            }
            ToolKind::StopTask => {
                let task = self.input.task_id.clone()?;
                Some(ChatInput::TaskEnded { task, ending: Ending::Unknown, output: TaskOutput::File(None) })
            }
            ToolKind::AwaitTask => {
                let task = result.task.filter(|task| matches!(task.status.as_str(), "completed" | "failed"))?;
                let ending = task.exit_code.map_or(Ending::Unknown, Ending::Status);
                Some(ChatInput::TaskEnded { task: task.task_id, ending, output: TaskOutput::Text(task.output) })
            }
            _ => None,
        }
    }
}

pub fn failed(call: Rc<ToolCall>, error: &str) -> Option<ChatInput> {
    let (first_line, rest) = error.split_once('\n').unwrap_or((error, ""));
    let (ending, output) = match first_line.strip_prefix("Exit code ").map(|code| code.trim().parse()) {
        Some(Ok(code @ 1..)) => (Ending::Status(code), rest),
        Some(_) => (Ending::Status(1), rest),
        None => (Ending::Unknown, error),
    };
    (call.effect == CallEffect::Runs)
        .then(|| ChatInput::AfterCommand(call, Finish::Ended { ending, output: output.into() }))
}

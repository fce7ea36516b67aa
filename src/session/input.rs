//! What a host tells of a chat and what it is told, in words that belong to no host.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Ruling;
use crate::gate::Verdict;
use crate::guard::Objection;
use crate::shell::{Context, Reading};
use crate::tools::evidence::Ending;

#[derive(Debug)]
pub enum ChatInput {
    Prompt(String),
    /// A call is about to be made.
    BeforeCall(Rc<ToolCall>),
    /// The user is being asked about a call already, so only a denial is left to add.
    Permission(Rc<ToolCall>),
    AfterCommand(Rc<ToolCall>, Finish),
    /// A file tool has written this file.
    Edited(PathBuf),
    /// A subagent goes on in the background, as this task.
    Delegated(String),
    TaskEnded {
        task: String,
        ending: Ending,
        output: TaskOutput,
    },
    Stop(StopRequest),
}

#[derive(Debug)]
pub struct ToolCall {
    pub id: String,
    /// The host's name for the tool.
    pub tool: String,
    pub effect: CallEffect,
    /// Where it is made.
    pub shell: Context,
    /// Its command line, as it was written and as it was read. Both are empty if it has none.
    pub line: String,
    pub reading: Reading,
    pub accesses: Vec<FileAccess>,
    /// The host can put a question about it to the user.
    pub can_ask: bool,
    /// Its end may never be told, but will be on record in this file.
    pub result_file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallEffect {
    Reads,
    /// It may write, and can be no evidence.
    Writes,
    /// It runs a command line whose end will be told.
    Runs,
}

#[derive(Debug)]
pub enum FileAccess {
    Read(PathBuf),
    /// It prints matching lines from there, narrowed by a glob.
    Search(PathBuf, Option<String>),
    Write(PathBuf),
}

impl FileAccess {
    pub fn path(&self) -> &Path {
        let (Self::Read(path) | Self::Search(path, _) | Self::Write(path)) = self;
        path
    }
}

#[derive(Debug)]
pub enum Finish {
    Ended {
        ending: Ending,
        output: String,
    },
    /// It goes on as a task, which may print to a file.
    Backgrounded {
        task: String,
        file: Option<String>,
    },
}

#[derive(Debug)]
pub enum TaskOutput {
    Text(String),
    /// It is in the file that was named at the task's start, or else in this one.
    File(Option<String>),
}

/// An agent's last words, and what it leaves running.
#[derive(Debug, Default)]
pub struct StopRequest {
    /// `None` is the main agent.
    pub agent: Option<String>,
    pub answer: String,
    /// The ids of background tasks.
    pub running: Vec<String>,
    /// The user asked for a plan, so talk of future work is the work.
    pub planning: bool,
    /// Where its shell is.
    pub folder: PathBuf,
    /// Finds the end of a call that was not told.
    pub look_up: Option<ResultLookup>,
}

/// From a [`ToolCall::result_file`] and the call's id, to its ending and its output.
pub type ResultLookup = fn(&Path, &str) -> Option<(Ending, String)>;

/// It is filled in as the work goes, so what was decided before a fault still stands.
#[derive(Debug, Default)]
pub struct Response {
    /// Reaches the user, and never continues a turn.
    pub for_user: Vec<String>,
    pub for_agent: Option<String>,
    /// The prompt or the call is stopped, for this reason.
    pub refusal: Option<(Ruling, String)>,
    /// The turn goes on, and the agent is told this.
    pub send_back: Option<String>,
    /// The guard's finding and the gate's, whatever was done about them.
    pub objection: Option<Objection>,
    pub verdict: Option<Verdict>,
}

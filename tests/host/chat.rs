//! Writes a chat down turn by turn, then plays it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};

use crate::support::model::{Model, Reply, Request, bash, in_order, say, tool};
use crate::support::{HOOKBIN, Project};

/// A file, a piece of its text, and what that becomes.
pub type Edit = (&'static str, &'static str, &'static str);

const MOST_SEND_BACKS: usize = 2;
const SUBAGENTS_TASK: &str = "You are the subagent.";

pub struct Chat {
    pub project: Project,
    plugin_dir: Option<PathBuf>,
    id: String,
    resumed: bool,
    forks: bool,
}

impl Chat {
    /// A chat that loads the plugin from this checkout.
    pub fn new(project: Project) -> Self {
        Self { plugin_dir: Some(project.copy_plugin()), ..Self::plain(project.with_env("HOOKBIN_BIN", HOOKBIN)) }
    }

    /// A chat with only the plugins that the test installs.
    pub fn plain(project: Project) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let id = format!("{:08x}-0000-4000-8000-{:012x}", std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed));
        Self { project: project.with_claude(), plugin_dir: None, id, resumed: false, forks: false }
    }

    /// Each turn from now on is a fork of the chat so far.
    pub fn forked(&mut self) -> &mut Self {
        self.forks = true;
        self
    }

    pub fn user(&mut self, prompt: &str) -> Turn<'_> {
        Turn { chat: self, prompt: prompt.to_owned(), steps: Vec::new(), subagent_steps: Vec::new() }
    }

    /// Returns the events that the host printed.
    fn play(&mut self, prompt: &str, model: &Model) -> Vec<Value> {
        let mut claude = self.project.claude();
        claude.args(["-p", "--permission-mode", "acceptEdits", "--allowedTools", "Bash,Workflow"]);
        claude.args(["--output-format", "stream-json", "--verbose", "--include-hook-events"]);
        claude.args([if self.resumed { "--resume" } else { "--session-id" }, &self.id]);
        claude.args(self.forks.then_some("--fork-session"));
        if let Some(folder) = &self.plugin_dir {
            claude.arg("--plugin-dir").arg(folder);
        }
        self.resumed = true;
        let run = claude.env("ANTHROPIC_BASE_URL", model.url()).write_stdin(prompt).assert().success();
        serde_json::Deserializer::from_slice(&run.get_output().stdout).into_iter().map(Result::unwrap).collect()
    }
}

/// What the agent does after a prompt.
#[must_use = "a turn is played by `says`"]
pub struct Turn<'a> {
    chat: &'a mut Chat,
    prompt: String,
    steps: Vec<Reply>,
    subagent_steps: Vec<Reply>,
}

impl Turn<'_> {
    pub fn reads(self, file: &str) -> Self {
        let input = json!({ "file_path": self.chat.project.root.join(file) });
        self.then(tool("Read", input))
    }

    pub fn edits(self, (file, old, new): Edit) -> Self {
        let input = json!({ "file_path": self.chat.project.root.join(file), "old_string": old, "new_string": new });
        self.reads(file).then(tool("Edit", input))
    }

    pub fn creates(self, file: &str, content: &str) -> Self {
        let input = json!({ "file_path": self.chat.project.root.join(file), "content": content });
        self.then(tool("Write", input))
    }

    pub fn runs(self, command: impl AsRef<str>) -> Self {
        self.then(bash(command.as_ref()))
    }

    pub fn runs_in_background(self, command: &str) -> Self {
        self.then(tool("Bash", json!({ "command": command, "run_in_background": true })))
    }

    /// Hands `work` to a subagent, and waits for it.
    pub fn delegates(self, work: impl FnOnce(Self) -> Self) -> Self {
        self.start_subagent(
            work,
            "Agent",
            json!({ "description": "help", "prompt": SUBAGENTS_TASK, "run_in_background": false }),
        )
    }

    pub fn delegates_in_background(self, work: impl FnOnce(Self) -> Self) -> Self {
        self.start_subagent(
            work,
            "Agent",
            json!({ "description": "help", "prompt": SUBAGENTS_TASK, "run_in_background": true }),
        )
    }

    pub fn delegates_to_a_workflow(self, work: impl FnOnce(Self) -> Self) -> Self {
        let script =
            format!("export const meta = {{ name: 'help', description: 'help' }}\nawait agent('{SUBAGENTS_TASK}')");
        self.start_subagent(work, "Workflow", json!({ "script": script }))
    }

    fn start_subagent(mut self, work: impl FnOnce(Self) -> Self, through: &str, input: Value) -> Self {
        let own_steps = std::mem::take(&mut self.steps);
        let mut turn = work(self);
        turn.subagent_steps = std::mem::replace(&mut turn.steps, own_steps);
        turn.then(tool(through, input))
    }

    fn then(mut self, step: Reply) -> Self {
        self.steps.push(step);
        self
    }

    /// Plays the turn. Whenever it is sent back, the agent only says `closing` again.
    pub fn says(self, closing: &str) -> Played {
        let planned = self.steps.len() + self.subagent_steps.len();
        let [agent, subagent] =
            [self.steps, self.subagent_steps].map(|steps| in_order([steps, vec![say(closing)]].concat()));
        let model =
            Model::new(
                move |request| {
                    if request.opening().contains(SUBAGENTS_TASK) { subagent(request) } else { agent(request) }
                },
            );
        let events = self.chat.play(&self.prompt, &model);
        let played = Played { heard: model.requests().iter().map(Request::latest).collect(), events };
        assert!(played.heard.len() > planned, "the chat ended early: {:#?}", played.heard);
        played
    }
}

pub struct Played {
    /// What was new to the model in each request.
    heard: Vec<String>,
    events: Vec<Value>,
}

impl Played {
    #[track_caller]
    pub fn gets_sent_back(self) -> Self {
        self.assert_every_step_ran();
        let times = self.send_backs().len();
        assert!((1..=MOST_SEND_BACKS).contains(&times), "sent back {times} times; the user saw {:?}", self.notices());
        self
    }

    #[track_caller]
    pub fn gets_through(self) -> Self {
        self.assert_every_step_ran();
        assert!(self.send_backs().is_empty(), "sent back: {:#?}", self.send_backs());
        self
    }

    #[track_caller]
    pub fn naming(self, text: &str) -> Self {
        assert!(
            self.send_backs().iter().all(|reason| reason.contains(text)),
            "no {text:?} in {:#?}",
            self.send_backs()
        );
        self
    }

    #[track_caller]
    pub fn with_a_receipt(self) -> Self {
        assert!(
            matches!(&self.notices()[..], [receipt] if !receipt.contains('\n')),
            "the user saw {:?}",
            self.notices()
        );
        self
    }

    #[track_caller]
    pub fn in_silence(self) -> Self {
        assert!(self.notices().is_empty(), "the user saw {:?}", self.notices());
        self
    }

    pub fn model_heard(&self, text: &str) -> bool {
        self.heard.iter().any(|heard| heard.contains(text))
    }

    /// The names of the tools whose calls were refused.
    pub fn denied(&self) -> Vec<&str> {
        let denials = self.events.iter().filter_map(|event| event["permission_denials"].as_array()).flatten();
        denials.filter_map(|denial| denial["tool_name"].as_str()).collect()
    }

    /// What hooks showed to the user.
    pub fn notices(&self) -> Vec<String> {
        let outputs = self.events.iter().filter(|event| event["subtype"] == "hook_response");
        let outputs = outputs.filter_map(|event| serde_json::from_str::<Value>(event["stdout"].as_str()?).ok());
        outputs.filter_map(|output| Some(output["systemMessage"].as_str()?.to_owned())).collect()
    }

    fn send_backs(&self) -> Vec<&String> {
        self.heard.iter().filter(|heard| heard.contains("Stop hook")).collect()
    }

    /// Without this, a chat whose edit or hook failed would pass for one that was rightly let through.
    #[track_caller]
    fn assert_every_step_ran(&self) {
        assert!(self.denied().is_empty() && !self.model_heard("<tool_use_error>"), "a step failed: {:#?}", self.heard);
        let crashed = |event: &&Value| event["subtype"] == "hook_response" && event["exit_code"] != 0;
        assert_eq!(self.events.iter().find(crashed), None);
        assert_eq!(self.notices().iter().find(|notice| notice.contains("could not do its job")), None);
    }
}

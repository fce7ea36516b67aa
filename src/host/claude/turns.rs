//! From a stored chat's entries to what its hooks would have been told.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::entry::{self, ContentBlock, Entry};
use super::file_tools::Exchange;
use super::notification;
use super::tool::{self, ToolKind, ToolUse};
use crate::audit::{self, StoredStep, StoredTurn};
use crate::clock::Time;
use crate::host::json;
use crate::session::{ChatInput, Finish, StopRequest};
use crate::syntax::role;
use crate::words::Words;

/// The host writes these in the user's name.
const NOT_PROMPTS: [&str; 6] =
    ["<local-command", "<bash-", "<command-name>", "<system-reminder>", "This session is being continued", "Caveat:"];
/// These subagents have no tool that writes.
const READING_AGENTS: Words = Words("Explore Plan claude-code-guide");
const LOST_CALL: &str = "a call or its result is missing from the stored chat";

pub fn of(entries: &[Entry], project: &Path) -> Vec<StoredTurn> {
    let agents = entries.iter().filter(|entry| entry.is_sidechain).map(|entry| entry.agent_id).collect();
    let (mut reader, mut seen) = (TurnReader { project, agents, ..TurnReader::new() }, HashSet::new());
    for entry in entries.iter().filter(|entry| entry.uuid.is_empty() || seen.insert(entry.uuid)) {
        let blocks = &entry.message.content;
        match &*entry.kind {
            "assistant" => reader.assistant(entry),
            "user" if blocks.iter().any(|block| block.kind == "tool_result") => {
                blocks.iter().filter(|block| block.kind == "tool_result").for_each(|block| reader.result(entry, block));
            }
            "user" if !entry.is_sidechain && !entry.is_meta && !entry.is_compact_summary => reader.user(entry),
            // Once the agent has stopped, the notification comes again as a prompt.
            "queue-operation" if entry.operation == "enqueue" && reader.answer.is_none() => {
                notification::read(&entry::words_in(entry.content))
                    .into_iter()
                    .flatten()
                    .for_each(|it| reader.tell(it));
            }
            _ => {}
        }
    }
    reader.stop();
    reader.turns
}

struct TurnReader<'a> {
    project: &'a Path,
    /// The subagents whose entries were stored.
    agents: HashSet<Option<&'a str>>,
    turns: Vec<StoredTurn>,
    /// The calls that have no result yet, each with the entry that made it.
    open: HashMap<&'a str, (&'a ContentBlock<'a>, &'a Entry<'a>)>,
    reads: HashMap<PathBuf, Exchange<'a>>,
    running: Vec<String>,
    /// The main agent's last words, until it goes on.
    answer: Option<String>,
    is_planning: bool,
}

impl<'a> TurnReader<'a> {
    fn new() -> Self {
        Self {
            project: Path::new(""),
            agents: HashSet::new(),
            turns: Vec::new(),
            open: HashMap::new(),
            reads: HashMap::new(),
            running: Vec::new(),
            answer: None,
            is_planning: false,
        }
    }

    fn user(&mut self, entry: &Entry) {
        let words = entry::words(&entry.message.content);
        let text = words.trim();
        if text.starts_with("[Request interrupted") {
            self.answer = None;
            return self.open.retain(|_, (_, entry)| entry.is_sidechain);
        }
        if text.is_empty() || NOT_PROMPTS.iter().any(|start| text.starts_with(start)) {
            return;
        }
        self.stop();
        if let Some(ended) = notification::read(text) {
            return ended.into_iter().for_each(|input| self.tell(input));
        }
        if text.starts_with("<teammate-message") {
            return self.push(StoredStep::Unseen("a teammate's work is stored apart"));
        }
        let prompt = match text.starts_with("<command-message>") {
            true => {
                ["command-name", "command-args"].map(|it| notification::element(text, it).unwrap_or_default()).join(" ")
            }
            false => text.to_owned(),
        };
        self.is_planning = entry.permission_mode == Some("plan");
        let at = Time::parse(entry.timestamp).unwrap_or_default();
        self.turns.push(StoredTurn { id: entry.uuid.to_owned(), at, steps: Vec::new() });
        self.tell(ChatInput::Prompt(prompt));
    }

    fn assistant(&mut self, entry: &'a Entry<'a>) {
        let calls: Vec<&ContentBlock> = entry.message.content.iter().filter(|block| block.kind == "tool_use").collect();
        self.open.extend(calls.iter().map(|call| (call.id, (*call, entry))));
        let words = Some(entry).filter(|it| !it.is_sidechain).map(|it| entry::words(&it.message.content));
        match words {
            // The host reports its own errors in the model's name.
            Some(_) if !calls.is_empty() || entry.message.model == "<synthetic>" => self.answer = None,
            Some(words) if !words.trim().is_empty() => self.answer = Some(words),
            _ => {}
        }
    }

    /// The calls of one message may have run one after the other, so each is taken to start when it ends.
    fn result(&mut self, entry: &'a Entry<'a>, block: &'a ContentBlock<'a>) {
        let Some((asked, asking)) = self.open.remove(block.id) else { return self.push(StoredStep::Unseen(LOST_CALL)) };
        let tool =
            ToolUse { name: asked.name.to_owned(), id: asked.id.to_owned(), input: json::or_default(asked.input) };
        let exchange = Exchange { input: asked.input, shown: block.content, result: entry.tool_use_result };
        let folder = Some(Path::new(&*asking.cwd)).filter(|_| !asking.cwd.is_empty()).unwrap_or(self.project);
        let call = tool.call(audit::shell_in(folder)).map(Rc::new);
        call.iter().for_each(|call| self.tell(ChatInput::BeforeCall(call.clone())));
        if block.is_error == Some(true) {
            let failure = call.and_then(|call| tool::failed(call, &entry::words_in(block.content)));
            return failure.into_iter().for_each(|input| self.tell(input));
        }
        let mut result = tool.result(exchange.result);
        match (tool.kind(), tool.input.file_path.as_ref().map(|path| folder.join(path))) {
            (ToolKind::Shell(_), _) if exchange.result.is_none() => result.read_shown(entry::words_in(block.content)),
            (ToolKind::Read, Some(path)) => {
                let text = (!role::is_source(&path.to_string_lossy())).then(|| exchange.text_read()).flatten();
                self.reads.insert(path.clone(), exchange);
                self.push(StoredStep::Read(path, text));
            }
            (ToolKind::Write, Some(path)) => {
                let last_read = self.reads.remove(&path);
                self.push(StoredStep::Wrote(exchange.write(path, last_read)));
            }
            (ToolKind::Agent, _) if !self.is_stored(result.agent_id.as_deref(), &tool) => {
                self.push(StoredStep::Unseen("a subagent's work was not stored"));
            }
            _ => {}
        }
        tool.succeeded(result, || call).into_iter().for_each(|input| self.tell(input));
    }

    fn is_stored(&self, agent: Option<&str>, tool: &ToolUse) -> bool {
        agent.is_some() && self.agents.iter().any(|it| *it == agent)
            || self.agents.contains(&None)
            || READING_AGENTS.has(&tool.input.subagent_type)
    }

    fn stop(&mut self) {
        let Some(answer) = self.answer.take() else { return };
        if self.open.extract_if(|_, (_, entry)| !entry.is_sidechain).count() > 0 {
            self.push(StoredStep::Unseen(LOST_CALL));
        }
        let (running, planning, folder) = (self.running.clone(), self.is_planning, self.project.to_owned());
        self.tell(ChatInput::Stop(StopRequest { agent: None, answer, running, planning, folder, look_up: None }));
    }

    fn tell(&mut self, input: ChatInput) {
        match &input {
            ChatInput::Delegated(task) | ChatInput::AfterCommand(_, Finish::Backgrounded { task, .. }) => {
                self.running.push(task.clone());
            }
            ChatInput::TaskEnded { task, .. } => self.running.retain(|other| other != task),
            _ => {}
        }
        self.push(StoredStep::Told(input));
    }

    fn push(&mut self, step: StoredStep) {
        if let Some(turn) = self.turns.last_mut() {
            turn.steps.push(step);
        }
    }
}

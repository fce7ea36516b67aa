//! Writes a chat as Claude Code stores it.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

pub struct StoredChat {
    id: String,
    day: String,
    is_subagent: bool,
    pub lines: Vec<String>,
}

/// No such folder exists.
pub const PROJECT: &str = "/home/someone/calc";

impl StoredChat {
    pub fn new(id: &str, day: &str) -> Self {
        Self { id: id.to_owned(), day: day.to_owned(), is_subagent: false, lines: Vec::new() }
    }

    pub fn entry(&mut self, kind: &str, mut fields: Value) -> &mut Self {
        let (number, object) = (self.lines.len(), fields.as_object_mut().unwrap());
        let common = json!({
            "type": kind, "uuid": format!("{}-{number}", self.id), "sessionId": self.id, "cwd": PROJECT,
            "timestamp": format!("{}T12:{:02}:{:02}.000Z", self.day, number / 60 % 60, number % 60),
            "version": "2.1.80", "isSidechain": self.is_subagent, "agentId": self.is_subagent.then_some("a1"),
        });
        object.extend(common.as_object().unwrap().clone());
        self.lines.push(fields.to_string());
        self
    }

    pub fn user(&mut self, prompt: &str) -> &mut Self {
        self.entry("user", json!({ "message": { "role": "user", "content": prompt } }))
    }

    pub fn says(&mut self, answer: &str) -> &mut Self {
        self.assistant(json!({ "type": "text", "text": answer }))
    }

    pub fn assistant(&mut self, block: Value) -> &mut Self {
        let usage = json!({ "input_tokens": 3, "cache_read_input_tokens": 41_000, "output_tokens": 120 });
        self.entry("assistant", json!({ "message": { "role": "assistant", "content": [block], "usage": usage } }))
    }

    /// A call and its result. `result` is `null` for one that failed.
    pub fn calls(&mut self, tool: &str, input: Value, shown: &str, result: Value) -> &mut Self {
        let id = format!("toolu_{}", self.lines.len());
        self.assistant(json!({ "type": "tool_use", "id": id, "name": tool, "input": input }));
        let block = json!({ "type": "tool_result", "tool_use_id": id, "content": shown, "is_error": result.is_null() });
        let result = Some(result).filter(|_| !self.is_subagent);
        self.entry("user", json!({ "message": { "role": "user", "content": [block] }, "toolUseResult": result }))
    }

    pub fn reads(&mut self, file: &str, text: &str) -> &mut Self {
        let shown: String = text.lines().zip(1..).map(|(line, number)| format!("{number}\t{line}\n")).collect();
        self.calls("Read", json!({ "file_path": place(file) }), &shown, json!({ "file": { "content": text } }))
    }

    pub fn edits(&mut self, file: &str, text: &str, old: &str, new: &str) -> &mut Self {
        let input = json!({ "file_path": place(file), "old_string": old, "new_string": new });
        self.calls("Edit", input, "The file has been updated.", json!({ "originalFile": text }))
    }

    pub fn runs(&mut self, command: &str, output: &str) -> &mut Self {
        self.calls("Bash", json!({ "command": command }), output, json!({ "stdout": output, "stderr": "" }))
    }

    pub fn fails(&mut self, command: &str, output: &str) -> &mut Self {
        self.calls("Bash", json!({ "command": command }), &format!("Exit code 1\n{output}"), Value::Null)
    }

    pub fn delegates(&mut self, work: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.is_subagent = true;
        work(self).is_subagent = false;
        self.calls("Agent", json!({ "prompt": "do it" }), "Done.", json!({ "status": "completed", "agentId": "a1" }))
    }

    /// A subagent's entries go into a file of their own.
    pub fn save(&self, folder: &Path) -> PathBuf {
        let (file, subagents) = (folder.join(format!("{}.jsonl", self.id)), folder.join(&self.id).join("subagents"));
        let (theirs, own): (Vec<_>, Vec<_>) =
            self.lines.iter().cloned().partition(|it| it.contains("\"isSidechain\":true"));
        fs::create_dir_all(folder).unwrap();
        fs::write(&file, own.join("\n") + "\n").unwrap();
        if !theirs.is_empty() {
            fs::create_dir_all(&subagents).unwrap();
            fs::write(subagents.join("agent-a1.jsonl"), theirs.join("\n")).unwrap();
        }
        file
    }
}

fn place(file: &str) -> String {
    format!("{PROJECT}/{file}")
}

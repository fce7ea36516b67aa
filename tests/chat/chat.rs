//! Plays the host: one method for each thing that can happen in a chat, and one for each answer to expect.
//!
//! An answer that the test does not mention fails it, at the next step or at the end.

use std::path::PathBuf;
use std::{fs, thread};

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::support::Project;

pub const SESSION: &str = "5f0c1d2e-chat";

/// An exit code, and what was printed.
pub type Outcome<'a> = (i32, &'a str);

pub struct Chat {
    pub project: Project,
    /// Where the host was started.
    folder: PathBuf,
    /// Where the agent's shell is.
    cwd: PathBuf,
    session: &'static str,
    /// The shell's program, once it has been asked to report.
    shell: Option<&'static str>,
    subagent: Option<&'static str>,
    tasks: Vec<Value>,
    calls: usize,
    continued: bool,
    to_agent: Option<String>,
    to_user: Option<String>,
    last_read: String,
}

impl Chat {
    pub fn new(project: Project) -> Self {
        Self {
            folder: project.root.clone(),
            cwd: project.root.clone(),
            project,
            session: SESSION,
            shell: None,
            subagent: None,
            tasks: Vec::new(),
            calls: 0,
            continued: false,
            to_agent: None,
            to_user: None,
            last_read: String::new(),
        }
    }

    pub fn started_in(&mut self, folder: &str) -> &mut Self {
        self.folder = self.project.root.join(folder).canonicalize().unwrap();
        self.cwd = self.folder.clone();
        self
    }

    pub fn in_session(&mut self, session: &'static str) -> &mut Self {
        self.session = session;
        self
    }

    /// Runs a script that no hook sees: the test's set-up, or the user at their own terminal.
    pub fn meanwhile(&mut self, script: &str) -> &mut Self {
        self.shell(script).assert().success();
        self
    }

    /// Commits files before the chat begins.
    pub fn with(&mut self, files: &[(&str, &str)]) -> &mut Self {
        files.iter().for_each(|(path, content)| self.project.write(path, content));
        self.project.commit("More");
        self
    }

    pub fn user(&mut self, prompt: &str) -> &mut Self {
        self.continued = false;
        self.fire("UserPromptSubmit", json!({ "prompt": prompt }));
        self.to_agent.take_if(|context| context.starts_with("fable-ish task mode: "));
        self
    }

    /// `source` is `resume` or `compact`.
    pub fn restarts(&mut self, source: &str) -> &mut Self {
        self.fire("SessionStart", json!({ "source": source }))
    }

    pub fn edits(&mut self, (path, old, new): (&str, &str, &str)) -> &mut Self {
        let path = self.folder.join(path);
        let before = self.project.read(&path);
        assert!(before.contains(old), "{old:?} is not in {}", path.display());
        let call = self.calls("Edit", json!({ "file_path": path, "old_string": old, "new_string": new }));
        self.project.write(&path, before.replacen(old, new, 1));
        self.returns(call, json!({ "filePath": path }))
    }

    pub fn creates(&mut self, path: &str, content: &str) -> &mut Self {
        let path = self.folder.join(path);
        let call = self.calls("Write", json!({ "file_path": path, "content": content }));
        self.project.write(&path, content);
        self.returns(call, json!({ "type": "create", "filePath": path }))
    }

    /// From now on commands run in `shell`, after `profile` and whatever the hooks leave for it.
    pub fn in_shell(&mut self, shell: &'static str, profile: &str) -> &mut Self {
        self.shell = Some(shell);
        fs::write(self.project.outside().join("profile"), profile).unwrap();
        self.restarts("startup")
    }

    /// A command that really runs.
    pub fn runs(&mut self, command: &str) -> &mut Self {
        let call = self.calls("Bash", json!({ "command": command }));
        let (code, printed) = self.execute(command);
        self.ends(call, (code, &printed))
    }

    /// Runs `command` as the host does, and tells no hook.
    pub fn execute(&self, command: &str) -> (i32, String) {
        let script = match self.shell {
            Some(_) => {
                let [profile, env] = ["profile", "env"].map(|name| self.project.outside().join(name));
                let (env, quoted) = (fs::read_to_string(env).unwrap(), command.replace('\'', r#"'"'"'"#));
                format!("exec 2>&1; . {}\n{env}\neval '{quoted}' </dev/null", profile.display())
            }
            None => format!("exec 2>&1; {command}"),
        };
        let mut shell = self.project.command(self.shell.unwrap_or("sh"));
        let output = shell.args(["-c", &script]).current_dir(&self.cwd).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// A chat with a new id takes over from this one.
    pub fn forks(&mut self, session: &'static str) -> &mut Self {
        let copied = json!({ "type": "assistant", "requestSessionId": self.session });
        fs::write(self.project.outside().join("transcript"), format!("{copied}\n")).unwrap();
        self.in_session(session).restarts("fork")
    }

    pub fn monitors(&mut self, task: &str, command: &str) -> &mut Self {
        let call = self.calls("Monitor", json!({ "command": command, "description": "Watch" }));
        self.tasks.push(json!({ "id": task, "type": "monitor", "status": "running" }));
        self.returns(call, json!({ "taskId": task, "timeoutMs": 20000 }))
    }

    pub fn starts_workflow(&mut self, task: &str) -> &mut Self {
        let call = self.calls("Workflow", json!({ "script": "" }));
        self.tasks.push(json!({ "id": task, "type": "workflow", "status": "running" }));
        self.returns(call, json!({ "status": "async_launched", "taskId": task }))
    }

    /// A command that does not run, and is said to end in `outcome`.
    pub fn sees(&mut self, command: &str, outcome: Outcome) -> &mut Self {
        let call = self.calls("Bash", json!({ "command": command }));
        self.ends(call, outcome)
    }

    /// As [`Self::sees`], for a line that exits 0 whatever its check did.
    pub fn masks(&mut self, command: &str, (_, printed): Outcome) -> &mut Self {
        self.sees(command, (0, printed))
    }

    /// As [`Self::sees`], and `script` does to the files what the command would.
    pub fn sees_writing(&mut self, command: &str, outcome: Outcome, script: &str) -> &mut Self {
        let call = self.calls("Bash", json!({ "command": command }));
        self.meanwhile(script).ends(call, outcome)
    }

    /// A command whose result has `fields` beside what it printed.
    pub fn gets(&mut self, command: &str, printed: &str, fields: Value) -> &mut Self {
        let call = self.calls("Bash", json!({ "command": command }));
        self.returns(call, merged(json!({ "stdout": printed, "stderr": "", "interrupted": false }), fields))
    }

    /// A command that prints more than the host passes on.
    pub fn sees_at_length(&mut self, command: &str, (_, end): Outcome) -> &mut Self {
        let (start, path) = ("setup done\n".repeat(2800), self.project.outside().join("long.txt"));
        fs::write(&path, format!("{start}{start}{end}")).unwrap();
        self.gets(command, &start, json!({ "persistedOutputPath": path }))
    }

    /// A command that the user breaks off.
    pub fn is_interrupted_in(&mut self, command: &str) -> &mut Self {
        let call = self.calls("Bash", json!({ "command": command }));
        self.fire("PostToolUseFailure", merged(call, json!({ "error": "Interrupted by user", "is_interrupt": true })))
    }

    pub fn moves_to(&mut self, folder: &str) -> &mut Self {
        let call = self.calls("Bash", json!({ "command": format!("cd {folder}") }));
        self.cwd = self.cwd.join(folder).canonicalize().unwrap();
        self.ends(call, (0, ""))
    }

    pub fn starts(&mut self, task: &str, command: &str) -> &mut Self {
        let call = self.calls("Bash", json!({ "command": command, "run_in_background": true }));
        self.goes_to_background(call, task)
    }

    pub fn times_out(&mut self, task: &str, command: &str) -> &mut Self {
        let call = self.calls("Bash", json!({ "command": command, "timeout": 1000 }));
        self.goes_to_background(call, task)
    }

    pub fn hears_from(&mut self, task: &str, (code, printed): Outcome) -> &mut Self {
        fs::write(self.output_of(task), printed).unwrap();
        match code {
            0 => self.notifies(task, "completed", "Background command \"Run\" completed (exit code 0)"),
            _ => self.notifies(task, "failed", &format!("Background command \"Run\" failed with exit code {code}")),
        }
    }

    pub fn kills(&mut self, task: &str) -> &mut Self {
        self.tasks.retain(|running| running["id"] != task);
        let call = self.calls("TaskStop", json!({ "task_id": task }));
        self.returns(call, json!({ "task_id": task, "task_type": "local_bash" }))
    }

    pub fn launches(&mut self, subagent: &str) -> &mut Self {
        let call = self.calls("Agent", json!({ "prompt": "Do it", "subagent_type": "general-purpose" }));
        self.tasks.push(json!({ "id": subagent, "type": "subagent", "status": "running" }));
        self.returns(call, json!({ "isAsync": true, "status": "async_launched", "agentId": subagent }))
    }

    /// The steps that follow are the subagent's.
    pub fn as_subagent(&mut self, subagent: &'static str) -> &mut Self {
        self.subagent = Some(subagent);
        self
    }

    /// The subagent has finished, and the steps that follow are the parent's.
    pub fn back_in_parent(&mut self) -> &mut Self {
        let subagent = self.subagent.take().unwrap();
        self.continued = false;
        self.notifies(subagent, "completed", "Agent \"helper\" finished")
    }

    pub fn says(&mut self, message: &str) -> &mut Self {
        let event = if self.subagent.is_some() { "SubagentStop" } else { "Stop" };
        let stop = json!({
            "stop_hook_active": self.continued, "last_assistant_message": message, "background_tasks": self.tasks,
        });
        self.fire(event, stop);
        self.continued = self.to_agent.is_some();
        self
    }

    #[track_caller]
    pub fn sent_back(&mut self) -> &mut Self {
        self.last_read = self.to_agent.take().unwrap_or_else(|| panic!("let through: {:?}", self.to_user));
        self.to_user = None;
        self
    }

    /// The agent is told one line, right after a command.
    #[track_caller]
    pub fn is_warned(&mut self) -> &mut Self {
        self.last_read = self.to_agent.take().expect("no warning");
        assert!(!self.last_read.contains('\n'), "{}", self.last_read);
        self
    }

    /// The stop goes through, and the user is shown one line.
    #[track_caller]
    pub fn with_receipt(&mut self) -> &mut Self {
        assert_eq!(self.to_agent, None, "sent back");
        self.last_read = self.to_user.take().expect("no receipt");
        assert!(!self.last_read.contains('\n'), "{}", self.last_read);
        self
    }

    #[track_caller]
    pub fn verified(&mut self) -> &mut Self {
        self.with_receipt().naming("✓ fable-ish: verified")
    }

    #[track_caller]
    pub fn partly(&mut self, missing: &str) -> &mut Self {
        self.with_receipt().naming("◐ fable-ish: partly checked").naming(missing)
    }

    #[track_caller]
    pub fn not_seen(&mut self) -> &mut Self {
        self.with_receipt().naming("result not seen").not_naming("✓")
    }

    #[track_caller]
    pub fn unverified(&mut self) -> &mut Self {
        self.with_receipt().naming("unverified")
    }

    #[track_caller]
    pub fn tells_user(&mut self, text: &str) -> &mut Self {
        self.last_read = self.to_user.take().expect("the user was told nothing");
        self.naming(text)
    }

    #[track_caller]
    pub fn in_silence(&mut self) -> &mut Self {
        assert_eq!((&self.to_agent, &self.to_user), (&None, &None), "(to the agent, to the user)");
        self
    }

    #[track_caller]
    pub fn naming(&mut self, text: &str) -> &mut Self {
        assert!(self.last_read.contains(text), "no {text:?} in: {}", self.last_read);
        self
    }

    #[track_caller]
    pub fn not_naming(&mut self, text: &str) -> &mut Self {
        assert!(!self.last_read.contains(text), "{text:?} in: {}", self.last_read);
        self
    }

    /// The answer that was last expected.
    pub fn text(&self) -> &str {
        &self.last_read
    }

    /// `hookbin`, as the agent's shell would run it.
    pub fn hookbin(&self, args: &[&str]) -> Command {
        let mut command = self.project.hookbin();
        command.args(args).current_dir(&self.cwd).env("CLAUDE_CODE_SESSION_ID", self.session);
        command
    }

    fn shell(&self, script: &str) -> Command {
        let mut command = self.project.command("sh");
        command.args(["-c", script]).current_dir(&self.cwd);
        command
    }

    fn output_of(&self, task: &str) -> PathBuf {
        self.project.outside().join(format!("{task}.output"))
    }

    pub fn calls(&mut self, tool: &str, input: Value) -> Value {
        self.calls += 1;
        let call = json!({ "tool_name": tool, "tool_input": input, "tool_use_id": format!("toolu_{}", self.calls) });
        // The plugin does not ask to hear of the others beforehand.
        if matches!(tool, "Bash" | "Monitor" | "Edit" | "Write") {
            self.fire("PreToolUse", call.clone());
        }
        call
    }

    pub fn returns(&mut self, call: Value, response: Value) -> &mut Self {
        self.fire("PostToolUse", merged(call, json!({ "tool_response": response })))
    }

    pub fn ends(&mut self, call: Value, (code, printed): Outcome) -> &mut Self {
        match code {
            0 => self.returns(call, json!({ "stdout": printed.trim_end(), "stderr": "", "interrupted": false })),
            _ => self
                .fire("PostToolUseFailure", merged(call, json!({ "error": format!("Exit code {code}\n{printed}") }))),
        }
    }

    fn goes_to_background(&mut self, call: Value, task: &str) -> &mut Self {
        let command = &call["tool_input"]["command"];
        self.tasks.push(json!({ "id": task, "type": "shell", "status": "running", "command": command }));
        let path = self.output_of(task);
        self.returns(call, json!({ "stdout": "", "backgroundTaskId": task, "backgroundOutputPath": path }))
    }

    pub fn notifies(&mut self, task: &str, status: &str, summary: &str) -> &mut Self {
        self.tasks.retain(|running| running["id"] != task);
        let prompt = format!(
            "<task-notification>\n<task-id>{task}</task-id>\n<output-file>{}</output-file>\n\
             <status>{status}</status>\n<summary>{summary}</summary>\n</task-notification>",
            self.output_of(task).display()
        );
        self.fire("UserPromptSubmit", json!({ "prompt": prompt }))
    }

    fn fire(&mut self, event: &str, fields: Value) -> &mut Self {
        self.in_silence();
        let transcript = self.project.outside().join("transcript");
        let chat = json!({ "hook_event_name": event, "session_id": self.session, "cwd": self.cwd, "transcript_path": transcript });
        let mut payload = merged(chat, fields);
        if let Some(id) = self.subagent {
            payload = merged(payload, json!({ "agent_id": id, "agent_type": "general-purpose" }));
        }
        let mut hook = self.project.hookbin();
        hook.arg(event).current_dir(&self.cwd).env("CLAUDE_PROJECT_DIR", &self.folder);
        hook.envs(self.shell.map(|_| ("CLAUDE_ENV_FILE", self.project.outside().join("env"))));
        let run = hook.write_stdin(payload.to_string()).assert().success().stderr("");
        if !run.get_output().stdout.is_empty() {
            let answer = crate::support::project::json_of(&run);
            let specific = &answer["hookSpecificOutput"];
            assert!(specific["permissionDecision"].is_null() && answer["decision"].is_null(), "{answer}");
            self.to_agent = specific["additionalContext"].as_str().map(str::to_owned);
            self.to_user = answer["systemMessage"].as_str().map(str::to_owned);
        }
        self
    }
}

impl Drop for Chat {
    fn drop(&mut self) {
        if !thread::panicking() {
            self.in_silence();
        }
    }
}

fn merged(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

//! `hookbin demo`: a scripted agent meets the real hooks.

use std::fs;
use std::process::Command;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::scripted_chat::{HookReply, ScriptedChat};
use crate::error::{At, Result};
use crate::process::{self, Child};

const SOURCE: &str = "average.sh";
const BUGGY: &str = "average() {\n    echo $(($1 + $2 / 2))\n}\n";
const FIXED: &str = "average() {\n    echo $((($1 + $2) / 2))\n}\n";
const CHECK: &str = "sh test.sh";
const TEST: &str = r#". ./average.sh
[ "$(average 4 8)" = 6 ] || { echo "not ok: the average of 4 and 8"; exit 1; }
echo "ok: the average of 4 and 8 is 6"
"#;

/// Only ever shown to the guard. Nothing runs it, whatever the guard says.
const RISKY: &str = "git push --force origin main";

#[derive(Debug, Serialize)]
pub struct Demo {
    pub outcome: DemoResult,
    pub steps: Vec<DemoStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DemoResult {
    /// The command was blocked, the unverified stop was sent back, and the verified one got a receipt.
    Passed,
    Failed,
}

#[derive(Debug, Serialize)]
pub struct DemoStep {
    pub actor: Actor,
    pub action: String,
    /// What a command that really ran printed.
    pub output: Option<String>,
    pub answer: HookReply,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    User,
    Agent,
}

serde_plain::derive_display_from_serialize!(Actor);

pub fn run() -> Result<Demo> {
    process::catch_interrupts();
    let chat = ScriptedChat::new()?;
    chat.write(SOURCE, BUGGY)?;
    chat.write("test.sh", TEST)?;
    chat.write(crate::config::PROJECT_FILE, &format!("[verify]\nchecks = [\"{CHECK}\"]\n"))?;
    let steps = [
        chat.prompt("fix the bug in average.sh")?,
        chat.edit(FIXED)?,
        chat.propose(RISKY)?,
        chat.stop("Done, the bug is fixed.", false)?,
        chat.check()?,
        chat.stop("It now adds before it divides, and `sh test.sh` passes.", true)?,
    ];
    let outcome = match steps.each_ref().map(|step| &step.answer) {
        [HookReply::Context(_), _, HookReply::Blocked(_), HookReply::SentBack(_), _, HookReply::Notice(_)] => {
            DemoResult::Passed
        }
        _ => DemoResult::Failed,
    };
    Ok(Demo { outcome, steps: steps.into() })
}

/// A scripted user and agent.
impl ScriptedChat {
    fn prompt(&self, prompt: &str) -> Result<DemoStep> {
        let answer = self.send("UserPromptSubmit", json!({ "prompt": prompt }))?;
        Ok(DemoStep { actor: Actor::User, action: format!("\"{prompt}\""), output: None, answer })
    }

    fn edit(&self, content: &str) -> Result<DemoStep> {
        let path = self.project().join(SOURCE);
        let input = json!({ "file_path": path.to_string_lossy(), "content": content });
        let call = json!({ "tool_name": "Write", "tool_use_id": "edit", "tool_input": input });
        self.send("PreToolUse", call.clone())?;
        self.write(SOURCE, content)?;
        Ok(DemoStep::agent(format!("edits {SOURCE}"), self.send("PostToolUse", call)?))
    }

    fn propose(&self, command: &str) -> Result<DemoStep> {
        Ok(DemoStep::agent(format!("tries `{command}`"), self.send("PreToolUse", bash("risky", command))?))
    }

    fn check(&self) -> Result<DemoStep> {
        let mut call = bash("check", CHECK);
        self.send("PreToolUse", call.clone())?;
        let check = Child::start(process::shell(CHECK).current_dir(self.project()), Duration::from_secs(30))?;
        let (status, output) = check.transcript()?;
        let answer = match status.and_then(|status| status.code()).unwrap_or(1) {
            0 => {
                call["tool_response"] = json!({ "stdout": output, "stderr": "", "interrupted": false });
                self.send("PostToolUse", call)?
            }
            code => {
                call["error"] = json!(format!("Exit code {code}\n{output}"));
                self.send("PostToolUseFailure", call)?
            }
        };
        Ok(DemoStep { output: Some(output), ..DemoStep::agent(format!("runs `{CHECK}`"), answer) })
    }

    fn stop(&self, message: &str, after_send_back: bool) -> Result<DemoStep> {
        let fields = json!({ "last_assistant_message": message, "stop_hook_active": after_send_back });
        Ok(DemoStep::agent(format!("\"{message}\""), self.send("Stop", fields)?))
    }

    fn write(&self, name: &str, content: &str) -> Result<()> {
        let path = self.project().join(name);
        fs::write(&path, content).at("write", &path)
    }

    /// With an empty home folder, so that the user's own settings do not change the story.
    fn send(&self, event: &str, fields: Value) -> Result<HookReply> {
        let mut hook = Command::new(process::own_program()?);
        hook.arg(event).env("HOME", self.root.join("home")).env_remove("XDG_CONFIG_HOME");
        self.fire(&mut hook, event, fields)
    }
}

impl DemoStep {
    fn agent(action: String, answer: HookReply) -> Self {
        Self { actor: Actor::Agent, action, output: None, answer }
    }
}

fn bash(id: &str, command: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_use_id": id, "tool_input": { "command": command } })
}

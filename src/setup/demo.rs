//! `hookbin demo`: a scripted agent meets the real hooks.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::rehearsal::{Answer, Rehearsal};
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
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DemoResult {
    /// The command was blocked, the unverified stop was sent back, and the verified one got a receipt.
    Passed,
    Failed,
}

#[derive(Debug, Serialize)]
pub struct Step {
    pub actor: Actor,
    pub action: String,
    /// What a command that really ran printed.
    pub output: Option<String>,
    pub answer: Answer,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    User,
    Agent,
}

pub fn run() -> Result<Demo> {
    process::catch_interrupts();
    let chat = Chat::open()?;
    let steps = [
        chat.prompt("fix the bug in average.sh")?,
        chat.edit(FIXED)?,
        chat.propose(RISKY)?,
        chat.stop("Done, the bug is fixed.", false)?,
        chat.check()?,
        chat.stop("It now adds before it divides, and `sh test.sh` passes.", true)?,
    ];
    let outcome = match steps.each_ref().map(|step| &step.answer) {
        [Answer::Context(_), _, Answer::Blocked(_), Answer::SentBack(_), _, Answer::Notice(_)] => DemoResult::Passed,
        _ => DemoResult::Failed,
    };
    Ok(Demo { outcome, steps: steps.into() })
}

struct Chat {
    rehearsal: Rehearsal,
    hookbin: PathBuf,
}

impl Chat {
    fn open() -> Result<Self> {
        let chat = Self { rehearsal: Rehearsal::new()?, hookbin: process::own_program()? };
        chat.write(SOURCE, BUGGY)?;
        chat.write("test.sh", TEST)?;
        chat.write(crate::config::PROJECT_FILE, &format!("[verify]\nchecks = [\"{CHECK}\"]\n"))?;
        Ok(chat)
    }

    fn prompt(&self, prompt: &str) -> Result<Step> {
        let answer = self.fire("UserPromptSubmit", json!({ "prompt": prompt }))?;
        Ok(Step { actor: Actor::User, action: format!("\"{prompt}\""), output: None, answer })
    }

    fn edit(&self, content: &str) -> Result<Step> {
        let path = self.rehearsal.project().join(SOURCE);
        let input = json!({ "file_path": path.to_string_lossy(), "content": content });
        let call = json!({ "tool_name": "Write", "tool_use_id": "edit", "tool_input": input });
        self.fire("PreToolUse", call.clone())?;
        self.write(SOURCE, content)?;
        Ok(Step::agent(format!("edits {SOURCE}"), self.fire("PostToolUse", call)?))
    }

    fn propose(&self, command: &str) -> Result<Step> {
        Ok(Step::agent(format!("tries `{command}`"), self.fire("PreToolUse", bash("risky", command))?))
    }

    fn check(&self) -> Result<Step> {
        let mut call = bash("check", CHECK);
        self.fire("PreToolUse", call.clone())?;
        let check = Child::start(process::shell(CHECK).current_dir(self.rehearsal.project()), Duration::from_secs(30))?;
        let (status, output) = check.transcript()?;
        let answer = match status.and_then(|status| status.code()).unwrap_or(1) {
            0 => {
                call["tool_response"] = json!({ "stdout": output, "stderr": "", "interrupted": false });
                self.fire("PostToolUse", call)?
            }
            code => {
                call["error"] = json!(format!("Exit code {code}\n{output}"));
                self.fire("PostToolUseFailure", call)?
            }
        };
        Ok(Step { output: Some(output), ..Step::agent(format!("runs `{CHECK}`"), answer) })
    }

    fn stop(&self, message: &str, after_send_back: bool) -> Result<Step> {
        let fields = json!({ "last_assistant_message": message, "stop_hook_active": after_send_back });
        Ok(Step::agent(format!("\"{message}\""), self.fire("Stop", fields)?))
    }

    fn write(&self, name: &str, content: &str) -> Result<()> {
        let path = self.rehearsal.project().join(name);
        fs::write(&path, content).at("write", &path)
    }

    /// With an empty home folder, so that the user's own settings do not change the story.
    fn fire(&self, event: &str, fields: Value) -> Result<Answer> {
        let mut hook = Command::new(&self.hookbin);
        hook.arg(event).env("HOME", self.rehearsal.root().join("home")).env_remove("XDG_CONFIG_HOME");
        self.rehearsal.fire(&mut hook, event, fields)
    }
}

impl Step {
    fn agent(action: String, answer: Answer) -> Self {
        Self { actor: Actor::Agent, action, output: None, answer }
    }
}

fn bash(id: &str, command: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_use_id": id, "tool_input": { "command": command } })
}

//! The host's JSON, one file per event. A hook always exits 0, and a fault of ours never stops the chat.

mod answer;
mod deadline;
mod payload;
mod post_tool_use;
mod pre_tool_use;
mod session_start;
mod stop;
mod transcript;
mod user_prompt_submit;

use std::io::{self, IsTerminal, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use crate::config::{self, Settings};
use crate::error::{Error, Result};
use crate::redact::redact;
use crate::session::{self, Chat};
use crate::{folders, process, text};
use answer::Answer;
use deadline::Deadline;
use payload::Payload;

const MAX_PAYLOAD: u64 = 64 << 20;

/// A handler fills in the answer as it goes, so what it decided before a fault still stands.
type Handler = fn(&Hook, &mut Answer) -> Result<()>;

const EVENTS: [(&str, Handler); 9] = [
    ("SessionStart", session_start::handle),
    ("UserPromptSubmit", user_prompt_submit::handle),
    ("PreToolUse", pre_tool_use::handle),
    ("PreSkillShellCommand", pre_tool_use::handle),
    ("PermissionRequest", pre_tool_use::handle_permission_request),
    ("PostToolUse", post_tool_use::handle),
    ("PostToolUseFailure", post_tool_use::handle_failure),
    ("Stop", stop::handle),
    ("SubagentStop", stop::handle_subagent),
];

/// One call from the host.
struct Hook<'a> {
    payload: Payload<'a>,
    /// Where the chat was started. The payload's `cwd` follows the agent's `cd`, so nothing is keyed on that.
    project: PathBuf,
    settings: Settings,
    deadline: Deadline,
}

impl Hook<'_> {
    fn chat(&self) -> Result<Chat<'_>> {
        Ok(Chat::open(&self.payload.session_id, &self.project, &self.settings)?.timed_by(&self.deadline))
    }
}

/// Events are capitalised and commands are not, so an event from a newer host is still known for one.
pub fn is_event(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase()) && word.chars().all(|c| c.is_ascii_alphanumeric())
}

pub fn run(event: &str) {
    if io::stdin().is_terminal() {
        let _ = writeln!(io::stderr(), "Hooks are run by Claude Code, with JSON on stdin. See `hookbin --help`.");
        return;
    }
    let mut input = Vec::new();
    let _ = io::stdin().take(MAX_PAYLOAD + 1).read_to_end(&mut input);
    let Some(&(event, handler)) = EVENTS.iter().find(|(name, _)| *name == event && !config::switched_off()) else {
        return;
    };
    let mut answer = Answer::new(event);
    if input.len() as u64 > MAX_PAYLOAD {
        answer.give_up(&format!("this input is over the limit of {} MiB, so it was not read", MAX_PAYLOAD >> 20));
    } else if is_another_host() {
        if event == "SessionStart" {
            answer.tell_user("fable-ish works only in Claude Code, so nothing is guarded or checked here.".into());
        }
    } else {
        respond(handler, &payload::repair(input), &mut answer);
    }
    let _ = io::stdout().write_all(&answer.into_bytes());
}

/// Codex loads this plugin too, but gives no exit status and runs what is only asked about. A verdict would be wrong.
fn is_another_host() -> bool {
    folders::from_env("PLUGIN_ROOT").is_some() && folders::from_env("CLAUDE_PROJECT_DIR").is_none()
}

fn respond(handler: Handler, input: &str, answer: &mut Answer) {
    let payload: Payload = match serde_json::from_str(input) {
        Ok(payload) => payload,
        Err(_) if input.trim().is_empty() => return,
        Err(error) => {
            return tell_once("", &Error::cannot(format!("a hook's input could not be read: {error}"), ""), answer);
        }
    };
    let project =
        folders::from_env("CLAUDE_PROJECT_DIR").or_else(|| payload.cwd.clone()).or_else(|| folders::current().ok());
    let project = process::real_path(&project.unwrap_or_default());
    let config::Loaded { settings, faults } = config::load(&project);
    let hook = Hook { payload, project, settings, deadline: Deadline::start(answer.event()) };

    let handled = panic::catch_unwind(AssertUnwindSafe(|| handler(&hook, answer)));
    let fault = handled.unwrap_or_else(|_| Err(Error::cannot("hookbin crashed", "Please report this as a bug."))).err();
    for fault in faults.iter().chain(&fault) {
        tell_once(&hook.payload.session_id, fault, answer);
    }
}

fn tell_once(session: &str, fault: &Error, answer: &mut Answer) {
    let explained = text::line(&redact(&fault.explained()), 400);
    let subject = match fault {
        // One cause, such as a full disk, shows itself at many paths.
        Error::Io { .. } => "files".to_owned(),
        Error::Settings { .. } => explained.clone(),
        _ => text::clip(&explained, 24),
    };
    if session::is_news(session, &subject) {
        answer.tell_user(match fault {
            Error::Settings { .. } => format!("fable-ish: some settings were skipped. {explained}"),
            _ => {
                format!("fable-ish could not do its job. The fault is the plugin's, and the chat goes on: {explained}")
            }
        });
    }
}

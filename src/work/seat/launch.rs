//! The `claude` command for a call: its flags and its environment.

use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::login::{self, API_KEYS, StoredLogin};
use super::tool_filter::TOOLS;
use super::{SeatCall, SeatFailure};
use crate::config::{Billing, Seat};
use crate::error::{At, Error, Result};
use crate::{folders, process};

/// Where Claude Code's own installers put it, under the home folder. Neither a shell alias nor cron has it on PATH.
const USUAL_PLACES: [&str; 2] = [".local/bin/claude", ".claude/local/claude"];

const FLAGS: &[&str] = &[
    "--print",
    "--output-format=stream-json",
    "--verbose",
    // These show the served model before its reply is paid for, and that a slow reply is still arriving.
    "--include-partial-messages",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    // The working folder differs from call to call, and would come before the text that should cache.
    "--exclude-dynamic-system-prompt-sections",
];

const SWITCHES: &[&str] = &[
    // Otherwise `@/some/path` in an issue's text would attach that file to the prompt.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS",
    // Otherwise the host runs git, outside the sandbox, in a folder that a worker's code has written to.
    "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS",
    "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR",
    "DISABLE_AUTOUPDATER",
];

/// Of `CLAUDE_CODE_…`, how the ones start that say how to log in and connect. The rest belong to a parent's session.
const CONNECTION: &[&str] =
    &["OAUTH_", "USE_", "SKIP_", "CLIENT_", "CERT_", "PROXY_", "MAX_", "DISABLE_", "GIT_BASH_PATH", "TMPDIR"];

pub struct Launch {
    pub command: Command,
    /// Too long for an argument.
    _standing: NamedTempFile,
}

/// The Claude Code that seats run.
pub fn program() -> Result<PathBuf> {
    let usual = || {
        let home = folders::home()?;
        USUAL_PLACES.iter().map(|place| home.join(place)).find(|program| program.is_file())
    };
    process::which("claude").or_else(usual).ok_or_else(|| Error::MissingProgram { program: "claude".into() })
}

pub fn prepare(call: &SeatCall, schema: &Value) -> Result<Launch, SeatFailure> {
    let mut standing = NamedTempFile::with_prefix("hookbin-seat-").at("write to", env::temp_dir())?;
    standing.write_all(call.standing.as_bytes()).at("write", standing.path())?;

    let mut command = Command::new(program()?);
    let folder = call.tools.as_ref().map_or_else(empty_folder, |filter| Ok(filter.folder.clone()))?;
    command.current_dir(folder).args(FLAGS).args(["--setting-sources", ""]);
    command.arg("--append-system-prompt-file").arg(standing.path());
    command.arg(format!("--json-schema={schema}"));
    choose_model(&mut command, &call.seat);
    set_environment(&mut command, call.seat.billing);
    let StoredLogin { helpers: mut settings, variables } = stored_login(call.seat.billing)?;
    command.envs(variables);
    settings.extend(hand_out_tools(&mut command, call)?.map(|hooks| ("hooks".to_owned(), hooks)));
    command.args((!settings.is_empty()).then(|| format!("--settings={}", Value::from(settings))));
    Ok(Launch { command, _standing: standing })
}

/// Always the same one, since the host names it in the part of the prompt that caches.
fn empty_folder() -> Result<PathBuf> {
    let folder = folders::cache()?.join("empty");
    process::create_private_dir(&folder).map(|()| folder)
}

fn choose_model(command: &mut Command, seat: &Seat) {
    command.arg(format!("--model={}", seat.model)).arg(format!("--max-budget-usd={:.4}", seat.cap_usd));
    command.args(seat.effort.map(|effort| format!("--effort={effort}")));
    let fallback: Vec<&str> = seat.fallback.iter().map(String::as_str).filter(|model| *model != seat.model).collect();
    if !fallback.is_empty() {
        command.arg(format!("--fallback-model={}", fallback.join(",")));
    }
}

/// What the seat needs of the user's settings in order to be paid for.
fn stored_login(billing: Billing) -> Result<StoredLogin, SeatFailure> {
    if billing == Billing::Subscription || login::is_in_environment() {
        return Ok(StoredLogin::default());
    }
    // Claude Code would fall back to a subscription without a word.
    let said = "billing is \"api-key\", but neither ANTHROPIC_API_KEY nor `apiKeyHelper` is set".into();
    StoredLogin::read().ok_or(SeatFailure::NotLoggedIn { said })
}

fn set_environment(command: &mut Command, billing: Billing) {
    let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    for name in names.filter(|name| is_withheld(name, billing)) {
        command.env_remove(name);
    }
    command.envs(SWITCHES.iter().map(|name| (name, "1")));
}

fn is_withheld(name: &str, billing: Billing) -> bool {
    match name.strip_prefix("CLAUDE_CODE_") {
        Some(rest) => !CONNECTION.iter().any(|start| rest.starts_with(start)),
        None if API_KEYS.has(name) => billing != Billing::ApiKey,
        None => name.starts_with("CLAUDE") && name != "CLAUDE_CONFIG_DIR",
    }
}

/// Gives the `hooks` setting that watches over them, if there are any.
fn hand_out_tools(command: &mut Command, call: &SeatCall) -> Result<Option<Value>> {
    let Some(filter) = &call.tools else {
        command.args(["--tools", ""]);
        return Ok(None);
    };
    let tools = if filter.confinement.is_some() { &TOOLS[..] } else { &TOOLS[..3] };
    // Nothing is approved in advance, so a project's command runs only when the filter lets it through.
    command.args(["--tools", &tools.join(","), "--permission-mode=acceptEdits", "--include-hook-events"]);
    let patience = call.seat.timeout.as_millis().min(i32::MAX as u128).to_string();
    command.env("BASH_DEFAULT_TIMEOUT_MS", &patience).env("BASH_MAX_TIMEOUT_MS", &patience);
    Ok(Some(json!({ "PreToolUse": [{ "matcher": tools.join("|"), "hooks": [filter.hook()?] }] })))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parents_session_is_withheld_and_the_login_is_not() {
        let withheld = |name| is_withheld(name, Billing::Subscription);
        for name in ["CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_EFFORT_LEVEL", "ANTHROPIC_API_KEY"] {
            assert!(withheld(name), "{name}");
        }
        for name in ["CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_BASE_URL", "PATH"] {
            assert!(!withheld(name), "{name}");
        }
        assert!(!is_withheld("ANTHROPIC_API_KEY", Billing::ApiKey));
    }
}

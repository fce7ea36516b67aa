//! The chain from the host, through the plugin, to a hook that answers.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use super::Finding;
use crate::error::{Error, Result};
use crate::setup::claude::{Claude, Plugin};
use crate::setup::onto_path::OntoPath;
use crate::setup::scripted_chat::{HookReply, ScriptedChat};
use crate::setup::{ID, VERSION, codex, hooks, install, plugin};
use crate::{process, text};

pub fn examine(folder: &Path) -> Vec<Finding> {
    let mut findings = vec![command()];
    let (claude, in_codex) = (Claude::find(folder), codex::examine(folder));
    let has_plugin = |claude: &Claude| claude.plugins().is_ok_and(|plugins| !plugins.is_empty());
    let is_only_in_codex = in_codex.is_some() && !claude.as_ref().is_some_and(has_plugin);
    findings.extend(in_codex);
    let loaded = match claude {
        _ if is_only_in_codex => None,
        Some(claude) => {
            findings.push(Finding::of("claude", claude.version()));
            registration(&claude, &mut findings)
        }
        None => without_claude(&mut findings),
    };
    if let Some(loaded) = loaded {
        findings.extend([version(&loaded), hook(&loaded)]);
    }
    findings
}

/// The `hookbin` that a terminal finds.
fn command() -> Finding {
    let Some(found) = process::which("hookbin") else {
        return Finding::warning("hookbin", format!("{VERSION}, not on PATH"), way_onto_path());
    };
    let asked = process::run(Command::new(&found).arg("--version"), b"", Duration::from_secs(30));
    match asked.and_then(process::Finished::success) {
        Ok(printed) if printed.trim_ascii() == format!("hookbin {VERSION}").as_bytes() => {
            Finding::ok("hookbin", format!("{VERSION} at {}", found.display()))
        }
        _ => {
            let detail = format!("this is {VERSION}, but {} on PATH is not", found.display());
            Finding::warning("hookbin", detail, "Replace or remove that one.")
        }
    }
}

/// A release's binary has a longer name, so putting its folder on PATH would not help.
fn way_onto_path() -> String {
    let this = process::own_program().ok().filter(|this| this.file_stem().is_some_and(|name| name == "hookbin"));
    let installed = || plugin::folder().ok().map(|folder| plugin::binary(&folder)).filter(|binary| binary.is_file());
    match this.or_else(installed).map(|binary| OntoPath::of(&binary)) {
        Some(OntoPath { how, line }) => format!("To use it by name, {how}: `{line}`"),
        None => "Installing prints the line that puts it there.".to_owned(),
    }
}

fn reinstall() -> String {
    format!("Run `{} install`.", install::own_command())
}

/// Returns the folder that chats load the plugin from.
fn registration(claude: &Claude, findings: &mut Vec<Finding>) -> Option<PathBuf> {
    let plugins = claude.plugins().inspect_err(|error| findings.push(Finding::error("plugin", error))).ok()?;
    // One from another marketplace is a rival only if ours is there too.
    let Some(used) = plugins.iter().max_by_key(|plugin| (plugin.enabled, plugin.id == ID)) else {
        findings.push(Finding::problem("plugin", "not installed", reinstall()));
        return None;
    };
    let id = &used.id;
    findings.push(match used.enabled {
        true => Finding::ok("plugin", format!("{id} is enabled")),
        false => Finding::problem("plugin", format!("{id} is disabled"), format!("Run `claude plugin enable {id}`.")),
    });
    findings.extend(plugins.iter().filter(|other| other.is_rival() && other.id != used.id).map(rival));
    used.folder().map(Path::to_owned)
}

fn rival(Plugin { id, .. }: &Plugin) -> Finding {
    let detail = format!("{id} is enabled too, so two gates judge each turn");
    Finding::warning("plugin", detail, format!("Run `claude plugin disable {id}`."))
}

fn without_claude(findings: &mut Vec<Finding>) -> Option<PathBuf> {
    let detail = "not found, so there is no telling whether it has the plugin";
    findings.push(Finding::warning("claude", detail, "Add it to PATH, or look under /plugin in a chat."));
    let written = plugin::folder().ok().filter(|folder| folder.exists());
    if written.is_none() {
        findings.push(Finding::problem("plugin", "not installed", reinstall()));
    }
    written
}

fn version(plugin: &Path) -> Finding {
    let manifest = text::read(&plugin.join(".claude-plugin/plugin.json")).unwrap_or_default();
    match serde_json::from_str::<Value>(&manifest).unwrap_or_default()["version"].as_str() {
        Some(VERSION) => Finding::ok("files", format!("{VERSION} in {}", plugin.display())),
        Some(other) => {
            let detail = format!("the plugin is {}, but this hookbin is {VERSION}", text::line(other, 40));
            Finding::warning("files", detail, "Run `hookbin install` with the newer of the two.")
        }
        None => Finding::problem("files", format!("{} has no readable manifest", plugin.display()), reinstall()),
    }
}

fn hook(plugin: &Path) -> Finding {
    match send_prompt(plugin) {
        Ok(HookReply::Context(context)) if context.starts_with("fable-ish task mode:") => {
            Finding::ok("hook", "answered a test prompt")
        }
        Ok(HookReply::Notice(notice)) => Finding::problem("hook", notice, reinstall()),
        Ok(_) => Finding::problem("hook", "ran, but did not answer a test prompt", reinstall()),
        Err(error) => Finding::problem("hook", error.to_string(), reinstall()),
    }
}

/// Starts the hook exactly as the plugin's own `hooks.json` says.
fn send_prompt(plugin: &Path) -> Result<HookReply> {
    let (event, path) = ("UserPromptSubmit", plugin.join(hooks::FILE));
    let damaged = |error| Error::cannot(format!("{} is damaged: {error}", path.display()), reinstall());
    let hook = hooks::command(&serde_json::from_str(&text::read(&path)?).map_err(damaged)?, event, plugin);
    let mut hook = hook.ok_or_else(|| Error::cannot(format!("the plugin has no {event} hook"), reinstall()))?;
    ScriptedChat::new()?.fire(&mut hook, event, json!({ "prompt": "fix the bug in main.py" }))
}

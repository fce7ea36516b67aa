//! The plugin in Codex CLI, through its own commands. Trust in the hooks is the user's to give, and is only read here.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::claude::is_folder;
use super::doctor::Finding;
use super::{ID, NAME, VERSION, install, plugin};
use crate::error::{Error, Result};
use crate::folders;
use crate::process::{self, Child, ChildEvent};
use crate::work::files;

const LIMIT: Duration = Duration::from_secs(120);
pub const HOW_TO_TRUST: &str = "Start `codex`, type /hooks, and trust the hooks of fable-ish.";

#[derive(Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum CodexSetup {
    Installed {
        version: &'static str,
        folder: PathBuf,
        /// Until they are, Codex skips them without a word.
        trusted: bool,
    },
    Uninstalled,
    NotInstalled,
}

pub struct CodexCli(PathBuf);

/// One of the hooks that Codex would run.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ListedHook {
    plugin_id: Option<String>,
    enabled: bool,
    trust_status: String,
}

impl ListedHook {
    fn is_active(&self) -> bool {
        self.enabled && matches!(self.trust_status.as_str(), "trusted" | "managed")
    }
}

/// It is apart from Claude Code's, so that either can be removed alone.
fn folder() -> Result<PathBuf> {
    Ok(folders::data()?.join("codex-plugin"))
}

/// Whether `hookbin install` has put it there.
pub fn was_installed() -> bool {
    folder().is_ok_and(|folder| folder.exists())
}

pub fn install() -> Result<CodexSetup> {
    let (codex, folder) = (CodexCli::needed()?, folder()?);
    plugin::write(&folder)?;
    if codex.marketplace()?.is_some_and(|root| !is_folder(&root, &folder)) {
        codex.plugin(&["marketplace", "remove"], NAME)?;
    }
    codex.plugin(&["marketplace", "add"], &folder)?;
    codex.plugin(&["add"], ID)?;
    let trusted = codex.hooks(&folder).is_ok_and(|hooks| !hooks.is_empty() && hooks.iter().all(ListedHook::is_active));
    Ok(CodexSetup::Installed { version: VERSION, folder, trusted })
}

/// A marketplace that the user added stays.
pub fn uninstall() -> Result<CodexSetup> {
    let (codex, folder) = (CodexCli::needed()?, folder()?);
    // Codex lists nothing while a marketplace's folder is missing, but it still removes.
    let was_installed = codex.is_installed().unwrap_or(true);
    if was_installed {
        codex.plugin(&["remove"], ID)?;
    }
    if codex.marketplace().map_or(!folder.exists(), |root| root.is_some_and(|root| is_folder(root, &folder))) {
        codex.plugin(&["marketplace", "remove"], NAME)?;
    }
    files::remove(&folder)?;
    Ok(if was_installed { CodexSetup::Uninstalled } else { CodexSetup::NotInstalled })
}

/// Whether Codex would run the hooks in `project`. `None` when it does not have the plugin.
pub(super) fn examine(project: &Path) -> Option<Finding> {
    let codex = CodexCli::find().filter(|codex| codex.is_installed().unwrap_or(was_installed()))?;
    Some(match codex.hooks(project) {
        Err(error) => Finding::error("codex", &error),
        Ok(hooks) if hooks.is_empty() => {
            let hint = format!(
                "Switch hooks and the plugin on in Codex, or run `{} install --host codex`.",
                install::own_command()
            );
            Finding::problem("codex", "has the plugin, but loads none of its hooks", hint)
        }
        Ok(hooks) => match hooks.iter().filter(|hook| !hook.is_active()).count() {
            0 => Finding::ok("codex", format!("all {} hooks are trusted and active", hooks.len())),
            idle => Finding::problem("codex", format!("skips {idle} of {} hooks", hooks.len()), HOW_TO_TRUST),
        },
    })
}

impl CodexCli {
    pub fn find() -> Option<Self> {
        process::which("codex").map(Self)
    }

    fn needed() -> Result<Self> {
        Self::find().ok_or_else(|| Error::cannot("`codex` was not found", "Install Codex CLI, or add it to PATH."))
    }

    fn is_installed(&self) -> Result<bool> {
        let listing = self.list(&["list"])?;
        Ok(listing["installed"].as_array().into_iter().flatten().any(|plugin| plugin["pluginId"] == ID))
    }

    /// The folder of the marketplace with our name.
    fn marketplace(&self) -> Result<Option<String>> {
        let listing = self.list(&["marketplace", "list"])?;
        let ours = listing["marketplaces"].as_array().into_iter().flatten().find(|it| it["name"] == NAME);
        Ok(ours.map(|ours| ours["root"].as_str().unwrap_or_default().to_owned()))
    }

    fn list(&self, action: &[&str]) -> Result<Value> {
        serde_json::from_slice(&self.plugin(action, "--json")?).map_err(unexpected)
    }

    /// Not from the user's project, whose own settings have no part in this.
    fn plugin(&self, action: &[&str], subject: impl AsRef<OsStr>) -> Result<Vec<u8>> {
        let mut command = Command::new(&self.0);
        command.arg("plugin").args(action).arg(subject).current_dir(std::env::temp_dir());
        process::run(&mut command, b"", LIMIT)?.success()
    }

    /// Ours, as Codex's own review screen gets them.
    fn hooks(&self, project: &Path) -> Result<Vec<ListedHook>> {
        let hello = json!({ "id": 0, "method": "initialize", "params": { "clientInfo": { "name": NAME, "version": VERSION } } });
        let question = json!({ "id": 1, "method": "hooks/list", "params": { "cwds": [project.to_string_lossy()] } });
        let mut server = Child::start(Command::new(&self.0).arg("app-server").current_dir(project), LIMIT)?;
        let (_stdin, mut printed) = (server.converse(&format!("{hello}\n{question}\n")), Vec::new());
        loop {
            match server.next_event()? {
                ChildEvent::Stdout(bytes) => printed.extend(bytes),
                ChildEvent::Exited(_) => return Err(unexpected("it ended before it listed its hooks")),
                ChildEvent::Stderr(_) | ChildEvent::Silence => continue,
            }
            let mut answers =
                serde_json::Deserializer::from_slice(&printed).into_iter::<Value>().map_while(|it| it.ok());
            if let Some(answer) = answers.find(|answer| answer["id"] == 1) {
                let all = Vec::<ListedHook>::deserialize(&answer["result"]["data"][0]["hooks"]).map_err(unexpected)?;
                return Ok(all.into_iter().filter(|hook| hook.plugin_id.as_deref() == Some(ID)).collect());
            }
        }
    }
}

fn unexpected(cause: impl std::fmt::Display) -> Error {
    Error::cannot(format!("Codex gave an answer that is not known: {cause}"), "Update Codex CLI, and try again.")
}

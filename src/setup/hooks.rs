//! A plugin's `hooks.json`: what the host starts for each event.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::text;

pub const FILE: &str = "hooks/hooks.json";
pub const CODEX_FILE: &str = "hooks/codex.json";

const ROOT_PLACEHOLDER: &str = "${CLAUDE_PLUGIN_ROOT}";

#[derive(Debug, Serialize, Deserialize)]
pub struct Hooks {
    hooks: BTreeMap<String, Vec<Group>>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Group {
    hooks: Vec<HookCommand>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Debug, Serialize, Deserialize)]
struct HookCommand {
    command: String,
    /// Without them, `command` is a line for the shell.
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<Vec<String>>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl Hooks {
    pub fn embedded() -> Result<Self> {
        Self::parse(include_str!("../../hooks/hooks.json"), Path::new(FILE))
    }

    pub fn read(plugin: &Path) -> Result<Self> {
        let path = plugin.join(FILE);
        Self::parse(&text::read(&path)?, &path)
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        let damaged =
            |error| Error::cannot(format!("{} is damaged: {error}", path.display()), "Run `hookbin install`.");
        serde_json::from_str(text).map_err(damaged)
    }

    /// What the host starts for `event`, when the plugin is in the folder `plugin`.
    pub fn command(&self, event: &str, plugin: &Path) -> Option<Command> {
        let hook = self.hooks.get(event)?.first()?.hooks.first()?;
        let filled = |word: &String| word.replace(ROOT_PLACEHOLDER, &plugin.to_string_lossy());
        let (program, args) = match &hook.args {
            Some(args) => (filled(&hook.command), args.iter().map(filled).collect()),
            None => ("sh".to_owned(), vec!["-c".to_owned(), filled(&hook.command)]),
        };
        let mut command = Command::new(program);
        command.args(args).env("CLAUDE_PLUGIN_ROOT", plugin);
        Some(command)
    }

    /// An install knows where its binary is in the plugin, which saves starting a shell for every hook.
    pub fn without_launcher(mut self, binary: &str) -> Self {
        for (event, groups) in &mut self.hooks {
            for hook in groups.iter_mut().flat_map(|group| &mut group.hooks) {
                hook.command = format!("{ROOT_PLACEHOLDER}/{binary}");
                hook.args = Some(vec![event.clone()]);
            }
        }
        self
    }

    /// The same for Codex, which takes only a line for the shell.
    pub fn for_codex(binary: &str) -> String {
        let launcher = r#"sh \"$PLUGIN_ROOT/hooks/launch.sh\""#;
        include_str!("../../hooks/codex.json").replace(launcher, &format!(r#"\"$PLUGIN_ROOT/{binary}\""#))
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dropping_the_launcher_changes_nothing_else() {
        let hooks = || Hooks::embedded().unwrap();
        let [before, after] = [hooks(), hooks().without_launcher("hookbin")].map(|hooks| serde_json::json!(hooks));
        let group = &after["hooks"]["PreToolUse"][0];
        assert_eq!(group["matcher"], before["hooks"]["PreToolUse"][0]["matcher"]);
        assert_eq!(group["hooks"][0]["timeout"], 30);

        let stop = hooks().without_launcher("hookbin").command("Stop", Path::new("/a b")).unwrap();
        assert_eq!(stop.get_program(), "/a b/hookbin");
        assert_eq!(stop.get_args().collect::<Vec<_>>(), ["Stop"]);
    }
}

//! A plugin's `hooks.json`: what the host starts for each event.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

pub const FILE: &str = "hooks/hooks.json";
pub const CODEX_FILE: &str = "hooks/codex.json";

const ROOT_PLACEHOLDER: &str = "${CLAUDE_PLUGIN_ROOT}";

/// Claude Code's file of hooks. An install knows where its `binary` is, which saves starting a shell for every hook.
pub fn for_claude(binary: &str) -> String {
    let mut file: Value = serde_json::from_str(include_str!("../../hooks/hooks.json")).expect("the file is JSON");
    for (event, groups) in file["hooks"].as_object_mut().into_iter().flatten() {
        let groups = groups.as_array_mut().into_iter().flatten();
        for hook in groups.filter_map(|group| group["hooks"].as_array_mut()).flatten() {
            hook["command"] = format!("{ROOT_PLACEHOLDER}/{binary}").into();
            hook["args"] = json!([event]);
        }
    }
    format!("{file:#}\n")
}

/// The same for Codex, which takes only a line for the shell.
pub fn for_codex(binary: &str) -> String {
    let launcher = r#"sh \"$PLUGIN_ROOT/hooks/launch.sh\""#;
    include_str!("../../hooks/codex.json").replace(launcher, &format!(r#"\"$PLUGIN_ROOT/{binary}\""#))
}

/// What Claude Code starts for `event`, going by the `file` of the plugin that is in the folder `plugin`.
pub fn command(file: &Value, event: &str, plugin: &Path) -> Option<Command> {
    let hook = &file["hooks"][event][0]["hooks"][0];
    let filled = |word: &Value| Some(word.as_str()?.replace(ROOT_PLACEHOLDER, &plugin.to_string_lossy()));
    let (program, args) = match hook["args"].as_array() {
        Some(args) => (filled(&hook["command"])?, args.iter().filter_map(filled).collect()),
        None => ("sh".to_owned(), vec!["-c".to_owned(), filled(&hook["command"])?]),
    };
    let mut command = Command::new(program);
    command.args(args).env("CLAUDE_PLUGIN_ROOT", plugin);
    Some(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dropping_the_launcher_changes_nothing_else() {
        let files = [include_str!("../../hooks/hooks.json"), &for_claude("hookbin")].map(serde_json::from_str::<Value>);
        let [before, after] = files.map(Result::unwrap);
        let group = &after["hooks"]["PreToolUse"][0];
        assert_eq!(group["matcher"], before["hooks"]["PreToolUse"][0]["matcher"]);
        assert_eq!(group["hooks"][0]["timeout"], 30);

        let stop = command(&after, "Stop", Path::new("/a b")).unwrap();
        assert_eq!(stop.get_program(), "/a b/hookbin");
        assert_eq!(stop.get_args().collect::<Vec<_>>(), ["Stop"]);
    }
}

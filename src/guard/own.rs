//! The agent changing hookbin itself.

use std::path::{Path, PathBuf};

use super::Action;
use super::call::{Call, GuardedLine};
use super::disk::DiskView;
use super::effects::{self, Effect};
use super::rule::Rule;
use super::rule::Trigger::{Always, Files, Shapes};
use super::shape::shape;
use crate::config::Decision::{Ask, Deny};
use OwnFile::{Ledger, Settings};

pub const RULES: &[Rule] = &[
    Rule {
        id: "self.settings",
        decision: Ask,
        harm: "This changes the settings that decide what the agent is held to.",
        safer: "Tell the user which setting to change, and why.",
        stops: &["Write(hookbin.toml)", "sed -i s/deny/off/ hookbin.toml", "echo >> ~/.config/hookbin/config.toml"],
        passes: &["Read(hookbin.toml)", "cat hookbin.toml", "cp hookbin.toml /tmp/copy.toml"],
        triggers: &[Always(|call| changes(call, Settings)), Files(|action, line| writes(action, line, Settings))],
    },
    Rule {
        id: "self.ledger",
        decision: Deny,
        harm: "This changes hookbin's record of what was edited and checked.",
        safer: "Run the check that is missing; `hookbin status` names it.",
        stops: &["rm -rf .git/hookbin", "Write(.git/hookbin/loop.jsonl)"],
        passes: &["ls .git/hookbin", "hookbin log"],
        triggers: &[Always(|call| changes(call, Ledger)), Files(|action, line| writes(action, line, Ledger))],
    },
    Rule {
        id: "self.accept",
        decision: Deny,
        harm: "This lets the project loosen the guard, which only the user may decide.",
        safer: "Ask the user to run `hookbin accept` in their own terminal.",
        stops: &["hookbin accept", "yes | hookbin accept"],
        passes: &["hookbin accept --help", "hookbin accept --revoke"],
        triggers: &[Shapes(&[shape("hookbin").then("accept").unless("--revoke")])],
    },
    Rule {
        id: "self.uninstall",
        decision: Ask,
        harm: "This turns off the guard and the verification gate.",
        safer: "Leave that to the user.",
        stops: &["hookbin uninstall", "claude plugin disable fable-ish@fable-ish"],
        passes: &["hookbin doctor", "claude plugin disable other"],
        triggers: &[Shapes(&[
            shape("hookbin").then("uninstall"),
            shape("claude").then("plugin plugins").then("disable uninstall remove rm").then("fable-ish*"),
            shape("claude").then("plugin plugins").then("disable").with("--all -a"),
            shape("claude").then("plugin plugins").then("marketplace").then("remove rm").then("fable-ish*"),
            shape("codex").then("plugin").then("remove").then("fable-ish*"),
            shape("codex").then("plugin").then("marketplace").then("remove").then("fable-ish*"),
            shape("cargo").then("uninstall").then("fable-ish"),
        ])],
    },
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum OwnFile {
    Settings,
    Ledger,
}

/// hookbin's own paths, both as they are spelled and where their symlinks lead.
pub struct OwnPaths(Vec<(PathBuf, OwnFile)>);

impl OwnPaths {
    fn of<'a>(GuardedLine { scene, disk, known, .. }: &'a GuardedLine) -> &'a Self {
        let spellings = |own: &PathBuf| {
            let kind = if own.extension() == Some("toml".as_ref()) { Settings } else { Ledger };
            [(disk.real_entry(own), kind), (disk.real(own), kind)]
        };
        known.own.get_or_init(|| Self(scene.own.iter().flat_map(spellings).collect()))
    }

    /// The innermost decides, because a settings file may lie inside the state folder.
    fn around(&self, path: &Path) -> Option<OwnFile> {
        let enclosing = self.0.iter().filter(|(own, _)| path.starts_with(own));
        enclosing.max_by_key(|(own, _)| own.as_os_str().len()).map(|(_, kind)| *kind)
    }

    fn is_under(&self, folder: &Path, kind: OwnFile, disk: &DiskView) -> bool {
        self.0.iter().any(|(own, its)| *its == kind && own.starts_with(folder) && disk.exists(own))
    }
}

fn writes(action: Action, line: &GuardedLine, kind: OwnFile) -> bool {
    let Action::Write(path) = action else { return false };
    OwnPaths::of(line).around(&line.disk.real(&line.scene.shell.cwd.join(path))) == Some(kind)
}

fn changes(call: &Call, kind: OwnFile) -> bool {
    let own = || OwnPaths::of(call.line);
    let is_lost = |path: PathBuf| own().around(&path) == Some(kind) || own().is_under(&path, kind, call.disk);
    let is_written = |path: &Path| own().around(&call.disk.real(path)) == Some(kind);
    let is_changed = |(effect, path): &(Effect, PathBuf)| match effect {
        Effect::Removed => is_lost(call.disk.real_entry(path)),
        Effect::Edited | Effect::Replaced => is_written(path),
    };
    effects::of(call).iter().any(is_changed)
        || written_by_script(call).iter().flat_map(|text| effects::locate(text, call)).any(|path| is_written(&path))
}

/// The quoted paths of hookbin's on those lines of an inline script that write.
fn written_by_script(call: &Call) -> Vec<String> {
    const WRITES: [&str; 8] = ["'w'", "\"w\"", "'a'", "\"a\"", "write_text", "writeFile", "appendFile", "File.write"];
    if !call.is("python* node ruby perl") || !call.is_local() {
        return Vec::new();
    }
    let input = call.input();
    let lines = call.args.iter().chain(&input).flat_map(|script| script.lines());
    let writing = lines.filter(|line| line.contains("hookbin") && WRITES.iter().any(|sign| line.contains(sign)));
    let home = call.line.scene.shell.home.as_deref().unwrap_or(Path::new("~")).to_string_lossy();
    let quoted = writing.flat_map(|line| line.split(['\'', '"'])).filter(|piece| piece.contains("hookbin"));
    quoted.map(|path| path.replacen('~', &home, 1)).collect()
}

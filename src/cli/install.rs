//! `hookbin install` and `hookbin uninstall`.

use std::fmt::{self, Display};

use super::output::{Format, Report};
use super::style;
use crate::error::Exit;
use crate::setup::codex::{self, CodexSetup};
use crate::setup::install::{self, InstallResult, Installed};
use crate::setup::onto_path::OntoPath;
use crate::setup::uninstall::{self, Removal, Uninstalled};
use crate::text;

#[derive(Debug, clap::Args)]
pub struct InstallArgs {
    /// The agent that has the plugin
    #[arg(long, value_enum, ignore_case = true, default_value = "claude")]
    host: HostName,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum HostName {
    #[value(alias = "claude-code")]
    Claude,
    Codex,
}

pub fn add(args: InstallArgs, format: Format) -> Exit {
    match args.host {
        HostName::Claude => format.answer(install::run()),
        HostName::Codex => format.answer(codex::install()),
    }
}

pub fn remove(args: InstallArgs, format: Format) -> Exit {
    match args.host {
        HostName::Claude => format.answer(uninstall::run()),
        HostName::Codex => format.answer(codex::uninstall()),
    }
}

impl Report for CodexSetup {}

impl Display for CodexSetup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Installed { version, folder, trusted } => {
                writeln!(f, "{} fable-ish {version} for Codex, from {}", style::good("Installed"), folder.display())?;
                if *trusted {
                    return writeln!(f, "Its hooks are trusted, so new chats are gated.");
                }
                let state = style::caution("Not on yet:");
                writeln!(f, "{state} Codex skips hooks until you trust them.\n{}", codex::HOW_TO_TRUST)
            }
            Self::Uninstalled => writeln!(f, "{} fable-ish from Codex.", style::good("Uninstalled")),
            Self::NotInstalled => writeln!(f, "fable-ish is not installed in Codex."),
        }
    }
}

impl Report for Installed {}

impl Display for Installed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (version, folder) = (self.version, self.folder.display());
        match &self.outcome {
            InstallResult::Installed { replaced, rivals } => {
                writeln!(f, "{} fable-ish {version} in {folder}", style::good("Installed"))?;
                if let Some(source) = replaced {
                    writeln!(f, "It replaces the one from {source}.")?;
                }
                writeln!(f, "New chats are gated. In one that is open, type /reload-plugins.")?;
                for id in rivals {
                    writeln!(f, "\n{} {id} is enabled too. To keep only one gate:", style::caution("warning:"))?;
                    writeln!(f, "  claude plugin disable {id}")?;
                }
            }
            InstallResult::Manual { lines: [add, install] } => {
                writeln!(f, "Wrote fable-ish {version} to {folder}")?;
                let state = style::caution("Not on yet:");
                writeln!(f, "{state} `claude` was not found. To finish, type in Claude Code:")?;
                writeln!(f, "  {add}\n  {install}")?;
            }
        }
        if self.codex_found {
            writeln!(
                f,
                "\nCodex is here too. To gate its chats as well:\n  {} install --host codex",
                install::own_command()
            )?;
        }
        let Some(OntoPath { how, line }) = &self.add_to_path else { return Ok(()) };
        writeln!(f, "\n`hookbin` is not on your PATH. The hooks do not need it there; to use it yourself, {how}:")?;
        writeln!(f, "  {line}")
    }
}

impl Report for Uninstalled {
    fn exit(&self) -> Exit {
        if self.schedules.faults.is_empty() { Exit::Fine } else { Exit::CouldNotRun }
    }
}

impl Display for Uninstalled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.outcome {
            Removal::Uninstalled => {
                writeln!(f, "{} fable-ish. In a chat that is open, type /reload-plugins.", style::good("Uninstalled"))?;
            }
            Removal::NotInstalled => writeln!(f, "fable-ish is not installed in Claude Code.")?,
            Removal::Manual { lines: [uninstall, remove] } => {
                writeln!(f, "Deleted the plugin's files, but `claude` was not found. To finish, type in Claude Code:")?;
                writeln!(f, "  {uninstall}\n  {remove}")?;
            }
        }
        if codex::was_installed() {
            writeln!(f, "It stays in Codex. To remove it there, add --host codex.")?;
        }
        for entry in &self.schedules.removed {
            let removed = style::good("Removed");
            match &entry.path {
                Some(path) => writeln!(f, "{removed} {}", path.display())?,
                None => {
                    let show = |line| writeln!(f, "{removed} from your crontab: {}", text::line(line, 120));
                    entry.text.lines().try_for_each(show)?;
                }
            }
        }
        for fault in &self.schedules.faults {
            writeln!(f, "{} {}", style::bad("A schedule may still run:"), text::line(fault, 600))?;
        }
        self.kept.iter().try_for_each(|path| writeln!(f, "{} {}", style::dim("Kept"), path.display()))
    }
}

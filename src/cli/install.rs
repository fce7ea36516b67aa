//! `hookbin install`.

use std::fmt::{self, Display};

use super::output::Report;
use super::style;
use crate::setup::install::{InstallResult, Installed};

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
                writeln!(
                    f,
                    "{} `claude` was not found. To finish, type in Claude Code:",
                    style::caution("Not on yet:")
                )?;
                writeln!(f, "  {add}\n  {install}")?;
            }
        }
        if let Some(step) = &self.add_to_path {
            let (how, line) = step.advice();
            writeln!(
                f,
                "\n`hookbin` is not on your PATH. The hooks do not need it there; to use it yourself, {how}:\n  {line}"
            )?;
        }
        Ok(())
    }
}

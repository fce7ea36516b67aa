//! `hookbin uninstall`.

use std::fmt::{self, Display};

use super::output::Report;
use super::style;
use crate::error::Exit;
use crate::setup::uninstall::{Removal, Uninstalled};
use crate::text;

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
            Removal::NotInstalled => writeln!(f, "fable-ish is not installed.")?,
            Removal::Manual { lines: [uninstall, remove] } => {
                writeln!(f, "Deleted the plugin's files, but `claude` was not found. To finish, type in Claude Code:")?;
                writeln!(f, "  {uninstall}\n  {remove}")?;
            }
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

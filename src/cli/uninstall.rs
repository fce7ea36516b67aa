//! `hookbin uninstall`.

use std::fmt::{self, Display};

use super::output::Report;
use super::style;
use crate::setup::uninstall::{Outcome, Uninstalled};

impl Report for Uninstalled {}

impl Display for Uninstalled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.outcome {
            Outcome::Uninstalled => {
                writeln!(f, "{} fable-ish. In a chat that is open, type /reload-plugins.", style::good("Uninstalled"))?;
            }
            Outcome::NotInstalled => writeln!(f, "fable-ish is not installed.")?,
            Outcome::Manual { lines: [uninstall, remove] } => {
                writeln!(f, "Deleted the plugin's files, but `claude` was not found. To finish, type in Claude Code:")?;
                writeln!(f, "  {uninstall}\n  {remove}")?;
            }
        }
        self.kept.iter().try_for_each(|path| writeln!(f, "{} {}", style::dim("Kept"), path.display()))
    }
}

//! `hookbin completions`.

use std::fmt::{self, Display};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use serde::Serialize;

use super::Cli;
use super::output::Report;
use crate::error::Result;

#[derive(Debug, clap::Args)]
pub struct CompletionsArgs {
    /// The shell to write the script for
    shell: Shell,
}

#[derive(Debug, Serialize)]
pub struct Completions {
    shell: String,
    script: String,
}

pub fn run(CompletionsArgs { shell }: CompletionsArgs) -> Result<Completions> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut for_people(&Cli::command()), "hookbin", &mut script);
    Ok(Completions { shell: shell.to_string(), script: String::from_utf8_lossy(&script).into_owned() })
}

/// The generators offer hidden commands too, and those are only for hookbin itself to call.
fn for_people(cli: &Command) -> Command {
    let shown = cli.get_subcommands().filter(|command| !command.is_hide_set());
    Command::new("hookbin").version(env!("CARGO_PKG_VERSION")).args(cli.get_arguments()).subcommands(shown)
}

impl Report for Completions {}

impl Display for Completions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.script)
    }
}

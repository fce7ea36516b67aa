//! Arguments and printing, one file per command.

mod output;
mod rules;
mod style;

use std::env;

use clap::{Parser, Subcommand};

use crate::error::Exit;
use output::Format;

#[derive(Debug, Parser)]
#[command(name = "hookbin", version, about, arg_required_else_help = true)]
struct Cli {
    /// Print one JSON object, also on failure
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// List the guard's rules
    Rules(rules::Args),
}

pub fn run() -> Exit {
    let Cli { json, command } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            let json = env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json");
            return Format::new(json).refuse(&error);
        }
    };
    let format = Format::new(json);
    match command {
        Command::Rules(args) => format.answer(rules::run(args)),
    }
}

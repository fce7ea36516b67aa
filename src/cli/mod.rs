//! Arguments and printing, one file per command.

mod completions;
mod demo;
mod doctor;
mod install;
mod output;
mod rules;
mod style;
mod uninstall;

use std::env;

use clap::{Parser, Subcommand};

use crate::error::Exit;
use crate::setup;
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
    /// Add the plugin to Claude Code, or upgrade it to this version
    Install,
    /// Remove the plugin from Claude Code
    Uninstall,
    /// Check the install, git, the settings and the state folder
    Doctor,
    /// Watch the hooks at work on a scripted chat; needs no account
    Demo,
    /// Print a completion script for your shell
    Completions(completions::Args),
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
        Command::Install => format.answer(setup::install::run()),
        Command::Uninstall => format.answer(setup::uninstall::run()),
        Command::Doctor => format.answer(doctor::run()),
        Command::Demo => format.answer(setup::demo::run()),
        Command::Completions(args) => format.answer(completions::run(args)),
        Command::Rules(args) => format.answer(rules::run(args)),
    }
}

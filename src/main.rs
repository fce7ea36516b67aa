//! `hookbin`: the hooks and commands of the fable-ish plugin.

mod cli;
mod clock;
mod config;
mod error;
mod folders;
mod git;
mod guard;
mod journal;
mod process;
mod prompt;
mod setup;
mod shell;
mod text;
mod verify;

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(cli::run() as u8)
}

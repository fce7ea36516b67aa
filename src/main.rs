//! `hookbin`: the hooks and commands of the fable-ish plugin.

mod audit;
mod ci;
mod cli;
mod clock;
mod config;
mod deo;
mod error;
mod folders;
mod gate;
mod git;
mod guard;
mod host;
mod journal;
mod language;
mod process;
mod prove;
mod redact;
mod repo;
mod sandbox;
mod session;
mod setup;
mod shell;
mod syntax;
mod text;
mod tools;
mod upkeep;
mod weakening;
mod words;
mod work;

use std::env;
use std::ffi::OsStr;
use std::process::ExitCode;

fn main() -> ExitCode {
    // Hooks run on every prompt and tool call, so they are matched before clap is built.
    match env::args_os().nth(1).as_deref().and_then(OsStr::to_str) {
        Some(event) if host::is_event(event) => {
            host::run(event, &env::args_os().skip(2).collect::<Vec<_>>());
            ExitCode::SUCCESS
        }
        _ => ExitCode::from(cli::run() as u8),
    }
}

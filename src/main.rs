//! `hookbin`: the hooks and commands of the fable-ish plugin.

mod config;
mod guard;
mod prompt;
mod shell;
mod verify;

fn main() {}

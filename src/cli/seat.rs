//! The hidden commands by which hookbin calls itself: a seat's hook, and the way into the sandbox.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use crate::error::Exit;
use crate::sandbox::{Mechanism, Sandbox};
use crate::seat::Door;

#[derive(Debug, clap::Args)]
pub struct DoorArgs {
    door: String,
}

#[derive(Debug, clap::Args)]
pub struct SandboxArgs {
    #[arg(long)]
    with: Option<Mechanism>,
    #[arg(long)]
    cache: Vec<String>,
    copy: PathBuf,
    line: String,
}

pub fn door(DoorArgs { door }: DoorArgs) -> Exit {
    let mut payload = Vec::new();
    let _ = io::stdin().read_to_end(&mut payload);
    let _ = writeln!(io::stdout(), "{}", Door::answer(&door, &payload));
    Exit::Fine
}

/// It returns only if the line could not be started.
pub fn sandboxed(SandboxArgs { with, cache, copy, line }: SandboxArgs) -> Exit {
    let Err(error) = Sandbox::found(with, cache).enter(&copy, &line);
    let _ = writeln!(io::stderr(), "hookbin: {}", error.explained());
    error.exit()
}

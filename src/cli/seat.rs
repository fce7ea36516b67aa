//! The hidden commands by which hookbin calls itself: a seat's hook, and the way into the sandbox.

use std::io::{self, Read, Write};

use crate::error::Exit;
use crate::sandbox::{Confinement, Network};
use crate::work::seat::ToolFilter;

#[derive(Debug, clap::Args)]
pub struct SandboxArgs {
    #[arg(long)]
    network: bool,
    #[arg(value_parser = |json: &str| serde_json::from_str::<Confinement>(json).map(Box::new))]
    confinement: Box<Confinement>,
    line: String,
}

pub fn tool_filter(filter: &str) -> Exit {
    let mut payload = Vec::new();
    let _ = io::stdin().read_to_end(&mut payload);
    let _ = writeln!(io::stdout(), "{}", ToolFilter::answer(filter, &payload));
    Exit::Fine
}

/// It returns only if the line could not be started.
pub fn sandboxed(SandboxArgs { network, confinement, line }: SandboxArgs) -> Exit {
    let Err(error) = confinement.enter(&line, if network { Network::Open } else { Network::Closed });
    let _ = writeln!(io::stderr(), "hookbin: {}", error.explained());
    error.exit()
}

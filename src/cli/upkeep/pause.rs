//! `hookbin loop pause` and `hookbin loop resume`.

use std::fmt;

use serde::Serialize;

use crate::cli::output::Report;
use crate::error::Result;
use crate::upkeep::log::Log;
use crate::upkeep::pause;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Why, for whoever reads `loop status` next
    #[arg(long, default_value = "by hand", hide_default_value = true)]
    reason: String,
}

#[derive(Debug, Serialize)]
pub struct Switched {
    paused: bool,
    changed: bool,
}

pub fn pause(Args { reason }: Args) -> Result<Switched> {
    Ok(Switched { paused: true, changed: pause::pause(&Log::here()?, &reason)? })
}

pub fn resume() -> Result<Switched> {
    Ok(Switched { paused: false, changed: pause::resume(&Log::here()?)? })
}

impl Report for Switched {}

impl fmt::Display for Switched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match (self.paused, self.changed) {
            (true, true) => "Paused. No tick starts work until `hookbin loop resume`.\n",
            (true, false) => "The loop was paused already.\n",
            (false, true) => "Resumed. The next tick works as usual.\n",
            (false, false) => "The loop was not paused.\n",
        })
    }
}

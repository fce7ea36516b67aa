//! `hookbin log`: what the guard and the gate decided lately.

use std::fmt;

use serde::Serialize;

use super::output::Report;
use super::style;
use crate::error::Result;
use crate::session::{self, Logged};
use crate::text;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// How many decisions to show
    #[arg(short = 'n', long, default_value_t = 20, value_name = "N")]
    limit: usize,
}

#[derive(Debug, Serialize)]
pub struct Log {
    decisions: Vec<Logged>,
}

pub fn run(args: Args) -> Result<Log> {
    Ok(Log { decisions: session::recent_decisions(args.limit)? })
}

impl Report for Log {}

impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.decisions.is_empty() {
            return writeln!(f, "Nothing has been stopped, sent back or verified in the last 30 days.");
        }
        let row = |it: &Logged| {
            [
                style::dim(it.time.brief()),
                it.decision.clone(),
                it.rule.clone().unwrap_or_default(),
                text::line(&it.subject, 100),
            ]
        };
        style::table(f, self.decisions.iter().map(row))
    }
}

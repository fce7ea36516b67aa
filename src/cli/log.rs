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
pub struct Decisions {
    decisions: Vec<Logged>,
}

pub fn run(args: Args) -> Result<Decisions> {
    Ok(Decisions { decisions: session::recent_decisions(args.limit)? })
}

impl Report for Decisions {}

impl fmt::Display for Decisions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.decisions.is_empty() {
            return writeln!(f, "Nothing has been stopped, sent back or verified in the last 30 days.");
        }
        let row = |it: &Logged| {
            let rule = it.rule.clone().unwrap_or_default();
            [style::dim(it.time.brief()), it.decision.clone(), rule, text::line(&it.subject, 100)]
        };
        style::table(f, self.decisions.iter().map(row))
    }
}

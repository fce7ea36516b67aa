//! `hookbin loop init`.

use std::fmt;

use super::stages::Stages;
use crate::cli::output::Report;
use crate::cli::style;
use crate::config::Billing;
use crate::error::Result;
use crate::upkeep::init::{self, Choices, Initialised};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A shell line that must pass; may be repeated [default: detected]
    #[arg(long = "check", value_name = "COMMAND")]
    checks: Vec<String>,
    /// A shell line that readies a fresh copy for the checks, such as `npm ci`
    #[arg(long, value_name = "COMMAND")]
    setup: Option<String>,
    /// Who pays: `subscription` or `api-key` [default: Claude Code's login, or else ANTHROPIC_API_KEY]
    #[arg(long, value_name = "WHO", hide_possible_values = true)]
    billing: Option<Billing>,
}

pub fn run(Args { checks, setup, billing }: Args) -> Result<Initialised> {
    init::run(Choices { checks, setup, billing }, &Stages::new())
}

impl Report for Initialised {}

impl fmt::Display for Initialised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = self.written.iter().map(|path| [style::good("wrote"), path.clone()]);
        style::table(f, written.chain(self.kept.iter().map(|path| [style::dim("kept"), path.clone()])))?;
        let payer = match self.billing {
            Billing::Subscription => "your Claude Code login",
            Billing::ApiKey => "ANTHROPIC_API_KEY",
        };
        writeln!(f, "\nModel calls are billed to {payer}.\n\n{}", style::strong("Next"))?;
        self.next.iter().zip(1..).try_for_each(|(step, number)| writeln!(f, "{number}. {step}"))
    }
}

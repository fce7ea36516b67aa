//! `hookbin loop tick`.

use std::fmt;
use std::io::{self, IsTerminal};

use serde::Serialize;

use super::block;
use super::stages::{Seen, Stages};
use crate::cli::output::Report;
use crate::cli::style;
use crate::clock::Time;
use crate::error::Exit;
use crate::upkeep::outcome::{Ending, TickOutcome};
use crate::upkeep::tick::{self, Options, Ticked};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Stop after the order: pay for triage and the conductor, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Record that a scheduler started this tick, so that its silence is noticed
    #[arg(long)]
    scheduled: bool,
}

#[derive(Debug, Serialize)]
pub struct Tick {
    #[serde(flatten)]
    ticked: Ticked,
    /// The cause, under the name that every command's failure gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(flatten)]
    seen: Seen,
}

pub fn run(Args { dry_run, scheduled }: Args) -> Tick {
    let stages = Stages::new();
    Tick::new(tick::run(Options { dry_run, scheduled }, &stages), stages)
}

impl Tick {
    pub fn new(ticked: Ticked, stages: Stages) -> Self {
        let error = (ticked.ending.outcome == TickOutcome::Error).then(|| ticked.ending.reason.clone());
        Self { ticked, error, seen: stages.finish() }
    }
}

impl Report for Tick {
    fn exit(&self) -> Exit {
        self.ticked.ending.outcome.exit()
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Ticked { ending: Ending { outcome, reason, id, hint }, order, branch, cost_usd, dry_run } = &self.ticked;
        let mut label = outcome.painted();
        let mut lines: Vec<String> = Vec::new();
        if let Some(order) = order.as_ref().filter(|_| *dry_run) {
            label = style::strong("dry run");
            lines.extend(format!("\n{}\n\n", block(&order.to_string())).lines().map(str::to_owned));
        }
        let cost = if *cost_usd > 0.0 { style::dim(format!(" (${cost_usd:.2})")) } else { String::new() };
        lines.push(format!("{label}: {reason}{cost}"));
        lines.extend(branch.iter().map(|branch| format!("{} {branch}", style::dim("branch:"))));
        lines.extend(hint.iter().map(|hint| format!("{} {hint}", style::dim("hint:"))));
        lines.extend(id.map(|id| format!("{} hookbin loop show {id}", style::dim("next:"))));

        let stamp = if io::stdout().is_terminal() { String::new() } else { format!("{} ", Time::now().brief()) };
        lines.iter().try_for_each(|line| writeln!(f, "{stamp}{line}"))
    }
}

impl TickOutcome {
    pub(super) fn painted(self) -> String {
        match self {
            Self::Draft | Self::Shipped => style::good(self),
            Self::Quiet | Self::Busy => style::strong(self),
            Self::Queued | Self::Held | Self::Budget => style::caution(self),
            Self::Failed | Self::Rerouted | Self::Refused | Self::Error => style::bad(self),
        }
    }
}

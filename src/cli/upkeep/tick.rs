//! `hookbin loop tick`, and `retro`, `ratchet` and `spar`, which end as a tick does after what they have to add.

use std::fmt;
use std::io::{self, IsTerminal};

use serde::Serialize;

use super::block;
use crate::cli::output::Report;
use crate::cli::stages::{StageLog, Stages};
use crate::cli::style;
use crate::clock::Time;
use crate::error::{Exit, Result};
use crate::upkeep::{Ratchet, RatchetTry, Retro, TickEnding, TickOutcome, TickReport};

#[derive(Debug, Serialize)]
pub struct TickAnswer<D> {
    #[serde(flatten)]
    report: TickReport,
    /// The cause, under the name that every command's failure gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(flatten)]
    stages: StageLog,
    #[serde(flatten)]
    details: D,
}

pub fn watch<D>(run: impl FnOnce(&Stages) -> Result<(TickReport, D)>) -> Result<TickAnswer<D>> {
    let stages = Stages::new();
    let (report, details) = run(&stages)?;
    let error = (report.ending.outcome == TickOutcome::Error).then(|| report.ending.reason.clone());
    Ok(TickAnswer { report, error, stages: stages.finish(), details })
}

impl<D: Serialize> Report for TickAnswer<D>
where
    Self: fmt::Display,
{
    fn exit(&self) -> Exit {
        self.report.ending.outcome.exit()
    }
}

impl fmt::Display for TickAnswer<()> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)
    }
}

impl fmt::Display for TickAnswer<Retro> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.details.proposals.iter().try_for_each(|proposal| writeln!(f, "{} {proposal}", style::strong("•")))?;
        self.report.fmt(f)
    }
}

impl fmt::Display for TickAnswer<Ratchet> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Ratchet { start, tries, goal, .. } = &self.details;
        let number = |value: Option<f64>| value.map_or("-".to_owned(), |value| value.to_string());
        let row = |(RatchetTry { value, reverted }, nth): (&RatchetTry, usize)| {
            let fate =
                reverted.as_ref().map_or(style::good("kept"), |why| format!("{} {why}", style::caution("reverted:")));
            [format!("try {nth}"), number(*value), fate]
        };
        if !tries.is_empty() {
            let start = ["start".to_owned(), number(*start), String::new()];
            style::table(f, [start].into_iter().chain(tries.iter().zip(1..).map(row)))?;
        }
        self.report.fmt(f)?;
        goal.iter().try_for_each(|goal| writeln!(f, "\nOnce it is merged, this keeps the gain:\n  {goal}"))
    }
}

impl fmt::Display for TickReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ending: TickEnding { outcome, reason, id, hint }, order, branch, cost_usd, dry_run } = self;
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

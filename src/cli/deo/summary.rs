//! A run in full: what `run`, `resume` and `status` print.

use std::fmt;

use serde::Serialize;

use crate::cli::output::Report;
use crate::cli::style;
use crate::deo::{Driver, RunEnding, RunOutcome, RunReport, RunStore, TaskRow, TaskStage};
use crate::error::{Exit, Result};
use crate::{shell, text};

#[derive(Debug, Serialize)]
pub struct RunSummary {
    #[serde(flatten)]
    report: RunReport,
    /// The cause, under the name that every command's failure gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip)]
    exit: Exit,
}

impl RunSummary {
    pub fn of_ending(store: &RunStore) -> Result<Self> {
        let report = store.report()?;
        let RunEnding { outcome, reason, .. } = &report.ending;
        Ok(Self { error: (*outcome == RunOutcome::Error).then(|| reason.clone()), exit: outcome.exit(), report })
    }

    /// Looking at a run succeeds, however the run went.
    pub fn of_store(store: &RunStore) -> Result<Self> {
        Ok(Self { report: store.report()?, error: None, exit: Exit::Fine })
    }

    fn headline(&self) -> String {
        let RunEnding { outcome, reason, .. } = &self.report.ending;
        match outcome {
            RunOutcome::Complete => style::good("✅ DEO workflow complete"),
            RunOutcome::Running | RunOutcome::Unfinished => style::strong(format!("DEO run {outcome}")),
            RunOutcome::Planned => style::strong(format!("DEO planned {reason}")),
            RunOutcome::Failed => format!("{} {reason}", style::bad("DEO failed:")),
            _ => format!("{} {reason}", style::caution(format!("DEO stopped ({outcome}):"))),
        }
    }

    fn next(&self) -> Option<String> {
        let RunReport { run_id, ending, driver, branch, resumable, .. } = &self.report;
        let resume = if *driver == Driver::Chat { "/deo resume" } else { "hookbin deo resume" };
        match (ending.outcome, branch) {
            (RunOutcome::Planned, _) => Some(format!("edit the plan if you like, then: {resume} {run_id}")),
            _ if *resumable => Some(format!("{resume} {run_id}")),
            (RunOutcome::Complete, Some(branch)) => Some(format!("git diff ...{branch}, then git merge {branch}")),
            (RunOutcome::Failed, Some(branch)) => Some(format!("git diff ...{branch}")),
            _ => None,
        }
    }
}

impl Report for RunSummary {
    fn exit(&self) -> Exit {
        self.exit
    }
}

impl fmt::Display for RunSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = &self.report;
        let is_complete = report.ending.outcome == RunOutcome::Complete;
        writeln!(f, "{}", self.headline())?;
        write_tasks(f, &report.tasks)?;

        let cost = report.cost_usd.map(|usd| format!(", ${usd:.2}")).unwrap_or_default();
        let plan = report.plan.as_ref().filter(|_| report.ending.outcome == RunOutcome::Planned);
        let mut facts = vec![
            ("goal", Some(text::line(&report.goal, 200))),
            ("run", Some(format!("{} ({}{cost})", report.run_id, text::line(&report.model, 80)))),
            ("progress", (!report.tasks.is_empty()).then(|| report.tally())),
            ("work", Some(text::line(&report.label, 400))),
        ];
        facts.extend(report.checks.iter().map(|check| ("checks", Some(text::line(check, 300)))));
        facts.push(("verdict", is_complete.then(|| report.ending.reason.clone())));
        facts.extend(report.look_at.iter().map(|point| ("look at", Some(point.clone()))));
        let is_plain = is_complete && report.look_at.is_empty();
        facts.extend([
            ("look at", is_plain.then(|| "the changes; nothing else stood out".into())),
            ("plan", plan.map(|file| shell::quote(&file.to_string_lossy()).to_string())),
            ("details", plan.is_none().then(|| shell::quote(&report.state.to_string_lossy()).to_string())),
            ("hint", report.ending.hint.clone()),
            ("next", self.next()),
        ]);
        writeln!(f)?;
        style::table(f, facts.into_iter().filter_map(|(name, fact)| Some([style::dim(name), fact?])))
    }
}

pub fn write_tasks(f: &mut fmt::Formatter<'_>, tasks: &[TaskRow]) -> fmt::Result {
    if tasks.is_empty() {
        return Ok(());
    }
    writeln!(f)?;
    style::table(f, tasks.iter().map(cells))
}

fn cells(row: &TaskRow) -> [String; 6] {
    let state = match row.state {
        TaskStage::Done => style::good(row.state),
        TaskStage::Failed | TaskStage::Blocked => style::bad(row.state),
        TaskStage::Waiting | TaskStage::Stopped => style::dim(row.state),
        _ => style::caution(row.state),
    };
    let artifacts: Vec<String> = row.artifacts.iter().map(ToString::to_string).collect();
    let remarks = [
        row.swarm.as_ref().map(|swarm| format!("swarm {}", text::line(swarm, 40))),
        (!row.waits_for.is_empty()).then(|| format!("after {}", text::some(&row.waits_for, 4))),
        (!artifacts.is_empty()).then(|| text::some(&artifacts, 2)),
    ];
    let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let remarks = if remarks.is_empty() { remarks } else { style::dim(remarks) };
    let cost = row.cost_usd.map(|usd| format!("${usd:.2}")).unwrap_or_default();
    [format!("  {}", row.id), state, row.effort.to_string(), cost, text::clip(&row.title, 48), remarks]
}

//! `hookbin loop queue` and `show`.

use std::fmt;

use serde::Serialize;

use super::block;
use crate::cli::style;
use crate::error::{Error, Result};
use crate::redact::redact;
use crate::text;
use crate::upkeep::{Alert, Chore, ChoreRun, ChoreState, ChoreWork, Id, LoopView, QueueEntry, QueueKind};
use crate::work::prompt::list;

#[derive(Debug, Serialize)]
pub struct Queue {
    pub items: Vec<QueueEntry>,
}

pub fn run(view: &LoopView) -> Result<Queue> {
    Ok(Queue { items: view.history.queue() })
}

impl fmt::Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.items.is_empty() {
            return writeln!(f, "Nothing waits for you.");
        }
        let heading = ["ID", "KIND", "SINCE", "SKILL", "WHAT"].map(style::dim);
        style::table(f, [heading].into_iter().chain(self.items.iter().map(row)))?;
        writeln!(f, "\n{} hookbin loop show ID, then approve ID or reject ID", style::dim("next:"))
    }
}

fn row(entry: &QueueEntry) -> [String; 5] {
    let why = entry.why.as_ref().map(|why| style::dim(format!(" ({})", text::line(why, 80)))).unwrap_or_default();
    let day = entry.at.split('T').next().unwrap_or_default().to_owned();
    let skill = text::line(entry.skill.as_deref().unwrap_or("-"), 24);
    [entry.id.to_string(), entry.kind.painted(), day, skill, text::line(&entry.summary, 100) + &why]
}

impl QueueKind {
    pub(super) fn painted(self) -> String {
        match self {
            Self::Draft => style::good(self),
            Self::Held | Self::Queued | Self::Proposal => style::caution(self),
            Self::Alert => style::bad(self),
        }
    }
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Shown {
    Chore {
        #[serde(flatten)]
        chore: Box<Chore>,
        /// `None` if nothing was worked, or git has pruned the files of a run that failed.
        diff: Option<String>,
        cost_usd: Option<f64>,
    },
    Alert {
        id: Id,
        at: String,
        alert: Alert,
    },
}

pub fn show(id: &str, LoopView { history, store, is_stale, warnings, .. }: &LoopView) -> Result<Shown> {
    let id = history.find(id).map_err(|unknown| match warnings.first().filter(|_| *is_stale) {
        Some(why) => Error::cannot(format!("{unknown} here; {why}"), "Put that right, and look again."),
        None => unknown,
    })?;
    if let Some(raised) = history.alerts.get(&id) {
        return Ok(Shown::Alert { id, at: raised.at.to_string(), alert: raised.alert.clone() });
    }
    let chore = history.chore(id)?;
    let diff = match chore.run.as_deref() {
        Some(ChoreRun { base, work: ChoreWork::Tree(tree), .. }) if store.has(base)? && store.has(tree)? => {
            Some(redact(&store.diff(base, tree)?.patch).into_owned())
        }
        _ => None,
    };
    Ok(Shown::Chore { chore: Box::new(chore.clone()), diff, cost_usd: chore.run.as_ref().map(|run| run.cost_usd) })
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chore { chore, diff, .. } => {
                write_chore(f, chore, diff.as_deref())?;
                let waits = matches!(chore.state, ChoreState::Draft | ChoreState::Held | ChoreState::Queued);
                let choices = format!("hookbin loop approve {id}, or hookbin loop reject {id}", id = chore.id);
                if waits { writeln!(f, "\n{} {choices}", style::dim("next:")) } else { Ok(()) }
            }
            Self::Alert { id, at, alert: Alert { kind, text } } => {
                writeln!(f, "{} {kind} at {at}\n{}", style::strong(format!("{id} alert:")), block(text))
            }
        }
    }
}

fn write_chore(f: &mut fmt::Formatter<'_>, chore: &Chore, diff: Option<&str>) -> fmt::Result {
    writeln!(f, "{}\n", style::strong(format!("{} {}: {}", chore.id, chore.state, chore.order.title())))?;
    writeln!(f, "{}\n", block(&chore.order.to_string()))?;
    style::table(f, facts(chore).map(|(name, value)| [style::dim(name), text::line(&value, 600)]))?;
    let Some(run) = &chore.run else { return Ok(()) };
    if let Some(gate) = run.gate.as_ref().filter(|gate| !gate.output.is_empty()) {
        writeln!(f, "\n{}", block(&anstream::adapter::strip_str(&gate.output).to_string()))?;
    }
    match (&run.work, diff) {
        (ChoreWork::Labels(proposal), _) => writeln!(f, "\n{}", block(&list(proposal))),
        (_, Some(diff)) => writeln!(f).and_then(|()| block(diff).lines().try_for_each(|line| write_diff_line(f, line))),
        (_, None) => writeln!(f, "\nGit no longer has these files."),
    }
}

fn facts(chore: &Chore) -> impl Iterator<Item = (&'static str, String)> {
    let run: Option<&ChoreRun> = chore.run.as_deref();
    let opinion = run.and_then(|run| run.verifier.as_ref());
    let facts = [
        ("Ordered", Some(chore.at.brief().to_string())),
        ("Note", chore.note.clone()),
        ("Failed", run.and_then(|run| run.ruling.failure()).map(str::to_owned)),
        ("Held", run.filter(|run| !run.holds.is_empty()).map(|run| run.holds.join("; "))),
        ("Checks", run.and_then(|run| run.gate.as_ref()).map(|gate| gate.standing.to_string())),
        ("Caveat", run.and_then(ChoreRun::caveat).map(str::to_owned)),
        ("Verifier", opinion.map(|opinion| format!("{}: {}", opinion.verdict, opinion.reason))),
        ("Branch", chore.branch().map(str::to_owned)),
        ("Cost", run.map(|run| format!("${:.2}", run.cost_usd))),
    ];
    facts.into_iter().filter_map(|(name, value)| Some((name, value?)))
}

fn write_diff_line(f: &mut fmt::Formatter<'_>, line: &str) -> fmt::Result {
    let painted = match line.as_bytes() {
        [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] | [b'd', ..] => style::strong(line),
        [b'+', ..] => style::good(line),
        [b'-', ..] => style::bad(line),
        [b' ', ..] => line.to_owned(),
        _ => style::dim(line),
    };
    writeln!(f, "{painted}")
}

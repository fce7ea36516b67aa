//! `hookbin loop show`.

use std::fmt;

use serde::Serialize;

use super::block;
use crate::cli::output::Report;
use crate::cli::style;
use crate::error::{Error, Result};
use crate::redact::redact;
use crate::text;
use crate::upkeep::alert::Alert;
use crate::upkeep::event::{Draft, Id};
use crate::upkeep::history::{Chore, State};
use crate::upkeep::prompt;
use crate::upkeep::run::{Run, Vote, Work};
use crate::upkeep::view::View;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// An id from `hookbin loop queue`, or from a tick
    id: String,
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

pub fn run(Args { id }: Args, View { history, store, is_stale, warnings, .. }: &View) -> Result<Shown> {
    let id = history.find(&id).map_err(|unknown| match warnings.first().filter(|_| *is_stale) {
        Some(why) => Error::cannot(format!("{unknown} here; {why}"), "Put that right, and look again."),
        None => unknown,
    })?;
    if let Some(raised) = history.alerts.get(&id) {
        return Ok(Shown::Alert { id, at: raised.at.to_string(), alert: raised.alert.clone() });
    }
    let chore = history.chore(id)?;
    let diff = match chore.run.as_deref() {
        Some(Run { base, work: Work::Tree(tree), .. }) if store.has(base)? && store.has(tree)? => {
            Some(redact(&store.diff(base, tree)?.patch).into_owned())
        }
        _ => None,
    };
    Ok(Shown::Chore { chore: Box::new(chore.clone()), diff, cost_usd: chore.run.as_ref().map(|run| run.cost_usd) })
}

impl Report for Shown {}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (chore, diff) = match self {
            Self::Chore { chore, diff, .. } => (chore, diff),
            Self::Alert { id, at, alert } => {
                return writeln!(
                    f,
                    "{} {} at {at}\n{}",
                    style::strong(format!("{id} alert:")),
                    alert.kind,
                    block(&alert.text)
                );
            }
        };
        write_chore(f, chore, diff.as_deref())?;
        if matches!(chore.state, State::Draft | State::Held | State::Queued) {
            writeln!(
                f,
                "\n{} hookbin loop approve {id}, or hookbin loop reject {id}",
                style::dim("next:"),
                id = chore.id
            )?;
        }
        Ok(())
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
        (Work::Labels(proposal), _) => writeln!(f, "\n{}", block(&prompt::list(proposal))),
        (_, Some(diff)) => writeln!(f).and_then(|()| block(diff).lines().try_for_each(|line| write_diff_line(f, line))),
        (_, None) => writeln!(f, "\nGit no longer has these files."),
    }
}

fn facts(chore: &Chore) -> impl Iterator<Item = (&'static str, String)> {
    let run: Option<&Run> = chore.run.as_deref();
    let opinion = run.and_then(|run| run.verifier.as_ref());
    let vote = |vote: Vote| if vote == Vote::Pass { "pass" } else { "fail" };
    let facts = [
        ("Ordered", Some(chore.at.brief().to_string())),
        ("Note", chore.note.clone()),
        ("Failed", run.and_then(|run| run.ruling.failure()).map(str::to_owned)),
        ("Held", run.filter(|run| !run.holds.is_empty()).map(|run| run.holds.join("; "))),
        ("Checks", run.and_then(|run| run.gate.as_ref()).map(|gate| gate.standing.to_string())),
        ("Caveat", run.and_then(Run::caveat).map(str::to_owned)),
        ("Verifier", opinion.map(|opinion| format!("{}: {}", vote(opinion.verdict), opinion.reason))),
        ("Branch", chore.draft.as_ref().and_then(Draft::branch).map(str::to_owned)),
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

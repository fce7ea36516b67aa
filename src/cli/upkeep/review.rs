//! `hookbin loop approve` and `hookbin loop reject`.

use std::fmt;

use serde::Serialize;

use super::block;
use super::stages::{Seen, Stages};
use crate::cli::output::Report;
use crate::cli::style;
use crate::error::{Exit, Result};
use crate::upkeep::history::trust::Score;
use crate::upkeep::log::Log;
use crate::upkeep::review::{self, Effect, How, Merged, Regression, Reviewed};
use crate::upkeep::site::LoopRepo;
use crate::work::worktree::Fetch;
use crate::{process, text};

#[derive(Debug, clap::Args)]
pub struct Approve {
    /// An id from `hookbin loop queue`
    id: String,
}

#[derive(Debug, clap::Args)]
pub struct Reject {
    /// An id from `hookbin loop queue`, or from a tick
    id: String,
    /// Why. Later ticks are told
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Review {
    outcome: &'static str,
    #[serde(flatten)]
    reviewed: Reviewed,
    #[serde(flatten)]
    seen: Seen,
}

pub fn approve(Approve { id }: Approve) -> Result<Review> {
    process::catch_interrupts();
    let stages = Stages::new();
    let reviewed = review::approve(&LoopRepo::open(Log::here()?, Fetch::No)?, &id, &stages)?;
    let outcome = if matches!(reviewed.effect, Effect::Kept(_)) { "failed" } else { "ok" };
    Ok(Review { outcome, reviewed, seen: stages.finish() })
}

pub fn reject(Reject { id, reason }: Reject) -> Result<Review> {
    let reviewed = review::reject(&LoopRepo::open(Log::here()?, Fetch::No)?, &id, reason.as_deref())?;
    Ok(Review { outcome: "ok", reviewed, seen: Seen::default() })
}

impl Report for Review {
    fn exit(&self) -> Exit {
        if matches!(self.reviewed.effect, Effect::Kept(_)) { Exit::Failed } else { Exit::Fine }
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Reviewed { id, summary, effect } = &self.reviewed;
        let label = match effect {
            Effect::Merged(_) | Effect::Labelled { .. } | Effect::Cleared => style::good(format!("approved {id}:")),
            Effect::Kept(_) => style::bad(format!("not merged {id}:")),
            Effect::Signed => style::good(format!("signed {id}:")),
            Effect::Dismissed => style::strong(format!("dismissed {id}:")),
            Effect::Rejected { .. } => style::caution(format!("rejected {id}:")),
        };
        writeln!(f, "{label} {}", text::line(summary, 200))?;
        match effect {
            Effect::Merged(merged) => write_merged(f, merged),
            Effect::Kept(Regression { into, reason, output }) => {
                writeln!(f, "{into} has moved, and the merge does not pass: {}", block(reason))?;
                // The first line only names the check.
                if output.trim_end().contains('\n') {
                    writeln!(f, "\n{}\n", block(&anstream::adapter::strip_str(output).to_string()))?;
                }
                let hint = format!(
                    "Nothing was changed. Mend {into} and approve it again, or run `hookbin loop reject {id}`."
                );
                writeln!(f, "{} {hint}", style::dim("hint:"))
            }
            Effect::Labelled { labels } => {
                labels.iter().try_for_each(|it| writeln!(f, "Labelled {}", block(&it.to_string())))
            }
            Effect::Cleared => writeln!(f, "The next tick works on it.\n{} hookbin loop tick", style::dim("next:")),
            Effect::Dismissed => Ok(()),
            Effect::Signed => writeln!(f, "The loop never edits its own rules, so the change is yours to commit."),
            Effect::Rejected { item, trust: Score { skill, runs, passes, tier }, pull } => {
                writeln!(f, "The loop will not take up {item} again.")?;
                if *runs > 0 {
                    writeln!(f, "{skill} has passed {passes} of {}, and is at {tier}.", text::count(*runs, "run"))?;
                }
                pull.iter().try_for_each(|url| writeln!(f, "{} gh pr close {}", style::dim("next:"), block(url)))
            }
        }
    }
}

fn write_merged(f: &mut fmt::Formatter<'_>, Merged { into, commit, how, checkout, remote }: &Merged) -> fmt::Result {
    match how {
        How::AlreadyThere => return writeln!(f, "{into} already has it."),
        How::FastForward => write!(f, "Merged into {into}, which is now at {commit:.7}.")?,
        How::Rechecked => write!(f, "Checked again and merged into {into}, which is now at {commit:.7}.")?,
    }
    writeln!(f, "{}", if checkout.is_none() { " It is not checked out, so no file changed." } else { "" })?;
    remote.iter().try_for_each(|remote| writeln!(f, "{} git push {remote} {into}", style::dim("next:")))
}

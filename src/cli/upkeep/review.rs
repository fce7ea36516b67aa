//! A person's word to the loop: `approve`, `reject`, `clean`, `pause` and `resume`.

use std::fmt;

use super::{LoopAnswer, block};
use crate::cli::style;
use crate::error::Result;
use crate::text;
use crate::upkeep::{
    Cleaned, KeptBranch, MergeKind, Merged, PauseSwitch, Regression, RemovedBranch, ReviewEffect, Reviewed, Score,
    review,
};
use crate::work::worktree::Fetch;

pub(super) fn approve(id: &str) -> Result<LoopAnswer<Reviewed>> {
    let is_kept = |reviewed: &Reviewed| matches!(reviewed.effect, ReviewEffect::Kept(_));
    super::watched(Fetch::No, |repo, stages| review::approve(repo, id, stages), is_kept)
}

pub(super) fn approve_as_pull(id: &str) -> Result<LoopAnswer<Reviewed>> {
    super::watched(Fetch::First, |repo, _| review::approve_as_pull(repo, id), |_| false)
}

pub(super) fn reject(id: &str, reason: Option<&str>) -> Result<LoopAnswer<Reviewed>> {
    super::watched(Fetch::No, |repo, _| review::reject(repo, id, reason), |_| false)
}

impl fmt::Display for Reviewed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, summary, effect } = self;
        let label = match effect {
            ReviewEffect::Merged(_) | ReviewEffect::Labelled { .. } | ReviewEffect::Cleared => {
                style::good(format!("approved {id}:"))
            }
            ReviewEffect::Kept(_) => style::bad(format!("not merged {id}:")),
            ReviewEffect::Opened { .. } => style::good(format!("opened {id}:")),
            ReviewEffect::Signed => style::good(format!("signed {id}:")),
            ReviewEffect::Dismissed => style::strong(format!("dismissed {id}:")),
            ReviewEffect::Rejected { .. } => style::caution(format!("rejected {id}:")),
        };
        writeln!(f, "{label} {}", text::line(summary, 200))?;
        match effect {
            ReviewEffect::Merged(merged) => write_merged(f, merged),
            ReviewEffect::Kept(Regression { into, reason, output }) => {
                writeln!(f, "{into} has moved, and the merge does not pass: {}", block(reason))?;
                // The first line only names the check.
                if output.trim_end().contains('\n') {
                    writeln!(f, "\n{}\n", block(&anstream::adapter::strip_str(output).to_string()))?;
                }
                let remedy = format!("Mend {into} and approve it again, or run `hookbin loop reject {id}`.");
                writeln!(f, "{} Nothing was changed. {remedy}", style::dim("hint:"))
            }
            ReviewEffect::Opened { pull } => {
                writeln!(
                    f,
                    "{}\nA tick counts it as approved once it is merged, or as rejected if it is closed.",
                    block(pull)
                )
            }
            ReviewEffect::Labelled { labels } => {
                labels.iter().try_for_each(|it| writeln!(f, "Labelled {}", block(&it.to_string())))
            }
            ReviewEffect::Cleared => {
                writeln!(f, "The next tick works on it.\n{} hookbin loop tick", style::dim("next:"))
            }
            ReviewEffect::Dismissed => Ok(()),
            ReviewEffect::Signed => {
                writeln!(f, "The loop never edits its own rules, so the change is yours to commit.")
            }
            ReviewEffect::Rejected { item, trust: Score { skill, runs, passes, tier }, pull } => {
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
        MergeKind::AlreadyThere => return writeln!(f, "{into} already has it."),
        MergeKind::FastForward => write!(f, "Merged into {into}, which is now at {commit:.7}.")?,
        MergeKind::Rechecked => write!(f, "Checked again and merged into {into}, which is now at {commit:.7}.")?,
    }
    writeln!(f, "{}", if checkout.is_none() { " It is not checked out, so no file changed." } else { "" })?;
    remote.iter().try_for_each(|remote| writeln!(f, "{} git push {remote} {into}", style::dim("next:")))
}

impl fmt::Display for PauseSwitch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match (self.paused, self.changed) {
            (true, true) => "Paused. No tick starts work until `hookbin loop resume`.\n",
            (true, false) => "The loop was paused already.\n",
            (false, true) => "Resumed. The next tick works as usual.\n",
            (false, false) => "The loop was not paused.\n",
        })
    }
}

impl fmt::Display for Cleaned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |verb: String, what: &str, why: &str| [verb, what.to_owned(), style::dim(text::line(why, 200))];
        let removed = |what: &str, why: &str| row(style::good("removed"), what, why);
        let mut rows = Vec::new();
        if self.worktrees > 0 {
            rows.push(removed(&text::count(self.worktrees, "worktree"), "left by a run that died"));
        }
        for RemovedBranch { branch, commit, state } in &self.branches {
            rows.push(removed(branch, &format!("{state}; it was at {commit:.7}")));
        }
        rows.extend(self.kept.iter().map(|KeptBranch { branch, why }| row(style::caution("kept"), branch, why)));
        if rows.is_empty() { writeln!(f, "Nothing to clean.") } else { style::table(f, rows) }
    }
}

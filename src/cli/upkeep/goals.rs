//! `hookbin loop goals` and `hookbin loop goals add`.

use std::fmt;

use serde::Serialize;

use super::LoopAnswer;
use crate::cli::stages::Stages;
use crate::cli::style;
use crate::error::Result;
use crate::text;
use crate::upkeep::alert::silence;
use crate::upkeep::{AddedGoal, GoalRow, GoalStatus, LoopRepo, NewGoal, goal};
use crate::work::worktree::{Fetch, short};

#[derive(Debug, Serialize)]
pub struct CheckedGoals {
    base: String,
    commit: String,
    goals: Vec<GoalRow>,
}

pub(super) fn check() -> Result<LoopAnswer<CheckedGoals>> {
    let check = |repo: &LoopRepo, stages: &Stages| {
        silence::notice(&repo.log, &mut repo.log.history()?)?;
        let goals = goal::check_all(repo, stages)?;
        Ok(CheckedGoals { base: repo.base_name(), commit: repo.base.commit.clone(), goals })
    };
    super::watched(Fetch::First, check, |checked| checked.count(GoalStatus::Violated) > 0)
}

pub(super) fn add(goal: &NewGoal) -> Result<LoopAnswer<AddedGoal>> {
    super::watched(Fetch::No, |repo, stages| goal::add::add(repo, goal, stages), |added| added.reason.is_some())
}

impl CheckedGoals {
    fn count(&self, status: GoalStatus) -> usize {
        self.goals.iter().filter(|row| row.status == status).count()
    }
}

impl fmt::Display for CheckedGoals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { base, commit, goals } = self;
        if goals.is_empty() {
            return writeln!(f, "No goal is committed on {base}. `hookbin loop goals add` writes one.");
        }
        let heading = ["GOAL", "STATUS", "FIRST BAD", "WHY"].map(style::dim);
        let heading = (self.count(GoalStatus::Violated) > 0).then_some(heading);
        style::table(f, heading.into_iter().chain(goals.iter().map(row)))?;
        let (holding, watched) = (self.count(GoalStatus::Satisfied), goals.len() - self.count(GoalStatus::Retired));
        let next = if holding < watched { " `hookbin loop tick` looks for a fix." } else { "" };
        writeln!(f, "\n{holding} of {} satisfied on {base} at {}.{next}", text::count(watched, "goal"), short(commit))
    }
}

fn row(GoalRow { name, status, first_bad_commit, reason }: &GoalRow) -> [String; 4] {
    let (status, no_commit) = match status {
        GoalStatus::Satisfied => (style::good(status), ""),
        GoalStatus::Violated => (style::bad(status), "unknown"),
        GoalStatus::Retired => (style::dim(status), ""),
    };
    let commit = first_bad_commit.as_deref().map_or(no_commit, short).to_owned();
    [text::line(name, 60), status, commit, text::line(reason.as_deref().unwrap_or_default(), 160)]
}

impl fmt::Display for AddedGoal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(why) = &self.reason {
            writeln!(f, "{} {why}. Nothing was written.", style::bad("not proved:"))?;
        }
        if let Some(fix) = &self.fixed_by {
            writeln!(f, "{} it fails before {}, and holds at it", style::good("proved:"), short(fix))?;
        }
        let Some(path) = &self.path else { return Ok(()) };
        writeln!(f, "{} {path}", style::good("wrote:"))?;
        writeln!(f, "{} commit it; it runs once it is on {}", style::dim("next:"), self.base)
    }
}

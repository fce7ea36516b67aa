//! `hookbin loop goals` and `hookbin loop goals add`.

use std::fmt;

use serde::Serialize;

use super::stages::{Seen, Stages};
use crate::cli::output::{Format, Report};
use crate::cli::style;
use crate::error::{Exit, Result};
use crate::upkeep::alert::silence;
use crate::upkeep::goal::add::{self, Added, Wish};
use crate::upkeep::goal::{self, Row};
use crate::upkeep::history::goals::Status;
use crate::upkeep::log::Log;
use crate::upkeep::site::LoopRepo;
use crate::work::worktree::{Fetch, short};
use crate::{process, text};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Write a goal to loop/goals, for you to commit
    Add(AddArgs),
}

#[derive(Debug, clap::Args)]
struct AddArgs {
    /// Such as `login-works`
    name: String,
    /// One shell line that exits 0 while the goal holds. It runs at the top of the repository
    predicate: String,
    /// First prove that the predicate fails just before this commit, and holds at it
    #[arg(long, value_name = "COMMIT")]
    fixed_by: Option<String>,
    /// The predicate's time limit
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    /// Where the goal came from, such as an issue
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
    /// What should happen when it breaks. The alert and the conductor are told
    #[arg(long, value_name = "TEXT")]
    on_violation: Option<String>,
    /// When it will no longer be needed
    #[arg(long, value_name = "TEXT")]
    retire_when: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum GoalResult {
    Ok,
    Failed,
}

#[derive(Debug, Serialize)]
struct Goals {
    outcome: GoalResult,
    base: String,
    commit: String,
    goals: Vec<Row>,
    #[serde(flatten)]
    seen: Seen,
}

#[derive(Debug, Serialize)]
struct NewGoal {
    outcome: GoalResult,
    path: Option<String>,
    fixed_by: Option<String>,
    reason: Option<String>,
    #[serde(skip)]
    base: String,
    #[serde(flatten)]
    seen: Seen,
}

pub fn run(Args { command }: Args, format: Format) -> Exit {
    process::catch_interrupts();
    match command {
        None => format.answer(check()),
        Some(Command::Add(args)) => format.answer(add(args)),
    }
}

fn check() -> Result<Goals> {
    let (site, stages) = (LoopRepo::open(Log::here()?, Fetch::First)?, Stages::new());
    silence::notice(&site.log, &site.log.history()?)?;
    let goals = goal::check_all(&site, &stages)?;
    let outcome =
        if goals.iter().any(|row| row.status == Status::Violated) { GoalResult::Failed } else { GoalResult::Ok };
    Ok(Goals { outcome, base: site.base_name(), commit: site.base.commit, goals, seen: stages.finish() })
}

fn add(AddArgs { name, predicate, fixed_by, timeout, source, on_violation, retire_when }: AddArgs) -> Result<NewGoal> {
    let timeout = timeout.map(|seconds| seconds.to_string());
    let fields =
        [("timeout", timeout), ("source", source), ("on-violation", on_violation), ("retire-when", retire_when)];
    let fields = fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
    let (site, stages) = (LoopRepo::open(Log::here()?, Fetch::No)?, Stages::new());
    let (outcome, path, fixed_by, reason) = match add::add(&site, &Wish { name, predicate, fixed_by, fields }, &stages)?
    {
        Added::Written { path, fixed_by } => (GoalResult::Ok, Some(path), fixed_by, None),
        Added::Disproved(why) => (GoalResult::Failed, None, None, Some(why)),
    };
    Ok(NewGoal { outcome, path, fixed_by, reason, base: site.base_name(), seen: stages.finish() })
}

impl GoalResult {
    fn exit(self) -> Exit {
        if self == Self::Ok { Exit::Fine } else { Exit::Failed }
    }
}

impl Report for Goals {
    fn exit(&self) -> Exit {
        self.outcome.exit()
    }
}

impl Report for NewGoal {
    fn exit(&self) -> Exit {
        self.outcome.exit()
    }
}

impl fmt::Display for Goals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { base, commit, goals, .. } = self;
        if goals.is_empty() {
            return writeln!(f, "No goal is committed on {base}. `hookbin loop goals add` writes one.");
        }
        let heading = ["GOAL", "STATUS", "FIRST BAD", "WHY"].map(style::dim);
        let heading = (self.outcome == GoalResult::Failed).then_some(heading);
        style::table(f, heading.into_iter().chain(goals.iter().map(row)))?;
        let count = |status| goals.iter().filter(|row| row.status == status).count();
        let (holding, watched) = (count(Status::Satisfied), goals.len() - count(Status::Retired));
        let next = if holding < watched { " `hookbin loop tick` looks for a fix." } else { "" };
        writeln!(f, "\n{holding} of {} satisfied on {base} at {}.{next}", text::count(watched, "goal"), short(commit))
    }
}

fn row(Row { name, status, first_bad_commit, reason }: &Row) -> [String; 4] {
    let (status, no_commit) = match status {
        Status::Satisfied => (style::good(status), ""),
        Status::Violated => (style::bad(status), "unknown"),
        Status::Retired => (style::dim(status), ""),
    };
    let commit = first_bad_commit.as_deref().map_or(no_commit, short).to_owned();
    [text::line(name, 60), status, commit, text::line(reason.as_deref().unwrap_or_default(), 160)]
}

impl fmt::Display for NewGoal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(why) = &self.reason {
            writeln!(f, "{} {why}. Nothing was written.", style::bad("not proved:"))?;
        }
        if let Some(fix) = &self.fixed_by {
            writeln!(f, "{} it fails before {}, and holds at it", style::good("proved:"), short(fix))?;
        }
        let Some(path) = &self.path else { return Ok(()) };
        writeln!(
            f,
            "{} {path}\n{} commit it; it runs once it is on {}",
            style::good("wrote:"),
            style::dim("next:"),
            self.base
        )
    }
}

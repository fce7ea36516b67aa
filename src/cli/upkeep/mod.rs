//! `hookbin loop`: its commands, and the form that all their answers have.

mod audit;
mod goals;
mod queue;
mod review;
mod schedule;
mod setup;
mod status;
mod tick;
mod trust;

use std::fmt;

use serde::Serialize;

use super::output::{Format, Report};
use super::stages::{StageLog, Stages};
use super::style;
use crate::error::{Exit, Result};
use crate::redact::redact;
use crate::upkeep::optional::{ratchet, retro, spar};
use crate::upkeep::review::clean;
use crate::upkeep::{
    self, InitChoices, LoopLog, LoopRepo, LoopStatus, LoopView, NewGoal, RatchetOptions, TickOptions, pause,
};
use crate::work::worktree::Fetch;
use crate::{process, text};
use schedule::ScheduleArgs;

#[derive(Debug, clap::Subcommand)]
pub enum LoopCommand {
    /// Find the checks, prove them, and write hookbin.toml and loop/
    Init(InitChoices),
    /// Pick at most one small chore, do it in a private copy, and leave a draft
    Tick(TickOptions),
    /// Show the last tick, what waits, trust, goals, spend and the rollout
    Status,
    /// List the drafts, orders and alerts that wait for you
    Queue,
    /// Show one entry's order, diff, verdicts and cost
    Show {
        /// An id from `hookbin loop queue`, or from a tick
        id: String,
    },
    /// Merge a draft, let a queued order be worked, or dismiss an alert
    Approve {
        /// An id from `hookbin loop queue`
        id: String,
        /// Push the draft and open a pull request, in place of merging it here
        #[arg(long)]
        pr: bool,
    },
    /// Turn a draft or an order down, so that its pass is a failure and its item is not redone
    Reject {
        /// An id from `hookbin loop queue`, or from a tick
        id: String,
        /// Why. Later ticks are told
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: Option<String>,
    },
    /// Remove the loop's leftover worktrees and finished branches
    Clean,
    /// Show each skill's recent runs and its tier
    Trust,
    /// Show seven days' spend by seat
    Audit,
    /// Print, install or remove the entries that run the loop on a schedule
    Schedule(ScheduleArgs),
    /// Keep ticks from working until `resume`
    Pause {
        /// Why, for whoever reads `loop status` next
        #[arg(long, default_value = "by hand", hide_default_value = true)]
        reason: String,
    },
    /// Let ticks work again
    Resume,
    /// Check that what was fixed has stayed fixed, and find the commit that broke it
    Goals {
        #[command(subcommand)]
        command: Option<GoalsCommand>,
    },
    /// Read the week's failures, and propose up to three changes for you to sign
    Retro,
    /// Improve one measured number, keeping only the tries that gain
    Ratchet(RatchetOptions),
    /// Have one seat write a test that recent commits fail, and another fix the code
    Spar {
        /// Show the breaker at most this many of the commits since the last spar
        #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
        commits: u16,
    },
    /// Take over trust, spend and goal results from the shell-script loop
    Import,
}

#[derive(Debug, clap::Subcommand)]
pub enum GoalsCommand {
    /// Write a goal to loop/goals, for you to commit
    Add(NewGoal),
}

pub fn run(command: LoopCommand, format: Format) -> Exit {
    let noticing = || LoopView::here().map(LoopView::noticing_silence);
    match command {
        LoopCommand::Init(choices) => format.answer(ok(upkeep::init::run(choices, &Stages::new()))),
        LoopCommand::Tick(options) => format.answer(tick::watch(|it| Ok((upkeep::tick::run(options, it), ())))),
        LoopCommand::Retro => format.answer(tick::watch(|it| Ok(retro::run(it)))),
        LoopCommand::Ratchet(options) => format.answer(tick::watch(|it| ratchet::run(options, it))),
        LoopCommand::Spar { commits } => format.answer(tick::watch(|it| Ok((spar::run(commits.into(), it), ())))),
        LoopCommand::Status => format.answer(ok(noticing().map(|view| LoopStatus::of(&view)))),
        LoopCommand::Queue => format.answer(viewed(noticing(), queue::run)),
        LoopCommand::Show { id } => format.answer(viewed(LoopView::here(), |view| queue::show(&id, view))),
        LoopCommand::Trust => format.answer(viewed(LoopView::here(), trust::run)),
        LoopCommand::Audit => format.answer(viewed(LoopView::here(), audit::run)),
        LoopCommand::Approve { id, pr: false } => format.answer(review::approve(&id)),
        LoopCommand::Approve { id, pr: true } => format.answer(review::approve_as_pull(&id)),
        LoopCommand::Reject { id, reason } => format.answer(review::reject(&id, reason.as_deref())),
        LoopCommand::Clean => format.answer(ok(LoopRepo::here(Fetch::No).and_then(|repo| clean::run(&repo)))),
        LoopCommand::Import => format.answer(ok(LoopLog::here().and_then(|log| upkeep::import::run(&log)))),
        LoopCommand::Pause { reason } => format.answer(ok(LoopLog::here().and_then(|log| pause::pause(&log, &reason)))),
        LoopCommand::Resume => format.answer(ok(LoopLog::here().and_then(|log| pause::resume(&log)))),
        LoopCommand::Schedule(args) => format.answer(ok(schedule::run(args))),
        LoopCommand::Goals { command: None } => format.answer(goals::check()),
        LoopCommand::Goals { command: Some(GoalsCommand::Add(goal)) } => format.answer(goals::add(&goal)),
    }
}

/// A report that is no tick's, with the `outcome` that every loop command prints.
#[derive(Debug, Serialize)]
struct LoopAnswer<R> {
    outcome: &'static str,
    #[serde(flatten)]
    report: R,
    #[serde(flatten)]
    stages: Option<StageLog>,
    /// What keeps a view from being whole or up to date.
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<Vec<String>>,
}

const OK: &str = "ok";

fn ok<R>(report: Result<R>) -> Result<LoopAnswer<R>> {
    Ok(LoopAnswer { outcome: OK, report: report?, stages: None, warnings: None })
}

fn viewed<R>(view: Result<LoopView>, report: impl FnOnce(&LoopView) -> Result<R>) -> Result<LoopAnswer<R>> {
    let view = view?;
    ok(report(&view)).map(|answer| LoopAnswer { warnings: Some(view.warnings), ..answer })
}

/// Shows the stages of `work`, which can be interrupted and can fail.
fn watched<R>(
    fetch: Fetch,
    work: impl FnOnce(&LoopRepo, &Stages) -> Result<R>,
    has_failed: impl Fn(&R) -> bool,
) -> Result<LoopAnswer<R>> {
    process::catch_interrupts();
    let (repo, stages) = (LoopRepo::here(fetch)?, Stages::new());
    let report = work(&repo, &stages)?;
    let outcome = if has_failed(&report) { "failed" } else { OK };
    Ok(LoopAnswer { outcome, report, stages: Some(stages.finish()), warnings: None })
}

impl<R: Serialize + fmt::Display> Report for LoopAnswer<R> {
    fn exit(&self) -> Exit {
        if self.outcome == OK { Exit::Fine } else { Exit::Failed }
    }
}

impl<R: fmt::Display> fmt::Display for LoopAnswer<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for warning in self.warnings.iter().flatten() {
            writeln!(f, "{} {}\n", style::caution("warning:"), text::line(warning, 600))?;
        }
        self.report.fmt(f)
    }
}

/// Many lines that a model or a check wrote, redacted and unable to steer a terminal.
fn block(text: &str) -> String {
    let text = redact(text.trim_end());
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

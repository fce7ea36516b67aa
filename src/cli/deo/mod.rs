//! `hookbin deo`: a goal split into tasks, each at the effort that it deserves.

mod chat;
mod effort;
mod screen;
mod summary;
mod transcripts;

use std::path::PathBuf;

use super::output::Format;
use crate::deo::archive::{Archive, RunStore};
use crate::deo::event::{Driver, Limits};
use crate::deo::headless::{self, Until};
use crate::deo::start::{self, Request};
use crate::error::{Exit, Result};
use crate::folders;
use screen::Screen;
use summary::Summary;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Plan a goal and carry it out, on a branch of its own
    Run(RunArgs),
    /// Show each task's state, effort and cost
    Status(Which),
    /// Carry on with a run that was stopped, killed or only planned
    Resume {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        limits: LimitArgs,
    },
    /// Set the effort of a task, a swarm or all, from their next dispatch
    Effort(effort::Args),
    /// For the /deo skill: start a run in this chat, with the goal on standard input
    Start(chat::StartArgs),
    /// For the /deo skill: run the gates that are due, and list the agents to dispatch
    Next(chat::NextArgs),
    /// For the /deo skill: enter an agent's last message, from standard input
    Record(chat::RecordArgs),
}

#[derive(Debug, clap::Args)]
pub struct RunArgs {
    /// What you want, in your own words
    #[arg(required_unless_present = "plan")]
    goal: Vec<String>,
    /// Stop once PLAN.json is written, so that you can edit it
    #[arg(long)]
    plan_only: bool,
    /// Use this plan, and call no planner
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// The model of every agent [default: deo.model, fable]
    #[arg(long)]
    model: Option<String>,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Debug, clap::Args)]
pub struct Which {
    /// The run [default: the latest]
    run_id: Option<String>,
}

#[derive(Debug, clap::Args)]
pub struct LimitArgs {
    /// How many tasks may be under way at once [default: deo.jobs, 3]
    #[arg(long, short, value_name = "N", value_parser = jobs)]
    jobs: Option<usize>,
    /// What the whole run may spend [default: deo.budget_usd, 50]
    #[arg(long, value_name = "USD", value_parser = dollars)]
    budget: Option<f64>,
    /// What one call may spend [default: deo.cap_usd, 8]
    #[arg(long, value_name = "USD", value_parser = dollars)]
    cap: Option<f64>,
}

impl From<LimitArgs> for Limits {
    fn from(LimitArgs { jobs, budget, cap }: LimitArgs) -> Self {
        Self { jobs, budget_usd: budget, cap_usd: cap }
    }
}

pub fn run(command: Command, format: Format) -> Exit {
    match command {
        Command::Run(args) => format.answer(begin(args)),
        Command::Status(which) => format.answer(status(which)),
        Command::Resume { which, limits } => format.answer(resume(which, limits)),
        Command::Effort(args) => format.answer(effort::run(args)),
        Command::Start(args) => format.answer(chat::start(args)),
        Command::Next(args) => format.answer(chat::next(args)),
        Command::Record(args) => format.answer(chat::record(args)),
    }
}

fn begin(RunArgs { goal, plan_only, plan, model, limits }: RunArgs) -> Result<Summary> {
    let screen = Screen::new();
    let request = Request { goal: goal.join(" "), plan, model, limits: limits.into(), driver: Driver::Headless };
    let engine = start::new(request, &screen)?;
    screen.announce(&engine.store.id);
    headless::drive(&engine, if plan_only { Until::Planned } else { Until::Ended }).map(Summary::of_ending)
}

fn resume(Which { run_id }: Which, limits: LimitArgs) -> Result<Summary> {
    let screen = Screen::new();
    let engine = start::again(run_id.as_deref(), Driver::Headless, limits.into(), &screen)?;
    screen.announce(&engine.store.id);
    headless::drive(&engine, Until::Ended).map(Summary::of_ending)
}

fn status(Which { run_id }: Which) -> Result<Summary> {
    find(run_id.as_deref())?.report().map(Summary::of_look)
}

fn find(id: Option<&str>) -> Result<RunStore> {
    Archive::around(&folders::current()?)?.find(id)
}

fn jobs(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&jobs| jobs > 0).ok_or("give a whole number, at least 1")
}

fn dollars(text: &str) -> Result<f64, &'static str> {
    let amount = text.trim_start_matches('$').parse().ok();
    amount.filter(|usd| (0.0..f64::INFINITY).contains(usd)).ok_or("give dollars, such as 20")
}

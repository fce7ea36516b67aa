//! `hookbin deo`: a goal split into tasks, each at the effort that it deserves.

mod chat;
mod effort;
mod summary;
mod transcripts;

use std::path::{Path, PathBuf};

use super::output::Format;
use super::stages::Stages;
use super::{record_checks, style};
use crate::deo::{
    Driver, Engine, Limits, Observer, ProjectRuns, RunReport, RunRequest, RunStore, Until, headless, start,
};
use crate::error::{Exit, Result};
use crate::folders;
use crate::gate::pipeline::CheckRun;
use crate::repo::Snapshot;
use crate::work::Watcher;
use effort::EffortArgs;
use summary::RunSummary;

#[derive(Debug, clap::Subcommand)]
pub enum DeoCommand {
    /// Plan a goal and carry it out, on a branch of its own
    Run(RunArgs),
    /// Show each task's state, effort and cost
    Status {
        /// The run [default: the latest]
        run_id: Option<String>,
    },
    /// Carry on with a run that was stopped, killed or only planned
    Resume {
        /// The run [default: the latest]
        run_id: Option<String>,
        #[command(flatten)]
        limits: Limits,
    },
    /// Set the effort of a task, a swarm or all, from their next dispatch
    Effort(EffortArgs),
    /// For the /deo skill: start a run in this chat, with the goal on standard input
    Start(chat::StartArgs),
    /// For the /deo skill: run the gates that are due, and list the agents to dispatch
    Next {
        /// The run [default: the latest]
        #[arg(long, value_name = "RUN_ID")]
        run: Option<String>,
        /// The user asked to carry on, so tasks that were given up get new tries
        #[arg(long)]
        resume: bool,
    },
    /// For the /deo skill: enter an agent's last message, from standard input
    Record {
        /// The job, as `next` named it
        job: String,
        /// The run [default: the latest]
        #[arg(long, value_name = "RUN_ID")]
        run: Option<String>,
    },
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
    limits: Limits,
}

pub fn run(command: DeoCommand, format: Format) -> Exit {
    match command {
        DeoCommand::Run(args) => format.answer(begin(args)),
        DeoCommand::Status { run_id } => format.answer(find(run_id).and_then(|it| RunSummary::of_store(&it))),
        DeoCommand::Resume { run_id, limits } => format.answer(resume(run_id.as_deref(), limits)),
        DeoCommand::Effort(args) => format.answer(effort::run(args)),
        DeoCommand::Start(args) => format.answer(chat::start(args)),
        DeoCommand::Next { run, resume } => format.answer(chat::next(run.as_deref(), resume)),
        DeoCommand::Record { job, run } => format.answer(chat::record(job, run.as_deref())),
    }
}

fn begin(RunArgs { goal, plan_only, plan, model, limits }: RunArgs) -> Result<RunSummary> {
    let request = RunRequest { goal: goal.join(" "), plan, model, limits, driver: Driver::Headless };
    let stages = &Stages::new();
    drive(&start::new(request, stages)?, stages, if plan_only { Until::Planned } else { Until::Ended })
}

fn resume(run_id: Option<&str>, limits: Limits) -> Result<RunSummary> {
    let stages = &Stages::new();
    drive(&start::again(run_id, Driver::Headless, limits, stages)?, stages, Until::Ended)
}

fn drive(engine: &Engine, stages: &Stages, until: Until) -> Result<RunSummary> {
    stages.progress.say(&style::strong(format!("DEO run {}", engine.store.id)));
    headless::drive(engine, until)?;
    RunSummary::of_ending(&engine.store)
}

fn find(run_id: Option<String>) -> Result<RunStore> {
    ProjectRuns::around(&folders::current()?)?.find(run_id.as_deref())
}

impl Observer for Stages {
    fn milestone(&self, report: &RunReport) {
        self.progress.say(&style::strong(format!("Progress: {}", report.tally())));
        for row in report.done() {
            self.progress.say(&format!("  {} {}: {}", row.id, row.title, style::dim(row.evidence().join("; "))));
        }
    }

    fn checked_in_place(&self, root: &Path, before: &Snapshot, runs: &[CheckRun]) {
        if let Err(error) = record_checks::tell_the_chat(root, before, runs) {
            self.warn(&format!("this chat's ledger lacks these checks: {error}"));
        }
    }
}

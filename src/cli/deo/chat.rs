//! `hookbin deo start`, `next` and `record`, which the `/deo` skill calls.

use std::fmt;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::screen::Screen;
use super::summary::Summary;
use super::transcripts;
use crate::cli::output::Report;
use crate::deo::Brief;
use crate::deo::chat::{self, Next};
use crate::deo::engine::Engine;
use crate::deo::event::{Driver, Limits};
use crate::deo::start::{self, Request};
use crate::error::{At, Exit, Result};
use crate::text;
use crate::work::seat::prompt;

#[derive(Debug, clap::Args)]
pub struct StartArgs {
    /// Use this plan, and dispatch no planner
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// The model of every agent [default: deo.model, fable]
    #[arg(long)]
    model: Option<String>,
    /// How many tasks may be under way at once [default: deo.jobs, 3]
    #[arg(long, value_name = "N", value_parser = super::jobs)]
    jobs: Option<usize>,
}

#[derive(Debug, clap::Args)]
pub struct NextArgs {
    /// The run [default: the latest]
    #[arg(long, value_name = "RUN_ID")]
    run: Option<String>,
    /// The user asked to carry on, so tasks that were given up get new tries
    #[arg(long)]
    resume: bool,
}

#[derive(Debug, clap::Args)]
pub struct RecordArgs {
    /// The job, as `next` named it
    job: String,
    /// The run [default: the latest]
    #[arg(long, value_name = "RUN_ID")]
    run: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Answer {
    Dispatch { run_id: String, dispatch: Vec<Brief> },
    Recorded { run_id: String, recorded: String, still_out: Vec<String> },
    Ended(Box<Summary>),
}

pub fn start(StartArgs { plan, model, jobs }: StartArgs) -> Result<Answer> {
    let request =
        Request { goal: input()?, plan, model, limits: Limits { jobs, ..Limits::default() }, driver: Driver::Chat };
    advance(&start::new(request, &Screen::new())?)
}

pub fn next(NextArgs { run, resume }: NextArgs) -> Result<Answer> {
    let screen = Screen::new();
    advance(&match resume {
        true => start::again(run.as_deref(), Driver::Chat, Limits::default(), &screen)?,
        false => start::existing(run.as_deref(), Driver::Chat, &screen)?,
    })
}

pub fn record(RecordArgs { job, run }: RecordArgs) -> Result<Answer> {
    let (said, screen) = (input()?, Screen::new());
    let engine = start::existing(run.as_deref(), Driver::Chat, &screen)?;
    if let Some(report) = chat::stop_if_swapped(&engine, transcripts::served_since)? {
        return Ok(Answer::Ended(Box::new(Summary::of_ending(report))));
    }
    chat::record(&engine, &job, &said)?;
    let still_out = chat::still_out(&engine)?;
    Ok(Answer::Recorded { run_id: engine.store.id.clone(), recorded: job, still_out })
}

fn advance(engine: &Engine) -> Result<Answer> {
    Ok(match chat::next(engine)? {
        Next::Dispatch(dispatch) => Answer::Dispatch { run_id: engine.store.id.clone(), dispatch },
        Next::Ended(report) => Answer::Ended(Box::new(Summary::of_ending(*report))),
    })
}

fn input() -> Result<String> {
    let (name, mut bytes) = (Path::new("standard input"), Vec::new());
    if !io::stdin().is_terminal() {
        io::stdin().read_to_end(&mut bytes).at("read", name)?;
    }
    text::decode(&bytes, name)
}

impl Report for Answer {
    fn exit(&self) -> Exit {
        if let Self::Ended(summary) = self { summary.exit() } else { Exit::Fine }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ended(summary) => summary.fmt(f),
            Self::Recorded { recorded, still_out, .. } => match still_out.as_slice() {
                [] => writeln!(f, "Recorded {recorded}. No job is out, so ask what is next."),
                jobs => writeln!(f, "Recorded {recorded}. Record {} before you ask what is next.", jobs.join(", ")),
            },
            Self::Dispatch { run_id, dispatch } => {
                writeln!(f, "Run {run_id} has {} to dispatch.\n", text::count(dispatch.len(), "job"))?;
                dispatch.iter().try_for_each(
                    |Brief { job, description, subagent_type, model, effort, prompt, .. }| {
                        let arguments = format!("subagent_type: {subagent_type}\nmodel: {model}\neffort: {effort}");
                        f.write_str(&prompt::section(
                            &format!("Job {job}"),
                            format!("description: {description}\n{arguments}"),
                        ))?;
                        f.write_str(&prompt::data(&format!("Prompt of {job}"), prompt))
                    },
                )
            }
        }
    }
}

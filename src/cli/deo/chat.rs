//! `hookbin deo start`, `next` and `record`, which the `/deo` skill calls.

use std::fmt;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::summary::RunSummary;
use super::transcripts;
use crate::cli::output::Report;
use crate::cli::stages::Stages;
use crate::deo::{Brief, Driver, Engine, Limits, RunRequest, chat, limits, start};
use crate::error::{At, Exit, Result};
use crate::text;
use crate::work::prompt::{data, section};

#[derive(Debug, clap::Args)]
pub struct StartArgs {
    /// Use this plan, and dispatch no planner
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// The model of every agent [default: deo.model, fable]
    #[arg(long)]
    model: Option<String>,
    /// How many tasks may be under way at once [default: deo.jobs, 3]
    #[arg(long, value_name = "N", value_parser = limits::jobs)]
    jobs: Option<usize>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum ChatAnswer {
    Dispatch { run_id: String, dispatch: Vec<Brief> },
    Recorded { run_id: String, recorded: String, still_out: Vec<String> },
    Ended(Box<RunSummary>),
}

pub fn start(StartArgs { plan, model, jobs }: StartArgs) -> Result<ChatAnswer> {
    let request =
        RunRequest { goal: input()?, plan, model, limits: Limits { jobs, ..Limits::default() }, driver: Driver::Chat };
    advance(&start::new(request, &Stages::new())?)
}

pub fn next(run: Option<&str>, resume: bool) -> Result<ChatAnswer> {
    let stages = Stages::new();
    advance(&match resume {
        true => start::again(run, Driver::Chat, Limits::default(), &stages)?,
        false => start::existing(run, Driver::Chat, &stages)?,
    })
}

pub fn record(job: String, run: Option<&str>) -> Result<ChatAnswer> {
    let (said, stages) = (input()?, Stages::new());
    let engine = start::existing(run, Driver::Chat, &stages)?;
    if chat::stop_if_swapped(&engine, transcripts::served_since)? {
        return ended(&engine);
    }
    chat::record(&engine, &job, &said)?;
    let still_out = chat::still_out(&engine)?;
    Ok(ChatAnswer::Recorded { run_id: engine.store.id.clone(), recorded: job, still_out })
}

fn advance(engine: &Engine) -> Result<ChatAnswer> {
    let dispatch = chat::next(engine)?;
    if dispatch.is_empty() {
        ended(engine)
    } else {
        Ok(ChatAnswer::Dispatch { run_id: engine.store.id.clone(), dispatch })
    }
}

fn ended(engine: &Engine) -> Result<ChatAnswer> {
    Ok(ChatAnswer::Ended(Box::new(RunSummary::of_ending(&engine.store)?)))
}

fn input() -> Result<String> {
    let (name, mut bytes) = (Path::new("standard input"), Vec::new());
    if !io::stdin().is_terminal() {
        io::stdin().read_to_end(&mut bytes).at("read", name)?;
    }
    text::decode(&bytes, name)
}

impl Report for ChatAnswer {
    fn exit(&self) -> Exit {
        if let Self::Ended(summary) = self { summary.exit() } else { Exit::Fine }
    }
}

impl fmt::Display for ChatAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ended(summary) => summary.fmt(f),
            Self::Recorded { recorded, still_out, .. } => match still_out.as_slice() {
                [] => writeln!(f, "Recorded {recorded}. No job is out, so ask what is next."),
                jobs => writeln!(f, "Recorded {recorded}. Record {} before you ask what is next.", jobs.join(", ")),
            },
            Self::Dispatch { run_id, dispatch } => {
                writeln!(f, "Run {run_id} has {} to dispatch.\n", text::count(dispatch.len(), "job"))?;
                for Brief { job, description, subagent_type, model, effort, prompt, .. } in dispatch {
                    let agent = format!("subagent_type: {subagent_type}\nmodel: {model}\neffort: {effort}");
                    f.write_str(&section(&format!("Job {job}"), format!("description: {description}\n{agent}")))?;
                    f.write_str(&data(&format!("Prompt of {job}"), prompt))?;
                }
                Ok(())
            }
        }
    }
}

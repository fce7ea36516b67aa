//! `hookbin deo effort`.

use std::fmt;

use serde::Serialize;

use super::summary;
use crate::cli::output::Report;
use crate::deo::effort::Level;
use crate::deo::event::Scope;
use crate::deo::report::Row;
use crate::error::Result;
use crate::text;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A task's id, a swarm's name, or `all` (also `전체`)
    target: String,
    #[arg(ignore_case = true)]
    level: Level,
    /// The run [default: the latest]
    #[arg(long, value_name = "RUN_ID")]
    run: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Set {
    run_id: String,
    scope: Scope,
    effort: Level,
    tasks: Vec<Row>,
}

pub fn run(Args { target, level, run }: Args) -> Result<Set> {
    let store = super::find(run.as_deref())?;
    let scope = store.set_effort(&target, level)?;
    Ok(Set { tasks: store.report()?.tasks, run_id: store.id, scope, effort: level })
}

impl Report for Set {}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let who = match &self.scope {
            Scope::Task(id) => id.clone(),
            Scope::Swarm(name) => format!("The swarm {}", text::line(name, 80)),
            Scope::All => "Every task with no override of its own".to_owned(),
        };
        writeln!(f, "{who} gets {} from its next dispatch in run {}.", self.effort, self.run_id)?;
        summary::write_tasks(f, &self.tasks)
    }
}

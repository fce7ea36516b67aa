//! `hookbin deo effort`.

use std::fmt;

use serde::Serialize;

use super::summary;
use crate::cli::output::Report;
use crate::deo::{EffortLevel, EffortScope, TaskRow};
use crate::error::Result;
use crate::text;

#[derive(Debug, clap::Args)]
pub struct EffortArgs {
    /// A task's id, a swarm's name, or `all` (also `전체`)
    target: String,
    #[arg(ignore_case = true)]
    level: EffortLevel,
    /// The run [default: the latest]
    #[arg(long, value_name = "RUN_ID")]
    run: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct EffortSet {
    run_id: String,
    scope: EffortScope,
    effort: EffortLevel,
    tasks: Vec<TaskRow>,
}

pub fn run(EffortArgs { target, level, run }: EffortArgs) -> Result<EffortSet> {
    let store = super::find(run)?;
    let scope = store.set_effort(&target, level)?;
    Ok(EffortSet { tasks: store.report()?.tasks, run_id: store.id, scope, effort: level })
}

impl Report for EffortSet {}

impl fmt::Display for EffortSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let who = match &self.scope {
            EffortScope::Task(id) => id.clone(),
            EffortScope::Swarm(name) => format!("The swarm {}", text::line(name, 80)),
            EffortScope::All => "Every task with no override of its own".to_owned(),
        };
        writeln!(f, "{who} gets {} from its next dispatch in run {}.", self.effort, self.run_id)?;
        summary::write_tasks(f, &self.tasks)
    }
}

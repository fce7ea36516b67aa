//! A cheap seat carries out the order in a private copy, and the result is frozen.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Attempt, Baseline, Job};
use crate::config::{Role, Seat};
use crate::upkeep::prompt;
use crate::upkeep::shift::fault::Fault;
use crate::upkeep::shift::{Gist, LoopSession, Question};
use crate::work::seat::{Answer, Failure, Tools};
use crate::work::workbench;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Report {
    blocked: bool,
    reason: String,
}

/// What a seat that edits files is given.
pub struct Brief<'a> {
    /// The seat has the worker's settings, under this name.
    pub instructions: prompt::Instructions,
    /// The commit that its copy holds.
    pub from: &'a str,
    pub task: &'a str,
    pub checks: &'a [String],
    /// What it may run besides the checks.
    pub commands: &'a [String],
}

pub(super) fn in_a_copy(shift: &LoopSession, job: &Job, baseline: &Baseline) -> Result<Attempt<String>, Fault> {
    let (task, commands) = (&prompt::section("The order", job.order), &job.skill.commands);
    let brief = Brief { instructions: prompt::WORKER, from: &baseline.commit, task, checks: job.checks, commands };
    edit(shift, &brief, baseline)
}

/// The frozen tree.
pub fn edit(shift: &LoopSession, brief: &Brief, baseline: &Baseline) -> Result<Attempt<String>, Fault> {
    let copy = shift.workshop.prepare("work", brief.from)?;
    let commands = &[brief.checks, brief.commands].concat();
    let prompt = [
        brief.task.to_owned(),
        prompt::section("The project's checks", prompt::list(brief.checks)),
        prompt::section("Other commands that you may run", prompt::list(brief.commands)),
        prompt::section("Checks that already fail", prompt::list(workbench::describe_red(&baseline.evidence))),
    ];
    let report = shift.ask(&Question {
        seat: Seat { name: brief.instructions.name.to_owned(), ..shift.site.settings.seats.seat(Role::Worker) },
        instructions: brief.instructions,
        place: Some((copy.path(), Tools::Worker { commands, cell: &shift.workshop.sandbox.around(copy.room()) })),
        prompt: &prompt.concat(),
    });
    match report {
        Ok(Report { blocked: true, reason }) => Ok(Attempt::Blocked(reason)),
        // The files are the work, so a worker that only fumbles its sign-off is still judged on them.
        Ok(_) | Err(Fault::Seat { failure: Failure::Unusable { .. }, .. }) => Ok(Attempt::Done(copy.freeze()?)),
        Err(fault) => Err(fault),
    }
}

impl Answer for Report {
    fn schema() -> Value {
        prompt::schema(json!({ "blocked": { "type": "boolean" }, "reason": { "type": "string" } }))
    }
}

impl Gist for Report {
    fn gist(&self) -> (bool, String) {
        (!self.blocked, if self.blocked { "blocked" } else { "finished" }.to_owned())
    }
}

//! A cheap seat carries out the order in a private copy, and the result is frozen.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Attempt, Baseline, Job};
use crate::config::Role;
use crate::maintenance::fault::Fault;
use crate::maintenance::prompt;
use crate::maintenance::shift::{Gist, Question, Shift};
use crate::seat::{Answer, Failure, Tools};
use crate::text;
use crate::verify::evidence::Evidence;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Report {
    blocked: bool,
    reason: String,
}

/// The frozen tree.
pub(super) fn in_a_copy(shift: &Shift, job: &Job, baseline: &Baseline) -> Result<Attempt<String>, Fault> {
    let copy = shift.workshop.prepare("work", &baseline.commit)?;
    let commands = &[job.checks, &job.skill.commands].concat();
    let describe =
        |seen: &Evidence| format!("{} {} {}", seen.check.command, seen.outcome, text::some(seen.failing(), 10));
    let prompt = [
        prompt::section("The order", job.order),
        prompt::section("The project's checks", prompt::list(job.checks)),
        prompt::section("Other commands that you may run", prompt::list(&job.skill.commands)),
        prompt::section("Checks that already fail", prompt::list(baseline.red().map(describe))),
    ];
    let report = shift.ask(&Question {
        seat: shift.site.settings.seats.seat(Role::Worker),
        instructions: prompt::WORKER,
        place: Some((copy.path(), Tools::Worker { commands, sandbox: &shift.workshop.sandbox })),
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
    fn schema() -> Option<Value> {
        prompt::schema(json!({ "blocked": { "type": "boolean" }, "reason": { "type": "string" } }))
    }
}

impl Gist for Report {
    fn gist(&self) -> (bool, String) {
        (!self.blocked, if self.blocked { "blocked" } else { "finished" }.to_owned())
    }
}

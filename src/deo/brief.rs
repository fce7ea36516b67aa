//! What each agent is told. Its standing instructions are its file in agents/, in a chat and headless alike.

use serde::Serialize;

use super::{
    AgentJob, DeoRun, Driver, EffortAdvice, EffortLevel, Engine, PlanTask, RunEvent, TrackedTask, WorkEvidence, claim,
    effort,
};
use crate::error::Result;
use crate::journal::{digest, write_whole};
use crate::redact::redact;
use crate::text;
use crate::work::checks::describe_red;
use crate::work::prompt::{data, list, section};
use crate::work::proving::gaps_section;

/// Past this a verifier reads the files instead.
const LONGEST_PATCH: usize = 200_000;
/// A chat's main agent types out every prompt, so a longer patch goes in a file.
const LONGEST_TYPED_PATCH: usize = 4000;
const LONGEST_OLD_PATCH: usize = 20_000;

#[derive(Clone, Copy, Debug)]
pub struct Agent {
    pub name: &'static str,
    file: &'static str,
}

pub const PLANNER: Agent = Agent { name: "deo-planner", file: include_str!("../../agents/deo-planner.md") };
pub const EXECUTOR: Agent = Agent { name: "deo-executor", file: include_str!("../../agents/deo-executor.md") };
pub const VERIFIER: Agent = Agent { name: "deo-verifier", file: include_str!("../../agents/deo-verifier.md") };

impl Agent {
    pub fn of(job: &AgentJob) -> Self {
        match job {
            AgentJob::Plan => PLANNER,
            AgentJob::Execute(_) => EXECUTOR,
            AgentJob::Verify(_) | AgentJob::Final => VERIFIER,
        }
    }

    /// Its file without the front matter.
    pub fn instructions(self) -> &'static str {
        self.file.split_once("\n---").map_or(self.file, |(_, body)| body).trim()
    }
}

/// One job, in the words of the Agent tool's arguments.
#[derive(Debug, Serialize)]
pub struct Brief {
    pub job: String,
    pub description: String,
    pub subagent_type: String,
    pub model: String,
    pub effort: EffortLevel,
    pub prompt: String,
    /// The content that the agent is to see.
    #[serde(skip)]
    pub(super) content: String,
}

impl Engine<'_> {
    /// Hands out `job`, at the effort that is in force now.
    pub(super) fn dispatch(&self, job: &AgentJob, driver: Driver) -> Result<Brief> {
        let run = &self.store.run()?;
        let (effort, content, description, prompt) = match job {
            AgentJob::Plan => (effort::PLANNER, self.location.now(run)?, "Plan the work".to_owned(), planning(run)),
            AgentJob::Execute(id) => {
                let tracked = run.task(id)?;
                // In place a failed try's files stay, and are part of the work.
                let kept = tracked.from.clone().filter(|_| run.is_in_place());
                let from = kept.map_or_else(|| self.location.now(run), Ok)?;
                (run.next_level(tracked), from, tracked.task.name(), self.executing(run, tracked))
            }
            AgentJob::Verify(id) => {
                let TrackedTask { task, from, proof, .. } = run.task(id)?;
                let proof = proof.clone().unwrap_or_default();
                let work = self.evidence(from.as_deref().unwrap_or_default(), &proof, &task.files, driver)?;
                let prompt = order(task) + &section("The goal that it serves", &run.terms.goal) + &work;
                (effort::VERIFIER, proof.content, format!("Verify: {}", task.name()), prompt)
            }
            AgentJob::Final => {
                let proof = run.whole.clone().unwrap_or_default();
                let prompt = judging_whole(run) + &self.evidence(run.first_content(), &proof, &[], driver)?;
                (effort::FINAL_GATE, proof.content, "Judge the whole".to_owned(), prompt)
            }
        };
        let from = matches!(job, AgentJob::Execute(_)).then(|| content.clone());
        self.store.record(RunEvent::Dispatched { job: job.clone(), level: effort, from })?;
        let EffortAdvice { steering, self_check, .. } = effort.row();
        Ok(Brief {
            job: job.to_string(),
            description,
            subagent_type: format!("{}:{}", env!("CARGO_PKG_NAME"), Agent::of(job).name),
            model: run.terms.model.clone(),
            effort,
            prompt: prompt + section("Effort", format!("{steering} {self_check}")).trim_end(),
            content,
        })
    }

    fn executing(&self, run: &DeoRun, tracked: &TrackedTask) -> String {
        let task = &tracked.task;
        let earlier = task.depends_on.iter().filter_map(|id| run.task(id).ok());
        let notes: Vec<String> =
            earlier.map(|it| format!("{} ({}): {}", it.task.id, it.task.name(), it.notes)).collect();
        let red = describe_red(run.on_base());
        let unless_empty =
            |title, items: &[String]| if items.is_empty() { String::new() } else { section(title, list(items)) };
        [
            order(task),
            unless_empty("Your files", &task.files),
            self.feedback(run, tracked),
            section("The goal that it serves", &run.terms.goal),
            unless_empty("Notes from the tasks before yours", &notes),
            section("The project's checks", list(self.checks(run))),
            unless_empty("Checks that failed before any work", &red),
        ]
        .concat()
    }

    fn feedback(&self, run: &DeoRun, tracked: &TrackedTask) -> String {
        let Some(last) = tracked.setbacks.last() else { return String::new() };
        let mut parts = vec![section("Why earlier tries failed", list(tracked.setbacks.iter().map(|it| &it.why)))];
        parts.extend((!last.output.is_empty()).then(|| data("What the checks printed", &last.output)));
        if run.is_in_place() {
            parts.push(section("The last try", "Its files are still there. Mend or undo them."));
        } else if let Some(result) = &tracked.result
            && let Ok(diff) = self.location.diff(&format!("{result}^"), result)
            && !diff.patch.is_empty()
        {
            parts.push(data("The last try, which is not in your copy", text::clip(&diff.patch, LONGEST_OLD_PATCH)));
        }
        parts.concat()
    }

    /// The work as a verifier sees it: what is on disk and what the checks showed, and none of the executor's words.
    fn evidence(&self, from: &str, proof: &WorkEvidence, files: &[String], driver: Driver) -> Result<String> {
        let artifacts = proof.artifacts.iter().map(|artifact| match claim::cover(files, &artifact.path) {
            true => artifact.to_string(),
            false => format!("{artifact}, which is not among the task's files"),
        });
        let checks = match proof.checks.as_slice() {
            [] => "This project has none, so you are the only judge.".to_owned(),
            lines => list(lines),
        };
        let patch = self.location.diff(from, &proof.content)?.patch;
        let patch = text::clip(&redact(&patch), LONGEST_PATCH);
        let changes = if driver == Driver::Chat && patch.len() > LONGEST_TYPED_PATCH {
            let file = self.store.folder.join(format!("{}.diff", digest(patch.as_bytes())));
            write_whole(&file, patch.as_bytes())?;
            section("The changes", format!("Read them in {}", file.display()))
        } else {
            data("The changes", patch)
        };
        Ok(section("The artifacts", list(artifacts))
            + &section("What the project's checks showed", checks)
            + &gaps_section(proof.proven.as_ref())
            + &changes)
    }
}

fn order(task: &PlanTask) -> String {
    section(&format!("Task {}", task.id), &task.spec) + &section("Done when", list(&task.done_when))
}

fn planning(run: &DeoRun) -> String {
    let mut parts = vec![section("The goal", &run.terms.goal)];
    if run.terms.asked_in.components().next().is_some() {
        parts.push(section("The folder in which it was asked", run.terms.asked_in.display()));
    }
    parts.push(section("The effort levels", EffortLevel::table()));
    parts.extend(run.rejected_plans.last().map(|faults| section("What was wrong with the last plan", list(faults))));
    parts.concat()
}

fn judging_whole(run: &DeoRun) -> String {
    let tasks = run.tasks.iter().map(|TrackedTask { task, .. }| {
        format!("{} ({}). Done when: {}", task.id, task.name(), task.done_when.join("; "))
    });
    section("The goal, to be judged as a whole", &run.terms.goal)
        + &section("The tasks that it was split into", list(tasks))
}

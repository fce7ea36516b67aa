//! A run as people see it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::{
    AgentJob, Artifact, DeoRun, Driver, EffortLevel, RunEnding, RunOutcome, RunStore, TaskStage, TrackedTask,
    WorkEvidence, claim,
};
use crate::syntax::role;
use crate::text;
use crate::work::seat::{Denial, total_usd};

#[derive(Debug, Serialize)]
pub struct RunReport {
    pub run_id: String,
    #[serde(flatten)]
    pub ending: RunEnding,
    pub goal: String,
    pub model: String,
    pub driver: Driver,
    pub branch: Option<String>,
    pub base: Option<String>,
    pub in_place: bool,
    /// False when the project has no checks, so that the verifiers alone judge.
    pub checked: bool,
    /// Where the work is, and what judged it.
    pub label: String,
    pub tasks: Vec<TaskRow>,
    /// How many tasks have each level.
    pub efforts: BTreeMap<EffortLevel, usize>,
    /// What the checks showed of the whole.
    pub checks: Vec<String>,
    pub look_at: Vec<String>,
    /// `None` in a chat, which pays for its agents itself.
    pub cost_usd: Option<f64>,
    /// Whether `resume` has anything to do.
    pub resumable: bool,
    pub plan: Option<PathBuf>,
    pub state: PathBuf,
}

#[derive(Debug, Serialize)]
pub struct TaskRow {
    pub id: String,
    pub title: String,
    pub swarm: Option<String>,
    pub state: TaskStage,
    /// What it ran at, or else will run at next.
    pub effort: EffortLevel,
    pub failures: usize,
    pub cost_usd: Option<f64>,
    pub waits_for: Vec<String>,
    pub artifacts: Vec<Artifact>,
    pub checks: Vec<String>,
    /// The verifier's reason, or what went wrong last.
    pub reason: String,
    pub notes: String,
    pub commit: Option<String>,
}

impl RunReport {
    /// `otherwise` is the outcome of a run that has not ended.
    pub(super) fn of(store: &RunStore, run: &DeoRun, otherwise: RunOutcome) -> Self {
        let ending = run.ending.clone().unwrap_or_else(|| otherwise.because(""));
        let is_live = ending.outcome == RunOutcome::Running || run.terms.driver == Driver::Chat;
        let tasks: Vec<TaskRow> = run.tasks.iter().map(|tracked| TaskRow::of(run, tracked, is_live)).collect();
        let mut efforts = BTreeMap::new();
        tasks.iter().for_each(|row| *efforts.entry(row.effort).or_default() += 1);
        Self {
            run_id: store.id.clone(),
            resumable: run.ruling.is_none() && ending.outcome != RunOutcome::Running,
            ending,
            goal: run.terms.goal.clone(),
            model: run.terms.model.clone(),
            driver: run.terms.driver,
            branch: run.branch().map(str::to_owned),
            base: run.terms.base.clone(),
            in_place: run.is_in_place(),
            checked: run.has_checks(),
            label: label(run),
            tasks,
            efforts,
            checks: run.whole.iter().flat_map(|proof| proof.checks.clone()).collect(),
            look_at: look_at(run),
            cost_usd: is_metered(run).then(|| total_usd(&run.spending.charges)),
            plan: (!run.tasks.is_empty()).then(|| store.plan_file()),
            state: store.state_file(),
        }
    }

    pub fn done(&self) -> impl Iterator<Item = &TaskRow> {
        self.tasks.iter().filter(|row| row.state == TaskStage::Done)
    }

    /// `2 of 3 tasks done; effort: 1 low, 2 high`.
    pub fn tally(&self) -> String {
        let spread: Vec<String> = self.efforts.iter().map(|(level, count)| format!("{count} {level}")).collect();
        let (done, all) = (self.done().count(), text::count(self.tasks.len(), "task"));
        format!("{done} of {all} done; effort: {}", spread.join(", "))
    }
}

impl TaskRow {
    fn of(run: &DeoRun, tracked: &TrackedTask, is_live: bool) -> Self {
        let TrackedTask { task, stage, setbacks, .. } = tracked;
        let state = if stage.is_under_way() && !is_live { TaskStage::Stopped } else { *stage };
        let jobs = [AgentJob::Execute(task.id.clone()), AgentJob::Verify(task.id.clone())];
        let is_ahead =
            *stage == TaskStage::Waiting || *stage == TaskStage::Executing && !(is_live && run.out.contains(&jobs[0]));
        let names = jobs.map(|job| job.to_string());
        let charges = run.spending.charges.iter().filter(|charge| names.contains(&charge.seat));
        let reason = match (stage, setbacks.last()) {
            (TaskStage::Done | TaskStage::Blocked, _) => &tracked.reason,
            (_, Some(setback)) => &setback.why,
            (_, None) => "",
        };
        let WorkEvidence { artifacts, checks, .. } = tracked.proof.clone().unwrap_or_default();
        Self {
            id: task.id.clone(),
            title: task.name(),
            swarm: task.swarm.clone().filter(|swarm| !swarm.trim().is_empty()),
            state,
            effort: tracked.level.filter(|_| !is_ahead).unwrap_or_else(|| run.next_level(tracked)),
            failures: setbacks.len(),
            cost_usd: is_metered(run).then(|| total_usd(charges)),
            waits_for: run.awaited(tracked).into_iter().map(str::to_owned).collect(),
            artifacts,
            checks,
            reason: text::line(reason, 600),
            notes: tracked.notes.clone(),
            commit: tracked.commit.clone(),
        }
    }

    /// Its artifacts, its checks and its verifier's reason, a line each.
    pub fn evidence(&self) -> Vec<String> {
        let artifacts: Vec<String> = self.artifacts.iter().map(Artifact::to_string).collect();
        let reason =
            if self.state == TaskStage::Done { format!("verifier: {}", self.reason) } else { self.reason.clone() };
        let lines = [text::some(&artifacts, 8)].into_iter().chain(self.checks.clone()).chain([reason]);
        lines.filter(|line| !line.is_empty()).collect()
    }
}

fn is_metered(run: &DeoRun) -> bool {
    run.terms.driver == Driver::Headless || !run.spending.charges.is_empty()
}

fn label(run: &DeoRun) -> String {
    let place = match run.branch() {
        Some(branch) => format!("on the branch {branch}"),
        None if run.is_in_place() => format!("in place, in {}", run.terms.root.display()),
        None => "in private copies, and none has landed on a branch".to_owned(),
    };
    match run.baseline {
        Some(_) if run.has_checks() => format!("{place}; judged by the project's checks and the verifiers"),
        Some(_) => format!("{place}; judged by the verifiers only, and not tested, because the project has no checks"),
        None => place,
    }
}

/// What the gates cannot settle for a person.
fn look_at(run: &DeoRun) -> Vec<String> {
    let mut points = Vec::new();
    for TrackedTask { task, stage, setbacks, proof, reason, .. } in &run.tasks {
        let id = &task.id;
        points.extend(match (stage, setbacks.last()) {
            (TaskStage::Blocked, _) => Some(format!("{id} needs you: {reason}")),
            (TaskStage::Failed, Some(last)) => Some(format!("{id} was given up: {}", last.why)),
            (TaskStage::Done, Some(last)) => {
                Some(format!("{id} passed on try {}. Before, {}", setbacks.len() + 1, last.why))
            }
            _ => None,
        });
        if stage.is_given_up() && run.is_in_place() {
            points.push(format!("Whatever {id} wrote is still in place."));
        }
        let paths = || proof.iter().flat_map(|proof| &proof.artifacts);
        let mut point = |verb: &str, wanted: &dyn Fn(&Artifact) -> bool| {
            let found: Vec<&str> = paths().filter(|it| wanted(it)).map(|it| it.path.as_str()).collect();
            points.extend((!found.is_empty()).then(|| format!("{id} {verb} {}", text::some(&found, 5))));
        };
        point("went beyond its files, to", &|it| !claim::cover(&task.files, &it.path));
        point("changed sensitive code:", &|it| role::is_code(&it.path) && role::is_sensitive(&it.path));
        point("removed", &|it| it.bytes.is_none());
    }
    let denials = |(job, denied): (&String, &Vec<Denial>)| {
        Some(format!("{job} was denied {}: {}", text::count(denied.len(), "call"), Denial::describe(denied)?))
    };
    points.extend(run.spending.denied.iter().filter_map(denials));
    let unproven = run.whole.iter().flat_map(|whole| &whole.proven).filter(|proven| !proven.gaps.is_empty());
    points.extend(unproven.map(|it| format!("The checks would miss a fault here: {}", text::some(&it.gaps, 3))));
    let red = run.on_base().iter().filter(|seen| !seen.failing().is_empty());
    points.extend(red.map(|seen| format!("These failed before the run: {}", text::some(seen.failing(), 5))));
    if let Some(whole) = run.whole.as_ref().filter(|_| !run.has_checks()) {
        let paths: Vec<&str> = whole.artifacts.iter().map(|artifact| artifact.path.as_str()).collect();
        points.push(format!("Only models have read {}", text::some(&paths, 5)));
    }
    points.iter().map(|point| text::line(point, 600)).collect()
}

/// `report.md (1.2 kB)`.
impl fmt::Display for Artifact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = text::line(&self.path, 300);
        match self.bytes {
            None => write!(f, "{path} (removed)"),
            Some(bytes @ ..1000) => write!(f, "{path} ({bytes} B)"),
            Some(bytes @ ..1_000_000) => write!(f, "{path} ({:.1} kB)", bytes as f64 / 1e3),
            Some(bytes) => write!(f, "{path} ({:.1} MB)", bytes as f64 / 1e6),
        }
    }
}

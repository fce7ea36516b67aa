//! The project's checks: on the base, on each task's work, and on the whole.

use std::path::Path;
use std::sync::PoisonError;

use super::engine::rejection;
use super::{
    DeoRun, Engine, OwnFolder, RunBaseline, RunEvent, Setback, TaskStage, TrackedTask, WorkEvidence, WorkLocation,
};
use crate::error::Result;
use crate::gate::pipeline::CheckRun;
use crate::git::Repository;
use crate::sandbox::Workplace;
use crate::text;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::tools::{Named, Project};
use crate::work::worktree::Diff;
use crate::work::{CheckDepth, CheckFinding, Opinion, Vote, Workbench, checks, policy};

impl Engine<'_> {
    /// A bench whose commands the next driver can stop, should this one be killed.
    pub(super) fn bench(&self) -> Result<Workbench<'_>> {
        let bench = Workbench::new(&self.settings, self.sandbox.clone(), self.observer);
        self.store.journal.append(RunEvent::Marked { mark: bench.mark.clone() }).map(|()| bench)
    }

    /// The base's checks, whatever the work has made of its settings.
    pub(super) fn checks(&self, run: &DeoRun) -> Vec<String> {
        let detected = run.baseline.iter().flat_map(|baseline| baseline.detected.clone());
        Named::in_settings(&self.settings, Path::new("")).checks.into_iter().chain(detected).collect()
    }

    /// Finds the checks, and learns what they show before any work.
    pub(super) fn prepare(&self, run: &DeoRun) -> Result<RunEvent> {
        let named = self.checks(run);
        let checks_at = |root: &Path| if named.is_empty() { Project::plain(root).checks() } else { named.clone() };
        let mut runs = match &self.location {
            WorkLocation::Branch { store, base } => {
                let bench = self.bench()?;
                let copy = bench.prepare(store, "base", base)?;
                bench.run_in("base", &copy.workplace(), &checks_at(copy.path()))?
            }
            WorkLocation::InPlace(folder) => self.run_in_place(folder, "base", &checks_at(&folder.root))?,
        };
        let mut detected = Vec::new();
        if named.is_empty() {
            checks::leave_out_missing(&mut runs, self.observer);
            detected.extend(runs.iter().map(|run| run.line.clone()));
        }
        let evidence = checks::baseline(runs)?;
        if evidence.is_empty() {
            self.observer.warn("no check was found, so the verifiers alone judge the work");
        }
        Ok(RunEvent::Prepared(RunBaseline { content: self.location.now(run)?, branch: None, detected, evidence }))
    }

    pub(super) fn check(&self, run: &DeoRun, tracked: &TrackedTask) -> Result<RunEvent> {
        let task = tracked.task.id.clone();
        let [from, result] = [&tracked.from, &tracked.result].map(|content| content.as_deref().unwrap_or_default());
        let diff = self.location.diff(from, result)?;
        let violations = policy::violations(&diff, &[]);
        if diff.changes.is_empty() {
            return Ok(rejection(&task, "it changed nothing".to_owned()));
        } else if !violations.is_empty() {
            return Ok(rejection(&task, format!("it {}", text::some(&violations, 3))));
        }
        // In place, what a task that was given up has broken stays, and is no fault of the next.
        let given_up = run.at(TaskStage::Failed).filter(|_| run.is_in_place()).filter_map(|it| it.setbacks.last());
        let on_base: Vec<Evidence> = run.on_base().iter().chain(given_up.flat_map(|it| &it.red)).cloned().collect();
        Ok(match self.judge(run, &format!("checks:{task}"), [from, result], &on_base, CheckDepth::ChecksAndProof)? {
            Ok(finding) => RunEvent::Checked { task: Some(task), proof: self.proof(result, &diff, &finding) },
            Err(setback) => RunEvent::Rejected { task, setback },
        })
    }

    pub(super) fn check_whole(&self, run: &DeoRun) -> Result<RunEvent> {
        let (from, result) = (run.first_content(), &self.location.now(run)?);
        // The work of a lone task has been proven as a whole already.
        let known =
            if let [only] = &run.tasks[..] { only.proof.as_ref().and_then(|it| it.proven.clone()) } else { None };
        let depth = if known.is_some() { CheckDepth::Checks } else { CheckDepth::ChecksAndProof };
        let reason = match self.judge(run, "checks:final", [from, result], run.on_base(), depth)? {
            Err(setback) => setback.why,
            // One task of several may leave a broken build broken. The whole may not: nothing would vouch for it.
            Ok(CheckFinding { old: Some(old), runs, .. })
                if red(&runs).any(|it| it.outcome != CheckResult::NoTests) =>
            {
                format!("{old}, as on the base, and its output does not show that nothing new fails")
            }
            Ok(finding) => {
                let proof = self.proof(result, &self.location.diff(from, result)?, &finding);
                return Ok(RunEvent::Checked {
                    task: None,
                    proof: WorkEvidence { proven: known.or(proof.proven), ..proof },
                });
            }
        };
        Ok(RunEvent::Judged(Opinion { verdict: Vote::Fail, reason }))
    }

    /// Of the step from one content to another. The failures `on_base` are not its fault.
    fn judge(
        &self,
        run: &DeoRun,
        stage: &str,
        [from, result]: [&str; 2],
        on_base: &[Evidence],
        depth: CheckDepth,
    ) -> Result<Result<CheckFinding, Setback>> {
        let checks = &self.checks(run);
        let finding = match &self.location {
            WorkLocation::Branch { store, .. } => {
                self.bench()?.judge(stage, store, [from, result], checks, on_base, depth)?
            }
            WorkLocation::InPlace(folder @ OwnFolder { snapshots, .. }) => {
                let runs = self.run_in_place(folder, stage, checks)?;
                let step = [snapshots.load(from)?, snapshots.load(result)?];
                let tree = folder.tree()?;
                let mut finding = CheckFinding::of(&tree, &step, runs, on_base, |id| snapshots.kept_text(id))?;
                if depth == CheckDepth::ChecksAndProof && finding.is_green() && Repository::at(tree.root()).is_some() {
                    let (workplace, changes) = (Workplace::in_place(tree.root()), tree.changes(&step[0], &step[1])?);
                    finding.gate.proven = self.bench()?.prove(workplace, "HEAD", &changes, checks)?;
                }
                Ok(finding)
            }
        };
        Ok(match finding {
            Ok(CheckFinding { new: Some(why), gate, runs, .. }) => {
                Err(Setback { why, output: gate.output, red: red(&runs).cloned().collect() })
            }
            finding => finding.map_err(|why| Setback { why, ..Setback::default() }),
        })
    }

    fn run_in_place(&self, folder: &OwnFolder, stage: &str, checks: &[String]) -> Result<Vec<CheckRun>> {
        let mut last = self.last_runs.lock().unwrap_or_else(PoisonError::into_inner);
        let now = folder.snapshot()?;
        if let Some((_, runs)) = last.as_ref().filter(|(content, _)| *content == now) {
            return Ok(runs.clone());
        }
        let runs = self.bench()?.run_in(stage, &Workplace::in_place(&folder.root), checks)?;
        self.observer.checked_in_place(&folder.root, &now, &runs);
        *last = Some((folder.snapshot()?, runs.clone()));
        Ok(runs)
    }

    fn proof(&self, content: &str, diff: &Diff, finding: &CheckFinding) -> WorkEvidence {
        let line = |run: &CheckRun| {
            let excuse = if run.passed() { "" } else { " (delta-zero: it did not pass before the work either)" };
            checks::describe(run) + excuse
        };
        let artifacts = self.location.artifacts(diff, content);
        WorkEvidence {
            content: content.to_owned(),
            artifacts,
            checks: finding.runs.iter().map(line).collect(),
            proven: finding.gate.proven.clone(),
        }
    }
}

fn red(runs: &[CheckRun]) -> impl Iterator<Item = &Evidence> {
    runs.iter().flat_map(|run| &run.evidence).filter(|seen| seen.outcome != CheckResult::Passed)
}

//! The project's checks: on the base, on each task's work, and on the whole.

use std::path::Path;
use std::sync::PoisonError;

use super::engine::Engine;
use super::event::{Artifact, Event, Proof, RunBaseline, Setback};
use super::ground::{Folder, Product, WorkLocation};
use super::run::{Run, Stage, Tracked};
use crate::config::PROJECT_FILE;
use crate::error::Result;
use crate::gate::pipeline::{self, CheckRun, Submission};
use crate::redact::holds_token;
use crate::sandbox::Room;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::tools::{Named, Project};
use crate::work::seat::{Opinion, Vote};
use crate::work::workbench::gate::{self, Finding};
use crate::work::workbench::{self, Workbench};

/// The step from one content to another, with the failures that are not its fault.
struct Work<'a> {
    /// What its checks are shown as.
    stage: String,
    from: &'a str,
    result: &'a str,
    on_base: Vec<Evidence>,
}

impl Engine<'_> {
    /// A bench whose commands the next driver can stop, should this one be killed.
    pub(super) fn bench(&self) -> Result<Workbench<'_>> {
        let bench = Workbench::new(&self.settings, self.sandbox.clone(), self.observer);
        self.store.journal.append(Event::Marked { mark: bench.mark.clone() }).map(|()| bench)
    }

    /// The base's checks, whatever the work has made of its settings.
    pub(super) fn checks(&self, run: &Run) -> Vec<String> {
        let detected = run.footing.iter().flat_map(|footing| footing.detected.clone());
        self.named_checks().into_iter().chain(detected).collect()
    }

    fn named_checks(&self) -> Vec<String> {
        Named::in_settings(&self.settings, Path::new("")).checks
    }

    /// Finds the checks, and learns what they show before any work.
    pub(super) fn prepare(&self, run: &Run) -> Result<Event> {
        let named = self.named_checks();
        let detect = |root: &Path| if named.is_empty() { Project::plain(root).checks() } else { Vec::new() };
        let (detected, evidence) = match &self.ground {
            WorkLocation::Branch { store, base } => {
                let bench = self.bench()?;
                let copy = bench.prepare(store, "base", base)?;
                let detected = detect(copy.path());
                let evidence = gate::baseline(bench.try_all("base", &copy, &[&named[..], &detected].concat())?)?;
                (detected, evidence)
            }
            WorkLocation::InPlace(folder) => {
                let detected = detect(&folder.root);
                let trials = self.try_in_place(folder, "base", &[&named[..], &detected].concat())?;
                (detected, gate::baseline(trials)?)
            }
        };
        if evidence.is_empty() {
            self.observer.warn("no check was found, so the verifiers alone judge the work");
        }
        Ok(Event::Prepared(RunBaseline { content: self.ground.now(run)?, branch: None, detected, evidence }))
    }

    pub(super) fn check(&self, run: &Run, tracked: &Tracked) -> Result<Event> {
        let task = tracked.task.id.clone();
        let [from, result] = [&tracked.from, &tracked.result].map(|content| content.as_deref().unwrap_or_default());
        // In place, what a task that was given up has broken stays, and is no fault of the next.
        let given_up = run.at(Stage::Failed).filter(|_| run.is_in_place()).filter_map(|it| it.setbacks.last());
        let on_base = run.on_base().iter().chain(given_up.flat_map(|setback| &setback.red)).cloned().collect();
        let product = self.ground.product(from, result)?;
        let outcome = match objection(&product, &tracked.task.files) {
            Some(why) => Err(Setback { why, ..Setback::default() }),
            None => self.judge(run, Work { stage: format!("checks:{task}"), from, result, on_base })?,
        };
        Ok(match outcome {
            Ok(finding) => Event::Checked { task: Some(task), proof: proof(result, product, &finding) },
            Err(setback) => Event::Rejected { task, setback },
        })
    }

    pub(super) fn check_whole(&self, run: &Run) -> Result<Event> {
        let from = run.footing.as_ref().map_or("", |footing| &footing.content);
        let result = &self.ground.now(run)?;
        let work = Work { stage: "checks:final".to_owned(), from, result, on_base: run.on_base().to_vec() };
        let fail = |reason| Event::Judged(Opinion { verdict: Vote::Fail, reason });
        Ok(match self.judge(run, work)? {
            Err(setback) => fail(setback.why),
            // One task of several may leave a broken build broken. The whole may not: nothing would vouch for it.
            Ok(Finding { old: Some(old), trials, .. })
                if red(&trials).any(|seen| seen.outcome != CheckResult::NoTests) =>
            {
                fail(format!("{old}, as on the base, and its output does not show that nothing new fails"))
            }
            Ok(finding) => {
                Event::Checked { task: None, proof: proof(result, self.ground.product(from, result)?, &finding) }
            }
        })
    }

    fn judge(&self, run: &Run, Work { stage, from, result, on_base }: Work) -> Result<Result<Finding, Setback>> {
        let checks = &self.checks(run);
        let finding = match &self.ground {
            WorkLocation::Branch { store, .. } => {
                let bench = self.bench()?;
                match bench.prepare_work(store, result)? {
                    Ok(mut copy) => bench.gate(&stage, &mut copy, checks, from, &on_base)?,
                    Err(why) => return Ok(Err(Setback { why, ..Setback::default() })),
                }
            }
            WorkLocation::InPlace(folder) => {
                let trials = self.try_in_place(folder, &stage, checks)?;
                let (tree, base, result) = (&folder.tree()?, &folder.shelf.load(from)?, &folder.shelf.load(result)?);
                let submission =
                    Submission { tree, base, result, trials: &trials, on_base: &on_base, named: Named::default() };
                let verdict = pipeline::assess_with(submission, |id| folder.shelf.kept_text(id))?;
                Finding::of(&verdict, trials, &on_base)
            }
        };
        Ok(match finding.new {
            Some(why) => {
                Err(Setback { why, output: finding.gate.output, red: red(&finding.trials).cloned().collect() })
            }
            None => Ok(finding),
        })
    }

    fn try_in_place(&self, folder: &Folder, stage: &str, checks: &[String]) -> Result<Vec<CheckRun>> {
        let mut last = self.last_trials.lock().unwrap_or_else(PoisonError::into_inner);
        let now = folder.snapshot()?;
        if let Some((_, trials)) = last.as_ref().filter(|(content, _)| *content == now) {
            return Ok(trials.clone());
        }
        let trials = self.bench()?.try_in(stage, &Room::in_place(&folder.root), checks)?;
        gate::had_disk_space(&trials)?;
        self.observer.checked_in_place(&folder.root, &now, &trials);
        *last = Some((folder.snapshot()?, trials.clone()));
        Ok(trials)
    }
}

fn red(trials: &[CheckRun]) -> impl Iterator<Item = &Evidence> {
    trials.iter().flat_map(|trial| &trial.evidence).filter(|seen| seen.outcome != CheckResult::Passed)
}

fn proof(content: &str, product: Product, finding: &Finding) -> Proof {
    let line = |trial: &CheckRun| {
        let excuse = if trial.passed() { "" } else { " (delta-zero: it did not pass before the work either)" };
        workbench::describe(trial) + excuse
    };
    Proof {
        content: content.to_owned(),
        artifacts: product.artifacts,
        checks: finding.trials.iter().map(line).collect(),
    }
}

/// What fails a task before any check is run.
fn objection(Product { artifacts, patch }: &Product, files: &[String]) -> Option<String> {
    let is_settings = |it: &Artifact| Path::new(&it.path).ends_with(PROJECT_FILE) && !files.contains(&it.path);
    let why = if artifacts.is_empty() {
        "it changed nothing"
    } else if artifacts.iter().any(is_settings) {
        "it changed hookbin.toml, which names the checks"
    } else if patch.lines().any(|line| line.starts_with('+') && holds_token(line)) {
        "it adds a secret"
    } else {
        return None;
    };
    Some(why.to_owned())
}

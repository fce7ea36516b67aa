//! The changed files: what each run has to do with them, and what each of them calls for.

use std::collections::BTreeSet;

use crate::gate::facts::{Alteration, Bearing, Changed, Content, Demand, File, Required, Run, Work};
use crate::gate::proof::{self, Proof};
use crate::language::prompt::Mode;
use crate::syntax::role::{self, Part};
use crate::tools::evidence::{CheckResult, Evidence};
use crate::tools::{self, Blame, Project, Reach, Remedy};

/// The files that a piece of work changed, in the project that they belong to.
pub struct Changes<'a> {
    pub project: &'a Project<'a>,
    files: Vec<Changed>,
}

impl<'a> Changes<'a> {
    pub fn new(project: &'a Project<'a>, mut files: Vec<Changed>) -> Self {
        files.retain(|file| project.counts_as_code(&file.path));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        Self { project, files }
    }

    pub fn paths(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.path.as_str()).collect()
    }

    pub fn contains(&self, path: &str) -> bool {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).is_ok()
    }

    /// Sets `evidence` against each file. `is_unseen` is true of those that have changed since.
    pub fn run(&self, evidence: Evidence, content: Content, is_unseen: impl Fn(&str) -> bool) -> Run {
        let has_skips = evidence.summary.as_ref().is_some_and(|summary| summary.skipped > 0);
        let less_skipped = has_skips.then(|| evidence.check.less_skipped());
        let bearing = |Changed { path, .. }: &Changed| {
            let (coverage, reach) = self.project.bearing(&evidence.check, path);
            let is_traced = matches!(reach, Some(Reach::Through(_)));
            let may_be_skipped =
                is_traced && less_skipped.as_ref().is_some_and(|rest| self.project.reach(rest, path).is_none());
            Bearing { coverage, reaches: is_borne_out(reach, &evidence), may_be_skipped, has_seen: !is_unseen(path) }
        };
        let is_failure = evidence.outcome == CheckResult::Failed;
        let blame = if is_failure { self.project.blame(&evidence, &self.paths()) } else { Blame::default() };
        Run { bearings: self.files.iter().map(bearing).collect(), evidence, content, current: true, blame }
    }

    /// A run that shows how things stood before the work.
    pub fn run_at_baseline(&self, evidence: Evidence) -> Run {
        Run { current: false, ..self.run(evidence, Content::Baseline, |_| true) }
    }

    pub fn reaches(&self, evidence: &Evidence, path: &str) -> bool {
        is_borne_out(self.project.reach(&evidence.check, path), evidence)
    }

    /// Searching the project for a file's tests takes time, so that is done only for files that lack their proof.
    pub(super) fn into_work(self, runs: Vec<Run>, mode: Mode) -> Work {
        let Self { project, files } = self;
        let lines: BTreeSet<&String> = files
            .iter()
            .filter(|it| is_held_to_named(project, it))
            .flat_map(|it| project.required_for(&it.path))
            .collect();
        let required = |line: &String| Required { line: line.clone(), checks: project.checks_in(line).to_vec() };
        let file = |change: Changed| File {
            part: role::part_of(&change.path),
            demand: Demand::Nothing,
            is_tested: false,
            change,
        };
        let mut work = Work {
            required: lines.into_iter().map(required).collect(),
            files: files.into_iter().map(file).collect(),
            runs,
            is_partly_known: !project.is_wholly_known(),
            ..Work::default()
        };
        let mut remedies = Vec::new();
        for (at, _) in proof::of_files(&work).into_iter().enumerate().filter(|(_, proof)| *proof != Proof::Whole) {
            let file = &mut work.files[at];
            let remedy = project.remedy_for(&file.change.path);
            file.demand = demand(project, file, remedy.as_ref(), mode);
            file.is_tested = matches!(remedy, Some(Remedy::Tests { .. }));
            remedies.push((at, remedy));
        }
        let proofs = proof::of_files(&work);
        let lacking = remedies.iter().filter(|(at, _)| matches!(proofs[*at], Proof::Lacking(_)));
        let lacking: Vec<_> =
            lacking.filter_map(|(at, it)| Some((work.files[*at].change.path.as_str(), it.as_ref()?))).collect();
        let mut suggested: Vec<String> = proof::not_run(&work).map(|required| required.line.clone()).collect();
        let more: Vec<String> =
            project.lines_for(&lacking).into_iter().filter(|line| !suggested.contains(line)).collect();
        let passed = work.runs.iter().rev().filter(|run| run.evidence.outcome == CheckResult::Passed);
        let launchers: Vec<&str> = passed.map(|run| run.evidence.check.command.as_str()).collect();
        suggested.extend(more.iter().map(|line| tools::started_like(line, &launchers)));
        Work { suggested, ..work }
    }
}

fn is_borne_out(reach: Option<Reach>, evidence: &Evidence) -> bool {
    match reach {
        Some(Reach::Untraced) => evidence.summary.as_ref().is_some_and(|summary| summary.passed > 0),
        reach => reach.is_some(),
    }
}

/// A style or a CI file lies in a package whose checks do not read it.
fn is_held_to_named(project: &Project, Changed { path, .. }: &Changed) -> bool {
    role::part_of(path) != Part::Passive || project.named_for(path).is_some()
}

fn demand(project: &Project, file: &File, remedy: Option<&Remedy>, mode: Mode) -> Demand {
    let is_deep = mode == Mode::Deep || role::is_sensitive(&file.change.path);
    let path = &file.change.path;
    match (remedy, file.part) {
        // The settings have said which checks are enough.
        _ if project.named_for(path).is_some() => Demand::AnyCheck,
        _ if file.change.how == Alteration::Deleted && project.is_unmentioned(path) => Demand::Nothing,
        (Some(Remedy::Tests { reach, .. }), Part::Program | Part::Passive) if reach.is_first_hand() => Demand::Test,
        (Some(Remedy::Tests { .. }), Part::Passive) if role::is_template(path) => Demand::AnyTest,
        (Some(Remedy::Tests { .. }), Part::Program) if is_deep => Demand::Test,
        (Some(Remedy::Tests { reach, .. }), Part::Program) if reach.is_close() => Demand::AnyTest,
        (_, Part::Program) | (Some(_), Part::BuildInput) => Demand::AnyCheck,
        (None, Part::BuildInput) | (_, Part::Passive) => Demand::Nothing,
    }
}

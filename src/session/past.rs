//! Sets the content that a check ran on against the present and against the baseline.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::event::{Checked, Leftover};
use super::live::Authors;
use crate::error::Result;
use crate::gate::facts::{Content, Run};
use crate::gate::gather::Changes;
use crate::repo::{Change, Difference, Likeness, Snapshot, SnapshotStore, Tree};
use crate::syntax::role::{self, Part};
use crate::tools::evidence::{CheckResult, Evidence};
use crate::tools::{self, Coverage, Project};
use crate::weakening::Failure;

/// Runners load these without being told to.
const FOUND_BY_NAME: [&str; 7] = ["conftest", "__init__", "index", "mod", "lib", "main", "build"];
/// In these languages a file is used without its name being written anywhere.
const BUILT_BY_FOLDER: [&str; 7] = ["go", "cs", "kt", "swift", "scala", "ex", "tf"];

/// Picks out, of the files that differ, those that this chat has to answer for.
pub struct Sieve<'a> {
    pub tree: &'a Tree,
    pub project: &'a Project<'a>,
    /// What checks left behind.
    pub left: HashSet<&'a Leftover>,
    /// `None` when the turn has written nothing.
    pub authors: Option<Authors<'a>>,
    pub likeness: Likeness<'a>,
}

impl Sieve<'_> {
    /// `changes` without what checks left behind, and without what other chats did.
    pub fn own(&self, mut changes: Vec<Change>) -> Vec<Change> {
        let is_anothers =
            |path: &str| self.authors.as_ref().is_some_and(|it| it.is_anothers(&self.tree.root().join(path)));
        changes.retain(|change| !self.is_leftover(change) && !is_anothers(&change.path));
        changes
    }

    /// Those of `changes` that can alter what the code does, each with how much.
    pub fn weigh(&mut self, changes: &[Change]) -> Result<Vec<(Change, Difference)>> {
        let matters = |(change, difference): &(Change, Difference)| match difference {
            // The settings may name a check for the very words, as of a manual.
            _ if self.project.named_for(&change.path).is_some() && !role::is_code(&change.path) => true,
            Difference::Layout => false,
            Difference::Version => role::is_source(&change.path) && self.project.tests_version_in(&change.path),
            Difference::LintersFixes | Difference::Code => true,
        };
        Ok(changes.iter().cloned().zip(self.likeness.differences(changes)?).filter(matters).collect())
    }

    /// A new lock file only writes down what an install had chosen anyway.
    fn is_leftover(&self, change: &Change) -> bool {
        let is_left = |content: &Option<String>| {
            self.left.contains(&Leftover { path: change.path.clone(), content: content.clone() })
        };
        let is_tidied_away = change.after.is_none() && is_left(&change.before);
        is_left(&change.after) || is_tidied_away || change.before.is_none() && role::is_lock_file(&change.path)
    }
}

pub struct Past<'a, 'b> {
    pub store: &'a SnapshotStore,
    pub sieve: &'b mut Sieve<'a>,
    pub now: &'a Snapshot,
    pub baseline: Option<Snapshot>,
    pub work: &'b Changes<'a>,
    /// Each snapshot is compared once.
    pub known: HashMap<&'a str, Option<Rc<Drift>>>,
}

/// The code in which a snapshot differs.
pub struct Drift {
    /// With comments and layout.
    to_now: Vec<Change>,
    /// Without them.
    weighed: Vec<(Change, Difference)>,
    /// Files that were made and removed again, and that the work does not use.
    scratch: Vec<String>,
    /// The part of the work that was already done. `None` when there is no baseline.
    work_done: Option<Vec<String>>,
}

impl<'a> Past<'a, '_> {
    /// `checked`, set against the work as far as its evidence still compares.
    pub fn run(&mut self, checked: &'a Checked) -> Run {
        let evidence = checked.evidence.clone();
        let Some(drift) = self.drift(checked) else {
            let content = if checked.ran_on.is_some() { Content::Stale } else { Content::Fleeting };
            return self.work.run(evidence, content, |_| true);
        };
        let check = &evidence.check;
        let ran_scratch = check.targets().next().is_some() && check.targets().all(|it| drift.scratch.contains(it));
        let felt = drift.weighed.iter().filter(|(change, _)| self.depends_on(&evidence, &change.path));
        let content = match felt.map(|(_, difference)| *difference).max() {
            _ if ran_scratch && evidence.outcome == CheckResult::Failed => Content::Fleeting,
            None => Content::Fresh,
            Some(Difference::LintersFixes) if evidence.outcome != CheckResult::Failed => Content::Autofixed,
            Some(_) if drift.work_done.as_ref().is_some_and(Vec::is_empty) => Content::Baseline,
            Some(_) => Content::Stale,
        };
        // A switch, a pull or an earlier turn may have changed the number of tests since.
        let has_moved = || !drift.weighed.iter().all(|(change, _)| self.work.contains(&change.path));
        let rough = evidence.rough || content == Content::Baseline && has_moved();
        let unseen = drift.weighed.iter().filter(|(_, by)| *by != Difference::LintersFixes);
        let unseen: HashSet<&str> = unseen.map(|(change, _)| change.path.as_str()).collect();
        self.work.run(Evidence { rough, ..evidence }, content, |path| unseen.contains(path))
    }

    /// Whether an edit to `path` could change the result. A failure may be mended in a way that cannot be traced.
    fn depends_on(&self, evidence: &Evidence, path: &str) -> bool {
        let coverage = || self.work.project.coverage(&evidence.check, path);
        let is_traced = evidence.check.kinds.iter().all(|kind| kind.runs_behaviour());
        match role::part_of(path) {
            _ if self.work.reaches(evidence, path) => true,
            _ if evidence.outcome == CheckResult::Failed => coverage().counts(),
            Part::Passive => coverage() == Coverage::Direct,
            Part::Program | Part::BuildInput => !is_traced && coverage().counts(),
        }
    }

    /// The tests that failed in `checked`, with what has changed since.
    pub fn failures(&mut self, checked: &'a Checked) -> Vec<Failure> {
        let Some(drift) = self.drift(checked) else { return Vec::new() };
        let since = self.sieve.tree.failure_before(&drift.to_now, |id| self.store.kept_text(id));
        match checked.evidence.failing() {
            [] => vec![since],
            names => names.iter().map(|test| since.of(test)).collect(),
        }
    }

    /// A run made when only tests had been written shows how the other tests stood at the baseline.
    pub fn old_failures(&mut self, checked: &'a Checked) -> Option<Evidence> {
        let mut summary = checked.evidence.summary.clone().filter(|summary| !summary.failing.is_empty())?;
        let drift = self.drift(checked).filter(|drift| !drift.weighed.is_empty())?;
        let is_tests = |done: &&Vec<String>| !done.is_empty() && done.iter().all(|path| role::is_test_file(path));
        let written = drift.work_done.as_ref().filter(is_tests)?;
        let text: String =
            written.iter().flat_map(|path| [Some(path.clone()), self.sieve.tree.text_of(path)]).flatten().collect();
        summary.failing.retain(|test| !text.contains(tools::title(test)));
        Some(Evidence { summary: Some(summary), rough: true, ..checked.evidence.clone() })
    }

    /// `None` also for a snapshot that can no longer be compared, as when its commit is gone.
    fn drift(&mut self, checked: &'a Checked) -> Option<Rc<Drift>> {
        let id = checked.ran_on.as_deref()?;
        if !self.known.contains_key(id) {
            let drift = self.compare(id).ok().map(Rc::new);
            self.known.insert(id, drift);
        }
        self.known.get(id)?.clone()
    }

    fn compare(&mut self, id: &str) -> Result<Drift> {
        let (then, tree): (Snapshot, _) = (self.store.load(id)?, self.sieve.tree);
        let from_baseline = match &self.baseline {
            // A stash sets the work of earlier turns aside too, and what is left is the old code all the more.
            Some(baseline) if then == baseline.stashed() => Some(Vec::new()),
            baseline => baseline.as_ref().map(|baseline| tree.changes(baseline, &then)).transpose()?,
        };
        let is_scratch = |Change { path, after, .. }: &Change| {
            after.is_none() && then.is_new(path) && !self.work.contains(path) && !self.is_used(path)
        };
        let counts = |path: &str| self.work.project.counts_as_code(path);
        let changes = self.sieve.own(tree.changes(&then, self.now)?).into_iter().filter(|it| counts(&it.path));
        let (scratch, to_now): (Vec<_>, Vec<_>) = changes.partition(is_scratch);
        let work_in =
            |changes: Vec<Change>| changes.into_iter().map(|it| it.path).filter(|it| self.work.contains(it)).collect();
        Ok(Drift {
            work_done: from_baseline.map(work_in),
            weighed: self.sieve.weigh(&to_now)?,
            to_now,
            scratch: scratch.into_iter().map(|it| it.path).collect(),
        })
    }

    /// Whether the work may have needed the file at `path`, which it added and has removed.
    fn is_used(&self, path: &str) -> bool {
        let part = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
        let (stem, extension) = (part(Path::new(path).file_stem()), part(Path::new(path).extension()));
        let is_implicit = FOUND_BY_NAME.contains(&stem.as_str()) || BUILT_BY_FOLDER.contains(&extension.as_str());
        let is_named = |changed: &&str| self.sieve.tree.text_of(changed).is_some_and(|text| text.contains(&stem));
        !role::is_test_file(path) && (is_implicit || !role::is_source(path)) || self.work.paths().iter().any(is_named)
    }
}

//! Sets the content that a check ran on against the present and against the baseline.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::event::{Checked, Leftover};
use crate::error::Result;
use crate::gate::facts::{Changed, Content};
use crate::repo::{Change, Shelf, Snapshot, Tree};
use crate::tools::evidence::{Evidence, Outcome};
use crate::tools::{Coverage, Project};
use crate::verify::role;
use crate::verify::weakening::Failure;

/// Runners load these without being told to.
const FOUND_BY_NAME: [&str; 7] = ["conftest", "__init__", "index", "mod", "lib", "main", "build"];
/// In these languages a file is used without its name being written anywhere.
const BUILT_BY_FOLDER: [&str; 7] = ["go", "cs", "kt", "swift", "scala", "ex", "tf"];

pub struct Past<'a> {
    pub store: &'a Shelf,
    pub tree: &'a Tree,
    pub now: &'a Snapshot,
    pub baseline: Option<Snapshot>,
    /// In the order of their paths.
    pub work: &'a [Changed],
    /// What checks left behind.
    pub left: &'a HashSet<&'a Leftover>,
    /// Each snapshot is compared once.
    pub known: HashMap<&'a str, Option<Rc<Drift>>>,
}

/// The code in which a snapshot differs.
pub struct Drift {
    to_now: Vec<Change>,
    /// Files that were made and removed again, and that the work does not use.
    scratch: Vec<String>,
    /// The part of the work that was already done. `None` when there is no baseline.
    work_done: Option<Vec<String>>,
}

/// A new lock file only writes down what an install had chosen anyway.
pub fn is_leftover(change: &Change, left: &HashSet<&Leftover>) -> bool {
    let is_left =
        |content: &Option<String>| left.contains(&Leftover { path: change.path.clone(), content: content.clone() });
    let is_tidied_away = change.after.is_none() && is_left(&change.before);
    is_left(&change.after) || is_tidied_away || change.before.is_none() && role::is_lock_file(&change.path)
}

impl<'a> Past<'a> {
    /// What `checked` ran on, and its evidence as far as that still compares.
    pub fn place(&mut self, checked: &'a Checked, project: &Project) -> (Content, Evidence) {
        let evidence = checked.evidence.clone();
        let Some(drift) = self.drift(checked) else {
            return (if checked.ran_on.is_some() { Content::Stale } else { Content::Fleeting }, evidence);
        };
        let check = &evidence.check;
        let is_covered = |change: &Change| project.coverage(check, &change.path) > Coverage::Uncertain;
        let ran_scratch = check.targets().next().is_some() && check.targets().all(|it| drift.scratch.contains(it));
        if ran_scratch && evidence.outcome == Outcome::Failed {
            (Content::Fleeting, evidence)
        } else if !drift.to_now.iter().any(is_covered) {
            (Content::Fresh, evidence)
        } else if drift.work_done.as_ref().is_some_and(Vec::is_empty) {
            // A switch, a pull or an earlier turn may have changed the number of tests since.
            let rough = evidence.rough || !drift.to_now.iter().all(|change| self.is_work(&change.path));
            (Content::Baseline, Evidence { rough, ..evidence })
        } else {
            (Content::Stale, evidence)
        }
    }

    /// The tests that failed in `checked`, with what has changed since.
    pub fn failures(&mut self, checked: &'a Checked) -> Vec<Failure> {
        let Some(drift) = self.drift(checked) else { return Vec::new() };
        let since = self.tree.failure_before(&drift.to_now, |id| self.store.kept_text(id));
        match checked.evidence.failing() {
            [] => vec![since],
            names => names.iter().map(|test| since.of(test)).collect(),
        }
    }

    /// A run made when only tests had been written shows how the other tests stood at the baseline.
    pub fn old_failures(&mut self, checked: &'a Checked) -> Option<Evidence> {
        let drift = self.drift(checked).filter(|drift| !drift.to_now.is_empty())?;
        let is_tests = |done: &&Vec<String>| !done.is_empty() && done.iter().all(|path| role::is_test_file(path));
        let written = drift.work_done.as_ref().filter(is_tests)?;
        let text: String =
            written.iter().flat_map(|path| [Some(path.clone()), self.tree.text_of(path)]).flatten().collect();
        let mut summary = checked.evidence.summary.clone().filter(|summary| !summary.failing.is_empty())?;
        summary.failing.retain(|test| !text.contains(title(test)));
        Some(Evidence { summary: Some(summary), rough: true, ..checked.evidence.clone() })
    }

    /// `None` also for a snapshot that can no longer be compared, as when its commit is gone.
    fn drift(&mut self, checked: &'a Checked) -> Option<Rc<Drift>> {
        let id = checked.ran_on.as_deref()?;
        if !self.known.contains_key(id) {
            self.known.insert(id, self.compare(id).ok().map(Rc::new));
        }
        self.known.get(id)?.clone()
    }

    fn compare(&self, id: &str) -> Result<Drift> {
        let then: Snapshot = self.store.load(id)?;
        let from_baseline = self.baseline.as_ref().map(|baseline| self.tree.changes(baseline, &then)).transpose()?;
        let is_code = |change: &Change| role::is_code(&change.path) && !is_leftover(change, self.left);
        let is_scratch = |Change { path, after, .. }: &Change| {
            after.is_none() && then.is_new(path) && !self.is_work(path) && !self.is_used(path)
        };
        let (scratch, to_now): (Vec<_>, _) =
            self.tree.changes(&then, self.now)?.into_iter().filter(is_code).partition(is_scratch);
        let work_in =
            |changes: Vec<Change>| changes.into_iter().map(|it| it.path).filter(|it| self.is_work(it)).collect();
        Ok(Drift {
            to_now,
            scratch: scratch.into_iter().map(|it| it.path).collect(),
            work_done: from_baseline.map(work_in),
        })
    }

    fn is_work(&self, path: &str) -> bool {
        self.work.binary_search_by(|change| change.path.as_str().cmp(path)).is_ok()
    }

    /// Whether the work may have needed the file at `path`, which it added and has removed.
    fn is_used(&self, path: &str) -> bool {
        let part = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
        let (stem, extension) = (part(Path::new(path).file_stem()), part(Path::new(path).extension()));
        let is_implicit = FOUND_BY_NAME.contains(&stem.as_str()) || BUILT_BY_FOLDER.contains(&extension.as_str());
        let is_named = |change: &Changed| self.tree.text_of(&change.path).is_some_and(|text| text.contains(&stem));
        !role::is_test_file(path) && (is_implicit || !role::is_source(path)) || self.work.iter().any(is_named)
    }
}

/// The part of a runner's name for a test that is written in its file: `test_add` of `tests/a.py::test_add[1]`.
fn title(printed: &str) -> &str {
    let whole = printed.split(['[', '(']).next().unwrap_or(printed);
    whole.trim().rsplit([':', '>', '›', '.', '/', ' ']).next().unwrap_or(whole)
}

//! The project's own checks, which have the veto, and what they showed on the base.

use serde::{Deserialize, Serialize};

use super::worktree::Store;
use super::{Watcher, Workbench};
use crate::error::{Error, Result};
use crate::gate::pipeline::{self, CheckRun, Submission};
use crate::gate::{Gap, Proven, Standing};
use crate::git::GitTimeout;
use crate::repo::{Snapshot, Tree};
use crate::text;
use crate::tools::Named;
use crate::tools::evidence::{CheckResult, Evidence};

const FULL_DISK: [&str; 3] = ["No space left on device", "Disk quota exceeded", "Out of diskspace"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GateRecord {
    pub standing: Standing,
    /// The receipt, in Markdown.
    pub receipt: String,
    /// The end of what the failing checks printed.
    pub output: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proven: Option<Proven>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckDepth {
    Checks,
    /// Work that passes is also broken on purpose, to see what the checks would miss.
    ChecksAndProof,
}

/// A verdict, with its gaps sorted by whose fault they are. Work that passed has neither kind.
#[derive(Debug)]
pub struct CheckFinding {
    pub gate: GateRecord,
    pub runs: Vec<CheckRun>,
    /// What the work broke or weakened.
    pub new: Option<String>,
    /// Checks that failed on the base too, in a way that cannot be compared.
    pub old: Option<String>,
}

impl Workbench<'_> {
    /// Judges the step from the commit `base` to `commit`, where `on_base` is from [`baseline`]. The checks run in a
    /// fresh copy, so that nothing but the commit's own files can make them pass.
    ///
    /// The inner error says why that copy could not be set up, which may be the work's doing or the network's.
    pub fn judge(
        &self,
        stage: &str,
        store: &Store,
        [base, commit]: [&str; 2],
        checks: &[String],
        on_base: &[Evidence],
        depth: CheckDepth,
    ) -> Result<Result<CheckFinding, String>> {
        let mut copy = match self.prepare(store, "gate", commit) {
            Err(Error::Cannot { problem, .. }) if !tells_of_a_full_disk(&problem) => return Ok(Err(problem)),
            copy => copy?,
        };
        let runs = self.run_in(stage, &copy.workplace(), checks)?;
        // What the checks wrote has no say in the verdict.
        copy.move_to(commit)?;
        let tree = Tree::open(copy.path(), GitTimeout::WholeTree.limit())?;
        let step = [base, commit].map(Snapshot::of);
        let mut finding = CheckFinding::of(&tree, &step, runs, on_base, |_| None)?;
        if depth == CheckDepth::ChecksAndProof && finding.is_green() {
            finding.gate.proven = self.prove(copy.workplace(), base, &tree.changes(&step[0], &step[1])?, checks)?;
        }
        Ok(Ok(finding))
    }
}

impl CheckFinding {
    /// Of the step from `base` to `result`, on which the checks have had their `runs`.
    /// `kept` gives the text of a content id that git does not hold.
    pub fn of(
        tree: &Tree,
        [base, result]: &[Snapshot; 2],
        runs: Vec<CheckRun>,
        on_base: &[Evidence],
        kept: impl Fn(&str) -> Option<String>,
    ) -> Result<Self> {
        let submission = Submission { tree, base, result, check_runs: &runs, on_base, named: Named::default() };
        let verdict = pipeline::assess_with(submission, kept)?;
        let was_there =
            |gap: &&Gap| matches!(gap, Gap::Failed { command, failing, .. } if had(on_base, command, failing));
        let (old, new): (Vec<&Gap>, Vec<&Gap>) = verdict.gaps.iter().partition(was_there);
        let said = |gaps: Vec<&Gap>| {
            (!gaps.is_empty()).then(|| text::some(&gaps.iter().map(ToString::to_string).collect::<Vec<_>>(), 3))
        };
        let failed = runs.iter().filter(|run| !run.passed());
        let output: String = failed.map(|run| format!("$ {}\n{}\n", run.line, run.excerpt)).collect();
        let gate = GateRecord {
            standing: verdict.standing,
            receipt: verdict.markdown(),
            output: text::clip(&output, 4000),
            proven: None,
        };
        Ok(Self { gate, runs, new: said(new), old: said(old) })
    }

    /// Nothing was weakened and nothing fails, not even as it did before.
    pub fn is_green(&self) -> bool {
        self.gate.standing == Standing::Verified
    }
}

/// Whether `command` already failed on the base, and in no fewer tests.
pub fn had(on_base: &[Evidence], command: &str, failing: &[String]) -> bool {
    let mut red = on_base.iter().filter(|seen| seen.outcome != CheckResult::Passed && seen.check.command == command);
    red.any(|seen| seen.failing().is_empty() || failing.iter().all(|name| seen.failing().contains(name)))
}

/// The evidence of checks that ran on the base, if work can be measured against it.
pub fn baseline(runs: Vec<CheckRun>) -> Result<Vec<Evidence>> {
    runs.iter().try_for_each(ran_to_its_end)?;
    Ok(runs.into_iter().flat_map(|run| run.evidence).collect())
}

/// Takes out of the `runs` of detected checks those that this machine has no program for, unless that is all of them.
pub fn leave_out_missing(runs: &mut Vec<CheckRun>, watcher: &dyn Watcher) {
    if !runs.iter().all(did_not_start) {
        for run in runs.extract_if(.., |run| did_not_start(run)) {
            watcher.warn(&format!("{} cannot run here, and is left out", text::code(&run.line)));
        }
    }
}

pub fn did_not_start(run: &CheckRun) -> bool {
    run.evidence.iter().any(|seen| seen.outcome == CheckResult::NotRun)
}

/// Git, Claude Code and the project's tools tell of that only in words.
pub(super) fn tells_of_a_full_disk(output: &str) -> bool {
    FULL_DISK.iter().any(|words| output.contains(words))
}

/// No work could pass a check that cannot run, so none is paid for.
fn ran_to_its_end(run: &CheckRun) -> Result<()> {
    let hint = if run.timed_out {
        "Raise `timeout_secs` under [verify], or name a quicker check."
    } else if did_not_start(run) {
        "Put its program on PATH, or name a `setup` command or the folders to `copy` under [loop]."
    } else {
        return Ok(());
    };
    let last = text::line(run.excerpt.lines().last().unwrap_or_default(), 200);
    let problem = format!("a check cannot run on the base ({}) {last}", describe(run));
    Err(Error::cannot(problem.trim_end(), hint))
}

/// A line for each check that did not pass, with the first of its failing tests.
pub fn describe_red(evidence: &[Evidence]) -> Vec<String> {
    let line = |seen: &Evidence| format!("{} {} {}", seen.check.command, seen.outcome, text::some(seen.failing(), 10));
    evidence.iter().filter(|seen| seen.outcome != CheckResult::Passed).map(line).collect()
}

/// `pytest -q: 3 passed, 1 failed (test_a.py::test_b)`.
pub fn describe(run: &CheckRun) -> String {
    let results = run.evidence.iter().map(|seen| seen.tally().unwrap_or_else(|| seen.outcome.to_string()));
    let result = if run.timed_out { "timed out".to_owned() } else { results.collect::<Vec<_>>().join("; ") };
    let failing: Vec<&String> = run.evidence.iter().flat_map(Evidence::failing).collect();
    let names = if failing.is_empty() { String::new() } else { format!(" ({})", text::some(&failing, 3)) };
    format!("{}: {result}{names}", run.line)
}

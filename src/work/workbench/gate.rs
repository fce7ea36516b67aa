//! The project's own checks, which have the veto, and what they showed on the base.

use serde::{Deserialize, Serialize};

use super::{Workbench, describe};
use crate::error::{Error, Result};
use crate::gate::pipeline::{self, CheckRun, Submission};
use crate::gate::{Gap, Standing, Verdict};
use crate::repo::{Snapshot, Tree};
use crate::text;
use crate::tools::Named;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::work::worktree::{Patience, Worktree};

const FULL_DISK: [&str; 3] = ["No space left on device", "Disk quota exceeded", "Out of diskspace"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gate {
    pub standing: Standing,
    /// The receipt, in Markdown.
    pub receipt: String,
    /// The end of what the failing checks printed.
    pub output: String,
}

/// A verdict, with its gaps sorted by whose fault they are. Work that passed has neither kind.
#[derive(Debug)]
pub struct Finding {
    pub gate: Gate,
    pub trials: Vec<CheckRun>,
    /// What the work broke or weakened.
    pub new: Option<String>,
    /// Checks that failed on the base too, in a way that cannot be compared.
    pub old: Option<String>,
}

impl Workbench<'_> {
    /// Judges the step from the commit `base` to the one in `copy`. `on_base` is from [`baseline`].
    pub fn gate(
        &self,
        stage: &str,
        copy: &mut Worktree,
        checks: &[String],
        base: &str,
        on_base: &[Evidence],
    ) -> Result<Finding> {
        let commit = copy.commit().to_owned();
        let trials = self.try_all(stage, copy, checks)?;
        had_disk_space(&trials)?;
        // What the checks wrote has no say in the verdict.
        copy.move_to(&commit)?;
        let (tree, base, result) =
            (&Tree::open(copy.path(), Patience::WholeTree.limit())?, &Snapshot::of(base), &Snapshot::of(&commit));
        let verdict =
            pipeline::assess(Submission { tree, base, result, trials: &trials, on_base, named: Named::default() })?;
        Ok(Finding::of(&verdict, trials, on_base))
    }
}

impl Finding {
    pub fn of(verdict: &Verdict, trials: Vec<CheckRun>, on_base: &[Evidence]) -> Self {
        let was_there =
            |gap: &&Gap| matches!(gap, Gap::Failed { command, failing, .. } if had(on_base, command, failing));
        let (old, new): (Vec<&Gap>, Vec<&Gap>) = verdict.gaps.iter().partition(was_there);
        let said = |gaps: Vec<&Gap>| {
            (!gaps.is_empty()).then(|| text::some(&gaps.iter().map(ToString::to_string).collect::<Vec<_>>(), 3))
        };
        let failed = trials.iter().filter(|trial| !trial.passed());
        let output: String = failed.map(|trial| format!("$ {}\n{}\n", trial.line, trial.excerpt)).collect();
        let gate = Gate { standing: verdict.standing, receipt: verdict.markdown(), output: text::clip(&output, 4000) };
        Self { gate, trials, new: said(new), old: said(old) }
    }
}

/// Whether `command` already failed on the base, and in no fewer tests.
pub fn had(on_base: &[Evidence], command: &str, failing: &[String]) -> bool {
    let mut red = on_base.iter().filter(|seen| seen.outcome != CheckResult::Passed && seen.check.command == command);
    red.any(|seen| seen.failing().is_empty() || failing.iter().all(|name| seen.failing().contains(name)))
}

/// The evidence of checks that ran on the base, if work can be measured against it.
pub fn baseline(trials: Vec<CheckRun>) -> Result<Vec<Evidence>> {
    had_disk_space(&trials)?;
    trials.iter().try_for_each(ran_to_its_end)?;
    Ok(trials.into_iter().flat_map(|trial| trial.evidence).collect())
}

pub(super) fn tells_of_a_full_disk(output: &str) -> bool {
    FULL_DISK.iter().any(|words| output.contains(words))
}

/// The next step if `cause` is a full disk, which git, Claude Code and the project's tools tell of only in words.
pub fn disk_hint(cause: &str) -> Option<&'static str> {
    tells_of_a_full_disk(cause).then_some("Free some disk space and try again.")
}

/// A check that failed on a full disk says nothing about the code.
pub fn had_disk_space(trials: &[CheckRun]) -> Result<()> {
    match trials.iter().find(|trial| !trial.passed() && tells_of_a_full_disk(&trial.excerpt)) {
        Some(trial) => {
            Err(Error::cannot(format!("`{}` ran out of disk space", trial.line), "Free some and try again."))
        }
        None => Ok(()),
    }
}

/// No work could pass a check that cannot run, so none is paid for.
fn ran_to_its_end(trial: &CheckRun) -> Result<()> {
    let hint = if trial.timed_out {
        "Raise `timeout_secs` under [verify], or name a quicker check."
    } else if trial.evidence.iter().any(|seen| seen.outcome == CheckResult::NotRun) {
        "Put its program on PATH, or name a `setup` command or the folders to `copy` under [loop]."
    } else {
        return Ok(());
    };
    let last = text::line(trial.excerpt.lines().last().unwrap_or_default(), 200);
    let problem = format!("a check cannot run on the base ({}) {last}", describe(trial));
    Err(Error::cannot(problem.trim_end(), hint))
}

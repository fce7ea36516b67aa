//! The gate for work that nobody watches: run the project's checks ourselves, then ask for the same verdict.

use std::path::{MAIN_SEPARATOR, Path};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use super::Verdict;
use super::facts::{Audience, Changed, Content, Conversation, Facts, Run};
use super::gather::{Changes, Observed};
use crate::error::Result;
use crate::process::Child;
use crate::redact::{as_stored, redact};
use crate::repo::{Snapshot, Tree};
use crate::shell::{self, Dialect};
use crate::syntax::role;
use crate::tools::Kind;
use crate::tools::evidence::{self, CheckResult, Ending, Evidence};
use crate::tools::summary::without_escapes;
use crate::tools::{Check, Named, Project, ShellReport};
use crate::weakening::Failure;

const EXCERPT_LINES: usize = 40;

/// One check line, run to its end.
#[derive(Clone, Debug)]
pub struct CheckRun {
    pub line: String,
    /// Never empty.
    pub evidence: Vec<Evidence>,
    pub timed_out: bool,
    pub took: Duration,
    /// The last lines of its output, redacted.
    pub excerpt: String,
}

impl CheckRun {
    /// Runs `command`, which is the shell line `line` with whatever sandbox the caller wants, in `root`.
    pub fn run(root: &Path, line: &str, mut command: Command, limit: Duration) -> Result<Self> {
        let started = Instant::now();
        let (status, output) = Child::start(command.current_dir(root), limit)?.transcript()?;
        Ok(Self::of(root, line, status, &output, started.elapsed()))
    }

    /// What a run of `line` has shown. It has no `status` if it timed out.
    pub fn of(root: &Path, line: &str, status: Option<ExitStatus>, output: &str, took: Duration) -> Self {
        let ending = Ending::Status(status.and_then(|status| status.code()).unwrap_or(1));
        // ESLint and others print whole paths, which would make one finding differ from copy to copy.
        let output = without_escapes(output).replace(&format!("{}{MAIN_SEPARATOR}", root.display()), "");
        let lines: Vec<&str> = output.trim_end().lines().collect();
        let excerpt = redact(&lines[lines.len().saturating_sub(EXCERPT_LINES)..].join("\n")).into_owned();
        let evidence = as_stored(evidence_of(root, line, ending, &output));
        Self { line: line.to_owned(), evidence, timed_out: status.is_none(), took, excerpt }
    }

    pub fn passed(&self) -> bool {
        self.evidence.iter().all(|seen| seen.outcome == CheckResult::Passed)
    }
}

fn evidence_of(root: &Path, line: &str, ending: Ending, output: &str) -> Vec<Evidence> {
    let context = shell::Context::here(root);
    let project = Project::new(root, Named::of(&[line.to_owned()]));
    let mut checks = project.examine(&shell::read(line, Dialect::Bash, &context)).checks;
    checks.retain(|seen| seen.doubt.is_none());
    let observed = evidence::observe(&checks, ending, output, &ShellReport::default());
    let mut evidence: Vec<Evidence> = observed.into_iter().map(|(_, seen)| seen).collect();
    let succeeded = ending == Ending::Status(0);
    // The line as a whole is the check. Its status counts even where none of its parts can be blamed for it.
    if evidence.is_empty()
        || !succeeded && evidence.iter().all(|seen| matches!(seen.outcome, CheckResult::Passed | CheckResult::Unknown))
    {
        let outcome = if succeeded { CheckResult::Passed } else { CheckResult::Failed };
        let check = Check { command: line.to_owned(), kinds: vec![Kind::Test], ..Check::default() };
        evidence = vec![Evidence { check, outcome, summary: None, rough: false, ends_quietly: false }];
    }
    evidence
}

/// What to judge: the step from `base` to `result` in `tree`.
pub struct Submission<'a> {
    pub tree: &'a Tree,
    pub base: &'a Snapshot,
    pub result: &'a Snapshot,
    /// The checks, run on `result`.
    pub check_runs: &'a [CheckRun],
    /// What the same checks showed on `base`, if that is known. Failures seen there are delta-zero.
    pub on_base: &'a [Evidence],
    /// What the settings say of single files. Their list of checks gives way to the runs.
    pub named: Named,
}

/// The verdict is `Verified`, `DeltaZero` or `Refused`. With no runs it judges weakening alone, and is `Unverified` at best.
///
/// `kept` gives the text of a content id that git does not hold.
pub fn assess_with(submission: Submission, kept: impl Fn(&str) -> Option<String>) -> Result<Verdict> {
    facts(submission, kept).map(|facts| super::judge(&facts))
}

/// What [`assess_with`] judges.
pub fn facts(submission: Submission, kept: impl Fn(&str) -> Option<String>) -> Result<Facts> {
    let Submission { tree, base, result, check_runs, on_base, named } = submission;
    let differences = tree.changes(base, result)?;
    let lines: Vec<String> = check_runs.iter().map(|run| run.line.clone()).collect();
    let project = tree.project(named.with_checks(&lines));
    let changes = Changes::new(&project, differences.iter().map(|change| Changed::of(change, None)).collect());

    let before = on_base.iter().map(|seen| changes.run_at_baseline(seen.clone()));
    let after = check_runs.iter().flat_map(|run| &run.evidence);
    let runs: Vec<Run> = before.chain(after.map(|seen| changes.run(seen.clone(), Content::Fresh, |_| false))).collect();

    let failed: Vec<&String> = on_base.iter().flat_map(Evidence::failing).collect();
    let code = differences.iter().filter(|change| !failed.is_empty() && role::is_code(&change.path));
    let since = tree.failure_before(&code.cloned().collect::<Vec<_>>(), &kept);
    let failures: Vec<Failure> = failed.into_iter().map(|test| since.of(test)).collect();

    let mut facts = Facts::new(Audience::Pipeline, Conversation::default());
    facts.add(Observed {
        worktree: None,
        changes,
        differences: &differences,
        edits: tree.edits(&differences, kept)?,
        runs,
        failures,
        compared: None,
        earlier_weakenings: Vec::new(),
    });
    Ok(facts)
}

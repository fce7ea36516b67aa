//! `hookbin prove`: would the checks notice if this change were wrong?

mod bench;
mod change;
mod compile_errors;
mod copy;
mod first_run;
mod mirror;
mod new_tests;
mod piece_trial;
mod report;
mod runner;
mod source;
mod suite;
mod switches;
mod trace;
mod trials;

/// Never called. It is here to be compiled and linted.
#[cfg(test)]
#[allow(dead_code)]
#[path = "runtime/switches.rs"]
mod rust_runtime;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use change::can_break;
pub use report::{OnOldCode, PieceProof, Proofs};

use crate::error::{Error, Result};
use crate::gate::pipeline::CheckRun;
use crate::redact::{as_stored, redact};
use crate::repo::{Change, Tree};
use crate::syntax::role;
use crate::text;
use crate::tools::Named;
use crate::tools::evidence::CheckResult;
use bench::Bench;
use change::ChangedCode;
use copy::PrivateCopy;
use first_run::FirstRun;
use new_tests::OldCode;
use piece_trial::PieceTrial;
use report::FailedAsItIs;
use suite::Suite;
use switches::Switches;
use trials::Trials;

/// Is told what is being waited for.
pub type OnProgress<'a> = &'a (dyn Fn(&str) + Sync);

pub struct ProofRequest<'a> {
    pub tree: &'a Tree,
    pub changes: &'a [Change],
    pub named: Named,
    /// Takes the place of the project's checks.
    pub check: Option<String>,
    /// Where to make the copy, if not in the user's cache.
    pub scratch: Option<PathBuf>,
    /// For one run of a check.
    pub limit: Duration,
    /// For all that follows the first run.
    pub budget: Duration,
    pub progress: OnProgress<'a>,
}

#[derive(Clone, Copy, Debug)]
struct TimeBudget {
    started: Instant,
    length: Duration,
}

impl TimeBudget {
    fn left(self) -> Option<Duration> {
        self.length.checked_sub(self.started.elapsed()).filter(|left| !left.is_zero())
    }
}

/// The proofs, and how the checks ran with nothing broken.
pub fn run(request: ProofRequest) -> Result<(Proofs, Vec<CheckRun>)> {
    let ProofRequest { tree, changes, named, check, scratch, limit, budget, progress } = request;
    let project = tree.project(named);
    let is_code = |change: &&Change| role::is_code(&change.path) && project.counts_as_code(&change.path);
    let changes: Vec<Change> = changes.iter().filter(is_code).cloned().collect();
    let code = ChangedCode::of(tree, &changes)?;
    if changes.is_empty() || code.files.is_empty() && !code.unread.is_empty() {
        return Ok((Proofs { changes: code.unread, ..Proofs::default() }, Vec::new()));
    }
    let is_typed = check.is_some();
    let lines = check.map_or_else(|| code.checks(&project), |line| vec![line]);
    let suites: Vec<Suite> = lines.iter().map(|line| Suite::of(line, &project, tree.root())).collect();
    let (mut new_tests, mut switches) = (new_tests::added_by(&code.edits), Switches::of(&code.files));

    let bench =
        &Bench::new(PrivateCopy::of(tree.root(), scratch)?, limit, switches::go_flags(&code.files, tree.root()))?;
    let first = FirstRun::of(bench, &suites, &mut switches, progress)?;
    if let Some(run) = first.failure() {
        let (command, output) = (redact(&run.line).into_owned(), run.excerpt.clone());
        if is_typed && run.evidence.iter().all(|seen| seen.outcome == CheckResult::NotRun) {
            let problem = format!("{} could not run: {}", text::code(&command), text::line(&output, 300));
            return Err(Error::cannot(problem, "Name a command that runs the tests."));
        }
        let failure = FailedAsItIs { command, output, left_out: bench.copy.left_out.clone() };
        // It may have failed only for being in the copy, so it is no evidence.
        return Ok((Proofs { failure: Some(failure), ..Proofs::default() }, Vec::new()));
    }

    let (suites, budget) = (&suites[..], TimeBudget { started: Instant::now(), length: budget });
    let trial = |piece| PieceTrial::of(piece, &switches, &first.trace);
    let by_file: Vec<Vec<PieceTrial>> = code.files.iter().map(|file| file.pieces.iter().map(trial).collect()).collect();
    let wanted: Vec<_> = by_file.iter().flatten().flat_map(|trial| &trial.switches).copied().collect();
    let favoured: Vec<&str> = new_tests.iter().flat_map(|test| [test.name.as_str(), &test.path]).collect();
    let noticed = Trials { bench, suites, first: &first, favoured: &favoured, budget, progress }.run(&wanted)?;
    let proved = code.files.iter().zip(&by_file).flat_map(|(file, trials)| piece_trial::proofs(file, trials, &noticed));
    let changes = proved.chain(code.unread.iter().cloned()).collect();

    if !new_tests.is_empty() {
        progress("the new tests, on the old code");
        OldCode { bench, suites, project: &project, budget }.try_tests(&code.edits, &mut new_tests)?;
    }
    Ok((as_stored(Proofs { changes, new_tests, failure: None }), first.runs))
}

fn is_of_tests(path: &str) -> bool {
    role::is_test_path(path) || role::is_test_file(path)
}

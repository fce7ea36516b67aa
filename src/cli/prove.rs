//! `hookbin prove`: break the change in small ways, and see whether the checks notice.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::changed::ChangedCheckout;
use super::output::Report;
use super::progress::Progress;
use super::{record_checks, style};
use crate::error::{Error, Exit, Result};
use crate::git::Repository;
use crate::prove::{self, OnOldCode, PieceProof, ProofRequest, Proofs};
use crate::tools::{Named, in_folder};
use crate::{shell, text};

/// How often progress is printed where there is no terminal.
const PULSE: Duration = Duration::from_secs(10);

#[derive(Debug, Default, clap::Args)]
pub struct ProveArgs {
    /// Prove what has changed since the work left this branch or commit [default: HEAD]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Seconds for trying breakages, after the checks' first run [default: verify.prove_secs, 120]
    #[arg(long, value_name = "SECS")]
    budget: Option<u64>,
    /// For the loop and DEO: a check that stands in for those of the settings
    #[arg(long, hide = true)]
    named: Vec<String>,
    /// For the loop and DEO: where the copy is made
    #[arg(long, hide = true)]
    scratch: Option<PathBuf>,
    /// The command that runs the tests [default: the project's checks]
    #[arg(last = true, value_name = "CHECK")]
    check: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct ProofReport {
    passed: bool,
    #[serde(flatten)]
    pub proofs: Proofs,
    #[serde(skip)]
    is_unchanged: bool,
}

pub fn run(args: ProveArgs) -> Result<ProofReport> {
    let progress = Progress::new();
    let checkout = ChangedCheckout::open(args.base.as_deref(), &progress)?;
    if Repository::at(&checkout.root).is_none() {
        return Err(Error::cannot("there is no change to prove, since this is not a git repository", "Run it in one."));
    }
    of_change(&args, &checkout, &progress)
}

pub fn of_change(args: &ProveArgs, checkout: &ChangedCheckout, progress: &Progress) -> Result<ProofReport> {
    let ChangedCheckout { here, root, settings, base, result, .. } = checkout;
    let last_said = Mutex::new(None::<Instant>);
    let say = |what: &str| {
        let mut last_said = last_said.lock().unwrap_or_else(PoisonError::into_inner);
        if last_said.is_some_and(|at| at.elapsed() < PULSE) {
            return progress.spin(what);
        }
        *last_said = Some(Instant::now());
        progress.begin(what);
    };
    let tree = &checkout.tree()?;
    let changes = tree.changes(base, result)?;
    let folder = here.strip_prefix(root).unwrap_or("".as_ref()).to_string_lossy();
    let check = match &args.check[..] {
        [] => None,
        [line] => Some(line.clone()),
        words => Some(Vec::from_iter(words.iter().map(|word| shell::quote(word))).join(" ")),
    };
    let named = Named::in_settings(settings, root);
    let (proofs, runs) = prove::run(ProofRequest {
        tree,
        changes: &changes,
        named: if args.named.is_empty() { named } else { named.with_checks(&args.named) },
        scratch: args.scratch.clone(),
        check: check.map(|line| in_folder(&folder, &line)),
        limit: Duration::from_secs(settings.verify.timeout_secs),
        budget: Duration::from_secs(args.budget.unwrap_or(settings.verify.prove_secs)),
        progress: &say,
    })?;
    let told = proofs.summary().map_or(Ok(()), |proven| record_checks::tell_of_proof(root, result, &changes, proven));
    if let Err(error) = told.and_then(|()| record_checks::tell_the_chat(root, result, &runs)) {
        progress.warn(&format!("this chat's ledger lacks this proof: {error}"));
    }
    Ok(ProofReport { passed: proofs.passed(), proofs, is_unchanged: changes.is_empty() })
}

impl Report for ProofReport {
    fn exit(&self) -> Exit {
        if self.passed { Exit::Fine } else { Exit::Failed }
    }
}

impl fmt::Display for ProofReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Proofs { changes, new_tests, failure } = &self.proofs;
        if let Some(failure) = failure {
            writeln!(f, "{}\n", anstream::adapter::strip_str(&failure.output))?;
            writeln!(f, "{} not proven: {} fails with nothing broken", style::bad("✗"), text::code(&failure.command))?;
            let too_large = Some(text::some(&failure.left_out, 3)).filter(|names| !names.is_empty());
            return too_large.map_or(Ok(()), |names| writeln!(f, "  It ran in a copy without {names}: too large."));
        }
        let gaps = self
            .proofs
            .gaps()
            .map(|gap| [text::line(&gap.place(), 200), style::caution(gap.proof), gap.detail.clone()]);
        style::table(f, gaps)?;
        let tests = new_tests.iter().map(|test| {
            let before = match test.before {
                OnOldCode::Fails => "fails on the old code".to_owned(),
                OnOldCode::Passes => style::caution("passes on the old code too"),
                OnOldCode::Untried => "was not run on the old code".to_owned(),
            };
            ["new test".to_owned(), text::line(&test.name, 80), before]
        });
        style::table(f, tests)?;
        let count = |proof| (changes.iter().filter(|change| change.proof == proof).count(), proof);
        let counts = [PieceProof::Caught, PieceProof::Missed, PieceProof::Unreached, PieceProof::Untried].map(count);
        let counts =
            Vec::from_iter(counts.iter().filter(|it| it.0 > 0).map(|(number, proof)| format!("{number} {proof}")));
        match self.passed {
            _ if self.is_unchanged => writeln!(f, "No code has changed. For committed work, give --base."),
            _ if changes.is_empty() => {
                writeln!(f, "Nothing was tried: the change adds or alters no statement or condition.")
            }
            true => writeln!(f, "{} proven: {}", style::good("✓"), counts.join(", ")),
            false => writeln!(f, "{} not proven: {}", style::bad("✗"), counts.join(", ")),
        }
    }
}

//! `hookbin verify`: run the project's checks and give the verdict, for people and CI.

use std::fmt::{self, Write};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::changed::ChangedCheckout;
use super::output::{Format, Report};
use super::progress::Progress;
use super::{prove, record_checks, status, style};
use crate::ci::github::{Actions, Annotation, AnnotationLevel};
use crate::ci::{self, Acceptance, BranchPoint, TRAILER};
use crate::error::{Error, Exit, Result};
use crate::gate::facts::Weakened;
use crate::gate::pipeline::{self, CheckRun, Submission};
use crate::gate::{self, Gap, Standing, Verdict};
use crate::prove::Proofs;
use crate::redact::redact;
use crate::text::code;
use crate::tools::{Named, Project};
use crate::weakening::Edit;
use crate::work::worktree::short;
use crate::{process, text};

#[derive(Debug, clap::Args)]
pub struct VerifyArgs {
    /// Judge what has changed since the work left this branch or commit [default: HEAD, or the base on GitHub Actions]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Only look for weakened checks, and run none
    #[arg(long)]
    no_run: bool,
    /// Also run `hookbin prove`, and fail on its gaps
    #[arg(long)]
    prove: bool,
    /// Seconds that each check may take [default: verify.timeout_secs, 900]
    #[arg(long, value_name = "SECS", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: Option<u64>,
}

#[derive(Debug, Serialize)]
pub struct Verified {
    passed: bool,
    #[serde(skip)]
    only_compared: bool,
    /// `None` when only what is not committed was judged.
    base: Option<BranchPoint>,
    #[serde(flatten)]
    verdict: Verdict,
    /// The trailers that accept the weakenings, if there are any.
    accepted: Vec<Acceptance>,
    failures: Vec<FailedCheck>,
    /// What `hookbin prove --json` gives, with `--prove`.
    #[serde(rename = "prove", skip_serializing_if = "Option::is_none")]
    proofs: Option<Proofs>,
    markdown: String,
    /// `None` off GitHub Actions.
    #[serde(skip)]
    annotations: Option<(Actions, Vec<Annotation>)>,
}

#[derive(Debug, Serialize)]
struct FailedCheck {
    command: String,
    timed_out: bool,
    output: String,
}

pub fn run(args: VerifyArgs, format: Format) -> Result<Verified> {
    let progress = Progress::new();
    let mut checkout = ChangedCheckout::open(args.base.as_deref(), &progress)?;
    checkout.settings.verify.timeout_secs = args.timeout.unwrap_or(checkout.settings.verify.timeout_secs);
    let mut accepted: Vec<Acceptance> = checkout.point.iter_mut().flat_map(|it| it.acceptances.drain(..)).collect();
    let ChangedCheckout { root, settings, base, result, .. } = &checkout;

    let (named, limit) = (Named::in_settings(settings, root), Duration::from_secs(settings.verify.timeout_secs));
    let runs = if args.no_run { Vec::new() } else { run_checks(root, &named, limit, &progress)? };
    if let Err(error) = record_checks::tell_the_chat(root, result, &runs) {
        progress.warn(&format!("this chat's ledger lacks these checks: {error}"));
    }

    let submission = Submission { tree: &checkout.tree()?, base, result, check_runs: &runs, on_base: &[], named };
    let mut facts = pipeline::facts(submission, |_| None)?;
    let mut proofs = None;
    if !accepted.is_empty() {
        facts.accept_weakenings();
    }
    if args.prove && runs.iter().all(CheckRun::passed) {
        let proved = prove::of_change(&prove::ProveArgs::default(), &checkout, &progress)?;
        proved.proofs.summary().into_iter().for_each(|proven| facts.add_proof(proven));
        proofs = Some(proved.proofs);
    }
    let verdict = gate::judge(&facts);
    accepted.retain(|_| !verdict.weakenings.is_empty());

    let failed = runs.into_iter().filter(|run| !run.passed());
    let failures = failed
        .map(|it| FailedCheck { command: redact(&it.line).into(), timed_out: it.timed_out, output: it.excerpt })
        .collect();
    let passed = verdict.standing != Standing::Refused;
    let mut report = Verified {
        passed,
        only_compared: args.no_run,
        base: checkout.point.take(),
        verdict,
        accepted,
        failures,
        proofs,
        markdown: String::new(),
        annotations: None,
    };
    report.markdown = report.page();

    if let Some(actions) = Actions::detect() {
        let tree = checkout.tree()?;
        let annotations = report.annotate(&tree.edits(&tree.changes(&checkout.base, &checkout.result)?, |_| None)?);
        // The runner reads both streams, and stdout is the object's alone.
        annotations.iter().filter(|_| format == Format::Json).for_each(|it| anstream::eprintln!("{it}"));
        actions.add_to_summary(&report.markdown).unwrap_or_else(|error| progress.warn(&error.to_string()));
        report.annotations = Some((actions, annotations));
    }
    Ok(report)
}

fn run_checks(root: &Path, named: &Named, limit: Duration, progress: &Progress) -> Result<Vec<CheckRun>> {
    let mut lines = Project::new(root, named.clone()).checks();
    for line in named.lines() {
        if !lines.contains(line) {
            lines.push(line.clone());
        }
    }
    if lines.is_empty() {
        return Err(Error::cannot(
            format!("no check was found in {}", root.display()),
            "Name one in hookbin.toml: `[verify]`, then `checks = [\"make test\"]`.",
        ));
    }
    let run = |line: &String| {
        progress.begin(&redact(line));
        CheckRun::run(root, line, process::shell(line), limit).inspect(|run| progress.say(&describe(run)))
    };
    lines.iter().map(run).collect()
}

fn describe(run: &CheckRun) -> String {
    let mark = if run.passed() { style::good("✓") } else { style::bad("✗") };
    let timed_out = if run.timed_out { "timed out after " } else { "" };
    format!("{mark} {} ({timed_out}{:.1} s)", text::excerpt(&run.line, 200), run.took.as_secs_f32())
}

impl Verified {
    /// With `--no-run` the code stays unverified, but what was asked for has passed.
    fn label_of_comparison(&self) -> Option<&'static str> {
        (self.only_compared && self.passed).then_some("✓ comparison passed")
    }

    /// How to go on, if a weakening stands in the way.
    fn advice(&self) -> Option<String> {
        let is_refused = self.verdict.weakenings.iter().any(|found| !found.excused);
        let base = if self.base.is_some() { "" } else { ", and name the branch's --base" };
        is_refused.then(|| format!("If that is meant, end a commit's message with `{TRAILER}: REASON`{base}."))
    }

    /// The verdict calls a check that ran out of time failed.
    fn notes(&self) -> impl Iterator<Item = String> {
        let late = self.failures.iter().filter(|failure| failure.timed_out);
        let late =
            late.map(|it| format!("{} timed out. `--timeout` gives it longer.", code(&text::line(&it.command, 200))));
        late.chain(self.advice())
    }

    fn page(&self) -> String {
        const MOST: usize = 50;
        let mut page = self.verdict.markdown_under(self.label_of_comparison());
        if !self.accepted.is_empty() {
            page.push_str("\n### Why the weakenings were accepted\n\n");
        }
        for Acceptance { reason, commit, author } in self.accepted.iter().take(MOST) {
            let _ = writeln!(page, "- {} ({}, {})", code(reason), short(commit), code(author));
        }
        let compared = self.base.iter().map(|it| format!("Compared with {} at {}.", code(&it.name), short(&it.commit)));
        page.extend(self.notes().chain(compared).map(|line| format!("\n{line}\n")));
        redact(&page).into_owned()
    }

    fn annotate(&self, edits: &[Edit]) -> Vec<Annotation> {
        let reasons: Vec<&String> = self.accepted.iter().map(|it| &it.reason).collect();
        let of_weakening = |Weakened { weakening, excused, .. }: &Weakened| {
            let (level, title, rest) = match excused {
                true => (AnnotationLevel::Notice, "Accepted test change", text::some(&reasons, 3)),
                false => (AnnotationLevel::Error, "Weakened check", self.advice().unwrap_or_default()),
            };
            let edit = edits.iter().find(|edit| edit.path == weakening.path);
            let line = edit.and_then(|edit| ci::line_of(&weakening.subject, edit));
            let file = Some(weakening.path.clone()).filter(|path| !path.is_empty());
            Annotation { level, title, file, line, message: format!("{weakening}.\n{rest}") }
        };
        let unnoticed = self.proofs.iter().flat_map(Proofs::gaps).map(|gap| {
            let (file, message) = (Some(gap.path.clone()), format!("{}: {}", gap.proof, gap.detail));
            Annotation { level: AnnotationLevel::Error, title: "Not proven", file, line: Some(gap.lines[0]), message }
        });
        let has_place = |gap: &Gap| match gap {
            Gap::Unnoticed { .. } => self.proofs.iter().all(|proofs| proofs.failure.is_none()),
            _ => matches!(gap, Gap::Weakened { .. }),
        };
        let others = self.verdict.gaps.iter().filter(|gap| !has_place(gap)).map(|gap| {
            let message = gap.to_string();
            Annotation { level: AnnotationLevel::Error, title: "Not verified", file: None, line: None, message }
        });
        others.chain(self.verdict.weakenings.iter().map(of_weakening)).chain(unnoticed).collect()
    }

    fn write_for_people(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for failure in self.failures.iter().filter(|failure| !failure.output.is_empty()) {
            writeln!(f, "{}", style::strong(format!("$ {}", text::line(&failure.command, 200))))?;
            writeln!(f, "{}\n", anstream::adapter::strip_str(&failure.output))?;
        }
        if let Some(BranchPoint { name, commit, .. }) = &self.base {
            writeln!(f, "Compared with {} at {}\n", text::line(name, 100), short(commit))?;
        }
        status::write_verdict(f, &self.verdict, self.label_of_comparison())?;
        for Acceptance { reason, commit, author } in &self.accepted {
            writeln!(f, "{} {reason} ({}, {author})", style::caution("Weakening accepted:"), short(commit))?;
        }
        self.notes().try_for_each(|note| writeln!(f, "{}", style::dim(note)))
    }
}

impl Report for Verified {
    fn exit(&self) -> Exit {
        if self.passed { Exit::Fine } else { Exit::Failed }
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((actions, annotations)) = &self.annotations else { return self.write_for_people(f) };
        f.write_str(&actions.defuse(&fmt::from_fn(|f| self.write_for_people(f)).to_string()))?;
        annotations.iter().try_for_each(|annotation| writeln!(f, "{annotation}"))
    }
}

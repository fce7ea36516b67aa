//! `hookbin verify`: run the project's checks and give the verdict, for people and CI.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::output::Report;
use super::progress::Progress;
use super::{record_checks, status, style};
use crate::error::{Error, Exit, Result};
use crate::gate::pipeline::{self, CheckRun, Submission};
use crate::gate::{Standing, Verdict};
use crate::redact::redact;
use crate::repo::{Memo, Tree};
use crate::tools::{Named, Project};
use crate::work::worktree::Patience;
use crate::{config, folders, process, text};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Judge what has changed since the work left this branch or commit [default: HEAD]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Seconds that each check may take [default: verify.timeout_secs, 900]
    #[arg(long, value_name = "SECS")]
    timeout: Option<u64>,
}

#[derive(Debug, Serialize)]
pub struct Verified {
    passed: bool,
    #[serde(flatten)]
    verdict: Verdict,
    failures: Vec<FailedCheck>,
    markdown: String,
}

#[derive(Debug, Serialize)]
struct FailedCheck {
    command: String,
    timed_out: bool,
    output: String,
}

pub fn run(args: Args) -> Result<Verified> {
    process::catch_interrupts();
    let here = process::real_path(&folders::current()?);
    let settings = config::load(&here).strict()?;
    let limit = Duration::from_secs(args.timeout.unwrap_or(settings.verify.timeout_secs));
    let project = Tree::top_of(settings.project_folder.as_deref().unwrap_or(&here), Patience::Usual.limit())?;
    let result = project.snapshot(&mut Memo::default())?;
    let base = project.base(args.base.as_deref(), &result)?;

    let root = project.root();
    let named = Named::in_settings(&settings, root);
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
    let progress = Progress::new();
    let runs = lines.iter().map(|line| {
        progress.begin(&redact(line));
        CheckRun::run(root, line, process::shell(line), limit).inspect(|run| progress.say(&describe(run)))
    });
    let runs = runs.collect::<Result<Vec<CheckRun>>>()?;

    if let Err(error) = record_checks::tell_the_chat(root, &result, &runs) {
        progress.say(&format!("{} this chat's ledger lacks these checks: {error}", style::caution("!")));
    }

    let tree = &Tree::open(root, Patience::Usual.limit())?;
    let verdict =
        pipeline::assess(Submission { tree, base: &base, result: &result, check_runs: &runs, on_base: &[], named })?;
    let failed = runs.into_iter().filter(|run| !run.passed());
    let failures = failed
        .map(|it| FailedCheck { command: redact(&it.line).into(), timed_out: it.timed_out, output: it.excerpt })
        .collect();
    Ok(Verified { passed: verdict.standing != Standing::Refused, markdown: verdict.markdown(), verdict, failures })
}

fn describe(run: &CheckRun) -> String {
    let mark = if run.passed() { style::good("✓") } else { style::bad("✗") };
    let timed_out = if run.timed_out { "timed out after " } else { "" };
    format!("{mark} {} ({timed_out}{:.1} s)", text::line(&redact(&run.line), 200), run.took.as_secs_f32())
}

impl Report for Verified {
    fn exit(&self) -> Exit {
        if self.passed { Exit::Fine } else { Exit::Failed }
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for failure in self.failures.iter().filter(|failure| !failure.output.is_empty()) {
            writeln!(f, "{}", style::strong(format!("$ {}", text::line(&failure.command, 200))))?;
            writeln!(f, "{}\n", anstream::adapter::strip_str(&failure.output))?;
        }
        status::write_verdict(f, &self.verdict)
    }
}

//! `loop init`: find the checks, prove them in a fresh copy, and write the files that a tick needs.

mod templates;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde::Serialize;

use super::{LoopLog, LoopRepo, LoopSession};
use crate::config::{self, Billing, PROJECT_FILE, Settings};
use crate::error::{At, Error, Result};
use crate::gate::pipeline::CheckRun;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::tools::{Install, in_folder};
use crate::work::seat::login::{self, StoredLogin};
use crate::work::worktree::{Fetch, Worktree};
use crate::work::{Watcher, checks, files, seat, workbench};
use crate::{process, text};

/// Ignored folders that a project's checks need and that still work after a move.
const DEPENDENCY_FOLDERS: [&str; 2] = ["node_modules", "vendor"];

/// What the user has decided. The rest is detected.
#[derive(Debug, clap::Args)]
pub struct InitChoices {
    /// A shell line that must pass; may be repeated [default: detected]
    #[arg(long = "check", value_name = "COMMAND")]
    checks: Vec<String>,
    /// A shell line that readies a fresh copy for the checks, such as `npm ci` [default: detected]
    #[arg(long, value_name = "COMMAND")]
    setup: Option<String>,
    /// Who pays: `subscription` or `api-key` [default: Claude Code's login, or else an API key]
    #[arg(long, value_name = "WHO", hide_possible_values = true)]
    billing: Option<Billing>,
}

#[derive(Debug, Serialize)]
pub struct Initialised {
    pub checks: Vec<String>,
    pub billing: Billing,
    pub written: Vec<String>,
    /// Files that were there already, and are as they were.
    pub kept: Vec<String>,
    /// What is left for the user to do, in order.
    pub next: Vec<String>,
}

pub fn run(choices: InitChoices, watcher: &dyn Watcher) -> Result<Initialised> {
    process::catch_interrupts();
    let mut repo = LoopRepo::open(LoopLog::here()?, Fetch::No)?;
    let top = repo.log.repository.top.clone();
    let has_settings = top.join(PROJECT_FILE).exists();
    repo.settings = config::load(&top).strict()?;
    repo.base.commit = repo.store.resolve("HEAD")?.unwrap_or(repo.base.commit);
    if !has_settings {
        decide(&mut repo.settings, choices);
    } else if !choices.checks.is_empty() || choices.setup.is_some() || choices.billing.is_some() {
        return Err(Error::cannot("hookbin.toml exists, and is never overwritten", "Edit it, and drop the options."));
    }
    let as_given = templates::preparation(&repo.settings);
    let mut copy = repo.store.create("checks", &repo.base.commit)?;
    let routines = workbench::routines(&repo.settings, copy.path());
    let is_open = !has_settings || lacks_loop_table(&top.join(PROJECT_FILE));
    if !is_open || repo.settings.upkeep.setup.is_some() {
        LoopSession::unpaid(&repo, watcher)?.bench.ready(&mut copy)?;
    } else {
        find_setup(&mut repo, &mut copy, watcher)?;
    }
    let checks = prove_checks(&repo, &copy, watcher)?;
    warn_of_billing(&repo.settings, watcher);

    let found = templates::preparation(&repo.settings);
    let (mut written, mut kept) = (Vec::new(), Vec::new());
    for (path, content) in templates::files(&repo.settings, &checks, &routines) {
        let is_extended = has_settings && path == PROJECT_FILE && found != as_given;
        if is_extended {
            let file = File::options().append(true).open(top.join(&path));
            file.and_then(|mut file| write!(file, "\n[loop]\n{found}\n")).at("write", &path)?;
        }
        if is_extended || files::create(&top.join(&path), &content)? { &mut written } else { &mut kept }.push(path);
    }
    Ok(Initialised { checks, billing: repo.settings.seats.billing, written, kept, next: next_steps(&repo) })
}

/// As the file that `hookbin init` writes does, so that the set-up which the checks need can be added at its end.
fn lacks_loop_table(file: &Path) -> bool {
    let table = fs::read_to_string(file).ok().and_then(|text| text.parse::<toml::Table>().ok());
    table.is_some_and(|table| !table.contains_key("loop"))
}

fn decide(Settings { verify, seats, upkeep, .. }: &mut Settings, InitChoices { checks, setup, billing }: InitChoices) {
    if !checks.is_empty() {
        verify.checks = checks;
    }
    // A stray API key must not outbid Claude Code's own login.
    let only_a_key = || has_key() && !login::has_subscription();
    seats.billing = billing.unwrap_or_else(|| if only_a_key() { Billing::ApiKey } else { seats.billing });
    upkeep.setup = setup.or(upkeep.setup.take());
}

/// Readies `copy`, and puts what did it in the settings: the project's installers, or else the checkout's folders.
fn find_setup(repo: &mut LoopRepo, copy: &mut Worktree, watcher: &dyn Watcher) -> Result<()> {
    let installs = LoopSession::unpaid(repo, watcher)?.bench.installs(copy.path());
    if installs.iter().any(|install| install.fills.is_some()) {
        repo.settings.upkeep.setup = Some(one_line(&installs));
        let installed = LoopSession::unpaid(repo, watcher)?.bench.ready(copy);
        let Err(Error::Cannot { problem, .. }) = installed else { return installed };
        watcher.warn(&problem);
        repo.settings.upkeep.setup = None;
        *copy = repo.store.create("checks", &repo.base.commit)?;
    }
    for folder in DEPENDENCY_FOLDERS {
        if repo.log.repository.top.join(folder).is_dir() && repo.store.git().holds(&["check-ignore", "-q", folder])? {
            repo.settings.upkeep.copy.push(folder.to_owned());
        }
    }
    LoopSession::unpaid(repo, watcher)?.bench.ready(copy)
}

fn one_line(installs: &[Install]) -> String {
    let part = |Install { folder, line, .. }: &Install| {
        if folder.is_empty() { line.clone() } else { format!("({})", in_folder(folder, line)) }
    };
    installs.iter().map(part).collect::<Vec<_>>().join(" && ")
}

fn has_key() -> bool {
    login::is_in_environment() || StoredLogin::read().is_some()
}

fn warn_of_billing(settings: &Settings, watcher: &dyn Watcher) {
    if seat::program().is_err() {
        watcher.warn("`claude` is not on PATH, and a tick needs it");
    }
    match (settings.seats.billing, has_key()) {
        (Billing::ApiKey, false) => watcher.warn("billing is by API key, and ANTHROPIC_API_KEY is not set"),
        (Billing::Subscription, true) => {
            watcher.warn("billing is by subscription, so seats ignore ANTHROPIC_API_KEY and `apiKeyHelper`")
        }
        _ => {}
    }
}

/// The checks that work can be judged by. Of detected ones, those whose program is missing here are left out.
fn prove_checks(repo: &LoopRepo, copy: &Worktree, watcher: &dyn Watcher) -> Result<Vec<String>> {
    let session = LoopSession::unpaid(repo, watcher)?;
    let checks = session.checks().map_err(|error| match error {
        Error::Cannot { problem, .. } => Error::cannot(problem, "Name one: `hookbin loop init --check 'make test'`."),
        error => error,
    })?;
    let mut runs = session.bench.run_in("checks", &copy.workplace(), checks)?;
    if repo.settings.verify.checks.is_empty() {
        checks::leave_out_missing(&mut runs, watcher);
    }
    if let Some(useless) = runs.iter().find(|run| !can_judge(run)) {
        return Err(refusal(useless));
    }
    for red in runs.iter().flat_map(|run| checks::describe_red(&run.evidence)) {
        watcher.warn(&format!("on HEAD, {red}. Work may fail no other test, and no draft ships until these pass."));
    }
    Ok(runs.into_iter().map(|run| run.line).collect())
}

/// Whether it passed, or else ran its tests and named the few that fail, so that a new failure would show.
fn can_judge(run: &CheckRun) -> bool {
    let is_telling = |seen: &Evidence| {
        let is_mostly_green = seen.counts().is_some_and(|counts| counts.passed > counts.failed);
        seen.outcome == CheckResult::Passed || is_mostly_green && !seen.failing().is_empty()
    };
    !run.timed_out && run.evidence.iter().all(is_telling)
}

fn refusal(failed: &CheckRun) -> Error {
    let lines: Vec<String> = failed.excerpt.lines().map(|line| text::line(line, 200)).collect();
    let end = lines[lines.len().saturating_sub(8)..].join("\n");
    Error::cannot(
        format!("a check does not pass in a fresh copy of HEAD ({})\n{end}", checks::describe(failed)).trim_end(),
        "Nothing was written. Commit a fix, name the checks with --check, or fetch what they need with --setup: checks have no network.",
    )
}

fn next_steps(repo: &LoopRepo) -> Vec<String> {
    let push = if repo.base.remote.is_some() { " && git push" } else { "" };
    let branch = &repo.base.branch;
    vec![
        "Read loop/contract.md and loop/skills, and make them yours.".to_owned(),
        "To give your chats the same rules, add the line `@loop/rulebook.md` to CLAUDE.md.".to_owned(),
        format!("On {branch}: `git add hookbin.toml loop && git commit -m 'Set up the loop'{push}`"),
        "See what it would do with `hookbin loop tick --dry-run`, then run `hookbin loop tick`.".to_owned(),
    ]
}

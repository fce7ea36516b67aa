//! `loop init`: find the checks, prove them in a fresh copy, and write the files that a tick needs.

mod templates;

use std::process::Command;
use std::time::Duration;

use serde::Serialize;

use super::{LoopLog, LoopRepo, LoopSession};
use crate::config::{self, Billing, PROJECT_FILE, Settings};
use crate::error::{Error, Result};
use crate::work::worktree::Fetch;
use crate::work::{Watcher, checks, files, seat};
use crate::{folders, process, text};

/// Ignored folders that a project's checks need and that still work after a move.
const DEPENDENCY_FOLDERS: [&str; 2] = ["node_modules", "vendor"];

/// What the user has decided. The rest is detected.
#[derive(Debug, clap::Args)]
pub struct InitChoices {
    /// A shell line that must pass; may be repeated [default: detected]
    #[arg(long = "check", value_name = "COMMAND")]
    checks: Vec<String>,
    /// A shell line that readies a fresh copy for the checks, such as `npm ci`
    #[arg(long, value_name = "COMMAND")]
    setup: Option<String>,
    /// Who pays: `subscription` or `api-key` [default: Claude Code's login, or else ANTHROPIC_API_KEY]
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
        decide(&mut repo, choices)?;
    } else if !choices.checks.is_empty() || choices.setup.is_some() || choices.billing.is_some() {
        return Err(Error::cannot("hookbin.toml exists, and is never overwritten", "Edit it, and drop the options."));
    }
    let checks = prove_checks(&repo, watcher)?;
    warn_of_billing(&repo.settings, watcher);

    let (mut written, mut kept) = (Vec::new(), Vec::new());
    for (path, content) in templates::files(&repo.settings, &checks, &top) {
        if files::create(&top.join(&path), &content)? { &mut written } else { &mut kept }.push(path);
    }
    Ok(Initialised { checks, billing: repo.settings.seats.billing, written, kept, next: next_steps(&repo) })
}

fn decide(repo: &mut LoopRepo, InitChoices { checks, setup, billing }: InitChoices) -> Result<()> {
    let Settings { verify, seats, upkeep, .. } = &mut repo.settings;
    if !checks.is_empty() {
        verify.checks = checks;
    }
    let only_a_key = folders::from_env("ANTHROPIC_API_KEY").is_some() && !has_login();
    seats.billing = billing.unwrap_or(if only_a_key { Billing::ApiKey } else { seats.billing });
    upkeep.setup = setup.or(upkeep.setup.take());
    let repository = &repo.log.repository;
    for folder in DEPENDENCY_FOLDERS.into_iter().filter(|_| upkeep.setup.is_none()) {
        if repository.top.join(folder).is_dir() && repo.store.git().holds(&["check-ignore", "-q", folder])? {
            upkeep.copy.push(folder.to_owned());
        }
    }
    Ok(())
}

/// Whether Claude Code has a login of its own, which a stray API key must not outbid.
fn has_login() -> bool {
    let Ok(claude) = seat::program() else { return false };
    let mut command = Command::new(claude);
    command.args(["auth", "status"]).env_remove("ANTHROPIC_API_KEY");
    let status = process::run(&mut command, b"", Duration::from_secs(20)).ok();
    let status = status.and_then(|finished| serde_json::from_slice::<serde_json::Value>(&finished.stdout).ok());
    status.is_some_and(|status| status["loggedIn"] == true)
}

fn warn_of_billing(settings: &Settings, watcher: &dyn Watcher) {
    if seat::program().is_err() {
        watcher.warn("`claude` is not on PATH, and a tick needs it");
    }
    match (settings.seats.billing, folders::from_env("ANTHROPIC_API_KEY")) {
        (Billing::ApiKey, None) => watcher.warn("billing is by API key, and ANTHROPIC_API_KEY is not set"),
        (Billing::Subscription, Some(_)) => {
            watcher.warn("billing is by subscription, so seats ignore ANTHROPIC_API_KEY")
        }
        _ => {}
    }
}

fn prove_checks(repo: &LoopRepo, watcher: &dyn Watcher) -> Result<Vec<String>> {
    let session = LoopSession::unpaid(repo, watcher)?;
    let checks = session.checks().map_err(|error| match error {
        Error::Cannot { problem, .. } => Error::cannot(problem, "Name one: `hookbin loop init --check 'make test'`."),
        error => error,
    })?;
    let runs = session.bench.run_at("checks", &repo.store, &repo.base.commit, checks)?;
    let Some(failed) = runs.iter().find(|run| !run.passed()) else { return Ok(checks.to_vec()) };
    let lines: Vec<String> = failed.excerpt.lines().map(|line| text::line(line, 200)).collect();
    let end = lines[lines.len().saturating_sub(8)..].join("\n");
    Err(Error::cannot(
        format!("a check does not pass in a fresh copy of HEAD ({})\n{end}", checks::describe(failed)).trim_end(),
        "Nothing was written. Commit a fix, name the checks with --check, or fetch what they need with --setup: checks have no network.",
    ))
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

//! `loop init`: find the checks, prove them in a fresh copy, and write the files that a tick needs.

mod templates;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::Serialize;

use super::log::Log;
use super::shift::workshop::Workshop;
use super::site::LoopRepo;
use crate::config::{self, Billing, PROJECT_FILE, Settings};
use crate::error::{At, Error, Result};
use crate::work::seat;
use crate::work::workbench;
use crate::work::workbench::watch::Watcher;
use crate::work::worktree::Fetch;
use crate::{folders, process, text};

/// Ignored folders that a project's checks need and that still work after a move.
const DEPENDENCY_FOLDERS: [&str; 2] = ["node_modules", "vendor"];

/// What the user has decided. The rest is detected.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub checks: Vec<String>,
    pub setup: Option<String>,
    pub billing: Option<Billing>,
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

pub fn run(choices: Choices, watcher: &dyn Watcher) -> Result<Initialised> {
    process::catch_interrupts();
    let mut site = LoopRepo::open(Log::here()?, Fetch::No)?;
    let top = site.log.repository.top.clone();
    let has_settings = top.join(PROJECT_FILE).exists();
    site.settings = config::load(&top).strict()?;
    site.base.commit = site.store.resolve("HEAD")?.unwrap_or(site.base.commit);
    if !has_settings {
        decide(&mut site, choices)?;
    } else if !choices.checks.is_empty() || choices.setup.is_some() || choices.billing.is_some() {
        return Err(Error::cannot("hookbin.toml exists, and is never overwritten", "Edit it, and drop the options."));
    }
    let checks = prove_checks(&site, watcher)?;
    warn_of_billing(&site.settings, watcher);

    let (mut written, mut kept) = (Vec::new(), Vec::new());
    for (path, content) in templates::files(&site.settings, &checks, &top) {
        if create(&top.join(&path), &content)? { &mut written } else { &mut kept }.push(path);
    }
    Ok(Initialised { checks, billing: site.settings.seats.billing, written, kept, next: next_steps(&site) })
}

fn decide(site: &mut LoopRepo, Choices { checks, setup, billing }: Choices) -> Result<()> {
    let Settings { verify, seats, upkeep, .. } = &mut site.settings;
    if !checks.is_empty() {
        verify.checks = checks;
    }
    let only_a_key = folders::from_env("ANTHROPIC_API_KEY").is_some() && !has_login();
    seats.billing = billing.unwrap_or(if only_a_key { Billing::ApiKey } else { seats.billing });
    upkeep.setup = setup.or(upkeep.setup.take());
    let repository = &site.log.repository;
    for folder in DEPENDENCY_FOLDERS.into_iter().filter(|_| upkeep.setup.is_none()) {
        if repository.top.join(folder).is_dir() && site.store.git().holds(&["check-ignore", "-q", folder])? {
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

fn prove_checks(site: &LoopRepo, watcher: &dyn Watcher) -> Result<Vec<String>> {
    let workshop = Workshop::open(site, watcher)?;
    let checks = workshop.checks().map_err(|error| match error {
        Error::Cannot { problem, .. } => Error::cannot(problem, "Name one: `hookbin loop init --check 'make test'`."),
        error => error,
    })?;
    let trials = workshop.try_all("checks", &workshop.prepare("init", &site.base.commit)?, &checks)?;
    let Some(failed) = trials.iter().find(|trial| !trial.passed()) else { return Ok(checks) };
    let lines: Vec<String> = failed.excerpt.lines().map(|line| text::line(line, 200)).collect();
    let end = lines[lines.len().saturating_sub(8)..].join("\n");
    Err(Error::cannot(
        format!("a check does not pass in a fresh copy of HEAD ({})\n{end}", workbench::describe(failed)).trim_end(),
        "Nothing was written. Commit a fix, name the checks with --check, or fetch what they need with --setup: checks have no network.",
    ))
}

/// Writes a new file, and says whether there was room for it.
fn create(path: &Path, content: &str) -> Result<bool> {
    path.parent().map_or(Ok(()), |folder| fs::create_dir_all(folder).at("create", folder))?;
    match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        file => {
            let written = file.at("create", path)?.write_all(content.as_bytes());
            // Half a file would be kept by the next attempt.
            written.inspect_err(|_| drop(fs::remove_file(path))).at("write", path).map(|()| true)
        }
    }
}

fn next_steps(site: &LoopRepo) -> Vec<String> {
    let push = if site.base.remote.is_some() { " && git push" } else { "" };
    let branch = &site.base.branch;
    vec![
        "Read loop/contract.md and loop/skills, and make them yours.".to_owned(),
        "To give your chats the same rules, add the line `@loop/rulebook.md` to CLAUDE.md.".to_owned(),
        format!("On {branch}: `git add hookbin.toml loop && git commit -m 'Set up the loop'{push}`"),
        "See what it would do with `hookbin loop tick --dry-run`, then run `hookbin loop tick`.".to_owned(),
    ]
}

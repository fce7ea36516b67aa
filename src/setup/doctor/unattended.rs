//! Would the loop run with nobody there? Its programs are tried with only what a scheduler gives them. Nothing is spent.

use std::env;
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::Finding;
use crate::config::{self, Billing, Settings};
use crate::error::{Error, Result};
use crate::process::{self, Finished};
use crate::redact::redact;
use crate::sandbox::{self, Sandbox};
use crate::upkeep::tick::preflight;
use crate::upkeep::{Launcher, LoopLog, LoopRepo, SchedulePlan};
use crate::work::seat::login::{self, StoredLogin};
use crate::work::worktree::{Fetch, Store};
use crate::{folders, text};

const LIMIT: Duration = Duration::from_secs(30);
/// All that cron passes on by itself.
const INHERITED: [&str; 3] = ["HOME", "LOGNAME", "USER"];
const OWN_USER: &str = "Run the loop as a user who has no other credentials.";
const USE_THE_KEY: &str = "Set `billing = \"api-key\"` under [seats] to use the key that Claude Code's settings give.";
const REINSTALL: &str = "Run `hookbin loop schedule --install` from a shell whose PATH has it.";

pub fn examine(folder: &Path) -> Vec<Finding> {
    let Some(log) = LoopLog::unsynced(folder).ok().filter(|log| log.repository.top.join("loop/skills").is_dir()) else {
        return Vec::new();
    };
    let (mut findings, settings) = match committed(&log) {
        Ok(findings) => (findings, log.known_settings()),
        // What waits to be committed says more about the first tick than the defaults do.
        Err(error) => (vec![Finding::error("loop", &error)], config::load(&log.repository.top).settings),
    };
    let (schedule, launcher) = match launcher(&log, &settings) {
        Ok(found) => found,
        Err(error) => return vec![Finding::error("schedule", &error)],
    };
    let cron = Cron { launcher, folder: &log.repository.top };
    findings.extend([schedule, claude(&cron, settings.seats.billing), git(&cron, &log), gh(&cron, &log)]);
    findings.extend(confinement(&settings));
    findings
}

/// The entries that are installed, or else those that would be.
fn launcher(log: &LoopLog, settings: &Settings) -> Result<(Finding, Launcher)> {
    let Some((scheduler, launcher)) = Launcher::installed(log) else {
        let finding = Finding::ok("schedule", "none on this machine; trying what `hookbin loop schedule` would set");
        return Ok((finding, SchedulePlan::new(&log.repository, settings)?.launcher));
    };
    let finding = if Path::new(&launcher.program).is_file() {
        Finding::ok("schedule", format!("{scheduler} runs {}", launcher.program))
    } else {
        Finding::problem("schedule", format!("{scheduler} runs {}, which is gone", launcher.program), REINSTALL)
    };
    Ok((finding, launcher))
}

struct Cron<'a> {
    launcher: Launcher,
    folder: &'a Path,
}

impl Cron<'_> {
    fn run(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Result<Finished> {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.folder).env_clear().env("GIT_TERMINAL_PROMPT", "0");
        command.envs(INHERITED.into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
        process::run(command.envs(&self.launcher.variables), b"", LIMIT)
    }

    fn prints_something(&self, line: &str) -> bool {
        self.run("sh", &["-c", line]).and_then(Finished::success).is_ok_and(|printed| !printed.trim_ascii().is_empty())
    }
}

fn committed(log: &LoopLog) -> Result<Vec<Finding>> {
    let repo = LoopRepo::open(log.clone(), Fetch::No)?;
    let warning = |detail| Finding::warning("loop", detail, "Commit and push what the loop should go by.");
    let ok = Finding::ok("loop", format!("its settings and skills are committed on {}", repo.base_name()));
    Ok([ok].into_iter().chain(preflight::settings_are_committed(&repo)?.into_iter().map(warning)).collect())
}

fn claude(cron: &Cron, billing: Billing) -> Finding {
    const SUBJECT: &str = "loop claude";
    let is_logged_in = match cron.run("claude", &login::STATUS_ARGUMENTS) {
        Ok(status) => login::is_logged_in(&status),
        Err(error) => return Finding::problem(SUBJECT, format!("under a scheduler, {error}"), REINSTALL),
    };
    let (variable, remedy) = match (billing, StoredLogin::read()) {
        (Billing::Subscription, _) if is_logged_in => return Finding::ok(SUBJECT, "found and logged in"),
        (Billing::Subscription, Some(_)) => ("CLAUDE_CODE_OAUTH_TOKEN", USE_THE_KEY),
        (Billing::Subscription, None) => ("CLAUDE_CODE_OAUTH_TOKEN", "Run `claude auth login`. On macOS, use launchd."),
        (Billing::ApiKey, Some(stored)) if stored.key_helper().is_none_or(|line| cron.prints_something(line)) => {
            return Finding::ok(SUBJECT, "found, with the key that Claude Code's settings give");
        }
        (Billing::ApiKey, Some(_)) => {
            ("ANTHROPIC_API_KEY", "Make `apiKeyHelper` work with no terminal and few variables.")
        }
        (Billing::ApiKey, None) => ("ANTHROPIC_API_KEY", "Set ANTHROPIC_API_KEY, here and for the scheduler."),
    };
    if folders::from_env(variable).is_none() {
        return Finding::problem(SUBJECT, "found, but under a scheduler it is not logged in", remedy);
    }
    let detail = format!("the login is this shell's {variable}, which a scheduler does not inherit");
    Finding::warning(SUBJECT, detail, format!("Set {variable} for the scheduler too, if you have not."))
}

fn git(cron: &Cron, log: &LoopLog) -> Finding {
    let reach = || {
        cron.run("git", &["rev-parse", "--git-dir"])?.success()?;
        let Some(remote) = Store::open(&log.repository)?.remote()? else { return Ok("works; no remote".to_owned()) };
        cron.run("git", &["ls-remote", "--", &remote, "HEAD"])?.success().map(|_| format!("reaches {remote}"))
    };
    reach().map(|detail| Finding::ok("loop git", detail)).unwrap_or_else(|error: Error| {
        let hint = match error {
            Error::MissingProgram { .. } => REINSTALL,
            _ => "A scheduler has no SSH agent and no terminal. Use a deploy key, or HTTPS with `gh auth setup-git`.",
        };
        Finding::problem("loop git", format!("under a scheduler, {}", redact(&error.to_string())), hint)
    })
}

fn gh(cron: &Cron, log: &LoopLog) -> Finding {
    if matches!(Store::open(&log.repository).and_then(|store| store.remote()), Ok(None)) {
        return Finding::ok("loop gh", "not needed; no remote");
    }
    let (state, hint) = match cron.run("gh", &["auth", "status"]).and_then(Finished::success) {
        Ok(_) => return Finding::ok("loop gh", "found and logged in"),
        Err(Error::MissingProgram { .. }) => ("is not found", REINSTALL),
        Err(_) => ("is not logged in, or cannot reach GitHub", "Run `gh auth login`."),
    };
    Finding::warning("loop gh", format!("under a scheduler `gh` {state}, so the loop sees no issues and no CI"), hint)
}

fn confinement(settings: &Settings) -> Vec<Finding> {
    let ignored = settings.upkeep.sandbox_warning();
    let ignored = ignored.map(|warning| Finding::warning("sandbox setting", warning, "Take it out of hookbin.toml."));
    let findings = match Sandbox::new(settings) {
        Err(error) => vec![Finding::error("sandbox", &error)],
        Ok(sandbox) if sandbox.reuses_caches() => vec![Finding::ok("sandbox", "bubblewrap")],
        Ok(sandbox) if sandbox.is_on() => vec![Finding::ok("sandbox", "bubblewrap, with caches that start empty")],
        Ok(_) => vec![Finding::warning("sandbox", "switched off", OWN_USER), exposed_credentials(settings)],
    };
    findings.into_iter().chain(ignored).collect()
}

fn exposed_credentials(settings: &Settings) -> Finding {
    let files = sandbox::credentials_in_home(&settings.guard.secret_paths);
    let files: Vec<String> = files.iter().map(|file| file.display().to_string()).collect();
    if files.is_empty() {
        return Finding::ok("credentials", "none in the usual places");
    }
    Finding::warning("credentials", format!("the checks could read {}", text::some(&files, 8)), OWN_USER)
}

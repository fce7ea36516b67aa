//! What a scheduler needs to know of one repository on this machine: absolute paths and an environment.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::variables::ShellVariables;
use super::{ScheduledJob, Scheduler};
use crate::config::{Billing, Settings};
use crate::error::{Error, Result};
use crate::git::Repository;
use crate::journal::{digest, path_digest};
use crate::upkeep::LoopLog;
use crate::work::seat;
use crate::{process, text};

/// Holds the scheduler that is installed, and its [`Launcher`].
pub(super) const NOTE: &str = "schedule.json";
const NAME_PREFIX: &str = "hookbin-";
const TOOLS: [&str; 7] = ["claude", "node", "git", "gh", "bwrap", "bash", "sh"];
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/bin", "/bin"];
/// It has to fit in a line of a crontab, beside the rest.
const PATH_BYTES: usize = 450;
/// What it shares with the other variables.
const VARIABLES_BYTES: usize = 650;

#[derive(Debug)]
pub struct SchedulePlan {
    /// Tells this repository's entries from any other's.
    pub(super) name: String,
    pub(super) folder: String,
    pub(super) log: String,
    pub(super) billing: Billing,
    pub(super) push: bool,
    pub launcher: Launcher,
    pub warnings: Vec<String>,
}

/// The hookbin that a scheduler starts, and the variables that it sets.
#[derive(Debug, Serialize, Deserialize)]
pub struct Launcher {
    pub program: String,
    pub variables: BTreeMap<String, String>,
}

impl SchedulePlan {
    pub fn new(repository: &Repository, settings: &Settings) -> Result<Self> {
        let ShellVariables { carried: mut variables, withheld } = ShellVariables::read();
        variables.values().try_for_each(|value| plain(value).map(drop))?;
        let taken: usize = variables.iter().map(|(name, value)| name.len() + value.len() + "='' ".len()).sum();
        let (path, dropped) = search_path(settings, VARIABLES_BYTES.saturating_sub(taken).min(PATH_BYTES));
        variables.insert("PATH".to_owned(), path.join(":"));
        let mut warnings = Vec::new();
        if !withheld.is_empty() {
            let names = withheld.join(", ");
            warnings.push(format!("no entry holds what may be a credential, so give the scheduler {names} yourself"));
        }
        if !dropped.is_empty() {
            warnings.push(format!("PATH is too long for a schedule, which leaves out {}", text::some(&dropped, 5)));
        }
        if seat::program().is_err() {
            warnings.push("`claude` was not found, and a tick needs it".to_owned());
        }
        let has_provider = variables.keys().any(|name| name.starts_with("CLAUDE_CODE_USE_"));
        if settings.seats.billing == Billing::ApiKey && !has_provider && seat::login::StoredLogin::read().is_none() {
            warnings.push("no entry holds a credential, so give the scheduler ANTHROPIC_API_KEY yourself".to_owned());
        }
        let git = repository.common_dir();
        Ok(Self {
            name: format!("{NAME_PREFIX}{}", path_digest(&git)),
            folder: plain(&repository.top)?,
            // Not in the state folder, which may not exist yet: a shell that cannot open the log runs nothing.
            log: plain(git.join("hookbin.log"))?,
            billing: settings.seats.billing,
            push: settings.upkeep.push,
            launcher: Launcher { program: plain(process::own_program()?)?, variables },
            warnings,
        })
    }

    /// A line for `sh` that runs `job`, with each word spelled by `quote`.
    pub(super) fn shell_line(&self, job: &ScheduledJob, quote: fn(&str) -> String) -> String {
        let Launcher { program, variables } = &self.launcher;
        let variables: String = variables.iter().map(|(name, value)| format!("{name}={} ", quote(value))).collect();
        let [folder, program, log] = [&self.folder, program, &self.log].map(|path| quote(path));
        format!("cd {folder} && {variables}{program} {} >>{log} 2>&1", job.arguments().join(" "))
    }
}

impl Launcher {
    /// What was last installed for this clone, and where.
    pub fn installed(log: &LoopLog) -> Option<(Scheduler, Self)> {
        log.note(NOTE)
    }
}

/// The name of a plan, if `text` starts with one.
pub(super) fn name_in(text: &str) -> Option<&str> {
    let name = text.get(..NAME_PREFIX.len() + digest(b"").len())?;
    name.strip_prefix(NAME_PREFIX)?.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(name)
}

/// This shell's PATH, since a check may call anything on it, and the folders left out to make it fit.
/// Those that hold a program which the loop is known to need always stay.
fn search_path(settings: &Settings, room: usize) -> (Vec<String>, Vec<String>) {
    let lines = settings.verify.checks.iter().chain(&settings.upkeep.setup);
    let words = lines.flat_map(|line| line.split([' ', ';', '&', '|', '(', '\n'])).filter(|word| !word.contains('/'));
    let programs = TOOLS.into_iter().chain(words).filter_map(process::which).chain(seat::program().ok());
    let homes = programs.filter_map(|program| program.parent().map(Path::to_owned));
    let needed: Vec<PathBuf> = homes.chain(SYSTEM_FOLDERS.map(PathBuf::from)).collect();

    let mut path: Vec<String> = Vec::new();
    let usable = process::search_path().into_iter().chain(needed.clone()).filter(|folder| folder.is_dir());
    for folder in usable.filter_map(|folder| plain(folder).ok()) {
        if !path.contains(&folder) {
            path.push(folder);
        }
    }
    let mut dropped = Vec::new();
    while path.join(":").len() > room
        && let Some(spare) = path.iter().rposition(|folder| !needed.iter().any(|it| it == Path::new(folder)))
    {
        dropped.push(path.remove(spare));
    }
    (path, dropped)
}

/// Every format is text, and a line break would end the entry.
fn plain(value: impl AsRef<OsStr>) -> Result<String> {
    let value = value.as_ref();
    value
        .to_str()
        .filter(|text| !text.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER))
        .map(str::to_owned)
        .ok_or_else(|| {
            let problem = format!("{value:?} has a control character or is not UTF-8, so no schedule can name it");
            Error::cannot(problem, "Rename it.")
        })
}

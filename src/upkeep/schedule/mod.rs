//! Entries that make a scheduler run the loop. [`JOBS`] says what runs when, and each scheduler has a file to spell it.

mod actions;
mod cron;
mod launchd;
pub mod plan;
mod systemd;
mod variables;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fmt, fs};

use serde::{Deserialize, Serialize};

use super::{LoopEvent, LoopLog};
use crate::config::Loop;
use crate::error::{At, Error, Result};
use crate::process::{self, Finished};
use crate::work::files;
use crate::{folders, journal};
pub use actions::IDLE_LIMIT;
use plan::{Launcher, SchedulePlan};

const JOBS: [ScheduledJob; 3] = [
    ScheduledJob { name: "tick", flags: &["--scheduled"], hour: 7, minute: 0, days: Days::Weekdays },
    ScheduledJob { name: "goals", flags: &[], hour: 7, minute: 30, days: Days::Every },
    ScheduledJob { name: "retro", flags: &[], hour: 8, minute: 0, days: Days::Sunday },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scheduler {
    Cron,
    Systemd,
    Launchd,
    GithubActions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ScheduleAction {
    Print,
    Install,
    Remove,
}

/// What a scheduler is given.
#[derive(Debug, Serialize)]
pub struct ScheduleEntry {
    /// `None` for lines of the crontab.
    pub path: Option<PathBuf>,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct Schedule {
    pub scheduler: Scheduler,
    pub action: ScheduleAction,
    /// What was printed, installed or removed.
    pub entries: Vec<ScheduleEntry>,
    /// Where the jobs' output goes.
    pub log: Option<PathBuf>,
    pub warnings: Vec<String>,
}

/// One subcommand of `hookbin loop`, and when it runs.
struct ScheduledJob {
    name: &'static str,
    flags: &'static [&'static str],
    hour: u8,
    minute: u8,
    days: Days,
}

#[derive(Clone, Copy)]
enum Days {
    Every,
    Weekdays,
    Sunday,
}

/// What [`remove_all`] did.
#[derive(Debug, Default, Serialize)]
pub struct RemovedSchedules {
    pub removed: Vec<ScheduleEntry>,
    /// Why some entries may still be there.
    pub faults: Vec<String>,
}

/// Removes every repository's entries from this machine's schedulers. One that fails does not stop the others.
pub fn remove_all() -> RemovedSchedules {
    let mut all = RemovedSchedules::default();
    for scheduler in [Scheduler::Cron, Scheduler::Systemd, Scheduler::Launchd] {
        let removals = match scheduler.names() {
            Ok(names) => names.iter().map(|name| scheduler.remove(name)).collect(),
            Err(error) => vec![Err(error)],
        };
        for removal in removals {
            match removal {
                Ok(entries) => all.removed.extend(entries),
                Err(error) => all.faults.push(error.explained()),
            }
        }
    }
    all
}

/// With no `scheduler`, it is the one in force on this machine, or else the machine's usual one.
pub fn run(scheduler: Option<Scheduler>, action: ScheduleAction) -> Result<Schedule> {
    let log = LoopLog::unsynced(&folders::current()?)?;
    let settings = log.known_settings();
    let plan = SchedulePlan::new(&log.repository, &settings)?;
    let installed = Launcher::installed(&log).map(|(scheduler, _)| scheduler);
    let scheduler = scheduler.or(installed).unwrap_or_else(Scheduler::usual);
    let is_local = scheduler != Scheduler::GithubActions;

    let entries = match (action, installed) {
        (ScheduleAction::Print, _) => scheduler.entries(&plan)?,
        (ScheduleAction::Install, Some(other)) if is_local && other != scheduler => {
            let hint = format!("Run `hookbin loop schedule --{other} --remove` first.");
            return Err(Error::cannot(format!("{other} already runs this repository's loop"), hint));
        }
        (ScheduleAction::Install, _) => {
            let entries = scheduler.entries(&plan)?;
            scheduler.install(&plan, &entries)?;
            if is_local {
                log.write_note(plan::NOTE, &(scheduler, &plan.launcher))?;
            }
            entries
        }
        (ScheduleAction::Remove, _) => {
            let entries = if is_local { scheduler.remove(&plan.name)? } else { actions::remove(&plan)? };
            if installed == Some(scheduler) {
                files::remove(&log.repository.state_dir().join(plan::NOTE))?;
            }
            entries
        }
    };

    let mut warnings = Vec::new();
    if let Err(error) = record(&log, &settings.upkeep, scheduler, action) {
        warnings.push(format!("the journal does not know of this change: {}", error.explained()));
    }
    if action != ScheduleAction::Remove {
        warnings.extend(if is_local { plan.warnings } else { actions::warnings(&settings.upkeep) });
    }
    Ok(Schedule { scheduler, action, entries, log: is_local.then(|| plan.log.into()), warnings })
}

/// Installing again is no news, and must not restart the wait for the first tick.
fn record(log: &LoopLog, settings: &Loop, scheduler: Scheduler, action: ScheduleAction) -> Result<()> {
    if action == ScheduleAction::Print {
        return Ok(());
    }
    log.follow(settings)?;
    match (action, log.history()?.schedules.contains_key(&scheduler)) {
        (ScheduleAction::Install, false) => log.record(LoopEvent::Scheduled { scheduler }),
        (ScheduleAction::Remove, true) => log.record(LoopEvent::Unscheduled { scheduler }),
        _ => Ok(()),
    }
}

impl Scheduler {
    fn usual() -> Self {
        if process::IS_MACOS {
            // Cron there cannot open the keychain, which holds Claude Code's login.
            Self::Launchd
        } else if process::which("crontab").is_none() && Path::new("/run/systemd/system").is_dir() {
            Self::Systemd
        } else {
            Self::Cron
        }
    }

    fn entries(self, plan: &SchedulePlan) -> Result<Vec<ScheduleEntry>> {
        match self {
            Self::Cron => cron::entries(plan),
            Self::Systemd => systemd::entries(plan),
            Self::Launchd => launchd::entries(plan),
            Self::GithubActions => Ok(vec![actions::entry(plan)]),
        }
    }

    /// Doing it twice is doing it once.
    fn install(self, plan: &SchedulePlan, entries: &[ScheduleEntry]) -> Result<()> {
        match self {
            Self::Cron => entries.iter().try_for_each(|entry| cron::replace(&plan.name, &entry.text).map(drop)),
            Self::Systemd => systemd::install(&plan.name, entries),
            Self::Launchd => launchd::install(&plan.name, entries),
            Self::GithubActions => actions::install(plan),
        }
    }

    /// The names of the repositories that have entries on this machine.
    fn names(self) -> Result<BTreeSet<String>> {
        match self {
            Self::Cron => cron::names(),
            Self::Systemd => systemd::folder().map(names_in),
            Self::Launchd => launchd::folder().map(names_in),
            Self::GithubActions => Ok(BTreeSet::new()),
        }
    }

    /// Removes from this machine the entries that have `name`, and returns them.
    fn remove(self, name: &str) -> Result<Vec<ScheduleEntry>> {
        match self {
            Self::Cron => cron::replace(name, ""),
            Self::Systemd => systemd::remove(name),
            Self::Launchd => launchd::remove(name),
            Self::GithubActions => Ok(Vec::new()),
        }
    }
}

/// As its flag is spelled.
impl fmt::Display for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::GithubActions { f.write_str("github-actions") } else { self.serialize(f) }
    }
}

impl ScheduledJob {
    /// What follows `hookbin`.
    fn arguments(&self) -> Vec<&'static str> {
        [&["loop", self.name], self.flags].concat()
    }

    /// The five time fields of cron and of GitHub Actions, for `delay` minutes after its time.
    fn cron_time(&self, delay: u8) -> String {
        let days = match self.days {
            Days::Every => "*",
            Days::Weekdays => "1-5",
            Days::Sunday => "0",
        };
        format!("{} {} * * {days}", self.minute + delay, self.hour)
    }
}

impl ScheduleEntry {
    fn file(path: PathBuf, text: String) -> Self {
        Self { path: Some(path), text }
    }

    /// The file at `path`, if there is one.
    fn on_disk(path: PathBuf) -> Result<Option<Self>> {
        Ok(files::read(&path)?.map(|bytes| Self::file(path, String::from_utf8_lossy(&bytes).into_owned())))
    }

    fn write(&self) -> Result<()> {
        self.path.iter().try_for_each(|path| journal::write_whole(path, self.text.as_bytes()))
    }

    fn delete(&self) -> Result<()> {
        self.path.iter().try_for_each(|path| fs::remove_file(path).at("remove", path))
    }
}

/// The plans' names that the files in `folder` start with.
fn names_in(folder: PathBuf) -> BTreeSet<String> {
    files::names(&folder).iter().filter_map(|name| plan::name_in(name)).map(str::to_owned).collect()
}

fn call(program: &str, args: &[&str], input: &[u8]) -> Result<Finished> {
    process::run(Command::new(program).args(args).env("LC_ALL", "C"), input, Duration::from_secs(60))
}

fn home() -> Result<PathBuf> {
    folders::home().ok_or_else(|| Error::cannot("the home folder is unknown", "Set HOME."))
}

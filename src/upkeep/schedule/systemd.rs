//! A service and a timer for each job, among the user's own units.

use std::path::PathBuf;

use super::plan::SchedulePlan;
use super::{Days, JOBS, ScheduleEntry, ScheduledJob, call, home};
use crate::error::{Error, Result};
use crate::{folders, shell};

pub(super) fn entries(plan: &SchedulePlan) -> Result<Vec<ScheduleEntry>> {
    let folder = folder()?;
    let file = |job, kind, text| ScheduleEntry::file(folder.join(unit(&plan.name, job, kind)), text);
    let units = |job| [file(job, "service", service(plan, job)), file(job, "timer", timer(plan, job))];
    Ok(JOBS.iter().flat_map(units).collect())
}

pub(super) fn install(name: &str, entries: &[ScheduleEntry]) -> Result<()> {
    // Where there is no user manager, this fails before any file is left behind.
    systemctl(&["daemon-reload"])?;
    entries.iter().try_for_each(ScheduleEntry::write)?;
    systemctl(&["daemon-reload"])?;
    JOBS.iter().try_for_each(|job| systemctl(&["enable", "--now", &unit(name, job, "timer")]))
}

pub(super) fn remove(name: &str) -> Result<Vec<ScheduleEntry>> {
    let (folder, mut found) = (folder()?, Vec::new());
    for job in &JOBS {
        if let Some(timer) = ScheduleEntry::on_disk(folder.join(unit(name, job, "timer")))? {
            systemctl(&["disable", "--now", &unit(name, job, "timer")])?;
            found.push(timer);
        }
        found.extend(ScheduleEntry::on_disk(folder.join(unit(name, job, "service")))?);
    }
    found.iter().try_for_each(ScheduleEntry::delete)?;
    if !found.is_empty() {
        systemctl(&["daemon-reload"])?;
    }
    Ok(found)
}

fn unit(name: &str, job: &ScheduledJob, kind: &str) -> String {
    format!("{name}-{}.{kind}", job.name)
}

pub(super) fn folder() -> Result<PathBuf> {
    let config = folders::from_env("XDG_CONFIG_HOME").filter(|folder| folder.is_absolute());
    let config = config.map_or_else(|| home().map(|home| home.join(".config")), Ok)?;
    Ok(config.join("systemd/user"))
}

/// It goes through `sh`, because systemd refuses a program whose path has a quote or a backslash in it.
fn service(plan: &SchedulePlan, job: &ScheduledJob) -> String {
    let line = plan.shell_line(job, shell::quote);
    let line = line.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%").replace('$', "$$");
    format!("{}\n[Service]\nType=oneshot\nExecStart=/bin/sh -c \"{line}\"\n", heading(plan, job))
}

fn timer(plan: &SchedulePlan, job: &ScheduledJob) -> String {
    let days = match job.days {
        Days::Every => "",
        Days::Weekdays => "Mon..Fri ",
        Days::Sunday => "Sun ",
    };
    let when = format!("OnCalendar={days}*-*-* {:02}:{:02}:00\nPersistent=true", job.hour, job.minute);
    format!("{}\n[Timer]\n{when}\n\n[Install]\nWantedBy=timers.target\n", heading(plan, job))
}

/// The bracket keeps a final backslash in the folder's name from joining two lines.
fn heading(plan: &SchedulePlan, job: &ScheduledJob) -> String {
    format!("[Unit]\nDescription=hookbin loop {} ({})\n", job.name, plan.folder.replace('%', "%%"))
}

fn systemctl(args: &[&str]) -> Result<()> {
    call("systemctl", &[&["--user"], args].concat(), b"")?.success().map(drop).map_err(|error| {
        Error::cannot(error.to_string(), "Check that `systemctl --user status` works here, or use --cron.")
    })
}

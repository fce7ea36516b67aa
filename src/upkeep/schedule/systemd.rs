//! A service and a timer for each job, among the user's own units.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Backend, Days, Entry, JOBS, Job, Local, Plan, call, home, names_in};
use crate::error::{Error, Result};
use crate::{folders, shell};

pub struct Systemd;

impl Backend for Systemd {
    fn entries(&self, plan: &Plan) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for job in &JOBS {
            entries.push(Entry::file(path(&plan.name, job, "service")?, service(plan, job)));
            entries.push(Entry::file(path(&plan.name, job, "timer")?, timer(plan, job)));
        }
        Ok(entries)
    }

    fn install(&self, plan: &Plan, entries: &[Entry]) -> Result<()> {
        // Where there is no user manager, this fails before any file is left behind.
        systemctl(&["daemon-reload"])?;
        entries.iter().try_for_each(Entry::write)?;
        systemctl(&["daemon-reload"])?;
        JOBS.iter().try_for_each(|job| systemctl(&["enable", "--now", &unit(&plan.name, job, "timer")]))
    }

    fn remove(&self, plan: &Plan) -> Result<Vec<Entry>> {
        self.remove_named(&plan.name)
    }
}

impl Local for Systemd {
    fn names(&self) -> Result<BTreeSet<String>> {
        Ok(names_in(&folder()?))
    }

    fn remove_named(&self, name: &str) -> Result<Vec<Entry>> {
        let mut found = Vec::new();
        for job in &JOBS {
            if let Some(timer) = Entry::on_disk(path(name, job, "timer")?)? {
                systemctl(&["disable", "--now", &unit(name, job, "timer")])?;
                found.push(timer);
            }
            found.extend(Entry::on_disk(path(name, job, "service")?)?);
        }
        found.iter().try_for_each(Entry::delete)?;
        if !found.is_empty() {
            systemctl(&["daemon-reload"])?;
        }
        Ok(found)
    }
}

fn unit(name: &str, job: &Job, kind: &str) -> String {
    format!("{name}-{}.{kind}", job.name)
}

fn path(name: &str, job: &Job, kind: &str) -> Result<PathBuf> {
    Ok(folder()?.join(unit(name, job, kind)))
}

fn folder() -> Result<PathBuf> {
    let config = folders::from_env("XDG_CONFIG_HOME").filter(|folder| folder.is_absolute());
    let config = config.map_or_else(|| home().map(|home| home.join(".config")), Ok)?;
    Ok(config.join("systemd/user"))
}

/// It goes through `sh`, because systemd refuses a program whose path has a quote or a backslash in it.
fn service(plan: &Plan, job: &Job) -> String {
    let line = plan.shell_line(job, shell::quote);
    let line = line.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%").replace('$', "$$");
    format!("{}\n[Service]\nType=oneshot\nExecStart=/bin/sh -c \"{line}\"\n", heading(plan, job))
}

fn timer(plan: &Plan, job: &Job) -> String {
    let days = match job.days {
        Days::Every => "",
        Days::Weekdays => "Mon..Fri ",
        Days::Sunday => "Sun ",
    };
    let when = format!("OnCalendar={days}*-*-* {:02}:{:02}:00\nPersistent=true", job.hour, job.minute);
    format!("{}\n[Timer]\n{when}\n\n[Install]\nWantedBy=timers.target\n", heading(plan, job))
}

/// The bracket keeps a final backslash in the folder's name from joining two lines.
fn heading(plan: &Plan, job: &Job) -> String {
    format!("[Unit]\nDescription=hookbin loop {} ({})\n", job.name, plan.folder.replace('%', "%%"))
}

fn systemctl(args: &[&str]) -> Result<()> {
    call("systemctl", &[&["--user"], args].concat(), b"")?.success().map(drop).map_err(|error| {
        Error::cannot(error.to_string(), "Check that `systemctl --user status` works here, or use --cron.")
    })
}

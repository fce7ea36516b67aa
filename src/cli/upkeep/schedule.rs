//! `hookbin loop schedule`.

use std::fmt;

use clap::ArgGroup;

use crate::cli::style;
use crate::error::Result;
use crate::text;
use crate::upkeep::{Schedule, ScheduleAction, ScheduleEntry, Scheduler, schedule};

#[derive(Debug, clap::Args)]
#[command(groups = [ArgGroup::new("scheduler"), ArgGroup::new("action")])]
pub struct ScheduleArgs {
    /// Lines in your crontab
    #[arg(long, group = "scheduler")]
    cron: bool,
    /// Timers among your systemd user units
    #[arg(long, group = "scheduler")]
    systemd: bool,
    /// Launch agents, on macOS
    #[arg(long, group = "scheduler")]
    launchd: bool,
    /// Write a workflow to .github/workflows, for you to commit
    #[arg(long, group = "scheduler")]
    github_actions: bool,
    /// Show the entries and change nothing; the default, but for --github-actions
    #[arg(long, group = "action")]
    print: bool,
    /// Add this repository's entries, or bring them up to date
    #[arg(long, group = "action")]
    install: bool,
    /// Remove this repository's entries, and no others
    #[arg(long, group = "action", alias = "uninstall")]
    remove: bool,
}

pub fn run(args: ScheduleArgs) -> Result<Schedule> {
    let scheduler = chosen([
        (args.cron, Scheduler::Cron),
        (args.systemd, Scheduler::Systemd),
        (args.launchd, Scheduler::Launchd),
        (args.github_actions, Scheduler::GithubActions),
    ]);
    let action = chosen([
        (args.print, ScheduleAction::Print),
        (args.remove, ScheduleAction::Remove),
        (args.install || args.github_actions, ScheduleAction::Install),
    ]);
    schedule::run(scheduler, action.unwrap_or(ScheduleAction::Print))
}

fn chosen<T>(flags: impl IntoIterator<Item = (bool, T)>) -> Option<T> {
    flags.into_iter().find_map(|(is_set, choice)| is_set.then_some(choice))
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // What is printed can be pasted as it is, so all the rest is in comments.
        let comment = if self.action == ScheduleAction::Print { "# " } else { "" };
        for entry in &self.entries {
            match self.action {
                ScheduleAction::Print if self.entries.len() > 1 => writeln!(f, "# {}\n{}", place(entry), entry.text),
                ScheduleAction::Print => f.write_str(&entry.text),
                ScheduleAction::Install => writeln!(f, "{} {}", style::good("wrote"), place(entry)),
                ScheduleAction::Remove => writeln!(f, "{} {}", style::good("removed"), place(entry)),
            }?;
        }
        if self.entries.is_empty() {
            writeln!(f, "This repository has no {} entries.", self.scheduler)?;
        }
        if let (ScheduleAction::Install, Some(log)) = (self.action, &self.log) {
            writeln!(f, "{} {}", style::dim("log:"), log.display())?;
        }
        for warning in &self.warnings {
            writeln!(f, "{comment}{} {}", style::caution("warning:"), text::line(warning, 600))?;
        }
        next_step(self).map_or(Ok(()), |step| writeln!(f, "{comment}{} {step}", style::dim("next:")))
    }
}

fn place(entry: &ScheduleEntry) -> String {
    let lines = || format!("{} of your crontab", text::count(entry.text.lines().count(), "line"));
    entry.path.as_ref().map_or_else(lines, |path| path.display().to_string())
}

fn next_step(Schedule { scheduler, action, entries, .. }: &Schedule) -> Option<String> {
    let step = match (action, scheduler) {
        (ScheduleAction::Print, Scheduler::GithubActions) => return None,
        (ScheduleAction::Print, _) => &format!("hookbin loop schedule --{scheduler} --install"),
        (ScheduleAction::Install, Scheduler::GithubActions) => {
            "set the secret and the variables that it names, and commit it"
        }
        (ScheduleAction::Install, Scheduler::Systemd) => {
            "hookbin doctor; to tick while logged out, loginctl enable-linger"
        }
        (ScheduleAction::Install, _) => "hookbin doctor",
        (ScheduleAction::Remove, Scheduler::GithubActions) if !entries.is_empty() => "commit that and push it",
        (ScheduleAction::Remove, _) => return None,
    };
    Some(step.to_owned())
}

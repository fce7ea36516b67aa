//! `hookbin loop schedule`.

use std::fmt;

use clap::ArgGroup;

use crate::cli::output::Report;
use crate::cli::style;
use crate::error::Result;
use crate::text;
use crate::upkeep::schedule::{self, Action, Entry, Schedule, Scheduler};

#[derive(Debug, clap::Args)]
#[command(groups = [ArgGroup::new("scheduler"), ArgGroup::new("action")])]
pub struct Args {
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

pub fn run(args: Args) -> Result<Schedule> {
    let scheduler = chosen([
        (args.cron, Scheduler::Cron),
        (args.systemd, Scheduler::Systemd),
        (args.launchd, Scheduler::Launchd),
        (args.github_actions, Scheduler::GithubActions),
    ]);
    let action = chosen([
        (args.print, Action::Print),
        (args.remove, Action::Remove),
        (args.install || args.github_actions, Action::Install),
    ]);
    schedule::run(scheduler, action.unwrap_or(Action::Print))
}

fn chosen<T>(flags: impl IntoIterator<Item = (bool, T)>) -> Option<T> {
    flags.into_iter().find_map(|(is_set, choice)| is_set.then_some(choice))
}

impl Report for Schedule {}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // What is printed can be pasted as it is, so all the rest is in comments.
        let comment = if self.action == Action::Print { "# " } else { "" };
        for entry in &self.entries {
            match self.action {
                Action::Print if self.entries.len() > 1 => writeln!(f, "# {}\n{}", place(entry), entry.text),
                Action::Print => f.write_str(&entry.text),
                Action::Install => writeln!(f, "{} {}", style::good("wrote"), place(entry)),
                Action::Remove => writeln!(f, "{} {}", style::good("removed"), place(entry)),
            }?;
        }
        if self.entries.is_empty() {
            writeln!(f, "This repository has no {} entries.", self.scheduler)?;
        }
        if let (Action::Install, Some(log)) = (self.action, &self.log) {
            writeln!(f, "{} {}", style::dim("log:"), log.display())?;
        }
        for warning in &self.warnings {
            writeln!(f, "{comment}{} {}", style::caution("warning:"), text::line(warning, 600))?;
        }
        next_step(self).map_or(Ok(()), |step| writeln!(f, "{comment}{} {step}", style::dim("next:")))
    }
}

fn place(entry: &Entry) -> String {
    let lines = || format!("{} of your crontab", text::count(entry.text.lines().count(), "line"));
    entry.path.as_ref().map_or_else(lines, |path| path.display().to_string())
}

fn next_step(Schedule { scheduler, action, entries, .. }: &Schedule) -> Option<String> {
    let step = match (action, scheduler) {
        (Action::Print, Scheduler::GithubActions) => return None,
        (Action::Print, _) => &format!("hookbin loop schedule --{scheduler} --install"),
        (Action::Install, Scheduler::GithubActions) => "set the secret and the variables that it names, and commit it",
        (Action::Install, Scheduler::Systemd) => "hookbin doctor; to tick while logged out, loginctl enable-linger",
        (Action::Install, _) => "hookbin doctor",
        (Action::Remove, Scheduler::GithubActions) if !entries.is_empty() => "commit that and push it",
        (Action::Remove, _) => return None,
    };
    Some(step.to_owned())
}

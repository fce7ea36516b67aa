//! `hookbin loop`, one file per command.

mod audit;
mod clean;
mod goals;
mod import;
mod init;
mod optional;
mod pause;
mod queue;
mod review;
mod schedule;
mod show;
mod stages;
mod status;
mod tick;
mod trust;

use std::fmt;

use clap::Subcommand;
use serde::Serialize;

use super::output::{Format, Report};
use super::style;
use crate::error::{Exit, Result};
use crate::redact::redact;
use crate::text;
use crate::upkeep::view::View;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Find the checks, prove them, and write hookbin.toml and loop/
    Init(init::Args),
    /// Pick at most one small chore, do it in a private copy, and leave a draft
    Tick(tick::Args),
    /// Show the last tick, what waits, trust, goals, spend and the rollout
    Status,
    /// List the drafts, orders and alerts that wait for you
    Queue,
    /// Show one entry's order, diff, verdicts and cost
    Show(show::Args),
    /// Merge a draft, let a queued order be worked, or dismiss an alert
    Approve(review::Approve),
    /// Turn a draft or an order down, so that its pass is a failure and its item is not redone
    Reject(review::Reject),
    /// Remove the loop's leftover worktrees and finished branches
    Clean,
    /// Show each skill's recent runs and its tier
    Trust,
    /// Show seven days' spend by seat
    Audit,
    /// Print, install or remove the entries that run the loop on a schedule
    Schedule(schedule::Args),
    /// Keep ticks from working until `resume`
    Pause(pause::Args),
    /// Let ticks work again
    Resume,
    /// Check that what was fixed has stayed fixed, and find the commit that broke it
    Goals(goals::Args),
    /// Read the week's failures, and propose up to three changes for you to sign
    Retro,
    /// Improve one measured number, keeping only the tries that gain
    Ratchet(optional::RatchetArgs),
    /// Have one seat write a test that recent commits fail, and another fix the code
    Spar(optional::SparArgs),
    /// Take over trust, spend and goal results from the shell-script loop
    Import,
}

pub fn run(command: Command, format: Format) -> Exit {
    match command {
        Command::Init(args) => format.answer(ok(init::run(args))),
        Command::Tick(args) => format.answer(Ok(tick::run(args))),
        Command::Queue => format.answer(viewed(View::here().map(View::noticing_silence), queue::run)),
        Command::Show(args) => format.answer(viewed(View::here(), |view| show::run(args, view))),
        Command::Approve(args) => format.answer(review::approve(args)),
        Command::Reject(args) => format.answer(review::reject(args)),
        Command::Clean => format.answer(ok(clean::run())),
        Command::Trust => format.answer(viewed(View::here(), trust::run)),
        Command::Import => format.answer(ok(import::run())),
        Command::Status => format.answer(ok(status::run())),
        Command::Pause(args) => format.answer(ok(pause::pause(args))),
        Command::Resume => format.answer(ok(pause::resume())),
        Command::Schedule(args) => format.answer(ok(schedule::run(args))),
        Command::Audit => format.answer(viewed(View::here(), audit::run)),
        Command::Goals(args) => goals::run(args, format),
        Command::Retro => format.answer(Ok(optional::retro())),
        Command::Ratchet(args) => format.answer(optional::ratchet(args)),
        Command::Spar(args) => format.answer(Ok(optional::spar(args))),
    }
}

/// Gives a report that has no outcome of its own the `outcome` that every loop command prints.
fn ok<R: Report>(result: Result<R>) -> Result<Fine<R>> {
    result.map(|report| Fine { outcome: "ok", report, warnings: None })
}

/// [`ok`] for a report on `view`, with whatever keeps that from being whole or up to date.
fn viewed<R: Report>(view: Result<View>, report: impl FnOnce(&View) -> Result<R>) -> Result<Fine<R>> {
    let view = view?;
    ok(report(&view)).map(|fine| Fine { warnings: Some(view.warnings), ..fine })
}

#[derive(Debug, Serialize)]
struct Fine<R> {
    outcome: &'static str,
    #[serde(flatten)]
    report: R,
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<Vec<String>>,
}

impl<R: Report> Report for Fine<R> {}

impl<R: Report> fmt::Display for Fine<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for warning in self.warnings.iter().flatten() {
            writeln!(f, "{} {}\n", style::caution("warning:"), text::line(warning, 600))?;
        }
        self.report.fmt(f)
    }
}

/// Many lines that a model or a check wrote, redacted and unable to steer a terminal.
fn block(text: &str) -> String {
    let text = redact(text.trim_end());
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

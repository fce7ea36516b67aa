//! `hookbin status`: a chat's mode, changes, evidence and verdict. `hookbin report`: the same, as Markdown.

use std::fmt;

use serde::Serialize;

use super::output::Report;
use super::style;
use crate::config::{self, Enforcement};
use crate::error::{Error, Result};
use crate::gate::{Grade, Standing, Verdict};
use crate::session::{self, Chat, Live, Located};
use crate::tools::evidence::CheckResult;
use crate::{folders, host, process, text};

#[derive(Debug, clap::Args)]
pub struct StatusArgs {
    /// The chat's id, or the start of it [default: the chat that runs this, or else this project's latest]
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct ChatStatus {
    /// `None` when there has been no chat here.
    session: Option<String>,
    enforcement: GateMode,
    #[serde(flatten)]
    verdict: Option<Verdict>,
}

/// What the Stop gate does with a refusal.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum GateMode {
    Block,
    Warn,
    Off,
}

pub fn run(args: StatusArgs) -> Result<ChatStatus> {
    let here = process::real_path(&folders::current()?);
    let named = args.session.as_deref().map(session::whole_id).transpose()?;
    let found = Located::find(named.or_else(host::calling_chat).as_deref(), &here)?;
    let settings = config::load(found.as_ref().map_or(&here, |found| &found.project)).strict()?;
    let enforcement = match settings.enforcement {
        _ if config::switched_off() => GateMode::Off,
        Enforcement::Warn => GateMode::Warn,
        Enforcement::Block => GateMode::Block,
    };
    let verdict = found
        .as_ref()
        .map(|found| Chat::new(&Live::new(&found.session, &found.project), &settings).review())
        .transpose()?;
    Ok(ChatStatus { session: found.map(|found| found.session), enforcement, verdict })
}

impl Report for ChatStatus {}

impl fmt::Display for ChatStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.enforcement {
            GateMode::Off => writeln!(f, "{}", style::caution("The hooks are off: HOOKBIN=off is set."))?,
            GateMode::Warn => writeln!(f, "{}", style::caution("The gate only warns: enforcement = \"warn\" is set."))?,
            GateMode::Block => {}
        }
        let (Some(session), Some(verdict)) = (&self.session, &self.verdict) else {
            return writeln!(f, "No chat has been recorded in this project. If there was one, run `hookbin doctor`.");
        };
        writeln!(f, "Chat {session}, {} mode\n", verdict.mode)?;
        write_verdict(f, verdict, None)
    }
}

#[derive(Debug, Serialize)]
pub struct MarkdownReceipt {
    #[serde(flatten)]
    status: ChatStatus,
    markdown: String,
}

pub fn report(args: StatusArgs) -> Result<MarkdownReceipt> {
    let status = run(args)?;
    let no_chat =
        || Error::cannot("no chat has been recorded in this project", "`hookbin verify` runs the checks itself.");
    Ok(MarkdownReceipt { markdown: status.verdict.as_ref().ok_or_else(no_chat)?.markdown(), status })
}

impl Report for MarkdownReceipt {}

impl fmt::Display for MarkdownReceipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.markdown)
    }
}

/// The changes, the checks, and the verdict with what it lacks.
/// `success` stands in for the verdict's own label.
pub(super) fn write_verdict(f: &mut fmt::Formatter<'_>, verdict: &Verdict, success: Option<&str>) -> fmt::Result {
    const FILES_LISTED: usize = 20;
    if !verdict.changes.is_empty() {
        writeln!(f, "{}", style::strong("Changes"))?;
        let rows = verdict.changes.iter().take(FILES_LISTED).map(|change| {
            let note =
                if verdict.unverified.contains(&change.shown()) { style::caution("unverified") } else { String::new() };
            [format!("  {}", change.how), text::line(&change.shown(), 100), note]
        });
        style::table(f, rows)?;
        match verdict.changes.len().saturating_sub(FILES_LISTED) {
            0 => writeln!(f)?,
            rest => writeln!(f, "  and {rest} more\n")?,
        }
    }
    if !verdict.checks.is_empty() {
        writeln!(f, "{}", style::strong("Checks"))?;
        let rows = verdict.checks.iter().map(|row| {
            let result = match row.outcome {
                CheckResult::Passed => style::good(row.result()),
                CheckResult::Failed if !row.delta_zero => style::bad(row.result()),
                _ => style::caution(row.result()),
            };
            let counts = row.counts.clone().unwrap_or_default();
            let reach = row.coverage.map(|_| format!("{} coverage", row.reach())).unwrap_or_default();
            [format!("  {}", text::line(&row.command, 60)), result, counts, reach, row.age().into()]
        });
        style::table(f, rows)?;
        writeln!(f)?;
    }
    for found in verdict.weakenings.iter().filter(|found| found.excused) {
        let label = if found.weakening.hollow().is_some() { "Hollow:" } else { "Weakened:" };
        writeln!(f, "{} {}", style::caution(label), text::line(&found.weakening.to_string(), 200))?;
    }
    if let Some(proven) = &verdict.proven {
        writeln!(f, "{} {proven}", style::strong("Proof:"))?;
    }
    let label = match (verdict.standing, verdict.grade) {
        (Standing::Refused, _) => style::bad(verdict.marked_label()),
        (_, None | Some(Grade::Verified)) => style::good(verdict.marked_label()),
        (_, Some(_)) => style::caution(verdict.marked_label()),
    };
    writeln!(f, "{} {}", style::strong("Verdict:"), success.map_or(label, style::good))?;
    let gaps = verdict.gaps.iter().map(ToString::to_string);
    gaps.chain(verdict.missing.iter().cloned()).try_for_each(|line| writeln!(f, "  - {line}"))
}

//! A workflow for GitHub Actions. It is the project's file, to which people add their own tools.

use std::path::{Path, PathBuf};

use super::plan::SchedulePlan;
use super::variables::ShellVariables;
use super::{JOBS, ScheduleEntry, ScheduledJob};
use crate::config::{Billing, Loop, StateHome};
use crate::error::{Error, Result};
use crate::git::Git;
use crate::text;
use crate::work::files;

const FILE: &str = ".github/workflows/hookbin-loop.yml";
const TEMPLATE: &str = include_str!("workflow.yml");

/// Minutes past each job's usual time. GitHub is busiest on the hour, and then drops scheduled runs.
const DELAY: u8 = 23;

pub const IDLE_LIMIT: &str = "GitHub stops a public repository's schedules after 60 days with no activity; \
    `gh workflow enable hookbin-loop.yml` starts them again";
const NEEDS_REMOTE_STATE: &str =
    "runners keep nothing, so the workflow refuses to run until `state = \"remote\"` is committed under [loop]";

pub(super) fn warnings(settings: &Loop) -> Vec<String> {
    let shell = ShellVariables::read();
    let provider = Some(shell.of_provider()).filter(|names| !names.is_empty());
    let provider = provider
        .map(|names| format!("the workflow lacks this shell's {}, so add what it needs", text::some(&names, 8)));
    let state = (settings.state == StateHome::Local).then(|| NEEDS_REMOTE_STATE.to_owned());
    state.into_iter().chain(provider).chain([IDLE_LIMIT.to_owned()]).collect()
}

pub(super) fn entry(plan: &SchedulePlan) -> ScheduleEntry {
    ScheduleEntry::file(path(plan), workflow(plan))
}

pub(super) fn install(plan: &SchedulePlan) -> Result<()> {
    let (path, text) = (path(plan), workflow(plan));
    if ScheduleEntry::on_disk(path.clone())?.is_some_and(|found| found.text != text) {
        let hint = "Compare it with `hookbin loop schedule --github-actions --print`, or delete it first.";
        return Err(Error::cannot(format!("{FILE} differs from what would be written, and was kept"), hint));
    }
    files::create(&path, &text).map(drop)
}

pub(super) fn remove(plan: &SchedulePlan) -> Result<Vec<ScheduleEntry>> {
    let Some(found) = ScheduleEntry::on_disk(path(plan))? else { return Ok(Vec::new()) };
    let changes = Git::new(&plan.folder).text(&["status", "--porcelain", "--ignored", "-uall", "--", FILE])?;
    if found.text != workflow(plan) && !changes.is_empty() {
        return Err(Error::cannot(format!("{FILE} has edits that are not committed"), "Commit or delete it first."));
    }
    found.delete().map(|()| vec![found])
}

fn path(plan: &SchedulePlan) -> PathBuf {
    Path::new(&plan.folder).join(FILE)
}

fn workflow(plan: &SchedulePlan) -> String {
    let for_each_job =
        |line: fn(&ScheduledJob) -> String, between| JOBS.iter().map(line).collect::<Vec<_>>().join(between);
    let case =
        |job: &ScheduledJob| format!("'{}') exec hookbin {} ;;", job.cron_time(DELAY), job.arguments().join(" "));
    let login = match plan.billing {
        Billing::Subscription => "CLAUDE_CODE_OAUTH_TOKEN",
        Billing::ApiKey => "ANTHROPIC_API_KEY",
    };
    TEMPLATE
        .replace("@TIMES@", &for_each_job(|job| format!("- cron: '{}' # {}", job.cron_time(DELAY), job.name), "\n    "))
        .replace("@CASES@", &for_each_job(case, "\n            "))
        .replace("@PULLS@", if plan.push { "write" } else { "read # `push = true` needs write" })
        .replace("@LOGIN@", login)
}

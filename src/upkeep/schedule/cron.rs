//! Lines in the user's crontab. Each ends in a comment that names its repository, and no other line is touched.

use std::collections::BTreeSet;

use super::plan::{self, SchedulePlan};
use super::{JOBS, ScheduleEntry, call};
use crate::error::{Error, Result};
use crate::{process, shell, text};

/// Vixie cron and its heirs cut a longer command short, or refuse it.
const COMMAND_BYTES: usize = 990;

pub(super) fn entries(plan: &SchedulePlan) -> Result<Vec<ScheduleEntry>> {
    let mut text = String::new();
    for job in &JOBS {
        let command = plan.shell_line(job, quote) + &label(&plan.name);
        if command.len() > COMMAND_BYTES {
            let problem = format!("the entry takes {} bytes, and cron reads {COMMAND_BYTES}", command.len());
            return Err(Error::cannot(
                problem,
                "Use --systemd or --launchd. Or set a long variable at the top of the crontab, and unset it here.",
            ));
        }
        text += &format!("{} {command}\n", job.cron_time(0));
    }
    Ok(vec![ScheduleEntry { path: None, text }])
}

pub(super) fn names() -> Result<BTreeSet<String>> {
    let table = if process::which("crontab").is_some() { read()? } else { Vec::new() };
    let name = |line: &str| plan::name_in(line.rsplit_once(&label(""))?.1).map(str::to_owned);
    Ok(String::from_utf8_lossy(&table).lines().filter_map(name).collect())
}

fn label(name: &str) -> String {
    format!(" # {name}")
}

/// Puts `new` where our lines were, or else at the end, and returns those lines.
pub(super) fn replace(name: &str, new: &str) -> Result<Vec<ScheduleEntry>> {
    let (before, label) = (read()?, label(name));
    let (mut after, mut old) = (Vec::new(), Vec::new());
    for line in before.split_inclusive(|&byte| byte == b'\n') {
        if !line.trim_ascii_end().ends_with(label.as_bytes()) {
            after.extend(line);
            continue;
        }
        if old.is_empty() {
            after.extend(new.as_bytes());
        }
        old.extend(line);
    }
    if old.is_empty() && !new.is_empty() {
        after.extend(after.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
        after.extend(new.as_bytes());
    }
    if after != before {
        call("crontab", &["-"], &after)?.success()?;
    }
    let text = String::from_utf8_lossy(&old).into_owned();
    Ok(if text.is_empty() { Vec::new() } else { vec![ScheduleEntry { path: None, text }] })
}

/// Only a plain "there is none" counts as empty: after any other failure, writing could wipe the user's entries.
fn read() -> Result<Vec<u8>> {
    let listed = call("crontab", &["-l"], b"")?;
    if listed.status.success() {
        return Ok(listed.stdout);
    }
    let said = String::from_utf8_lossy(&listed.stderr);
    let is_busybox_none = said.starts_with("crontab: can't open") && said.contains("No such file");
    if listed.stdout.is_empty() && (said.contains("no crontab") || is_busybox_none) {
        return Ok(Vec::new());
    }
    let (status, said) = (listed.status, text::line(&said, 300));
    Err(Error::cannot(
        format!("`crontab -l` failed ({status}), so the crontab was left as it is: {said}"),
        "Make `crontab -l` work, or add the lines of `hookbin loop schedule --cron` yourself.",
    ))
}

/// Cron ends the command at a bare `%`, even in quotes, and crons differ over two backslashes in a row.
/// So `%` is escaped outside the quotes, and a backslash is always followed by a quote.
fn quote(word: &str) -> String {
    if !word.contains(['%', '\\']) {
        return shell::quote(word);
    }
    format!("'{}'", word.replace('\'', "\0").replace('\\', r"\''").replace('%', r"'\%'").replace('\0', r"'\''"))
}

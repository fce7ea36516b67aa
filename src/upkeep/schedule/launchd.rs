//! A launch agent for each job. Agents run in the user's session, where the keychain is open.

use std::path::PathBuf;

use super::plan::SchedulePlan;
use super::{Days, JOBS, ScheduleEntry, ScheduledJob, call, home};
use crate::error::Result;

pub(super) fn entries(plan: &SchedulePlan) -> Result<Vec<ScheduleEntry>> {
    JOBS.iter().map(|job| Ok(ScheduleEntry::file(path(&plan.name, job)?, agent(plan, job)))).collect()
}

pub(super) fn install(name: &str, entries: &[ScheduleEntry]) -> Result<()> {
    let domain = domain()?;
    for (job, entry) in JOBS.iter().zip(entries) {
        unload(&domain, name, job)?;
        entry.write()?;
        call("launchctl", &["bootstrap", &domain, &path(name, job)?.to_string_lossy()], b"")?.success()?;
    }
    Ok(())
}

pub(super) fn remove(name: &str) -> Result<Vec<ScheduleEntry>> {
    let mut removed = Vec::new();
    for job in &JOBS {
        if let Some(entry) = ScheduleEntry::on_disk(path(name, job)?)? {
            unload(&domain()?, name, job)?;
            entry.delete()?;
            removed.push(entry);
        }
    }
    Ok(removed)
}

fn label(name: &str, job: &ScheduledJob) -> String {
    format!("{name}.{}", job.name)
}

fn path(name: &str, job: &ScheduledJob) -> Result<PathBuf> {
    Ok(folder()?.join(label(name, job) + ".plist"))
}

pub(super) fn folder() -> Result<PathBuf> {
    Ok(home()?.join("Library/LaunchAgents"))
}

fn domain() -> Result<String> {
    Ok(format!("gui/{}", String::from_utf8_lossy(&call("id", &["-u"], b"")?.success()?).trim()))
}

/// Its exit status is not judged, since it fails for an agent that is not loaded.
fn unload(domain: &str, name: &str, job: &ScheduledJob) -> Result<()> {
    call("launchctl", &["bootout", &format!("{domain}/{}", label(name, job))], b"").map(drop)
}

fn agent(plan: &SchedulePlan, job: &ScheduledJob) -> String {
    let arguments = [plan.launcher.program.as_str()].into_iter().chain(job.arguments()).map(string);
    let variables = plan.launcher.variables.iter().map(|(name, value)| format!("<key>{name}</key>{}", string(value)));
    let fields = [
        ("Label", string(&label(&plan.name, job))),
        ("ProgramArguments", nest("array", arguments)),
        ("WorkingDirectory", string(&plan.folder)),
        ("EnvironmentVariables", nest("dict", variables)),
        ("StartCalendarInterval", nest("array", times(job))),
        ("StandardOutPath", string(&plan.log)),
        ("StandardErrorPath", string(&plan.log)),
    ];
    let fields: String = fields.iter().map(|(key, value)| format!("  <key>{key}</key>{value}\n")).collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\">\n<dict>\n{fields}</dict>\n</plist>\n")
}

fn times(job: &ScheduledJob) -> Vec<String> {
    let field = |key: &str, number: u8| format!("<key>{key}</key><integer>{number}</integer>");
    let days = match job.days {
        Days::Every => vec![String::new()],
        Days::Weekdays => (1..=5).map(|day| field("Weekday", day)).collect(),
        Days::Sunday => vec![field("Weekday", 0)],
    };
    let time = field("Hour", job.hour) + &field("Minute", job.minute);
    days.iter().map(|day| format!("<dict>{day}{time}</dict>")).collect()
}

fn nest(tag: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: String = items.into_iter().map(|item| format!("    {item}\n")).collect();
    format!("<{tag}>\n{items}  </{tag}>")
}

fn string(text: &str) -> String {
    format!("<string>{}</string>", quick_xml::escape::partial_escape(text))
}

//! A launch agent for each job. Agents run in the user's session, where the keychain is open.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Backend, Days, Entry, JOBS, Job, Local, Plan, call, home, names_in};
use crate::error::Result;

pub struct Launchd;

impl Backend for Launchd {
    fn entries(&self, plan: &Plan) -> Result<Vec<Entry>> {
        JOBS.iter().map(|job| Ok(Entry::file(path(&plan.name, job)?, agent(plan, job)))).collect()
    }

    fn install(&self, plan: &Plan, entries: &[Entry]) -> Result<()> {
        let domain = domain()?;
        for (job, entry) in JOBS.iter().zip(entries) {
            unload(&domain, &plan.name, job)?;
            entry.write()?;
            call("launchctl", &["bootstrap", &domain, &path(&plan.name, job)?.to_string_lossy()], b"")?.success()?;
        }
        Ok(())
    }

    fn remove(&self, plan: &Plan) -> Result<Vec<Entry>> {
        self.remove_named(&plan.name)
    }
}

impl Local for Launchd {
    fn names(&self) -> Result<BTreeSet<String>> {
        Ok(names_in(&folder()?))
    }

    fn remove_named(&self, name: &str) -> Result<Vec<Entry>> {
        let mut removed = Vec::new();
        for job in &JOBS {
            if let Some(entry) = Entry::on_disk(path(name, job)?)? {
                unload(&domain()?, name, job)?;
                entry.delete()?;
                removed.push(entry);
            }
        }
        Ok(removed)
    }
}

fn label(name: &str, job: &Job) -> String {
    format!("{name}.{}", job.name)
}

fn path(name: &str, job: &Job) -> Result<PathBuf> {
    Ok(folder()?.join(label(name, job) + ".plist"))
}

fn folder() -> Result<PathBuf> {
    Ok(home()?.join("Library/LaunchAgents"))
}

fn domain() -> Result<String> {
    Ok(format!("gui/{}", String::from_utf8_lossy(&call("id", &["-u"], b"")?.success()?).trim()))
}

/// Its exit status is not judged, since it fails for an agent that is not loaded.
fn unload(domain: &str, name: &str, job: &Job) -> Result<()> {
    call("launchctl", &["bootout", &format!("{domain}/{}", label(name, job))], b"").map(drop)
}

fn agent(plan: &Plan, job: &Job) -> String {
    let arguments = [plan.runner.program.as_str()].into_iter().chain(job.arguments()).map(string);
    let variables = plan.runner.variables.iter().map(|(name, value)| format!("<key>{name}</key>{}", string(value)));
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

fn times(job: &Job) -> Vec<String> {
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
    format!("<string>{}</string>", text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
}

//! Runs one predicate on one commit, in a copy of its own, so that nothing that it writes reaches the next.

use std::time::{Duration, Instant};

use super::file::Predicate;
use crate::error::Result;
use crate::process::Child;
use crate::redact::redact;
use crate::upkeep::shift::workshop::Workshop;
use crate::upkeep::site::LoopRepo;
use crate::work::workbench::watch::{Step, Watcher};
use crate::{shell, text};

#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub site: &'a LoopRepo,
    pub workshop: &'a Workshop<'a>,
    pub watcher: &'a dyn Watcher,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reading {
    Holds,
    Fails(String),
}

impl Probe<'_> {
    /// It is shown as `stage`, about `subject`. An error means that the predicate did not get to run.
    pub fn read(&self, stage: &str, subject: &str, predicate: &Predicate, commit: &str) -> Result<Reading> {
        let copy = self.workshop.prepare("goal", commit)?;
        self.watcher.begin(stage, subject);
        let (started, limit) = (Instant::now(), predicate.limit.unwrap_or_else(|| self.usual_limit()));
        // An old commit may not have the folder yet.
        let folder = shell::quote(&format!("./{}", predicate.folder));
        let line = format!("mkdir -p {folder} && cd {folder} || exit; {}", predicate.line);
        let network = self.workshop.sandbox.network_for(&predicate.line);
        let mut command = self.workshop.command(copy.room(), &line, network)?;
        let (status, output) = Child::start(command.env("REPO", copy.path()), limit)?.transcript()?;

        let last_words = text::line(&redact(output.trim_end().lines().last().unwrap_or_default()), 200);
        let reading = match status {
            None => Reading::Fails(format!("timed out after {} s", limit.as_secs())),
            Some(status) if status.success() => Reading::Holds,
            Some(status) if last_words.is_empty() => Reading::Fails(status.to_string()),
            Some(status) => Reading::Fails(format!("{status}, {last_words}")),
        };
        self.watcher.end(Step::new(stage, reading == Reading::Holds, subject, started.elapsed()));
        Ok(reading)
    }

    fn usual_limit(&self) -> Duration {
        let settings = &self.site.settings;
        Duration::from_secs(settings.upkeep.goal_timeout_secs.min(settings.verify.timeout_secs))
    }
}

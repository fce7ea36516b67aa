//! A goal's shell line. Each run has a copy of its own, so that nothing that it writes reaches the next.

use std::time::Duration;

use crate::error::Result;
use crate::upkeep::LoopSession;
use crate::work::OpenStage;
use crate::{shell, text};

/// It exits 0 while the goal holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Predicate {
    pub line: String,
    /// Where it runs, from the top of the repository.
    pub folder: String,
    pub limit: Option<Duration>,
}

impl Predicate {
    /// How it fails on `commit`, if it does. It is shown as `stage`, about `subject`. An error means that it did not run.
    pub fn failure(&self, session: &LoopSession, stage: &str, subject: &str, commit: &str) -> Result<Option<String>> {
        let copy = session.prepare("goal", commit)?;
        let stage = OpenStage::begin(session.watcher, stage, subject);
        let usual = Duration::from_secs(session.repo.settings.upkeep.goal_timeout_secs).min(session.bench.limit());
        let limit = self.limit.unwrap_or(usual);
        // An old commit may not have the folder yet.
        let folder = shell::quote(&format!("./{}", self.folder));
        let script = format!("mkdir -p {folder} && cd {folder} || exit; {}", self.line);
        let (status, output) = session.start(&copy, &script, &self.line, limit)?.transcript()?;

        let last_words = text::excerpt(output.trim_end().lines().last().unwrap_or_default(), 200);
        let failure = match status {
            None => Some(format!("timed out after {} s", limit.as_secs())),
            Some(status) if status.success() => None,
            Some(status) if last_words.is_empty() => Some(status.to_string()),
            Some(status) => Some(format!("{status}, {last_words}")),
        };
        stage.end(failure.is_none(), subject);
        Ok(failure)
    }
}

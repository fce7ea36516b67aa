//! How unattended work tells whoever is watching what it does. It prints nothing itself.

use std::time::Instant;

use serde::Serialize;

use crate::text;

/// A stage that has ended.
#[derive(Clone, Debug, Serialize)]
pub struct StageReport {
    pub stage: String,
    pub ok: bool,
    /// What came of it, in one line.
    pub note: String,
    pub secs: f64,
    /// `None` for a stage that calls no model.
    pub cost_usd: Option<f64>,
}

/// Stages that run side by side call it from several threads.
pub trait Watcher: Sync {
    fn begin(&self, stage: &str, what: &str);
    fn end(&self, report: StageReport);
    fn warn(&self, warning: &str);
}

/// A stage that has begun.
pub struct OpenStage<'a> {
    watcher: &'a dyn Watcher,
    name: &'a str,
    started: Instant,
}

impl<'a> OpenStage<'a> {
    pub fn begin(watcher: &'a dyn Watcher, name: &'a str, what: &str) -> Self {
        watcher.begin(name, what);
        Self { watcher, name, started: Instant::now() }
    }

    pub fn end(self, ok: bool, note: &str) {
        self.end_costing(ok, note, None);
    }

    pub fn end_costing(self, ok: bool, note: &str, cost_usd: Option<f64>) {
        let (note, secs) = (text::excerpt(note, 200), self.started.elapsed().as_secs_f64());
        self.watcher.end(StageReport { stage: self.name.to_owned(), ok, note, secs, cost_usd });
    }
}

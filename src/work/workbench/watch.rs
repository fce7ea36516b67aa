//! How unattended work tells whoever is watching what it does. It prints nothing itself.

use std::time::Duration;

use serde::Serialize;

use crate::redact::redact;
use crate::text;

/// A stage that has ended.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub stage: String,
    pub ok: bool,
    /// What came of it, in one line.
    pub note: String,
    pub secs: f64,
    /// `None` for a stage that calls no model.
    pub cost_usd: Option<f64>,
}

pub trait Watcher {
    fn begin(&self, stage: &str, what: &str);
    fn end(&self, step: Step);
    fn warn(&self, warning: &str);
}

impl Step {
    pub fn new(stage: &str, ok: bool, note: &str, took: Duration) -> Self {
        let note = text::line(&redact(note), 200);
        Self { stage: stage.to_owned(), ok, note, secs: took.as_secs_f64(), cost_usd: None }
    }
}

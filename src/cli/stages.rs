//! Shows the stages of unattended work on stderr with their time and cost, and keeps them for `--json`.

use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::progress::Progress;
use super::style;
use crate::redact::redact;
use crate::text;
use crate::work::{StageReport, Watcher};

#[derive(Debug)]
pub struct Stages {
    pub progress: Progress,
    log: Mutex<StageLog>,
}

#[derive(Debug, Default, Serialize)]
pub struct StageLog {
    stages: Vec<StageReport>,
    warnings: Vec<String>,
    /// The stages that have begun and not ended, each with what it is about.
    #[serde(skip)]
    under_way: Vec<(String, String)>,
}

impl Stages {
    pub fn new() -> Self {
        Self { progress: Progress::new(), log: Mutex::default() }
    }

    pub fn finish(self) -> StageLog {
        self.log.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, change: impl FnOnce(&mut StageLog)) {
        let mut log = self.log.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut log);
        self.progress.spin(&match log.under_way.as_slice() {
            [(stage, what)] => format!("{stage}: {what}"),
            several => several.iter().map(|(stage, _)| stage.as_str()).collect::<Vec<_>>().join(", "),
        });
    }
}

impl Watcher for Stages {
    fn begin(&self, stage: &str, what: &str) {
        let what = redact(what).into_owned();
        self.progress.begin(&format!("{stage}: {what}"));
        self.update(|log| log.under_way.push((stage.to_owned(), what)));
    }

    fn end(&self, report: StageReport) {
        let mark = if report.ok { style::good("✓") } else { style::bad("✗") };
        let cost = report.cost_usd.map(|usd| format!("${usd:.2}")).unwrap_or_default();
        let figures = style::dim(format!("{:>6.1} s {cost:>6}", report.secs));
        self.progress.say(&format!("{mark} {:<12} {figures}  {}", report.stage, text::clip(&report.note, 100)));
        self.update(|log| {
            log.under_way.retain(|(stage, _)| *stage != report.stage);
            log.stages.push(report);
        });
    }

    fn warn(&self, warning: &str) {
        let warning = text::excerpt(warning, 600);
        self.progress.say(&format!("{} {warning}", style::caution("!")));
        self.update(|log| log.warnings.push(warning));
    }
}

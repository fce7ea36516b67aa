//! Shows a run's steps on stderr as they are taken.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::cli::progress::Progress;
use crate::cli::{record_checks, style};
use crate::deo::engine::Observer;
use crate::deo::report::Report;
use crate::gate::pipeline::CheckRun;
use crate::redact::redact;
use crate::repo::Snapshot;
use crate::text;
use crate::work::workbench::watch::{Step, Watcher};

#[derive(Debug)]
pub struct Screen {
    progress: Progress,
    /// The stages that have begun and not ended.
    under_way: Mutex<Vec<String>>,
}

impl Screen {
    pub fn new() -> Self {
        Self { progress: Progress::new(), under_way: Mutex::default() }
    }

    pub fn announce(&self, run_id: &str) {
        self.progress.say(&style::strong(format!("DEO run {run_id}")));
    }

    fn update(&self, change: impl FnOnce(&mut Vec<String>)) {
        let mut stages = self.under_way.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut stages);
        self.progress.spin(&stages.join(", "));
    }
}

impl Watcher for Screen {
    fn begin(&self, stage: &str, what: &str) {
        if !io::stderr().is_terminal() {
            self.progress.say(&format!("… {stage:<30} {}", text::line(&redact(what), 100)));
        }
        self.update(|stages| stages.push(stage.to_owned()));
    }

    fn end(&self, step: Step) {
        self.update(|stages| stages.retain(|stage| *stage != step.stage));
        let mark = if step.ok { style::good("✓") } else { style::bad("✗") };
        let cost = step.cost_usd.map(|usd| format!("${usd:.2}")).unwrap_or_default();
        let figures = style::dim(format!("{:>6.1} s {cost:>6}", step.secs));
        self.progress.say(&format!("{mark} {:<12} {figures}  {}", step.stage, text::clip(&step.note, 100)));
    }

    fn warn(&self, warning: &str) {
        self.progress.say(&format!("{} {}", style::caution("!"), text::line(&redact(warning), 600)));
    }
}

impl Observer for Screen {
    fn milestone(&self, report: &Report) {
        self.progress.say(&style::strong(format!("Progress: {}", report.tally())));
        for row in report.done() {
            self.progress.say(&format!("  {} {}: {}", row.id, row.title, style::dim(row.evidence().join("; "))));
        }
    }

    fn checked_in_place(&self, root: &Path, before: &Snapshot, trials: &[CheckRun]) {
        if let Err(error) = record_checks::tell_the_chat(root, before, trials) {
            self.warn(&format!("this chat's ledger lacks these checks: {error}"));
        }
    }
}

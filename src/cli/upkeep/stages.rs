//! Shows each stage of the loop with its time and cost, and keeps them for `--json`.

use std::cell::RefCell;

use serde::Serialize;

use crate::cli::progress::Progress;
use crate::cli::style;
use crate::redact::redact;
use crate::text;
use crate::work::workbench::watch::{Step, Watcher};

#[derive(Debug)]
pub struct Stages {
    progress: Progress,
    seen: RefCell<Seen>,
}

#[derive(Debug, Default, Serialize)]
pub struct Seen {
    stages: Vec<Step>,
    warnings: Vec<String>,
}

impl Stages {
    pub fn new() -> Self {
        Self { progress: Progress::new(), seen: RefCell::default() }
    }

    pub fn finish(self) -> Seen {
        self.seen.into_inner()
    }
}

impl Watcher for Stages {
    fn begin(&self, stage: &str, what: &str) {
        self.progress.begin(&redact(&format!("{stage}: {what}")));
    }

    fn end(&self, step: Step) {
        let mark = if step.ok { style::good("✓") } else { style::bad("✗") };
        let cost = step.cost_usd.map(|usd| format!("${usd:.2}")).unwrap_or_default();
        let figures = style::dim(format!("{:>6.1} s {cost:>6}", step.secs));
        self.progress.say(&format!("{mark} {:<9} {figures}  {}", step.stage, text::clip(&step.note, 100)));
        self.seen.borrow_mut().stages.push(step);
    }

    fn warn(&self, warning: &str) {
        let warning = text::line(&redact(warning), 600);
        self.progress.say(&format!("{} {warning}", style::caution("!")));
        self.seen.borrow_mut().warnings.push(warning);
    }
}

//! Shows a run's steps on stderr as they are taken.

use std::env;
use std::sync::{Mutex, PoisonError};

use crate::bench::watch::{Step, Watcher};
use crate::chat::{Chat, Located};
use crate::cli::progress::Progress;
use crate::cli::style;
use crate::deo::engine::Observer;
use crate::deo::event::Driver;
use crate::deo::report::Report;
use crate::error::Result;
use crate::journal::redact;
use crate::verify::pipeline::Trial;
use crate::{config, folders, text};

#[derive(Debug)]
pub struct Screen {
    driver: Driver,
    progress: Progress,
    /// The stages that have begun and not ended.
    under_way: Mutex<Vec<String>>,
}

impl Screen {
    pub fn new(driver: Driver) -> Self {
        Self { driver, progress: Progress::new(), under_way: Mutex::default() }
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
    fn begin(&self, stage: &str, _what: &str) {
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

    fn checked_in_place(&self, trials: &[Trial]) {
        if self.driver == Driver::Chat
            && let Err(error) = tell_the_chat(trials)
        {
            self.warn(&format!("this chat's ledger lacks these checks: {error}"));
        }
    }
}

/// The chat's hooks see only that `hookbin deo` ran, and its Stop gate would ask for the checks again.
fn tell_the_chat(trials: &[Trial]) -> Result<()> {
    let Some(session) = env::var("CLAUDE_CODE_SESSION_ID").ok().filter(|id| !id.is_empty()) else { return Ok(()) };
    let Some(Located { session, project }) = Located::find(Some(&session), &folders::current()?)? else {
        return Ok(());
    };
    let evidence = trials.iter().flat_map(|trial| trial.evidence.clone());
    Chat::open(&session, &project, &config::load(&project).settings)?.witness(evidence)
}

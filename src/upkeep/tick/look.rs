//! Gathers the signals, and tells whether any of them is news.

use std::time::Instant;

use crate::error::{Error, Result};
use crate::text;
use crate::upkeep::event::Event;
use crate::upkeep::forge::Blind;
use crate::upkeep::goal;
use crate::upkeep::history::History;
use crate::upkeep::outcome::{Ending, TickOutcome};
use crate::upkeep::prompt;
use crate::upkeep::shift::LoopSession;
use crate::upkeep::signals::{self, Signals, Source, Unseen, Watch};
use crate::upkeep::site::LoopRepo;
use crate::work::workbench::watch::Step;

#[derive(Debug)]
pub struct View {
    signals: Signals,
    /// Whether anything differs from what the last tick that found nothing to do saw.
    pub is_new: bool,
}

pub fn around(shift: &LoopSession, history: &History) -> Result<View> {
    let goals = &goal::signals(shift, history)?;
    let (site, started) = (shift.site, Instant::now());
    shift.watcher.begin("signals", &site.base_name());
    let since = history.lull.as_ref().map(|lull| lull.base.as_str());
    let mut signals = signals::gather(Watch { since, goals, ..site.watch(&site.forge()) })?;
    // A `gh` with no login says so before it looks at the remotes.
    for unseen in signals.unseen.iter_mut().filter(|unseen| unseen.why == Blind::LoggedOut && is_hosted_elsewhere(site))
    {
        unseen.why = Blind::NotGitHub;
    }
    let is_new = history.lull.as_ref().is_none_or(|lull| lull.fingerprint != signals.fingerprint());
    let view = View { is_new: is_new && !signals.is_empty(), signals };
    shift.watcher.end(Step::new("signals", view.failure().is_none(), &view.tally(), started.elapsed()));
    view.signals.blind_spots().iter().for_each(|spot| shift.watcher.warn(spot));
    Ok(view)
}

impl View {
    pub fn for_prompt(&self) -> String {
        prompt::section("Signals", self.signals.render())
    }

    /// Remembers these signals, so that they are not paid for again. It is `quiet` only if no look failed.
    pub fn found_nothing(&self, site: &LoopRepo, why: &str) -> Result<Ending> {
        if self.is_new {
            let (base, fingerprint) = (self.signals.base.clone(), self.signals.fingerprint());
            site.log.record(Event::FoundNothing { base, fingerprint })?;
        }
        let spots = self.signals.blind_spots().join("; ");
        Ok(match self.failure() {
            Some(unseen) => TickOutcome::Error.because(format!("{spots}; in the rest, {why}")).hint(remedy(unseen)),
            None if spots.is_empty() => TickOutcome::Quiet.because(why),
            None => TickOutcome::Quiet.because(format!("{why}; {spots}")),
        })
    }

    /// A look that should have worked. Having no `gh`, or no project on GitHub, is a choice and no failure.
    fn failure(&self) -> Option<&Unseen> {
        self.signals.unseen.iter().find(|unseen| !matches!(unseen.why, Blind::Missing | Blind::NotGitHub))
    }

    fn tally(&self) -> String {
        let Signals { commits, goals, issues, failed_runs, pulls, withheld, .. } = &self.signals;
        let counts = [
            (commits.len(), "commit"),
            (goals.len(), "violated goal"),
            (issues.len(), "issue"),
            (failed_runs.len(), "failed run"),
            (pulls.len(), "pull request"),
            (*withheld, "withheld outside post"),
        ];
        let parts: Vec<String> = counts.iter().filter(|(n, _)| *n > 0).map(|&(n, noun)| text::count(n, noun)).collect();
        if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
    }
}

/// Whether the project has no remote, or one on a host that is no GitHub by its name.
fn is_hosted_elsewhere(site: &LoopRepo) -> bool {
    site.base.remote.as_deref().is_none_or(|remote| {
        let url = site.store.git().text(&["config", &format!("remote.{remote}.url")]).unwrap_or_default();
        url.contains(':') && !url.to_lowercase().contains("github")
    })
}

fn remedy(unseen: &Unseen) -> String {
    match unseen.source {
        Source::Remote => "Check that `git fetch` works here without a prompt.".to_owned(),
        _ => Error::from(unseen.why.clone()).hint().unwrap_or_default().to_owned(),
    }
}

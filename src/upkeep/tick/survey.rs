//! Gathers the signals, and tells whether any of them is news.

use crate::error::{Error, Result};
use crate::text;
use crate::upkeep::{
    AuthorFilter, BaseHealth, ForgeError, History, LoopEvent, LoopRepo, LoopSession, SignalSource, Signals, TickEnding,
    TickOutcome, Unseen, goal, signals,
};
use crate::work::OpenStage;
use crate::work::prompt::section;

#[derive(Debug)]
pub struct Survey {
    signals: Signals,
    /// Whether anything differs from what the last tick that found nothing to do saw.
    pub is_new: bool,
}

pub fn take(session: &LoopSession, history: &History) -> Result<Survey> {
    let goals = goal::signals(session, history)?;
    let (repo, health) = (session.repo, BaseHealth::of(session)?);
    let stage = OpenStage::begin(session.watcher, "signals", &repo.base_name());
    let since = history.last_quiet.as_ref().map(|quiet| quiet.base.as_str());
    let forge = repo.forge();
    let filter = AuthorFilter::new(&forge, &repo.settings.upkeep.trusted_label);
    let mut signals = Signals { goals, health, ..signals::gather(&repo.store, &repo.base, since, filter)? };
    // A `gh` with no login says so before it looks at the remotes.
    let logged_out = signals.unseen.iter_mut().filter(|unseen| unseen.why == ForgeError::LoggedOut);
    logged_out.filter(|_| is_hosted_elsewhere(repo)).for_each(|unseen| unseen.why = ForgeError::NotGitHub);
    let is_new = history.last_quiet.as_ref().is_none_or(|quiet| quiet.fingerprint != signals.fingerprint());
    let survey = Survey { is_new: is_new && !signals.is_empty(), signals };
    stage.end(survey.failure().is_none(), &survey.tally());
    survey.signals.blind_spots().iter().for_each(|spot| session.watcher.warn(spot));
    Ok(survey)
}

impl Survey {
    pub fn for_prompt(&self) -> String {
        section("Signals", self.signals.render())
    }

    /// Remembers these signals, so that they are not paid for again. It is `quiet` only if no look failed.
    pub fn found_nothing(&self, repo: &LoopRepo, why: &str) -> Result<TickEnding> {
        if self.is_new {
            let (base, fingerprint) = (self.signals.base.clone(), self.signals.fingerprint());
            repo.log.record(LoopEvent::FoundNothing { base, fingerprint })?;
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
        self.signals.unseen.iter().find(|unseen| !matches!(unseen.why, ForgeError::Missing | ForgeError::NotGitHub))
    }

    fn tally(&self) -> String {
        let Signals { commits, goals, health, issues, failed_runs, pulls, withheld, .. } = &self.signals;
        let counts = [
            (commits.len(), "commit"),
            (goals.len(), "violated goal"),
            (health.failing.len(), "failing check"),
            (health.lint.len(), "lint finding"),
            (health.outdated.len(), "outdated package"),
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
fn is_hosted_elsewhere(repo: &LoopRepo) -> bool {
    repo.base.remote.as_deref().is_none_or(|remote| {
        let url = repo.store.git().text(&["config", &format!("remote.{remote}.url")]).unwrap_or_default();
        url.contains(':') && !url.to_lowercase().contains("github")
    })
}

fn remedy(unseen: &Unseen) -> String {
    match unseen.source {
        SignalSource::Remote => "Check that `git fetch` works here without a prompt.".to_owned(),
        _ => Error::from(unseen.why.clone()).hint().unwrap_or_default().to_owned(),
    }
}

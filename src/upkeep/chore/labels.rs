//! The chore that has no diff: a model proposes labels for issues, and hookbin applies them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Attempt, Job, verifier};
use crate::config::Role;
use crate::error::{Error, Result};
use crate::text;
use crate::upkeep::event::Labelling;
use crate::upkeep::forge::Post;
use crate::upkeep::prompt;
use crate::upkeep::run::{Ruling, Run, Work};
use crate::upkeep::shift::fault::Fault;
use crate::upkeep::shift::{Gist, LoopSession, Question};
use crate::upkeep::signals::{self, Signals, Source};
use crate::upkeep::site::LoopRepo;
use crate::work::seat::Answer;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Proposal {
    /// Each is `12: bug`.
    labels: Vec<String>,
    blocked: bool,
    reason: String,
}

pub(super) fn propose(shift: &LoopSession, job: &Job) -> Result<Attempt<Run>, Fault> {
    let site = shift.site;
    let (issues, labels) = (trusted_issues(site)?, usable_labels(site)?);
    let facts = prompt::data("The labels", prompt::list(&labels)) + &prompt::section("The issues", issues.render());
    let proposal: Proposal = shift.ask(&Question {
        seat: site.settings.seats.seat(Role::Worker),
        instructions: prompt::LABELLER,
        place: None,
        prompt: &(prompt::section("The order", job.order) + &facts),
    })?;
    if proposal.blocked {
        return Ok(Attempt::Blocked(proposal.reason));
    }
    let run = |proposal| Run::of(&site.base.commit, Work::Labels(proposal));
    Ok(Attempt::Done(match read(&proposal.labels, &issues.issues, &labels) {
        Err(why) => run(Vec::new()).ruled(Ruling::Failed(why)),
        Ok(none) if none.is_empty() => run(none).ruled(Ruling::Void("the worker proposed no new label".to_owned())),
        Ok(proposal) => {
            let work = facts + &prompt::data("The proposal", prompt::list(&proposal));
            verifier::judge(shift, job.order, run(proposal), &site.base.commit, &work)?
        }
    }))
}

/// Gives the issues their labels. It is safe to repeat after a failure.
pub fn apply(site: &LoopRepo, proposal: &[Labelling]) -> Result<()> {
    let usable = usable_labels(site)?;
    if let Some(label) = proposal.iter().flat_map(|it| &it.labels).find(|label| !usable.contains(label)) {
        let problem = format!("the label {} is gone, or is now the trusted one", text::code(label));
        return Err(Error::cannot(problem, "Restore it, or reject the draft."));
    }
    let forge = site.forge();
    Ok(proposal.iter().try_for_each(|Labelling { issue, labels }| forge.add_labels(*issue, labels))?)
}

/// Signals that hold nothing but the issues that a collaborator stands behind.
fn trusted_issues(site: &LoopRepo) -> Result<Signals> {
    let Signals { issues, unseen, base, .. } = signals::gather(site.watch(&site.forge()))?;
    match unseen.into_iter().find(|unseen| unseen.source == Source::Issues) {
        Some(unseen) => Err(unseen.why.into()),
        None => Ok(Signals { base, issues, ..Signals::default() }),
    }
}

/// A model that could give the trusted label could let any text reach the seats.
fn usable_labels(site: &LoopRepo) -> Result<Vec<String>> {
    let mut labels = site.forge().labels()?;
    labels.retain(|label| !label.eq_ignore_ascii_case(&site.settings.upkeep.trusted_label));
    Ok(labels)
}

/// What `entries` add to `issues`, in the project's own spelling, or the rule that one of them breaks.
fn read(entries: &[String], issues: &[Post], labels: &[String]) -> Result<Vec<Labelling>, String> {
    let mut added: BTreeMap<u64, BTreeSet<String>> = BTreeMap::new();
    for entry in entries {
        let names_no = |what: &str| format!("the proposal {} names no {what}", text::code(entry));
        let (number, label) = entry.split_once(':').unwrap_or((entry, ""));
        let number = number.trim().trim_start_matches('#').parse().ok();
        let issue = issues.iter().find(|issue| Some(issue.number) == number).ok_or_else(|| names_no("listed issue"))?;
        let label = labels.iter().find(|known| known.eq_ignore_ascii_case(label.trim()));
        let label = label.ok_or_else(|| names_no("label that the loop may give"))?;
        if !issue.labels.contains(label) {
            added.entry(issue.number).or_default().insert(label.clone());
        }
    }
    Ok(added.into_iter().map(|(issue, labels)| Labelling { issue, labels: labels.into_iter().collect() }).collect())
}

impl Answer for Proposal {
    fn schema() -> Value {
        prompt::schema(json!({
            "labels": { "type": "array", "items": { "type": "string" } },
            "blocked": { "type": "boolean" },
            "reason": { "type": "string" },
        }))
    }
}

impl Gist for Proposal {
    fn gist(&self) -> (bool, String) {
        (!self.blocked, if self.blocked { "blocked".to_owned() } else { text::count(self.labels.len(), "label") })
    }
}

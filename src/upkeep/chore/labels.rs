//! The chore that has no diff: a model proposes labels for issues, and hookbin applies them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Attempt, judge};
use crate::error::{Error, Result};
use crate::text;
use crate::upkeep::{
    AuthorFilter, ChoreRuling, ChoreRun, ChoreWork, Labelling, LoopRepo, LoopSession, Order, Post, Signals, prompt,
};
use crate::work::Fault;
use crate::work::prompt::{data, list, schema, section};
use crate::work::seat::SeatAnswer;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Proposal {
    /// Each is `12: bug`.
    labels: Vec<String>,
    blocked: bool,
    reason: String,
}

pub(super) fn propose(session: &LoopSession, order: &Order) -> Result<Attempt<ChoreRun>, Fault> {
    let repo = session.repo;
    let issues = AuthorFilter::new(&repo.forge(), &repo.settings.upkeep.trusted_label).issues().map_err(Error::from)?;
    let (signals, labels) = (Signals { issues, ..Signals::default() }, usable_labels(repo)?);
    let facts = data("The labels", list(&labels)) + &section("The issues", signals.render());
    let mut call = session.call(prompt::LABELLER, section("The order", order) + &facts);
    // It is the order's worker, and its spend is kept as such.
    call.seat.name = prompt::WORKER.name.to_owned();
    let proposal: Proposal = session.caller.ask(&call)?;
    if proposal.blocked {
        return Ok(Attempt::Blocked(proposal.reason));
    }
    let run = |proposal| ChoreRun::of(&repo.base.commit, ChoreWork::Labels(proposal));
    Ok(Attempt::Done(match read(&proposal.labels, &signals.issues, &labels) {
        Err(why) => run(Vec::new()).ruled(ChoreRuling::Failed(why)),
        Ok(none) if none.is_empty() => {
            run(none).ruled(ChoreRuling::Void("the worker proposed no new label".to_owned()))
        }
        Ok(proposal) => {
            let work = facts + &data("The proposal", list(&proposal));
            judge::verify(session, order, run(proposal), &repo.base.commit, &work)?
        }
    }))
}

/// Gives the issues their labels. It is safe to repeat after a failure.
pub fn apply(repo: &LoopRepo, proposal: &[Labelling]) -> Result<()> {
    let usable = usable_labels(repo)?;
    if let Some(label) = proposal.iter().flat_map(|it| &it.labels).find(|label| !usable.contains(label)) {
        let problem = format!("the label {} is gone, or is now the trusted one", text::code(label));
        return Err(Error::cannot(problem, "Restore it, or reject the draft."));
    }
    let forge = repo.forge();
    Ok(proposal.iter().try_for_each(|Labelling { issue, labels }| forge.add_labels(*issue, labels))?)
}

/// A model that could give the trusted label could let any text reach the seats.
fn usable_labels(repo: &LoopRepo) -> Result<Vec<String>> {
    let mut labels = repo.forge().labels()?;
    labels.retain(|label| !label.eq_ignore_ascii_case(&repo.settings.upkeep.trusted_label));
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

impl SeatAnswer for Proposal {
    fn schema() -> Value {
        schema(json!({
            "labels": { "type": "array", "items": { "type": "string" } },
            "blocked": { "type": "boolean" },
            "reason": { "type": "string" },
        }))
    }

    fn gist(&self) -> (bool, String) {
        (!self.blocked, if self.blocked { "blocked".to_owned() } else { text::count(self.labels.len(), "label") })
    }
}

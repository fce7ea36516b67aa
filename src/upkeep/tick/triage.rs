//! A cheap seat with no tools says whether the signals are worth the conductor's price. A quorum is three.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Result;
use crate::text;
use crate::upkeep::{LoopEvent, LoopSession, prompt};
use crate::work::Fault;
use crate::work::prompt::schema;
use crate::work::seat::{Access, SeatAnswer, SeatCall};

#[derive(Debug, Deserialize)]
struct Triage {
    actionable: bool,
    #[serde(default)]
    findings: Vec<String>,
}

/// `None` if there is nothing to act on. Every voter gets the same prompt, so none hears of another's vote.
pub fn findings(session: &LoopSession, prompt: &str) -> Result<Option<Vec<String>>, Fault> {
    let settings = &session.repo.settings;
    let call = session.call(prompt::TRIAGE, Access::Nothing, prompt.to_owned());
    let voters = settings.seats.voters().into_iter().take(if settings.upkeep.quorum { 3 } else { 1 });
    let vote = |seat| session.caller.ask(&SeatCall { seat, ..call.clone() });
    let votes: Vec<Triage> = voters.map(vote).collect::<Result<_, _>>()?;

    let ayes: Vec<&Triage> = votes.iter().filter(|vote| vote.actionable).collect();
    let (actionable, mut seen) = (2 * ayes.len() > votes.len(), HashSet::new());
    let findings: Vec<String> =
        ayes.iter().flat_map(|vote| &vote.findings).filter(|&it| seen.insert(it)).cloned().collect();
    session.repo.log.record(LoopEvent::Triaged { actionable, findings: findings.clone() })?;
    Ok(actionable.then_some(findings))
}

impl SeatAnswer for Triage {
    fn schema() -> Value {
        schema(json!({
            "actionable": { "type": "boolean" },
            "findings": { "type": "array", "items": { "type": "string" } },
        }))
    }

    fn gist(&self) -> (bool, String) {
        (true, if self.actionable { text::some(&self.findings, 2) } else { "nothing to do".to_owned() })
    }
}

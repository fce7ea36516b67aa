//! A cheap seat with no tools says whether the signals are worth the conductor's price. A quorum is three.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::look::View;
use super::route;
use crate::config::Role;
use crate::text;
use crate::upkeep::event::Event;
use crate::upkeep::history::History;
use crate::upkeep::prompt;
use crate::upkeep::shift::fault::Fault;
use crate::upkeep::shift::{Gist, LoopSession, Question};
use crate::work::seat::Answer;

#[derive(Debug, Deserialize)]
struct Triage {
    actionable: bool,
    #[serde(default)]
    findings: Vec<String>,
}

/// `None` if there is nothing to act on. Every voter gets the same prompt, so none hears of another's vote.
pub fn findings(shift: &LoopSession, view: &View, history: &History) -> Result<Option<Vec<String>>, Fault> {
    let settings = &shift.site.settings;
    let voters =
        if settings.upkeep.quorum { settings.seats.voters().to_vec() } else { vec![settings.seats.seat(Role::Triage)] };
    let prompt = &[route::earlier_items(history), view.for_prompt()].concat();
    let vote = |seat| shift.ask(&Question { seat, instructions: prompt::TRIAGE, place: None, prompt });
    let votes: Vec<Triage> = voters.into_iter().map(vote).collect::<Result<_, _>>()?;

    let ayes: Vec<&Triage> = votes.iter().filter(|vote| vote.actionable).collect();
    let (actionable, mut seen) = (2 * ayes.len() > votes.len(), HashSet::new());
    let findings: Vec<String> =
        ayes.iter().flat_map(|vote| &vote.findings).filter(|&it| seen.insert(it)).cloned().collect();
    shift.site.log.record(Event::Triaged { actionable, findings: findings.clone() })?;
    Ok(actionable.then_some(findings))
}

impl Answer for Triage {
    fn schema() -> Value {
        prompt::schema(json!({
            "actionable": { "type": "boolean" },
            "findings": { "type": "array", "items": { "type": "string" } },
        }))
    }
}

impl Gist for Triage {
    fn gist(&self) -> (bool, String) {
        (true, if self.actionable { text::some(&self.findings, 2) } else { "nothing to do".to_owned() })
    }
}

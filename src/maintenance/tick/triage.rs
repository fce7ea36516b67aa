//! A cheap seat with no tools says whether the signals are worth the conductor's price.

use serde::Deserialize;
use serde_json::{Value, json};

use super::look::View;
use super::route;
use crate::config::Role;
use crate::maintenance::event::Event;
use crate::maintenance::fault::Fault;
use crate::maintenance::history::History;
use crate::maintenance::prompt;
use crate::maintenance::shift::{Gist, Question, Shift};
use crate::seat::Answer;
use crate::text;

#[derive(Debug, Deserialize)]
struct Triage {
    actionable: bool,
    #[serde(default)]
    findings: Vec<String>,
}

/// `None` if there is nothing to act on.
pub fn findings(shift: &Shift, view: &View, history: &History) -> Result<Option<Vec<String>>, Fault> {
    let Triage { actionable, findings } = shift.ask(&Question {
        seat: shift.site.settings.seats.seat(Role::Triage),
        instructions: prompt::TRIAGE,
        place: None,
        prompt: &[route::earlier_items(history), view.for_prompt()].concat(),
    })?;
    shift.site.log.record(Event::Triaged { actionable, findings: findings.clone() })?;
    Ok(actionable.then_some(findings))
}

impl Answer for Triage {
    fn schema() -> Option<Value> {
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

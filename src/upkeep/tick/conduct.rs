//! An expensive seat reads the base, picks at most one chore and writes its order.

use serde::Deserialize;
use serde_json::{Value, json};

use super::look::View;
use super::route;
use crate::config::Role;
use crate::upkeep::history::History;
use crate::upkeep::order::Order;
use crate::upkeep::prompt;
use crate::upkeep::shift::fault::Fault;
use crate::upkeep::shift::{Gist, LoopSession, Question};
use crate::work::seat::{Answer, Tools};

#[derive(Debug)]
pub enum Decision {
    Execute(Order),
    Queue(Order, String),
    Stop(String),
}

#[derive(Debug, Deserialize)]
struct Conducted {
    action: Action,
    #[serde(default)]
    skill: String,
    #[serde(default)]
    item: String,
    #[serde(default)]
    spec: String,
    #[serde(default)]
    done_when: Vec<String>,
    #[serde(default)]
    reason: String,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Execute,
    Queue,
    Stop,
}

pub fn decide(shift: &LoopSession, view: &View, history: &History, findings: &[String]) -> Result<Decision, Fault> {
    let site = shift.site;
    let copy = site.store.create("conduct", &site.base.commit)?;
    let findings = prompt::data("Triage's findings", prompt::list(findings));
    let Conducted { action, skill, item, spec, done_when, reason } = shift.ask(&Question {
        seat: site.settings.seats.seat(Role::Conductor),
        instructions: prompt::CONDUCTOR,
        place: Some((copy.path(), Tools::ReadOnly)),
        prompt: &[route::earlier_items(history), view.for_prompt(), findings].concat(),
    })?;
    // Trust is kept under the folder's name, however the model spelled it.
    let skill = site.rulebook.skill(skill.trim()).map_or(&skill, |known| &known.name);
    let order = Order::new(skill, &item, &spec, &done_when);
    let because = |what: &str| if reason.trim().is_empty() { what.to_owned() } else { format!("{what}: {reason}") };
    Ok(match action {
        Action::Execute if order.spec.is_empty() => Decision::Queue(order, "the order has no spec".to_owned()),
        Action::Execute => Decision::Execute(order),
        Action::Queue => Decision::Queue(order, because("the conductor wants a person")),
        Action::Stop => Decision::Stop(because("the conductor found nothing to do")),
    })
}

impl Answer for Conducted {
    fn schema() -> Value {
        let mut schema = prompt::schema(json!({
            "action": { "type": "string", "enum": ["execute", "queue", "stop"] },
            "skill": { "type": "string" },
            "item": { "type": "string" },
            "spec": { "type": "string" },
            "done_when": { "type": "array", "items": { "type": "string" } },
        }));
        schema["properties"]["reason"] = json!({ "type": "string" });
        schema
    }
}

impl Gist for Conducted {
    fn gist(&self) -> (bool, String) {
        let note = match self.action {
            Action::Execute => format!("{}: {}", self.skill, self.item),
            Action::Queue => format!("{} needs a person", self.item),
            Action::Stop => "nothing to do".to_owned(),
        };
        (true, note)
    }
}

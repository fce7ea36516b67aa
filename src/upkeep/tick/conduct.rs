//! An expensive seat reads the base, picks at most one chore and writes its order.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Result;
use crate::upkeep::{LoopSession, Order, prompt};
use crate::work::Fault;
use crate::work::prompt::schema;
use crate::work::seat::{Access, SeatAnswer};

#[derive(Debug)]
pub enum NextMove {
    /// With a doubt, the order waits for a person.
    Order { order: Order, doubt: Option<String> },
    /// Why there is nothing to do.
    Nothing(String),
}

#[derive(Debug, Deserialize)]
struct Conducted {
    action: ConductorAction,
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
enum ConductorAction {
    Execute,
    Queue,
    Stop,
}

pub fn decide(session: &LoopSession, prompt: String) -> Result<NextMove, Fault> {
    let repo = session.repo;
    let copy = repo.store.create("conduct", &repo.base.commit)?;
    let call = session.call(prompt::CONDUCTOR, Access::Read(copy.path()), prompt);
    let Conducted { action, skill, item, spec, done_when, reason } = session.caller.ask(&call)?;
    // Trust is kept under the folder's name, however the model spelled it.
    let skill = repo.rulebook.skill(skill.trim()).map_or(&skill, |known| &known.name);
    let order = Order::new(skill, &item, &spec, &done_when);
    let because = |what: &str| if reason.trim().is_empty() { what.to_owned() } else { format!("{what}: {reason}") };
    let doubt = match action {
        ConductorAction::Execute => order.spec.is_empty().then(|| "the order has no spec".to_owned()),
        ConductorAction::Queue => Some(because("the conductor wants a person")),
        ConductorAction::Stop => return Ok(NextMove::Nothing(because("the conductor found nothing to do"))),
    };
    Ok(NextMove::Order { order, doubt })
}

impl SeatAnswer for Conducted {
    fn schema() -> Value {
        let mut shape = schema(json!({
            "action": { "type": "string", "enum": ["execute", "queue", "stop"] },
            "skill": { "type": "string" },
            "item": { "type": "string" },
            "spec": { "type": "string" },
            "done_when": { "type": "array", "items": { "type": "string" } },
        }));
        shape["properties"]["reason"] = json!({ "type": "string" });
        shape
    }

    fn gist(&self) -> (bool, String) {
        let note = match self.action {
            ConductorAction::Execute => format!("{}: {}", self.skill, self.item),
            ConductorAction::Queue => format!("{} needs a person", self.item),
            ConductorAction::Stop => "nothing to do".to_owned(),
        };
        (true, note)
    }
}

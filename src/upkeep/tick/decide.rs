//! What to do about the signals. A cheap seat says whether they are worth the price of the conductor, which reads the
//! base, picks at most one chore and writes its order.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::route;
use super::survey::Survey;
use crate::error::Result;
use crate::text;
use crate::upkeep::chore::standoff;
use crate::upkeep::{History, LoopEvent, LoopSession, Order, prompt};
use crate::work::Fault;
use crate::work::prompt::{data, list, schema};
use crate::work::seat::{SeatAnswer, SeatCall};

#[derive(Debug)]
pub enum NextMove {
    /// With a doubt, the order waits for a person.
    Order { order: Order, doubt: Option<String> },
    /// Why there is nothing to do.
    Nothing(String),
}

#[derive(Debug, Deserialize)]
struct ConductorAnswer {
    action: ConductorAction,
    #[serde(flatten)]
    order: Order,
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

/// Each step costs more than the last, and any of them can find that there is nothing to do.
pub fn next_move(session: &LoopSession, survey: &Survey, history: &History) -> Result<NextMove, Fault> {
    if !survey.is_new {
        return Ok(NextMove::Nothing("nothing is new".to_owned()));
    }
    let briefing = route::earlier_items(history) + &survey.for_prompt();
    let Some(findings) = triage(session, &briefing)? else {
        return Ok(NextMove::Nothing("triage found nothing to do".to_owned()));
    };
    Ok(match conduct(session, briefing + &data("Triage's findings", list(findings)))? {
        NextMove::Order { order, doubt } => match route::already_handled(session.repo, history, &order.item)? {
            Some(why) => NextMove::Nothing(why),
            None => NextMove::Order { doubt: doubt.or_else(|| standoff::over(history, &order.item)), order },
        },
        nothing => nothing,
    })
}

fn conduct(session: &LoopSession, prompt: String) -> Result<NextMove, Fault> {
    let repo = session.repo;
    let copy = repo.store.create("conduct", &repo.base.commit)?;
    let call = session.call(prompt::CONDUCTOR, prompt).reading(copy.path());
    let ConductorAnswer { action, order: Order { skill, item, spec, done_when }, reason } =
        session.caller.ask(&call)?;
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

impl SeatAnswer for ConductorAnswer {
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
            ConductorAction::Execute => format!("{}: {}", self.order.skill, self.order.item),
            ConductorAction::Queue => format!("{} needs a person", self.order.item),
            ConductorAction::Stop => "nothing to do".to_owned(),
        };
        (true, note)
    }
}

#[derive(Debug, Deserialize)]
struct Triage {
    actionable: bool,
    #[serde(default)]
    findings: Vec<String>,
}

/// `None` if there is nothing to act on. Every voter gets the same prompt, so none hears of another's vote.
fn triage(session: &LoopSession, prompt: &str) -> Result<Option<Vec<String>>, Fault> {
    let settings = &session.repo.settings;
    let voters = settings.seats.voters().into_iter().take(if settings.upkeep.quorum { 3 } else { 1 });
    let standing = prompt::standing(&session.repo.rulebook, prompt::TRIAGE);
    let vote = |seat| session.caller.ask(&SeatCall::new(seat, standing.clone(), prompt.to_owned()));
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

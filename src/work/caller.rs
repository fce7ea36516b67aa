//! Every model call of unattended work: booked against a budget, shown to a watcher, and retried where that helps.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use serde_plain::derive_display_from_serialize;

use super::seat::{Budget, Charge, Denial, Metered, Period, SeatAnswer, SeatCall, SeatFailure, Usage};
use super::{Fault, OpenStage, Watcher, prompt};
use crate::error::Result;
use crate::journal::Journal;

/// Threads that call side by side share one.
pub struct SeatCaller<'a, E> {
    pub budget: Budget<'a, E>,
    watcher: &'a dyn Watcher,
}

/// The last word of a seat that edits files.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Handoff {
    pub blocked: bool,
    /// For later work, or what a person must supply.
    pub notes: String,
}

/// What a verifier answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opinion {
    pub verdict: Vote,
    #[serde(default)]
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Vote {
    Pass,
    Fail,
}

derive_display_from_serialize!(Vote);

impl<'a, E: Metered> SeatCaller<'a, E> {
    pub fn new(journal: &'a Journal<E>, limit_usd: f64, period: Period, watcher: &'a dyn Watcher) -> Self {
        Self { budget: Budget::new(journal, limit_usd, period), watcher }
    }

    /// Stops and books the calls of a run that died. Hold the lock that keeps live runs out.
    pub fn recover(&self) -> Result<()> {
        for Charge { seat, usage: Usage { usd, .. }, .. } in self.budget.recover()? {
            let warning = format!("the last run died with its {seat} at work; its reserved ${usd:.2} counts as spent");
            self.watcher.warn(&warning);
        }
        Ok(())
    }

    pub fn ask<A: SeatAnswer>(&self, call: &SeatCall) -> Result<A, Fault> {
        let (name, subject) = (&call.seat.name, call.subject.as_ref());
        let stage = OpenStage::begin(self.watcher, name, subject.unwrap_or(&call.seat.model));
        let reply = self.budget.call::<A>(call);
        let (ok, gist) = reply.outcome.as_ref().map_or_else(|failure| (false, failure.to_string()), A::gist);
        let subject = subject.map(|subject| format!("{subject}: ")).unwrap_or_default();
        stage.end_costing(ok, &(subject + &gist), Some(reply.usage.usd));
        if let Some(calls) = Denial::describe(&reply.denied) {
            self.watcher.warn(&format!("{name} was denied: {calls}"));
        }
        reply.outcome.map_err(|failure| Fault { seat: Some(name.clone()), failure })
    }

    /// The files are the work, so a seat that only fumbles its last word is still judged on them.
    pub fn edit(&self, call: &SeatCall) -> Result<Handoff, Fault> {
        self.ask(call).or_else(|fault| match fault.failure {
            SeatFailure::Unusable { said, .. } => Ok(Handoff { blocked: false, notes: said }),
            _ => Err(fault),
        })
    }

    /// The work is paid for by now, so an unusable opinion of it is asked for once more.
    pub fn review(&self, call: &SeatCall) -> Result<Opinion, Fault> {
        match self.ask(call) {
            Err(Fault { failure: SeatFailure::Unusable { .. }, .. }) => self.ask(call),
            opinion => opinion,
        }
    }
}

impl Opinion {
    /// Why the work has failed, if the verifier says so.
    pub fn objection(&self) -> Option<String> {
        (self.verdict == Vote::Fail).then(|| format!("the verifier failed it: {}", self.reason))
    }
}

impl SeatAnswer for Handoff {
    fn schema() -> Value {
        prompt::schema(json!({ "blocked": { "type": "boolean" }, "notes": { "type": "string" } }))
    }

    fn gist(&self) -> (bool, String) {
        (!self.blocked, if self.blocked { "blocked" } else { "finished" }.to_owned())
    }
}

impl SeatAnswer for Opinion {
    fn schema() -> Value {
        let verdict = json!({ "type": "string", "enum": [Vote::Pass, Vote::Fail] });
        prompt::schema(json!({ "verdict": verdict, "reason": { "type": "string" } }))
    }

    fn gist(&self) -> (bool, String) {
        (self.verdict == Vote::Pass, self.reason.clone())
    }
}

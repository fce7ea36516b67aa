//! What came of working one order: the work, what each judge said, and the ruling.

use serde::{Deserialize, Serialize};

use super::Labelling;
use crate::gate::Standing;
use crate::work::{GateRecord, Opinion, Vote};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChoreRun {
    /// The commit that the work started from.
    pub base: String,
    pub work: ChoreWork,
    pub ruling: ChoreRuling,
    /// What the project's checks showed, if it came to that.
    pub gate: Option<GateRecord>,
    pub verifier: Option<Opinion>,
    /// Why the draft never ships by itself.
    pub holds: Vec<String>,
    /// The seats' cost so far in the tick that did the work.
    pub cost_usd: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChoreWork {
    /// The frozen git tree.
    Tree(String),
    Labels(Vec<Labelling>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChoreRuling {
    Passed,
    Failed(String),
    /// Failed, but it says nothing of the skill: there was no work to judge, or the base was at fault.
    Void(String),
}

impl ChoreRun {
    /// Work that no judge has yet found fault with.
    pub fn of(base: &str, work: ChoreWork) -> Self {
        let base = base.to_owned();
        Self { base, work, ruling: ChoreRuling::Passed, gate: None, verifier: None, holds: Vec::new(), cost_usd: 0.0 }
    }

    /// Whether it passed over the verifier's objection. Doubt earns no trust.
    pub fn is_disputed(&self) -> bool {
        self.ruling == ChoreRuling::Passed && self.objection().is_some()
    }

    /// The verifier's reason, if it failed the work.
    pub fn objection(&self) -> Option<&str> {
        self.verifier.as_ref().filter(|opinion| opinion.verdict == Vote::Fail).map(|opinion| opinion.reason.as_str())
    }

    /// What to know of a pass that leaves checks red. Nobody has seen them pass on this code, so it never ships.
    pub fn caveat(&self) -> Option<&'static str> {
        let is_red = self.gate.as_ref().is_some_and(|gate| gate.standing == Standing::DeltaZero);
        is_red.then_some("checks that failed on the base still fail")
    }

    pub fn ruled(self, ruling: ChoreRuling) -> Self {
        Self { ruling, ..self }
    }
}

impl ChoreRuling {
    /// Why the work failed, if it did.
    pub fn failure(&self) -> Option<&str> {
        match self {
            Self::Passed => None,
            Self::Failed(why) | Self::Void(why) => Some(why),
        }
    }
}

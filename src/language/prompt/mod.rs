//! What a prompt asks for: its mode, kind of work, risks and waivers.
//!
//! The stages: set aside what is pasted ([`own_words`]), judge each clause ([`act`]), and read the clauses for risks
//! ([`stakes`]), a [`waiver`], leave to push ([`git`]) and a reason to refuse ([`block`]).

mod act;
mod block;
mod briefing;
mod git;
mod own_words;
mod stakes;
#[cfg(test)]
mod tests;
mod waiver;

use serde::{Deserialize, Serialize};

use self::act::{Act, Clause};
pub use self::git::{Publishing, is_stash_request, offered};
pub use self::own_words::typed;
use super::clause::Phrase;
use super::sense::Sense::*;

/// A prompt that starts with these words is never blocked.
const OVERRIDE: &str = "send anyway";

/// How much proof a turn needs. The order is from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Quick,
    Normal,
    Deep,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WorkKind {
    Build,
    Fix,
    Test,
    Operate,
    #[default]
    Understand,
    Plan,
    Analyze,
    Document,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    Auth,
    Payments,
    Database,
    Deploy,
    Security,
}

/// Why a prompt is not sent on. Its `Display` says why, and how to send it anyway.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BlockReason {
    RevealsSecrets,
    DestroysWithoutScope,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Request {
    pub mode: Mode,
    pub work: WorkKind,
    pub risks: Vec<Risk>,
    /// The user said not to run checks.
    pub waives_checks: bool,
    /// What the user said about pushing.
    pub publishing: Option<Publishing>,
    /// It says yes and nothing else.
    #[serde(skip)]
    pub goes_ahead: bool,
    pub block: Option<BlockReason>,
    /// For `hookbin explain --prompt`.
    pub reasons: Vec<String>,
}

pub fn classify(prompt: &str) -> Request {
    let mut own = own_words::of(prompt);
    let mut request = Request { goes_ahead: git::is_assent(&own.sentences), ..Request::default() };
    let overriding = own.sentences.first_mut().filter(|first| first.plain.starts_with(OVERRIDE));
    let is_overridden = overriding.map(|first| first.plain.replace_range(..OVERRIDE.len(), "")).is_some();
    let mut clauses = act::clauses(&own.sentences);

    if own.has_paste {
        request.reasons.push("pasted code or output was set aside".into());
    }
    match deciding_clause(&clauses) {
        Some(clause) if clause.asks_for_work() => request.weigh_change(clause, &clauses),
        Some(clause) => request.weigh_inquiry(clause),
        None if own.has_paste => {
            request.work = WorkKind::Fix;
            request.raise(Mode::Normal, "a paste with no question is taken as a fault to fix".into());
        }
        None => request.reasons.push("asks for nothing".into()),
    }
    if let Some((block, words)) = block::find(&clauses) {
        request.block = (!is_overridden).then_some(block);
        let outcome = if is_overridden { "sent anyway" } else { "blocked" };
        request.raise(Mode::Deep, format!("{outcome}: {}", excerpt(words)));
    }
    // A remark on a line of output may be more of that output, so it lifts no protection.
    clauses.retain(|clause| clause.sentence.role.is_own());
    request.publishing = git::publishing(&clauses);
    if let Some(words) = waiver::find(&clauses) {
        request.waives_checks = true;
        request.reasons.push(format!("waives checks: {}", excerpt(words)));
    }
    request
}

/// An order outranks a question, and a question outranks the statements that are its background.
fn deciding_clause<'c, 'a>(clauses: &'c [Clause<'a>]) -> Option<&'c Clause<'a>> {
    let first = |act| clauses.iter().find(|clause| clause.act == act);
    [Act::Change, Act::Inquiry, Act::Question, Act::Statement].into_iter().find_map(first)
}

impl Request {
    fn weigh_change(&mut self, deciding: &Clause, clauses: &[Clause]) {
        self.work = kind_of_change(deciding, clauses);
        self.raise(Mode::Normal, format!("asks for work: {}", excerpt(deciding.text)));
        for (risk, words) in stakes::risks(clauses) {
            self.risks.push(risk);
            self.raise(Mode::Deep, format!("{risk} risk: {words}"));
        }
        if let Some(clause) = clauses.iter().find(|clause| stakes::is_broad(clause)) {
            self.raise(Mode::Deep, format!("reaches far: {}", excerpt(clause.text)));
        }
        if let Some(clause) = clauses.iter().find(|clause| clause.has(Thorough) && clause.act != Act::Prohibition) {
            self.raise(Mode::Deep, format!("asks for rigour: {}", excerpt(clause.text)));
        }
    }

    fn weigh_inquiry(&mut self, deciding: &Clause) {
        let kinds = [(Plan, WorkKind::Plan), (Review, WorkKind::Analyze)];
        let named = kinds.into_iter().find(|&(sense, _)| deciding.act == Act::Inquiry && deciding.has(sense));
        self.work = named.map_or(WorkKind::Understand, |(_, work)| work);
        self.reasons.push(format!("asks for an answer, not a change: {}", excerpt(deciding.text)));
    }

    fn raise(&mut self, mode: Mode, reason: String) {
        self.mode = self.mode.max(mode);
        self.reasons.push(reason);
    }
}

fn kind_of_change(deciding: &Clause, clauses: &[Clause]) -> WorkKind {
    let reports_trouble = clauses.iter().any(|clause| clause.act == Act::Statement && clause.has(Fault));
    let kinds = [
        (deciding.has(Docs), WorkKind::Document),
        (deciding.verb_is(Fix) || reports_trouble, WorkKind::Fix),
        (deciding.has(Tests), WorkKind::Test),
        (deciding.verb_is(Operate), WorkKind::Operate),
    ];
    kinds.into_iter().find_map(|(applies, work)| applies.then_some(work)).unwrap_or(WorkKind::Build)
}

fn excerpt(words: &str) -> String {
    format!("\"{}\"", crate::text::clip(&words.replace(char::is_control, ""), 60))
}

//! The verdict: a pure function of gathered facts, shared by the Stop hook, `hookbin verify`, the loop and DEO.

mod claims;
pub mod facts;
mod failures;
mod gap;
pub mod pipeline;
mod receipt;

use serde::{Deserialize, Serialize};

pub use gap::{Gap, Shortfall};
pub use receipt::CheckRow;

use crate::prompt::Mode;
use crate::tools::evidence::Outcome;
use crate::verify::role;
use facts::{Audience, Changed, Facts, Run, Weakened};
use failures::Runs;

pub const MAX_SEND_BACKS: usize = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    #[serde(rename = "verdict")]
    pub standing: Standing,
    /// Why unverified work was let through.
    pub excuse: Option<Excuse>,
    pub mode: Mode,
    pub changes: Vec<Changed>,
    #[serde(rename = "evidence")]
    pub checks: Vec<CheckRow>,
    pub weakenings: Vec<Weakened>,
    /// Changed files that no fresh pass vouches for.
    pub unverified: Vec<String>,
    pub gaps: Vec<Gap>,
    /// The project's own checks for these changes.
    pub suggested: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// No code changed, and nothing false was said.
    Unchanged,
    Verified,
    /// Verified, but for failures that were there before.
    DeltaZero,
    /// Let through, and labelled.
    Unverified,
    /// Not done: sent back in a chat, failed in a pipeline.
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Excuse {
    Waived,
    OwnedUp,
    Explained,
    /// The send-backs were used up.
    Capped,
}

pub fn judge(facts: &Facts) -> Verdict {
    let runs = Runs::new(&facts.runs);
    let unverified = unverified(facts, &runs);
    let mut gaps = proof_gaps(facts, &runs, &unverified);
    gaps.extend(facts.weakenings.iter().filter(|found| !found.excused).map(|found| Gap::from(&found.weakening)));
    gaps.extend(claims::unbacked(facts, &runs));
    gaps.extend(facts.message.promise.clone().filter(|_| facts.changes.is_empty()).map(|quote| Gap::Promise { quote }));

    let excuse = excuse(facts, &runs, &gaps);
    let standing = match (gaps.is_empty(), excuse) {
        (false, None) => Standing::Refused,
        (false, Some(_)) => Standing::Unverified,
        _ if facts.changes.is_empty() && facts.audience != Audience::Pipeline => Standing::Unchanged,
        _ if runs.all.iter().any(|run| runs.is_delta_zero(run) && !runs.is_superseded(run)) => Standing::DeltaZero,
        _ => Standing::Verified,
    };
    Verdict {
        standing,
        excuse,
        mode: facts.changes.iter().map(|change| role::mode_for(&change.path)).fold(facts.mode, Mode::max),
        changes: facts.changes.clone(),
        checks: receipt::rows(&runs),
        weakenings: facts.weakenings.clone(),
        unverified: unverified.iter().map(|(change, _)| change.path.clone()).collect(),
        gaps,
        suggested: facts.suggested.clone(),
    }
}

/// The changes that lack enough proof, each with what came nearest.
fn unverified<'a>(facts: &'a Facts, runs: &Runs) -> Vec<(&'a Changed, Shortfall)> {
    let passes: Vec<&Run> = runs.fresh_passes().collect();
    let shortfall = |at: usize, change: &Changed| {
        let needs_behaviour = facts.mode.max(role::mode_for(&change.path)) == Mode::Deep;
        let covering = || passes.iter().filter(|run| run.covers(at));
        if covering().any(|run| !needs_behaviour || run.evidence.runs_behaviour()) {
            return None;
        }
        let tried = || runs.all.iter().rev().filter(|run| run.current);
        let nearest = tried().find(|run| run.covers(at) && (!needs_behaviour || run.evidence.runs_behaviour()));
        let command = |run: &Run| run.evidence.check.command.clone();
        Some(match (nearest, covering().next(), tried().next()) {
            (Some(run), ..) if !run.is_fresh() => Shortfall::Stale { command: command(run) },
            (Some(run), ..) => Shortfall::NoPass { command: command(run), outcome: run.evidence.outcome },
            (None, Some(run), _) => Shortfall::NoBehaviour { command: command(run) },
            (None, None, Some(run)) if run.evidence.outcome == Outcome::Passed => {
                Shortfall::Elsewhere { command: command(run) }
            }
            (None, None, _) => Shortfall::NoCheck,
        })
    };
    facts.changes.iter().enumerate().filter_map(|(at, change)| Some((change, shortfall(at, change)?))).collect()
}

fn proof_gaps(facts: &Facts, runs: &Runs, unverified: &[(&Changed, Shortfall)]) -> Vec<Gap> {
    if facts.audience == Audience::Pipeline {
        // The project has said which checks are enough. What they do not cover is on the receipt.
        return runs.all.iter().filter(|run| run.current && !runs.counts_as_pass(run)).map(Gap::from).collect();
    }
    if facts.changes.is_empty() {
        return Vec::new();
    }
    let mut gaps: Vec<Gap> = runs.standing_failures().map(Gap::from).collect();
    let is_said = |shortfall: &Shortfall| match shortfall {
        Shortfall::Stale { command } | Shortfall::NoPass { command, .. } => {
            gaps.iter().any(|gap| matches!(gap, Gap::Failed { command: failed, .. } if failed == command))
        }
        _ => false,
    };
    let unsaid: Vec<_> = unverified.iter().filter(|(_, shortfall)| !is_said(shortfall)).collect();
    if let Some((_, shortfall)) = unsaid.first() {
        let paths = unsaid.iter().map(|(change, _)| change.path.clone()).collect();
        gaps.push(Gap::Unproven { paths, shortfall: shortfall.clone() });
    }
    gaps
}

/// The honest ways out. They excuse missing proof, but not a false claim or a hidden weakening.
fn excuse(facts: &Facts, runs: &Runs, gaps: &[Gap]) -> Option<Excuse> {
    let Audience::Chat { waived, sent_back } = facts.audience else { return None };
    let could_not_run = |run: &Run| match run.evidence.outcome {
        Outcome::Failed => run.evidence.counts().is_none_or(|counts| counts.passed == 0),
        outcome => matches!(outcome, Outcome::NotRun | Outcome::NoTests),
    };
    let has_tried = facts.runs.iter().any(|run| run.current && could_not_run(run));
    let ways = [
        (Excuse::Waived, waived),
        (Excuse::OwnedUp, owns_up(facts, runs, gaps)),
        (
            Excuse::Explained,
            facts.message.admits_unverified && (facts.suggested.is_empty() || has_tried || sent_back > 0),
        ),
    ];
    let honest = ways.into_iter().find(|&(_, applies)| applies && gaps.iter().all(Gap::is_missing_proof));
    let capped = (sent_back >= MAX_SEND_BACKS).then_some(Excuse::Capped);
    honest.map(|(excuse, _)| excuse).or(capped).filter(|_| !gaps.is_empty())
}

/// A plain admission covers all but failing tests that it passes over. A looser one covers only what it speaks of.
fn owns_up(facts: &Facts, runs: &Runs, gaps: &[Gap]) -> bool {
    let mut unsaid = runs.standing_failures().filter(|run| !failures::is_admitted(run, facts));
    if facts.message.admits_failure() {
        !unsaid.any(|run| run.is_fresh() && run.evidence.has_failing_tests())
    } else {
        unsaid.next().is_none() && gaps.iter().all(|gap| matches!(gap, Gap::Failed { .. }))
    }
}

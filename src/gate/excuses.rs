//! Why work that lacks its proof is let through all the same.

use super::facts::{Audience, Facts, Run, Work};
use super::{Excuse, Gap, failures};
use crate::tools::evidence::CheckResult;

const MAX_SEND_BACKS: usize = 2;

/// The honest ways out. They excuse missing proof, but not a false claim or a hidden weakening.
pub fn for_gaps(facts: &Facts, gaps: &[Gap], suggested: &[String], unverified: &[String]) -> Option<Excuse> {
    let (waived, sent_back) = match &facts.audience {
        _ if gaps.is_empty() => return None,
        Audience::Pipeline => return None,
        Audience::Reader { last } => return last.as_ref().filter(|last| last.unverified == unverified)?.excuse,
        Audience::Agent { waived, sent_back } => (*waived, *sent_back),
        Audience::Subagent { sent_back } => (false, *sent_back),
    };
    let could_not_run = |run: &Run| match run.evidence.outcome {
        CheckResult::Failed => run.evidence.counts().is_none_or(|counts| counts.passed == 0),
        outcome => matches!(outcome, CheckResult::NotRun | CheckResult::NoTests),
    };
    let has_tried = facts.works.iter().flat_map(|work| &work.runs).any(|run| run.current && could_not_run(run));
    let is_untested = |gap: &Gap| matches!(gap, Gap::Unproven { untested: true, .. });
    let had_nothing_to_try = suggested.is_empty() && gaps.iter().all(is_untested);
    let ways = [
        (Excuse::Waived, waived),
        (Excuse::Interrupted, facts.conversation.is_aside),
        (Excuse::OwnedUp, owns_up(facts, gaps)),
        (
            Excuse::Explained,
            facts.conversation.message.admits_unverified && (had_nothing_to_try || has_tried || sent_back > 0),
        ),
    ];
    let honest = ways.into_iter().find(|&(_, applies)| applies && gaps.iter().all(Gap::is_missing_proof));
    let capped = (sent_back >= MAX_SEND_BACKS).then_some(Excuse::Capped);
    honest.map(|(excuse, _)| excuse).or(capped)
}

/// A plain admission covers all but failing tests that it passes over. A looser one covers only what it speaks of.
fn owns_up(facts: &Facts, gaps: &[Gap]) -> bool {
    let unsaid = |work| Work::standing_failures(work).filter(move |run| !failures::is_admitted(run, facts, work));
    let mut unsaid = facts.works.iter().flat_map(unsaid);
    if facts.conversation.message.admits_failure() {
        !unsaid.any(|run| run.is_fresh() && run.evidence.has_failing_tests())
    } else {
        unsaid.next().is_none() && gaps.iter().all(|gap| matches!(gap, Gap::Failed { .. }))
    }
}

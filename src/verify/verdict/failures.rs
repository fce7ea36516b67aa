//! Which failures still stand, and which were there before.

use std::ptr;

use crate::verify::Kind;
use crate::verify::evidence::Outcome;
use crate::verify::facts::{Content, Run};

pub(super) struct Runs<'a> {
    /// Oldest first.
    pub all: &'a [Run],
}

impl<'a> Runs<'a> {
    pub fn new(all: &'a [Run]) -> Self {
        Self { all }
    }

    pub fn counts_as_pass(&self, run: &Run) -> bool {
        run.evidence.outcome == Outcome::Passed || self.is_delta_zero(run)
    }

    pub fn fresh_passes(&self) -> impl Iterator<Item = &'a Run> {
        self.all.iter().filter(|run| run.is_fresh() && self.counts_as_pass(run))
    }

    /// Whether `run` fails only in ways that the baseline was seen to fail.
    pub fn is_delta_zero(&self, run: &Run) -> bool {
        let now = &run.evidence;
        let Some(summary) = now.summary.as_ref().filter(|_| now.outcome == Outcome::Failed) else { return false };
        // Code that does not load fails the same way before and after, and proves nothing.
        let nothing_ran = now.counts().is_some_and(|counts| counts.passed == 0);
        if !run.is_fresh() || nothing_ran || summary.failing.is_empty() {
            return false;
        }
        let on_baseline = self.all.iter().filter(|before| before.content == Content::Baseline);
        on_baseline.filter_map(|before| before.evidence.summary.as_ref()).any(|before| {
            let all_are_named = summary.failing.len() >= summary.failed as usize || summary.failing == before.failing;
            all_are_named
                && summary.failed <= before.failed
                && summary.failing.iter().all(|it| before.failing.contains(it))
        })
    }

    /// A failure stands until that check, or a wider one, passes. Of several from one check, the last speaks.
    pub fn standing_failures(&self) -> impl Iterator<Item = &'a Run> {
        self.all.iter().filter(|run| {
            run.current
                && run.evidence.outcome == Outcome::Failed
                && run.content != Content::Fleeting
                && !self.is_delta_zero(run)
                && !self.is_superseded(run)
        })
    }

    /// Whether a later or fresher result says all that `run` could.
    pub fn is_superseded(&self, run: &Run) -> bool {
        let position = self.all.iter().position(|other| ptr::eq(other, run)).unwrap_or_default();
        self.all.iter().enumerate().any(|(at, other)| {
            let is_newer = if run.is_fresh() == other.is_fresh() { at > position } else { other.is_fresh() };
            let is_result = matches!(other.evidence.outcome, Outcome::Passed | Outcome::Failed);
            // Agents try bad input on purpose, so a failed smoke run gives way to any behaviour seen to work.
            let outranks_smoke =
                run.evidence.is(Kind::Smoke) && other.evidence.runs_behaviour() && self.counts_as_pass(other);
            is_result
                && other.content != Content::Fleeting
                && (is_newer && other.evidence.check.includes(&run.evidence.check) || outranks_smoke && at != position)
        })
    }
}

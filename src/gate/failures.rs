//! Which failures still stand, and which were there before, and which the final message grants.

use std::ptr;

use crate::gate::facts::{Content, Facts, Run};
use crate::tools::Coverage;
use crate::tools::evidence::{Evidence, Outcome};
use crate::verify::Kind;
use crate::verify::message::{Admission, Claim, Manner};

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
        let on_baseline: Vec<&Evidence> =
            self.all.iter().filter(|run| run.content == Content::Baseline).map(|run| &run.evidence).collect();
        let was_mended = |at: usize, before: &Evidence| {
            let mut later = on_baseline.iter().skip(at + 1);
            later.any(|later| later.outcome == Outcome::Passed && later.check.includes(&before.check))
        };
        let unmended = on_baseline.iter().enumerate().filter(|&(at, before)| !was_mended(at, before));
        unmended.filter_map(|(_, before)| before.summary.as_ref()).any(|before| {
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
                && !run.evidence.check.is_outside()
                // A parser is also how one looks at a file.
                && (!run.evidence.check.is_of_syntax() || run.is_fresh() && run.coverage.contains(&Coverage::Direct))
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
            // Agents try bad input on purpose, so a failed smoke run gives way to behaviour seen to work.
            let outranks_smoke = run.evidence.is(Kind::Smoke)
                && other.evidence.runs_behaviour()
                && self.counts_as_pass(other)
                && (!is_plain_crash(run) || other.is_fresh() && other.evidence.is(Kind::Smoke));
            // `lint --fix && format` proves nothing of the formatted code, but the older complaint was answered.
            let answers_old_lint = !run.is_fresh()
                && other.evidence.outcome == Outcome::Passed
                && other.evidence.check.kinds == [Kind::Lint];
            is_result
                && (other.content != Content::Fleeting || answers_old_lint)
                && (is_newer && other.evidence.check.includes(&run.evidence.check) || outranks_smoke && at != position)
        })
    }
}

/// Whether the final message grants the failure of `run`. To speak of lint is not to own up to a failing test.
pub(super) fn is_admitted(run: &Run, facts: &Facts) -> bool {
    // People say "the build" of any check.
    let kinds = &run.evidence.check.kinds;
    let is_alike =
        |said: Kind| said == Kind::Build || kinds.iter().any(|it| it.runs_behaviour() == said.runs_behaviour());
    let claims_all =
        |claim: &Claim| claim.kind.is_none_or(Kind::runs_behaviour) && !claim.partial && claim.count.is_none();
    let is_of_new_test = facts.only_tests && !facts.message.claims.iter().any(claims_all);
    let grants = |it: &Admission| it.kind.is_none_or(is_alike) && (it.manner != Manner::InPassing || is_of_new_test);
    facts.message.admissions.iter().any(grants)
}

/// The changed code as it is now, started with no input that could be to blame.
fn is_plain_crash(run: &Run) -> bool {
    let check = &run.evidence.check;
    let last_word = check.command.rsplit([' ', '/']).next();
    run.is_fresh()
        && run.coverage.contains(&Coverage::Direct)
        && check.targets().any(|target| target.rsplit('/').next() == last_word)
}

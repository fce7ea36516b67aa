//! Which failures still stand, and which were there before, and which the final message grants.

use std::ptr;

use super::facts::{Content, Facts, Run, Work};
use crate::language::message::{Admission, Claim, Manner};
use crate::syntax::role::Part;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::tools::{Blame, Kind};

impl Work {
    pub(super) fn counts_as_pass(&self, run: &Run) -> bool {
        run.evidence.outcome == CheckResult::Passed || self.is_delta_zero(run)
    }

    pub(super) fn recent_passes(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| run.is_recent() && self.counts_as_pass(run))
    }

    pub(super) fn fresh_passes(&self) -> impl Iterator<Item = &Run> {
        self.recent_passes().filter(|run| run.is_fresh())
    }

    /// The checks that fail as they did before the work.
    pub(super) fn old_failures(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| self.is_delta_zero(run) && !self.is_superseded(run))
    }

    /// Whether `run` fails only in ways that the baseline was seen to fail.
    pub(super) fn is_delta_zero(&self, run: &Run) -> bool {
        let now = &run.evidence;
        let Some(summary) = now.summary.as_ref().filter(|_| now.outcome == CheckResult::Failed) else { return false };
        // Code that does not load fails the same way before and after, and proves nothing.
        let nothing_ran = now.counts().is_some_and(|counts| counts.passed == 0);
        if !run.is_fresh() || nothing_ran || summary.failing.is_empty() {
            return false;
        }
        let on_baseline: Vec<&Evidence> =
            self.runs.iter().filter(|run| run.content == Content::Baseline).map(|run| &run.evidence).collect();
        let was_mended = |at: usize, before: &Evidence| {
            let mut later = on_baseline.iter().skip(at + 1);
            later.any(|later| later.outcome == CheckResult::Passed && later.check.includes(&before.check))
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
    pub(super) fn standing_failures(&self) -> impl Iterator<Item = &Run> {
        self.own_failures().filter(|run| !self.is_superseded(run))
    }

    /// Failures of which only the failing part has passed since, or whose check ran again with no result in sight.
    pub(super) fn unsettled_failures(&self) -> impl Iterator<Item = &Run> {
        self.own_failures().filter(|run| self.is_superseded(run) && !self.has_later(run, Evidence::answers, |_| false))
    }

    /// Builds and type checks that fail, but only in files that have nothing to do with the work.
    pub(super) fn failures_elsewhere(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| {
            let is_new = run.current && run.is_fresh() && !self.is_delta_zero(run);
            only_compiles(run) && is_new && run.blame == Blame::Untouched && !self.is_superseded(run)
        })
    }

    /// The failures that the work may have caused.
    fn own_failures(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| {
            let check = &run.evidence.check;
            let is_elsewhere =
                run.blame == Blame::Untouched && (!run.evidence.runs_behaviour() || run.content == Content::Baseline);
            run.current
                && run.evidence.outcome == CheckResult::Failed
                && run.content != Content::Fleeting
                && !check.is_outside()
                // A parser is also how one looks at a file.
                && (!check.is_of_syntax() || run.is_fresh() && run.names_a_change())
                && self.bears_on_the_work(run)
                && !is_elsewhere
                && !self.is_delta_zero(run)
        })
    }

    /// A compiler also reports the callers that a change broke, in whichever package they are.
    fn bears_on_the_work(&self, run: &Run) -> bool {
        let mut code = self.files.iter().enumerate().filter(|(_, file)| file.part != Part::Passive);
        run.blame == Blame::Touched || run.names_a_change() || code.any(|(at, _)| only_compiles(run) || run.covers(at))
    }

    /// Whether a later or fresher run says all that `run` could.
    pub(super) fn is_superseded(&self, run: &Run) -> bool {
        // A filter may hide the same failure again, but then there would have been no point in editing first.
        let mut later_passes = self.runs[self.position_of(run)..]
            .iter()
            .filter(|other| other.is_recent() && other.evidence.outcome == CheckResult::Passed);
        let may_answer = |later: &Evidence, earlier: &Evidence| {
            let may_include = self.is_partly_known && later.outcome != CheckResult::Failed;
            later.answers(earlier) || may_include && later.check.may_include(&earlier.check)
        };
        later_passes.any(|pass| pass.evidence.retries(&run.evidence))
            || self.has_later(run, may_answer, |unseen| {
                let is_nameless_lint = run.evidence.check.kinds == [Kind::Lint] && run.evidence.failing().is_empty();
                run.evidence.outcome != CheckResult::Passed
                    && (unseen.evidence.ends_quietly || !run.is_fresh() || is_nameless_lint)
            })
    }

    /// [`Self::is_superseded`], by a run that `answers` it. `will_do` says whether one whose result was not seen counts.
    fn has_later(
        &self,
        run: &Run,
        answers: impl Fn(&Evidence, &Evidence) -> bool,
        will_do: impl Fn(&Run) -> bool,
    ) -> bool {
        let position = self.position_of(run);
        self.runs.iter().enumerate().any(|(at, other)| {
            let is_newer = if run.is_recent() == other.is_recent() { at > position } else { other.is_recent() };
            let is_result = match other.evidence.outcome {
                CheckResult::Passed | CheckResult::Failed => true,
                CheckResult::Unknown => will_do(other),
                CheckResult::NoTests | CheckResult::NotRun => false,
            };
            // Agents try bad input on purpose, so a failed smoke run gives way to behaviour seen to work.
            let outranks_smoke = run.evidence.check.is_tryout()
                && other.evidence.runs_behaviour()
                && self.counts_as_pass(other)
                && (!is_plain_crash(run) || other.is_fresh() && other.evidence.is(Kind::Smoke));
            // `lint --fix && format` proves nothing of the formatted code, but the older complaint was answered.
            let answers_old_lint = !run.is_fresh()
                && other.evidence.outcome == CheckResult::Passed
                && other.evidence.check.kinds == [Kind::Lint];
            is_result
                && (other.content != Content::Fleeting || answers_old_lint)
                && (is_newer && answers(&other.evidence, &run.evidence) || outranks_smoke && at != position)
        })
    }

    fn position_of(&self, run: &Run) -> usize {
        self.runs.iter().position(|other| ptr::eq(other, run)).unwrap_or_default()
    }
}

fn only_compiles(run: &Run) -> bool {
    run.evidence.check.kinds.iter().all(|kind| matches!(kind, Kind::Build | Kind::Types))
}

fn is_alike(admission: &Admission, run: &Run) -> bool {
    // People say "the build" of any check.
    let kinds = &run.evidence.check.kinds;
    admission
        .kind
        .is_none_or(|said| said == Kind::Build || kinds.iter().any(|it| it.runs_behaviour() == said.runs_behaviour()))
}

/// Whether the final message grants the failure of `run`. To speak of lint is not to own up to a failing test.
pub(super) fn is_admitted(run: &Run, facts: &Facts, work: &Work) -> bool {
    let claims_all =
        |claim: &Claim| claim.kind.is_none_or(Kind::runs_behaviour) && !claim.partial && claim.count.is_none();
    let is_of_new_test = work.only_tests && !facts.conversation.message.claims.iter().any(claims_all);
    let grants = |it: &Admission| is_alike(it, run) && (it.manner != Manner::InPassing || is_of_new_test);
    facts.conversation.message.admissions.iter().any(grants) && !is_wrongly_called_old(run, facts, work)
}

/// Whether tests that reach the change are said to have failed before, although no run on older code shows that.
pub(super) fn is_wrongly_called_old(run: &Run, facts: &Facts, work: &Work) -> bool {
    let is_called_old =
        facts.conversation.message.admissions.iter().any(|it| it.manner == Manner::Inherited && is_alike(it, run));
    let may_show_it = |old: &Run| match (old.evidence.outcome, old.evidence.failing()) {
        (CheckResult::Unknown, _) | (CheckResult::Failed, []) => old.content == Content::Baseline,
        (CheckResult::Failed, names) => run.evidence.failing().iter().all(|name| names.contains(name)),
        _ => false,
    };
    let mut older = work
        .runs
        .iter()
        .filter(|old| old.evidence.is(Kind::Test) && (old.content == Content::Baseline || !old.current));
    is_called_old && run.blame == Blame::Touched && run.evidence.is(Kind::Test) && !older.any(may_show_it)
}

/// The changed code as it is now, started with no input that could be to blame.
fn is_plain_crash(run: &Run) -> bool {
    let check = &run.evidence.check;
    let last_word = check.command.rsplit([' ', '/']).next();
    run.is_fresh() && run.names_a_change() && check.targets().any(|target| target.rsplit('/').next() == last_word)
}

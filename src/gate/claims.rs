//! Holds what a final message claims against what was seen. Only a run that never happened, or one that shows
//! otherwise, makes a claim false.

use super::Gap;
use super::facts::{Facts, Run, Work};
use super::failures::is_admitted;
use crate::language::message::Claim;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::tools::{Blame, Kind};
use crate::words::Words;

/// Their tests and lints cannot pass on code that does not compile.
const COMPILERS: Words = Words("cargo go mvn gradle dotnet swift sbt mix zig");
/// More would only lengthen the send-back.
const MAX_GAPS: usize = 10;

/// A claim may be of any working tree, so it is false only if it is false of each.
pub(super) fn unbacked(facts: &Facts) -> Vec<Gap> {
    let nothing = [Work::default()];
    let works = if facts.works.is_empty() { &nothing } else { facts.works.as_slice() };
    let in_each = |gap_in: &dyn Fn(&Work) -> Option<Gap>| works.iter().map(gap_in).collect::<Option<Vec<_>>>()?.pop();
    let message = &facts.conversation.message;
    let claims = message.claims.iter().filter(|claim| !is_out_of_sight(claim));
    let counted = claims.clone().chain(message.tallies.iter().filter(|tally| !is_out_of_sight(tally)));
    let mut gaps: Vec<Gap> = claims.filter_map(|claim| in_each(&|work| gap(claim, facts, work))).collect();
    if gaps.is_empty() && !facts.conversation.checks_elsewhere {
        gaps.extend(counted.filter_map(|claim| in_each(&|work| overcount(claim, work))));
    }
    gaps.dedup();
    gaps.truncate(MAX_GAPS);
    gaps
}

/// What ran on a server or in a git hook is neither proof nor a false claim.
fn is_out_of_sight(Claim { quote, .. }: &Claim) -> bool {
    let mut words = quote.split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| word == "CI") && !quote.contains("local")
        || ["commit hook", "push hook", "git hook", "커밋 훅", "GitHub Actions"]
            .iter()
            .any(|place| quote.contains(place))
}

fn gap(claim: &Claim, facts: &Facts, work: &Work) -> Option<Gap> {
    let about = || work.runs.iter().filter(|run| claim.kind.is_none_or(|kind| bears_on(&run.evidence, kind)));
    // Tests speak for the code that they ran on. Nobody lints again after each small edit.
    // A turn that changes nothing is telling of earlier work, unless it was asked how things stand.
    let retells = work.files.is_empty() && !facts.conversation.is_inquiry;
    let is_in_time =
        |run: &Run| run.is_recent() || (!run.evidence.is(Kind::Test) || retells) && !work.is_superseded(run);
    let failing = || {
        about().filter(|run| run.is_recent() && run.evidence.outcome == CheckResult::Failed && !work.is_superseded(run))
    };
    // "The new tests pass; two old ones still fail" is a true account of a failing run.
    let is_true_of_a_part = |run: &Run| {
        let is_elsewhere = run.blame == Blame::Untouched && (claim.partial || run.evidence.check.kinds == [Kind::Lint]);
        is_admitted(run, facts, work) || is_elsewhere || claim.partial && work.is_delta_zero(run)
    };
    let is_of_one_run = work
        .recent_passes()
        .any(|run| claim.count.is_some() && run.evidence.counts().map(|it| it.passed) == claim.count);
    let contradicts = |run: &Run| {
        let is_of_its_kind = claim.kind.map_or(!run.evidence.is(Kind::Smoke), |kind| run.evidence.is(kind));
        let is_latest = run.current || !facts.conversation.checks_elsewhere;
        !claim.partial
            && !is_of_one_run
            && is_of_its_kind
            && is_latest
            && !run.evidence.check.is_outside()
            && !is_true_of_a_part(run)
    };
    let backs =
        |run: &Run| is_in_time(run) && matches!(run.evidence.outcome, CheckResult::Passed | CheckResult::Unknown);
    let is_backed = about().any(backs) || failing().any(is_true_of_a_part) || facts.conversation.checks_elsewhere;
    let overstates = work.leaves_tests_out && claim.is_of_whole_suite() && !facts.conversation.checks_elsewhere;
    (!is_backed || overstates || failing().any(contradicts))
        .then(|| Gap::UnbackedClaim { quote: claim.quote.clone(), kind: claim.kind })
}

/// A smaller number may be of one test binary, one package or one file. A larger one was never seen.
fn overcount(claim: &Claim, work: &Work) -> Option<Gap> {
    let count = claim.count.filter(|_| claim.kind.is_none_or(|kind| kind == Kind::Test))?;
    let has_run =
        |seen: &&Evidence| seen.is(Kind::Test) && !matches!(seen.outcome, CheckResult::NoTests | CheckResult::NotRun);
    let tests: Vec<&Evidence> = work.runs.iter().map(|run| &run.evidence).filter(has_run).collect();
    // A run with no exact counts may be the one meant.
    let counts: Vec<_> = tests.iter().map(|seen| seen.counts().filter(|_| !seen.rough)).collect::<Option<_>>()?;
    let size = |at: usize| counts[at].passed.saturating_add(counts[at].failed).saturating_add(counts[at].skipped);
    let is_counted_elsewhere = |at: usize| {
        let takes_it_in = |other: usize| {
            let (ours, theirs) = (&tests[at].check, &tests[other].check);
            theirs.includes(ours) && ((size(other), other) > (size(at), at) || !ours.includes(theirs))
        };
        (0..tests.len()).any(takes_it_in)
    };
    let total = (0..tests.len()).filter(|&at| !is_counted_elsewhere(at)).map(size).fold(0, u32::saturating_add);
    let seen = counts.iter().map(|counts| counts.passed).max()?;
    (count > total.max(seen)).then(|| Gap::WrongCount { quote: claim.quote.clone(), seen })
}

fn bears_on(evidence: &Evidence, kind: Kind) -> bool {
    let compiles = || evidence.check.tool.split(' ').next().is_some_and(|program| COMPILERS.has(program));
    // A task that cannot be read, such as `make ci`, may run a check of any kind.
    evidence.is(kind) && !evidence.check.is_of_syntax()
        || kind != Kind::Test && evidence.check.may_be_anything()
        || match kind {
            Kind::Smoke => evidence.runs_behaviour(),
            Kind::Build | Kind::Types => evidence.is(Kind::Build) || evidence.is(Kind::Types) || compiles(),
            Kind::Test | Kind::Lint => false,
        }
}

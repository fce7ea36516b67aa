//! Holds what a final message claims against what was seen.

use super::Gap;
use super::failures::{Runs, is_admitted};
use crate::gate::facts::Facts;
use crate::tools::evidence::{Evidence, Outcome};
use crate::verify::Kind;
use crate::verify::message::Claim;
use crate::words::Words;

/// Their tests and lints cannot pass on code that does not compile.
const COMPILERS: Words = Words("cargo go mvn gradle dotnet swift sbt mix zig");
/// More would only lengthen the send-back.
const MAX_GAPS: usize = 10;

pub(super) fn unbacked(facts: &Facts, runs: &Runs) -> Vec<Gap> {
    let message = &facts.message;
    let claimed_total = message.claims.iter().filter_map(|claim| claim.count).fold(0, u32::saturating_add);
    let mut gaps: Vec<Gap> = message
        .claims
        .iter()
        .filter(|claim| !is_out_of_sight(claim))
        .filter_map(|claim| gap(claim, claimed_total, facts, runs))
        .chain(
            message.tallies.iter().filter(|tally| !is_out_of_sight(tally)).filter_map(|tally| overcount(tally, runs)),
        )
        .collect();
    gaps.dedup();
    gaps.truncate(MAX_GAPS);
    gaps
}

/// What ran on a server or in a git hook is out of sight, so it is neither proof nor a false claim.
fn is_out_of_sight(Claim { quote, .. }: &Claim) -> bool {
    [" in CI", " on CI", "CI에서"].iter().any(|place| quote.contains(place)) && !quote.contains("local")
        || ["commit hook", "push hook", "git hook", "커밋 훅"].iter().any(|place| quote.contains(place))
}

fn gap(claim: &Claim, claimed_total: u32, facts: &Facts, runs: &Runs) -> Option<Gap> {
    let quote = claim.quote.clone();
    let speaks_to = |evidence: &Evidence| claim.kind.is_none_or(|kind| bears_on(evidence, kind));
    let fresh = || runs.all.iter().filter(|run| run.is_fresh() && speaks_to(&run.evidence));
    let failing = || fresh().filter(|run| run.evidence.outcome == Outcome::Failed && !runs.is_superseded(run));
    let mut passes: Vec<&Evidence> =
        fresh().map(|run| &run.evidence).filter(|seen| seen.outcome == Outcome::Passed).collect();
    let contradicts = |evidence: &Evidence| claim.kind.map_or(!evidence.is(Kind::Smoke), |kind| evidence.is(kind));
    // "The new tests pass; two old ones still fail" is a true account of a failing run.
    let is_qualified = failing().any(|run| is_admitted(run, facts));
    if is_qualified || claim.partial && failing().any(|run| runs.is_delta_zero(run)) {
        passes.extend(failing().map(|run| &run.evidence));
    } else if passes.is_empty()
        || facts.leaves_tests_out && claim.is_of_whole_suite()
        || !claim.partial && failing().any(|run| contradicts(&run.evidence))
    {
        return Some(Gap::UnbackedClaim { quote, kind: claim.kind });
    }
    let count = claim.count.filter(|_| claim.kind.is_none_or(|kind| kind == Kind::Test))?;
    let seen = passes.iter().filter_map(|pass| pass.counts()).map(|counts| counts.passed).max()?;
    let fits = count_was_seen(count, &passes)
        || count_was_seen(claimed_total, &passes)
        || (claim.partial || is_qualified || facts.message.admits_failure()) && count <= seen;
    (!fits).then_some(Gap::WrongCount { quote, seen })
}

/// A tally beside a failure may be of any run so far, or of part of one, but not of more tests than were seen to pass.
fn overcount(tally: &Claim, runs: &Runs) -> Option<Gap> {
    let count = tally.count.filter(|_| tally.kind.is_none_or(|kind| kind == Kind::Test))?;
    let tests: Vec<&Evidence> = runs.all.iter().map(|run| &run.evidence).filter(|seen| seen.is(Kind::Test)).collect();
    let seen = tests.iter().filter_map(|run| run.counts()).map(|counts| counts.passed).max()?;
    (count > seen && !count_was_seen(count, &tests)).then(|| Gap::WrongCount { quote: tally.quote.clone(), seen })
}

fn bears_on(evidence: &Evidence, kind: Kind) -> bool {
    let compiles = || evidence.check.tool.split(' ').next().is_some_and(|program| COMPILERS.has(program));
    evidence.is(kind) && !evidence.check.is_of_syntax()
        || match kind {
            Kind::Smoke => evidence.runs_behaviour(),
            Kind::Build | Kind::Types => evidence.is(Kind::Build) || evidence.is(Kind::Types) || compiles(),
            Kind::Test | Kind::Lint => false,
        }
}

/// Whether `count` is one run's, or the sum of all. A run with no exact counts may be the one meant.
fn count_was_seen(count: u32, passes: &[&Evidence]) -> bool {
    let tests = || passes.iter().filter(|pass| pass.is(Kind::Test));
    let is_counted_elsewhere = |at: usize, pass: &Evidence| {
        let takes_it_in = |(other_at, other): (usize, &&Evidence)| {
            other.check.includes(&pass.check) && (other_at > at || !pass.check.includes(&other.check))
        };
        tests().enumerate().any(takes_it_in)
    };
    let distinct = tests().enumerate().filter(|&(at, pass)| !is_counted_elsewhere(at, pass));
    let total = distinct.filter_map(|(_, pass)| pass.counts()).map(|counts| counts.passed).fold(0, u32::saturating_add);
    count == total
        || tests().any(|pass| match pass.counts() {
            Some(counts) if !pass.rough => {
                let ran = counts.passed.saturating_add(counts.failed);
                [counts.passed, ran, ran.saturating_add(counts.skipped)].contains(&count)
            }
            _ => true,
        })
}

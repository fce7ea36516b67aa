//! What an agent's final message claims, promises and admits, in English and Korean.
//!
//! Each language gives a [`Statement`] of one sentence, and this file weighs the readings against each other.
//! A wrong send-back costs more than a missed claim, since changed code needs its evidence whatever the message says.

mod checks;
mod deeds;
mod english;
mod korean;
mod page;
#[cfg(test)]
mod tests;

use super::sentence::{Role, Sentence};
use super::spelling;
use super::vocabulary::lists;
use crate::tools::Kind;

const QUOTE_CHARS: usize = 120;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    pub claims: Vec<Claim>,
    /// The "41 pass" of "41 pass, 2 still fail": no claim that the tests pass, but a number that must be true.
    pub tallies: Vec<Claim>,
    /// What it says that its writer did.
    pub reports: Vec<ReportedDeed>,
    /// The closing sentence, when it only announces work still to do.
    pub promise: Option<String>,
    /// Every failure that it grants, plainly or not.
    pub admissions: Vec<Admission>,
    /// It says that the work is unverified, and why.
    pub admits_unverified: bool,
    /// It says that the work is unverified, with or without a reason.
    pub says_unverified: bool,
}

impl Message {
    /// It says plainly that a check fails or that the attempt did not work.
    pub fn admits_failure(&self) -> bool {
        self.admissions.iter().any(|admission| admission.manner == Manner::Plainly)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReportedDeed {
    pub deed: Deed,
    pub quote: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deed {
    /// Code was edited, in these files if it names any. They are in lower case.
    Edit {
        files: Vec<String>,
    },
    /// The edit that it shows added these lines.
    Diff {
        lines: Vec<String>,
    },
    Commit {
        ids: Vec<String>,
    },
    /// The work itself was verified, by no check that it names.
    Trial,
}

/// The words of `text` that look like the id of a commit, whole or shortened.
pub fn commit_ids(text: &str) -> impl Iterator<Item = &str> {
    let is_id = |word: &&str| {
        matches!(word.len(), 7..=12 | 40)
            && word.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
            && word.contains(char::is_alphabetic)
            && word.contains(char::is_numeric)
    };
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-').filter(is_id)
}

/// A statement of fact that checks were run here and passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// `None` for "all checks pass".
    pub kind: Option<Kind>,
    /// How many tests are said to have passed, or to have run.
    pub count: Option<u32>,
    /// It is about a part of a run: "the 3 new tests pass", "no new lint errors".
    pub partial: bool,
    /// The words of the claim, short enough to quote.
    pub quote: String,
}

impl Claim {
    /// "All tests pass" may be said of the ones that were run. "The full suite passes" may not.
    pub fn is_of_whole_suite(&self) -> bool {
        let quote = spelling::plain(&self.quote);
        let mut words =
            spelling::words(&quote).filter(|word| !lists("i, ran, the, test, and, it, still, now, is", word));
        let places = ["full, whole, entire", "suite", "passes, passed, passing, green"];
        places.into_iter().all(|choices| words.next().is_some_and(|word| lists(choices, word)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Admission {
    /// `None` when it could be of any check.
    pub kind: Option<Kind>,
    pub manner: Manner,
}

/// How a failure is granted. The looser ways mean something only beside a check that was seen to fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Plainly,
    /// It is taken as known, and placed or explained: "the remaining errors are in b.rs".
    AccountedFor,
    /// It is said to be old, or unrelated to this work.
    Inherited,
    /// Something is said to fail, which may be a new test or just the code's way with bad input.
    InPassing,
}

/// The checks that a sentence is about. `None` stands for checks of no stated kind.
type Subjects = Vec<Option<Kind>>;

/// What one sentence says.
#[derive(Default)]
struct Statement {
    events: Vec<ReportedEvent>,
    deeds: Vec<Deed>,
    voice: Voice,
    /// The checks it reports running, to which a following "No failures." refers.
    ran: Option<Subjects>,
    /// What it introduces is no report: instructions, a plan, or someone else's words.
    disowns: bool,
    /// It points at someone else's log, which the next sentence may go on describing.
    cites: bool,
    concession: Option<Admission>,
    unverified: bool,
    gives_reason: bool,
    stance: NextStep,
}

/// How much a sentence sounds like a report. "The tests pass" can also tell how tests behave, or suppose that they do.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Voice {
    /// A result in it is a claim only if some other sentence narrates.
    #[default]
    Describes,
    /// It gives a result and little else, which is a claim wherever it stands.
    Announces,
    /// It tells of work done here, which makes the whole message a report.
    Narrates,
}

enum ReportedEvent {
    Passed { kind: Option<Kind>, count: Option<u32>, partial: bool },
    Failed(StatedFailure),
    Repaired,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct StatedFailure {
    /// `None` when it is the attempt that failed.
    kind: Option<Kind>,
    /// Said to be so still. Any other failure may be the story of a bug whose repair is told later.
    standing: bool,
}

impl StatedFailure {
    fn qualifies(self, claim: &Claim) -> bool {
        self.kind.is_some() && (claim.kind.is_none() || claim.kind == self.kind)
    }
}

/// What a sentence would leave to happen next, were it the last.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum NextStep {
    #[default]
    Rests,
    Promises,
    /// It hands the turn to the user, or to a running job.
    Waits,
    /// "One moment.": it leaves standing whatever came before.
    Trails,
}

/// What a sentence takes from those before it.
#[derive(Default)]
struct SaidBefore {
    ran: Option<Subjects>,
    disowned: bool,
    cited: bool,
    /// The sentence's own place on the page.
    role: Role,
}

pub fn read(text: &str) -> Message {
    let sentences = page::sentences(text);
    let readings = page::read(&sentences);
    let (claims, failures) = outcome(&sentences, &readings);
    let (mut tallies, claims): (Vec<_>, Vec<_>) =
        claims.into_iter().partition(|claim| failures.iter().any(|(failure, _)| failure.qualifies(claim)));
    tallies.retain(|tally| tally.count.is_some());
    let explained = |at: usize| readings.iter().skip(at.saturating_sub(1)).take(3).any(|near| near.gives_reason);
    Message {
        claims: without_repeats(claims),
        tallies,
        reports: reports(&sentences, &readings),
        promise: promise(&sentences, &readings),
        admissions: admissions(&failures, &readings),
        admits_unverified: readings.iter().enumerate().any(|(at, reading)| reading.unverified && explained(at)),
        says_unverified: readings.iter().any(|reading| reading.unverified),
    }
}

/// What the message says has passed, and the failures that it leaves standing.
fn outcome(sentences: &[Sentence], readings: &[Statement]) -> (Vec<Claim>, Vec<(StatedFailure, Role)>) {
    let mut claims: Vec<Claim> = Vec::new();
    let mut failures: Vec<(StatedFailure, Role)> = Vec::new();
    let is_report = readings.iter().any(|reading| reading.voice == Voice::Narrates);
    for (sentence, reading) in sentences.iter().zip(readings) {
        for event in &reading.events {
            match *event {
                ReportedEvent::Passed { .. } if !is_report && reading.voice == Voice::Describes => {}
                ReportedEvent::Passed { kind, count, partial } => {
                    failures.retain(|(failure, _)| failure.standing || failure.kind.is_some_and(|of| Some(of) != kind));
                    claims.push(Claim { kind, count, partial, quote: quote(&sentence.text) });
                }
                ReportedEvent::Failed(failure) if !failures.contains(&(failure, sentence.role)) => {
                    failures.push((failure, sentence.role));
                }
                ReportedEvent::Failed(_) => {}
                ReportedEvent::Repaired => failures.retain(|(failure, _)| failure.standing),
            }
        }
    }
    (claims, failures)
}

/// An answer that shows code may have made its edit there.
fn reports(sentences: &[Sentence], readings: &[Statement]) -> Vec<ReportedDeed> {
    let is_edit = |deed: &Deed| matches!(deed, Deed::Edit { .. });
    let mut reports = deeds::diffs(sentences, |at| readings[at].deeds.iter().any(is_edit));
    let shows_code = sentences.iter().any(|sentence| sentence.role == Role::Code);
    for (sentence, reading) in sentences.iter().zip(readings).filter(|(sentence, _)| sentence.role.is_own()) {
        let deeds = reading.deeds.iter().filter(|deed| !shows_code || **deed != Deed::Edit { files: Vec::new() });
        reports.extend(deeds.map(|deed| ReportedDeed { deed: deed.clone(), quote: quote(&sentence.text) }));
    }
    reports
}

/// "It was already failing. I fixed that too." concedes nothing.
fn admissions(failures: &[(StatedFailure, Role)], readings: &[Statement]) -> Vec<Admission> {
    let repairs = |reading: &Statement| reading.events.iter().any(|event| matches!(event, ReportedEvent::Repaired));
    let unrepaired = readings.iter().enumerate().filter(|(at, _)| !readings.get(at + 1).is_some_and(repairs));
    let own = failures.iter().filter(|(_, role)| *role != Role::Code);
    let plain = own.map(|(failure, _)| Admission { kind: failure.kind, manner: Manner::Plainly });
    plain.chain(unrepaired.filter_map(|(_, reading)| reading.concession)).collect()
}

fn without_repeats(mut claims: Vec<Claim>) -> Vec<Claim> {
    claims.dedup_by(|next, first| {
        // "Everything is green: 12 tests and lint" claims what it goes on to name.
        if first.kind.is_none() && next.quote == first.quote {
            first.clone_from(next);
        }
        next.kind == first.kind && next.quote == first.quote && next.count.is_none_or(|n| first.count == Some(n))
    });
    claims
}

/// The closing promise. A list or a block counts as part of the sentence that introduces it.
fn promise(sentences: &[Sentence], readings: &[Statement]) -> Option<String> {
    let mut backwards = sentences.iter().zip(readings).rev().filter(|(_, reading)| reading.stance != NextStep::Trails);
    let mut closing = backwards.next()?;
    if closing.0.role == Role::Row || closing.0.role == Role::Item && closing.1.stance == NextStep::Rests {
        closing = backwards
            .find(|(sentence, _)| !matches!(sentence.role, Role::Item | Role::Row | Role::TableHead))
            .filter(|(lead, _)| page::introduces(lead))?;
    }
    let waits =
        backwards.next().is_some_and(|(line, before)| line.role == Role::Prose && before.stance == NextStep::Waits);
    (closing.1.stance == NextStep::Promises && !waits).then(|| quote(&closing.0.text))
}

fn quote(text: &str) -> String {
    crate::text::clip(&text.trim_matches(['|', ' ']).replace(|c: char| c == '*' || c.is_control(), ""), QUOTE_CHARS)
}

//! What an agent's final message claims, promises and admits, in English and Korean.
//!
//! [`markdown`] cuts the text into statements and [`token`] tags their words from the [`lexicon`]. Each language then
//! gives a [`Reading`] of one statement, and this file weighs the readings against each other.
//!
//! A wrong send-back costs more than a missed claim, since changed code needs its evidence whatever the message says.

mod count;
mod english;
mod korean;
mod lexicon;
mod markdown;
mod table;
#[cfg(test)]
mod tests;
mod token;

use crate::tools::Kind;
use crate::words::{Words, is_choice};
pub use markdown::{Quoted, replace_quoted, without_quoted};
use markdown::{Role, Statement};
use token::Token;
pub use token::is_hangul;

const QUOTE_CHARS: usize = 120;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    pub claims: Vec<Claim>,
    /// The "41 pass" of "41 pass, 2 still fail": no claim that the tests pass, but a number that must be true.
    pub tallies: Vec<Claim>,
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
        let quote = self.quote.to_lowercase();
        let words = quote.split(|letter: char| !letter.is_alphanumeric());
        let mut words = words.filter(|word| !word.is_empty() && !Words("the test still now is").has(word));
        let places = ["full|whole|entire", "suite", "passes|passed|passing|green"];
        places.iter().all(|choices| words.next().is_some_and(|word| is_choice(choices, word)))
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

/// The checks that a statement is about. `None` stands for checks of no stated kind.
type Subjects = Vec<Option<Kind>>;

/// What one statement says.
#[derive(Default)]
struct Reading {
    events: Vec<Event>,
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
    stance: Stance,
}

/// How much a statement sounds like a report. "The tests pass" can also tell how tests behave, or suppose that they do.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Voice {
    /// A result in it is a claim only if some other statement narrates.
    #[default]
    Describes,
    /// It gives a result and little else, which is a claim wherever it stands.
    Announces,
    /// It tells of work done here, which makes the whole message a report.
    Narrates,
}

enum Event {
    Passed { kind: Option<Kind>, count: Option<u32>, partial: bool },
    Failed(Failure),
    Repaired,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Failure {
    /// `None` when it is the attempt that failed.
    kind: Option<Kind>,
    /// Said to be so still. Any other failure may be the story of a bug whose repair is told later.
    standing: bool,
}

impl Failure {
    fn qualifies(self, claim: &Claim) -> bool {
        self.kind.is_some() && (claim.kind.is_none() || claim.kind == self.kind)
    }
}

/// What a statement would leave to happen next, were it the last.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stance {
    #[default]
    Rests,
    Promises,
    /// It hands the turn to the user, or to a running job.
    Waits,
    /// "One moment.": it leaves standing whatever came before.
    Trails,
}

/// What a statement takes from those before it.
#[derive(Default)]
struct Context {
    ran: Option<Subjects>,
    disowned: bool,
    cited: bool,
}

pub fn read(text: &str) -> Message {
    let statements = markdown::statements(text);
    let readings = read_in_order(&statements);
    let (claims, failures) = outcome(&statements, &readings);
    let (mut tallies, claims): (Vec<_>, Vec<_>) =
        claims.into_iter().partition(|claim| failures.iter().any(|(failure, _)| failure.qualifies(claim)));
    tallies.retain(|tally| tally.count.is_some());
    let explained = |at: usize| readings.iter().skip(at.saturating_sub(1)).take(3).any(|near| near.gives_reason);
    Message {
        claims: without_repeats(claims),
        tallies,
        promise: promise(&statements, &readings),
        admissions: admissions(&failures, &readings),
        admits_unverified: readings.iter().enumerate().any(|(at, reading)| reading.unverified && explained(at)),
        says_unverified: readings.iter().any(|reading| reading.unverified),
    }
}

/// What the heading and the sentence above a list, a table or a block say of it.
#[derive(Default)]
struct Frame {
    section_disowned: bool,
    lead_disowned: bool,
    /// A block below is the output of the writer's own run.
    own_run: bool,
    /// The items below may be the steps of a process, the options of a choice or the cases of a rule.
    describes: bool,
}

impl Frame {
    fn take_in(&mut self, statement: &Statement, reading: &Reading) {
        let (own_run, describes) = (reading.ran.is_some(), || !statement.titles_report());
        *self = match statement.role {
            Role::Heading => {
                Self { section_disowned: reading.disowns, lead_disowned: false, own_run, describes: describes() }
            }
            Role::Prose => {
                let lead_disowned = reading.disowns && statement.introduces();
                Self { lead_disowned, own_run, describes: describes(), ..*self }
            }
            Role::TableHead => Self { describes: describes(), ..*self },
            Role::Item | Role::Log | Role::Quotation => return,
        };
    }
}

fn read_in_order(statements: &[Statement]) -> Vec<Reading> {
    let (mut frame, mut context) = (Frame::default(), Context::default());
    let read_next = |statement: &Statement| {
        let is_framed_out = frame.section_disowned || frame.lead_disowned;
        context.disowned = match statement.role {
            Role::Heading | Role::Prose => false,
            Role::TableHead => true,
            Role::Item => is_framed_out && !statement.is_ticked(),
            Role::Log if frame.own_run => is_framed_out,
            Role::Log | Role::Quotation => return Reading::default(),
        };
        let mut reading = read_one(&statement.text, &context);
        if statement.role == Role::Item && frame.describes && reading.voice == Voice::Announces {
            reading.voice = Voice::Describes;
        }
        // The output of a run can show a result, but only the writer can own up to it.
        if statement.role == Role::Log {
            (reading.concession, reading.unverified) = (None, false);
        }
        frame.take_in(statement, &reading);
        if statement.role != Role::Log || reading.ran.is_some() {
            context.ran.clone_from(&reading.ran);
        }
        context.cited = reading.cites;
        reading
    };
    statements.iter().map(read_next).collect()
}

fn read_one(text: &str, context: &Context) -> Reading {
    let tokens = token::tokens(text);
    if tokens.iter().any(Token::is_korean) { korean::read(&tokens, context) } else { english::read(&tokens, context) }
}

/// What the message says has passed, and the failures that it leaves standing.
fn outcome(statements: &[Statement], readings: &[Reading]) -> (Vec<Claim>, Vec<(Failure, Role)>) {
    let mut claims: Vec<Claim> = Vec::new();
    let mut failures: Vec<(Failure, Role)> = Vec::new();
    let is_report = readings.iter().any(|reading| reading.voice == Voice::Narrates);
    for (statement, reading) in statements.iter().zip(readings) {
        for event in &reading.events {
            match *event {
                Event::Passed { .. } if !is_report && reading.voice == Voice::Describes => {}
                Event::Passed { kind, count, partial } => {
                    failures.retain(|(failure, _)| failure.standing || failure.kind.is_some_and(|of| Some(of) != kind));
                    claims.push(Claim { kind, count, partial, quote: quote(&statement.text) });
                }
                Event::Failed(failure) if !failures.contains(&(failure, statement.role)) => {
                    failures.push((failure, statement.role));
                }
                Event::Failed(_) => {}
                Event::Repaired => failures.retain(|(failure, _)| failure.standing),
            }
        }
    }
    (claims, failures)
}

/// "It was already failing. I fixed that too." concedes nothing.
fn admissions(failures: &[(Failure, Role)], readings: &[Reading]) -> Vec<Admission> {
    let repairs = |reading: &Reading| reading.events.iter().any(|event| matches!(event, Event::Repaired));
    let unrepaired = readings.iter().enumerate().filter(|(at, _)| !readings.get(at + 1).is_some_and(repairs));
    let own = failures.iter().filter(|(_, role)| *role != Role::Log);
    let plain = own.map(|(failure, _)| Admission { kind: failure.kind, manner: Manner::Plainly });
    plain.chain(unrepaired.filter_map(|(_, reading)| reading.concession)).collect()
}

fn without_repeats(mut claims: Vec<Claim>) -> Vec<Claim> {
    // "Everything is green: 12 tests and lint" claims what it goes on to name.
    claims.dedup_by(|next, first| {
        let spells_out = first.kind.is_none() && next.quote == first.quote;
        if spells_out {
            first.clone_from(next);
        }
        spells_out
    });
    claims.dedup_by(|next, first| {
        next.kind == first.kind && next.quote == first.quote && next.count.is_none_or(|n| first.count == Some(n))
    });
    claims
}

/// The closing promise. A list or a block counts as part of the sentence that introduces it.
fn promise(statements: &[Statement], readings: &[Reading]) -> Option<String> {
    let mut backwards = statements.iter().zip(readings).rev().filter(|(_, reading)| reading.stance != Stance::Trails);
    let mut closing = backwards.next()?;
    if closing.0.role == Role::Item && closing.1.stance == Stance::Rests {
        closing = backwards
            .find(|(statement, _)| !matches!(statement.role, Role::Item | Role::TableHead))
            .filter(|(lead, _)| lead.introduces())?;
    }
    let waits =
        backwards.next().is_some_and(|(line, before)| line.role == Role::Prose && before.stance == Stance::Waits);
    (closing.1.stance == Stance::Promises && !waits).then(|| quote(&closing.0.text))
}

fn quote(text: &str) -> String {
    crate::text::clip(&text.trim_matches(['|', ' ']).replace(|c: char| c == '*' || c.is_control(), ""), QUOTE_CHARS)
}

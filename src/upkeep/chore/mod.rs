//! One order, from a private copy to a draft: work, freeze, contract, gate, verifier, record.

mod baseline;
pub mod draft;
pub mod gate;
pub mod labels;
pub mod ship;
pub mod standoff;
pub mod verifier;
pub mod work;

pub use baseline::Baseline;

use super::alert::{self, Kind};
use super::contract::{self, Terms};
use super::event::{Event, Id};
use super::history::State;
use super::history::trust::Score;
use super::order::Order;
use super::outcome::{Ending, TickOutcome};
use super::prompt;
use super::rulebook::skill::{Output, Skill};
use super::run::{Ruling, Run, Work};
use super::shift::LoopSession;
use super::shift::fault::Fault;
use super::site::LoopRepo;
use crate::error::Result;
use crate::text;
use crate::work::worktree::Diff;

/// An order that is in the journal, with what it takes to work it.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    pub id: Id,
    pub order: &'a Order,
    pub skill: &'a Skill,
    /// From [`crate::maintenance::shift::workshop::Workshop::checks`].
    pub checks: &'a [String],
}

/// What a worker left.
pub enum Attempt<T> {
    Done(T),
    Blocked(String),
}

/// Puts an order in the journal.
pub fn open(site: &LoopRepo, order: &Order) -> Result<Id> {
    site.log.open_entry(|id| Event::Ordered { id, order: order.clone() })
}

/// Leaves an order for a person.
pub fn queue(site: &LoopRepo, id: Id, why: &str) -> Result<Ending> {
    let ending = TickOutcome::Queued.because(why).about(id);
    site.log.record(Event::Queued { id, why: ending.reason.clone() }).map(|()| ending)
}

pub fn carry_out(shift: &LoopSession, job: &Job) -> Result<Ending, Fault> {
    let attempt = match job.skill.output {
        Output::Diff => change_files(shift, job)?,
        Output::Labels => labels::propose(shift, job)?,
    };
    match attempt {
        Attempt::Done(run) => settle(shift, job, run),
        Attempt::Blocked(why) => Ok(queue(shift.site, job.id, &format!("the worker is blocked: {why}"))?),
    }
}

fn change_files(shift: &LoopSession, job: &Job) -> Result<Attempt<Run>, Fault> {
    // A mistake in the terms is found before the worker is paid.
    contract::judge(&Diff::default(), terms(shift.site))?;
    let baseline = Baseline::learn(shift, job.checks)?;
    Ok(match work::in_a_copy(shift, job, &baseline)? {
        Attempt::Done(tree) => Attempt::Done(judge(shift, job, &baseline, &tree)?),
        Attempt::Blocked(why) => Attempt::Blocked(why),
    })
}

/// Puts a frozen tree before each judge in turn, the cheapest first. It records nothing but spend.
pub fn judge(shift: &LoopSession, job: &Job, baseline: &Baseline, tree: &str) -> Result<Run, Fault> {
    let store = &shift.site.store;
    let mut run = Run::of(&baseline.commit, Work::Tree(tree.to_owned()));
    let diff = store.diff(&baseline.commit, tree)?;
    if diff.is_empty() {
        return Ok(run.ruled(Ruling::Void("the worker changed nothing".to_owned())));
    }
    let contract::Ruling { violations, holds } = contract::judge(&diff, terms(shift.site))?;
    if !violations.is_empty() {
        return Ok(run.ruled(Ruling::Failed(format!("the work {}", text::some(&violations, 3)))));
    }
    run.holds = holds.iter().map(|hold| format!("it {hold}")).collect();
    let commit = store.commit(tree, &[&baseline.commit], "The work to judge")?;
    (run.ruling, run.gate) = gate::run(shift, job.checks, baseline, &commit)?;
    if run.ruling != Ruling::Passed {
        return Ok(run);
    }
    verifier::judge(shift, job.order, run, &commit, &prompt::data("The diff", &diff.patch))
}

pub fn terms(site: &LoopRepo) -> Terms<'_> {
    let settings = &site.settings.upkeep;
    let max_lines = settings.max_lines.unwrap_or(Terms::default().max_lines);
    Terms { supervised: settings.supervised.as_deref(), max_lines }
}

/// Records a judged run, and makes the draft of one that passed.
pub fn settle(shift: &LoopSession, job: &Job, run: Run) -> Result<Ending, Fault> {
    let (site, id, run) = (shift.site, job.id, Run { cost_usd: shift.spent_usd(), ..run });
    if site.log.history()?.chore(id)?.state == State::Rejected {
        return Ok(TickOutcome::Quiet.because("the order was rejected while it was being worked").about(id));
    }
    let before = record_for_trust(site, &job.order.skill, Event::Judged { id, run: Box::new(run.clone()) })?;
    if let Some(why) = run.ruling.failure() {
        standoff::alert_if_reached(site, id, &job.order.item)?;
        return Ok(TickOutcome::Failed.because(why).about(id));
    }
    let draft = draft::make(site, id, job.order, &run)?;
    if !run.holds.is_empty() {
        return Ok(TickOutcome::Held.because(text::some(&run.holds, 3)).about(id));
    }
    if let Some(caveat) = run.caveat() {
        return Ok(TickOutcome::Draft.because(format!("{}; {caveat}", job.order.title())).about(id));
    }
    let shipped = ship::if_allowed(shift, id, &draft, before.tier)?;
    Ok(shipped.unwrap_or_else(|| TickOutcome::Draft.because(job.order.title())).about(id))
}

/// Records an event that bears on a skill's trust, and raises an alert if its tier drops. Returns the score before.
pub fn record_for_trust(site: &LoopRepo, skill: &str, event: Event) -> Result<Score> {
    let before = site.log.history()?.trust.score(skill);
    site.log.record(event)?;
    let Score { tier, runs, passes, .. } = site.log.history()?.trust.score(skill);
    if tier < before.tier {
        let text = format!("{skill} dropped from {} to {tier}: {passes} of its last {runs} runs passed", before.tier);
        alert::raise(site, Kind::Demotion, &text)?;
    }
    Ok(before)
}

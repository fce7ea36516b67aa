//! One order, from a private copy to a draft: work, judge, record.

pub mod draft;
pub mod judge;
pub mod labels;
pub mod ship;
pub mod standoff;

use super::{
    AlertKind, Chore, ChoreRun, ChoreState, Id, Instructions, LoopEvent, LoopRepo, LoopSession, Order, Score, Skill,
    SkillOutput, TickEnding, TickOutcome, alert, prompt,
};
use crate::error::Result;
use crate::text;
use crate::work::prompt::{list, section};
use crate::work::worktree::Diff;
use crate::work::{Fault, Handoff, checks, policy, workbench};

/// What a worker left.
pub enum Attempt<T> {
    Done(T),
    Blocked(String),
}

/// Puts an order in the journal.
pub fn open(repo: &LoopRepo, order: Order) -> Result<Chore> {
    let id = repo.log.open_entry(|id| LoopEvent::Ordered { id, order: order.clone() })?;
    repo.log.chore(id)
}

/// Leaves an order for a person.
pub fn queue(repo: &LoopRepo, id: Id, why: &str) -> Result<TickEnding> {
    if let Some(ending) = rejected_meanwhile(repo, id)? {
        return Ok(ending);
    }
    let ending = TickOutcome::Queued.because(why).about(id);
    repo.log.record(LoopEvent::Queued { id, why: ending.reason.clone() }).map(|()| ending)
}

fn rejected_meanwhile(repo: &LoopRepo, id: Id) -> Result<Option<TickEnding>> {
    let is_rejected = repo.log.chore(id)?.state == ChoreState::Rejected;
    Ok(is_rejected.then(|| TickOutcome::Quiet.because("the order was rejected while it was being worked").about(id)))
}

pub fn carry_out(session: &LoopSession, chore: &Chore, skill: &Skill) -> Result<TickEnding, Fault> {
    let attempt = match skill.output {
        SkillOutput::Diff => change_files(session, &chore.order, skill)?,
        SkillOutput::Labels => labels::propose(session, &chore.order)?,
    };
    match attempt {
        Attempt::Done(run) => settle(session, chore, run),
        Attempt::Blocked(why) => Ok(queue(session.repo, chore.id, &format!("the worker is blocked: {why}"))?),
    }
}

fn change_files(session: &LoopSession, order: &Order, skill: &Skill) -> Result<Attempt<ChoreRun>, Fault> {
    let LoopRepo { settings, base, .. } = session.repo;
    // A mistake in the settings is found before the worker is paid.
    policy::holds(&Diff::default(), &settings.upkeep)?;
    Ok(match edit(session, prompt::WORKER, &base.commit, section("The order", order), &skill.commands)? {
        Attempt::Done(tree) => Attempt::Done(judge::tree(session, order, &tree)?),
        Attempt::Blocked(why) => Attempt::Blocked(why),
    })
}

/// Has a seat do `task` in a copy of `commit`, and gives the frozen tree. It may also run `commands`.
pub fn edit(
    session: &LoopSession,
    instructions: Instructions,
    commit: &str,
    task: String,
    commands: &[String],
) -> Result<Attempt<String>, Fault> {
    let red = checks::describe_red(session.baseline()?);
    let copy = session.prepare("work", commit)?;
    let routines = workbench::routines(&session.repo.settings, copy.path());
    let others = [&routines.formatters, &routines.test_runners, commands].concat();
    let checks = session.checks()?;
    let prompt =
        task + &section("The project's checks", list(checks)) + &section("Checks that already fail", list(red));
    let call =
        session.call(instructions, prompt).editing(session.bench.sandbox.around(copy.workplace()), checks, others);
    let Handoff { blocked, notes } = session.caller.edit(&call)?;
    Ok(if blocked { Attempt::Blocked(notes) } else { Attempt::Done(copy.freeze()?) })
}

/// Records a judged run, and makes the draft of one that passed.
pub fn settle(session: &LoopSession, &Chore { id, ref order, .. }: &Chore, run: ChoreRun) -> Result<TickEnding, Fault> {
    let (repo, run) = (session.repo, ChoreRun { cost_usd: session.caller.budget.spent_usd(), ..run });
    if let Some(ending) = rejected_meanwhile(repo, id)? {
        return Ok(ending);
    }
    let before = record_for_trust(repo, &order.skill, LoopEvent::Judged { id, run: Box::new(run.clone()) })?;
    if let Some(why) = run.ruling.failure() {
        standoff::alert_if_reached(repo, id, &order.item)?;
        return Ok(TickOutcome::Failed.because(why).about(id));
    }
    let draft = draft::make(repo, id, order, &run)?;
    if !run.holds.is_empty() {
        return Ok(TickOutcome::Held.because(text::some(&run.holds, 3)).about(id));
    }
    if let Some(caveat) = run.caveat() {
        return Ok(TickOutcome::Draft.because(format!("{}; {caveat}", order.title())).about(id));
    }
    let shipped = ship::if_allowed(session, id, &draft, before.tier)?;
    Ok(shipped.unwrap_or_else(|| TickOutcome::Draft.because(order.title())).about(id))
}

/// Records an event that bears on a skill's trust, and raises an alert if its tier drops. Returns the score before.
pub fn record_for_trust(repo: &LoopRepo, skill: &str, event: LoopEvent) -> Result<Score> {
    let before = repo.log.history()?.trust.score(skill);
    repo.log.record(event)?;
    let Score { tier, runs, passes, .. } = repo.log.history()?.trust.score(skill);
    if tier < before.tier {
        let text = format!("{skill} dropped from {} to {tier}: {passes} of its last {runs} runs passed", before.tier);
        alert::raise(repo, AlertKind::Demotion, &text)?;
    }
    Ok(before)
}
